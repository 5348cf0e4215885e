/* Reads, changes and spreads a flood's weights: a graph's by Dijkstra's method, and a grid's
 * through its tiles. */
#include "base/headings.h"
#include "flood/headings/states.h"
#include "flood/tiles.h"
#include "kernels/vec.h"

static pb_weight lightest_step(const pb_flood_view *view) {
    return pb_lowest_price(&view->map->terrains[1]) * view->units.multiplier;
}

void pb_flood_clear(pb_flood *flood) {
    pb_queue_drain(&flood->queue, NULL, NULL);
    if (pb_flood_is_tiled(flood)) {
        pb_tiles_clear(flood);
        return;
    }
    pb_node_store *nodes = &flood->nodes;
    for (size_t i = 0; i < nodes->touched_count; i++) {
        nodes->nearness[nodes->touched[i]] = 0;
        nodes->is_touched[nodes->touched[i]] = false;
    }
    nodes->touched_count = 0;
    /* Cells less than a step apart in weight can't improve each other (Dinitz, 1978). */
    if (flood->view.map->leaps)
        flood->queue.shift = pb_highest_bit(lightest_step(&flood->view));
    if (flood->uphill_steps)
        pb_states_clear(flood);
}

pb_weight pb_flood_weight(const pb_flood *flood, pb_site site) {
    return pb_flood_is_tiled(flood) ? pb_tiles_weight(flood, site)
           : flood->axes.in_use     ? pb_axes_weight(flood, site)
                                    : PB_WEIGHT_FAR - flood->nodes.nearness[site];
}

pb_site pb_flood_best_state(const pb_flood *flood, pb_site site) {
    const pb_layout *layout = &flood->view.map->layout;
    pb_site best = pb_first_state(layout, site);
    for (pb_site state = best; (state = pb_next_state(layout, site, state)) != PB_NO_SITE;)
        best = pb_flood_weight(flood, state) < pb_flood_weight(flood, best) ? state : best;
    return best;
}

