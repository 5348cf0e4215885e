/* Places as text: in a pair of columns, or on their own. */
#include "formats/places.h"

#include <inttypes.h>

size_t pb_place_columns(const pb_layout *layout, pb_column columns[4]) {
    static const pb_column cells[] = {{"from_x", "start_x", false},
                                      {"from_y", "start_y", false},
                                      {"to_x", "goal_x", false},
                                      {"to_y", "goal_y", false}};
    static const pb_column nodes[] = {{"from", "source", false}, {"to", "target", false}};
    bool grid = layout->kind == PB_MAP_GRID;
    memcpy(columns, grid ? cells : nodes, grid ? sizeof cells : sizeof nodes);
    return grid ? 4 : 2;
}

pb_status pb_read_places(pb_csv_table *table, const pb_layout *layout, pb_place *from, pb_place *to,
                         pb_error *error) {
    bool grid = layout->kind == PB_MAP_GRID;
    int64_t values[4] = {0};
    for (size_t i = 0; i < (grid ? 4 : 2); i++) {
        pb_status status = pb_text_integer(table->csv.text, pb_csv_table_field(table, i),
                                           table->columns[i].name, &values[i], error);
        if (status != PB_OK)
            return status;
    }
    *from = (pb_place){values[0], grid ? values[1] : 0};
    *to = (pb_place){values[grid ? 2 : 1], values[3]};
    return PB_OK;
}

pb_status pb_find_site(const pb_text *text, const pb_layout *layout, pb_place place, pb_site *site,
                       pb_error *error) {
    *site = pb_place_site(layout, place);
    if (*site != PB_NO_SITE)
        return PB_OK;
    if (layout->kind == PB_MAP_GRID)
        return pb_text_fail(text, error,
                            "cell %" PRId64 ",%" PRId64 " is outside the %" PRIu32 " x %" PRIu32
                            " map, whose cells count from 0",
                            place.x, place.y, layout->width, layout->height);
    return pb_text_fail(text, error,
                        "there is no node %" PRId64 "; nodes are %" PRIu32 " to %" PRIu32, place.x,
                        layout->first_node, layout->first_node + layout->sites - 1);
}

static bool parse_cell(pb_span text, pb_place *place) {
    const char *comma = memchr(text.bytes, ',', text.size);
    if (!comma)
        return false;
    pb_span x = {text.bytes, (size_t)(comma - text.bytes)};
    return pb_parse_integer(pb_span_trim(x), &place->x) &&
           pb_parse_integer(pb_span_trim(pb_span_after(text, x.size + 1)), &place->y);
}

pb_status pb_parse_place(const char *text, const pb_layout *layout, pb_site *site, pb_place *place,
                         pb_error *error) {
    if (!text || !layout || !site)
        return pb_fail(error, PB_ERR_ARGUMENT, "the text, layout and site must not be NULL");
    *site = PB_NO_SITE;
    pb_span span = pb_span_trim(pb_span_of(text));
    pb_place parsed = {0};
    if (layout->kind == PB_MAP_GRID && !parse_cell(span, &parsed))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s is not a cell; write its column and row as x,y, such as 3,7",
                       pb_quoted(span).text);
    if (layout->kind != PB_MAP_GRID && !pb_parse_integer(span, &parsed.x))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s is not a node; on a graph, write a node's number, such as 12",
                       pb_quoted(span).text);
    *site = pb_place_site(layout, parsed);
    if (place)
        *place = parsed;
    return PB_OK;
}
