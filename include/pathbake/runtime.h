/* Queries on a baked path table: all that a game needs, in libpathbake-runtime.
 *
 * The runtime needs libc alone, allocates nothing and reads the table in place. An open table never
 * changes, so any number of threads may query it at once. No bytes, however damaged, make a query
 * crash or loop. */
#ifndef PATHBAKE_RUNTIME_H
#define PATHBAKE_RUNTIME_H

#include <pathbake/rules.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Room for an open table. Its content is private. */
typedef struct pb_table {
    uint64_t opaque[128];
} pb_table;

enum {
    /* Check the header alone, so that opening takes constant time and reads only what queries
     * touch. Damage elsewhere may then give wrong answers or PB_BAD_TABLE. */
    PB_TABLE_UNCHECKED = 1,
    /* Give costs in metres, as if the map had been read that way; see placement.h for places.
     * Opening returns PB_ERR_ARGUMENT if the map has no placement. */
    PB_TABLE_IN_METRES = 2,
};

/* Opens the table in `bytes`, which may have any alignment and must stay unchanged while the table
 * is in use. `flags` is 0, or any of the above. Returns PB_ERR_FORMAT if it is not a table,
 * PB_ERR_DAMAGED or PB_ERR_VERSION. */
PB_API pb_status pb_table_open_memory(pb_table *table, const void *bytes, size_t size,
                                      unsigned flags, pb_error *error);

/* Maps the file and opens it; also returns PB_ERR_PATH or PB_ERR_SYSTEM. While it is open the file
 * may be replaced, as a bake does, but not rewritten in place. */
PB_API pb_status pb_table_open(pb_table *table, const char *path, unsigned flags, pb_error *error);

/* Releases the file's mapping. Harmless after a failed open, or a second time. */
PB_API void pb_table_close(pb_table *table);

/* Whether the file starts as a table does, whatever its name. */
PB_API bool pb_is_table_file(const char *path);

/* Valid until the table is closed. */
PB_API const pb_layout *pb_table_layout(const pb_table *table);

typedef struct pb_table_info {
    size_t size;
    uint32_t version;    /* of the file format */
    uint32_t row_coding; /* as docs/formats.md numbers them */
    uint64_t runs;
    uint64_t bytes;
} pb_table_info;

/* Describes the table and its map. Either pointer may be NULL. */
PB_API void pb_table_describe(const pb_table *table, pb_table_info *info, pb_map_info *map_info);

/* PB_FOUND if there is a path, or why not. It does not walk the path. */
PB_API pb_outcome pb_table_reach(const pb_table *table, pb_site from, pb_site to);

/* Sets *next to the site after `from` on a shortest path: `to` itself on arrival, and PB_NO_SITE
 * without a path. */
PB_API pb_outcome pb_table_next(const pb_table *table, pb_site from, pb_site to, pb_site *next);

/* Walks a shortest path and writes its first `capacity` sites, from `from` on. The answer's length
 * and cost are those of the whole path, so a length above `capacity` means that it was cut. */
PB_API pb_answer pb_table_path(const pb_table *table, pb_site from, pb_site to, pb_site *sites,
                               size_t capacity);

/* The cost of a shortest path in map units, or infinity. It walks the path. */
PB_API double pb_table_cost(const pb_table *table, pb_site from, pb_site to);

/* As pb_table_path for each query, but faster: it walks several paths at once to hide the wait for
 * memory. Path i goes to sites + i * capacity. With a capacity of 0, `sites` may be NULL. */
PB_API void pb_table_paths(const pb_table *table, const pb_query *queries, size_t count,
                           pb_answer *answers, pb_site *sites, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
