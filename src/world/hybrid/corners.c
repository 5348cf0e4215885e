/* Puts nodes around a corner, on a polygon that encloses the agent's circle. The polygon has a side
 * facing each near wall, so it closes no gap that the circle leaves open. */
#include "world/hybrid/graph.h"

#define FINEST_TURN_COS 0.999 /* about 2.5 degrees */

typedef struct corner {
    pb_hybrid_graph *graph;
    pb_xy pivot;
    /* The walls that end here fill the angle from `first` leftwards to `last`. */
    const pb_world_edge *first_wall;
    pb_xy first, last;
    bool hollow;               /* that angle is straight or more, so no path turns here */
    bool near_exit, near_wall; /* near enough to matter, and not ending here */
    uint32_t zone;
    bool joined; /* the last node was kept */
} corner;

static void add_wall(corner *c, const pb_world_edge *wall, pb_xy far_end) {
    pb_xy way = pb_xy_heading(c->pivot, far_end);
    if (!c->first_wall) {
        c->first_wall = wall;
        c->first = c->last = way;
        return;
    }
    double past_first = pb_xy_cross(c->first, way), before_last = pb_xy_cross(way, c->last);
    if (past_first > 0 && before_last < 0) {
        c->last = way;
    } else if (past_first < 0 && before_last > 0) {
        c->first = way;
        c->first_wall = wall;
    } else if (past_first < 0 || before_last < 0 ||
               pb_xy_dot(way, pb_xy_step(c->first, c->last, 1)) < 0) {
        c->hollow = true;
    }
}

static void survey(corner *c) {
    pb_hybrid_graph *graph = c->graph;
    const pb_world *world = graph->hybrid->world;
    double bulge = graph->hybrid->bulge;
    graph->pinches.count = 0;
    pb_box_walk walk = pb_walk_box(&world->tree, pb_xy_box_around(c->pivot, c->pivot, 2 * bulge));
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &world->edges[i];
        pb_xy nearest = pb_xy_nearest(edge->a, edge->b, c->pivot);
        double gap2 = pb_xy_distance2(nearest, c->pivot), reach = graph->hybrid->reach;
        if (edge->kind == PB_EDGE_EXIT) {
            c->near_exit |= gap2 <= bulge * bulge;
        } else if (pb_xy_equal(edge->a, c->pivot)) {
            add_wall(c, edge, edge->b);
        } else if (pb_xy_equal(edge->b, c->pivot)) {
            add_wall(c, edge, edge->a);
        } else if (gap2 < 4 * bulge * bulge) {
            c->near_wall = true;
            if (gap2 < 4 * reach * reach)
                continue;
            pb_xy way = pb_xy_heading(c->pivot, nearest);
            pb_hybrid_append(graph, &graph->pinches, &way, sizeof way);
        }
    }
}

static bool is_free(const corner *c, pb_xy at) {
    return pb_hybrid_sees(c->graph->hybrid, at, at);
}

/* False if it is blocked. */
static bool add_node(corner *c, pb_xy from, pb_xy to) {
    pb_hybrid_graph *graph = c->graph;
    double scale = graph->hybrid->radius / (1 + pb_xy_dot(from, to));
    pb_hybrid_node node = {.at = pb_xy_step(c->pivot, pb_xy_step(from, to, 1), scale),
                           .zone = c->zone,
                           .kind = PB_HYBRID_CORNER,
                           .follows = c->joined,
                           .pivot = c->pivot,
                           .normals = {from, to}};
    if (c->near_wall && !is_free(c, node.at))
        return false;
    c->joined = pb_hybrid_append(graph, &graph->nodes, &node, sizeof node);
    if (c->joined && node.follows)
        pb_hybrid_node_at(graph, (uint32_t)graph->nodes.count - 2)->leads = true;
    return true;
}

/* Whether an arc whose node is blocked starts or ends in the open, so that shorter sides would
 * reach further into the nook there. */
static bool leads_into_nook(const corner *c, pb_xy from, pb_xy to) {
    double radius = c->graph->hybrid->radius;
    return pb_xy_dot(from, to) < FINEST_TURN_COS &&
           (is_free(c, pb_xy_step(c->pivot, from, radius)) ||
            is_free(c, pb_xy_step(c->pivot, to, radius)));
}

/* Adds the nodes between the sides whose normals are `from` and, leftwards, `to`. */
static void add_arc(corner *c, pb_xy from, pb_xy to) {
    const pb_xy *pinches = c->graph->pinches.items;
    for (size_t i = 0; i < c->graph->pinches.count; i++)
        if (pb_xy_cross(from, pinches[i]) > 1e-9 && pb_xy_cross(pinches[i], to) > 1e-9) {
            add_arc(c, from, pinches[i]);
            add_arc(c, pinches[i], to);
            return;
        }
    if (pb_xy_dot(from, to) >= c->graph->hybrid->turn_cos) {
        if (add_node(c, from, to))
            return;
        if (!leads_into_nook(c, from, to)) {
            c->joined = false;
            return;
        }
    }
    pb_xy middle = pb_xy_left(pb_xy_heading(to, from));
    add_arc(c, from, middle);
    add_arc(c, middle, to);
}

pb_hybrid_range pb_hybrid_corner(pb_hybrid_graph *graph, pb_xy pivot) {
    pb_hybrid_range *made = pb_hybrid_look_up(graph, (pb_hybrid_key){pivot, PB_HYBRID_CORNER, 0});
    if (!made)
        return (pb_hybrid_range){0, 0};
    if (made->first != PB_HYBRID_NONE)
        return *made;
    corner c = {.graph = graph, .pivot = pivot, .zone = PB_ZONE_UNKNOWN};
    survey(&c);
    made->first = (uint32_t)graph->nodes.count;
    if (c.first_wall && !c.hollow) {
        if (!c.near_exit && c.first_wall->kind == PB_EDGE_WALL)
            c.zone = pb_xy_equal(c.first_wall->a, pivot) ? c.first_wall->right : c.first_wall->left;
        add_arc(&c, pb_xy_left(c.last), pb_xy_left((pb_xy){-c.first.x, -c.first.y}));
    }
    made->count = (uint32_t)graph->nodes.count - made->first;
    return *made;
}
