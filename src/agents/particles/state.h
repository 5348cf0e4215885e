/* What a system of particles holds. */
#ifndef PB_AGENTS_PARTICLES_STATE_H
#define PB_AGENTS_PARTICLES_STATE_H

#include <stdatomic.h>

#include "agents/particles/network.h"
#include "base/random.h"
#include "kernels/particle_step.h"

#define PB_PARTICLE_BATCH 8192U /* slots that one task moves */
#define PB_PARTICLE_UNIT 256U   /* momentum and staleness are kept in these parts of 1 */

typedef struct pb_particle_origin {
    uint32_t type, source;
    uint32_t birth; /* the tick's low bits */
} pb_particle_origin;

/* The particles, an array for each field, in a ring of `count` slots. Those below `live` are in
 * use. On a grid, a move touches only the sites, headings and ways: ages follow from the births. */
typedef struct pb_particle_ring {
    uint32_t count, live;
    uint32_t next; /* the slot that the next particle takes */
    pb_site *sites;
    uint8_t *headings, *ways; /* as the kernel has them */
    pb_site *previous;        /* of a particle without a heading */
    pb_particle_origin *origins;

    /* A tick's arrivals at listeners' sites. Each batch puts its own from its first slot on. */
    pb_particle *arrivals;
    uint32_t *arrival_counts; /* by batch */
    pb_particle *heard;       /* those arrivals, grouped by site */

    void *memory;
    size_t bytes;
} pb_particle_ring;

typedef struct pb_emitter {
    uint32_t id, type;
    pb_site site;
    uint8_t ways; /* the directions in which its particles may first move */
} pb_emitter;

typedef struct pb_emitters {
    pb_emitter *all; /* by rising id */
    uint32_t count;
    size_t capacity;
    uint32_t turn; /* the index of the one that makes the next particle */
    uint32_t next_id;
} pb_emitters;

/* Links between listeners are an id plus 1, so that 0 is none. */
typedef struct pb_listener {
    pb_hear_fn hear; /* NULL if the id is not in use */
    void *context;
    pb_site site;
    uint32_t before, after; /* on its site; `after` also links the unused ids */
    uint32_t first_heard, heard_count;
    uint32_t next_to_hear;
} pb_listener;

typedef struct pb_listeners {
    pb_listener *all; /* by id */
    uint32_t count;
    size_t capacity;
    uint32_t first_unused;
    uint32_t *first_on_site;
    bool hearing; /* a callback is running */
} pb_listeners;

struct pb_particles {
    pb_engine *engine;
    pb_particle_network network;
    pb_particle_options options;
    uint32_t momentum, fade; /* the options, in units */
    uint64_t ticks;
    double particles_due, ticks_due; /* the fractions that carry over */
    uint64_t followers_made;
    pb_particle_ring ring;
    pb_emitters emitters;
    pb_listeners listeners;
    /* Grids: by site, pb_network_ways, or none where someone listens. So one load tells the kernel
     * where a particle may go next, and whether it needs more attention. */
    uint8_t *cells;
    /* By type and then site: the greatest pb_scent_strength laid there, or 0. */
    _Atomic uint64_t *scent;
};

/* The state of a stream of random numbers that depends only on its key and its number. */
static inline uint64_t pb_particle_stream(uint64_t key, uint64_t number) {
    uint64_t state = pb_random_next(&key) ^ number;
    return pb_random_next(&state);
}

static inline uint32_t pb_particle_age(const pb_particles *particles, uint32_t slot) {
    return (uint32_t)particles->ticks - particles->ring.origins[slot].birth;
}

static inline pb_site pb_particle_previous(const pb_particles *particles, uint32_t slot) {
    const pb_particle_ring *ring = &particles->ring;
    if (ring->headings[slot] == PB_NO_HEADING)
        return ring->previous[slot];
    return ring->sites[slot] -
           pb_direction_offset(ring->headings[slot], particles->network.map->layout.width);
}

static inline pb_particle pb_particle_in(const pb_particles *particles, uint32_t slot) {
    const pb_particle_ring *ring = &particles->ring;
    return (pb_particle){ring->sites[slot], pb_particle_previous(particles, slot),
                         ring->origins[slot].type, ring->origins[slot].source,
                         pb_particle_age(particles, slot)};
}

/* The scent that a particle of this age lays now; always above 0. Later scent is stronger, which
 * fades all earlier scent without touching it. A tick's fade is less than a tick's ageing, so a
 * trail gets strictly weaker along its particle's way, and following it back cannot loop. */
static inline uint64_t pb_scent_strength(const pb_particles *particles, uint32_t age) {
    return particles->ticks * particles->fade + ((UINT64_C(1) << 32) - age) * PB_PARTICLE_UNIT;
}

/* Keeping the greatest gives the same result in any order, so any thread may call this. */
static inline void pb_lay_scent(const pb_particles *particles, pb_site site, uint32_t type,
                                uint32_t age) {
    if (type >= particles->options.scent_types)
        return;
    _Atomic uint64_t *scent = &particles->scent[(size_t)type * particles->network.sites + site];
    uint64_t strength = pb_scent_strength(particles, age);
    uint64_t seen = atomic_load_explicit(scent, memory_order_relaxed);
    while (seen < strength &&
           !atomic_compare_exchange_weak_explicit(scent, &seen, strength, memory_order_relaxed,
                                                  memory_order_relaxed)) {
    }
}

/* The memory that they would hold with this count, without emitters and listeners. */
double pb_particles_bytes(const pb_particles *particles, uint32_t count);

/* Fails if a listener's callback is running. `action` is such as "tick". */
pb_status pb_particles_check_idle(const pb_particles *particles, const char *action,
                                  pb_error *error);

/* The first and last parts of a tick. */
void pb_particles_emit(pb_particles *particles);
void pb_particles_notify(pb_particles *particles);

uint64_t pb_particles_ticks(const pb_particles *particles); /* run so far */

#endif
