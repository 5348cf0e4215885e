/* Splits lines into CSV fields in a build without libcsv, as csv_rows.c has libcsv do it. */
#ifndef PB_TEXT_CSV_SPLITTER_H
#define PB_TEXT_CSV_SPLITTER_H

#include <pathbake/status.h>

#include "base/list.h"
#include "text/span.h"

typedef struct pb_splitter {
    char delimiter;
    bool in_quotes; /* the last line ended inside a field, so the row goes on */
    size_t field_start;
} pb_splitter;

/* Appends the line's unquoted text to `bytes`, and to `spans` a pb_span for each field that ends,
 * which has only its size. Blanks around a field may stay. Returns PB_ERR_MEMORY, or PB_ERR_FORMAT
 * for a stray quote in a row of several lines. */
pb_status pb_split_line(pb_splitter *splitter, pb_span line, pb_list *bytes, pb_list *spans);

#endif
