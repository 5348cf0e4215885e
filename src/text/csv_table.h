/* A CSV file whose header names its columns. */
#ifndef PB_TEXT_CSV_TABLE_H
#define PB_TEXT_CSV_TABLE_H

#include "text/csv_rows.h"

#define PB_MAX_COLUMNS 9

/* A name matches in any case, and whatever its spaces and punctuation: "From X" is from_x. */
typedef struct pb_column {
    const char *name;
    const char *alias; /* used if no column has the name; may be NULL */
    bool optional;
} pb_column;

bool pb_csv_is_named(pb_span field, const char *name);

/* The current row's first field from `start` on that has this name, or SIZE_MAX. */
size_t pb_csv_find_field(const pb_csv *csv, const char *name, size_t start);

typedef struct pb_csv_table {
    pb_csv csv;
    pb_column columns[PB_MAX_COLUMNS];
    size_t column_count;
    size_t position[PB_MAX_COLUMNS]; /* among the fields; SIZE_MAX if absent */
    size_t width;                    /* fields in the header */
} pb_csv_table;

/* Finds the header, and with it the delimiter. Close `table->csv` whether or not this succeeds. */
pb_status pb_csv_table_open(pb_csv_table *table, pb_text *text, const pb_column *columns,
                            size_t column_count, pb_error *error);

/* The same for a file without one. `header` has two names or more, parted by commas, and among them
 * those of `columns`. It becomes the current row. */
pb_status pb_csv_table_open_headless(pb_csv_table *table, pb_text *text, const char *header,
                                     const pb_column *columns, size_t column_count,
                                     pb_error *error);

/* Moves to the next row of data, past blank rows, comments and repeats of the header. */
pb_status pb_csv_table_next(pb_csv_table *table, bool *found, pb_error *error);

static inline bool pb_csv_table_has(const pb_csv_table *table, size_t column) {
    return table->position[column] != SIZE_MAX;
}

/* Empty if the file lacks the column, or the row stops short of it. */
static inline pb_span pb_csv_table_field(const pb_csv_table *table, size_t column) {
    return pb_csv_field(&table->csv, table->position[column]);
}

#endif
