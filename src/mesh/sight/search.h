/* A* over a mesh's visibility graph, for meshes that have links or area costs. */
#ifndef PB_MESH_SIGHT_SEARCH_H
#define PB_MESH_SIGHT_SEARCH_H

#include "mesh/sight/graph.h"
#include "search/route_method.h"

typedef struct pb_sight_search pb_sight_search; /* one worker's state */

pb_sight_search *pb_sight_search_create(const pb_sight_graph *graph); /* NULL without memory */
void pb_sight_search_destroy(pb_sight_search *search);                /* takes NULL too */
size_t pb_sight_search_bytes(const pb_sight_graph *graph);

/* Sets the job's outcome and nodes, and fills its trace. Returns PB_ERR_MEMORY or what pb_advance
 * does. */
pb_status pb_sight_search_run(pb_sight_search *search, const pb_mesh_place ends[2],
                              pb_route_job *job);

/* Writes the path that the last run found, as pb_mesh_table_path does. */
pb_answer pb_sight_search_path(const pb_sight_search *search, pb_point *points, size_t capacity);

/* Runs Dijkstra's algorithm from a place to every node. Returns PB_ERR_MEMORY. */
pb_status pb_sight_search_flood(pb_sight_search *search, pb_mesh_place from);

/* After that, the cost to any place, as seen from above. */
double pb_sight_search_cost(const pb_sight_search *search, pb_mesh_place to);

#endif
