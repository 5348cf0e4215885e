/* The flat form of a 3D mesh that is level. */
#ifndef PB_MESH_FLATTEN_H
#define PB_MESH_FLATTEN_H

#include <pathbake/mesh.h>

/* Sets *flat to a copy without the height, or to NULL if the mesh is flat already. Fails with
 * PB_ERR_ARGUMENT, saying that `use` needs a flat mesh, if the heights differ. The caller frees
 * *flat on failure too. */
pb_status pb_mesh_flatten(const pb_mesh *mesh, const char *use, pb_mesh **flat, pb_error *error);

/* Makes a mesh of the same faces and costs, with other vertices and neighbours, and no links. */
pb_status pb_mesh_remake(const pb_mesh *mesh, pb_up up, const pb_point *vertices,
                         const uint32_t *neighbours, pb_mesh **remade, pb_error *error);

bool pb_mesh_is_level(const pb_mesh *mesh); /* whether all of it is at one height */

/* Undoes flattening: gives a flat mesh the axes and the height of a level one. */
pb_status pb_mesh_raise(const pb_mesh *flat, const pb_mesh *level, pb_mesh **raised,
                        pb_error *error);

#endif
