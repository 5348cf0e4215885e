/* Moves a body by its urges (Reynolds, "Flocks, herds, and schools", 1987), and keeps it out of the
 * walls. The urges only choose a velocity. A body changes cells only by a move of the map, and
 * fits itself to each cell that it enters, so no speed or crush can take it into a wall. */
#include "agents/flock.h"
#include "base/random.h"

#define LONGEST_STRIDE 0.5F /* a faster body takes several in a tick */
#define INSIDE 0.4999F      /* just short of a face */
#define JITTER 0.02F        /* parts bodies that are in the very same place */
#define EASING 0.5F         /* how far pressure takes the route's urge away */

enum { MOST_CROSSINGS = 3 };

static unsigned walls_of(const pb_flock *flock, const pb_body *body) {
    return flock->walls[pb_site_of(&flock->plane, body->cell)];
}

/* Slides an offset out of the cell's walls. It may stay beyond an open face. */
static inline pb_xy clear_walls(const pb_flock *flock, const pb_body *body, pb_xy offset) {
    unsigned walls = walls_of(flock, body);
    if (!walls)
        return offset;
    const pb_cell_shape *shape = pb_shape_of(&flock->plane, body->cell);
    float room = 0.5F - body->radius;
    for (unsigned rest = walls & shape->faces; rest; rest &= rest - 1) {
        pb_xy normal = shape->steps[pb_lowest_direction(rest)];
        offset = pb_xy_add(offset, normal, -pb_larger(pb_xy_dot(offset, normal) - room, 0));
    }
    for (unsigned rest = walls & flock->plane.corners; rest; rest &= rest - 1) {
        pb_xy step = shape->steps[pb_lowest_direction(rest)], away = pb_xy_add(offset, step, -0.5F);
        /* Past the corner, the wall is a face of the next cell. */
        if (pb_xy_dot(away, away) < body->radius * body->radius && away.x * step.x <= 0 &&
            away.y * step.y <= 0)
            offset = pb_xy_add(pb_xy_scale(step, 0.5F), pb_xy_unit(pb_xy_add(away, step, -1e-5F)),
                               body->radius);
    }
    return offset;
}

/* The face that an offset is nearest to or farthest past, and how far it reaches towards it. */
static inline unsigned leading_face(const pb_plane *plane, pb_cell cell, pb_xy offset,
                                    float *reach) {
    if (plane->corners) {
        unsigned upright = fabsf(offset.y) > fabsf(offset.x);
        *reach = pb_larger(fabsf(offset.x), fabsf(offset.y));
        return upright + 2U * ((upright & (offset.y < 0)) | (~upright & (offset.x < 0)));
    }
    const pb_cell_shape *shape = pb_shape_of(plane, cell);
    unsigned leading = PB_EAST;
    *reach = 0;
    for (unsigned rest = shape->faces; rest; rest &= rest - 1) {
        float along = pb_xy_dot(offset, shape->steps[pb_lowest_direction(rest)]);
        leading = along > *reach ? pb_lowest_direction(rest) : leading;
        *reach = pb_larger(along, *reach);
    }
    return leading;
}

/* Draws an offset in towards the centre, where there is always room, until it is within the cell
 * and clear of its closed faces. On a hex, sliding off one face can lead into another. */
static pb_xy draw_in(const pb_flock *flock, const pb_body *body, pb_xy offset) {
    const pb_cell_shape *shape = pb_shape_of(&flock->plane, body->cell);
    unsigned walls = walls_of(flock, body);
    for (unsigned rest = shape->faces; rest; rest &= rest - 1) {
        unsigned face = pb_lowest_direction(rest);
        float room = walls >> face & 1 ? 0.5F - body->radius : INSIDE;
        float along = pb_xy_dot(offset, shape->steps[face]);
        if (along > room)
            offset = pb_xy_scale(offset, room / along);
    }
    return offset;
}

pb_xy pb_body_fit(const pb_flock *flock, const pb_body *body, pb_xy offset) {
    return clear_walls(flock, body, draw_in(flock, body, offset));
}

static bool enter(const pb_flock *flock, pb_body *body, pb_cell cell) {
    if (body->route && !pb_route_admits(body->route, pb_site_of(&flock->plane, cell), &body->leg))
        return false;
    body->cell = cell;
    return true;
}

