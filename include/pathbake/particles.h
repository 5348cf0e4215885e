/* Particles that wander from emitters, and agents that find an emitter by following them back.
 *
 * A tick makes particles at the emitters, overwriting the oldest; moves each to a random neighbour
 * and ages it; and then notifies the listeners. A particle crosses a one-way move backwards, so an
 * agent may always step to the site that a particle came from. Particles ignore costs.
 *
 * The same seed and the same calls give the same results, in the same order, at any thread count
 * and on any instruction set. A call that takes the particles without `const`, or that changes one
 * of their followers, needs them alone. */
#ifndef PATHBAKE_PARTICLES_H
#define PATHBAKE_PARTICLES_H

#include <pathbake/engine.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_PARTICLES (UINT32_C(1) << 30)

typedef struct pb_particles pb_particles;

typedef struct pb_particle {
    pb_site site;
    pb_site previous; /* the site itself, if the particle is in a dead end that it cannot leave */
    uint32_t type;
    uint32_t source; /* the id of its emitter, which may have left since */
    uint32_t age;    /* in ticks, modulo 2^32; 1 after its first move */
} pb_particle;

typedef struct pb_particle_options {
    size_t size;
    uint64_t seed;
    uint32_t count; /* the most particles at once, at up to 62 bytes each; 16384 by default */
    /* Particles made in a tick, by all emitters in turn; 16 by default. Fractions carry over. A
     * particle lives count / rate ticks. */
    double rate;
    double tick_rate; /* ticks in a second of pb_particles_advance; 60 by default */
    /* From 0 to 1, rounded to 256ths. On a grid, in the open, a particle goes straight ahead with
     * this chance. On any network, the chance that it is free to turn back is (1 - momentum)
     * squared. At 0, the default, every neighbour is as likely as another. Near 0.9 particles get
     * much farther, and so guide agents from farther. */
    double momentum;
    /* Types below this leave scent, at 8 bytes a site for each; 0 by default. See
     * pb_particles_scent. */
    uint32_t scent_types;
    double scent_fade;  /* staleness gained in a tick: 1/256 to 255/256, and 1/8 by default */
    double scent_limit; /* staleness past which scent is gone; 65536 by default */
} pb_particle_options;

PB_API void pb_particle_options_default(pb_particle_options *options, size_t size);

/* The engine and the map must outlive the particles. Takes NULL for the default options. Returns
 * PB_ERR_ARGUMENT naming the bad value, or PB_ERR_MEMORY, with *particles NULL. */
PB_API pb_status pb_particles_create(pb_engine *engine, const pb_map *map,
                                     const pb_particle_options *options, pb_particles **particles,
                                     pb_error *error);

typedef enum pb_way {
    PB_WAY_IN = 0,  /* neighbours from which an agent may step to a site: particles go to these */
    PB_WAY_OUT = 1, /* neighbours to which an agent may step from it */
} pb_way;

/* A network of your own, whose sites count from 0. One without one-way moves can ignore `way`. The
 * engine's threads call both functions at once. Their answers may change between calls on the
 * particles, as when a door closes, but not during one. */
typedef struct pb_network {
    size_t size;
    uint32_t sites; /* 1 to PB_MAX_SITES */
    uint32_t (*degree)(pb_site site, pb_way way, void *context);
    pb_site (*neighbour)(pb_site site, pb_way way, uint32_t index, void *context);
    void *context;
} pb_network;

/* As pb_particles_create. The struct is copied. */
PB_API pb_status pb_particles_create_on_network(pb_engine *engine, const pb_network *network,
                                                const pb_particle_options *options,
                                                pb_particles **particles, pb_error *error);

/* Destroy its followers first. Takes NULL too. */
PB_API void pb_particles_destroy(pb_particles *particles);

/* These change an option between ticks. A smaller count keeps the youngest particles. They return
 * PB_ERR_ARGUMENT naming the value, or PB_ERR_MEMORY, and then change nothing. */
