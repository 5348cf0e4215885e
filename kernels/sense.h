/* Sums what a block of agents sense of their neighbours, and turns them by their urges.
 *
 * Each lane is an agent, and every lane meets the same candidates in the same order, so the sums do
 * not depend on the width of the vectors. */
#ifndef PB_KERNELS_SENSE_H
#define PB_KERNELS_SENSE_H

#include <pathbake/engine.h>

enum { PB_SENSE_BLOCK = 8, PB_SENSE_RUNS = 3 };

/* Two agents push each other within this multiple of the sum of their radii. */
#define PB_PERSONAL_SPACE 1.35F

/* Agents as their neighbours see them. A whole block is read from any of them on. */
typedef struct pb_sights {
    float *x, *y, *velocity_x, *velocity_y;
    float *space; /* the radius times PB_PERSONAL_SPACE */
} pb_sights;

/* The candidates from `begin` to before `end`, in steps of `stride`. */
typedef struct pb_sense_run {
    uint32_t begin, end, stride;
} pb_sense_run;

typedef struct pb_senses {
    /* Over those that come too close: the push away from them, and a sum that grows as they near.
     */
    float push_x[PB_SENSE_BLOCK], push_y[PB_SENSE_BLOCK], pressure[PB_SENSE_BLOCK];
    /* Over those in sight: their number, their offsets and their velocities. */
    float seen[PB_SENSE_BLOCK], offset_x[PB_SENSE_BLOCK], offset_y[PB_SENSE_BLOCK];
    float velocity_x[PB_SENSE_BLOCK], velocity_y[PB_SENSE_BLOCK];
} pb_senses;

typedef struct pb_urge_weights {
    float separation, alignment, cohesion, avoidance, sight, agility;
} pb_urge_weights;

/* What else a block's next stride depends on. */
typedef struct pb_strides {
    float way_x[PB_SENSE_BLOCK], way_y[PB_SENSE_BLOCK];         /* the last, and then the next */
    float heading_x[PB_SENSE_BLOCK], heading_y[PB_SENSE_BLOCK]; /* of any length */
    float field_x[PB_SENSE_BLOCK], field_y[PB_SENSE_BLOCK];     /* from the walls, in cells */
    float radius[PB_SENSE_BLOCK], speed[PB_SENSE_BLOCK], longest[PB_SENSE_BLOCK];
    float bound[PB_SENSE_BLOCK]; /* 1 if only separation may hold it back, and else 0 */
    uint32_t dice[PB_SENSE_BLOCK];
} pb_strides;

typedef struct pb_sense_kernels {
    /* For the block that starts at `first`. A candidate in the very same place is not sensed. */
    void (*sense)(const pb_sights *sights, size_t first, const pb_sense_run runs[PB_SENSE_RUNS],
                  float sight, pb_senses *senses);
    void (*turn)(const pb_urge_weights *weights, const pb_senses *senses, pb_strides *strides);
} pb_sense_kernels;

extern const pb_sense_kernels pb_sense_scalar, pb_sense_avx2, pb_sense_avx512, pb_sense_neon;

/* `isa` must be available, and not PB_ISA_AUTO. */
const pb_sense_kernels *pb_sense_for(pb_isa isa);

#endif
