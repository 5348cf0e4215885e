/* Ready-made simulations of agents that make for a goal, on any map.
 *
 * Make one with pb_simulate_particles, then tick it, and read it between ticks. It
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
    uint32_t agents; /* 1 to PB_MAX_AGENTS; 100 by default */
    uint64_t seed;   /* 1 by default */
} pb_simulation_options;

PB_API void pb_simulation_options_default(pb_simulation_options *options, size_t size);

/* A maker takes NULL for the defaults of the kind's own options, and sets
 * *simulation to NULL on failure. The map must outlive the simulation. It returns PB_ERR_ARGUMENT
 * naming the bad value, PB_ERR_MEMORY, or as pb_engine_run. */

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

#ifdef __cplusplus
}
#endif
#endif
