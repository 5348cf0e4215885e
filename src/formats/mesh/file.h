/* Tells a mesh's file by its name. */
#ifndef PB_FORMATS_MESH_FILE_H
#define PB_FORMATS_MESH_FILE_H

#include <pathbake/mesh_file.h>

/* Whether the name ends in .mesh or .obj. */
bool pb_is_mesh_path(const char *path);

#endif
