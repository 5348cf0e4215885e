/* Writes a world's JSON, with a line for each area, exit and obstacle. */
#include "text/writer.h"
#include "formats/world/json.h"

#define FIELD_BREAK "\n  "

static void put_point(pb_json *json, const char *key, pb_point point) {
    pb_json_begin_array(json, key);
    pb_json_exact(json, NULL, point.x);
    pb_json_exact(json, NULL, point.y);
    pb_json_end_array(json);
}

static void begin_list(pb_json *json, const char *key) {
    pb_json_break(json, FIELD_BREAK);
    pb_json_begin_array(json, key);
}

static void begin_item(pb_json *json, const char *name) {
    pb_json_break(json, FIELD_BREAK "  ");
    pb_json_begin_object(json, NULL);
    if (name)
        pb_json_text(json, "name", name);
}

static void end_list(pb_json *json, size_t count) {
    pb_json_break(json, count ? FIELD_BREAK : NULL);
    pb_json_end_array(json);
}

static void put_shapes(pb_json *json, const char *key, const pb_world_shape *shapes, size_t count) {
    begin_list(json, key);
    for (size_t i = 0; i < count; i++) {
        begin_item(json, shapes[i].name);
        pb_json_begin_array(json, "corners");
        for (size_t c = 0; c < shapes[i].corner_count; c++)
            put_point(json, NULL, shapes[i].corners[c]);
        pb_json_end_array(json);
        pb_json_end_object(json);
    }
    end_list(json, count);
}

static void put_exits(pb_json *json, const pb_world_exit *exits, size_t count) {
    begin_list(json, "exits");
    for (size_t i = 0; i < count; i++) {
        begin_item(json, exits[i].name);
        put_point(json, "from", exits[i].from);
        put_point(json, "to", exits[i].to);
        pb_json_end_object(json);
    }
    end_list(json, count);
}

/* A size that reaches `high` when the reader adds it to `low`, despite rounding. */
static double size_between(double low, double high) {
    double size = high - low;
    return low + size < high ? nextafter(size, INFINITY) : size;
}

pb_status pb_world_write_json(const pb_world *world, const char *path, pb_error *error) {
    const pb_world_plan *plan = &world->plan;
    pb_printer printer = pb_printer_open(path, error);
    pb_json json = {.printer = &printer};
    pb_json_begin_object(&json, NULL);
    pb_json_break(&json, FIELD_BREAK);
    pb_json_count(&json, PB_WORLD_MARKER, PB_WORLD_VERSION);
    pb_json_break(&json, FIELD_BREAK);
    if (plan->low.x != 0 || plan->low.y != 0)
        put_point(&json, "origin", plan->low);
    pb_json_break(&json, FIELD_BREAK);
    put_point(&json, "size",
              (pb_point){size_between(plan->low.x, plan->high.x),
                         size_between(plan->low.y, plan->high.y), 0});
    pb_json_break(&json, FIELD_BREAK);
    pb_json_word(&json, "outside", plan->outside_walkable ? "walkable" : "solid");
    put_shapes(&json, "areas", plan->areas, plan->area_count);
    put_exits(&json, plan->exits, plan->exit_count);
    put_shapes(&json, "obstacles", plan->obstacles, plan->obstacle_count);
    pb_json_break(&json, "\n");
    pb_json_end(&json);
    return pb_printer_close(&printer);
}
