/* Streams a file of queries through a solver or a router. */
#ifndef PB_SOLVE_STREAM_H
#define PB_SOLVE_STREAM_H

#include <pathbake/solver.h>

#include "formats/query/result_writer.h"
#include "solve/path_check.h"
#include "solve/runner.h"

/* Rows that are read at once. `queries` has a pb_query for each, or with a layout of points a
 * pb_route_query. */
typedef struct pb_window {
    pb_query_row *rows;
    void *queries;
    size_t count;
    bool full;        /* more may follow */
    uint32_t batches; /* that it is expected to be cut into, at any thread count */
} pb_window;

/* What answers the queries. Its calls may add to the report what only they know. */
typedef struct pb_answerer {
    void *owner;
    pb_runner *runner;
    const pb_layout *layout;
    pb_result_options fields;
    pb_path_check path_check; /* what the paths in a file are walked on */
    bool builds_paths;
    double bound; /* a right cost is at most this many times the file's */
    /* Or NULL: sees each window whole, before any of it is answered. */
    pb_status (*plan)(void *owner, const pb_window *window, pb_solve_report *report,
                      pb_error *error);
    /* Runs a batch, which fills `answers` and the runner's records. */
    pb_status (*answer)(void *owner, const void *queries, size_t count, pb_batch_part part,
                        pb_answer *answers, pb_solve_report *report, pb_error *error);
} pb_answerer;

/* As pb_solve_file, but `report` must be whole and zeroed. */
pb_status pb_stream_file(const pb_answerer *answerer, const char *path,
                         const pb_solve_file_options *options, pb_solve_report *report,
                         pb_error *error);

#endif
