/* The part of a mesh where an agent's centre may be. */
#ifndef PB_MESH_BUILD_CLEARANCE_H
#define PB_MESH_BUILD_CLEARANCE_H

#include <pathbake/mesh_build.h>

#include "mesh/erode.h"

/* Sets *shrunk to NULL for a radius of 0, as the mesh itself will do. The engine may be NULL. */
pb_status pb_mesh_for_radius(pb_engine *engine, const pb_mesh *mesh, double radius,
                             pb_mesh **shrunk, pb_error *error);

#endif