void pb_flood_weights(const pb_flood *flood, pb_site first, size_t count, pb_weight *weights) {
    if (pb_flood_is_tiled(flood)) {
        pb_tiles_weights(flood, first, count, weights);
        return;
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = pb_flood_weight(flood, (pb_site)(first + i));
}

void pb_flood_set_weight(pb_flood *flood, pb_site site, pb_weight weight) {
    if (pb_flood_is_tiled(flood))
        pb_tiles_set_weight(flood, site, weight);
    else
        pb_node_store_set(&flood->nodes, site,
                          weight <= flood->view.units.cap ? PB_WEIGHT_FAR - weight : 0);
}

static void wake_at(pb_flood *flood, pb_site site, pb_weight weight) {
    if (weight >> flood->queue.shift < flood->queue.base)
        pb_queue_rewind(&flood->queue);
    pb_queue_offer(&flood->queue, pb_flood_is_tiled(flood) ? pb_tile_of_site(flood, site) : site,
                   weight);
}

void pb_flood_wake(pb_flood *flood, pb_site site) {
    pb_weight weight = pb_flood_weight(flood, site);
    if (weight != PB_WEIGHT_FAR)
        wake_at(flood, site, weight);
}

bool pb_flood_lower(pb_flood *flood, pb_site site, pb_weight weight) {
    if (weight > flood->view.units.cap || weight >= pb_flood_weight(flood, site))
        return false;
    if (flood->axes.in_use && pb_axes_lower(flood, site, weight))
        return true;
    if (flood->axes.in_use)
        pb_axes_hand_over(flood);
    pb_flood_set_weight(flood, site, weight);
    wake_at(flood, site, weight);
    return true;
}

static void advance_nodes(pb_flood *flood, uint64_t budget) {
    const pb_flood_view *view = &flood->view;
    pb_spread spread = pb_spread_of(view);
    const pb_site *ends = spread.backwards ? view->reverse.tail : view->map->arc_head;
    const pb_weight *weights = spread.backwards ? view->reverse.weight : view->map->arc_weight;
    const pb_weight *nearness = flood->nodes.nearness;
    for (pb_site node; budget > 0 && pb_queue_pop(&flood->queue, PB_WEIGHT_FAR, &node); budget--) {
        pb_weight own = PB_WEIGHT_FAR - nearness[node];
        for (uint32_t arc = spread.first_link[node]; arc < spread.first_link[node + 1]; arc++) {
            pb_weight weight = own + weights[arc] * view->units.multiplier;
            if (weight >= PB_WEIGHT_FAR - nearness[ends[arc]] || weight > view->units.cap)
                continue;
            pb_node_store_set(&flood->nodes, ends[arc], PB_WEIGHT_FAR - weight);
            pb_queue_offer(&flood->queue, ends[arc], weight);
        }
    }
}

static inline void relax(pb_flood *flood, pb_site site, pb_weight weight) {
    if (weight >= PB_WEIGHT_FAR - flood->nodes.nearness[site] || weight > flood->view.units.cap)
        return;
    pb_node_store_set(&flood->nodes, site, PB_WEIGHT_FAR - weight);
    pb_queue_offer(&flood->queue, site, weight);
}

/* Cells that follow each other lie far apart, so load the rows round a later one. */
PB_INLINE void prefetch_cell(const pb_flood *flood, pb_site cell) {
    const pb_cost_surface *surface = flood->view.map->surface;
    const size_t width = surface->width;
    if (cell < 2 * width + 2 || cell + 2 * width + 2 >= flood->view.map->layout.sites)
        return;
    for (size_t at = cell - 2 * width; at <= cell + 2 * width; at += width) {
        __builtin_prefetch(flood->nodes.nearness + at);
        __builtin_prefetch(flood->queue.nodes + at);
        __builtin_prefetch(surface->costs + at);
    }
}

/* For a grid with leaps. A move is weighed only if the lightest could improve its end. */
static void advance_cells(pb_flood *flood, uint64_t budget) {
    const pb_flood_view *view = &flood->view;
    const pb_cost_surface *surface = view->map->surface;
    const pb_weight *nearness = flood->nodes.nearness, lightest = lightest_step(view);
    uint32_t offsets[PB_ALL_DIRECTIONS];
    for (unsigned direction = 0; direction < PB_ALL_DIRECTIONS; direction++)
        offsets[direction] = pb_direction_offset(direction, surface->width);
    for (pb_site cell; budget > 0 && pb_queue_pop(&flood->queue, PB_WEIGHT_FAR, &cell); budget--) {
        if (flood->queue.occupied[0])
            prefetch_cell(flood, pb_queue_peek(&flood->queue));
        pb_weight own = PB_WEIGHT_FAR - nearness[cell];
        pb_flood_cursor moves = pb_flood_uphill(view, cell);
        unsigned allowed = moves.move.directions_left, promising = 0;
#pragma GCC unroll 16
        for (unsigned direction = 0; direction < PB_ALL_DIRECTIONS; direction++) {
            pb_site end = cell + (offsets[direction] & -(allowed >> direction & 1));
            promising |= (unsigned)(nearness[end] + lightest < nearness[cell]) << direction;
        }
        for (moves.move.directions_left = promising; pb_flood_next(view, &moves);)
            relax(flood, moves.site, own + moves.weight);
    }
}

bool pb_flood_advance_with(pb_isa isa, pb_flood *flood, uint64_t budget) {
    if (pb_flood_is_tiled(flood))
        pb_tiles_advance(isa, flood, budget / PB_TILE_CELLS + (budget % PB_TILE_CELLS != 0));
    else if (flood->view.map->leaps)
        advance_cells(flood, budget);
    else if (flood->uphill_steps)
        pb_states_advance(isa, flood, budget);
    else
        advance_nodes(flood, budget);
    return pb_flood_is_done(flood);
}

bool pb_flood_is_done(const pb_flood *flood) {
    return pb_queue_is_empty(&flood->queue);
}

double pb_flood_frontier(const pb_flood *flood) {
    return pb_flood_cost_of(&flood->view.units, pb_queue_floor(&flood->queue));
}

double pb_flood_cost(const pb_flood *flood, pb_site site) {
    site = pb_flood_best_state(flood, site);
    if (site >= flood->view.map->layout.sites)
        return INFINITY;
    return pb_flood_cost_of(&flood->view.units, pb_flood_weight(flood, site));
}

void pb_flood_costs(const pb_flood *flood, double *costs) {
    if (pb_flood_is_tiled(flood)) {
        pb_tiles_costs(flood, costs);
        return;
    }
    if (flood->axes.in_use) {
        pb_axes_costs(flood, costs);
        return;
    }
    for (pb_site site = 0; site < flood->view.map->layout.sites; site++)
        costs[site] =
            pb_flood_cost_of(&flood->view.units, PB_WEIGHT_FAR - flood->nodes.nearness[site]);
}

size_t pb_flood_reached(const pb_flood *flood) {
    if (pb_flood_is_tiled(flood))
        return pb_tiles_reached(flood);
    if (flood->axes.in_use)
        return pb_axes_reached(flood);
    size_t reached = 0;
    for (size_t i = 0; i < flood->nodes.touched_count; i++)
        reached += flood->nodes.nearness[flood->nodes.touched[i]] != 0;
    return reached;
}
