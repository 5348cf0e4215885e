/* Reads places from options, and prints places and paths. */
#include "cli/places.h"

#include <stdlib.h>

_Static_assert(sizeof(pb_phrase) >= PB_PLACE_TEXT_SIZE, "a phrase must hold any place");

pb_status pb_cli_read_place(pb_cli *cli, const pb_layout *layout, const pb_value *value,
                            pb_site *site, pb_place *place) {
    pb_place parsed = {0};
    pb_status status = pb_parse_place(value->text, layout, site, &parsed, &cli->error);
    if (status == PB_OK && *site == PB_NO_SITE && *pb_place_hint(layout, parsed))
        pb_cli_note("%s: %s is out of bounds%s", value->option->name, value->text,
                    pb_place_hint(layout, parsed));
    if (place)
        *place = parsed;
    return pb_cli_blame(cli, status, value->option->name);
}

/* Without the exponents that files use, but with the digits that give back the same point. */
static pb_phrase point_phrase(pb_point point, size_t axes) {
    const double values[] = {point.x + 0.0, point.y + 0.0, point.z + 0.0};
    pb_phrase phrase;
    size_t used = 0;
    for (size_t axis = 0; axis < axes && axis < 3; axis++) {
        char text[PB_EXACT_TEXT_SIZE];
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, values[axis]);
            if (strtod(text, NULL) == values[axis])
                break;
        }
        used += (size_t)snprintf(phrase.text + used, sizeof phrase.text - used, "%s%s",
                                 axis ? "," : "", text);
    }
    return phrase;
}

pb_phrase pb_cli_place_phrase(const pb_layout *layout, pb_place place) {
    if (pb_has_points(layout))
        return point_phrase(pb_place_point(place), pb_place_axes(layout));
    pb_phrase phrase;
    pb_format_place(layout, place, phrase.text);
    return phrase;
}

void pb_cli_json_place(pb_json *json, const char *key, const pb_layout *layout, pb_place place) {
    size_t axes = pb_place_axes(layout);
    if (layout->ids) {
        pb_json_node(json, key, layout, place);
        return;
    }
    if (axes > 1)
        pb_json_begin_array(json, key);
    for (size_t axis = 0; axis < axes - !!layout->layers; axis++) {
        int64_t value = *pb_place_axis(&place, axis);
        if (pb_has_real_places(layout))
            pb_json_number(json, NULL, (double)value / PB_PLACE_METRE);
        else
            pb_json_end_value(
                json,
                pb_put_coordinate(layout, pb_json_begin_value(json, axes > 1 ? NULL : key), value));
    }
    if (layout->layers && (!layout->compass || place.z != PB_ANY_HEADING))
        pb_json_layer(json, NULL, layout, place.z);
    if (axes > 1)
        pb_json_end_array(json);
}

void pb_cli_json_path(pb_json *json, const char *key, const pb_layout *layout, const void *path,
                      size_t length) {
    pb_json_begin_array(json, key);
    for (size_t i = 0; i < length; i++)
        pb_cli_json_place(json, NULL, layout, pb_path_place(layout, path, i));
    pb_json_end_array(json);
}

void pb_cli_print_path(const pb_layout *layout, double cost, const void *path, size_t length,
                       const char *step_noun) {
    char text[PB_COST_TEXT_SIZE];
    pb_format_cost(cost, text);
    printf(": cost %s, %s\n", text, pb_cli_amount(length - 1, step_noun).text);
    for (size_t i = 0; i < length; i++) {
        if (pb_has_names(layout)) /* which may have spaces in them */
            printf("%s%s", i ? " > " : "", pb_site_name(layout, ((const pb_site *)path)[i]));
        else
            printf("%s%s", i ? " " : "",
                   pb_cli_place_phrase(layout, pb_path_place(layout, path, i)).text);
    }
}