/* Goes as far as the walls allow, and returns the way that it went. */
static inline pb_xy slide(const pb_flock *flock, pb_body *body, pb_xy way) {
    const pb_plane *plane = &flock->plane;
    pb_xy origin = body->offset, offset = pb_xy_add(origin, way, 1);
    for (unsigned crossings = 0;; crossings++) {
        offset = clear_walls(flock, body, offset);
        float reach;
        unsigned face = leading_face(plane, body->cell, offset, &reach);
        if (reach <= 0.5F) {
            offset = plane->corners ? offset : draw_in(flock, body, offset);
            break;
        }
        if (crossings == MOST_CROSSINGS) {
            offset = pb_body_fit(flock, body, offset);
            break;
        }
        pb_xy normal = pb_shape_of(plane, body->cell)->steps[face];
        if (walls_of(flock, body) >> face & 1 ||
            !enter(flock, body, pb_cell_beside(body->cell, face))) {
            offset = pb_xy_add(offset, normal, INSIDE - reach);
        } else {
            offset = pb_xy_add(offset, normal, -1);
            origin = pb_xy_add(origin, normal, -1);
        }
    }
    body->offset = offset;
    return pb_xy_add(offset, origin, -1);
}

/* Takes a move that crosses no face: a link, from centre to centre, or a diagonal, from as near to
 * its corner as there is room. It walks to that gate first. Returns the way that it walked. */
static pb_xy pass_gate(const pb_flock *flock, pb_body *body, unsigned flow, float stride) {
    const pb_plane *plane = &flock->plane;
    pb_xy gate = {0};
    if (flow != PB_FLOW_ARC)
        gate = pb_xy_scale(pb_shape_of(plane, body->cell)->steps[flow],
                           walls_of(flock, body) >> flow & 1 ? 0.5F - body->radius : INSIDE);
    pb_xy way = pb_xy_add(gate, body->offset, -1);
    if (way.x != 0 || way.y != 0) {
        bool reaches = pb_xy_length(way) <= stride;
        way = pb_xy_limit(way, stride);
        body->offset = reaches ? gate : pb_body_fit(flock, body, pb_xy_add(body->offset, way, 1));
        return way;
    }
    pb_site site = pb_site_of(plane, body->cell);
    enter(flock, body,
          flow == PB_FLOW_ARC ? pb_cell_of(plane, pb_route_link(body->route, site, body->leg))
                              : pb_cell_beside(body->cell, flow));
    body->offset = pb_body_fit(flock, body, pb_xy_scale(gate, -1));
    return pb_xy_limit(gate, stride);
}

/* The collision field: it rises from 0 at half a cell from a wall to 1 where the body touches. */
static pb_xy wall_field(const pb_flock *flock, const pb_body *body, unsigned walls) {
    const pb_cell_shape *shape = pb_shape_of(&flock->plane, body->cell);
    pb_xy field = {0};
    for (unsigned rest = walls & shape->faces; rest; rest &= rest - 1) {
        pb_xy normal = shape->steps[pb_lowest_direction(rest)];
        field = pb_xy_add(field, normal, -pb_larger(pb_xy_dot(body->offset, normal), 0));
    }
    /* A corner at the end of a closed face adds nothing to that face. */
    unsigned sides = walls & 0xf, flanked = (sides | sides >> 1 | sides << 3) << PB_SOUTH_EAST;
    for (unsigned rest = walls & flock->plane.corners & ~flanked; rest; rest &= rest - 1) {
        pb_xy away = pb_xy_add(body->offset, shape->steps[pb_lowest_direction(rest)], -0.5F);
        field = pb_xy_add(field, away, pb_larger(0.5F / pb_xy_length(away) - 1, 0));
    }
    return pb_xy_scale(field, 1 / (0.5F - body->radius));
}

/* What the neighbours ask of a body for one tick, weighted, in units of its speed. */
typedef struct urges {
    pb_xy apart, along;
    float drive; /* the weight that is left to the route */
} urges;

