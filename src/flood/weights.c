/* Reads, changes and spreads a flood's weights. */
#include "flood/state.h"

void pb_flood_clear(pb_flood *flood) {
    pb_queue_clear(&flood->queue);
    for (size_t i = 0; i < flood->touched_count; i++) {
        flood->nearness[flood->touched[i]] = 0;
        flood->is_touched[flood->touched[i]] = false;
    }
    flood->touched_count = 0;
}

pb_weight pb_flood_weight(const pb_flood *flood, pb_site site) {
    return PB_WEIGHT_FAR - flood->nearness[site];
}

void pb_flood_weights(const pb_flood *flood, pb_site first, size_t count, pb_weight *weights) {
    for (size_t i = 0; i < count; i++)
        weights[i] = PB_WEIGHT_FAR - flood->nearness[first + i];
}

void pb_flood_set_weight(pb_flood *flood, pb_site site, pb_weight weight) {
    if (!flood->is_touched[site])
        flood->touched[flood->touched_count++] = site;
    flood->is_touched[site] = true;
    flood->nearness[site] = weight <= flood->view.units.cap ? PB_WEIGHT_FAR - weight : 0;
}

void pb_flood_wake(pb_flood *flood, pb_site site) {
    pb_weight weight = pb_flood_weight(flood, site);
    if (weight == PB_WEIGHT_FAR)
        return;
    if (weight >> flood->queue.shift < flood->queue.base)
        pb_queue_rewind(&flood->queue);
    pb_queue_offer(&flood->queue, site, weight);
}

bool pb_flood_lower(pb_flood *flood, pb_site site, pb_weight weight) {
    if (weight > flood->view.units.cap || weight >= pb_flood_weight(flood, site))
        return false;
    pb_flood_set_weight(flood, site, weight);
    pb_flood_wake(flood, site);
    return true;
}

bool pb_flood_advance_with(pb_isa isa, pb_flood *flood, uint64_t budget) {
    (void)isa;
    const pb_flood_view *view = &flood->view;
    for (pb_site site; budget > 0 && pb_queue_pop(&flood->queue, PB_WEIGHT_FAR, &site); budget--) {
        pb_weight weight = pb_flood_weight(flood, site);
        for (pb_flood_cursor move = pb_flood_uphill(view, site); pb_flood_next(view, &move);)
            pb_flood_lower(flood, move.site, weight + move.weight);
    }
    return pb_flood_is_done(flood);
}

bool pb_flood_is_done(const pb_flood *flood) {
    return pb_queue_is_empty(&flood->queue);
}

double pb_flood_frontier(const pb_flood *flood) {
    return pb_flood_cost_of(&flood->view.units, pb_queue_floor(&flood->queue));
}

double pb_flood_cost(const pb_flood *flood, pb_site site) {
    if (site >= flood->view.map->layout.sites)
        return INFINITY;
    return pb_flood_cost_of(&flood->view.units, pb_flood_weight(flood, site));
}

void pb_flood_costs(const pb_flood *flood, double *costs) {
    for (pb_site site = 0; site < flood->view.map->layout.sites; site++)
        costs[site] = pb_flood_cost(flood, site);
}

size_t pb_flood_reached(const pb_flood *flood) {
    size_t reached = 0;
    for (size_t i = 0; i < flood->touched_count; i++)
        reached += flood->nearness[flood->touched[i]] != 0;
    return reached;
}
