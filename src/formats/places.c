/* Places as text: in columns, or on their own; as cells, as nodes, or in metres. */
#include "formats/places.h"

#include <inttypes.h>
#include <math.h>
#include <pathbake/placement.h>

#define FARTHEST_METRES 9e9 /* about as many nanometres as 63 bits hold */

static int64_t to_nanometres(double metres) {
    return (int64_t)round(fmax(-FARTHEST_METRES, fmin(metres, FARTHEST_METRES)) * PB_PLACE_METRE);
}

pb_site pb_place_site(const pb_layout *layout, pb_place place) {
    if (layout->in_metres)
        return pb_metres_site(layout, (pb_point){(double)place.x / PB_PLACE_METRE,
                                                 (double)place.y / PB_PLACE_METRE, 0});
    return layout->kind == PB_MAP_GRID ? pb_cell_site(layout, place.x, place.y)
                                       : pb_node_site(layout, place.x);
}

pb_place pb_site_place(const pb_layout *layout, pb_site site) {
    if (layout->kind != PB_MAP_GRID)
        return (pb_place){(int64_t)site + layout->first_node, 0};
    if (!layout->in_metres)
        return (pb_place){pb_site_x(layout, site), pb_site_y(layout, site)};
    pb_point centre = pb_site_metres(layout, site);
    return (pb_place){to_nanometres(centre.x), to_nanometres(centre.y)};
}

char *pb_put_metres(char *out, int64_t nanometres) {
    uint64_t size = nanometres < 0 ? 0 - (uint64_t)nanometres : (uint64_t)nanometres;
    uint64_t metre = (uint64_t)PB_PLACE_METRE;
    if (nanometres < 0)
        *out++ = '-';
    char *point = pb_put_unsigned(out, size / metre);
    out = pb_put_unsigned(point, metre + size % metre); /* its leading 1 becomes the point */
    *point = '.';
    while (out[-1] == '0')
        out--;
    return out == point + 1 ? point : out;
}

size_t pb_format_place(const pb_layout *layout, pb_place place, char text[PB_PLACE_TEXT_SIZE]) {
    char *out = pb_put_coordinate(layout, text, place.x);
    if (layout->kind == PB_MAP_GRID) {
        *out++ = ',';
        out = pb_put_coordinate(layout, out, place.y);
    }
    *out = '\0';
    return (size_t)(out - text);
}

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

static pb_status read_coordinate(pb_csv_table *table, const pb_layout *layout, size_t column,
                                 int64_t *value, pb_error *error) {
    pb_text *text = table->csv.text;
    pb_span word = pb_csv_table_field(table, column);
    const char *name = table->columns[column].name;
    if (!layout->in_metres)
        return pb_text_integer(text, word, name, value, error);
    pb_number number;
    pb_status status = pb_text_number(text, word, name, &number, error);
    if (status == PB_OK && !isfinite(number.value))
        return pb_text_fail(text, error, "%s is %s; expected metres", name, pb_quoted(word).text);
    *value = status == PB_OK ? to_nanometres(number.value) : 0;
    return status;
}

pb_status pb_read_place(pb_csv_table *table, const pb_layout *layout, size_t column,
                        pb_place *place, pb_error *error) {
    *place = (pb_place){0};
    pb_status status = read_coordinate(table, layout, column, &place->x, error);
    if (status == PB_OK && layout->kind == PB_MAP_GRID)
        status = read_coordinate(table, layout, column + 1, &place->y, error);
    return status;
}

pb_status pb_read_places(pb_csv_table *table, const pb_layout *layout, pb_place *from, pb_place *to,
                         pb_error *error) {
    pb_status status = pb_read_place(table, layout, 0, from, error);
    if (status != PB_OK)
        return status;
    return pb_read_place(table, layout, layout->kind == PB_MAP_GRID ? 2 : 1, to, error);
}

pb_status pb_find_site(const pb_text *text, const pb_layout *layout, pb_place place, pb_site *site,
                       pb_error *error) {
    *site = pb_place_site(layout, place);
    if (*site != PB_NO_SITE)
        return PB_OK;
    char name[PB_PLACE_TEXT_SIZE];
    pb_format_place(layout, place, name);
    if (layout->in_metres)
        return pb_text_fail(text, error, "the place %s, in metres, is outside the map", name);
    if (layout->kind == PB_MAP_GRID)
        return pb_text_fail(text, error,
                            "cell %s is outside the %" PRIu32 " x %" PRIu32
                            " map, whose cells count from 0",
                            name, layout->width, layout->height);
    return pb_text_fail(text, error, "there is no node %s; nodes are %" PRIu32 " to %" PRIu32, name,
                        layout->first_node, layout->first_node + layout->sites - 1);
}

static bool parse_coordinate(const pb_layout *layout, pb_span word, int64_t *value) {
    pb_number number;
    if (!layout->in_metres)
        return pb_parse_integer(word, value);
    if (!pb_parse_number(word, &number) || !isfinite(number.value) || number.mark == ',')
        return false;
    *value = to_nanometres(number.value);
    return true;
}

static bool parse_pair(const pb_layout *layout, pb_span text, pb_place *place) {
    const char *comma = memchr(text.bytes, ',', text.size);
    if (!comma)
        return false;
    pb_span x = {text.bytes, (size_t)(comma - text.bytes)};
    return parse_coordinate(layout, pb_span_trim(x), &place->x) &&
           parse_coordinate(layout, pb_span_trim(pb_span_after(text, x.size + 1)), &place->y);
}

pb_status pb_parse_place(const char *text, const pb_layout *layout, pb_site *site, pb_place *place,
                         pb_error *error) {
    if (!text || !layout || !site)
        return pb_fail(error, PB_ERR_ARGUMENT, "the text, layout and site must not be NULL");
    *site = PB_NO_SITE;
    pb_span span = pb_span_trim(pb_span_of(text));
    pb_place parsed = {0};
    if (layout->in_metres && !parse_pair(layout, span, &parsed))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s is not a place; write it in metres as x,y, such as -1.5,2.25",
                       pb_quoted(span).text);
    if (layout->kind == PB_MAP_GRID && !parse_pair(layout, span, &parsed))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s is not a cell; write its column and row as x,y, such as 3,7%s",
                       pb_quoted(span).text,
                       layout->placement.cell_size > 0 ? ", or give --world for metres" : "");
    if (layout->kind != PB_MAP_GRID && !pb_parse_integer(span, &parsed.x))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s is not a node; on a graph, write a node's number, such as 12",
                       pb_quoted(span).text);
    *site = pb_place_site(layout, parsed);
    if (place)
        *place = parsed;
    return PB_OK;
}
