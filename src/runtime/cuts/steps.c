/* Walks a path by labels alone: each step is to a neighbour whose cost agrees. That always leads on
 * where no move is free, and other tables keep their arcs. */
#include "runtime/cuts/query.h"
#include "runtime/step.h"

typedef struct label_walk {
    pb_ends ends;
    pb_weight left;     /* to the goal */
    unsigned direction; /* of the last step, which is tried first; or PB_LEG_ARC */
} label_walk;

static bool take_if_shortest(const pb_view *view, label_walk *walk, pb_site to, uint32_t node,
                             pb_weight weight) {
    pb_ends rest = walk->ends;
    rest.from = to;
    rest.from_node = node;
    if (node == PB_NO_NODE || weight > walk->left ||
        (to == rest.to ? 0 : view->reader->weight(view, &rest)) != walk->left - weight)
        return false;
    walk->ends = rest;
    walk->left -= weight;
    return true;
}

/* False if the table is damaged. */
static bool take_label_step(const pb_view *view, label_walk *walk) {
    const pb_site at = walk->ends.from;
    const uint32_t node = walk->ends.from_node;
    if (view->map.layout.kind == PB_MAP_GRID) {
        unsigned allowed = view->sections[PB_SECTION_DIRECTIONS].bytes[node];
        for (unsigned turn = 0; turn < PB_DIRECTIONS; turn++) {
            unsigned direction = (walk->direction + turn) % PB_DIRECTIONS;
            if (!(allowed >> direction & 1))
                continue;
            pb_site to = at + view->offsets[direction];
            uint32_t next = pb_cell_node(view, to);
            if (take_if_shortest(view, walk, to, next,
                                 pb_table_step_weight(view, at, node, direction, next))) {
                walk->direction = direction;
                return true;
            }
        }
    }
    uint64_t arc, end;
    walk->direction = PB_LEG_ARC;
    if (!view->map.arcs ||
        !pb_item_range(view, PB_SECTION_ARC_FIRST, node, PB_SECTION_ARC_HEAD, &arc, &end))
        return false;
    for (; arc < end; arc++) {
        pb_site to = (pb_site)pb_item(view, PB_SECTION_ARC_HEAD, arc);
        if (take_if_shortest(view, walk, to, pb_site_node(view, to),
                             pb_item(view, PB_SECTION_ARC_WEIGHT, arc)))
            return true;
    }
    return false;
}

pb_weight pb_step_by_labels(const pb_view *view, const pb_ends *ends, pb_path_writer *writer) {
    const pb_weight weight = view->reader->weight(view, ends);
    label_walk walk = {*ends, weight, PB_LEG_ARC};
    for (uint32_t steps = 0; walk.ends.from != ends->to && !pb_path_is_enough(writer); steps++) {
        if (steps == view->map.nodes || !take_label_step(view, &walk))
            return PB_DAMAGED_WEIGHT;
        if (walk.direction == PB_LEG_ARC)
            pb_write_move(writer, walk.ends.from);
        else
            pb_write_steps(writer, walk.direction, 1);
    }
    return weight;
}

pb_site pb_next_by_labels(const pb_view *view, const pb_ends *ends) {
    uint64_t arc = 0, end = 0;
    if (view->map.arcs)
        pb_item_range(view, PB_SECTION_ARC_FIRST, ends->from_node, PB_SECTION_ARC_HEAD, &arc, &end);
    if (view->as.cuts.first_arcs && (view->as.cuts.tie_bits || end - arc > PB_MOST_TRIED_MOVES))
        return pb_next_by_path(view, ends);
    label_walk walk = {*ends, view->reader->weight(view, ends), PB_LEG_ARC};
    return take_label_step(view, &walk) ? walk.ends.from : PB_NO_SITE;
}
