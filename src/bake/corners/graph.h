/* Joins the corners that reach each other with no other between (Uras, Koenig and Hernández's
 * subgoal graph, 2013), and adds the links. */
#ifndef PB_BAKE_CORNERS_GRAPH_H
#define PB_BAKE_CORNERS_GRAPH_H

#include "bake/corners/grid.h"
#include "bake/hubs/hubs.h"

/* The graph is in the worker's scratch. The leg of each arc is clear from either end. */
pb_status pb_join_corners(pb_worker *worker, const pb_corner_grid *grid, pb_hub_graph *graph);

#endif
