/* Baking many maps' files into a folder of tables, as an asset build does. */
#ifndef PATHBAKE_BAKE_FOLDER_H
#define PATHBAKE_BAKE_FOLDER_H

#include <pathbake/map_file.h>
#include <pathbake/mesh_bake.h>
#include <pathbake/mesh_file.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_bake_folder_options {
    size_t size;
    /* For every grid and graph, and for every mesh. NULL is the defaults. */
    const pb_read_options *read;
    const pb_bake_options *bake;
    const pb_mesh_read_options *mesh_read;
    const pb_mesh_bake_options *mesh_bake;
    /* Or NULL: sees each map once it is read, on any thread but one at a time. A failure is that
     * map's. For a mesh, `map` and `reading` are NULL. */
    pb_status (*inspect)(const char *path, const pb_map *map, const pb_reading *reading,
                         void *context, pb_error *error);
    void *context;
} pb_bake_folder_options;

PB_API void pb_bake_folder_options_default(pb_bake_folder_options *options, size_t size);

typedef struct pb_baked_map {
    pb_error error; /* its status is PB_OK if the table is in place */
    bool skipped;   /* it was there already */
    pb_table_method method;
    uint64_t bytes;
} pb_baked_map;

/* Bakes each NAME.EXTENSION into FOLDER/NAME.pbt, the same bytes as pb_bake_file's, and sets
 * results[i] for maps[i]. The maps share the engine, large files first, so that one's serial steps
 * overlap another's work. A table is skipped if it is sound and holds the same map, baked the same
 * way; a mesh's is always baked.
 *
 * A map that fails stops no other, and is no failure of the call. The folder is made if its parent
 * exists. Returns PB_ERR_ARGUMENT if two maps would have one table, PB_ERR_PATH, PB_ERR_MEMORY or
 * PB_ERR_CANCELLED; tables that were finished stay. */
PB_API pb_status pb_bake_folder(pb_engine *engine, const char *const *maps, size_t count,
                                const char *folder, const pb_bake_folder_options *options,
                                pb_baked_map *results, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
