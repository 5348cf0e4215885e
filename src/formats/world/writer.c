/* Writes a world's JSON, with a line for each area, exit and obstacle. */
#include "formats/world/json.h"
#include "text/printer.h"

static void print_point(pb_printer *printer, const char *before, pb_point point) {
    char text[2 * PB_EXACT_TEXT_SIZE + 4] = "[";
    char *end = pb_put_exact(text + 1, point.x);
    *end++ = ',';
    *end++ = ' ';
    end = pb_put_exact(end, point.y);
    *end++ = ']';
    pb_print(printer, before);
    pb_print_bytes(printer, text, (size_t)(end - text));
}

static void begin_item(pb_printer *printer, size_t index, const char *name) {
    pb_print(printer, index ? ",\n    {" : "\n    {");
    if (!name)
        return;
    pb_print(printer, "\"name\": ");
    pb_print_json_string(printer, name);
    pb_print(printer, ", ");
}

static void print_shapes(pb_printer *printer, const char *key, const pb_world_shape *shapes,
                         size_t count) {
    pb_printf(printer, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        begin_item(printer, i, shapes[i].name);
        for (size_t c = 0; c < shapes[i].corner_count; c++)
            print_point(printer, c ? ", " : "\"corners\": [", shapes[i].corners[c]);
        pb_print(printer, "]}");
    }
    pb_print(printer, count ? "\n  ]" : "]");
}

static void print_exits(pb_printer *printer, const pb_world_exit *exits, size_t count) {
    pb_print(printer, ",\n  \"exits\": [");
    for (size_t i = 0; i < count; i++) {
        begin_item(printer, i, exits[i].name);
        print_point(printer, "\"from\": ", exits[i].from);
        print_point(printer, ", \"to\": ", exits[i].to);
        pb_print(printer, "}");
    }
    pb_print(printer, count ? "\n  ]" : "]");
}

/* A size that reaches `high` when the reader adds it to `low`, despite rounding. */
static double size_between(double low, double high) {
    double size = high - low;
    return low + size < high ? nextafter(size, INFINITY) : size;
}

pb_status pb_world_write_json(const pb_world *world, const char *path, pb_error *error) {
    const pb_world_plan *plan = &world->plan;
    pb_printer printer = {.error = error};
    printer.status = pb_output_open(path, &printer.output, error);
    if (printer.status != PB_OK)
        return printer.status;
    pb_printf(&printer, "{\n  \"%s\": %d", PB_WORLD_MARKER, PB_WORLD_VERSION);
    if (plan->low.x != 0 || plan->low.y != 0)
        print_point(&printer, ",\n  \"origin\": ", plan->low);
    print_point(&printer, ",\n  \"size\": ",
                (pb_point){size_between(plan->low.x, plan->high.x),
                           size_between(plan->low.y, plan->high.y), 0});
    pb_printf(&printer, ",\n  \"outside\": \"%s\"", plan->outside_walkable ? "walkable" : "solid");
    print_shapes(&printer, "areas", plan->areas, plan->area_count);
    print_exits(&printer, plan->exits, plan->exit_count);
    print_shapes(&printer, "obstacles", plan->obstacles, plan->obstacle_count);
    pb_print(&printer, "\n}\n");
    if (printer.status == PB_OK)
        return pb_output_commit(printer.output, error);
    pb_output_discard(printer.output);
    return printer.status;
}
