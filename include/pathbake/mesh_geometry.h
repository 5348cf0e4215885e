/* Navigation meshes from level geometry: the floors, walls, ceilings and props that a game draws.
 *
 * Recast turns the level into voxels, and finds where an upright agent can stand. So the mesh
 * follows the level to within about a cell, where mesh_build.h is exact. */
#ifndef PATHBAKE_MESH_GEOMETRY_H
#define PATHBAKE_MESH_GEOMETRY_H

#include <pathbake/engine.h>
#include <pathbake/mesh_file.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_geometry_options {
    size_t size;
    double radius; /* of the agent, which the mesh is shrunk by; 0.6 by default */
    double height; /* the headroom that it needs; 2 by default */
    double climb;  /* the highest step that it takes; 0.9 by default */
    double slope;  /* the steepest that it walks on, in degrees; 45 by default */
    /* A voxel's width. 0, the default, is half the radius, within 5 to 15 % of the height. */
    double cell_size;
} pb_geometry_options;

PB_API void pb_geometry_options_default(pb_geometry_options *options, size_t size);

/* The level's faces may be concave or upright, overlap, or have no area. One is walked on from
 * the side where its corners run counter-clockwise. A face's cost may be 0, for one that is solid
 * but not walked on, and there may be 62 other costs. Its `neighbours` and `links` are not used.
 *
 * Takes NULL for the default options, and uses one of the engine's threads. The mesh has no faces
 * if the agent fits nowhere. The caller frees *mesh; it is NULL on failure. Returns
 * PB_ERR_ARGUMENT, PB_ERR_LIMIT for a level of too many voxels, PB_ERR_MEMORY or PB_ERR_CANCELLED.
 */
PB_API pb_status pb_mesh_from_geometry(pb_engine *engine, const pb_mesh_source *level,
                                       const pb_geometry_options *options, pb_mesh **mesh,
                                       pb_error *error);

/* The same for an .obj, which also fails as pb_mesh_read does. The ends of links may by default be
 * as far from the mesh as the agent is high. */
PB_API pb_status pb_mesh_read_geometry(pb_engine *engine, const char *path,
                                       const pb_mesh_read_options *reading,
                                       const pb_geometry_options *options, pb_mesh **mesh,
                                       pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
