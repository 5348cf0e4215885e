/* Finds a small set of nodes that parts a graph into two of about the same size. */
#ifndef PB_HIERARCHY_SEPARATOR_H
#define PB_HIERARCHY_SEPARATOR_H

#include "map/cut.h"

typedef enum pb_part { PB_SEPARATOR, PB_FIRST_HALF, PB_SECOND_HALF, PB_PARTS } pb_part;

typedef struct pb_point {
    uint32_t along[2]; /* x and y */
} pb_point;

/* Sets each node's pb_part, so that no edge joins the halves and neither has every node. `points`
 * are the nodes' places on a grid, or NULL. A thorough search tries more ways. The graph needs at
 * least eight nodes. */
pb_status pb_find_separator(pb_worker *worker, const pb_neighbours *graph, const pb_point *points,
                            bool thorough, uint8_t *part);

#endif
