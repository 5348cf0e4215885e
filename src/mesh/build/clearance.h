/* The part of a mesh where an agent's centre may be. */
#ifndef PB_MESH_BUILD_CLEARANCE_H
#define PB_MESH_BUILD_CLEARANCE_H

#include <pathbake/mesh_build.h>

#include "mesh/erode.h"

/* Sets *shrunk to NULL for a radius of 0, as the mesh itself will do. */
static inline pb_status pb_mesh_for_radius(pb_engine *engine, const pb_mesh *mesh, double radius,
                                           pb_mesh **shrunk, pb_error *error) {
    *shrunk = NULL;
    pb_status status = pb_check_agent_radius(radius, error);
    if (status != PB_OK || radius == 0)
        return status;
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = radius;
    return pb_mesh_shrink(engine, mesh, &options, shrunk, error);
}

#endif
