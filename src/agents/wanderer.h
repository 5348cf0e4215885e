/* A goal that roams a map, and only where it could come back from, so it stays within reach. */
#ifndef PB_AGENTS_WANDERER_H
#define PB_AGENTS_WANDERER_H

#include "agents/simulation.h"
#include "map/components.h"

typedef struct pb_wanderer {
    double speed, credit; /* in steps */
    pb_site previous;
    uint32_t heading;
    pb_components components; /* all zero if every move can be undone */
} pb_wanderer;

/* `speed` is in steps a tick. Returns PB_ERR_ARGUMENT unless it is from 0 to 1, or PB_ERR_MEMORY.
 */
pb_status pb_wanderer_start(const pb_engine *engine, pb_simulation *simulation, double speed,
                            pb_wanderer *wanderer, pb_error *error);

/* Moves the simulation's goal by one tick, and returns whether that took a step. */
bool pb_wander(pb_wanderer *wanderer, pb_simulation *simulation);

void pb_wanderer_stop(pb_wanderer *wanderer); /* takes one that is all zero too */

#endif
