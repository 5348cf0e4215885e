/* Streams results as CSV or JSON Lines. Both have the same fields, and hold only numbers and our
 * own words, so nothing needs escaping. */
#include <math.h>

#include "base/output_file.h"
#include "base/sized.h"
#include "formats/query/places.h"

enum {
    BUFFER_SIZE = 1 << 16,
    PIECE_SIZE = 512, /* more than a row without its path, or one step of a path */
};

struct pb_result_writer {
    pb_output *output;
    pb_layout layout;
    pb_result_options options;
    bool json;
    pb_column places[6];
    size_t place_count;
    pb_error failure; /* of the first write that failed; nothing is written after it */
    char *end;        /* of what `buffer` holds */
    char buffer[BUFFER_SIZE];
};

void pb_result_options_default(pb_result_options *options, size_t size) {
    static const pb_result_options defaults = {.size = sizeof defaults};
    pb_fill_defaults(options, size, &defaults);
}

static void flush(pb_result_writer *writer) {
    size_t size = (size_t)(writer->end - writer->buffer);
    if (writer->failure.status == PB_OK)
        writer->failure.status =
            pb_output_write(writer->output, writer->buffer, size, &writer->failure);
    writer->end = writer->buffer;
}

/* Where the next PIECE_SIZE bytes may go. */
static char *make_room(pb_result_writer *writer) {
    if (writer->end - writer->buffer > BUFFER_SIZE - PIECE_SIZE)
        flush(writer);
    return writer->end;
}

static pb_status report(const pb_result_writer *writer, pb_error *error) {
    if (error && writer->failure.status != PB_OK)
        *error = writer->failure;
    return writer->failure.status;
}

static char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

/* What comes before a field's value. */
static char *put_key(const pb_result_writer *writer, char *out, const char *name, bool first) {
    if (!writer->json)
        return put_text(out, first ? "" : ",");
    out = put_text(out, first ? "{\"" : ",\"");
    return put_text(put_text(out, name), "\":");
}

static char *put_real(const pb_result_writer *writer, char *out, double value) {
    if (isfinite(value))
        return out + pb_format_cost(value, out);
    return put_text(out, writer->json ? "null" : "");
}

static const char *end_name(const pb_layout *layout, size_t axis) {
    return pb_place_axes(layout) == 1 ? "end" : axis == 0 ? "end_x" : axis == 1 ? "end_y" : "end_z";
}

static void put_header(pb_result_writer *writer) {
    char *out = make_room(writer);
    for (size_t i = 0; i < writer->place_count; i++)
        out = put_text(put_text(out, writer->places[i].name), ",");
    out = put_text(out, "status,cost");
    for (size_t axis = 0; writer->options.ends && axis < writer->place_count / 2; axis++)
        out = put_text(put_text(out, ","), end_name(&writer->layout, axis));
    out = put_text(out, writer->options.expansions ? ",expansions" : "");
    out = put_text(out, writer->options.seconds ? ",seconds" : "");
    writer->end = put_text(out, writer->options.paths ? ",path\n" : "\n");
}

static char *put_end(const pb_result_writer *writer, char *out, pb_site site) {
    const pb_layout *layout = &writer->layout;
    bool known = site != PB_NO_SITE;
    pb_place end = known ? pb_site_place(layout, site) : (pb_place){0};
    for (size_t axis = 0; axis < writer->place_count / 2; axis++) {
        out = put_key(writer, out, end_name(layout, axis), false);
        out = known ? pb_put_coordinate(layout, out, *pb_place_axis(&end, axis))
                    : put_real(writer, out, INFINITY);
    }
    return out;
}

