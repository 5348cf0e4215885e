/* Places as text: in columns, or on their own; as cells, as nodes, in metres or as points. */
#include "formats/query/places.h"

#include <inttypes.h>
#include <math.h>
#include <pathbake/placement.h>

#include "formats/graph/node_ends.h"
#include "mesh/graph.h"

#define FARTHEST_METRES 9e9 /* about as many nanometres as 63 bits hold */

static int64_t to_nanometres(double metres) {
    return (int64_t)round(fmax(-FARTHEST_METRES, fmin(metres, FARTHEST_METRES)) * PB_PLACE_METRE);
}

static bool takes_fractions(const pb_layout *layout) {
    return pb_has_real_places(layout) || pb_has_points(layout);
}

static int64_t to_coordinate(const pb_layout *layout, double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return pb_has_points(layout) ? bits : to_nanometres(number);
}

size_t pb_place_axes(const pb_layout *layout) {
    if (pb_has_points(layout))
        return layout->kind == PB_MAP_POINTS_2D ? 2 : 3;
    if (layout->mesh)
        return pb_mesh_sites_view(layout->mesh)->up == PB_UP_FLAT ? 2 : 3;
    return layout->layers ? 3 : layout->kind == PB_MAP_GRID ? 2 : 1;
}

static pb_point point_of(pb_place place) {
    return (pb_point){(double)place.x / PB_PLACE_METRE, (double)place.y / PB_PLACE_METRE,
                      (double)place.z / PB_PLACE_METRE};
}

/* A name that no node has is kept in the place itself, to be written back. The last byte marks it.
 */
static pb_place unknown_name(pb_span name) {
    char text[sizeof(pb_place)] = "";
    size_t size = name.size, room = sizeof text - 2;
    if (size > room) {
        for (size = room - 3; size && (name.bytes[size] & 0xC0) == 0x80;)
            size--;
        memcpy(text + size, "...", sizeof "...");
    }
    memcpy(text, name.bytes, size);
    text[sizeof text - 1] = 1;
    pb_place place;
    memcpy(&place, text, sizeof place);
    return place;
}

/* Our own CSV puts an apostrophe before a name that looks like a formula. */
pb_place pb_named_place(const pb_layout *layout, pb_span name) {
    uint64_t slot;
    pb_site site = pb_look_up_node(layout, 0, name.bytes, name.size, &slot);
    if (site == PB_NO_SITE && name.size > 1 && name.bytes[0] == '\'' &&
        strchr("=+-@", name.bytes[1]))
        site = pb_look_up_node(layout, 0, name.bytes + 1, name.size - 1, &slot);
    return site == PB_NO_SITE ? unknown_name(name) : (pb_place){.x = site};
}

static const char *place_name(const pb_layout *layout, const pb_place *place) {
    return place->z ? (const char *)place : pb_site_name(layout, (pb_site)place->x);
}

void pb_json_node(pb_json *json, const char *key, const pb_layout *layout, pb_place place) {
    if (pb_has_names(layout))
        pb_json_id(json, key, place_name(layout, &place));
    else
        pb_json_integer(json, key, place.x);
}

static pb_site layered_site(const pb_layout *layout, pb_place place) {
    if (!layout->in_metres)
        return pb_layer_site(layout, place.x, place.y, place.z);
    pb_site cell = pb_metres_site(layout, point_of(place));
    return cell == PB_NO_SITE
               ? cell
               : pb_layer_site(layout, pb_site_x(layout, cell), pb_site_y(layout, cell), place.z);
}

pb_site pb_place_site(const pb_layout *layout, pb_place place) {
    if (layout->layers)
        return layered_site(layout, place);
    if (pb_has_names(layout))
        return place.z || (uint64_t)place.x >= layout->sites ? PB_NO_SITE : (pb_site)place.x;
    if (!pb_has_real_places(layout))
        return layout->kind == PB_MAP_GRID ? pb_cell_site(layout, place.x, place.y)
                                           : pb_node_site(layout, place.x);
    pb_point point = point_of(place);
    return layout->mesh ? pb_point_site(layout, point) : pb_metres_site(layout, point);
}

const char *pb_place_hint(const pb_layout *layout, pb_place place) {
    const pb_point given = {(double)place.x, (double)place.y, 0}, real = point_of(place);
    if (!layout->in_metres && pb_metres_site(layout, given) != PB_NO_SITE)
        return ", but it is within the map's extent; for places in its coordinates, give "
               "`in_metres`";
    if (layout->in_metres && pb_has_georeference(layout) &&
        pb_metres_site(layout, (pb_point){real.y, real.x, 0}) != PB_NO_SITE)
        return "; write the longitude or easting first";
    return "";
}

