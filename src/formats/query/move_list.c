/* Reads CSV files of links, of forbidden moves and of edited arcs. */
#include "formats/query/move_list.h"

#include <pathbake/placement.h>

#include "formats/query/places.h"

static pb_status add_row(pb_csv_table *table, const pb_layout *layout, pb_arc_rows *rows,
                         pb_error *error) {
    pb_place from, to;
    pb_query ends;
    pb_status status = pb_read_places(table, layout, &from, &to, error);
    if (status == PB_OK)
        status = pb_find_site(table->csv.text, layout, from, &ends.from, error);
    if (status == PB_OK)
        status = pb_find_site(table->csv.text, layout, to, &ends.to, error);
    return status == PB_OK ? pb_arc_rows_add(rows, ends.from, ends.to, error) : status;
}

pb_status pb_read_move_list(const char *path, const pb_layout *layout, pb_arc_list_kind kind,
                            pb_column_choice *choice, pb_arc_rows *rows, pb_error *error) {
    if (!path)
        return PB_OK;
    pb_layout cells = pb_layout_of_cells(layout); /* which a link joins, whatever the agent */
    layout = kind == PB_LINKS ? &cells : layout;
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_query_columns(layout, columns);
    pb_text text;
    pb_csv_table table = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_csv_table_open(&table, &text, columns, count, error);
    if (status == PB_OK)
        status = pb_arc_rows_start(rows, &table, kind, choice, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&table, &found, error);
        if (found)
            status = add_row(&table, layout, rows, error);
    }
    if (status == PB_OK)
        status = pb_arc_rows_finish(rows, error);
    pb_csv_close(&table.csv);
    pb_text_close(&text);
    return status;
}
