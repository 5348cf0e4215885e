/* Makes each zone's squares as they are reached, and lists their members. */
#include "world/hybrid/graph.h"

/* A square is quartered if more edges than this end in it. All of its members may be linked, so
 * larger squares mean fewer nodes, but more work at each. */
enum { MOST_EDGES_INDOORS = 64, MOST_EDGES_OUTDOORS = 24 };

static bool concerns(const pb_world_edge *edge, uint32_t zone) {
    return edge->kind == PB_EDGE_OBSTACLE || edge->left == zone || edge->right == zone;
}

static void add_square(pb_hybrid_graph *graph, uint32_t zone, pb_xy_box box, pb_xy_box extent) {
    pb_hybrid_square square = {.box = box,
                               .extent = pb_xy_box_common(box, extent),
                               .zone = zone,
                               .quarters = PB_HYBRID_NONE,
                               .members.first = PB_HYBRID_NONE};
    pb_hybrid_append(graph, &graph->squares, &square, sizeof square);
}

static uint32_t root_of(pb_hybrid_graph *graph, uint32_t zone) {
    pb_hybrid_range *root = pb_hybrid_look_up(graph, (pb_hybrid_key){{0, 0}, PB_HYBRID_END, zone});
    if (root && root->first == PB_HYBRID_NONE) {
        const pb_world *world = graph->hybrid->world;
        pb_xy_box extent =
            zone == PB_WORLD_OUTSIDE ? world->bounds : pb_shape_box(&world->plan.areas[zone]);
        extent = pb_xy_box_around(extent.low, extent.high, PB_WORLD_MOST_SHIFT);
        double side = pb_greater(extent.high.x - extent.low.x, extent.high.y - extent.low.y);
        root->first = (uint32_t)graph->squares.count;
        add_square(graph, zone, (pb_xy_box){extent.low, {extent.low.x + side, extent.low.y + side}},
                   extent);
    }
    return root ? root->first : PB_HYBRID_NONE;
}

static bool is_crowded(const pb_hybrid *hybrid, const pb_hybrid_square *square) {
    if (square->box.high.x - square->box.low.x < 4 * hybrid->radius + 8 * PB_WORLD_TOLERANCE)
        return false;
    int room = square->zone == PB_WORLD_OUTSIDE ? MOST_EDGES_OUTDOORS : MOST_EDGES_INDOORS;
    pb_box_walk walk = pb_walk_box(&hybrid->world->tree, square->extent);
    for (uint32_t i; room >= 0 && pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &hybrid->world->edges[i];
        room -= concerns(edge, square->zone) && (pb_xy_box_holds(&square->extent, edge->a) ||
                                                 pb_xy_box_holds(&square->extent, edge->b));
    }
    return room < 0;
}

static void decide_on_quarters(pb_hybrid_graph *graph, uint32_t index) {
    pb_hybrid_square square = *pb_hybrid_square_at(graph, index);
    bool crowded = is_crowded(graph->hybrid, &square);
    pb_hybrid_square_at(graph, index)->quarters = crowded ? (uint32_t)graph->squares.count : 0;
    pb_xy middle = pb_xy_mix(square.box.low, square.box.high, 0.5);
    for (unsigned q = 0; crowded && q < 4; q++) {
        pb_xy corner = {q & 1 ? square.box.high.x : square.box.low.x,
                        q & 2 ? square.box.high.y : square.box.low.y};
        add_square(graph, square.zone, pb_xy_box_around(corner, middle, 0), square.extent);
    }
}

static void descend(pb_hybrid_graph *graph, uint32_t index, const pb_xy_box *box, pb_list *found) {
    if (graph->failed)
        return;
    const pb_xy_box *extent = &pb_hybrid_square_at(graph, index)->extent;
    if (!pb_xy_boxes_meet(extent, box) || !pb_xy_box_holds(extent, extent->low))
        return;
    if (pb_hybrid_square_at(graph, index)->quarters == PB_HYBRID_NONE)
        decide_on_quarters(graph, index);
    uint32_t quarters = pb_hybrid_square_at(graph, index)->quarters;
    if (!quarters)
        pb_hybrid_append(graph, found, &index, sizeof index);
    for (uint32_t q = 0; quarters && q < 4; q++)
        descend(graph, quarters + q, box, found);
}

void pb_hybrid_find_squares(pb_hybrid_graph *graph, uint32_t zone, pb_xy_box box, pb_list *found) {
    descend(graph, root_of(graph, zone), &box, found);
}

