/* Reads and writes out what the search for blockers found. */
#include <pathbake/query_file.h>

#include "flood/blockers/bridging.h"
#include "text/printer.h"

void pb_blockers_destroy(pb_blockers *blockers) {
    if (!blockers)
        return;
    free(blockers->cells.items);
    free(blockers->bridges.items);
    free(blockers);
}

double pb_blockers_cost(const pb_blockers *blockers) {
    return blockers->cost;
}

const pb_site *pb_blockers_cells(const pb_blockers *blockers, size_t *count) {
    *count = blockers->cells.count;
    return blockers->cells.items;
}

const pb_bridge *pb_blockers_bridges(const pb_blockers *blockers, size_t *count) {
    *count = blockers->bridges.count;
    return blockers->bridges.items;
}

static void print_cell(pb_printer *printer, const pb_layout *layout, pb_site cell) {
    char place[PB_PLACE_TEXT_SIZE];
    pb_format_place(layout, pb_site_place(layout, cell), place);
    pb_printf(printer, "\n%s", place);
}

static pb_status print_rows(pb_printer *printer, const pb_blockers *blockers, pb_list *ranked) {
    pb_print(printer, "x,y,rank,cost,saving");
    for (size_t rank = 0; rank < blockers->bridges.count; rank++) {
        const pb_bridge *bridge = (const pb_bridge *)blockers->bridges.items + rank;
        for (uint32_t i = 0; i < bridge->cell_count; i++) {
            if (!pb_list_add_site(ranked, bridge->cells[i]))
                return pb_fail_memory(printer->error);
            print_cell(printer, &blockers->layout, bridge->cells[i]);
            pb_printf(printer, ",%zu", rank + 1);
            pb_print_real(printer, ",", bridge->cost);
            pb_print_real(printer, ",", bridge->saving);
        }
    }
    pb_list_sort_sites(ranked);
    for (size_t i = 0; i < blockers->cells.count; i++) {
        pb_site cell = ((const pb_site *)blockers->cells.items)[i];
        if (pb_has_site(ranked->items, ranked->count, cell))
            continue;
        print_cell(printer, &blockers->layout, cell);
        pb_print(printer, ",,,");
    }
    pb_print(printer, "\n");
    return printer->status;
}

pb_status pb_blockers_write(const pb_blockers *blockers, const char *path, pb_error *error) {
    if (!blockers || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "the blockers and path must not be NULL");
    pb_printer printer = pb_printer_open(path, error);
    pb_list ranked = {0};
    if (printer.status == PB_OK)
        printer.status = print_rows(&printer, blockers, &ranked);
    free(ranked.items);
    return pb_printer_close(&printer);
}
