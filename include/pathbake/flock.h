/* Steering: round agents that move freely over a grid of squares or hexes. Each follows a course,
 * and is steered by its neighbours and by the walls.
 *
 * An agent's disc never overlaps a blocked cell, it passes between cells only as the map's moves
 * allow, and if it has a course it reaches the end. Agents are soft to each other, and overlap in a
 * crush. The same calls give the same bytes on every engine.
 *
 * Lengths are in cells, from one centre to the next, and time is in ticks. Any number of threads
 * may read a flock at once, but a call that takes it without `const` needs it alone. */
#ifndef PATHBAKE_FLOCK_H
#define PATHBAKE_FLOCK_H

#include <pathbake/flood.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_FLOCK_SIDE 65536 /* cells */
#define PB_MAX_FLOCK_AGENTS (UINT32_C(1) << 26)

/* Where agents go. A course never changes, so any number of agents and flocks may share it. Its map
 * must outlive it, and it must last until no moving agent follows it.
 *
 * The makers set *course to NULL on failure. They return PB_ERR_ARGUMENT for a graph, PB_ERR_LIMIT
 * past PB_MAX_FLOCK_SIDE, or PB_ERR_MEMORY. */
typedef struct pb_course pb_course;

/* The flow field of a flood to goals, which must be done, and need not outlive the call. Agents
 * keep to the cells that it reached. It takes 8 bytes a cell, and 12 on a map with links. Also
 * fails as pb_engine_run. */
PB_API pb_status pb_course_from_flood(pb_engine *engine, const pb_flood *flood, pb_course **course,
                                      pb_error *error);

/* A copy of a path, in which one move leads from each site to the next, as solvers give it. It may
 * cross itself. Agents keep within one step of it. */
PB_API pb_status pb_course_from_path(const pb_map *map, const pb_site *sites, size_t count,
                                     pb_course **course, pb_error *error);

PB_API void pb_course_destroy(pb_course *course); /* takes NULL too */

typedef struct pb_flock pb_flock;

typedef struct pb_flock_options {
    size_t size;
    /* The weights of the urges, from 0 to 100. The course's is 1. */
    double separation; /* away from neighbours that come close; 1 by default */
    double alignment;  /* towards the neighbours' mean velocity; 0.3 by default */
    double cohesion;   /* towards their middle; 0.15 by default */
    double avoidance;  /* away from walls within half a cell; 0.5 by default */
    double sight;      /* how far off a neighbour counts, from 1.25 to 16; 1.5 by default */
    /* The share of the change to the wanted velocity that an agent makes in a tick, or in each half
     * cell if it is faster than that, from 0.01 to 1; 0.4. */
    double agility;
    /* After this many ticks without getting nearer to its course's end, an agent heeds only the
     * course until it does. From 1 to 65535; 100. */
    uint32_t patience;
} pb_flock_options;

PB_API void pb_flock_options_default(pb_flock_options *options, size_t size);

/* Makes a flock without agents. The map must outlive it. NULL options are the defaults. Returns
 * PB_ERR_ARGUMENT for a graph or naming a bad value, PB_ERR_LIMIT past PB_MAX_FLOCK_SIDE, or
 * PB_ERR_MEMORY, with *flock NULL. */
PB_API pb_status pb_flock_create(const pb_map *map, const pb_flock_options *options,
                                 pb_flock **flock, pb_error *error);

PB_API void pb_flock_destroy(pb_flock *flock); /* takes NULL too */

typedef enum pb_boid_state {
    PB_BOID_MOVING = 0,
    PB_BOID_ARRIVED = 1, /* it rests in its course's last cell, in no one's way */
    PB_BOID_ABSENT = 2,  /* it takes no part, and its other fields are not checked */
} pb_boid_state;

/* An agent. */
typedef struct pb_boid {
    /* The whole parts are the cell's column and row, on hexes too. The fractions are the place in
     * the cell's bounding box, whose middle is 0.5, 0.5. */
    double x, y;
    double velocity_x, velocity_y;
    double radius;           /* from 0.01 to 0.45, or to 0.28 on hexes, so that it fits every gap */
    double speed;            /* its greatest, from 0.001 to 16 */
    const pb_course *course; /* or NULL to roam with its neighbours */
    uint32_t leg;            /* on a path: the index of the site that it is at or beside */
    pb_boid_state state;
    uint64_t reserved[2]; /* 0 */
} pb_boid;

/* Adds agents, whose numbers count on from pb_flock_count. One that overlaps a wall is moved clear
 * of it within its cell. Returns PB_ERR_ARGUMENT naming the agent and the bad value, such as a
 * place on a wall or off its course; PB_ERR_LIMIT; or PB_ERR_MEMORY. A failure adds none. */
PB_API pb_status pb_flock_add(pb_flock *flock, const pb_boid *boids, size_t count, pb_error *error);

/* Replaces an agent, to move, redirect, remove or revive it. Fails as pb_flock_add. The first call
 * after a tick takes time in proportion to the flock, and later ones do not. */
PB_API pb_status pb_flock_set(pb_flock *flock, uint32_t number, const pb_boid *boid,
                              pb_error *error);

/* Moves every agent by one tick, on all the engine's threads. Fails as pb_engine_run does; some
 * agents may then have moved, and the flock can tick on. */
PB_API pb_status pb_flock_tick(pb_engine *engine, pb_flock *flock, pb_error *error);

PB_API uint32_t pb_flock_count(const pb_flock *flock);   /* in any state */
PB_API uint32_t pb_flock_arrived(const pb_flock *flock); /* in PB_BOID_ARRIVED */

/* Writes pb_flock_count agents, by their numbers. */
PB_API void pb_flock_read(const pb_flock *flock, pb_boid *boids);

#ifdef __cplusplus
}
#endif
#endif
