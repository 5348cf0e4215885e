/* Tells level geometry from a navigation mesh. */
#ifndef PB_MESH_GEOMETRY_SIGNS_H
#define PB_MESH_GEOMETRY_SIGNS_H

#include <pathbake/mesh.h>

/* Returns PB_ERR_ARGUMENT, with a message that starts "face N", if the mesh has what no floor has:
 * a cliff, or a face that stands on another or runs through it. `numbers` name the faces. */
pb_status pb_check_is_floor(const pb_mesh *mesh, const uint32_t *numbers, pb_error *error);

#endif
