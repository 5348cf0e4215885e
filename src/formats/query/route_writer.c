/* Writes points as text, and any-angle results as CSV or JSON Lines. */
#include <math.h>

#include "formats/query/route_files.h"
#include "text/text.h"

_Static_assert(PB_POINT_TEXT_SIZE >= 3 * (PB_EXACT_TEXT_SIZE + 1), "three numbers must fit");

size_t pb_format_point(pb_point point, pb_up up, char text[PB_POINT_TEXT_SIZE]) {
    const double values[3] = {point.x, point.y, point.z};
    char *end = text;
    for (unsigned axis = 0; axis < pb_point_axes(up); axis++) {
        end = pb_put_exact(end, values[axis] + 0.0);
        *end++ = ',';
    }
    *--end = '\0';
    return (size_t)(end - text);
}

pb_status pb_route_writer_open(pb_route_writer *writer, const char *path) {
    pb_printer *printer = &writer->printer;
    writer->json = pb_has_extension(path, ".jsonl");
    if (!writer->json && !pb_has_extension(path, ".csv"))
        return pb_fail_at(printer->error, PB_ERR_ARGUMENT, path, 0,
                          "unknown extension; results are written as .csv or .jsonl");
    printer->status = pb_output_open(path, &printer->output, printer->error);
    if (writer->json)
        return printer->status;
    for (unsigned end = 0; end < 2; end++)
        for (unsigned axis = 0; axis < pb_point_axes(writer->up); axis++)
            pb_printf(printer, "%s,", pb_route_column(end, axis));
    pb_printf(printer, "status,cost%s%s\n", writer->nodes ? ",expansions" : "",
              writer->paths ? ",path" : "");
    return printer->status;
}

/* What comes before a field's value. */
static void print_key(pb_route_writer *writer, const char *name, bool first) {
    if (!writer->json) {
        pb_print(&writer->printer, first ? "" : ",");
        return;
    }
    pb_print(&writer->printer, first ? "{\"" : ",\"");
    pb_print(&writer->printer, name);
    pb_print(&writer->printer, "\":");
}

static void print_place(pb_route_writer *writer, unsigned end, pb_point place) {
    const double values[3] = {place.x, place.y, place.z};
    for (unsigned axis = 0; axis < pb_point_axes(writer->up); axis++) {
        char text[PB_EXACT_TEXT_SIZE];
        print_key(writer, pb_route_column(end, axis), end + axis == 0);
        pb_print_bytes(&writer->printer, text, (size_t)(pb_put_exact(text, values[axis]) - text));
    }
}

/* A JSON array in both formats; CSV has it in quotes. */
static void print_path(pb_route_writer *writer, const pb_point *path, uint32_t count) {
    pb_printer *printer = &writer->printer;
    print_key(writer, "path", false);
    pb_print(printer, writer->json ? "[" : "\"[");
    for (uint32_t i = 0; i < count; i++) {
        char text[PB_POINT_TEXT_SIZE];
        pb_print(printer, i ? ",[" : "[");
        pb_print_bytes(printer, text, pb_format_point(path[i], writer->up, text));
        pb_print(printer, "]");
    }
    pb_print(printer, writer->json ? "]" : "]\"");
}

void pb_route_writer_write(pb_route_writer *writer, const pb_route_query *query,
                           const pb_route *route, const pb_point *path) {
    pb_printer *printer = &writer->printer;
    print_place(writer, 0, query->from);
    print_place(writer, 1, query->to);
    print_key(writer, "status", false);
    pb_printf(printer, writer->json ? "\"%s\"" : "%s", pb_outcome_name(route->outcome));
    print_key(writer, "cost", false);
    if (isfinite(route->length))
        pb_print_real(printer, "", route->length);
    else if (writer->json)
        pb_print(printer, "null");
    if (writer->nodes) {
        print_key(writer, "expansions", false);
        pb_print_real(printer, "", (double)route->nodes);
    }
    if (writer->paths)
        print_path(writer, path, route->points);
    pb_print(printer, writer->json ? "}\n" : "\n");
}
