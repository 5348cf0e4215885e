/* Building navigation meshes: the floor of a grid, a world or another mesh, shrunk by the agent's
 * radius and cut into a constrained Delaunay triangulation.
 *
 * Coordinates are rounded to a power of ten that is 4e-9 to 4e-8 of the longer side, so that every
 * test is exact. The result is the same on every machine. */
#ifndef PATHBAKE_MESH_BUILD_H
#define PATHBAKE_MESH_BUILD_H

#include <pathbake/engine.h>
#include <pathbake/map.h>
#include <pathbake/mesh.h>
#include <pathbake/world.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_CORNER_STEPS 16

typedef struct pb_mesh_build_options {
    size_t size;
    /* Every point of the mesh is at least this far from every wall. The default is 0. A gap of
     * exactly twice the radius closes. */
    double radius;
    /* The mesh rounds a corner in this many steps for each right angle: 1 to PB_MAX_CORNER_STEPS.
     * With the default of 3, every point 1.05 radii from all walls is in the mesh. More steps
     * follow the circle more closely, and fewer make fewer triangles. */
    uint32_t corner_steps;
} pb_mesh_build_options;

PB_API void pb_mesh_build_options_default(pb_mesh_build_options *options, size_t size);

/* The makers below take NULL for the default options. From flat ground, each gives a flat mesh of
 * triangles. It has no faces if the agent fits nowhere. The caller frees *mesh with
 * pb_mesh_destroy; it is NULL on failure. They use one of the engine's threads, and return
 * PB_ERR_ARGUMENT, PB_ERR_LIMIT, PB_ERR_MEMORY or PB_ERR_CANCELLED. */

/* Covers the open cells of a grid of squares, where cell x,y reaches from x to x + 1. Cells that
 * touch only at a corner are not joined, and a straight move that is forbidden either way becomes a
 * wall. Faces have their cells' costs, and links join the centres of their cells. */
PB_API pb_status pb_mesh_from_grid(pb_engine *engine, const pb_map *map,
                                   const pb_mesh_build_options *options, pb_mesh **mesh,
                                   pb_error *error);

/* Covers the walkable ground. With a radius of 0, faces on both sides of a wall share its ends, but
 * are not neighbours. */
PB_API pb_status pb_mesh_from_world(pb_engine *engine, const pb_world *world,
                                    const pb_mesh_build_options *options, pb_mesh **mesh,
                                    pb_error *error);

/* Covers a mesh, and keeps its axes, heights, costs and links. Faces of a flat one must not
 * overlap. One that has slopes or several floors is not triangulated anew: a band is cut away along
 * its walls, which leaves convex faces and ignores `corner_steps`. Routers, tables and graphs
 * shrink a mesh in this way. */
PB_API pb_status pb_mesh_shrink(pb_engine *engine, const pb_mesh *floor,
                                const pb_mesh_build_options *options, pb_mesh **mesh,
                                pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
