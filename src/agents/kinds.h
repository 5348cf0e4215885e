/* The command's ready-made simulations of a chase, a flock and a crowd. */
#ifndef PB_AGENTS_KINDS_H
#define PB_AGENTS_KINDS_H

#include <pathbake/crowd.h>
#include <pathbake/simulate.h>

typedef struct pb_chase_simulation_options {
    size_t size;
    double goal_speed; /* the goal's steps in a tick, from 0 to 1; 0.5 by default */
    uint64_t budget;   /* sites to relax in a tick; 0, the default, is an eighth of the map */
} pb_chase_simulation_options;

void pb_chase_simulation_options_default(pb_chase_simulation_options *options, size_t size);

/* The goal wanders, and each agent takes a step a tick down one pb_chase. An agent has arrived once
 * it has met the goal, and keeps following it. */
pb_status pb_simulate_chase(pb_engine *engine, const pb_map *map,
                            const pb_simulation_options *options,
                            const pb_chase_simulation_options *chase, pb_simulation **simulation,
                            pb_error *error);

typedef struct pb_flock_simulation_options {
    size_t size;
    double radius, speed;             /* of every agent, as in pb_boid; 0.25 and 0.5 by default */
    const pb_flock_options *steering; /* or NULL for the defaults */
} pb_flock_simulation_options;

void pb_flock_simulation_options_default(pb_flock_simulation_options *options, size_t size);

/* Agents steer along the flow field to a still goal, and rest once they enter its cell. On a graph
 * they travel the field's arcs in file, two radii apart, and `steering` has no effect; a length
 * there is a cost, in units of the mean of those arcs. Also fails as pb_flock_create. */
pb_status pb_simulate_flock(pb_engine *engine, const pb_map *map,
                            const pb_simulation_options *options,
                            const pb_flock_simulation_options *flock, pb_simulation **simulation,
                            pb_error *error);

/* A crowd with one goal, as a simulation (simulate.h). A graph needs no coordinates here. More
 * agents than sites that reach the goal are PB_ERR_ARGUMENT. */
pb_status pb_simulate_crowd(pb_engine *engine, const pb_map *map,
                            const pb_simulation_options *options, const pb_crowd_options *crowd,
                            pb_simulation **simulation, pb_error *error);

#endif
