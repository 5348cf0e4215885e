/* A navigation mesh as a graph, on which floods, matrices, fields, xTrek and particles all work. */
#ifndef PATHBAKE_MESH_GRAPH_H
#define PATHBAKE_MESH_GRAPH_H

#include <pathbake/map.h>
#include <pathbake/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Site i is face i, and stands at the mean of its corners; its coordinates are x,y, or x,z if y is
 * up. An arc joins neighbours each way, and costs the length from one's middle to the other's
 * through the middle of their edge. The options' links and forbidden moves apply; NULL is none.
 *
 * The map's places, in text and in files, are points. One that is within `snap` of the mesh is on
 * its nearest face; a negative `snap` means 0 if the mesh is flat, and 1 in 3D.
 *
 * The map outlives the mesh. Fails as pb_map_from_arcs does, and with PB_ERR_LIMIT if a coordinate
 * is beyond 9e9. */
PB_API pb_status pb_mesh_graph(const pb_mesh *mesh, double snap, const pb_map_options *options,
                               pb_map **map, pb_error *error);

/* The face at a point. PB_NO_SITE if there is none, or if the layout is not a mesh's. */
PB_API pb_site pb_point_site(const pb_layout *layout, pb_point point);

/* The middle of a face. The layout must be a mesh's, and the site in bounds. */
PB_API pb_point pb_site_point(const pb_layout *layout, pb_site site);

#ifdef __cplusplus
}
#endif
#endif
