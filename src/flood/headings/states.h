/* Floods of a map with headings. They keep their weights along axes where those suit, and otherwise
 * as a graph's nodes. */
#ifndef PB_FLOOD_HEADINGS_STATES_H
#define PB_FLOOD_HEADINGS_STATES_H

#include "flood/state.h"

/* Fills `uphill_steps`, and the plan of the axes. */
void pb_states_study(pb_flood *flood);

/* Called once the flood's queue and nodes are empty. */
void pb_states_clear(pb_flood *flood);

void pb_states_advance(pb_isa isa, pb_flood *flood, uint64_t budget);

#endif
