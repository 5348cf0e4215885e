/* The weight of a step on a table's grid. */
#ifndef PB_RUNTIME_STEP_H
#define PB_RUNTIME_STEP_H

#include "runtime/view.h"

/* 0 for a blocked cell. */
static inline pb_weight pb_node_price(const pb_view *view, uint32_t node, unsigned kind) {
    if (node == PB_NO_NODE)
        return 0;
    uint64_t terrain = pb_node_terrain(view, node);
    return terrain < view->map.terrains ? pb_price_item(view, terrain, kind) : 0;
}

/* From the cell `at`, which is `node`, to the node `to`. */
static inline pb_weight pb_table_step_weight(const pb_view *view, pb_site at, uint32_t node,
                                             unsigned direction, uint32_t to) {
    unsigned kind = pb_step_kind(direction);
    pb_weight side = 0, other_side = 0;
    if (kind == PB_STEP_DIAGONAL && pb_sides_are_priced(&view->map.rules)) {
        uint32_t across = (uint32_t)pb_direction_x(direction);
        side = pb_node_price(view, pb_cell_node(view, at + across), kind);
        other_side =
            pb_node_price(view, pb_cell_node(view, at + view->offsets[direction] - across), kind);
    }
    return pb_step_weight(view->map.rules.step_cost, pb_node_price(view, node, kind),
                          pb_node_price(view, to, kind), side, other_side);
}

#endif
