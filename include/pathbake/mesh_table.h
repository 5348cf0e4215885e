/* Queries on a navigation mesh's baked table, in libpathbake-runtime.
 *
 * As with runtime.h, they need the C library alone, allocate nothing and read the table in place.
 * Any number of threads may query a table at once, and no bytes make a query crash or loop. */
#ifndef PATHBAKE_MESH_TABLE_H
#define PATHBAKE_MESH_TABLE_H

#include <pathbake/mesh_info.h>
#include <pathbake/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Room for an open table. Its content is private. */
typedef struct pb_mesh_table {
    uint64_t opaque[96];
} pb_mesh_table;

/* These four are as their namesakes in runtime.h. A grid's or a graph's table is PB_ERR_FORMAT. */
PB_API pb_status pb_mesh_table_open_memory(pb_mesh_table *table, const void *bytes, size_t size,
                                           unsigned flags, pb_error *error);
PB_API pb_status pb_mesh_table_open(pb_mesh_table *table, const char *path, unsigned flags,
                                    pb_error *error);
PB_API void pb_mesh_table_close(pb_mesh_table *table);
PB_API bool pb_is_mesh_table_file(const char *path);

typedef enum pb_mesh_coding {
    PB_MESH_CODING_PAIRS = 1, /* two bits for each pair of triangles */
    PB_MESH_CODING_RUNS = 2,
    PB_MESH_CODING_LABELS = 3, /* of PB_TABLE_CORNERS; the other two are of PB_TABLE_MOVES */
} pb_mesh_coding;

typedef struct pb_mesh_table_info {
    size_t size;
    uint32_t version; /* of the file format */
    pb_mesh_coding coding;
    uint64_t runs; /* 0 but with PB_MESH_CODING_RUNS */
    uint64_t bytes;
    double radius; /* that the mesh was shrunk by before it was baked */
    /* PB_TABLE_CORNERS has the paths that a search finds. Those of PB_TABLE_MOVES are approximate.
     */
    pb_table_method method;
} pb_mesh_table_info;

/* Describes the table and its mesh. Either pointer may be NULL. */
PB_API void pb_mesh_table_describe(const pb_mesh_table *table, pb_mesh_table_info *info,
                                   pb_mesh_info *mesh_info);

/* A point on a mesh. Triangles are numbered from 0, in an order of the baker's. */
typedef struct pb_mesh_place {
    pb_point point;
    uint32_t triangle;
} pb_mesh_place;

/* Finds the mesh's nearest point within `snap`; a negative one means 0 if the mesh is flat, and 1
 * in 3D. A place is never moved through a wall or to another floor. If there is none, it returns
 * PB_OUT_OF_BOUNDS beyond the box of a flat mesh, and otherwise PB_START_BLOCKED, and the place's
 * triangle is PB_NO_FACE. */
PB_API pb_outcome pb_mesh_table_locate(const pb_mesh_table *table, pb_point point, double snap,
                                       pb_mesh_place *place);

typedef struct pb_mesh_triangle {
    pb_point corners[3];    /* counter-clockwise from above */
    uint32_t neighbours[3]; /* across the edge from each corner to the next, or PB_NO_FACE */
    uint32_t face;          /* of the baked mesh that it is part of */
    uint32_t component;
} pb_mesh_triangle;

/* Returns false past the last triangle. */
PB_API bool pb_mesh_table_triangle(const pb_mesh_table *table, uint32_t index,
                                   pb_mesh_triangle *triangle);

#define PB_ARRIVED 3

/* Sets *edge to the edge, 0 to 2, by which to leave the triangle `from`, or to PB_ARRIVED. A
 * triangle past the last is PB_OUT_OF_BOUNDS. Moves never loop, and take no link. */
PB_API pb_outcome pb_mesh_table_move(const pb_mesh_table *table, uint32_t from, uint32_t to,
                                     unsigned *edge);

/* Writes the first `capacity` triangles of the corridor, both ends included. The answer's length is
 * that of the whole corridor, and its cost is the number of edges crossed. */
PB_API pb_answer pb_mesh_table_corridor(const pb_mesh_table *table, uint32_t from, uint32_t to,
                                        uint32_t *triangles, size_t capacity);

/* Locates both ends, and writes the first `capacity` points of the path between them. The
 * answer's length and cost are those of the whole path, so a length above `capacity`
 * means that it was cut. In 3D a path also has a point wherever its slope changes. */
PB_API pb_answer pb_mesh_table_path(const pb_mesh_table *table, pb_point from, pb_point to,
                                    double snap, pb_point *points, size_t capacity);

/* For two points that follow each other in a path: the number of the link that it takes between
 * them, or PB_NO_LINK if it walks. It takes time in proportion to the mesh's links. */
PB_API uint32_t pb_mesh_table_link_between(const pb_mesh_table *table, pb_point from, pb_point to);

#ifdef __cplusplus
}
#endif
#endif
