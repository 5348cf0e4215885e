/* Every leg between the jump points of a grid, found in advance: a jump point graph (Harabor, Uras,
 * Stuckey and Koenig, 2019). */
#ifndef PB_SEARCH_JPS_GRAPH_H
#define PB_SEARCH_JPS_GRAPH_H

#include <pathbake/engine.h>

#include "search/jps/grid.h"

/* A rectangle on a lattice of at most 128 by 128 over the map. Its four bytes are its distances
 * from the lattice's four sides, so 0 is the whole map. */
typedef uint32_t pb_jps_box;
#define PB_JPS_BOX_LIMIT 127

/* A node is a corner and an arrival: corner * PB_DIRECTIONS + arrival. */
typedef struct pb_jps_edge {
    pb_jps_point to;
    uint32_t node;
    pb_jps_box box; /* holds every cell that the edge leads on to */
} pb_jps_edge;

typedef struct pb_jps_graph {
    pb_jps_grid grid;
    uint32_t *first_edge; /* by node, and one more */
    uint8_t *turns;       /* by node */
    pb_jps_edge *edges;
    unsigned box_shift_x, box_shift_y; /* from cells to the lattice */
    size_t edge_bytes, bytes;
} pb_jps_graph;

/* May fork. Sets *result only on success. */
pb_status pb_jps_graph_create(pb_worker *worker, const pb_map *map, pb_jps_graph **result);
void pb_jps_graph_destroy(pb_jps_graph *graph); /* takes NULL too */

/* The last step of making a graph: sets its edges' boxes. May fork. */
pb_status pb_jps_bound_dead_ends(pb_worker *worker, pb_jps_graph *graph,
                                 const pb_jps_point *corners);

static inline pb_jps_box pb_jps_box_at(const pb_jps_graph *graph, pb_jps_point cell) {
    uint32_t x = (uint32_t)cell.x >> graph->box_shift_x, y = (uint32_t)cell.y >> graph->box_shift_y;
    return x | y << 8 | (PB_JPS_BOX_LIMIT - x) << 16 | (PB_JPS_BOX_LIMIT - y) << 24;
}

/* Compares the four bytes at once: each keeps its top bit unless it has to borrow. */
static inline bool pb_jps_box_holds(pb_jps_box outer, pb_jps_box inner) {
    return (((inner | 0x80808080) - outer) & 0x80808080) == 0x80808080;
}

#endif
