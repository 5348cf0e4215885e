/* Moves an outline into its floor.
 *
 * What is too near a wall is covered by a rectangle along each side and a wedge at each corner that
 * juts out. The outline less the rims of all those is one loop for each of its own, in which the
 * shared parts cancel. Its winding number is 1 on the floor, less 1 for each shape that covers it.
 */
#include <math.h>
#include <pathbake/mesh_build.h>

#include "mesh/build/outline.h"

#define QUARTER_TURN 1.5707963267948966
#define SLACK 0.05 /* of a step: a side this near a fixed direction stands in for it */

typedef struct vector {
    double x, y;
} vector;

typedef struct side {
    vector normal; /* into the floor */
    double length;
} side;

/* Wedges are bounded by tangents in fixed directions, so that shrinking twice adds no corners. */
typedef struct pen {
    pb_sketch *sketch;
    double distance;
    vector normals[4 * PB_MAX_CORNER_STEPS]; /* clockwise */
    uint32_t normal_count;
    double least_turn;    /* the sine of the slack */
    uint32_t first, last; /* dots of the current loop */
} pen;

/* By Taylor's series, since the C library's sine differs between machines. */
static vector clockwise_from_east(double angle) {
    vector sum = {0, 0}, term = {1, 0};
    for (int i = 1; i < 24; i++) {
        sum = (vector){sum.x + term.x, sum.y + term.y};
        term = (vector){term.y * angle / i, -term.x * angle / i};
    }
    return sum;
}

static double sine(vector from, vector to) {
    return from.x * to.y - from.y * to.x;
}

static double cosine(vector from, vector to) {
    return from.x * to.x + from.y * to.y;
}

static side side_between(pb_dot from, pb_dot to) {
    double length = sqrt((double)pb_dot_along(from, to, to));
    return (side){{(from.y - to.y) / length, (to.x - from.x) / length}, length};
}

static void draw_to(pen *p, pb_dot corner, double x, double y) {
    pb_dot moved = {corner.x + (int32_t)floor(x + 0.5), corner.y + (int32_t)floor(y + 0.5)};
    uint32_t dot = pb_sketch_dot(p->sketch, moved);
    if (p->first == PB_NO_INDEX)
        p->first = dot;
    else
        pb_sketch_stroke(p->sketch, p->last, dot, 1);
    p->last = dot;
}

/* Draws to where the tangents with these normals meet. */
static void draw_mitre(pen *p, pb_dot corner, vector one, vector other) {
    double reach = p->distance / (1 + cosine(one, other));
    draw_to(p, corner, (one.x + other.x) * reach, (one.y + other.y) * reach);
}

static void draw_wedge(pen *p, pb_dot corner, vector from, vector to) {
    uint32_t count = p->normal_count, next = 0;
    while (sine(p->normals[next], from) <= p->least_turn ||
           sine(p->normals[(next ? next : count) - 1], from) > p->least_turn)
        next++;
    for (; sine(to, p->normals[next]) > p->least_turn; next = next + 1 < count ? next + 1 : 0) {
        draw_mitre(p, corner, from, p->normals[next]);
        from = p->normals[next];
    }
    draw_mitre(p, corner, from, to);
}

/* Two rectangles overlap in a nook. Where both hold the whole kite between the corner and their
 * mitre, it can be counted once instead of twice, which spares a crossing. If every nook of a loop
 * did that, a point in all of its kites would not be counted at all. */
static void draw_nook(pen *p, pb_dot corner, side in, side out, bool may_mitre) {
    double depth = p->distance * sine(in.normal, out.normal);
    bool fits = may_mitre && depth <= in.length && depth <= out.length;
    if (cosine(in.normal, out.normal) >= 0 && (fits || depth < 2)) {
        draw_mitre(p, corner, in.normal, out.normal);
        return;
    }
    draw_to(p, corner, in.normal.x * p->distance, in.normal.y * p->distance);
    draw_to(p, corner, 0, 0);
    draw_to(p, corner, out.normal.x * p->distance, out.normal.y * p->distance);
}

static void draw_loop(pen *p, pb_loop loop) {
    p->first = PB_NO_INDEX;
    pb_dot before = loop.dots[loop.count - 1];
    side in = side_between(before, loop.dots[0]);
    for (size_t i = 0; i < loop.count; i++) {
        pb_dot corner = loop.dots[i], after = loop.dots[i + 1 < loop.count ? i + 1 : 0];
        side out = side_between(corner, after);
        if (pb_dot_side(before, corner, after) > 0)
            draw_nook(p, corner, in, out, i > 0);
        else
            draw_wedge(p, corner, in.normal, out.normal);
        before = corner;
        in = out;
    }
    pb_sketch_stroke(p->sketch, p->last, p->first, 1);
}

void pb_outline_offset(const pb_outline *outline, double distance, uint32_t steps,
                       pb_sketch *sketch) {
    pen p = {.sketch = sketch, .distance = distance, .normal_count = 4 * steps};
    p.least_turn = -clockwise_from_east(SLACK * QUARTER_TURN / steps).y;
    for (uint32_t i = 0; i < p.normal_count; i++)
        p.normals[i] = i < steps ? clockwise_from_east(i * QUARTER_TURN / steps)
                                 : (vector){p.normals[i - steps].y, -p.normals[i - steps].x};
    for (size_t i = 0; i < outline->ends.count && sketch->status == PB_OK; i++)
        draw_loop(&p, pb_outline_loop(outline, i));
}
