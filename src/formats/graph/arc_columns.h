/* Which columns of a list of arcs give their costs and directions. What is in doubt is refused. */
#ifndef PB_FORMATS_GRAPH_ARC_COLUMNS_H
#define PB_FORMATS_GRAPH_ARC_COLUMNS_H

#include <pathbake/map_file.h>

#include "formats/graph/column_names.h"
#include "text/csv_table.h"

typedef enum pb_arc_list_kind { PB_EDGES, PB_LINKS, PB_FORBIDDEN, PB_EDITED_ARCS } pb_arc_list_kind;

/* The options serve a map's edges, links and forbidden moves: each file that has the column. */
typedef struct pb_column_choice {
    const pb_read_options *options;
    bool found_cost, found_direction, found_values;
} pb_column_choice;

/* Positions among the fields; SIZE_MAX where the file has no such column. */
typedef struct pb_arc_columns {
    size_t cost, reverse_cost, direction;
    pb_column_role direction_role;
    pb_quote direction_name;
} pb_arc_columns;

/* Call while the header is the current row. `choice` is NULL for a file that takes no options. */
pb_status pb_choose_arc_columns(const pb_csv_table *table, pb_arc_list_kind kind,
                                pb_column_choice *choice, pb_arc_columns *columns, pb_error *error);

/* Call after the last file: fails if an option found no column. */
pb_status pb_check_column_choice(const char *path, const pb_column_choice *choice, pb_error *error);

#endif
