/* CSV files of links, of forbidden moves and of edited arcs. */
#ifndef PB_FORMATS_QUERY_MOVE_LIST_H
#define PB_FORMATS_QUERY_MOVE_LIST_H

#include "formats/graph/arc_rows.h"

/* Reads the rows of any `kind` but edges. A NULL path gives none. `rows` starts as all zero, and
 * its owner frees it, also on failure. */
pb_status pb_read_move_list(const char *path, const pb_layout *layout, pb_arc_list_kind kind,
                            pb_column_choice *choice, pb_arc_rows *rows, pb_error *error);

#endif
