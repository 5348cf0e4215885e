/* Any-angle queries from files, and their results to files, streamed in bounded memory. Nothing
 * depends on the locale. */
#ifndef PATHBAKE_ROUTE_FILE_H
#define PATHBAKE_ROUTE_FILE_H

#include <pathbake/route.h>
#include <pathbake/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads "x,y" if `up` is PB_UP_FLAT, and otherwise "x,y,z". Returns PB_ERR_ARGUMENT. */
PB_API pb_status pb_parse_point(const char *text, pb_up up, pb_point *point, pb_error *error);

#define PB_POINT_TEXT_SIZE 100

/* Writes that form and a NUL, with the digits that give back the same point. Returns the length. */
PB_API size_t pb_format_point(pb_point point, pb_up up, char text[PB_POINT_TEXT_SIZE]);

/* As pb_query_row. */
typedef struct pb_route_row {
    pb_route_query query;
    uint64_t line;
    pb_expectation expectation;
    uint32_t reserved;
    double expected, tolerance;
} pb_route_row;

typedef struct pb_route_reader pb_route_reader;

/* These three are as those of a pb_query_reader. The file is a CSV with from_x,from_y,to_x,to_y,
 * from_z and to_z in 3D, and perhaps a `cost` or `length`; or, if flat, a scenario (.scen), whose
 * coordinates may be fractional or negative, and whose map's name and size are ignored. */
PB_API pb_status pb_route_reader_open(const char *path, pb_up up, pb_route_reader **reader,
                                      pb_error *error);
PB_API pb_status pb_route_reader_read(pb_route_reader *reader, pb_route_row *rows, size_t capacity,
                                      size_t *count, pb_error *error);
PB_API void pb_route_reader_close(pb_route_reader *reader);

/* Called on the thread that called pb_route_file, in the file's order. */
typedef void (*pb_route_mismatch_fn)(const pb_route_row *row, const pb_route *route, void *context);

typedef struct pb_route_file_options {
    size_t size;
    const char *results_path; /* a .csv or .jsonl to write, or NULL; with paths if they are kept */
    bool nodes;               /* write each query's nodes too, as `expansions` */
    /* Compare lengths with the file's. A path that is shorter, or missing, or there where the file
     * has none, is a mismatch; so is one that is longer by more than the share `max_excess`. */
    bool check;
    /* Negative, the default, means 0 for a router that is exact, and otherwise no limit. */
    double max_excess;
    pb_route_mismatch_fn on_mismatch; /* or NULL */
    void *mismatch_context;
} pb_route_file_options;

PB_API void pb_route_file_options_default(pb_route_file_options *options, size_t size);

typedef struct pb_route_report {
    size_t size;
    uint64_t queries, checked, mismatches;
    uint64_t outcomes[PB_OUTCOME_SLOTS]; /* how many queries had each pb_outcome */
    uint64_t nodes;
    /* The shares by which checked paths were longer than the file's: 0.01 is 1 %. A difference
     * within the file's written precision counts as none. NaN if no path was compared. */
    double mean_excess, worst_excess;
    uint64_t worst_line;
    double seconds; /* solving alone: without reading, checking or writing */
} pb_route_report;

/* As pb_solve_file, for a router. */
PB_API pb_status pb_route_file(pb_router *router, const char *queries_path,
                               const pb_route_file_options *options, pb_route_report *report,
                               pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
