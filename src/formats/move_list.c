/* Reads CSV files of links and of forbidden moves. */
#include "formats/move_list.h"

#include "formats/map_source.h"
#include "formats/places.h"

static pb_status read_move(pb_csv_table *table, const pb_layout *layout, bool priced, pb_arc *arc,
                           pb_error *error) {
    pb_text *text = table->csv.text;
    pb_place from, to;
    pb_status status = pb_read_places(table, layout, &from, &to, error);
    if (status == PB_OK)
        status = pb_find_site(text, layout, from, &arc->from, error);
    if (status == PB_OK)
        status = pb_find_site(text, layout, to, &arc->to, error);
    if (status != PB_OK || !priced)
        return status;
    return pb_read_arc_cost(text, pb_csv_table_field(table, table->column_count - 1), &arc->cost,
                            error);
}

static pb_status add_move(pb_csv_table *table, const pb_layout *layout, bool priced,
                          pb_move_list *list, pb_error *error) {
    pb_arc arc = {0};
    pb_status status = read_move(table, layout, priced, &arc, error);
    if (status != PB_OK)
        return status;
    void *move = pb_list_extend(&list->moves, 1, priced ? sizeof(pb_arc) : sizeof(pb_query));
    uint64_t *line = pb_list_extend(&list->lines, 1, sizeof *line);
    if (!move || !line)
        return pb_fail_memory(error);
    if (priced)
        *(pb_arc *)move = arc;
    else
        *(pb_query *)move = (pb_query){arc.from, arc.to};
    *line = table->csv.line;
    return PB_OK;
}

pb_status pb_read_move_list(const char *path, const pb_layout *layout, bool priced,
                            pb_move_list *list, pb_error *error) {
    if (!path)
        return PB_OK;
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_place_columns(layout, columns);
    if (priced)
        columns[count++] = (pb_column){"cost", "weight", false};
    pb_text text;
    pb_csv_table table = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_csv_table_open(&table, &text, columns, count, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&table, &found, error);
        if (found)
            status = add_move(&table, layout, priced, list, error);
    }
    pb_csv_close(&table.csv);
    pb_text_close(&text);
    return status;
}

void pb_move_list_free(pb_move_list *list) {
    free(list->moves.items);
    free(list->lines.items);
}
