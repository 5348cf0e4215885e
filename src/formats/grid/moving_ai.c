/* Reads Moving AI .map grids (Sturtevant, "Benchmarks for grid-based pathfinding", 2012), and the
 * terrain text that prices their symbols. */
#include <inttypes.h>

#include "formats/map_source.h"

#define UNKNOWN (-1.0) /* in a legend: a symbol without a meaning */

/* Takes one SYMBOL=COST off `rest`. The symbol comes first, so it may itself be ',' or '='. */
static bool take_terrain(pb_span *rest, unsigned char *symbol, double *cost) {
    *symbol = (unsigned char)rest->bytes[0];
    pb_span value = pb_span_trim(pb_span_after(*rest, 1));
    if (*symbol <= ' ' || *symbol > '~' || !pb_span_starts(value, "="))
        return false;
    value = pb_span_after(value, 1);
    const char *comma = memchr(value.bytes, ',', value.size);
    size_t size = comma ? (size_t)(comma - value.bytes) : value.size;
    *rest = pb_span_trim(pb_span_after(value, size + (comma != NULL)));
    value = pb_span_trim((pb_span){value.bytes, size});
    if (pb_span_is(value, "water")) {
        *cost = PB_WATER;
        return true;
    }
    pb_number number = {0};
    if (!pb_span_is(value, "blocked") && !pb_parse_number(value, &number))
        return false;
    *cost = number.value;
    return *cost >= 0;
}

static pb_status fill_legend(const char *terrain, double legend[256], pb_error *error) {
    for (size_t i = 0; i < 256; i++)
        legend[i] = UNKNOWN;
    legend['.'] = legend['G'] = legend['S'] = legend['E'] = 1;
    legend['@'] = legend['O'] = legend['T'] = 0;
    legend['W'] = PB_WATER;
    bool given[256] = {false};
    for (pb_span rest = pb_span_trim(pb_span_of(terrain ? terrain : "")); rest.size;) {
        pb_span entry = rest;
        unsigned char symbol;
        double cost;
        if (!take_terrain(&rest, &symbol, &cost))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "`terrain`: cannot read %s; give each one-character symbol a positive "
                           "cost, 'water' or 'blocked', as in 'S=2.5,T=blocked'",
                           pb_quoted(entry).text);
        if (given[symbol])
            return pb_fail(error, PB_ERR_ARGUMENT, "`terrain`: '%c' is given twice", symbol);
        given[symbol] = true;
        legend[symbol] = cost;
    }
    for (size_t letter = 'a'; letter <= 'z'; letter++)
        if (!given[letter])
            legend[letter] = legend[letter - 'a' + 'A'];
    return PB_OK;
}

typedef struct map_header {
    int64_t width, height;
    bool has_width, has_height;
    bool has_elevations; /* octile-corner: digits come first, and the sizes count corners */
} map_header;

static pb_status read_header_line(pb_text *text, pb_span line, map_header *header,
                                  pb_error *error) {
    pb_span value = line;
    pb_span key = pb_next_word(&value);
    value = pb_span_trim(value);
    if (pb_span_is(key, "width") && !header->has_width) {
        header->has_width = true;
        return pb_text_integer(text, value, "the width", &header->width, error);
    }
    if (pb_span_is(key, "height") && !header->has_height) {
        header->has_height = true;
        return pb_text_integer(text, value, "the height", &header->height, error);
    }
    if (!pb_span_is(key, "type"))
        return pb_text_fail(text, error,
                            "unexpected %s; a Moving AI map starts with the four lines "
                            "'type octile', 'height H', 'width W' and 'map'",
                            pb_quoted(line).text);
    header->has_elevations = pb_span_is(value, "octile-corner");
    if (!header->has_elevations && !pb_span_is(value, "octile"))
        return pb_text_fail(text, error, "unknown type %s; expected octile or octile-corner",
                            pb_quoted(value).text);
    return PB_OK;
}

static pb_status read_header(pb_text *text, map_header *header, pb_error *error) {
    for (;;) {
        pb_span line;
        pb_status status = pb_text_filled_line(text, &line, error);
        if (status != PB_OK)
            return status;
        if (!line.bytes)
            return pb_text_fail(text, error, "the file ends before its 'map' line");
        if (pb_span_is(line, "map"))
            break;
        if (!pb_span_starts(line, "# "))
            status = read_header_line(text, line, header, error);
        if (status != PB_OK)
            return status;
    }
    if (!header->has_width || !header->has_height)
        return pb_text_fail(text, error, "the header has no '%s' line",
                            header->has_width ? "height" : "width");
    return PB_OK;
}

/* The column of the first symbol that is not known, or the row's size. */
static size_t find_unknown(pb_span row, const uint8_t unknown[256]) {
    const unsigned char *bytes = (const unsigned char *)row.bytes;
    size_t x = 0;
    while (x + 4 <= row.size && !(unknown[bytes[x]] | unknown[bytes[x + 1]] |
                                  unknown[bytes[x + 2]] | unknown[bytes[x + 3]]))
        x += 4;
    while (x < row.size && !unknown[bytes[x]])
        x++;
    return x;
}

