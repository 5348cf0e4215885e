/* Counts the kinds of a grid's cells, and turns them into costs. */
#include "formats/grid/palette.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_KINDS = 1 << 16 };

void pb_palette_free(pb_palette *palette) {
    free(palette->kinds.items);
    free(palette->by_value.slots);
}

pb_status pb_palette_kind(pb_palette *palette, const char *path, uint32_t value, pb_kind **kind,
                          pb_error *error) {
    if (!pb_hash_table_reserve(&palette->by_value, palette->kinds.count + 1))
        return pb_fail_memory(error);
    pb_lookup lookup = pb_hash_table_find(&palette->by_value, pb_hash_integer(0, value));
    while (pb_lookup_next(&lookup)) {
        *kind = (pb_kind *)palette->kinds.items + lookup.item;
        if ((*kind)->value == value)
            return PB_OK;
    }
    if (palette->kinds.count == MOST_KINDS)
        return pb_fail_at(error, PB_ERR_LIMIT, path, 0,
                          "the map is past the limit of %d kinds of cell", MOST_KINDS);
    *kind = pb_list_extend(&palette->kinds, 1, sizeof **kind);
    if (!*kind)
        return pb_fail_memory(error);
    **kind = (pb_kind){.value = value, .id = value, .cost = !value, .name = value ? NULL : "empty"};
    pb_lookup_add(&lookup, (uint32_t)palette->kinds.count - 1);
    return PB_OK;
}

pb_status pb_palette_count(pb_palette *palette, const char *path, uint32_t *cells, size_t count,
                           pb_error *error) {
    pb_kind *kind;
    pb_status status = pb_palette_kind(palette, path, 0, &kind, error); /* every map may price it */
    for (size_t i = 0; status == PB_OK && i < count; i++) {
        if (kind->value != cells[i]) {
            status = pb_palette_kind(palette, path, cells[i], &kind, error);
            if (status != PB_OK)
                return status;
        }
        kind->cells++;
        cells[i] = (uint32_t)(kind - (pb_kind *)palette->kinds.items);
    }
    return status;
}

/* That every tile blocks is a guess, which a layer of floor tiles proves wrong. */
static pb_status check_open(const pb_palette *palette, pb_reading *reading, pb_error *error) {
    const pb_kind *kinds = palette->kinds.items;
    for (size_t i = 0; i < palette->kinds.count; i++)
        if (kinds[i].cells && kinds[i].cost > 0)
            return PB_OK;
    if (palette->repriced) {
        pb_note_warning(reading, "`terrain` leaves no cell open");
        return PB_OK;
    }
    if (reading->incomplete)
        return pb_fail_memory(error);
    const char *cells = "";
    const pb_fact *fact;
    for (size_t i = 0; (fact = pb_reading_fact(reading, i)); i++)
        if (strcmp(fact->key, "cells") == 0)
            cells = fact->text;
    return pb_fail_at(error, PB_ERR_FORMAT, pb_reading_file(reading, 0), 0,
                      "every cell of the layer is filled, and so blocked; choose a layer of "
                      "obstacles with `layer`, or price its cells with `terrain`: %s",
                      cells);
}

pb_status pb_palette_paint(const pb_palette *palette, const uint32_t *cells, pb_map_source *source,
                           pb_error *error) {
    const pb_kind *kinds = palette->kinds.items;
    size_t sites = source->layout.sites;
    pb_status status = check_open(palette, source->reading, error);
    if (status != PB_OK)
        return status;
    if (palette->kinds.count <= UINT8_MAX + 1) {
        uint8_t *codes = pb_make_coded_cells(source);
        if (!codes)
            return pb_fail_memory(error);
        for (size_t i = 0; i < palette->kinds.count; i++)
            source->legend[i] = kinds[i].cost;
        for (size_t site = 0; site < sites; site++)
            codes[site] = (uint8_t)cells[site];
        return PB_OK;
    }
    double *costs = pb_make_cost_cells(source);
    if (!costs)
        return pb_fail_memory(error);
    for (size_t site = 0; site < sites; site++)
        costs[site] = kinds[cells[site]].cost;
    return PB_OK;
}

pb_status pb_parse_cells(const char *text, uint32_t *cells, size_t count, pb_error *error) {
    size_t found = 0;
    for (const char *at = pb_skip_space(text ? text : ""); *at; found++) {
        const char *start = at;
        uint64_t value = 0;
        for (; pb_is_digit(*at) && value <= UINT32_MAX; at++)
            value = value * 10 + (uint64_t)(*at - '0');
        bool sound = at > start && value <= UINT32_MAX;
        at = pb_skip_space(at);
        if (!sound || (*at && *at != ','))
            return pb_fail(error, PB_ERR_FORMAT,
                           "value %zu is %s; expected a whole number from 0 to %" PRIu32, found + 1,
                           pb_quoted((pb_span){start, strcspn(start, ",")}).text, UINT32_MAX);
        if (cells && found < count)
            cells[found] = (uint32_t)value;
        at = pb_skip_space(at + (*at == ','));
    }
    if (found != count)
        return pb_fail(error, PB_ERR_FORMAT, "it has %zu values, but its size calls for %zu", found,
                       count);
    return PB_OK;
}

bool pb_parse_terrain_cost(pb_span text, double *cost) {
    pb_number number = {0};
    text = pb_span_trim(text);
    if (!pb_span_is(text, "blocked") && !pb_parse_number(text, &number))
        return false;
    *cost = isfinite(number.value) ? number.value : 0;
    return !(number.value < 0) && !(number.mark == ',' && number.may_be_group);
}

pb_status pb_set_layer_size(const char *path, int64_t width, int64_t height, pb_map_source *source,
                            pb_error *error) {
    if (width > PB_MAX_LAYER_CELLS / height)
        return pb_fail_at(error, PB_ERR_LIMIT, path, 0,
                          "a layer of %" PRId64 " x %" PRId64 " is past the limit of %" PRId64
                          " cells",
                          width, height, PB_MAX_LAYER_CELLS);
    source->layout = (pb_layout){.kind = PB_MAP_GRID,
                                 .sites = (uint32_t)(width * height),
                                 .width = (uint32_t)width,
                                 .height = (uint32_t)height};
    return PB_OK;
}
