/* The parts of a mesh's graph, for those who make the map themselves. */
#ifndef PB_MESH_GRAPH_H
#define PB_MESH_GRAPH_H

#include <pathbake/mesh_graph.h>

#include "base/shared.h"
#include "mesh/layout.h"

/* What a layout needs to name faces by points. A map and its edited copies share it. */
typedef struct pb_mesh_sites {
    pb_shared shared;
    double snap;
    pb_mesh_layout triangles;
    pb_point middles[]; /* by face */
} pb_mesh_sites;

/* All zero, with one owner. NULL when out of memory. */
pb_mesh_sites *pb_mesh_sites_create(uint32_t faces);

/* The mesh's triangles, each of which knows its face. */
const pb_mesh_view *pb_mesh_sites_view(const pb_mesh_sites *sites);

/* As pb_place_outcome. */
pb_outcome pb_mesh_sites_outcome(const pb_mesh_sites *sites, pb_point from, pb_point to);

typedef struct pb_graph_parts {
    pb_layout layout;
    pb_arc *arcs;
    size_t arc_count;
    double *coordinates;
} pb_graph_parts;

/* `whole` is what the mesh was shrunk from, or the mesh itself, and sets the bounds. The caller
 * frees both arrays and releases the layout's `mesh`, also on failure. */
pb_status pb_mesh_graph_parts(const pb_mesh *mesh, const pb_mesh *whole, double snap,
                              pb_graph_parts *parts, pb_error *error);

#endif
