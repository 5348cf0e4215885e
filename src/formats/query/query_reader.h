/* What the library itself may ask of a query reader, beyond <pathbake/query_file.h>. */
#ifndef PB_FORMATS_QUERY_QUERY_READER_H
#define PB_FORMATS_QUERY_QUERY_READER_H

#include <pathbake/engine.h>
#include <pathbake/query_file.h>

#include "text/text.h"

/* As pb_query_reader_read, with the same rows and errors, on all of a run's workers. A failure
 * fails the run. */
pb_status pb_query_reader_read_shared(pb_worker *worker, pb_query_reader *reader,
                                      pb_query_row *rows, size_t capacity, size_t *count);

/* About how many rows follow those that have been read, by the file's size; 0 for a pipe. */
uint64_t pb_query_reader_guess_rest(const pb_query_reader *reader, uint64_t rows_read);

/* Whether the file has lengths to check answers against: a scenario, or a CSV with that column. */
bool pb_query_reader_has_costs(const pb_query_reader *reader);

/* Whether it is a CSV with a `path` column. If so, the rows that are read after the second call go
 * to `judge` with that field, once the rest of them is set. */
typedef pb_status pb_path_judge(const void *context, const pb_text *text, pb_span path,
                                pb_query_row *row, pb_error *error);
bool pb_query_reader_has_paths(const pb_query_reader *reader);
void pb_query_reader_judge_paths(pb_query_reader *reader, pb_path_judge *judge,
                                 const void *context);

/* Sets what a scenario's length says of a row that has its places. `decimals`, the most that any
 * length in the file has had, starts at 0. */
pb_status pb_read_scenario_length(pb_text *text, pb_span word, int *decimals, pb_query_row *row,
                                  pb_error *error);

#endif
