/* The checks on sizes, cells and arcs that the map formats share. */
#include "formats/map_source.h"

#include <inttypes.h>
#include <math.h>

#include "mesh/graph.h"

void pb_map_source_free(pb_map_source *source) {
    free(source->symbols.items);
    free(source->costs.items);
    free(source->arcs.items);
    free(source->links.items);
    for (size_t i = 0; i < source->doors.count; i++) {
        const pb_door *door = (pb_door *)source->doors.items + i;
        free((char *)door->name);
        free((pb_site *)door->cells);
    }
    free(source->doors.items);
    free(source->coordinates);
    pb_release(source->layout.mesh);
    pb_release(source->ids);
    pb_release(source->crs);
}

pb_status pb_set_grid_size(const pb_text *text, int64_t width, int64_t height,
                           pb_map_source *source, pb_error *error) {
    if (width < 1 || height < 1)
        return pb_text_fail(text, error,
                            "the grid is %" PRId64 " x %" PRId64 "; both sides must be 1 or more",
                            width, height);
    if (width > PB_MAX_SITES / height)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "a grid of %" PRId64 " x %" PRId64 " is past the limit of %" PRIu32
                          " cells",
                          width, height, PB_MAX_SITES);
    source->layout = (pb_layout){.kind = PB_MAP_GRID,
                                 .sites = (uint32_t)(width * height),
                                 .width = (uint32_t)width,
                                 .height = (uint32_t)height};
    return PB_OK;
}

static void *make_cells(pb_list *list, size_t count, size_t cell_size) {
    *list = (pb_list){calloc(count, cell_size), count, count};
    return list->items;
}

uint8_t *pb_make_coded_cells(pb_map_source *source) {
    source->coded = true;
    return make_cells(&source->symbols, source->layout.sites, sizeof(uint8_t));
}

double *pb_make_cost_cells(pb_map_source *source) {
    return make_cells(&source->costs, source->layout.sites, sizeof(double));
}

static pb_status fail_cell(const pb_text *text, const pb_map_source *source, pb_span word,
                           const char *cause, pb_error *error) {
    size_t cell = source->costs.count, width = source->layout.width;
    return pb_text_fail(text, error, "cell %zu,%zu is %s%s%s", cell % width, cell / width,
                        pb_quoted(word).text, cause,
                        source->heights ? "" : ", and 0 for a blocked cell");
}

pb_status pb_add_cost_cell(pb_text *text, pb_span word, double no_data, pb_map_source *source,
                           pb_error *error) {
    pb_number number = {0};
    if (word.size && !pb_parse_number(word, &number))
        return fail_cell(text, source, word,
                         source->heights ? "; write a height without units or thousands separators"
                                         : "; write a cost without units or thousands separators",
                         error);
    if (!word.size || pb_is_no_data(number.value, no_data))
        number = (pb_number){.value = source->heights ? NAN : 0};
    if (number.value < 0 && !source->heights)
        return fail_cell(text, source, word, ", which is negative; write a positive cost", error);
    double *cost = pb_list_extend(&source->costs, 1, sizeof *cost);
    if (!cost)
        return pb_fail_memory(error);
    *cost = number.value;
    return pb_text_note_mark(text, word, &number, error);
}

pb_status pb_read_arc_cost(pb_text *text, pb_span word, double *cost, pb_error *error) {
    pb_number number;
    pb_status status = pb_text_number(text, word, "the cost", &number, error);
    if (status != PB_OK)
        return status;
    if (!isfinite(number.value) || number.value < 0)
        return pb_text_fail(text, error, "the cost is %s; it must be finite, and 0 or more",
                            pb_quoted(word).text);
    int64_t whole;
    if (number.value >= 0x1p53 && number.value < 0x1p63 && pb_parse_integer(word, &whole) &&
        whole != (int64_t)number.value)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "the cost %s is past 2^53, and would be rounded", pb_quoted(word).text);
    *cost = number.value;
    return PB_OK;
}