static void put_fields(pb_result_writer *writer, const pb_result *result) {
    pb_place ends[2] = {result->from, result->to};
    size_t axes = writer->place_count / 2;
    const pb_answer *answer = &result->answer;
    const char *quote = writer->json ? "\"" : "";
    char *out = make_room(writer);
    for (size_t i = 0; i < writer->place_count; i++)
        out =
            pb_put_coordinate(&writer->layout, put_key(writer, out, writer->places[i].name, i == 0),
                              *pb_place_axis(&ends[i >= axes], i < axes ? i : i - axes));
    out = put_text(put_key(writer, out, "status", false), quote);
    out = put_text(put_text(out, pb_outcome_name(answer->outcome)), quote);
    out = put_key(writer, out, "cost", false);
    bool has_cost = answer->outcome == PB_FOUND || answer->outcome == PB_NEAREST;
    out = put_real(writer, out, has_cost ? answer->cost : INFINITY);
    if (writer->options.ends)
        out = put_end(writer, out, has_cost ? result->end : PB_NO_SITE);
    if (writer->options.expansions)
        out = pb_put_unsigned(put_key(writer, out, "expansions", false), result->expansions);
    if (writer->options.seconds)
        out = put_real(writer, put_key(writer, out, "seconds", false), result->seconds);
    writer->end = out;
}

static char *put_site(const pb_layout *layout, char *out, pb_site site) {
    if (layout->kind != PB_MAP_GRID && !layout->mesh)
        return pb_put_unsigned(out, (uint64_t)site + layout->first_node);
    *out++ = '[';
    if (pb_has_real_places(layout)) {
        out += pb_format_place(layout, pb_site_place(layout, site), out);
    } else {
        out = pb_put_unsigned(out, pb_site_x(layout, site));
        *out++ = ',';
        out = pb_put_unsigned(out, pb_site_y(layout, site));
    }
    *out++ = ']';
    return out;
}

/* A JSON array in both formats; CSV has it in quotes. */
static void put_path(pb_result_writer *writer, const pb_result *result) {
    char *out = put_key(writer, make_room(writer), "path", false);
    writer->end = put_text(out, writer->json ? "[" : "\"[");
    for (uint32_t i = 0; i < result->answer.length; i++) {
        out = make_room(writer);
        if (i)
            *out++ = ',';
        writer->end = put_site(&writer->layout, out, result->path[i]);
    }
    writer->end = put_text(make_room(writer), writer->json ? "]" : "]\"");
}

pb_status pb_result_writer_open(const char *path, const pb_layout *layout,
                                const pb_result_options *options, pb_result_writer **writer,
                                pb_error *error) {
    if (writer)
        *writer = NULL;
    if (!path || !layout || !writer)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path, layout and writer must not be NULL");
    bool json = pb_has_extension(path, ".jsonl");
    if (!json && !pb_has_extension(path, ".csv"))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "unknown extension; results are written as .csv or .jsonl");
    pb_result_writer *opened = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    pb_status status = pb_output_open(path, &opened->output, error);
    if (status != PB_OK) {
        free(opened);
        return status;
    }
    opened->layout = *layout;
    pb_result_options_default(&opened->options, sizeof opened->options);
    pb_copy_sized(&opened->options, options);
    opened->json = json;
    opened->place_count = pb_place_columns(pb_place_axes(layout), opened->places);
    opened->end = opened->buffer;
    if (!json)
        put_header(opened);
    *writer = opened;
    return PB_OK;
}

pb_status pb_result_writer_write(pb_result_writer *writer, const pb_result *result,
                                 pb_error *error) {
    if (writer->options.paths && result->answer.length && !result->path)
        return pb_fail(error, PB_ERR_ARGUMENT, "paths are being written, but this one is NULL");
    put_fields(writer, result);
    if (writer->options.paths)
        put_path(writer, result);
    writer->end = put_text(make_room(writer), writer->json ? "}\n" : "\n");
    return report(writer, error);
}

pb_status pb_result_writer_commit(pb_result_writer *writer, pb_error *error) {
    flush(writer);
    pb_status status = report(writer, error);
    if (status == PB_OK) {
        status = pb_output_commit(writer->output, error);
        writer->output = NULL;
    }
    pb_result_writer_discard(writer);
    return status;
}

void pb_result_writer_discard(pb_result_writer *writer) {
    if (!writer)
        return;
    pb_output_discard(writer->output);
    free(writer);
}
