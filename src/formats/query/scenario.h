/* The rows of a Moving AI scenario. */
#ifndef PB_FORMATS_QUERY_SCENARIO_H
#define PB_FORMATS_QUERY_SCENARIO_H

#include <pathbake/query_file.h>

#include "text/text.h"

/* Looks ahead, to tell whether a file of unknown name starts as a scenario does. */
pb_status pb_scenario_detect(pb_text *text, bool *is_scenario, pb_error *error);

/* Reads the header, if any, and finds how many columns the rows have: 9, or 7 in the old form. */
pb_status pb_scenario_open(pb_text *text, size_t *columns, pb_error *error);

/* Reads the next row's line and places, and gives its length as written, or NULL bytes after the
 * last row. */
pb_status pb_scenario_next(pb_text *text, const pb_layout *layout, size_t columns,
                           pb_query_row *row, pb_span *length, pb_error *error);

/* Writes the map that the file's first row names, without its folders; empty if there is none. */
pb_status pb_scenario_map_name(const char *path, char *name, size_t size, pb_error *error);

#endif
