/* What a flock holds, and the phases of its tick. */
#ifndef PB_AGENTS_FLOCK_FLOCK_H
#define PB_AGENTS_FLOCK_FLOCK_H

#include <stdatomic.h>

#include "agents/flock/course.h"
#include "kernels/sense.h"

/* An agent. Its cell is exact, so no rounding can put it in a wall. */
typedef struct pb_body {
    const pb_course *course;
    pb_vector offset, velocity; /* from the cell's centre, and in a tick */
    pb_grid_cell cell;
    float radius, speed;
    float best; /* the least `remaining` that it has read on its course */
    uint32_t leg, number;
    uint16_t stalled; /* ticks since `best` fell, up to the patience */
    uint8_t state;    /* a pb_boid_state */
} pb_body;

/* A body's bin in the spatial grid. A strip is a row of bins as tall as the sight; on a tall map,
 * rows far apart share a strip. */
typedef struct pb_bin {
    uint32_t strip, column;
} pb_bin;

typedef struct pb_bin_entry {
    uint32_t column, slot;
} pb_bin_entry;

enum {
    PB_COLUMNS_IN_SIGHT = 4,
    PB_LEAST_STRIPS = 4,
    PB_MOST_STRIPS = 4096,
    PB_MOST_SHARES = 64, /* parts into which the bodies are divided, to be binned in parallel */
};

struct pb_flock {
    pb_lattice lattice;
    uint8_t *walls; /* by site, as pb_lattice_walls */
    pb_urge_weights weights;
    uint16_t patience;
    uint64_t ticks;
    uint32_t count, capacity;
    _Atomic uint32_t arrived;

    void *memory; /* of all the arrays that have `capacity` items */
    /* By slot: the bodies that move, and those that have stopped since the last binning. */
    pb_body *bodies;
    pb_bin *bins;
    uint32_t slot_count;
    pb_body *resting; /* by agent; valid only for those that have no slot */
    uint32_t *slots;  /* by agent; valid while `knows_slots` */
    bool knows_slots;

    /* The spatial grid, which binning makes. It leaves the slots in order of strip and column. */
    pb_body *spare_bodies;
    pb_bin_entry *entries;
    pb_sights sights;
    uint32_t strips, column_bits;
    float columns_per_cell, rows_per_cell;
    uint32_t *strip_starts; /* by strip, and one more */
    uint32_t *tallies;      /* by share and strip */
};

static inline pb_vector pb_body_place(const pb_flock *flock, const pb_body *body) {
    return pb_vector_add(pb_centre_of(&flock->lattice, body->cell), body->offset, 1);
}

/* A body that does not move is in strip `strips`, past the last. */
static inline pb_bin pb_body_bin(const pb_flock *flock, const pb_body *body) {
    pb_vector place = pb_body_place(flock, body);
    uint32_t strip = (uint32_t)(place.y * flock->rows_per_cell) % PB_MOST_STRIPS;
    return (pb_bin){body->state == PB_BOID_MOVING ? strip : flock->strips,
                    (uint32_t)(place.x * flock->columns_per_cell)};
}

/* How many strips make a task that is worth stealing. */
static inline size_t pb_strip_grain(const pb_flock *flock) {
    return (size_t)flock->strips * 512 / (flock->slot_count + 1) + 1;
}

/* Both leave the flock whole if they fail. Steering needs a binning just before. */
pb_status pb_flock_bin(pb_worker *worker, pb_flock *flock);
pb_status pb_flock_steer(pb_worker *worker, pb_flock *flock);

/* Moves `count` bodies of one block by a tick, and returns how many arrived. */
uint32_t pb_flock_move(const pb_flock *flock, const pb_sense_kernels *kernels, pb_body *bodies,
                       size_t count, const pb_senses *senses);

/* Both return PB_ERR_ARGUMENT, naming a bad value. */
pb_status pb_choose_flock_options(const pb_flock_options *given, pb_flock_options *options,
                                  pb_error *error);
pb_status pb_check_boid_build(const pb_map *map, double radius, double speed, pb_error *error);

/* Makes room for `count` agents in all. False without memory. */
bool pb_flock_reserve(pb_flock *flock, uint32_t count);

/* As pb_flock_read, but it calls `take` for each agent, in any order and perhaps twice. The last
 * call holds. */
void pb_flock_visit(const pb_flock *flock,
                    void (*take)(uint32_t number, const pb_boid *boid, void *context),
                    void *context);

/* The bytes that a flock holds once it has room for this many agents. */
size_t pb_flock_memory(const pb_map *map, uint32_t agents);

#endif
