/* The plan of a mesh: its points as seen from above, where all its geometry is done. */
#ifndef PB_RUNTIME_MESH_PLAN_H
#define PB_RUNTIME_MESH_PLAN_H

#include <pathbake/mesh.h>

/* Turns the axes so that z is up, without mirroring them. */
static inline pb_point pb_to_plan(pb_up up, pb_point point) {
    return up == PB_UP_Y ? (pb_point){point.z, point.x, point.y} : point;
}

static inline pb_point pb_from_plan(pb_up up, pb_point point) {
    return up == PB_UP_Y ? (pb_point){point.y, point.z, point.x} : point;
}

/* Twice the triangle's area: positive if c is to the left of the line from a to b. */
static inline double pb_plan_turn(pb_point a, pb_point b, pb_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline double pb_plan_distance_squared(pb_point a, pb_point b) {
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

#endif
