/* Spreads weight over the states of a map with headings, by Dijkstra's method where sweeps along
 * axes can't: with 6 or 8 headings, or weights that outgrow 16 bits. */
#include "flood/headings/states.h"

#include <string.h>

enum { STATES_PER_VISIT = 128 }; /* as much work as one sweep of a block is counted as */

void pb_states_study(pb_flood *flood) {
    const pb_map *map = flood->view.map;
    pb_axes_study(flood);
    if (flood->view.direction == PB_FLOOD_FROM_SOURCES) {
        memcpy(flood->uphill_steps, map->directions, map->layout.sites);
        return;
    }
    memset(flood->uphill_steps, 0, map->layout.sites);
    for (pb_site site = 0; site < map->layout.sites; site++) {
        for (unsigned left = map->directions[site]; left; left &= left - 1) {
            unsigned direction = pb_lowest_bit(left);
            flood->uphill_steps[site + pb_direction_offset(direction, map->layout.width)] |=
                (uint8_t)(1u << pb_opposite(direction));
        }
    }
}

/* States less than a move apart can't improve each other, so they may share a rank. */
static void rank_by_moves(pb_flood *flood) {
    flood->queue.shift = pb_highest_bit(flood->range.lightest * flood->view.units.multiplier | 1);
}

void pb_states_clear(pb_flood *flood) {
    rank_by_moves(flood);
    pb_axes_clear(flood);
}

static inline void relax(pb_flood *flood, pb_site state, pb_weight weight) {
    if (weight >= PB_WEIGHT_FAR - flood->nodes.nearness[state] || weight > flood->view.units.cap)
        return;
    pb_node_store_set(&flood->nodes, state, PB_WEIGHT_FAR - weight);
    pb_queue_offer(&flood->queue, state, weight);
}

static void advance_nodes(pb_flood *flood, uint64_t budget) {
    const pb_flood_view view = flood->view;
    const pb_spread spread = pb_spread_of(&view);
    const pb_map map = *view.map; /* a copy, which no store can alias */
    const pb_site *ends = spread.backwards ? view.reverse.tail : map.arc_head;
    const pb_weight *weights = spread.backwards ? view.reverse.weight : map.arc_weight;
    for (pb_site state; budget && pb_queue_pop(&flood->queue, PB_WEIGHT_FAR, &state); budget--) {
        const pb_weight own = PB_WEIGHT_FAR - flood->nodes.nearness[state];
        for (unsigned left = flood->uphill_steps[state]; left; left &= left - 1) {
            unsigned direction = pb_lowest_bit(left);
            pb_site to = state + pb_direction_offset(direction, map.layout.width);
            pb_weight step = spread.backwards
                                 ? pb_grid_step_weight(&map, to, pb_opposite(direction))
                                 : pb_grid_step_weight(&map, state, direction);
            relax(flood, to, own + step * view.units.multiplier);
        }
        if (!spread.first_link)
            continue;
        for (uint32_t arc = spread.first_link[state]; arc < spread.first_link[state + 1]; arc++)
            relax(flood, ends[arc], own + weights[arc] * view.units.multiplier);
    }
}

void pb_states_advance(pb_isa isa, pb_flood *flood, uint64_t budget) {
    if (!flood->axes.in_use) {
        advance_nodes(flood, budget);
    } else if (!pb_axes_advance(isa, flood,
                                budget / STATES_PER_VISIT + (budget % STATES_PER_VISIT != 0))) {
        pb_axes_hand_over(flood);
        advance_nodes(flood, budget);
    }
}
