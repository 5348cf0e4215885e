/* An open table of a mesh. */
#ifndef PB_RUNTIME_MESH_TABLE_H
#define PB_RUNTIME_MESH_TABLE_H

#include "runtime/container.h"
#include "runtime/mesh/corridor.h"

typedef struct PB_MAY_ALIAS pb_baked_mesh {
    pb_mesh_view view;
    pb_mesh_floor floor;
    pb_mesh_sight sight;
    pb_mesh_moves moves;
    pb_mesh_table_info info;
    pb_mesh_info mesh;
    pb_file_image file;
} pb_baked_mesh;

_Static_assert(sizeof(pb_baked_mesh) <= sizeof(pb_mesh_table), "it must fit the caller's room");

static inline const pb_baked_mesh *pb_baked_mesh_of(const pb_mesh_table *table) {
    return (const pb_baked_mesh *)table;
}

/* As pb_mesh_table_path, for ends that have been located. Only a `taut` path is a shortest one. */
pb_answer pb_baked_mesh_path(const pb_baked_mesh *baked, const pb_mesh_place ends[2], bool taut,
                             pb_point *points, size_t capacity);

#endif
