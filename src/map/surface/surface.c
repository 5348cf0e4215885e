/* Keeps a cost for each cell of a grid, and weighs its moves from them. */
#include "map/surface/surface.h"

#include "base/pages.h"
#include "kernels/surface_prices.h"

static pb_weight weigh_plain(const pb_cost_surface *surface, pb_site from, unsigned direction) {
    const pb_rules *rules = &surface->rules;
    const double *costs = surface->costs;
    unsigned kind = pb_step_kind(direction);
    double length = surface->shortest[kind], scale = surface->scale;
    pb_site to = from + pb_direction_offset(direction, surface->width);
    pb_weight side = 0, other_side = 0;
    if (kind == PB_STEP_DIAGONAL && pb_sides_are_priced(rules)) {
        uint32_t across = (uint32_t)pb_direction_x(direction);
        side = pb_surface_price(costs[from + across], length, scale);
        other_side = pb_surface_price(costs[to - across], length, scale);
    }
    return pb_step_weight(rules->step_cost, pb_surface_price(costs[from], length, scale),
                          pb_surface_price(costs[to], length, scale), side, other_side);
}

/* Under the mean, the sums are in an order that is the same both ways. */
static double mean_cost(const pb_cost_surface *surface, pb_site from, pb_site to,
                        unsigned direction) {
    const double *costs = surface->costs;
    bool enters = surface->rules.step_cost == PB_STEP_ENTER;
    if (direction >= PB_DIRECTIONS) {
        uint32_t along = pb_direction_offset(pb_leap_along(direction), surface->width);
        double crossed = costs[from + along] + costs[to - along];
        return enters ? (crossed + costs[to]) / 3 : ((costs[from] + costs[to]) + crossed) / 4;
    }
    if (pb_is_diagonal(direction) && pb_sides_are_priced(&surface->rules)) {
        uint32_t across = (uint32_t)pb_direction_x(direction);
        return pb_mean_of_square(costs[from], costs[to], costs[from + across], costs[to - across]);
    }
    return enters ? costs[to] : (costs[from] + costs[to]) / 2;
}

static pb_weight weigh_measured(const pb_cost_surface *surface, pb_site from, unsigned direction) {
    const pb_measures *measures = surface->measures;
    const pb_row_moves *row =
        measures->row_lengths ? surface->rows + from / surface->width : surface->rows;
    pb_site to = from + pb_direction_offset(direction, surface->width);
    double factor = 1;
    if (measures->heights)
        factor = pb_slope_factor(measures->slope_cost,
                                 (measures->heights[to] - measures->heights[from]) *
                                     row->gradient[direction]);
    return pb_measured_weight(mean_cost(surface, from, to, direction), row->length[direction],
                              factor, surface->scale);
}

void pb_choose_weighing(pb_cost_surface *surface) {
    surface->weigh = surface->measures ? weigh_measured : weigh_plain;
}

static void copy_costs(pb_map *map, const pb_cells *cells) {
    double *costs = map->surface->costs, cheapest = INFINITY, dearest = 0, total = 0;
    const uint8_t *open = map->terrain8;
    for (size_t site = 0, sites = map->layout.sites; site < sites; site++) {
        if (!open[site])
            continue;
        double cost = costs[site] =
            pb_unit_cost(cells->costs ? cells->costs[site] : cells->legend[cells->symbols[site]]);
        cheapest = cost < cheapest ? cost : cheapest;
        dearest = cost > dearest ? cost : dearest;
        total += cost;
    }
    map->terrains[1].cost = map->nodes ? cheapest : 1;
    map->terrains[2].cost = map->nodes ? dearest : 1;
    map->surface->total_cost = total;
}

bool pb_make_surface(pb_map *map, const pb_cells *cells) {
    map->terrain_count = 2;
    map->terrains = calloc(map->terrain_count + 1, sizeof *map->terrains);
    pb_cost_surface *surface = map->surface = malloc(sizeof *surface);
    if (!surface)
        return false;
    *surface = (pb_cost_surface){.costs = pb_pages_alloc(map->layout.sites * sizeof(double)),
                                 .width = map->layout.width,
                                 .height = map->layout.height,
                                 .rules = map->rules,
                                 .measures = map->measures};
    pb_choose_weighing(surface);
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++)
        surface->shortest[kind] = surface->longest[kind] = pb_step_length(&map->rules, kind);
    if (!map->terrains || !surface->costs)
        return false;
    copy_costs(map, cells);
    return true;
}

void pb_free_surface(pb_map *map) {
    size_t bytes = map->layout.sites * sizeof(double);
    if (map->surface) {
        pb_pages_free(map->surface->costs, bytes);
        free(map->surface->rows);
    }
    if (map->measures) {
        pb_pages_free(map->measures->heights, bytes);
        free(map->measures->row_lengths);
    }
    free(map->surface);
    free(map->measures);
    free(map->leaps);
}