static urges weigh_senses(const pb_flock *flock, const pb_body *body, const pb_senses *senses,
                          size_t lane) {
    float share = 1 / pb_larger(senses->seen[lane], 1);
    pb_xy flow = {senses->velocity_x[lane], senses->velocity_y[lane]};
    flow = pb_xy_add(flow, body->velocity, -senses->seen[lane]);
    pb_xy along = pb_xy_scale(flow, share * flock->alignment / body->speed);
    along = pb_xy_add(along, (pb_xy){senses->offset_x[lane], senses->offset_y[lane]},
                      share * flock->cohesion / flock->sight);
    uint64_t seed = flock->ticks << 32 | body->number, dice = pb_random_next(&seed);
    pb_xy jitter = {(float)(dice & 0xffff) - 0x8000, (float)(dice >> 16 & 0xffff) - 0x8000};
    pb_xy apart = {senses->push_x[lane], senses->push_y[lane]};
    apart = pb_xy_add(pb_xy_scale(apart, 0.25F / body->radius), jitter, JITTER / 0x8000);
    return (urges){pb_xy_scale(apart, flock->separation), along,
                   1 / (1 + EASING * flock->separation * senses->pressure[lane])};
}

/* The way of one stride, from the way of the last. */
static inline pb_xy take_stride(const pb_flock *flock, pb_body *body, pb_signpost signpost,
                                const urges *asked, pb_xy way, float stride) {
    unsigned walls = walls_of(flock, body);
    pb_xy heading = {(float)signpost.heading_x / PB_HEADING_UNIT,
                     (float)signpost.heading_y / PB_HEADING_UNIT};
    pb_xy aside = asked->along;
    if (!body->route) {
        heading = pb_xy_unit(way);
    } else if (walls || signpost.flow == PB_FLOW_ARC || body->stalled >= flock->patience) {
        bool impatient = body->stalled >= flock->patience;
        unsigned gates = flock->plane.corners & (impatient ? 0xff : walls);
        if (signpost.flow == PB_FLOW_ARC || gates >> signpost.flow & 1)
            return pass_gate(flock, body, signpost.flow, stride);
        pb_xy step = pb_shape_of(&flock->plane, body->cell)->steps[signpost.flow];
        pb_xy to_next = pb_xy_add(step, body->offset, -1);
        if (impatient)
            return slide(flock, body, pb_xy_limit(to_next, stride));
        heading = pb_xy_unit(pb_xy_add(heading, to_next, 1));
    }
    if (walls)
        aside = pb_xy_add(aside, wall_field(flock, body, walls), flock->avoidance);
    /* Only those in its way may hold a body back from its route. */
    if (body->route)
        aside = pb_xy_add(aside, heading, pb_larger(-pb_xy_dot(aside, heading), 0));
    pb_xy wanted = pb_xy_add(asked->apart, pb_xy_add(heading, aside, 1), asked->drive);
    wanted = pb_xy_scale(pb_xy_limit(wanted, 1), stride);
    way = pb_xy_add(way, pb_xy_add(wanted, way, -1), flock->agility);
    return slide(flock, body, pb_xy_limit(way, stride));
}

static inline pb_signpost read_signpost(const pb_flock *flock, const pb_body *body) {
    if (!body->route)
        return (pb_signpost){.flow = PB_FLOW_NONE};
    return pb_route_signpost(body->route, pb_site_of(&flock->plane, body->cell), body->leg);
}

static bool move_body(const pb_flock *flock, pb_body *body, const urges *asked) {
    int strides = (int)(body->speed / LONGEST_STRIDE * 0.9999F) + 1;
    float share = 1 / (float)strides;
    pb_xy way = pb_xy_scale(body->velocity, share);
    pb_signpost signpost = read_signpost(flock, body);
    body->stalled = (uint16_t)(body->stalled + (body->stalled < flock->patience));
    for (int i = 0; i < strides && signpost.flow != PB_FLOW_END; i++) {
        way = take_stride(flock, body, signpost, asked, way, body->speed * share);
        signpost = read_signpost(flock, body);
        body->stalled = (uint16_t)(body->stalled * !(signpost.remaining < body->best));
        body->best = signpost.remaining < body->best ? signpost.remaining : body->best;
    }
    if (signpost.flow == PB_FLOW_END) {
        body->state = PB_BOID_ARRIVED;
        body->velocity = (pb_xy){0};
        return true;
    }
    body->velocity = pb_xy_scale(way, (float)strides);
    return false;
}

uint32_t pb_flock_move(const pb_flock *flock, pb_body *bodies, size_t count,
                       const pb_senses *senses) {
    urges asked[PB_SENSE_BLOCK];
    for (size_t lane = 0; lane < count; lane++)
        asked[lane] = weigh_senses(flock, &bodies[lane], senses, lane);
    uint32_t arrivals = 0;
    for (size_t lane = 0; lane < count; lane++)
        arrivals += move_body(flock, &bodies[lane], &asked[lane]);
    return arrivals;
}
