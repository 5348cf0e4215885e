/* Points, segments and boxes in the plane. */
#ifndef PB_BASE_PLANE_H
#define PB_BASE_PLANE_H

#include <math.h>
#include <pathbake/point.h>
#include <stdbool.h>

typedef struct pb_xy {
    double x, y;
} pb_xy;

typedef struct pb_xy_box {
    pb_xy low, high;
} pb_xy_box;

static inline pb_xy pb_xy_of(pb_point p) {
    return (pb_xy){p.x, p.y};
}

static inline pb_point pb_xy_point(pb_xy p) {
    return (pb_point){p.x, p.y, 0};
}

static inline bool pb_xy_equal(pb_xy a, pb_xy b) {
    return a.x == b.x && a.y == b.y;
}

static inline pb_xy pb_xy_sub(pb_xy a, pb_xy b) {
    return (pb_xy){a.x - b.x, a.y - b.y};
}

/* `times` steps on from `a`. */
static inline pb_xy pb_xy_step(pb_xy a, pb_xy step, double times) {
    return (pb_xy){a.x + step.x * times, a.y + step.y * times};
}

static inline pb_xy pb_xy_mix(pb_xy a, pb_xy b, double share) {
    return pb_xy_step(a, pb_xy_sub(b, a), share);
}

static inline double pb_xy_dot(pb_xy a, pb_xy b) {
    return a.x * b.x + a.y * b.y;
}

static inline double pb_xy_cross(pb_xy a, pb_xy b) {
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn from the x axis towards the y axis, which is what "left" means here. */
static inline pb_xy pb_xy_left(pb_xy a) {
    return (pb_xy){-a.y, a.x};
}

/* Positive if `p` is to the left of the line from `a` to `b`. */
static inline double pb_xy_side(pb_xy a, pb_xy b, pb_xy p) {
    return pb_xy_cross(pb_xy_sub(b, a), pb_xy_sub(p, a));
}

static inline double pb_xy_distance2(pb_xy a, pb_xy b) {
    return pb_xy_dot(pb_xy_sub(a, b), pb_xy_sub(a, b));
}

static inline double pb_xy_distance(pb_xy a, pb_xy b) {
    return sqrt(pb_xy_distance2(a, b));
}

/* The unit vector from `a` to a different point `b`. */
static inline pb_xy pb_xy_heading(pb_xy a, pb_xy b) {
    double length = pb_xy_distance(a, b);
    return (pb_xy){(b.x - a.x) / length, (b.y - a.y) / length};
}

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double pb_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double pb_greater(double a, double b) {
    return a > b ? a : b;
}

/* The point of segment a-b that is nearest to `p`. */
static inline pb_xy pb_xy_nearest(pb_xy a, pb_xy b, pb_xy p) {
    double along = pb_xy_dot(pb_xy_sub(p, a), pb_xy_sub(b, a)), length2 = pb_xy_distance2(a, b);
    return along <= 0 ? a : along >= length2 ? b : pb_xy_mix(a, b, along / length2);
}

/* The squared distance from `p` to segment a-b. */
static inline double pb_xy_gap2(pb_xy a, pb_xy b, pb_xy p) {
    return pb_xy_distance2(pb_xy_nearest(a, b, p), p);
}

/* Whether segments a-b and c-d cross at a point that is an end of neither. */
static inline bool pb_xy_crosses(pb_xy a, pb_xy b, pb_xy c, pb_xy d) {
    return pb_xy_side(a, b, c) * pb_xy_side(a, b, d) < 0 &&
           pb_xy_side(c, d, a) * pb_xy_side(c, d, b) < 0;
}

/* What side a-b adds to the winding number of `p`, in a polygon whose inside is on the left. */
static inline int pb_xy_winding(pb_xy a, pb_xy b, pb_xy p) {
    if ((a.y <= p.y) == (b.y <= p.y))
        return 0;
    if (a.y > b.y)
        return pb_xy_side(b, a, p) <= 0;
    return -(pb_xy_side(a, b, p) <= 0);
}

static inline pb_xy_box pb_xy_box_around(pb_xy a, pb_xy b, double margin) {
    return (pb_xy_box){{pb_lesser(a.x, b.x) - margin, pb_lesser(a.y, b.y) - margin},
                       {pb_greater(a.x, b.x) + margin, pb_greater(a.y, b.y) + margin}};
}

static inline pb_xy_box pb_xy_box_join(pb_xy_box a, pb_xy_box b) {
    return (pb_xy_box){{pb_lesser(a.low.x, b.low.x), pb_lesser(a.low.y, b.low.y)},
                       {pb_greater(a.high.x, b.high.x), pb_greater(a.high.y, b.high.y)}};
}

static inline bool pb_xy_boxes_meet(const pb_xy_box *a, const pb_xy_box *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y);
}

static inline bool pb_xy_box_holds(const pb_xy_box *box, pb_xy p) {
    return pb_xy_boxes_meet(box, &(pb_xy_box){p, p});
}

/* Whether segments a-b and c-d cross, or come nearer than `reach`. */
static inline bool pb_xy_within(pb_xy a, pb_xy b, pb_xy c, pb_xy d, double reach) {
    double side_c = pb_xy_side(a, b, c), side_d = pb_xy_side(a, b, d), reach2 = reach * reach;
    if (side_c * side_d < 0 && pb_xy_side(c, d, a) * pb_xy_side(c, d, b) < 0)
        return true;
    if (side_c * side_d > 0 &&
        pb_lesser(side_c * side_c, side_d * side_d) > reach2 * pb_xy_distance2(a, b))
        return false;
    return pb_xy_gap2(a, b, c) < reach2 || pb_xy_gap2(a, b, d) < reach2 ||
           pb_xy_gap2(c, d, a) < reach2 || pb_xy_gap2(c, d, b) < reach2;
}

static inline pb_xy_box pb_xy_box_common(pb_xy_box a, pb_xy_box b) {
    return (pb_xy_box){{pb_greater(a.low.x, b.low.x), pb_greater(a.low.y, b.low.y)},
                       {pb_lesser(a.high.x, b.high.x), pb_lesser(a.high.y, b.high.y)}};
}

/* Part of a line, in multiples of some step along it. Empty if `from` is above `to`. */
typedef struct pb_interval {
    double from, to;
} pb_interval;

/* The part of `interval` in which start + t * rate is from `low` to `high`. */
static inline pb_interval pb_interval_clip(pb_interval interval, double start, double rate,
                                           double low, double high) {
    if (rate == 0)
        return start >= low && start <= high ? interval : (pb_interval){INFINITY, -INFINITY};
    double enter = (low - start) / rate, leave = (high - start) / rate;
    return (pb_interval){pb_greater(interval.from, pb_lesser(enter, leave)),
                         pb_lesser(interval.to, pb_greater(enter, leave))};
}

/* The part of segment a-b, from 0 to 1, that is in a box. */
static inline pb_interval pb_xy_box_clip(const pb_xy_box *box, pb_xy a, pb_xy b) {
    pb_interval by_x =
        pb_interval_clip((pb_interval){0, 1}, a.x, b.x - a.x, box->low.x, box->high.x);
    return pb_interval_clip(by_x, a.y, b.y - a.y, box->low.y, box->high.y);
}

#endif
