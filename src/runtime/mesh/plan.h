/* The plan of a mesh: its points as seen from above, where all its geometry is done. */
#ifndef PB_RUNTIME_MESH_PLAN_H
#define PB_RUNTIME_MESH_PLAN_H

#include <math.h>
#include <pathbake/mesh_info.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* sqrt, but where it can, without the call that would tie the runtime to libm. */
static inline double pb_root(double square) {
#if defined(__SSE2__) || defined(_M_X64)
    __m128d value = _mm_set_sd(square);
    return _mm_cvtsd_f64(_mm_sqrt_sd(value, value));
#elif defined(__aarch64__)
    return vget_lane_f64(vsqrt_f64(vdup_n_f64(square)), 0);
#else
    return sqrt(square);
#endif
}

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

/* Whether c is more than about `slack` to the left of that line, or with a `hand` of -1, to its
 * right. A goal on an edge needs the slack: rounding may put it just short of its own triangle. */
static inline bool pb_plan_veers(pb_point a, pb_point b, pb_point c, double hand, double slack) {
    double least = slack > 0 ? slack * (fabs(b.x - a.x) + fabs(b.y - a.y)) : 0;
    return hand * pb_plan_turn(a, b, c) > least;
}

static inline double pb_plan_distance_squared(pb_point a, pb_point b) {
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

static inline double pb_space_distance_squared(pb_point a, pb_point b) {
    return pb_plan_distance_squared(a, b) + (b.z - a.z) * (b.z - a.z);
}

/* The height of the plane through a, b and c, over a point. */
static inline double pb_height_over(pb_point a, pb_point b, pb_point c, pb_point point) {
    return a.z +
           (pb_plan_turn(c, a, point) * (b.z - a.z) + pb_plan_turn(a, b, point) * (c.z - a.z)) /
               pb_plan_turn(a, b, c);
}

/* The point at `share` of the way from a to b, and exactly an end from there on. */
static inline pb_point pb_point_between(pb_point a, pb_point b, double share) {
    if (!(share > 0) || share >= 1)
        return share >= 1 ? b : a;
    return (pb_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                      a.z + (b.z - a.z) * share};
}

/* The point of the edge from `right` to `left` over which the line from a to b passes. */
static inline pb_point pb_plan_crossing(pb_point a, pb_point b, pb_point right, pb_point left) {
    double to_right = -pb_plan_turn(a, b, right), to_left = pb_plan_turn(a, b, left);
    return pb_point_between(right, left, to_right / (to_right + to_left));
}

#endif
