/* Moves an outline into its floor.
 *
 * What is too near a wall is covered by a rectangle along each side and a wedge at each corner that
 * juts out. The outline less the rims of all those is one loop for each of its own, in which the
 * shared parts cancel. Its winding number is 1 on the floor, less 1 for each shape that covers it.
 */
#include <math.h>
#include <pathbake/mesh_build.h>

#include "mesh/build/contours.h"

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
typedef struct offsetter {
    pb_pslg *pslg;
    double distance;
    vector normals[4 * PB_MAX_CORNER_STEPS]; /* clockwise */
    uint32_t normal_count;
    double least_turn;    /* the sine of the slack */
    uint32_t first, last; /* vertices of the current loop */
} offsetter;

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

static side side_between(pb_lattice_point from, pb_lattice_point to) {
    double length = sqrt((double)pb_lattice_along(from, to, to));
    return (side){{(from.y - to.y) / length, (to.x - from.x) / length}, length};
}

static void add_point(offsetter *p, pb_lattice_point corner, double x, double y) {
    pb_lattice_point moved = {corner.x + (int32_t)floor(x + 0.5),
                              corner.y + (int32_t)floor(y + 0.5)};
    uint32_t vertex = pb_pslg_add_vertex(p->pslg, moved);
    if (p->first == PB_NO_INDEX)
        p->first = vertex;
    else
        pb_pslg_add_segment(p->pslg, p->last, vertex, 1);
    p->last = vertex;
}

/* Adds the point where the tangents with these normals meet. */
static void add_mitre(offsetter *p, pb_lattice_point corner, vector one, vector other) {
    double reach = p->distance / (1 + cosine(one, other));
    add_point(p, corner, (one.x + other.x) * reach, (one.y + other.y) * reach);
}

static void add_wedge(offsetter *p, pb_lattice_point corner, vector from, vector to) {
    uint32_t count = p->normal_count, next = 0;
    while (sine(p->normals[next], from) <= p->least_turn ||
           sine(p->normals[(next ? next : count) - 1], from) > p->least_turn)
        next++;
    for (; sine(to, p->normals[next]) > p->least_turn; next = next + 1 < count ? next + 1 : 0) {
        add_mitre(p, corner, from, p->normals[next]);
        from = p->normals[next];
    }
    add_mitre(p, corner, from, to);
}

/* Two rectangles overlap in a concave corner. Where both hold the whole kite between the corner and
 * their mitre, it can be counted once instead of twice, which spares a crossing. If every corner of
 * a loop did that, a point in all of its kites would not be counted at all. */
static void add_concave_corner(offsetter *p, pb_lattice_point corner, side in, side out,
                               bool may_mitre) {
    double depth = p->distance * sine(in.normal, out.normal);
    bool fits = may_mitre && depth <= in.length && depth <= out.length;
    if (cosine(in.normal, out.normal) >= 0 && (fits || depth < 2)) {
        add_mitre(p, corner, in.normal, out.normal);
        return;
    }
    add_point(p, corner, in.normal.x * p->distance, in.normal.y * p->distance);
    add_point(p, corner, 0, 0);
    add_point(p, corner, out.normal.x * p->distance, out.normal.y * p->distance);
}

static void offset_loop(offsetter *p, pb_loop loop) {
    p->first = PB_NO_INDEX;
    pb_lattice_point before = loop.vertices[loop.count - 1];
    side in = side_between(before, loop.vertices[0]);
    for (size_t i = 0; i < loop.count; i++) {
        pb_lattice_point corner = loop.vertices[i],
                         after = loop.vertices[i + 1 < loop.count ? i + 1 : 0];
        side out = side_between(corner, after);
        if (pb_lattice_side(before, corner, after) > 0)
            add_concave_corner(p, corner, in, out, i > 0);
        else
            add_wedge(p, corner, in.normal, out.normal);
        before = corner;
        in = out;
    }
    pb_pslg_add_segment(p->pslg, p->last, p->first, 1);
}

void pb_contours_offset(const pb_contours *outline, double distance, uint32_t steps,
                        pb_pslg *pslg) {
    offsetter p = {.pslg = pslg, .distance = distance, .normal_count = 4 * steps};
    p.least_turn = -clockwise_from_east(SLACK * QUARTER_TURN / steps).y;
    for (uint32_t i = 0; i < p.normal_count; i++)
        p.normals[i] = i < steps ? clockwise_from_east(i * QUARTER_TURN / steps)
                                 : (vector){p.normals[i - steps].y, -p.normals[i - steps].x};
    for (size_t i = 0; i < outline->ends.count && pslg->status == PB_OK; i++)
        offset_loop(&p, pb_contours_loop(outline, i));
}
