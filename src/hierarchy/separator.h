/* Finds a small set of nodes that parts a graph into two of about the same size. */
#ifndef PB_HIERARCHY_SEPARATOR_H
#define PB_HIERARCHY_SEPARATOR_H

#include "hierarchy/clusters.h"
#include "hierarchy/max_flow.h"

typedef struct pb_grid_place {
    uint32_t along[2]; /* x and y */
} pb_grid_place;

typedef struct pb_separator_hints {
    const pb_grid_place *points; /* by node: where it lies; or NULL */
    bool on_grid;                /* those are cells */
    bool has_diagonals;          /* of that grid: an edge may change both x and y */
    bool has_links;              /* an edge may join cells that don't touch */
    bool thorough;
    bool is_large; /* a part of the whole map, so that most queries will read this cut */
} pb_separator_hints;

/* Sets each node's pb_part, so that no edge joins the halves and neither has every node. The graph
 * needs at least eight nodes. */
pb_status pb_find_separator(pb_worker *worker, const pb_neighbours *graph,
                            const pb_separator_hints *hints, uint8_t *part);

/* The same for the fine graph, far sooner. The hints' points are by cluster. Returns PB_ERR_LIMIT
 * if the clusters are too few or too unequal to give an even cut. */
pb_status pb_find_coarse_separator(pb_worker *worker, const pb_clusters *clusters,
                                   const pb_separator_hints *hints, uint8_t *part);

#endif
