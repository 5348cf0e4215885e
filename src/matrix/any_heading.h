/* Turns a matrix with places of any heading into one between nodes of a graph. */
#ifndef PB_MATRIX_ANY_HEADING_H
#define PB_MATRIX_ANY_HEADING_H

#include "matrix/job.h"

/* Whether the job's places need the graph below. Floods don't, so on a map with headings this
 * first lets `auto` choose those if they are surely the fastest. */
bool pb_matrix_needs_graph(const pb_map *map, const pb_matrix_job *job, pb_matrix_method *method);

/* The graph has the map's states and weights, and a node for each source and target that is no
 * state, with free arcs to or from those that it stands for. Points both lists into *nodes. The
 * caller frees that and the graph, also after PB_ERR_MEMORY or PB_ERR_LIMIT. */
pb_status pb_graph_of_headings(const pb_map *map, pb_site_list *sources, pb_site_list *targets,
                               pb_map **graph, pb_site **nodes, pb_error *error);

#endif
