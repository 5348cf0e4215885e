/* Compares two maps a chunk of sites at a time, and looks closer only where bytes differ. */
#include "map/compare.h"

#include <string.h>

#include "map/directions.h"

enum { CHUNK = 512 };

typedef struct comparison {
    const pb_map *a, *b;
    pb_site_visitor *visit;
    void *context;
    bool same_terrains;
} comparison;

static bool same_items(const void *a, const void *b, size_t first, size_t count, size_t size) {
    return !memcmp((const char *)a + first * size, (const char *)b + first * size, count * size);
}

static bool cells_look_alike(const comparison *c, pb_site first, uint32_t count) {
    const pb_map *a = c->a, *b = c->b;
    if (a->surface || b->surface)
        return a->surface && b->surface &&
               same_items(a->directions, b->directions, first, count, 1) &&
               (!a->leaps || same_items(a->leaps, b->leaps, first, count, 1)) &&
               same_items(a->surface->costs, b->surface->costs, first, count, sizeof(double));
    return c->same_terrains && same_items(a->directions, b->directions, first, count, 1) &&
           (a->terrain8 ? same_items(a->terrain8, b->terrain8, first, count, 1)
                        : same_items(a->terrain32, b->terrain32, first, count, sizeof(uint32_t)));
}

static bool compare_cell(const comparison *c, pb_site site) {
    const pb_weight *a = c->a->terrains[pb_terrain_at(c->a, site)].price;
    const pb_weight *b = c->b->terrains[pb_terrain_at(c->b, site)].price;
    bool same_price = c->a->surface || c->b->surface
                          ? pb_cost_at(c->a, site) == pb_cost_at(c->b, site)
                          : !memcmp(a, b, PB_STEP_KINDS * sizeof *a);
    if (same_price && pb_grid_moves(c->a, site) == pb_grid_moves(c->b, site))
        return true;
    pb_site block[PB_BLOCK_CELLS];
    for (size_t left = pb_block_around(&c->a->layout, site, block); left--;)
        if (!c->visit(c->context, block[left]))
            return false;
    const pb_layout *layout = &c->a->layout;
    for (unsigned leap = PB_DIRECTIONS; leap < pb_grid_move_count(c->a); leap++) {
        pb_site end = pb_cell_site(layout, (int64_t)pb_site_x(layout, site) + pb_direction_x(leap),
                                   (int64_t)pb_site_y(layout, site) + pb_direction_y(leap));
        if (end != PB_NO_SITE && !c->visit(c->context, end))
            return false;
    }
    return true;
}

static uint32_t first_arc(const pb_map *map, pb_site site) {
    return map->first_arc ? map->first_arc[site] : 0;
}

static bool arcs_look_alike(const comparison *c, pb_site first, uint32_t count) {
    const pb_map *a = c->a, *b = c->b;
    uint32_t from_a = first_arc(a, first), from_b = first_arc(b, first);
    size_t arcs = first_arc(a, first + count) - from_a;
    if (arcs != first_arc(b, first + count) - from_b)
        return false;
    if (arcs == 0)
        return true;
    uint32_t shifted = 0;
    for (size_t site = first; site < first + count; site++)
        shifted |= (a->first_arc[site] - from_a) ^ (b->first_arc[site] - from_b);
    return !shifted &&
           same_items(a->arc_head + from_a, b->arc_head + from_b, 0, arcs, sizeof(pb_site)) &&
           same_items(a->arc_weight + from_a, b->arc_weight + from_b, 0, arcs, sizeof(pb_weight));
}

static bool compare_arcs(const comparison *c, pb_site site) {
    uint32_t in_a = first_arc(c->a, site), end_a = first_arc(c->a, site + 1);
    uint32_t in_b = first_arc(c->b, site), end_b = first_arc(c->b, site + 1);
    while (in_a < end_a || in_b < end_b) {
        pb_site head_a = in_a < end_a ? c->a->arc_head[in_a] : PB_NO_SITE;
        pb_site head_b = in_b < end_b ? c->b->arc_head[in_b] : PB_NO_SITE;
        bool same = head_a == head_b && c->a->arc_weight[in_a] == c->b->arc_weight[in_b];
        pb_site head = head_a < head_b ? head_a : head_b;
        if (!same && !(c->visit(c->context, site) && c->visit(c->context, head)))
            return false;
        in_a += head_a == head;
        in_b += head_b == head;
    }
    return true;
}

bool pb_map_visit_differences(const pb_map *a, const pb_map *b, pb_site_visitor *visit,
                              void *context) {
    bool grid = a->layout.kind == PB_MAP_GRID;
    comparison c = {a, b, visit, context, false};
    c.same_terrains = grid && a->terrain_count == b->terrain_count &&
                      same_items(a->terrains, b->terrains, 1, a->terrain_count, sizeof(pb_terrain));
    for (pb_site first = 0; first < a->layout.sites; first += CHUNK) {
        uint32_t count = a->layout.sites - first < CHUNK ? a->layout.sites - first : CHUNK;
        bool cells = grid && !cells_look_alike(&c, first, count);
        bool arcs = !arcs_look_alike(&c, first, count);
        for (pb_site site = first; (cells || arcs) && site < first + count; site++)
            if ((cells && !compare_cell(&c, site)) || (arcs && !compare_arcs(&c, site)))
                return false;
    }
    return true;
}
