/* Reads CSV files of edited cells or arcs. */
#include <pathbake/map_edit.h>

#include <math.h>
#include <pathbake/placement.h>

#include "formats/query/lists.h"
#include "formats/query/move_list.h"
#include "formats/query/places.h"

static pb_status read_cell(pb_csv_table *table, const pb_layout *layout, pb_site *site,
                           pb_error *error) {
    pb_text *text = table->csv.text;
    pb_place place;
    pb_status status = pb_read_place(table, layout, 0, &place, error);
    pb_layout cells = pb_layout_of_cells(layout);
    return status == PB_OK ? pb_find_site(text, &cells, place, site, error) : status;
}

/* An empty cost is refused, unlike a cost grid's: here it is more likely a row cut short. */
static pb_status read_cost(pb_text *text, pb_span word, double *cost, pb_error *error) {
    if (pb_span_is(word, "water")) {
        *cost = PB_WATER;
        return PB_OK;
    }
    pb_number number = {.value = INFINITY};
    if (!pb_span_is(word, "blocked") && (!pb_parse_number(word, &number) || number.value < 0))
        return pb_text_fail(text, error, "the cost is %s; write a number of 0 or more, or blocked",
                            pb_quoted(word).text);
    *cost = number.value;
    return pb_text_note_mark(text, word, &number, error);
}

static pb_status add_edit(pb_csv_table *table, const pb_layout *layout, pb_list *list,
                          pb_error *error) {
    pb_edit *edit = pb_list_extend(list, 1, sizeof *edit);
    if (!edit)
        return pb_fail_memory(error);
    edit->to = PB_NO_SITE;
    pb_status status = read_cell(table, layout, &edit->site, error);
    if (status != PB_OK)
        return status;
    status = read_cost(table->csv.text, pb_csv_table_field(table, table->column_count - 1),
                       &edit->cost, error);
    if (status == PB_OK && layout->in_metres &&
        edit->cost > 0) /* the file's cost is that of a metre */
        edit->cost *= layout->placement.cell_size;
    return status;
}

static pb_status read_cells(const char *path, const pb_layout *layout, pb_list *list,
                            pb_error *error) {
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_site_columns(layout, columns);
    columns[count++] = (pb_column){"cost", "weight", false};
    pb_text text;
    pb_csv_table table = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_csv_table_open(&table, &text, columns, count, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&table, &found, error);
        if (found)
            status = add_edit(&table, layout, list, error);
    }
    pb_csv_close(&table.csv);
    pb_text_close(&text);
    return status;
}

static pb_status read_arcs(const char *path, const pb_layout *layout, pb_list *list,
                           pb_error *error) {
    pb_arc_rows rows = {0};
    pb_status status = pb_read_move_list(path, layout, PB_EDITED_ARCS, NULL, &rows, error);
    const pb_arc *arcs = rows.arcs.items;
    for (size_t i = 0; status == PB_OK && i < rows.arcs.count; i++) {
        pb_edit *edit = pb_list_extend(list, 1, sizeof *edit);
        if (edit)
            *edit = (pb_edit){.site = arcs[i].from, .to = arcs[i].to, .cost = arcs[i].cost};
        else
            status = pb_fail_memory(error);
    }
    pb_arc_rows_free(&rows);
    return status;
}

pb_status pb_edits_read(const char *path, const pb_layout *layout, pb_edit **edits, size_t *count,
                        pb_error *error) {
    if (!path || !layout || !edits || !count)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the path, layout, edits and count must not be NULL");
    pb_list list = {0};
    pb_status status =
        (layout->kind == PB_MAP_GRID ? read_cells : read_arcs)(path, layout, &list, error);
    if (status != PB_OK) {
        free(list.items);
        list = (pb_list){0};
    }
    *edits = list.items;
    *count = list.count;
    return status;
}