static pb_status fail_symbol(const pb_text *text, pb_span row, size_t x, uint32_t y,
                             pb_error *error) {
    char symbol = row.bytes[x];
    pb_quote shown = pb_quoted((pb_span){&symbol, 1});
    if (symbol <= ' ' || symbol > '~')
        return pb_text_fail(text, error,
                            "cell %zu,%" PRIu32 " is %s; a symbol is one visible ASCII character",
                            x, y, shown.text);
    return pb_text_fail(text, error,
                        "cell %zu,%" PRIu32 " has the unknown symbol %s; give it a meaning with "
                        "`terrain` '%c=1' or `terrain` '%c=blocked'",
                        x, y, shown.text, symbol, symbol);
}

/* Reads row `y` of a block of `what`. */
static pb_status read_row(pb_text *text, const pb_layout *layout, uint32_t y, const char *what,
                          pb_span *row, pb_error *error) {
    pb_status status = pb_text_filled_line(text, row, error);
    if (status != PB_OK)
        return status;
    if (!row->bytes)
        return pb_text_fail(
            text, error, "the file ends after %" PRIu32 " rows of %s, but its height is %" PRIu32,
            y, what, layout->height);
    return PB_OK;
}

static pb_status check_width(const pb_text *text, const pb_layout *layout, pb_span row,
                             pb_error *error) {
    if (row.size == layout->width)
        return PB_OK;
    return pb_text_fail(text, error, "the row has %zu cells, but the map's width is %" PRIu32,
                        row.size, layout->width);
}

/* Elevations have no bearing on moves, so they are only checked. */
static pb_status skip_elevations(pb_text *text, const pb_layout *layout, pb_error *error) {
    pb_status status = PB_OK;
    for (uint32_t y = 0; status == PB_OK && y < layout->height; y++) {
        pb_span row;
        status = read_row(text, layout, y, "elevations", &row, error);
        if (status != PB_OK)
            return status;
        for (size_t x = 0; x < row.size; x++)
            if (!pb_is_digit(row.bytes[x]))
                return pb_text_fail(text, error,
                                    "an octile-corner map starts with %" PRIu32
                                    " rows of digits, but this row has %s",
                                    layout->height, pb_quoted((pb_span){row.bytes + x, 1}).text);
        status = check_width(text, layout, row, error);
    }
    return status;
}

/* `padding` is 1 if the last row and the last column are not cells, and else 0. */
static pb_status read_terrain(pb_text *text, uint32_t padding, pb_map_source *source,
                              pb_error *error) {
    uint8_t unknown[256];
    for (size_t i = 0; i < 256; i++) {
        unknown[i] = source->legend[i] == UNKNOWN;
        if (unknown[i])
            source->legend[i] = 0;
    }
    for (uint32_t y = 0; y < source->layout.height; y++) {
        pb_span row;
        pb_status status = read_row(text, &source->layout, y, "cells", &row, error);
        if (status != PB_OK)
            return status;
        pb_span cells = {row.bytes, y + padding < source->layout.height ? row.size - padding : 0};
        size_t x = find_unknown(cells, unknown);
        if (x < cells.size)
            return fail_symbol(text, row, x, y, error);
        status = check_width(text, &source->layout, row, error);
        if (status != PB_OK)
            return status;
        if (!cells.size)
            continue;
        uint8_t *symbols = pb_list_extend(&source->symbols, cells.size, 1);
        if (!symbols)
            return pb_fail_memory(error);
        memcpy(symbols, cells.bytes, cells.size);
    }
    return pb_set_grid_size(text, source->layout.width - padding, source->layout.height - padding,
                            source, error);
}

pb_status pb_read_moving_ai_cells(pb_text *text, const char *terrain, pb_map_source *source,
                                  pb_error *error) {
    map_header header = {0};
    pb_status status = fill_legend(terrain, source->legend, error);
    if (status == PB_OK)
        status = read_header(text, &header, error);
    if (status == PB_OK)
        status = pb_set_grid_size(text, header.width, header.height, source, error);
    if (status == PB_OK && header.has_elevations)
        status = skip_elevations(text, &source->layout, error);
    if (status == PB_OK)
        status = read_terrain(text, header.has_elevations, source, error);
    return status;
}

pb_status pb_read_moving_ai(pb_text *text, const pb_read_options *options, pb_map_source *source,
                            pb_error *error) {
    pb_span extra = {0};
    pb_status status = pb_read_moving_ai_cells(text, options->terrain, source, error);
    if (status == PB_OK)
        status = pb_text_filled_line(text, &extra, error);
    if (status == PB_OK && extra.bytes)
        return pb_text_fail(text, error, "the map has more rows than its height of %" PRIu32,
                            source->layout.height);
    return status == PB_OK ? pb_text_settle_mark(text, error) : status;
}
