/* Baking a navigation mesh's table, for <pathbake/mesh_table.h> to query, and checking one. */
#ifndef PATHBAKE_MESH_BAKE_H
#define PATHBAKE_MESH_BAKE_H

#include <pathbake/bake.h>
#include <pathbake/mesh.h>
#include <pathbake/mesh_table.h>
#include <pathbake/verify.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_mesh_bake_options {
    size_t size;
    double radius;         /* the agent's, which the mesh is first shrunk by; 0 by default */
    pb_mesh_coding coding; /* 0, the default, leaves it to the method; any other implies one */
    /* PB_TABLE_AUTO, the default, is PB_TABLE_CORNERS, which is exact. PB_TABLE_MOVES is smaller
     * and approximate, takes no links or area costs, and bakes in the square of the triangles. */
    pb_table_method method;
    uint64_t max_size; /* the most bytes that the table may have, or 0 */
} pb_mesh_bake_options;

PB_API void pb_mesh_bake_options_default(pb_mesh_bake_options *options, size_t size);

/* Both calls give the same bytes at any thread count. `options` and `report` may be NULL; the
 * report's nodes are triangles, and it counts the runs under either coding. They return
 * PB_ERR_ARGUMENT, PB_ERR_MEMORY, PB_ERR_CANCELLED, or PB_ERR_LIMIT for a table that is larger
 * than `max_size` or the format allows. */

/* Replaces the file only once the new table is whole. Also returns PB_ERR_PATH, before any work,
 * or PB_ERR_SYSTEM. */
PB_API pb_status pb_mesh_bake_file(pb_engine *engine, const pb_mesh *mesh,
                                   const pb_mesh_bake_options *options, const char *path,
                                   pb_bake_report *report, pb_error *error);

/* Sets *bytes to the table, for pb_mesh_table_open_memory. Release it with pb_bake_free. */
PB_API pb_status pb_mesh_bake_memory(pb_engine *engine, const pb_mesh *mesh,
                                     const pb_mesh_bake_options *options, void **bytes,
                                     size_t *size, pb_bake_report *report, pb_error *error);

/* As pb_table_verify, with triangles for sites. For each sampled goal, checks that every triangle
 * is told rightly whether it reaches the goal, and that its moves lead there across shared edges,
 * without a loop. With PB_TABLE_CORNERS, it also checks the path between the two centres against
 * Dijkstra's algorithm on a visibility graph that it makes anew. */
PB_API pb_status pb_mesh_table_verify(pb_engine *engine, const pb_mesh_table *table,
                                      const pb_verify_options *options, pb_verify_report *report,
                                      pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
