/* Slides bodies along walls, and takes them from cell to cell. */
#include "agents/flock/walls.h"

#define INSIDE 0.4999F /* just short of a face */
#define TOUCHING 1e-5F /* an overlap that is only rounding */
#define HALF_HEX_SIDE 0.28867513F

enum { MOST_CROSSINGS = 3 };

/* How far an offset must move to clear a closed face. A hex's faces are short, and past the end of
 * one only its corner is in the way: otherwise a gap of one hex would be too narrow to pass. */
static inline pb_vector face_push(const pb_lattice *lattice, pb_vector normal, pb_vector offset,
                                  float radius) {
    float depth = pb_larger(pb_vector_dot(offset, normal) - 0.5F + radius, 0);
    pb_vector tangent = {-normal.y, normal.x};
    float along = pb_vector_dot(offset, tangent);
    if (lattice->corners || depth == 0 || fabsf(along) <= HALF_HEX_SIDE)
        return pb_vector_scale(normal, -depth);
    pb_vector away = pb_vector_add(pb_vector_scale(normal, -pb_larger(radius - depth, 1e-5F)),
                                   tangent, along - copysignf(HALF_HEX_SIDE, along));
    pb_vector push = pb_vector_scale(normal, -pb_larger(depth - radius, 0));
    return pb_vector_add(push, away, pb_larger(radius / pb_vector_length(away) - 1, 0));
}

static inline pb_vector clear_square(unsigned walls, float radius, pb_vector offset) {
    pb_quarter near = pb_quarter_at(walls, offset);
    pb_vector away = {fabsf(offset.x) - 0.5F, fabsf(offset.y) - 0.5F}; /* from the corner */
    away.x -= near.across * pb_positive(away.x + radius);
    away.y -= near.upright * pb_positive(away.y + radius);
    /* Past the corner, the wall is a face of the next cell. */
    if (pb_vector_dot(away, away) < near.corner * radius * radius && away.x <= 0 && away.y <= 0)
        away = pb_vector_scale(pb_vector_unit((pb_vector){away.x - TOUCHING, away.y - TOUCHING}),
                               radius);
    return (pb_vector){copysignf(away.x + 0.5F, offset.x), copysignf(away.y + 0.5F, offset.y)};
}

/* Slides an offset out of the cell's walls. It may stay beyond an open face. */
static inline pb_vector clear_walls(const pb_flock *flock, const pb_body *body, pb_vector offset) {
    unsigned walls = pb_body_walls(flock, body);
    if (walls && flock->lattice.corners)
        return clear_square(walls, body->radius, offset);
    for (const pb_vector *steps = pb_shape_of(&flock->lattice, body->cell)->steps; walls;
         walls &= walls - 1)
        offset = pb_vector_add(
            offset,
            face_push(&flock->lattice, steps[pb_lowest_direction(walls)], offset, body->radius), 1);
    return offset;
}

/* The face that an offset is nearest to or farthest past, and how far it reaches towards it. */
static inline unsigned leading_face(const pb_lattice *lattice, pb_grid_cell cell, pb_vector offset,
                                    float *reach) {
    if (lattice->corners) {
        unsigned upright = fabsf(offset.y) > fabsf(offset.x);
        *reach = pb_larger(fabsf(offset.x), fabsf(offset.y));
        return upright + 2U * ((upright & (offset.y < 0)) | (~upright & (offset.x < 0)));
    }
    const pb_cell_shape *shape = pb_shape_of(lattice, cell);
    unsigned leading = PB_EAST;
    *reach = 0;
    for (unsigned rest = shape->faces; rest; rest &= rest - 1) {
        float along = pb_vector_dot(offset, shape->steps[pb_lowest_direction(rest)]);
        leading = along > *reach ? pb_lowest_direction(rest) : leading;
        *reach = pb_larger(along, *reach);
    }
    return leading;
}

/* Draws an offset in towards the centre, where there is always room, until it is within the cell
 * and clear of its closed faces. On a hex, sliding off one face can lead into another. */
static pb_vector draw_in(const pb_flock *flock, const pb_body *body, pb_vector offset) {
    const pb_cell_shape *shape = pb_shape_of(&flock->lattice, body->cell);
    unsigned walls = pb_body_walls(flock, body);
    for (unsigned rest = shape->faces; rest; rest &= rest - 1) {
        unsigned face = pb_lowest_direction(rest);
        float room = INSIDE;
        if (walls >> face & 1) {
            pb_vector push = face_push(&flock->lattice, shape->steps[face], offset, body->radius);
            room = pb_vector_dot(push, push) > TOUCHING * TOUCHING ? 0.5F - body->radius : room;
        }
        float along = pb_vector_dot(offset, shape->steps[face]);
        if (along > room)
            offset = pb_vector_scale(offset, room / along);
    }
    return offset;
}

pb_vector pb_body_fit(const pb_flock *flock, const pb_body *body, pb_vector offset) {
    return clear_walls(flock, body, draw_in(flock, body, offset));
}

static bool enter(const pb_flock *flock, pb_body *body, pb_grid_cell cell) {
    if (body->course &&
        !pb_course_admits(body->course, pb_site_of(&flock->lattice, cell), &body->leg))
        return false;
    body->cell = cell;
    return true;
}

pb_vector pb_body_slide(const pb_flock *flock, pb_body *body, pb_vector way) {
    const pb_lattice *lattice = &flock->lattice;
    pb_vector origin = body->offset, offset = pb_vector_add(origin, way, 1);
    for (unsigned crossings = 0;; crossings++) {
        offset = clear_walls(flock, body, offset);
        float reach;
        unsigned face = leading_face(lattice, body->cell, offset, &reach);
        if (reach <= 0.5F) {
            offset = lattice->corners ? offset : draw_in(flock, body, offset);
            break;
        }
        if (crossings == MOST_CROSSINGS) {
            offset = pb_body_fit(flock, body, offset);
            break;
        }
        pb_vector normal = pb_shape_of(lattice, body->cell)->steps[face];
        if (pb_body_walls(flock, body) >> face & 1 ||
            !enter(flock, body, pb_cell_beside(body->cell, face))) {
            offset = pb_vector_add(offset, normal, INSIDE - reach);
        } else {
            offset = pb_vector_add(offset, normal, -1);
            origin = pb_vector_add(origin, normal, -1);
        }
    }
    body->offset = offset;
    return pb_vector_add(offset, origin, -1);
}

pb_vector pb_body_pass_gate(const pb_flock *flock, pb_body *body, unsigned flow, float stride) {
    const pb_lattice *lattice = &flock->lattice;
    pb_vector gate = {0};
    if (flow != PB_FLOW_ARC)
        gate =
            pb_vector_scale(pb_shape_of(lattice, body->cell)->steps[flow],
                            pb_body_walls(flock, body) >> flow & 1 ? 0.5F - body->radius : INSIDE);
    pb_vector way = pb_vector_add(gate, body->offset, -1);
    if (way.x != 0 || way.y != 0) {
        bool reaches = pb_vector_length(way) <= stride;
        way = pb_vector_limit(way, stride);
        body->offset =
            reaches ? gate : pb_body_fit(flock, body, pb_vector_add(body->offset, way, 1));
        return way;
    }
    pb_site site = pb_site_of(lattice, body->cell);
    enter(flock, body,
          flow == PB_FLOW_ARC ? pb_cell_of(lattice, pb_course_link(body->course, site, body->leg))
                              : pb_cell_beside(body->cell, flow));
    body->offset = pb_body_fit(flock, body, pb_vector_scale(gate, -1));
    return pb_vector_limit(gate, stride);
}
