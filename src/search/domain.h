/* A map's moves as a best-first search wants them: grid steps in bulk, less those that are pruned
 * or lead to no improvement, and then arcs.
 *
 * The functions take the kind of domain as a constant, so each kind compiles to its own loop. */
#ifndef PB_SEARCH_DOMAIN_H
#define PB_SEARCH_DOMAIN_H

#include "search/heuristic.h"
#include "search/pruning.h"

#define PB_SPECIALISED static inline __attribute__((always_inline))

typedef enum pb_domain_kind {
    PB_DOMAIN_UNIFORM, /* a grid of one terrain, without links */
    PB_DOMAIN_TERRAIN, /* any grid */
    PB_DOMAIN_GRAPH,
} pb_domain_kind;

typedef struct pb_domain {
    pb_map map; /* a shallow copy, which saves the loops a load */
    pb_domain_kind kind;
    pb_weight lightest; /* no move weighs less */
    uint32_t offsets[PB_DIRECTIONS];
    uint64_t row_factor; /* site * row_factor >> row_shift is its row */
    unsigned row_shift;
    pb_pruning pruning;
} pb_domain;

/* The map must outlive the domain, which needs no freeing. Returns PB_ERR_MEMORY. */
pb_status pb_domain_init(pb_domain *domain, const pb_map *map);

static inline pb_spot pb_domain_cell(const pb_domain *domain, pb_site site) {
    uint32_t y = (uint32_t)(site * domain->row_factor >> domain->row_shift);
    return (pb_spot){(int32_t)(site - y * domain->map.layout.width), (int32_t)y};
}

/* As pb_heuristic_bound, given the site's `cell` on a grid. Pass `is_octile` only if the
 * metric is octile and the aim is one cell. */
PB_SPECIALISED pb_weight pb_domain_bound(const pb_heuristic *heuristic, const pb_aim *aim,
                                         pb_domain_kind kind, bool is_octile, pb_site site,
                                         pb_spot cell) {
    pb_spot goal = aim->targets[0].box.low;
    if (is_octile)
        return pb_heuristic_octile(heuristic, cell.u - goal.u, cell.v - goal.v);
    pb_spot spot = kind == PB_DOMAIN_GRAPH ? pb_heuristic_spot(heuristic, site)
                                           : pb_heuristic_cell_spot(heuristic, cell.u, cell.v);
    return pb_heuristic_bound_from(heuristic, aim, (pb_box){spot, spot});
}

/* The steps that a search should look at. */
typedef struct pb_steps {
    unsigned directions;
    pb_weight weights[PB_DIRECTIONS];
} pb_steps;

static inline void pb_steps_price_flat(pb_steps *steps, const pb_terrain *terrain) {
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        steps->weights[direction] = terrain->price[pb_step_kind(direction)];
}

/* Prices every step, and keeps those that improve on what is known. Few do, and which is hard to
 * predict, so there is no branch: a step that is not allowed stays on its cell, and fails. */
PB_SPECIALISED void pb_steps_price_mixed(pb_steps *steps, const pb_domain *domain,
                                         const pb_nodes *nodes, pb_site site, bool few_terrains) {
    const pb_map *map = &domain->map;
    pb_weight so_far = pb_nodes_weight(nodes, site);
    const pb_terrain *here = &map->terrains[pb_terrain_at(map, site)];
    pb_weight leaving = map->rules.step_cost == PB_STEP_ENTER ? 0 : UINT64_MAX;
    unsigned improving = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        unsigned kind = pb_step_kind(direction);
        pb_site to = site + (domain->offsets[direction] & -(steps->directions >> direction & 1));
        uint32_t terrain = few_terrains ? map->terrain8[to] : map->terrain32[to];
        pb_weight weight =
            (map->terrains[terrain].price[kind] + (here->price[kind] & leaving)) >> (leaving & 1);
        steps->weights[direction] = weight;
        improving |= (unsigned)(so_far + weight < pb_nodes_weight(nodes, to)) << direction;
    }
    steps->directions = improving;
}

/* A surface's steps take longer to price, so only those that the lightest move would improve are.
 */
PB_SPECIALISED void pb_steps_price_surface(pb_steps *steps, const pb_domain *domain,
                                           const pb_nodes *nodes, pb_site site) {
    const pb_cost_surface *surface = domain->map.surface;
    pb_weight least = pb_nodes_weight(nodes, site) + domain->lightest;
    unsigned promising = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        pb_site to = site + (domain->offsets[direction] & -(steps->directions >> direction & 1));
        promising |= (unsigned)(least < pb_nodes_weight(nodes, to)) << direction;
    }
    for (steps->directions = promising; promising; promising &= promising - 1) {
        unsigned direction = (unsigned)__builtin_ctz(promising);
        steps->weights[direction] = surface->weigh(surface, site, direction);
    }
}

/* The steps out of a cell that was reached by `arrival`; PB_AT_START prunes none. On a uniform grid
 * the weights are left alone: price them once, with pb_steps_price_flat. */
PB_SPECIALISED void pb_steps_from(pb_steps *steps, const pb_domain *domain, pb_domain_kind kind,
                                  const pb_nodes *nodes, pb_site site, unsigned arrival) {
    const pb_map *map = &domain->map;
    steps->directions = kind == PB_DOMAIN_GRAPH ? 0 : map->directions[site];
    if (kind == PB_DOMAIN_GRAPH)
        return;
    if (kind == PB_DOMAIN_UNIFORM) {
        steps->directions = domain->pruning.kept[arrival][steps->directions];
    } else if (map->surface) {
        pb_steps_price_surface(steps, domain, nodes, site);
    } else if (map->terrain8 && (map->terrain_count == 1 ||
                                 (steps->directions == UINT8_MAX &&
                                  pb_cell_is_flat(&map->terrain8[site], map->layout.width)))) {
        steps->directions = domain->pruning.kept[arrival][steps->directions];
        pb_steps_price_flat(steps, &map->terrains[map->terrain8[site]]);
    } else if (pb_sides_are_priced(&map->rules)) {
        for (unsigned left = steps->directions; left; left &= left - 1) {
            unsigned direction = (unsigned)__builtin_ctz(left);
            steps->weights[direction] = pb_grid_step_weight(map, site, direction);
        }
    } else if (map->terrain8) {
        pb_steps_price_mixed(steps, domain, nodes, site, true);
    } else {
        pb_steps_price_mixed(steps, domain, nodes, site, false);
    }
}

#endif
