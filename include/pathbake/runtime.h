/* Queries on a baked path table: all that a game needs, in libpathbake-runtime.
 *
 * The runtime needs libc alone, and a query allocates nothing. An open table never changes, so any
 * number of threads may query it at once. No bytes, however damaged, make a query crash or loop. */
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
    /* Check the header alone. Damage elsewhere may then give wrong answers or PB_BAD_TABLE. */
    PB_TABLE_UNCHECKED = 1,
    /* Give costs in metres, as if the map had been read that way; see placement.h for places.
     * Opening returns PB_ERR_ARGUMENT if the map has no placement. */
    PB_TABLE_IN_METRES = 2,
    /* Map the file instead of reading it, so that processes share it. With PB_TABLE_UNCHECKED too,
     * opening takes constant time. While it is open the file may be replaced, as a bake does; if it
     * is rewritten in place, queries give wrong answers or crash. */
    PB_TABLE_MAPPED = 4,
};

/* Opens the table in `bytes`, which may have any alignment and must stay unchanged while the table
 * is in use. `flags` is 0, or any of the above. Returns PB_ERR_FORMAT if it is not a table,
 * PB_ERR_DAMAGED or PB_ERR_VERSION. */
PB_API pb_status pb_table_open_memory(pb_table *table, const void *bytes, size_t size,
                                      unsigned flags, pb_error *error);

/* Reads the file into memory and opens it, so that nothing that then happens to the file changes
 * the table. Also returns PB_ERR_PATH, PB_ERR_MEMORY or PB_ERR_SYSTEM. */
PB_API pb_status pb_table_open(pb_table *table, const char *path, unsigned flags, pb_error *error);

/* Releases the table's memory. Harmless after a failed open, or a second time. */
PB_API void pb_table_close(pb_table *table);

/* Whether the file starts as a table does, whatever its name. */
PB_API bool pb_is_table_file(const char *path);

/* Valid until the table is closed. */
PB_API const pb_layout *pb_table_layout(const pb_table *table);

/* How a table finds its paths. Every method is exact. */
typedef enum pb_table_method {
    PB_TABLE_AUTO = 0,    /* for a bake to choose */
    PB_TABLE_MOVES = 1,   /* the first move between every pair: the quickest single step */
    PB_TABLE_CORNERS = 2, /* hub labels on a uniform grid's corners: the quickest whole paths */
    PB_TABLE_CUTS = 3,    /* labels over a nested dissection: any map, and the quickest costs */
} pb_table_method;

/* "auto", "moves", "corners" or "cuts"; NULL past the last. */
PB_API const char *pb_table_method_name(pb_table_method method);

typedef struct pb_table_info {
    size_t size;
    uint32_t version;    /* of the file format */
    uint32_t row_coding; /* as docs/formats.md numbers them */
    uint64_t runs;       /* of first moves; 0 by the other methods */
    uint64_t bytes;
    pb_table_method method;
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

/* As pb_table_path for each query, and faster, since the waits for memory overlap. Path i goes to
 * sites + i * capacity. With a capacity of 0, `sites` may be NULL. */
PB_API void pb_table_paths(const pb_table *table, const pb_query *queries, size_t count,
                           pb_answer *answers, pb_site *sites, size_t capacity);

/* As pb_table_path, but the sites, and the length that counts them, are only the path's ends, the
 * cells where it turns, and both ends of each link. On a graph, that is every node. */
PB_API pb_answer pb_table_turns(const pb_table *table, pb_site from, pb_site to, pb_site *sites,
                                size_t capacity);

/* The cost of a shortest path in map units, or infinity. */
PB_API double pb_table_cost(const pb_table *table, pb_site from, pb_site to);

/* As pb_table_cost, and faster: for each query, and from each of `count` sites to one. */
PB_API void pb_table_costs(const pb_table *table, const pb_query *queries, size_t count,
                           double *costs);
PB_API void pb_table_costs_to(const pb_table *table, const pb_site *from, size_t count, pb_site to,
                              double *costs);

/* A unit's place on its path. It holds the next twenty or so straight legs, and asks the table
 * again only after those. It has no pointers, so it may be copied, and needs no closing. */
typedef struct pb_cursor {
    uint32_t opaque[32];
} pb_cursor;

/* Puts the cursor at `from`. Returns PB_FOUND if there is a path, or why not. */
PB_API pb_outcome pb_cursor_start(pb_cursor *cursor, const pb_table *table, pb_site from,
                                  pb_site to);

/* Takes a step of a shortest path, on the same table, and returns the site that it reaches: last
 * of all the goal, and after that, or without a path, PB_NO_SITE. */
PB_API pb_site pb_cursor_next(pb_cursor *cursor, const pb_table *table);

/* As pb_cursor_next for each cursor. */
PB_API void pb_cursors_next(pb_cursor *cursors, size_t count, const pb_table *table,
                            pb_site *sites);

#ifdef __cplusplus
}
#endif
#endif
