/* Reads a path that is written as a JSON array of places, and walks it step by step. */
#include "solve/path_check.h"

#include <jansson.h>
#include <math.h>

#include "formats/query/places.h"
#include "formats/query/query_reader.h"
#include "map/map.h"

typedef struct stop {
    pb_place place;
    pb_site site;
} stop;

static double distance(pb_point a, pb_point b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static double move_cost(const pb_map *map, pb_site from, pb_site to) {
    double cost = INFINITY;
    if (!pb_map_is_open(map, from) || from >= map->layout.sites)
        return cost;
    for (pb_move_cursor move = pb_moves_from(map, from); pb_next_move(map, &move);)
        if (move.to == to)
            cost = fmin(cost, (double)move.weight / map->scale);
    return cost;
}

/* Infinity if the step is illegal, and NaN if only its cost is unknown. */
static double step_cost(const pb_path_check *check, stop from, stop to) {
    const pb_router_plan *router = check->router;
    if (router) {
        pb_point a = pb_place_point(from.place), b = pb_place_point(to.place);
        if (fmax(distance(a, (pb_point){0}), distance(b, (pb_point){0})) > 2 * PB_MAX_COORDINATE)
            return INFINITY;
        if (router->link_between && router->link_between(router->shared, a, b) != PB_NO_LINK)
            return NAN;
        return !router->is_clear(router->shared, a, b) ? INFINITY
               : router->has_area_costs                ? NAN
                                                       : distance(a, b);
    }
    if (!check->live)
        return move_cost(check->map, from.site, to.site);
    double cost;
    const pb_site sites[] = {from.site, to.site};
    return pb_live_check_path(check->live, sites, 2, 0, &cost) == 2 ? cost : INFINITY;
}

/* Whether a path's end serves for the query's, which may have been snapped or have any heading. */
static bool is_end(const pb_path_check *check, stop end, pb_place place, pb_site site) {
    const pb_router_plan *router = check->router;
    if (router) {
        double snap = router->options.snap < 0 ? router->up != PB_UP_FLAT : router->options.snap;
        pb_point asked = pb_place_point(place);
        return distance(pb_place_point(end.place), asked) <=
               snap + 1e-6 * (1 + distance(asked, (pb_point){0}));
    }
    if (end.site >= check->layout->sites)
        return false;
    return pb_has_any_heading(check->layout, site)
               ? pb_site_cell(check->layout, site) == pb_site_cell(check->layout, end.site)
               : site == end.site;
}

/* A name is in JSON's quotes or in Python's, and may hold anything. */
static bool take_name(const pb_layout *layout, pb_span *rest, stop *next) {
    pb_span text = pb_span_trim(*rest);
    if (!pb_span_starts(text, "\"") && !pb_span_starts(text, "'"))
        return false;
    size_t end = 1;
    while (end < text.size && text.bytes[end] != text.bytes[0])
        end += text.bytes[end] == '\\' ? 2 : 1;
    if (end >= text.size)
        return false;
    pb_span name = {text.bytes + 1, end - 1};
    json_t *unescaped = memchr(name.bytes, '\\', name.size)
                            ? json_loadb(text.bytes, end + 1, JSON_DECODE_ANY, NULL)
                            : NULL;
    next->place =
        pb_named_place(layout, unescaped ? pb_span_of(json_string_value(unescaped)) : name);
    next->site = pb_place_site(layout, next->place);
    json_decref(unescaped);
    text = pb_span_trim(pb_span_after(text, end + 1));
    *rest = pb_span_after(text, text.size > 0);
    return !text.size || text.bytes[0] == ',';
}

/* Takes the next place off the array's inside, with the comma after it. Python writes a place in
 * round brackets, and a heading in single quotes. */
static bool take_stop(const pb_layout *layout, pb_span *rest, stop *next) {
    if (pb_has_names(layout))
        return take_name(layout, rest, next);
    char text[4 * PB_PLACE_TEXT_SIZE];
    size_t size = 0, used = 0;
    for (int depth = 0; used < rest->size && (depth || rest->bytes[used] != ','); used++) {
        char byte = rest->bytes[used];
        if (byte == '[' || byte == '(' || byte == ']' || byte == ')')
            depth += byte == '[' || byte == '(' ? 1 : -1;
        else if (!byte || size + 1 == sizeof text)
            return false;
        else if (byte != '"' && byte != '\'' && byte != '\n' && byte != '\r')
            text[size++] = byte;
    }
    text[size] = '\0';
    *rest = pb_span_after(*rest, used + (used < rest->size));
    return pb_parse_place(text, layout, &next->site, &next->place, NULL) == PB_OK;
}

static pb_status walk(const void *context, const pb_text *text, pb_span path, pb_query_row *row,
                      pb_error *error) {
    const pb_path_check *check = context;
    if (!pb_span_starts(path, "[")) /* a column of that name may hold anything else */
        return PB_OK;
    if (path.size < 2 || path.bytes[path.size - 1] != ']')
        return pb_text_fail(text, error, "the path is cut short: it does not end in ]");
    pb_span rest = pb_span_trim((pb_span){path.bytes + 1, path.size - 2});
    const bool may_stop_short = row->expectation == PB_EXPECT_NO_PATH;
    uint32_t places = 0, fault = 0;
    double cost = 0;
    stop here = {0};
    for (stop next; rest.size; here = next, places++) {
        if (!take_stop(check->layout, &rest, &next))
            return pb_text_fail(text, error,
                                "place %u of the path is malformed; write a path as solve does",
                                places + 1);
        if (fault)
            continue;
        double step = places ? step_cost(check, here, next) : 0;
        cost += step;
        if (isinf(step))
            fault = places;
        else if (!places && !is_end(check, next, row->from, row->query.from))
            fault = PB_PATH_FAULT_ENDS;
    }
    if (!fault && !may_stop_short &&
        (places ? !is_end(check, here, row->to, row->query.to)
                : row->expectation == PB_EXPECT_COST))
        fault = PB_PATH_FAULT_ENDS;
    if (!fault && row->expectation == PB_EXPECT_COST && fabs(cost - row->expected) > row->tolerance)
        fault = PB_PATH_FAULT_COST;
    row->path_fault = fault;
    return PB_OK;
}

pb_status pb_path_check_start(pb_path_check *check, pb_query_reader *reader, pb_error *error) {
    if (!pb_query_reader_has_paths(reader))
        return PB_OK;
    pb_query_reader_judge_paths(reader, walk, check);
    if (check->router || check->live || check->map)
        return PB_OK;
    pb_status status = pb_map_from_table(check->table, &check->map_of_table, error);
    check->map = check->map_of_table;
    return status;
}
