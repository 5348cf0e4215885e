/* One step of many particles on a grid. */
#ifndef PB_KERNELS_PARTICLE_STEP_H
#define PB_KERNELS_PARTICLE_STEP_H

#include <pathbake/engine.h>

#include "kernels/steps.h"

#define PB_NO_HEADING PB_DIRECTIONS

/* A particle goes straight only from a cell with this many ways. In a corridor it would pass by
 * every side passage, and bounce between the same two ends. */
#define PB_ROOMY_WAYS 4

typedef struct pb_particle_step {
    /* By particle. */
    pb_site *sites;
    uint8_t *headings; /* the direction of its last step, or PB_NO_HEADING */
    uint8_t *ways;     /* a bit for each direction that it may take next */

    const uint8_t *cells;            /* by site: the `ways` of a particle that arrives there */
    uint32_t offsets[PB_DIRECTIONS]; /* as pb_direction_offset */
    /* One draw from 0 to 255 is held against both. Below the first, a particle goes straight ahead
     * if it has room. Below the second, which is no less, it turns back only if it must. */
    uint32_t straight_below, onward_below;
    uint64_t key; /* this tick's random numbers follow from it alone */
} pb_particle_step;

/* Scrambles `x`, a 32-bit counter or a vector of them, under a key. The multipliers are those of
 * Chris Wellons's public-domain hash, lowbias32. */
#define PB_SCRAMBLE(x, key)                                                                        \
    do {                                                                                           \
        (x) += (uint32_t)(key);                                                                    \
        (x) = ((x) ^ ((x) >> 16)) * 0x7feb352dU + (uint32_t)((key) >> 32);                         \
        (x) = ((x) ^ ((x) >> 15)) * 0x846ca68bU;                                                   \
        (x) ^= (x) >> 16;                                                                          \
    } while (0)

/* Steps particles `begin`, a multiple of 4, to `end`. One that has no ways stays, and is left
 * without a heading. */
typedef void pb_step_particles_fn(const pb_particle_step *step, uint32_t begin, uint32_t end);

pb_step_particles_fn pb_step_particles_scalar, pb_step_particles_avx2, pb_step_particles_avx512,
    pb_step_particles_neon;

pb_step_particles_fn *pb_step_particles_for(pb_isa isa);

#endif
