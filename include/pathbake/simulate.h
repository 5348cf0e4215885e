/* Ready-made simulations of agents that make for a goal, on any map, and recordings of them.
 *
 * Make one with a pb_simulate_KIND call, then tick it, and read or record it between ticks. It
 * belongs to one thread at a time. The same options give the same bytes on every engine. */
#ifndef PATHBAKE_SIMULATE_H
#define PATHBAKE_SIMULATE_H

#include <pathbake/flock.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_AGENTS (UINT32_C(1) << 26)

typedef struct pb_simulation pb_simulation;

/* What every kind takes. Agents start on random sites that can reach the goal. They share a site
 * only once all are taken, and start on the goal only if no other site reaches it. */
typedef struct pb_simulation_options {
    size_t size;
    pb_site goal;    /* it has no default */
    uint32_t agents; /* 1 to PB_MAX_AGENTS; 100 */
    uint64_t seed;   /* 1 */
} pb_simulation_options;

PB_API void pb_simulation_options_default(pb_simulation_options *options, size_t size);

/* Every pb_simulate_KIND call takes NULL for the defaults of the kind's own options, and sets
 * *simulation to NULL on failure. The map must outlive the simulation. They return PB_ERR_ARGUMENT
 * naming the bad value, PB_ERR_MEMORY, or as pb_engine_run. */

typedef struct pb_chase_simulation_options {
    size_t size;
    double goal_speed; /* the goal's steps in a tick, from 0 to 1; 0.5 */
    uint64_t budget;   /* sites to relax in a tick; 0, the default, is an eighth of the map */
} pb_chase_simulation_options;

PB_API void pb_chase_simulation_options_default(pb_chase_simulation_options *options, size_t size);

/* The goal wanders, and each agent takes a step a tick down one pb_chase. An agent has arrived once
 * it has met the goal, and keeps following it. */
PB_API pb_status pb_simulate_chase(pb_engine *engine, const pb_map *map,
                                   const pb_simulation_options *options,
                                   const pb_chase_simulation_options *chase,
                                   pb_simulation **simulation, pb_error *error);

typedef struct pb_flock_simulation_options {
    size_t size;
    double radius, speed;             /* of every agent, as in pb_boid; 0.25 and 0.5 */
    const pb_flock_options *steering; /* or NULL for the defaults */
} pb_flock_simulation_options;

PB_API void pb_flock_simulation_options_default(pb_flock_simulation_options *options, size_t size);

/* Agents steer along the flow field to a still goal, and rest once they enter its cell. On a graph
 * they travel the field's arcs in file, two radii apart, and `steering` has no effect; a length
 * there is a cost, in units of the mean of those arcs. Also fails as pb_flock_create. */
PB_API pb_status pb_simulate_flock(pb_engine *engine, const pb_map *map,
                                   const pb_simulation_options *options,
                                   const pb_flock_simulation_options *flock,
                                   pb_simulation **simulation, pb_error *error);

PB_API void pb_simulation_destroy(pb_simulation *simulation); /* takes NULL too */

/* Fails as pb_engine_run does. The tick may then be partly done. */
PB_API pb_status pb_simulation_tick(pb_engine *engine, pb_simulation *simulation, pb_error *error);

typedef struct pb_simulation_state {
    size_t size;
    uint64_t ticks; /* so far */
    uint32_t agents, arrived;
    pb_site goal; /* where it is now */
} pb_simulation_state;

PB_API void pb_simulation_read_state(const pb_simulation *simulation, pb_simulation_state *state);

enum {
    PB_POSE_ARRIVED = 1,  /* it has reached the goal, now or earlier */
    PB_POSE_SHIELDED = 2, /* others keep away from it */
};

/* Where an agent is. On a grid, the whole parts of x and y are the cell's column and row, and the
 * fractions are the place in the cell's bounding box, whose middle is 0.5, 0.5. On a graph they are
 * coordinates, made up if it has none, and `site` is the node that the agent was at last. */
typedef struct pb_pose {
    double x, y;
    pb_site site;
    uint32_t flags;
} pb_pose;

/* Writes a pose for each agent. */
PB_API void pb_simulation_read_poses(const pb_simulation *simulation, pb_pose *poses);

/* A file of a simulation's ticks: trajectories as .csv, or an animation as .html. It is written as
 * it goes, so its memory does not grow with the ticks. */
typedef struct pb_recording pb_recording;

/* The simulation must outlive the recording. `title` heads an animation; it may be any text, or
 * NULL. Returns PB_ERR_ARGUMENT for another extension, PB_ERR_PATH, PB_ERR_SYSTEM, PB_ERR_MEMORY,
 * or as pb_picture_create, with *recording NULL. */
PB_API pb_status pb_recording_open(const char *path, const pb_simulation *simulation,
                                   const char *title, pb_recording **recording, pb_error *error);

/* Adds the simulation as it stands. Returns PB_ERR_SYSTEM, and then so does every later call. */
PB_API pb_status pb_recording_add(pb_recording *recording, pb_error *error);

/* Puts the file in place; PB_ERR_ARGUMENT if nothing was added. Frees `recording`, also on
 * failure. */
PB_API pb_status pb_recording_commit(pb_recording *recording, pb_error *error);

/* Frees `recording` and leaves nothing behind. Takes NULL too. */
PB_API void pb_recording_discard(pb_recording *recording);

#ifdef __cplusplus
}
#endif
#endif
