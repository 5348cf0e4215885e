/* Funnels that branch. A search from one point keeps the taut paths of all its corridors as one
 * tree of vertices, in which a funnel is three nodes; so it knows taut distances as it goes. */
#ifndef PB_MESH_SEARCH_FUNNELS_H
#define PB_MESH_SEARCH_FUNNELS_H

#include "runtime/mesh/view.h"

typedef struct pb_taut_node {
    double x, y;
    double distance; /* from the root */
    uint32_t parent;
    uint32_t vertex;
} pb_taut_node;

/* The paths to the two ends of a portal, and the node where they part. */
typedef struct pb_funnel {
    uint32_t left, right, apex;
} pb_funnel;

/* The node from which the shortest path through a funnel goes straight on to a point behind it,
 * and the apexes of the funnels that the point makes with the left end and with the right end. */
typedef struct pb_tangent {
    uint32_t node, left_apex, right_apex;
} pb_tangent;

static inline pb_point pb_taut_point(const pb_taut_node *node) {
    return (pb_point){node->x, node->y, 0};
}

static inline double pb_taut_distance(const pb_taut_node *node, pb_point point) {
    return node->distance + pb_root(pb_plan_distance_squared(pb_taut_point(node), point));
}

static inline bool pb_goes_round(const pb_taut_node *tree, uint32_t node, pb_point point,
                                 double hand, double slack) {
    return pb_plan_veers(pb_taut_point(&tree[tree[node].parent]), pb_taut_point(&tree[node]), point,
                         hand, slack);
}

static inline pb_tangent pb_funnel_tangent(const pb_taut_node *tree, pb_funnel funnel,
                                           pb_point point, double slack) {
    for (uint32_t node = funnel.left; node != funnel.apex; node = tree[node].parent)
        if (pb_goes_round(tree, node, point, 1, slack))
            return (pb_tangent){node, node, funnel.apex};
    for (uint32_t node = funnel.right; node != funnel.apex; node = tree[node].parent)
        if (pb_goes_round(tree, node, point, -1, slack))
            return (pb_tangent){node, funnel.apex, node};
    return (pb_tangent){funnel.apex, funnel.apex, funnel.apex};
}

/* Sets tree[node] to the far corner of the triangle that a funnel enters by `entry`. Gives the
 * funnels at the triangle's next side, which is on the right, and at its previous one. */
static inline void pb_funnel_split(const pb_mesh_view *view, pb_taut_node *tree, uint32_t node,
                                   pb_funnel funnel, pb_side entry, pb_funnel halves[2]) {
    uint32_t vertex = pb_side_vertex(view, pb_previous_side(entry));
    pb_point point = pb_vertex_plan(view, vertex);
    pb_tangent tangent = pb_funnel_tangent(tree, funnel, point, 0);
    tree[node] = (pb_taut_node){point.x, point.y, pb_taut_distance(&tree[tangent.node], point),
                                tangent.node, vertex};
    halves[0] = (pb_funnel){node, funnel.right, tangent.right_apex};
    halves[1] = (pb_funnel){funnel.left, node, tangent.left_apex};
}

enum { PB_ROOT_NODES = 4 };

/* Starts a tree with a point and its triangle's corners. The root's vertex is one past the last. */
static inline void pb_funnels_start(const pb_mesh_view *view, pb_taut_node *tree,
                                    pb_mesh_place root) {
    tree[0] = (pb_taut_node){root.point.x, root.point.y, 0, 0, view->vertex_count};
    for (unsigned k = 0; k < 3; k++) {
        uint32_t vertex = pb_side_vertex(view, 4 * root.triangle + k);
        pb_point point = pb_vertex_plan(view, vertex);
        tree[1 + k] = (pb_taut_node){point.x, point.y, pb_taut_distance(tree, point), 0, vertex};
    }
}

/* The funnel at a side of the root's triangle. */
static inline pb_funnel pb_first_funnel(pb_side side) {
    return (pb_funnel){1 + pb_next_side(side) % 4, 1 + side % 4, 0};
}

#endif
