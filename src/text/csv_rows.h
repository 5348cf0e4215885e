/* The rows and fields of a CSV file, through libcsv. */
#ifndef PB_TEXT_CSV_ROWS_H
#define PB_TEXT_CSV_ROWS_H

#include <csv.h>

#include "base/list.h"
#include "text/text.h"

typedef struct pb_csv {
    pb_text *text;
    /* The delimiters that the file may use, the likeliest first: one if a `sep=` line names it. */
    char candidates[8];
    /* The current row's trimmed fields, valid until the next. There are none after the last row. */
    const pb_span *fields;
    size_t count;
    uint64_t line; /* on which the row starts */

    struct csv_parser parser;
    pb_list bytes, spans;
    bool row_ended, out_of_memory;
} pb_csv;

/* Starts at the top of `text`, which it borrows. It may be closed whether or not this succeeds. */
pb_status pb_csv_open(pb_csv *csv, pb_text *text, pb_error *error);
void pb_csv_close(pb_csv *csv); /* takes an all-zero one too */

/* One with the same delimiter, for an excerpt of the same file. */
pb_csv pb_csv_for_excerpt(pb_csv *csv, pb_text *excerpt);

void pb_csv_use_delimiter(pb_csv *csv, char delimiter);

/* Reads the next row. A blank line is a row of one empty field. */
pb_status pb_csv_next(pb_csv *csv, pb_error *error);

/* Empty if the row stops short of it. */
static inline pb_span pb_csv_field(const pb_csv *csv, size_t position) {
    return position < csv->count ? csv->fields[position] : pb_span_of("");
}

/* The number of fields up to the last that is not empty. */
size_t pb_csv_filled(const pb_csv *csv);

/* Whether the row starts with '#', other than as a spreadsheet's error such as #N/A. */
bool pb_csv_is_comment(const pb_csv *csv);

#endif
