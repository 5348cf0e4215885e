/* Turns the rows of an edge list, of links, of forbidden moves or of edits into arcs. */
#ifndef PB_FORMATS_GRAPH_ARC_ROWS_H
#define PB_FORMATS_GRAPH_ARC_ROWS_H

#include "formats/graph/arc_columns.h"

typedef struct pb_arc_rows {
    pb_list arcs;  /* pb_arc; an edit that blocks costs infinity */
    pb_list lines; /* uint64_t: each arc's, but for an edge list */
    pb_arc_columns columns;

    const pb_csv *csv;
    pb_arc_list_kind kind;
    bool takes_options;
    const char *directions;
    pb_list ways;   /* uint8_t, by arc: what its row says of it */
    unsigned seen;  /* a bit for each such value */
    unsigned codes; /* a bit for each family of codes that the direction's column has shown */
    uint64_t letter_line;
} pb_arc_rows;

/* Call while the header is the current row. Free `rows` also on failure. */
pb_status pb_arc_rows_start(pb_arc_rows *rows, const pb_csv_table *table, pb_arc_list_kind kind,
                            pb_column_choice *choice, pb_error *error);

/* Takes the current row, which has these ends. */
pb_status pb_arc_rows_add(pb_arc_rows *rows, pb_site from, pb_site to, pb_error *error);

/* Completes `arcs` and `lines`, as a row's meaning may depend on later ones. */
pb_status pb_arc_rows_finish(pb_arc_rows *rows, pb_error *error);

void pb_arc_rows_free(pb_arc_rows *rows); /* takes an all-zero one too */

#endif
