/* What the points of a mesh can see. A shortest path turns only at *nodes*: the corners that jut
 * into the mesh, the ends of links, and points along the borders between area costs. Each triangle
 * lists the *wedges* through which nodes see into it, so two cross products tell whether a point
 * sees a node. Like a view, it is flat arrays whose items are checked as they are read. */
#ifndef PB_RUNTIME_MESH_SIGHT_H
#define PB_RUNTIME_MESH_SIGHT_H

#include "runtime/mesh/polyline.h"

enum { PB_NODE_BYTES = 32, PB_WEDGE_BYTES = 12 };

/* A path that turns round a corner comes in by one of two cones beside its walls, and leaves by the
 * other. Other nodes have no cones. From a notch, the path may go on straight to a goal that has no
 * wedge of that corner. */
typedef enum pb_cone { PB_CONE_RIGHT, PB_CONE_LEFT, PB_CONE_NONE, PB_CONE_NOTCH } pb_cone;

/* A wedge's bound is twice the vertex that it runs towards, or that plus 1 if it runs away. */
#define PB_UNBOUNDED UINT32_MAX

typedef struct pb_mesh_sight {
    uint32_t node_count, wedge_count;
    uint32_t link_count;        /* link i leads from node 2i to node 2i + 1 */
    const uint8_t *nodes;       /* x, y, z, and a triangle that it is in */
    const uint8_t *first_wedge; /* by triangle, and one more */
    const uint8_t *wedges;      /* 4 * node + cone, the right bound, and the left */
    const uint8_t *link_costs;  /* infinite for a link that is of no use */
    const uint8_t *area_costs;  /* by triangle; NULL if all are 1 */
} pb_mesh_sight;

static inline pb_point pb_node_plan(const pb_mesh_sight *sight, uint32_t node) {
    const uint8_t *at = sight->nodes + (size_t)node * PB_NODE_BYTES;
    return (pb_point){pb_get_double(at), pb_get_double(at + 8), 0};
}

static inline pb_mesh_place pb_node_place(const pb_mesh_view *view, const pb_mesh_sight *sight,
                                          uint32_t node) {
    const uint8_t *at = sight->nodes + (size_t)node * PB_NODE_BYTES;
    uint32_t triangle = pb_get32(at + 24);
    return (pb_mesh_place){{pb_get_double(at), pb_get_double(at + 8), pb_get_double(at + 16)},
                           triangle < view->triangle_count ? triangle : 0};
}

static inline double pb_link_cost(const pb_mesh_sight *sight, uint32_t link) {
    return pb_get_double(sight->link_costs + (size_t)link * 8);
}

static inline double pb_area_cost(const pb_mesh_sight *sight, uint32_t triangle) {
    return sight->area_costs ? pb_get_double(sight->area_costs + (size_t)triangle * 8) : 1;
}

/* The direction of a bound from the wedge's apex. It is 0,0 if unbounded. */
static inline pb_point pb_bound_direction(const pb_mesh_view *view, pb_point apex, uint32_t bound) {
    static const double signs[4] = {0, 0, 1, -1};
    uint32_t bounded = bound / 2 < view->vertex_count;
    pb_point to = pb_vertex_plan(view, bounded * (bound / 2));
    double sign = signs[2 * bounded + bound % 2];
    return (pb_point){sign * (to.x - apex.x), sign * (to.y - apex.y), 0};
}

/* Whether a point is between a wedge's bounds, or within `slack` of them. */
static inline bool pb_wedge_holds(const pb_mesh_view *view, pb_point apex, uint32_t right_bound,
                                  uint32_t left_bound, pb_point point, double slack) {
    pb_point right = pb_bound_direction(view, apex, right_bound);
    pb_point left = pb_bound_direction(view, apex, left_bound);
    double x = point.x - apex.x, y = point.y - apex.y;
    return (right.y * x - right.x * y <= slack * (fabs(right.x) + fabs(right.y))) &
           (left.x * y - left.y * x <= slack * (fabs(left.x) + fabs(left.y)));
}

enum { PB_SIGHTINGS = 128 };

/* Lists the nodes that a place sees and could turn at, some at a time. */
typedef struct pb_sightings {
    const pb_mesh_view *view;
    const pb_mesh_sight *sight;
    pb_mesh_place place;
    uint32_t next, end, count;
    uint32_t seen[PB_SIGHTINGS]; /* 4 * node + cone */
} pb_sightings;

void pb_sightings_start(pb_sightings *list, const pb_mesh_view *view, const pb_mesh_sight *sight,
                        pb_mesh_place place);
bool pb_sightings_next(pb_sightings *list); /* false once there are no more */

/* From the place to a node that it sees, as seen from above. */
static inline double pb_sighting_cost(const pb_sightings *list, uint32_t node) {
    return pb_area_cost(list->sight, list->place.triangle) *
           pb_root(pb_plan_distance_squared(list->place.point, pb_node_plan(list->sight, node)));
}

/* Of the straight line, as seen from above; infinite if a wall is in the way. */
double pb_straight_cost(const pb_mesh_view *view, const pb_mesh_sight *sight, pb_mesh_place from,
                        pb_mesh_place to);

/* Writes a path from node to node, laying it on the surface. */
typedef struct pb_node_path {
    const pb_mesh_view *view;
    const pb_mesh_sight *sight;
    pb_polyline line;
    pb_mesh_place at;
    uint32_t node; /* that it is at, if any */
    double cost;
} pb_node_path;

pb_node_path pb_node_path_start(const pb_mesh_view *view, const pb_mesh_sight *sight,
                                pb_mesh_place from, pb_point *points, size_t capacity);
void pb_node_path_add(pb_node_path *path, uint32_t node);
pb_answer pb_node_path_end(pb_node_path *path, pb_mesh_place to);

/* As pb_mesh_table_link_between. */
uint32_t pb_sight_link_between(const pb_mesh_view *view, const pb_mesh_sight *sight, pb_point from,
                               pb_point to);

#endif
