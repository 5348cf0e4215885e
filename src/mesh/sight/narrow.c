/* Narrows each corner's wedges to the directions from which a taut path can go on to another node.
 *
 * A slanted wall that was traced from cells is a staircase of corners. Each sees far, but a path
 * that turns there can only end in the notch behind it. Such a path has that one turn, so it is
 * enough to find it from the end that is in the notch: there the wedge is kept, and marked
 * PB_CONE_NOTCH. */
#include "mesh/sight/graph.h"

/* Bounds as a wedge's, or PB_UNBOUNDED where the corner is left alone. A place in the right cone
 * keeps its wedge up to `right_limit`, and one in the left cone from `left_limit`. The notch of
 * each cone lies between its wall and the opposite of the other's limit. */
typedef struct corner_limits {
    uint32_t right_limit, left_limit;
} corner_limits;

static uint32_t opposite(uint32_t bound) {
    return bound ^ 1;
}

static corner_limits limits_of(const pb_sight_graph *graph, uint32_t node) {
    const corner_limits none = {PB_UNBOUNDED, PB_UNBOUNDED};
    const pb_mesh_view *view = graph->view;
    const pb_side *fans = graph->fans.items;
    if (fans[node] == PB_WALL)
        return none;
    pb_point apex = pb_node_plan(&graph->sight, node);
    pb_side last = fans[node];
    for (pb_fan fan = pb_fan_start(view, last); pb_fan_next(&fan);)
        last = fan.corner;
    /* Directions can be compared only in a cone of less than a straight angle. */
    if (pb_plan_turn(apex, pb_side_plan(view, pb_next_side(fans[node])),
                     pb_side_plan(view, pb_previous_side(last))) >= 0)
        return none;
    uint32_t nearest[2] = {PB_UNBOUNDED, PB_UNBOUNDED}; /* by cone: the arc nearest to its wall */
    for (uint32_t i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++) {
        pb_sight_arc arc = graph->arcs[i];
        if (arc.cones[0] == PB_CONE_NONE || fans[arc.head] == PB_WALL)
            return none;
        uint32_t bound = 2 * pb_side_vertex(view, fans[arc.head]), *known = &nearest[arc.cones[0]];
        if (*known == PB_UNBOUNDED ||
            (pb_bounds_opening(view, apex, *known, bound) > 0) == (arc.cones[0] == PB_CONE_LEFT))
            *known = bound;
    }
    uint32_t right = nearest[PB_CONE_RIGHT], left = nearest[PB_CONE_LEFT];
    if (right == PB_UNBOUNDED && left == PB_UNBOUNDED)
        return none;
    /* The limits must overlap, so that one end of any turn keeps its wedge. */
    uint32_t right_limit = left == PB_UNBOUNDED ? right : opposite(left);
    bool overlap = right != PB_UNBOUNDED && pb_bounds_opening(view, apex, right, right_limit) > 0;
    return (corner_limits){right_limit, opposite(overlap ? right : right_limit)};
}

/* False if nothing is left of the wedge. */
static bool narrow(const pb_sight_graph *graph, corner_limits limits, uint8_t *wedge) {
    const pb_mesh_view *view = graph->view;
    uint32_t source = pb_get32(wedge), right = pb_get32(wedge + 4), left = pb_get32(wedge + 8);
    pb_point apex = pb_node_plan(&graph->sight, source / 4);
    bool notch;
    if (source % 4 == PB_CONE_RIGHT) {
        left =
            pb_bounds_opening(view, apex, limits.right_limit, left) > 0 ? limits.right_limit : left;
        notch = pb_bounds_opening(view, apex, right, opposite(limits.left_limit)) > 0;
    } else {
        right =
            pb_bounds_opening(view, apex, right, limits.left_limit) > 0 ? limits.left_limit : right;
        notch = pb_bounds_opening(view, apex, opposite(limits.right_limit), left) > 0;
    }
    pb_put32(wedge, notch ? source | PB_CONE_NOTCH : source);
    pb_put32(wedge + 4, right);
    pb_put32(wedge + 8, left);
    return pb_bounds_opening(view, apex, right, left) > 0;
}

bool pb_sight_graph_narrow(pb_sight_graph *graph) {
    corner_limits *limits = calloc((size_t)graph->sight.node_count + 1, sizeof *limits);
    if (!limits)
        return false;
    for (uint32_t node = 0; node < graph->sight.node_count; node++)
        limits[node] = limits_of(graph, node);
    uint32_t kept = 0;
    for (size_t triangle = 0, at = 0; triangle < graph->view->triangle_count; triangle++) {
        uint8_t *end = graph->first_wedge + 4 * (triangle + 1);
        for (; at < pb_get32(end); at++) {
            uint8_t *wedge = memmove(graph->wedges + (size_t)kept * PB_WEDGE_BYTES,
                                     graph->wedges + at * PB_WEDGE_BYTES, PB_WEDGE_BYTES);
            corner_limits its = limits[pb_get32(wedge) / 4];
            kept += its.right_limit == PB_UNBOUNDED || narrow(graph, its, wedge);
        }
        pb_put32(end, kept);
    }
    graph->sight.wedge_count = kept;
    free(limits);
    return true;
}
