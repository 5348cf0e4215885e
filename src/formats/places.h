/* The columns that name two places, which files of queries, results, links and moves share. */
#ifndef PB_FORMATS_PLACES_H
#define PB_FORMATS_PLACES_H

#include <pathbake/query_file.h>

#include "formats/csv_table.h"

/* Stores from_x,from_y,to_x,to_y, or from,to for a graph, and returns how many that is. */
size_t pb_place_columns(const pb_layout *layout, pb_column columns[4]);

/* Reads a place from the current row: x in this column and y in the next, or a node. */
pb_status pb_read_place(pb_csv_table *table, const pb_layout *layout, size_t column,
                        pb_place *place, pb_error *error);

/* Reads the current row of a table whose first columns are those of pb_place_columns. */
pb_status pb_read_places(pb_csv_table *table, const pb_layout *layout, pb_place *from, pb_place *to,
                         pb_error *error);

/* Fails at the current line if the place is outside the map. */
pb_status pb_find_site(const pb_text *text, const pb_layout *layout, pb_place place, pb_site *site,
                       pb_error *error);

/* Writes one of a place's numbers in at most PB_PLACE_TEXT_SIZE / 2 bytes, and returns the end. */
char *pb_put_metres(char *out, int64_t nanometres);
static inline char *pb_put_coordinate(const pb_layout *layout, char *out, int64_t value) {
    return layout->in_metres ? pb_put_metres(out, value) : pb_put_integer(out, value);
}

#endif
