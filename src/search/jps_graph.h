/* Every leg between the jump points of a grid, found in advance: a jump point graph (Harabor, Uras,
 * Stuckey and Koenig, 2019). */
#ifndef PB_SEARCH_JPS_GRAPH_H
#define PB_SEARCH_JPS_GRAPH_H

#include <pathbake/engine.h>

#include "search/jps_grid.h"

typedef struct pb_jps_edge {
    pb_weight weight;
    pb_jps_point to;
    uint32_t corner, arrival;
} pb_jps_edge;

typedef struct pb_jps_graph {
    pb_jps_grid grid;
    /* A node is a corner and an arrival: corner * PB_DIRECTIONS + arrival. */
    uint32_t *first_edge; /* by node, and one more */
    uint8_t *turns;       /* by node */
    pb_jps_edge *edges;
    size_t bytes;
} pb_jps_graph;

/* May fork. Sets *result only on success. */
pb_status pb_jps_graph_create(pb_worker *worker, const pb_map *map, pb_jps_graph **result);
void pb_jps_graph_destroy(pb_jps_graph *graph); /* takes NULL too */

#endif
