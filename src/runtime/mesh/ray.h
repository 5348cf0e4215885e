/* Follows a straight line through a mesh, from triangle to neighbouring triangle, so that it keeps
 * to its own floor. A line may graze a corner or run along a wall. */
#ifndef PB_RUNTIME_MESH_RAY_H
#define PB_RUNTIME_MESH_RAY_H

#include "runtime/mesh/view.h"

typedef enum pb_ray_event {
    PB_RAY_CROSSED, /* the edge at `side` */
    PB_RAY_PASSED,  /* through the vertex at `side` */
    PB_RAY_ARRIVED, /* in `triangle` */
    PB_RAY_BLOCKED,
} pb_ray_event;

typedef struct pb_ray {
    const pb_mesh_view *view;
    pb_point from;
    pb_mesh_place to;
    uint32_t triangle; /* that the latest step ran through */
    pb_side side;      /* of that triangle */
    pb_ray_event event;
    /* These three are distances times the line's length. */
    double slack, progress, end;
    uint32_t steps;
    /* A line along a wall without thickness could be on either side of it. */
    bool forked, other_fork;
} pb_ray;

/* The goal's triangle may be PB_NO_FACE. The ray then arrives on whichever floor it comes to. */
pb_ray pb_ray_start(const pb_mesh_view *view, pb_mesh_place from, pb_mesh_place to);

/* Goes on through one triangle. False once the event is PB_RAY_ARRIVED or PB_RAY_BLOCKED. */
bool pb_ray_step(pb_ray *ray);

/* Where the latest step left its triangle, with the surface's height. */
pb_point pb_ray_point(const pb_ray *ray);

/* Runs a ray that has just been started to its end, on both forks if need be. */
bool pb_ray_arrives(pb_ray *ray);

#endif