pb_outcome pb_place_outcome(const pb_layout *layout, pb_place from, pb_place to) {
    if (layout->mesh)
        return pb_mesh_sites_outcome(layout->mesh, point_of(from), point_of(to));
    return pb_place_site(layout, from) == PB_NO_SITE || pb_place_site(layout, to) == PB_NO_SITE
               ? PB_OUT_OF_BOUNDS
               : PB_FOUND;
}

pb_place pb_site_place(const pb_layout *layout, pb_site site) {
    if (pb_has_real_places(layout)) {
        pb_point centre = layout->mesh ? pb_site_point(layout, site) : pb_site_metres(layout, site);
        return (pb_place){to_nanometres(centre.x), to_nanometres(centre.y),
                          layout->layers ? pb_site_layer(layout, site) : to_nanometres(centre.z)};
    }
    if (layout->layers)
        return (pb_place){pb_site_x(layout, site), pb_site_y(layout, pb_site_cell(layout, site)),
                          pb_site_layer(layout, site)};
    if (layout->kind != PB_MAP_GRID)
        return (pb_place){.x = pb_has_names(layout) ? site : pb_site_id(layout, site)};
    return (pb_place){pb_site_x(layout, site), pb_site_y(layout, site), 0};
}

pb_place pb_path_place(const pb_layout *layout, const void *path, size_t step) {
    if (!pb_has_points(layout))
        return pb_site_place(layout, ((const pb_site *)path)[step]);
    pb_point at = ((const pb_point *)path)[step]; /* adding 0 turns -0 into 0 */
    return (pb_place){to_coordinate(layout, at.x + 0.0), to_coordinate(layout, at.y + 0.0),
                      to_coordinate(layout, at.z + 0.0)};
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

char *pb_put_place(const pb_layout *layout, char *out, pb_place place, const char *quote) {
    for (size_t axis = 0, axes = pb_place_axes(layout) - !!layout->layers; axis < axes; axis++) {
        out = pb_put_coordinate(layout, out, *pb_place_axis(&place, axis));
        *out++ = ',';
    }
    if (layout->layers && !layout->compass)
        return pb_put_integer(out, place.z);
    const char *heading = pb_heading_name(layout, place.z);
    if (!heading)
        return out - 1;
    const char *const parts[] = {quote, heading, quote};
    for (size_t i = 0; i < 3; i++)
        for (const char *letter = parts[i]; *letter;)
            *out++ = *letter++;
    return out;
}

size_t pb_format_place(const pb_layout *layout, pb_place place, char text[PB_PLACE_TEXT_SIZE]) {
    if (pb_has_names(layout)) {
        const char *name = place_name(layout, &place);
        snprintf(text, PB_PLACE_TEXT_SIZE, "%s", name ? name : "");
        return strlen(text);
    }
    char *end = pb_put_place(layout, text, place, "");
    *end = '\0';
    return (size_t)(end - text);
}

void pb_json_layer(pb_json *json, const char *key, const pb_layout *layout, int64_t layer) {
    if (!layout->compass)
        pb_json_integer(json, key, layer);
    else if (layer == PB_ANY_HEADING)
        pb_json_null(json, key);
    else
        pb_json_word(json, key, pb_heading_name(layout, layer));
}

size_t pb_site_columns(const pb_layout *layout, pb_column columns[3]) {
    static const char *const names[] = {"x", "y", "z"};
    size_t axes = pb_place_axes(layout);
    for (size_t axis = 0; axis < axes; axis++)
        columns[axis] = (pb_column){axes == 1 ? "node" : names[axis], NULL, false};
    if (layout->layers)
        columns[2] = layout->compass ? (pb_column){"heading", "orientation", true}
                                     : (pb_column){"floor", "z", false};
    return axes;
}

size_t pb_query_columns(const pb_layout *layout, pb_column columns[6]) {
    static const pb_column thirds[2][2] = {
        {{"from_floor", "from_z", false}, {"to_floor", "to_z", false}},
        {{"from_heading", "start_heading", true}, {"to_heading", "goal_heading", true}}};
    size_t count = pb_place_columns(pb_place_axes(layout), columns);
    if (layout->layers) {
        columns[2] = thirds[layout->compass != 0][0];
        columns[5] = thirds[layout->compass != 0][1];
    }
    return count;
}

static bool parse_heading(const pb_layout *layout, pb_span word, int64_t *heading) {
    for (*heading = 0; *heading < layout->layers; ++*heading)
        if (pb_csv_is_named(word, pb_heading_name(layout, *heading)))
            return true;
    *heading = PB_ANY_HEADING;
    return !word.size;
}

static const char *list_of_headings(const pb_layout *layout) {
    return layout->layers == 4   ? "E, S, W or N"
           : layout->layers == 8 ? "E, SE, S, SW, W, NW, N or NE"
           : layout->compass & 1 ? "E, SE, SW, W, NW or NE"
                                 : "SE, S, SW, NW, N or NE";
}

static pb_status read_layer(pb_text *text, const pb_layout *layout, pb_span word, const char *name,
                            int64_t *layer, pb_error *error) {
    if (!layout->compass)
        return pb_text_integer(text, word, name, layer, error);
    if (parse_heading(layout, pb_span_trim(word), layer))
        return PB_OK;
    return pb_text_fail(text, error, "%s is %s; expected %s, or nothing for any heading", name,
                        pb_quoted(word).text, list_of_headings(layout));
}

size_t pb_place_columns(size_t axes, pb_column columns[6]) {
    static const pb_column from[] = {
        {"from_x", "start_x", false}, {"from_y", "start_y", false}, {"from_z", "start_z", false}};
    static const pb_column to[] = {
        {"to_x", "goal_x", false}, {"to_y", "goal_y", false}, {"to_z", "goal_z", false}};
    static const pb_column nodes[] = {{"from", "source", false}, {"to", "target", false}};
    memcpy(columns, axes == 1 ? &nodes[0] : from, axes * sizeof *columns);
    memcpy(columns + axes, axes == 1 ? &nodes[1] : to, axes * sizeof *columns);
    return 2 * axes;
}

pb_status pb_read_coordinate(pb_text *text, const pb_layout *layout, pb_span word, const char *name,
                             int64_t *value, pb_error *error) {
    pb_number number;
    if (pb_has_georeference(layout) && !layout->in_metres && !pb_parse_integer(word, value) &&
        pb_parse_number(word, &number) && number.value != floor(number.value))
        return pb_text_fail(text, error,
                            "%s is %s; expected a whole number of cells, or `in_metres` for the "
                            "raster's coordinates",
                            name, pb_quoted(word).text);
    if (!takes_fractions(layout))
        return pb_text_integer(text, word, name, value, error);
    pb_status status = pb_text_number(text, word, name, &number, error);
    if (status == PB_OK && !isfinite(number.value))
        return pb_text_fail(text, error, "%s is %s; expected %s", name, pb_quoted(word).text,
                            layout->in_metres ? "metres" : "a finite number");
    *value = status == PB_OK ? to_coordinate(layout, number.value) : 0;
    return status;
}

static pb_status read_node(pb_csv_table *table, const pb_layout *layout, size_t column,
                           pb_place *place, pb_error *error) {
    pb_span word = pb_csv_table_field(table, column);
    const char *name = table->columns[column].name;
    if (word.size && pb_has_names(layout)) {
        *place = pb_named_place(layout, word);
        return PB_OK;
    }
    if (pb_parse_integer(word, &place->x))
        return PB_OK;
    if (pb_id_is_rounded(word))
        return pb_text_fail(table->csv.text, error, "%s is %s" PB_ROUNDED_ID, name,
                            pb_quoted(word).text);
    return pb_text_integer(table->csv.text, word, name, &place->x, error);
}

pb_status pb_read_place(pb_csv_table *table, const pb_layout *layout, size_t column,
                        pb_place *place, pb_error *error) {
    *place = (pb_place){0};
    if (layout->ids)
        return read_node(table, layout, column, place, error);
    pb_status status = PB_OK;
    for (size_t axis = 0; status == PB_OK && axis < pb_place_axes(layout); axis++)
        status = (axis == 2 && layout->layers ? read_layer : pb_read_coordinate)(
            table->csv.text, layout, pb_csv_table_field(table, column + axis),
            table->columns[column + axis].name, pb_place_axis(place, axis), error);
    return status;
}

pb_status pb_read_places(pb_csv_table *table, const pb_layout *layout, pb_place *from, pb_place *to,
                         pb_error *error) {
    pb_status status = pb_read_place(table, layout, 0, from, error);
    if (status != PB_OK)
        return status;
    return pb_read_place(table, layout, pb_place_axes(layout), to, error);
}

pb_status pb_find_site(const pb_text *text, const pb_layout *layout, pb_place place, pb_site *site,
                       pb_error *error) {
    *site = pb_place_site(layout, place);
    if (*site != PB_NO_SITE)
        return PB_OK;
    char name[PB_PLACE_TEXT_SIZE];
    pb_format_place(layout, place, name);
    if (layout->ids)
        return pb_text_fail(text, error, "there is no node %s",
                            pb_has_names(layout) ? pb_quoted(pb_span_of(name)).text : name);
    if (layout->mesh)
        return pb_text_fail(text, error, "the place %s is not on the mesh", name);
    if (layout->in_metres)
        return pb_text_fail(text, error, "the place %s%s is outside the map%s", name,
                            pb_has_georeference(layout) ? "" : ", in metres,",
                            pb_place_hint(layout, place));
    if (layout->layers && !layout->compass && (place.z < 0 || place.z >= layout->layers))
        return pb_text_fail(text, error, "cell %s is on no floor; floors are 0 to %d", name,
                            layout->layers - 1);
    if (layout->kind == PB_MAP_GRID)
        return pb_text_fail(
            text, error,
            "cell %s is outside the %" PRIu32 " x %" PRIu32 " map, whose cells count from 0%s",
            name, layout->width, pb_layer_height(layout), pb_place_hint(layout, place));
    return pb_text_fail(text, error, "there is no node %s; nodes are %" PRIu32 " to %" PRIu32, name,
                        layout->first_node, layout->first_node + layout->sites - 1);
}

static bool parse_coordinate(const pb_layout *layout, pb_span word, int64_t *value) {
    pb_number number;
    if (!takes_fractions(layout))
        return pb_parse_integer(word, value);
    if (!pb_parse_number(word, &number) || !isfinite(number.value) || number.mark == ',')
        return false;
    *value = to_coordinate(layout, number.value);
    return true;
}

static bool parse_coordinates(const pb_layout *layout, pb_span text, pb_place *place) {
    size_t last = pb_place_axes(layout) - 1 - !!layout->layers;
    for (size_t axis = 0; axis < last; axis++) {
        const char *comma = memchr(text.bytes, ',', text.size);
        pb_span word = {text.bytes, comma ? (size_t)(comma - text.bytes) : 0};
        if (!comma || !parse_coordinate(layout, pb_span_trim(word), pb_place_axis(place, axis)))
            return false;
        text = pb_span_after(text, word.size + 1);
    }
    const char *comma = layout->layers ? memchr(text.bytes, ',', text.size) : NULL;
    pb_span word = {text.bytes, comma ? (size_t)(comma - text.bytes) : text.size};
    pb_span layer = pb_span_trim(pb_span_after(text, word.size + !!comma));
    if (!parse_coordinate(layout, pb_span_trim(word), pb_place_axis(place, last)))
        return false;
    return !layout->layers || (layout->compass ? parse_heading(layout, layer, &place->z)
                                               : pb_parse_integer(layer, &place->z));
}

static const char *advice_on_places(const pb_layout *layout) {
    if (pb_has_points(layout))
        return pb_place_axes(layout) == 3 ? "a place; write x,y,z on a 3D mesh, such as 3.5,0,7"
                                          : "a place; write x,y, such as 3.5,7";
    if (layout->mesh)
        return pb_place_axes(layout) == 3 ? "a place; on a 3D mesh, write x,y,z, such as 1.5,0,-2"
                                          : "a place; on a flat mesh, write x,y, such as 1.5,2";
    if (layout->layers)
        return layout->compass ? "a place; write x,y for any heading, or x,y,H where H is "
                               : "a place; on a map with floors, write x,y,floor, such as 3,7,0";
    if (pb_has_georeference(layout))
        return layout->in_metres ? "a place; write its coordinates as x,y, such as 8.54,47.37"
                                 : "a cell; write its column and row as x,y, such as 3,7, or give "
                                   "`in_metres` for the raster's coordinates";
    if (layout->in_metres)
        return "a place; write it in metres as x,y, such as -1.5,2.25";
    if (layout->kind != PB_MAP_GRID)
        return "a node; on a graph, write a node's number, such as 12";
    return layout->placement.cell_size > 0 ? "a cell; write its column and row as x,y, such as "
                                             "3,7, or give `in_metres` for metres"
                                           : "a cell; write its column and row as x,y, such as 3,7";
}

pb_status pb_parse_place(const char *text, const pb_layout *layout, pb_site *site, pb_place *place,
                         pb_error *error) {
    if (!text || !layout || !site)
        return pb_fail(error, PB_ERR_ARGUMENT, "the text, layout and site must not be NULL");
    *site = PB_NO_SITE;
    pb_span span = pb_span_trim(pb_span_of(text));
    pb_place parsed = {0};
    if (pb_has_names(layout))
        parsed = pb_named_place(layout, span);
    else if (!parse_coordinates(layout, span, &parsed))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s is not %s%s", pb_quoted(span).text,
                       advice_on_places(layout), layout->compass ? list_of_headings(layout) : "");
    *site = pb_place_site(layout, parsed);
    if (place)
        *place = parsed;
    return PB_OK;
}
