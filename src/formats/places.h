/* The columns that name two places, which files of queries, results, links and moves share. */
#ifndef PB_FORMATS_PLACES_H
#define PB_FORMATS_PLACES_H

#include <pathbake/query_file.h>

#include "formats/csv_table.h"

/* Stores from_x,from_y,to_x,to_y, or from,to for a graph, and returns how many that is. */
size_t pb_place_columns(const pb_layout *layout, pb_column columns[4]);

/* Reads the current row of a table whose first columns are those above. */
pb_status pb_read_places(pb_csv_table *table, const pb_layout *layout, pb_place *from, pb_place *to,
                         pb_error *error);

/* Fails at the current line if the place is outside the map. */
pb_status pb_find_site(const pb_text *text, const pb_layout *layout, pb_place place, pb_site *site,
                       pb_error *error);

static inline pb_site pb_place_site(const pb_layout *layout, pb_place place) {
    return layout->kind == PB_MAP_GRID ? pb_cell_site(layout, place.x, place.y)
                                       : pb_node_site(layout, place.x);
}

#endif
