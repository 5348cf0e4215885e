/* What the library itself may ask of a query reader, beyond <pathbake/query_file.h>. */
#ifndef PB_FORMATS_QUERY_READER_H
#define PB_FORMATS_QUERY_READER_H

#include <pathbake/query_file.h>

#include "formats/text.h"

/* About how many rows follow those that have been read, by the file's size; 0 for a pipe. */
uint64_t pb_query_reader_guess_rest(const pb_query_reader *reader, uint64_t rows_read);

/* What follows is shared with the reader of any-angle queries. */

/* As pb_text_open. The name tells a scenario from a CSV, or else the content does. */
pb_status pb_open_queries(pb_text *text, const char *path, bool *is_scenario, pb_error *error);

/* Reads a length that is not negative, and raises *file_decimals to its own. */
pb_status pb_read_length(pb_text *text, pb_span word, const char *what, pb_number *length,
                         int *file_decimals, pb_error *error);

/* How far a right answer may lie from a length; answers that are not `exact` have some more. */
double pb_length_tolerance(const pb_number *length, int file_decimals, bool exact);

/* Whether a `status` column says that there is no path. */
bool pb_says_no_path(pb_span status);

#endif
