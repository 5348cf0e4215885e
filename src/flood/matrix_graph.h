/* A map's moves as plain lists, both ways round. */
#ifndef PB_FLOOD_MATRIX_GRAPH_H
#define PB_FLOOD_MATRIX_GRAPH_H

#include "map/map.h"

/* Most of the work on a matrix has two sides: one follows the arcs, and one goes against them. On
 * a symmetric map they are the same thing, and only the first is worked out. */
enum { PB_FORWARD = 0, PB_BACKWARD = 1 };

typedef struct pb_arc_lists {
    size_t *first; /* by site, and one more */
    pb_site *other_end;
    void *weights; /* lanes */
} pb_arc_lists;

typedef struct pb_matrix_graph {
    const pb_map *map;
    size_t arc_count;
    unsigned sides;       /* 1 or 2 */
    bool wide;            /* a shortest path may be too dear for a 32-bit lane */
    pb_arc_lists arcs[2]; /* by side */
} pb_matrix_graph;

/* Sets all but the lists. Returns PB_ERR_MEMORY. */
pb_status pb_matrix_graph_survey(const pb_map *map, pb_matrix_graph *graph);

/* What the lists will take. */
size_t pb_matrix_graph_bytes(const pb_matrix_graph *graph);

/* Makes the lists. Returns PB_ERR_MEMORY; free the graph then too. */
pb_status pb_matrix_graph_list(pb_matrix_graph *graph);
void pb_matrix_graph_free(pb_matrix_graph *graph);

#endif
