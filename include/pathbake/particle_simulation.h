/* The ready-made simulation of agents that follow particles. See simulate.h and particles.h. */
#ifndef PATHBAKE_PARTICLE_SIMULATION_H
#define PATHBAKE_PARTICLE_SIMULATION_H

#include <pathbake/particles.h>
#include <pathbake/simulate.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_PARTICLES_BY_MAP UINT32_MAX /* a count that suits the map's size */
#define PB_MAX_PARTICLE_TICK_RATE 65536

typedef struct pb_particle_simulation_options {
    size_t size;
    double goal_speed; /* the goal's steps in a tick, from 0, the default, to 1 */
    uint32_t count;    /* PB_PARTICLES_BY_MAP by default. With 0, the agents walk at random */
    double rate;       /* 0, the default, gives particles a life that suits the map's size */
    double tick_rate;  /* the particles' ticks in each of the simulation's; 16 by default */
    uint64_t warm_up;  /* the particles' ticks before the agents start; 0 by default */
    double momentum;   /* 0.9 by default */
    bool scent;        /* true by default */
    double scent_fade; /* as in pb_particle_options */
} pb_particle_simulation_options;

PB_API void pb_particle_simulation_options_default(pb_particle_simulation_options *options,
                                                   size_t size);

/* The goal is an emitter, and each agent is a pb_follower that takes at most a step a tick. An
 * agent has arrived once it has met the goal, and keeps following it. */
PB_API pb_status pb_simulate_particles(pb_engine *engine, const pb_map *map,
                                       const pb_simulation_options *options,
                                       const pb_particle_simulation_options *particles,
                                       pb_simulation **simulation, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
