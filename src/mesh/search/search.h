/* A* over a mesh's corridors, by taut distances. */
#ifndef PB_MESH_SEARCH_SEARCH_H
#define PB_MESH_SEARCH_SEARCH_H

#include "mesh/layout.h"
#include "search/route_method.h"

typedef struct pb_mesh_search pb_mesh_search; /* one worker's state */

/* NULL without memory. A search fails once its nodes outgrow `max_memory`, unless that is 0. */
pb_mesh_search *pb_mesh_search_create(const pb_mesh_layout *layout, size_t max_memory);
void pb_mesh_search_destroy(pb_mesh_search *search);

/* About what a state comes to after long searches. */
size_t pb_mesh_search_bytes(const pb_mesh_layout *layout);

/* Sets *sides to the corridor between two places that connect, which lasts until the next search;
 * NULL if it finds none.
 * Sets the job's nodes and fills its trace. Returns PB_ERR_MEMORY or what pb_advance does. */
pb_status pb_mesh_search_run(pb_mesh_search *search, const pb_mesh_place ends[2], pb_route_job *job,
                             const pb_side **sides);

#endif
