/* The flock's stand-in on graphs, which have no room to steer in. */
#ifndef PB_AGENTS_FLOCK_SIMULATION_H
#define PB_AGENTS_FLOCK_SIMULATION_H

#include "agents/simulation.h"

/* It takes a pb_flock_simulation_options. */
extern const pb_simulation_kind pb_convoy_kind;

#endif
