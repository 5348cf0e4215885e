/* Reads CSV files of links and of forbidden moves. */
#include "formats/query/move_list.h"

#include "formats/graph/arc_ways.h"
#include "formats/query/places.h"

static pb_status add_move(pb_arc arc, uint64_t line, bool priced, pb_move_list *list,
                          pb_error *error) {
    void *move = pb_list_extend(&list->moves, 1, priced ? sizeof(pb_arc) : sizeof(pb_query));
    uint64_t *kept = pb_list_extend(&list->lines, 1, sizeof *kept);
    if (!move || !kept)
        return pb_fail_memory(error);
    if (priced)
        *(pb_arc *)move = arc;
    else
        *(pb_query *)move = (pb_query){arc.from, arc.to};
    *kept = line;
    return PB_OK;
}

static pb_status add_row(pb_csv_table *table, const pb_arc_ways *ways, const pb_layout *layout,
                         pb_move_list *list, pb_error *error) {
    pb_place from, to;
    pb_query ends;
    pb_arc arcs[2];
    size_t count = 0;
    pb_status status = pb_read_places(table, layout, &from, &to, error);
    if (status == PB_OK)
        status = pb_find_site(table->csv.text, layout, from, &ends.from, error);
    if (status == PB_OK)
        status = pb_find_site(table->csv.text, layout, to, &ends.to, error);
    if (status == PB_OK)
        status = pb_read_arcs(table, ways, ends.from, ends.to, arcs, &count, error);
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = add_move(arcs[i], table->csv.line, ways->cost != SIZE_MAX, list, error);
    return status;
}

pb_status pb_read_move_list(const char *path, const pb_layout *layout, bool priced,
                            pb_move_list *list, pb_error *error) {
    if (!path)
        return PB_OK;
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_place_columns(pb_place_axes(layout), columns);
    if (priced)
        columns[count++] = (pb_column){"cost", "weight", false};
    pb_text text;
    pb_arc_ways ways;
    pb_csv_table table = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_csv_table_open(&table, &text, columns, count, error);
    if (status == PB_OK)
        status =
            pb_find_arc_ways(&table, priced ? table.position[count - 1] : SIZE_MAX, &ways, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&table, &found, error);
        if (found)
            status = add_row(&table, &ways, layout, list, error);
    }
    pb_csv_close(&table.csv);
    pb_text_close(&text);
    return status;
}

void pb_move_list_free(pb_move_list *list) {
    free(list->moves.items);
    free(list->lines.items);
}
