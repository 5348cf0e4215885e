/* Writes a path's points into a caller's room, and measures it. A point at which the path goes
 * straight on, but for rounding, is left out. */
#ifndef PB_RUNTIME_MESH_POLYLINE_H
#define PB_RUNTIME_MESH_POLYLINE_H

#include "runtime/mesh/view.h"

/* A change of slope below this is not worth a point. */
#define PB_LEAST_BEND 1e-6

typedef struct pb_polyline {
    pb_up up;
    double slack;
    pb_point *points; /* in the mesh's own axes; the rest are in the plan's */
    size_t capacity;
    pb_answer answer;
    pb_point before, last;
    double cost_before;
    bool pinned; /* `last` stays, whatever follows */
} pb_polyline;

static inline pb_polyline pb_polyline_start(const pb_mesh_view *view, pb_point first,
                                            pb_point *points, size_t capacity) {
    if (capacity > 0)
        points[0] = pb_from_plan(view->up, first);
    return (pb_polyline){
        view->up, 2 * pb_mesh_tolerance(view), points, capacity, {0, 1, PB_FOUND}, first, first, 0,
        true};
}

static inline bool pb_goes_straight(pb_point a, pb_point b, pb_point c, double slack) {
    if (fabs(pb_plan_turn(a, c, b)) > slack * (fabs(c.x - a.x) + fabs(c.y - a.y)) ||
        (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) < 0)
        return false;
    double before = pb_root(pb_plan_distance_squared(a, b));
    double after = pb_root(pb_plan_distance_squared(b, c));
    return fabs((b.z - a.z) * after - (c.z - b.z) * before) <=
           PB_LEAST_BEND * before * after + slack * (before + after);
}

static inline void pb_polyline_add(pb_polyline *line, pb_point point) {
    if (pb_space_distance_squared(line->last, point) == 0)
        return;
    if (line->pinned || !pb_goes_straight(line->before, line->last, point, line->slack)) {
        line->before = line->last;
        line->cost_before = line->answer.cost;
        line->answer.length++;
    }
    line->answer.cost = line->cost_before + pb_root(pb_space_distance_squared(line->before, point));
    line->last = point;
    line->pinned = false;
    if (line->answer.length <= line->capacity)
        line->points[line->answer.length - 1] = pb_from_plan(line->up, point);
}

/* Takes back the points that were added since `earlier` was copied. */
static inline void pb_polyline_rewind(pb_polyline *line, const pb_polyline *earlier) {
    *line = *earlier;
    if (line->answer.length <= line->capacity)
        line->points[line->answer.length - 1] = pb_from_plan(line->up, line->last);
}

#endif
