/* Queries from files, streamed in bounded memory. A reader belongs to one thread at a time. Nothing
 * depends on the locale. */
#ifndef PATHBAKE_QUERY_FILE_H
#define PATHBAKE_QUERY_FILE_H

#include <pathbake/point.h>
#include <pathbake/query.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A place as it was written, which may lie off the map. On a graph x is the node's id; if nodes
 * have names, x is the site, or z is not 0 and there is no such node. With
 * a layout in metres or a mesh's, the numbers count billionths, so that a place is written back as
 * it was given. With a router's layout, read it by pb_place_point. */
typedef struct pb_place {
    int64_t x, y, z;
} pb_place;

static inline pb_point pb_place_point(pb_place place) {
    pb_point point;
    memcpy(&point, &place, sizeof point);
    return point;
}

/* The numbers in a place: 1 for a node, 2 for a cell or a point, and 3 on a 3D mesh. */
PB_API size_t pb_place_axes(const pb_layout *layout);

#define PB_PLACE_METRE 1e9

/* The outcome of a query that has a place without a site, or PB_FOUND if both have one. A solver
 * calls all of those out of bounds, but a place in a hole of a mesh is blocked. */
PB_API pb_outcome pb_place_outcome(const pb_layout *layout, pb_place from, pb_place to);

/* What a file says of a query's answer. */
typedef enum pb_expectation {
    PB_EXPECT_NOTHING = 0, /* no length is given, or a scenario's 0 between two different places */
    PB_EXPECT_COST = 1,
    PB_EXPECT_NO_PATH =
        2, /* any outcome but PB_FOUND: an infinite cost, or a status that says so */
} pb_expectation;

typedef struct pb_query_row {
    pb_query query; /* PB_NO_SITE for a place that is out of bounds */
    pb_place from, to;
    uint64_t line; /* in the file, from 1 */
    pb_expectation expectation;
    /* 0, unless pb_solve_file's check finds fault with a path that the row holds: then one of the
     * two below, or the number from 1 of its first illegal step. */
    uint32_t path_fault;
    double expected;  /* with PB_EXPECT_COST: the cost in map units... */
    double tolerance; /* ...and how far its written precision lets a right answer lie from it */
} pb_query_row;

#define PB_PATH_FAULT_ENDS UINT32_MAX       /* it does not lead from `from` to `to` */
#define PB_PATH_FAULT_COST (UINT32_MAX - 1) /* its steps do not add up to `expected` */

typedef struct pb_query_reader pb_query_reader;

/* Opens a Moving AI scenario (.scen), or a CSV with from_x,from_y,to_x,to_y (from,to for a graph)
 * and perhaps a `cost` or `length` to expect. With any other name, such as a pipe's, the content
 * tells which. Keeps no pointer to `path` or `layout`; *reader is NULL on failure.
 * Returns PB_ERR_PATH, PB_ERR_SYSTEM, PB_ERR_FORMAT, PB_ERR_LIMIT or PB_ERR_MEMORY. */
PB_API pb_status pb_query_reader_open(const char *path, const pb_layout *layout,
                                      pb_query_reader **reader, pb_error *error);

/* Reads up to `capacity` rows; *count is below that only at the end of the file or on failure.
 * Fails as opening does, naming the line of a bad row. *count then holds the good rows before it,
 * and the reader can only be closed. */
PB_API pb_status pb_query_reader_read(pb_query_reader *reader, pb_query_row *rows, size_t capacity,
                                      size_t *count, pb_error *error);

PB_API void pb_query_reader_close(pb_query_reader *reader); /* takes NULL too */

/* Whether an answer agrees with its row. A row that expects nothing agrees with any answer but
 * PB_BAD_TABLE. So does a scenario's length 0 between different places, which may mean unreachable
 * or not computed. Length 0 from a place to itself also agrees with that place being blocked. */
PB_API bool pb_answer_matches(const pb_query_row *row, const pb_answer *answer);

#ifdef __cplusplus
}
#endif
#endif
