/* Makes a mesh of Recast's polygons and of its samples of their heights. */
#ifndef PB_MESH_GEOMETRY_SURFACE_H
#define PB_MESH_GEOMETRY_SURFACE_H

#include <pathbake/mesh.h>

#include "mesh/geometry/recast.h"

/* How Recast's axes and areas stand for the level's. */
typedef struct pb_voxel_frame {
    pb_up up;
    pb_point low; /* in Recast's axes */
    double cell_width, cell_height;
    double costs[PB_RECAST_AREAS]; /* by area */
} pb_voxel_frame;

/* Returns PB_ERR_MEMORY, or what pb_mesh_create does. */
pb_status pb_mesh_of_polygons(const pb_recast_mesh *polygons, const pb_voxel_frame *frame,
                              pb_mesh **mesh, pb_error *error);

#endif
