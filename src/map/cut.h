/* Finds a short cut through a graph, with a few breadth-first sweeps. */
#ifndef PB_MAP_CUT_H
#define PB_MAP_CUT_H

#include "map/neighbours.h"

/* Sets each node's side to 0 or 1, leaving at least 15 % of the nodes on each. A thorough search
 * tries more directions. The graph needs at least eight nodes. If it is connected, no two of them
 * are more than *steps apart. */
pb_status pb_find_cut(pb_worker *worker, const pb_neighbours *graph, bool thorough, uint8_t *side,
                      uint32_t *steps);

#endif
