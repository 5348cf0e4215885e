/* Keeps bodies out of the walls. A body changes cells only by a move of the map, and fits itself to
 * each cell that it enters, so no speed or crush can take it into a wall. */
#ifndef PB_AGENTS_FLOCK_WALLS_H
#define PB_AGENTS_FLOCK_WALLS_H

#include "agents/flock/flock.h"

#define PB_LONGEST_STRIDE 0.5F /* a faster body takes several in a tick */

static inline unsigned pb_body_walls(const pb_flock *flock, const pb_body *body) {
    return flock->walls[pb_site_of(&flock->lattice, body->cell)];
}

/* Only the walls of a square's quarter are within half a cell of a place in that quarter. */
typedef struct pb_quarter {
    float across, upright; /* 1 if its face across the x axis, or the y axis, is closed; else 0 */
    float corner;          /* 1 if its corner is closed, and both faces open */
} pb_quarter;

static inline pb_quarter pb_quarter_at(unsigned walls, pb_vector offset) {
    unsigned west = offset.x < 0, north = offset.y < 0;
    unsigned across = walls >> (PB_EAST + 2 * west) & 1,
             upright = walls >> (PB_SOUTH + 2 * north) & 1;
    unsigned corner = walls >> (PB_SOUTH_EAST + (west ^ 3 * north)) & 1 & ~(across | upright);
    return (pb_quarter){(float)across, (float)upright, (float)corner};
}

/* The collision field: away from each wall, by as much as it is nearer than half a cell. */
static inline pb_vector pb_wall_field(const pb_flock *flock, const pb_body *body, unsigned walls) {
    pb_vector offset = body->offset, field = {0};
    if (flock->lattice.corners) {
        pb_quarter near = pb_quarter_at(walls, offset);
        pb_vector away = {offset.x - copysignf(0.5F, offset.x),
                          offset.y - copysignf(0.5F, offset.y)};
        field = (pb_vector){-offset.x * near.across, -offset.y * near.upright};
        return pb_vector_add(field, away,
                             near.corner * pb_positive(1 - 4 * pb_vector_dot(away, away)));
    }
    for (const pb_vector *steps = pb_shape_of(&flock->lattice, body->cell)->steps; walls;
         walls &= walls - 1) {
        pb_vector normal = steps[pb_lowest_direction(walls)];
        field = pb_vector_add(field, normal, -pb_positive(pb_vector_dot(offset, normal)));
    }
    return field;
}

/* The nearest offset, or nearly, that is within the body's cell and clear of its walls. */
pb_vector pb_body_fit(const pb_flock *flock, const pb_body *body, pb_vector offset);

/* Goes a stride as far as the walls and the course allow, and returns the way that it went. */
pb_vector pb_body_slide(const pb_flock *flock, pb_body *body, pb_vector way);

/* Takes a move that crosses no face: a link, from centre to centre, or a diagonal, from as near to
 * its corner as there is room. It walks to that gate first. Returns the way that it walked. */
pb_vector pb_body_pass_gate(const pb_flock *flock, pb_body *body, unsigned flow, float stride);

#endif
