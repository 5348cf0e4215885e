/* Moves a block of bodies, stride by stride: reads each one's course and walls, lets the kernel
 * turn them all, and slides each along its new way. */
#include "agents/flock/walls.h"
#include "base/random.h"

/* A body during its tick. */
typedef struct mover {
    pb_signpost signpost;
    pb_vector way; /* of its last stride */
    int strides;
    bool steers; /* in this stride; if not, it heeds only its course */
} mover;

static inline pb_signpost read_signpost(const pb_flock *flock, const pb_body *body) {
    if (!body->course)
        return (pb_signpost){.flow = PB_FLOW_NONE};
    return pb_course_signpost(body->course, pb_site_of(&flock->lattice, body->cell), body->leg);
}

static inline void set_off(const pb_flock *flock, pb_body *body, mover *own, pb_strides *next,
                           size_t lane) {
    own->signpost = read_signpost(flock, body);
    own->strides = (int)(body->speed * (0.9999F / PB_LONGEST_STRIDE)) + 1;
    float share = 1 / (float)own->strides;
    own->way = pb_vector_scale(body->velocity, share);
    body->stalled = (uint16_t)(body->stalled + (body->stalled < flock->patience));
    uint64_t seed = flock->ticks << 32 | body->number;
    next->dice[lane] = (uint32_t)pb_random_next(&seed);
    next->radius[lane] = body->radius;
    next->speed[lane] = body->speed;
    next->longest[lane] = body->speed * share;
    next->bound[lane] = body->course ? 1.0F : 0.0F;
}

static inline pb_vector way_to_next_centre(const pb_flock *flock, const pb_body *body,
                                           unsigned flow) {
    return pb_vector_add(pb_shape_of(&flock->lattice, body->cell)->steps[flow], body->offset, -1);
}

static inline void aim(const pb_flock *flock, const pb_body *body, mover *own, pb_strides *next,
                       size_t lane) {
    unsigned walls = pb_body_walls(flock, body), flow = own->signpost.flow;
    pb_vector heading = own->way, field = pb_wall_field(flock, body, walls);
    own->steers = !body->course;
    if (flow < PB_DIRECTIONS) {
        own->steers =
            body->stalled < flock->patience && !((walls & flock->lattice.corners) >> flow & 1);
        /* Beside a wall, the next cell's centre shows the way through a gap. */
        heading = pb_vector_add((pb_vector){own->signpost.heading_x, own->signpost.heading_y},
                                way_to_next_centre(flock, body, flow),
                                (float)(PB_HEADING_UNIT * ((walls + UINT8_MAX) >> 8)));
    }
    next->way_x[lane] = own->way.x;
    next->way_y[lane] = own->way.y;
    next->heading_x[lane] = heading.x;
    next->heading_y[lane] = heading.y;
    next->field_x[lane] = field.x;
    next->field_y[lane] = field.y;
}

static inline void stride(const pb_flock *flock, pb_body *body, mover *own, const pb_strides *next,
                          size_t lane) {
    unsigned flow = own->signpost.flow;
    float longest = next->longest[lane];
    if (own->steers)
        own->way = pb_body_slide(flock, body, (pb_vector){next->way_x[lane], next->way_y[lane]});
    else if (flow == PB_FLOW_ARC || flock->lattice.corners >> flow & 1)
        own->way = pb_body_pass_gate(flock, body, flow, longest);
    else
        own->way = pb_body_slide(flock, body,
                                 pb_vector_limit(way_to_next_centre(flock, body, flow), longest));
    own->signpost = read_signpost(flock, body);
    float remaining = own->signpost.remaining;
    body->stalled &= (uint16_t)((remaining < body->best) - 1);
    body->best = remaining < body->best ? remaining : body->best;
}

uint32_t pb_flock_move(const pb_flock *flock, const pb_sense_kernels *kernels, pb_body *bodies,
                       size_t count, const pb_senses *senses) {
    mover movers[PB_SENSE_BLOCK];
    pb_strides next;
    if (count < PB_SENSE_BLOCK) /* what the kernel makes of the idle lanes is never read */
        next = (pb_strides){0};
    int most_strides = 0;
    for (size_t lane = 0; lane < count; lane++) {
        set_off(flock, &bodies[lane], &movers[lane], &next, lane);
        most_strides = movers[lane].strides > most_strides ? movers[lane].strides : most_strides;
    }
    for (int taken = 0; taken < most_strides; taken++) {
        for (size_t lane = 0; lane < count; lane++)
            aim(flock, &bodies[lane], &movers[lane], &next, lane);
        kernels->turn(&flock->weights, senses, &next);
        for (size_t lane = 0; lane < count; lane++)
            if (taken < movers[lane].strides && movers[lane].signpost.flow != PB_FLOW_END)
                stride(flock, &bodies[lane], &movers[lane], &next, lane);
    }
    uint32_t arrivals = 0;
    for (size_t lane = 0; lane < count; lane++) {
        bodies[lane].velocity = pb_vector_scale(movers[lane].way, (float)movers[lane].strides);
        if (movers[lane].signpost.flow == PB_FLOW_END) {
            bodies[lane].state = PB_BOID_ARRIVED;
            bodies[lane].velocity = (pb_vector){0};
            arrivals++;
        }
    }
    return arrivals;
}
