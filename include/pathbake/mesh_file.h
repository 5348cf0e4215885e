/* Navigation meshes in files. The extension, in any letter case, names the format:
 *
 *     .mesh   Polyanya's flat meshes, versions 2 and 3
 *     .obj    Wavefront's, in 3D
 *
 * Text may be UTF-8 or UTF-16, with any line ends. Any number of threads may read and write. */
#ifndef PATHBAKE_MESH_FILE_H
#define PATHBAKE_MESH_FILE_H

#include <pathbake/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_mesh_read_options {
    size_t size;
    /* For .obj files: PB_UP_Y, the default, or PB_UP_Z; PB_UP_FLAT keeps x and y alone. A .mesh is
     * always flat. */
    pb_up up;
    /* For .obj files: costs by material, such as "water=8,lava=blocked", or NULL. */
    const char *terrain;
    /* A CSV of links, or NULL: from_x,from_y,to_x,to_y,cost, with from_z and to_z in 3D. They
     * follow those of the file itself. The next three are as in pb_read_options. */
    const char *links_path;
    const char *cost_column, *direction_column, *directions;
    /* How far off the mesh a link's end may be. Negative, the default, is 0 if flat and 1 in 3D. */
    double snap;
} pb_mesh_read_options;

PB_API void pb_mesh_read_options_default(pb_mesh_read_options *options, size_t size);

/* Takes NULL for the default options. Faces keep their order, less those that a version 3 .mesh
 * marks as not traversable, or that are blocked. An .obj that is level geometry is refused; see
 * mesh_geometry.h. The caller frees *mesh with pb_mesh_destroy; it is NULL on failure.
 *
 * Returns PB_ERR_PATH or PB_ERR_SYSTEM for a file that can't be read; PB_ERR_FORMAT for an unknown
 * extension or bad content, naming the file, the line, and the face as the file numbers it;
 * PB_ERR_ARGUMENT; PB_ERR_LIMIT; or PB_ERR_MEMORY. */
PB_API pb_status pb_mesh_read(const char *path, const pb_mesh_read_options *options, pb_mesh **mesh,
                              pb_error *error);

/* Replaces the file only once the new one is whole. Reading it gives the same coordinates, faces,
 * walls, costs and usable links. A .mesh is of version 2, and takes a 3D mesh only if that is
 * level. In an .obj, a flat mesh's x,y becomes x,0,y. Returns PB_ERR_ARGUMENT, PB_ERR_PATH,
 * PB_ERR_SYSTEM or PB_ERR_MEMORY.
 */
PB_API pb_status pb_mesh_write(const pb_mesh *mesh, const char *path, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
