/* Joins faces that meet along an edge without sharing its ends: at a T-junction, or where rounding
 * has left their vertices a little apart. */
#ifndef PB_MESH_SEAMS_H
#define PB_MESH_SEAMS_H

#include <pathbake/mesh.h>

/* Sets *joined to a mesh of the same faces with those seams closed, and no links, or to NULL if
 * there is none. `walls` is NULL, or says by corner which edges are meant to be walls. Errors count
 * faces from 1.
 */
pb_status pb_mesh_close_seams(const pb_mesh *mesh, const bool *walls, pb_mesh **joined,
                              pb_error *error);

#endif
