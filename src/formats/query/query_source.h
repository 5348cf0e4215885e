/* A scenario or a CSV of queries: what reading it for sites and reading it for points share. */
#ifndef PB_FORMATS_QUERY_QUERY_SOURCE_H
#define PB_FORMATS_QUERY_QUERY_SOURCE_H

#include <pathbake/query_file.h>

#include "text/csv_table.h"

/* Reads one row of `reader`'s own type. */
typedef pb_status pb_query_row_fn(void *reader, void *row, bool *found, pb_error *error);

/* Starts as all zero but for the first three. Close it whether or not it opens. */
typedef struct pb_query_source {
    pb_query_row_fn *next;
    void *reader;
    size_t axes; /* of a place; the table's columns are two places, the cost and the status */
    pb_text text;
    size_t scenario_columns; /* 0 for a CSV */
    pb_csv_table table;
    int decimals; /* the most that any length has had */
    bool failed;
} pb_query_source;

/* The name tells a scenario from a CSV, or else the content does. `layout` is NULL for points.
 * `spare` is room for one row, since the first rows are read ahead. */
pb_status pb_query_source_open(pb_query_source *source, const char *path, const pb_layout *layout,
                               void *spare, pb_error *error);
void pb_query_source_close(pb_query_source *source);

pb_status pb_query_source_read(pb_query_source *source, void *rows, size_t row_size,
                               size_t capacity, size_t *count, pb_error *error);

bool pb_query_source_has_lengths(const pb_query_source *source);

typedef struct pb_expected {
    pb_expectation kind;
    double cost, tolerance;
} pb_expected;

/* What the current row says of its answer. `scenario_length` is a scenario's word for it, and
 * `apart` is whether the row's places differ. */
pb_status pb_query_source_expect(pb_query_source *source, pb_span scenario_length, bool apart,
                                 pb_expected *expected, pb_error *error);

#endif