static void add_sides(pb_hybrid_graph *graph, uint32_t index, const pb_hybrid_square *square) {
    graph->neighbours.count = 0;
    pb_hybrid_find_squares(graph, square->zone, square->extent, &graph->neighbours);
    const uint32_t *neighbours = graph->neighbours.items;
    for (size_t i = 0; i < graph->neighbours.count; i++) {
        pb_xy_box side =
            pb_xy_box_common(square->extent, pb_hybrid_square_at(graph, neighbours[i])->extent);
        if (neighbours[i] != index && !pb_xy_equal(side.low, side.high))
            pb_hybrid_add_side(graph, square->zone, side.low, side.high);
    }
}

static void note_pivots(pb_hybrid_graph *graph, const pb_world_edge *edge, const pb_xy_box *box) {
    if (edge->kind == PB_EDGE_EXIT || edge->kind == PB_EDGE_BOUND)
        return;
    pb_xy ends[] = {edge->a, edge->b};
    for (size_t end = 0; end < 2; end++) {
        const pb_xy *pivots = graph->pivots.items;
        bool skip = !pb_xy_box_holds(box, ends[end]);
        for (size_t i = graph->pivots.count; !skip && i-- > 0;)
            skip = pb_xy_equal(pivots[i], ends[end]);
        if (!skip)
            pb_hybrid_append(graph, &graph->pivots, &ends[end], sizeof *ends);
    }
}

/* A corner beyond an exit may push the agent aside on this side of it. */
static void note_pivots_beyond(pb_hybrid_graph *graph, const pb_world_edge *exit,
                               const pb_xy_box *box) {
    const pb_hybrid *hybrid = graph->hybrid;
    pb_xy_box near = pb_xy_box_common(*box, pb_xy_box_around(exit->a, exit->b, hybrid->bulge));
    pb_box_walk walk = pb_walk_segment(&hybrid->world->tree, exit->a, exit->b, hybrid->bulge);
    for (uint32_t i; pb_walk_next(&walk, &i);)
        note_pivots(graph, &hybrid->world->edges[i], &near);
}

static void add_corners(pb_hybrid_graph *graph, uint32_t zone) {
    for (size_t i = 0; i < graph->pivots.count; i++) {
        pb_hybrid_range nodes = pb_hybrid_corner(graph, ((const pb_xy *)graph->pivots.items)[i]);
        for (uint32_t n = nodes.first; n < nodes.first + nodes.count; n++) {
            uint32_t own = pb_hybrid_node_at(graph, n)->zone;
            pb_hybrid_member member = {.node = n};
            if (own == zone || own == PB_ZONE_UNKNOWN)
                pb_hybrid_append(graph, &graph->members, &member, sizeof member);
        }
    }
}

static void list_members(pb_hybrid_graph *graph, uint32_t index) {
    const pb_hybrid_square square = *pb_hybrid_square_at(graph, index);
    const pb_world *world = graph->hybrid->world;
    pb_xy_box wider = pb_xy_box_around(square.extent.low, square.extent.high, graph->hybrid->bulge);
    /* An exit that runs along a side belongs to the squares on both sides of it. */
    pb_xy_box edged =
        pb_xy_box_around(square.extent.low, square.extent.high, 2 * graph->hybrid->slack);
    graph->pivots.count = 0;
    pb_box_walk walk = pb_walk_box(&world->tree, wider);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &world->edges[i];
        if (!concerns(edge, square.zone))
            continue;
        note_pivots(graph, edge, &wider);
        if (edge->kind != PB_EDGE_EXIT)
            continue;
        note_pivots_beyond(graph, edge, &wider);
        pb_interval part = pb_xy_box_clip(&edged, edge->a, edge->b);
        if (part.from < part.to)
            pb_hybrid_add_exit(graph, edge, pb_xy_mix(edge->a, edge->b, part.from),
                               pb_xy_mix(edge->a, edge->b, part.to));
    }
    add_corners(graph, square.zone);
    add_sides(graph, index, &square);
}

pb_hybrid_range pb_hybrid_members(pb_hybrid_graph *graph, uint32_t square) {
    if (pb_hybrid_square_at(graph, square)->members.first == PB_HYBRID_NONE) {
        uint32_t first = (uint32_t)graph->members.count;
        list_members(graph, square);
        pb_hybrid_square_at(graph, square)->members =
            (pb_hybrid_range){first, (uint32_t)graph->members.count - first};
    }
    return graph->failed ? (pb_hybrid_range){0, 0} : pb_hybrid_square_at(graph, square)->members;
}
