/* The part of a mesh where an agent's centre may be. */
#ifndef PB_SOLVE_MESH_CLEARANCE_H
#define PB_SOLVE_MESH_CLEARANCE_H

#include <pathbake/mesh_build.h>

#include "map/mesh_erode.h"

/* Sets *shrunk to NULL for a radius of 0, as the mesh itself will do. A flat mesh is triangulated
 * anew, which makes far fewer triangles than the cutting that floors in 3D need. */
static inline pb_status pb_mesh_for_radius(pb_engine *engine, const pb_mesh *mesh, double radius,
                                           pb_mesh **shrunk, pb_error *error) {
    *shrunk = NULL;
    pb_status status = pb_check_agent_radius(radius, error);
    if (status != PB_OK || radius == 0)
        return status;
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    if (info.up != PB_UP_FLAT)
        return pb_mesh_erode(engine, mesh, radius, shrunk, error);
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = radius;
    return pb_mesh_shrink(engine, mesh, &options, shrunk, error);
}

#endif