PB_API pb_status pb_particles_set_count(pb_particles *particles, uint32_t count, pb_error *error);
PB_API pb_status pb_particles_set_rate(pb_particles *particles, double rate, pb_error *error);
PB_API pb_status pb_particles_set_tick_rate(pb_particles *particles, double tick_rate,
                                            pb_error *error);

/* Runs ticks on the engine, without allocating. Returns PB_ERR_ARGUMENT if a network gives a site
 * that it does not have, or PB_ERR_CANCELLED. The particles then stay usable, but some have missed
 * a move, and no listener has heard that tick. */
PB_API pb_status pb_particles_tick(pb_particles *particles, uint64_t ticks, pb_error *error);

/* Runs the ticks that fall due in this much of the game's time. Fractions carry over. */
PB_API pb_status pb_particles_advance(pb_particles *particles, double seconds, pb_error *error);

PB_API uint32_t pb_particles_live(const pb_particles *particles);

/* Index 0 is the youngest. From pb_particles_live on, the site is PB_NO_SITE. */
PB_API pb_particle pb_particles_get(const pb_particles *particles, uint32_t index);

/* How stale a type's scent is at a site: the least, over the particles that have been there, of
 * their age then plus scent_fade for each tick since. Infinite if there is none within the limit.
 * Unless the network has changed, a site with scent either has had an emitter on it, or has a way
 * out to fresher scent. */
PB_API double pb_particles_scent(const pb_particles *particles, pb_site site, uint32_t type);

/* The calls below return PB_ERR_ARGUMENT for a site that is blocked or out of bounds, or an id that
 * is not in use; or PB_ERR_MEMORY; and then change nothing. A call that joins takes NULL for `id`.
 */

/* Emitters' ids count from 0, and are never used again. */
PB_API pb_status pb_emitter_join(pb_particles *particles, pb_site site, uint32_t type, uint32_t *id,
                                 pb_error *error);
PB_API pb_status pb_emitter_move(pb_particles *particles, uint32_t id, pb_site site,
                                 pb_error *error);
PB_API pb_status pb_emitter_leave(pb_particles *particles, uint32_t id, pb_error *error);

/* Called at the end of a tick, on the thread that asked for it, with all the particles that arrived
 * at the listener's site, if any did. They last until it returns. It may read the particles and
 * make emitters, listeners and followers join, move or leave. Ticking or setting the count there
 * returns PB_ERR_ARGUMENT, and it must not destroy the particles. */
typedef void (*pb_hear_fn)(uint32_t listener, const pb_particle *heard, size_t count,
                           void *context);

/* Any number of listeners may share a site. The id of one that has left may be used again. */
PB_API pb_status pb_listener_join(pb_particles *particles, pb_site site, pb_hear_fn hear,
                                  void *context, uint32_t *id, pb_error *error);
PB_API pb_status pb_listener_move(pb_particles *particles, uint32_t id, pb_site site,
                                  pb_error *error);
PB_API pb_status pb_listener_leave(pb_particles *particles, uint32_t id, pb_error *error);

/* An agent that seeks an emitter of one type. It knows only its site's neighbours, and what it
 * hears or smells there. */
typedef struct pb_follower pb_follower;

/* *follower is NULL on failure. */
PB_API pb_status pb_follower_create(pb_particles *particles, pb_site site, uint32_t type,
                                    pb_follower **follower, pb_error *error);
PB_API void pb_follower_destroy(pb_follower *follower); /* takes NULL too */

/* Takes at most one legal move, and returns the follower's site. It goes to fresher scent if its
 * type leaves any, and otherwise to where the youngest particle heard since its last step came
 * from. With nothing to follow it waits, and then wanders, by moves that it could take back. It
 * does not know where emitters are, so stop calling this when it has met one. */
PB_API pb_site pb_follower_step(pb_follower *follower);

PB_API pb_site pb_follower_site(const pb_follower *follower);

/* Puts the follower on a site, and makes it forget what it has heard. */
PB_API pb_status pb_follower_move(pb_follower *follower, pb_site site, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
