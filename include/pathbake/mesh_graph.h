/* A navigation mesh as a graph of its faces, for tools that know only graphs. */
#ifndef PATHBAKE_MESH_GRAPH_H
#define PATHBAKE_MESH_GRAPH_H

#include <pathbake/map.h>
#include <pathbake/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Site i is face i, numbered from 1, at the mean of its corners as seen from above. An arc joins
 * neighbours, and costs the way from centre to centre through the middle of their edge. So every
 * path can be walked, but is longer than the mesh's own shortest. Coordinates are x,y, or z,x
 * where y is up. Fails as pb_map_from_arcs. */
PB_API pb_status pb_map_from_mesh_faces(const pb_mesh *mesh, pb_map **map, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
