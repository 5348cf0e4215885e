/* Writes what the search for blockers found as CSV: the bridges' cells, and then the others. */
#include <math.h>

#include "flood/blockers/bridging.h"
#include "formats/query/blocker_writer.h"
#include "formats/query/places.h"
#include "text/writer.h"

static void put_row(pb_json *rows, const pb_blockers *blockers, pb_site cell,
                    const pb_bridge *bridge) {
    const pb_layout *layout = &blockers->layout;
    const pb_bridge *first = blockers->bridges.items;
    pb_json_begin_object(rows, NULL);
    char *out = pb_json_begin_value(rows, NULL);
    pb_json_end_value(rows, out + pb_format_place(layout, pb_site_place(layout, cell), out));
    pb_json_number(rows, NULL, bridge ? (double)(bridge - first + 1) : NAN);
    pb_json_number(rows, NULL, bridge ? bridge->cost : NAN);
    out = pb_json_begin_value(rows, NULL); /* where there was no path, the saving is inf */
    pb_json_end_value(rows, out + (bridge ? pb_format_cost(bridge->saving, out) : 0));
    pb_json_end_object(rows);
}

static pb_status put_rows(pb_json *rows, const pb_blockers *blockers, pb_list *ranked) {
    pb_print(rows->printer, "x,y,rank,cost,saving\n");
    for (size_t rank = 0; rank < blockers->bridges.count; rank++) {
        const pb_bridge *bridge = (const pb_bridge *)blockers->bridges.items + rank;
        for (uint32_t i = 0; i < bridge->cell_count; i++) {
            if (!pb_list_add_site(ranked, bridge->cells[i]))
                return pb_fail_memory(rows->printer->error);
            put_row(rows, blockers, bridge->cells[i], bridge);
        }
    }
    pb_list_sort_sites(ranked);
    for (size_t i = 0; i < blockers->cells.count; i++) {
        pb_site cell = ((const pb_site *)blockers->cells.items)[i];
        if (!pb_has_site(ranked->items, ranked->count, cell))
            put_row(rows, blockers, cell, NULL);
    }
    pb_json_flush(rows);
    return rows->printer->status;
}

pb_status pb_blockers_write(const pb_blockers *blockers, const char *path, pb_error *error) {
    if (!blockers || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "the blockers and path must not be NULL");
    pb_printer printer = pb_printer_open(path, error);
    pb_json rows = {.printer = &printer, .syntax = PB_CSV_ROWS};
    pb_list ranked = {0};
    if (printer.status == PB_OK)
        printer.status = put_rows(&rows, blockers, &ranked);
    free(ranked.items);
    return pb_printer_close(&printer);
}
