/* Joins the corners that reach each other with no other between (Uras, Koenig and Hernández's
 * subgoal graph, 2013), and adds the links.
 *
 * A path turns at a corner only along lines that touch its obstacle without entering it, so a
 * slanted arc joins only corners that it is tangent to. The graph then has a shortest path between
 * the jump points of any shortest path, though not between every two corners. */
#ifndef PB_BAKE_CORNERS_GRAPH_H
#define PB_BAKE_CORNERS_GRAPH_H

#include "bake/corners/grid.h"
#include "bake/hubs/hubs.h"

typedef struct pb_corner_graph {
    pb_hub_graph arcs;
    void *block; /* from malloc, for all but `first`, which is in the worker's scratch */
} pb_corner_graph;

/* The leg of each arc is clear from either end. Free the block afterwards, on failure too. */
pb_status pb_join_corners(pb_worker *worker, const pb_corner_grid *grid, pb_corner_graph *graph);

#endif
