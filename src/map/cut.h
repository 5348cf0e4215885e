/* Finds a short cut through a graph, with a few breadth-first sweeps. */
#ifndef PB_MAP_CUT_H
#define PB_MAP_CUT_H

#include <pathbake/engine.h>

/* An undirected graph: each edge is listed at both its ends. */
typedef struct pb_neighbours {
    uint32_t nodes;
    uint32_t *first; /* by node, and one more */
    uint32_t *list;
} pb_neighbours;

/* Sets each node's side to 0 or 1, leaving at least 15 % of the nodes on each. A thorough search
 * tries more directions. The graph needs at least eight nodes. */
pb_status pb_find_cut(pb_worker *worker, const pb_neighbours *graph, bool thorough, uint8_t *side);

#endif
