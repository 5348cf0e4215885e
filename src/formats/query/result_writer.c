/* Streams results as CSV or JSON Lines, which have the same fields. */
#include "formats/query/result_writer.h"

#include <math.h>
#include <pathbake/mesh_info.h>

#include "formats/query/geojson.h"
#include "formats/query/places.h"
#include "text/spool.h"
#include "text/writer.h"

enum { ROWS_PER_PAGE = 2048, STEPS_PER_ROW = 3 }; /* steps that take about as long to print */

struct pb_result_writer {
    pb_layout layout;
    pb_result_options options;
    pb_column places[6];
    size_t axes;
    bool features; /* a row is the properties of one in GeoJSON */
    bool has_rows;
    pb_spool *spool;
    pb_json json;
};

static void put_place(pb_result_writer *writer, const pb_column *columns, pb_place place) {
    const bool layered = writer->layout.layers;
    if (writer->layout.ids) {
        pb_json_node(&writer->json, columns[0].name, &writer->layout, place);
        return;
    }
    for (size_t axis = 0; axis < writer->axes - layered; axis++) {
        char *out = pb_json_begin_value(&writer->json, columns[axis].name);
        pb_json_end_value(&writer->json,
                          pb_put_coordinate(&writer->layout, out, *pb_place_axis(&place, axis)));
    }
    if (layered)
        pb_json_layer(&writer->json, columns[2].name, &writer->layout, place.z);
}

static void put_end(pb_result_writer *writer, pb_site site) {
    const pb_layout *layout = &writer->layout;
    const char *third = layout->compass ? "end_heading" : layout->layers ? "end_floor" : "end_z";
    const pb_column names[] = {
        {.name = "end"}, {.name = "end_x"}, {.name = "end_y"}, {.name = third}};
    const pb_column *columns = names + (writer->axes > 1);
    if (site != PB_NO_SITE)
        put_place(writer, columns, pb_site_place(&writer->layout, site));
    for (size_t axis = 0; site == PB_NO_SITE && axis < writer->axes && axis < 3; axis++)
        pb_json_null(&writer->json, columns[axis].name);
}

static char *put_step(const pb_result_writer *writer, char *out, const void *path, uint32_t step) {
    const pb_layout *layout = &writer->layout;
    const pb_site *sites = path;
    if (layout->kind == PB_MAP_GRAPH && !layout->mesh)
        return pb_put_unsigned(out, (uint64_t)sites[step] + layout->first_node);
    *out++ = '[';
    if (layout->kind == PB_MAP_GRID && !layout->in_metres && !layout->layers) { /* made fast */
        out = pb_put_unsigned(out, pb_site_x(layout, sites[step]));
        *out++ = ',';
        out = pb_put_unsigned(out, pb_site_y(layout, sites[step]));
    } else {
        out = pb_put_place(layout, out, pb_path_place(layout, path, step),
                           writer->json.syntax == PB_CSV_ROWS ? "\"\"" : "\"");
    }
    *out++ = ']';
    return out;
}

/* Each value that the JSON writer sees holds as many steps as fit, which is faster. */
static void put_path(pb_result_writer *writer, const pb_result *result) {
    pb_json_begin_array(&writer->json, "path");
    const pb_layout *layout = &writer->layout;
    uint32_t step = 0;
    for (; layout->ids && step < result->answer.length; step++)
        pb_json_node(&writer->json, NULL, layout, pb_path_place(layout, result->path, step));
    while (step < result->answer.length) {
        char *out = pb_json_begin_value(&writer->json, NULL);
        const char *full = out + PB_JSON_ROOM - PB_PLACE_TEXT_SIZE - 3;
        do {
            out = put_step(writer, out, result->path, step++);
            *out++ = ',';
        } while (step < result->answer.length && out < full);
        pb_json_end_value(&writer->json, out - 1);
    }
    pb_json_end_array(&writer->json);
}

static void put_links(pb_result_writer *writer, const pb_result *result) {
    const pb_point *path = result->path;
    pb_json_begin_array(&writer->json, "links");
    for (uint32_t step = 0; step + 1 < result->answer.length; step++) {
        uint32_t link =
            writer->options.link_between(writer->options.links, path[step], path[step + 1]);
        if (link == PB_NO_LINK)
            continue;
        pb_json_begin_array(&writer->json, NULL);
        pb_json_count(&writer->json, NULL, step);
        pb_json_count(&writer->json, NULL, link);
        pb_json_end_array(&writer->json);
    }
    pb_json_end_array(&writer->json);
}

static void put_row(pb_result_writer *writer, const pb_result *result) {
    pb_json *json = &writer->json;
    pb_outcome outcome = result->answer.outcome;
    bool has_cost = outcome == PB_FOUND || outcome == PB_NEAREST;
    pb_json_begin_object(json, NULL);
    if (writer->features) {
        pb_json_word(json, "type", "Feature");
        pb_json_geometry(json, &writer->layout, result->path, result->answer.length);
        pb_json_begin_object(json, "properties");
    }
    put_place(writer, writer->places, result->from);
    put_place(writer, writer->places + writer->axes, result->to);
    pb_json_word(json, "status", pb_outcome_name(outcome));
    pb_json_number(json, "cost", has_cost ? result->answer.cost : INFINITY);
    if (writer->options.ends)
        put_end(writer, has_cost ? result->end : PB_NO_SITE);
    if (writer->options.expansions)
        pb_json_count(json, "expansions", result->expansions);
    if (writer->options.seconds)
        pb_json_number(json, "seconds", result->seconds);
    if (writer->features)
        pb_json_end_object(json);
    else if (writer->options.paths)
        put_path(writer, result);
    if (writer->options.paths && writer->options.link_between)
        put_links(writer, result);
    pb_json_end_object(json);
}

pb_status pb_result_writer_open(const char *path, const pb_layout *layout,
                                const pb_result_options *options, pb_result_writer **writer,
                                pb_error *error) {
    if (writer)
        *writer = NULL;
    if (!path || !layout || !writer)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path, layout and writer must not be NULL");
    bool features = pb_has_extension(path, ".geojson"),
         json = features || pb_has_extension(path, ".jsonl");
    if (features && pb_check_geojson(path, layout, error) != PB_OK)
        return PB_ERR_ARGUMENT;
    if (features && !(options && options->paths))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "GeoJSON needs `paths`");
    if (!json && !pb_has_extension(path, ".csv"))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "unknown extension; results are written as .csv, .jsonl or .geojson");
    pb_result_writer *opened = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    pb_status status = pb_spool_open(path, &opened->spool, error);
    if (status != PB_OK) {
        pb_result_writer_discard(opened);
        return status;
    }
    opened->layout = *layout;
    opened->options = options ? *options : (pb_result_options){0};
    opened->axes = pb_query_columns(layout, opened->places) / 2;
    opened->json.printer = pb_spool_head(opened->spool);
    opened->json.syntax = PB_CSV_HEADER;
    opened->features = features;
    if (features)
        pb_begin_geojson(opened->json.printer, layout);
    if (!json)
        put_row(opened, &(pb_result){.answer.outcome = PB_NO_PATH});
    pb_json_flush(&opened->json);
    opened->json.syntax = json ? PB_JSON_COMPACT : PB_CSV_ROWS;
    *writer = opened;
    return PB_OK;
}

typedef struct writing {
    const pb_result_writer *writer;
    pb_results results;
} writing;

static void put_rows(const void *context, size_t begin, size_t end, pb_printer *page) {
    const writing *job = context;
    pb_result_writer twin = *job->writer;
    twin.json.printer = page;
    for (size_t i = begin; i < end; i++) {
        pb_result result = job->results.at(job->results.context, i);
        twin.json.needs_comma = twin.features && (i || twin.has_rows);
        put_row(&twin, &result);
    }
    pb_json_flush(&twin.json);
}

pb_status pb_result_writer_write(pb_worker *worker, unsigned workers, pb_result_writer *writer,
                                 pb_results results) {
    uint64_t steps_each = writer->options.paths ? results.steps / (results.count + 1) : 0;
    size_t per_page = (size_t)(ROWS_PER_PAGE / (1 + steps_each / STEPS_PER_ROW)) + 1;
    writing job = {writer, results};
    pb_status status = pb_spool_print(worker, workers, writer->spool,
                                      (pb_spooled_rows){results.count, per_page, put_rows, &job});
    writer->has_rows |= results.count > 0;
    return status;
}

pb_status pb_result_writer_commit(pb_result_writer *writer, pb_error *error) {
    if (writer->features)
        pb_print(pb_spool_tail(writer->spool), PB_GEOJSON_END);
    pb_status status = pb_spool_commit(writer->spool, error);
    free(writer);
    return status;
}

void pb_result_writer_discard(pb_result_writer *writer) {
    if (!writer)
        return;
    pb_spool_discard(writer->spool);
    free(writer);
}
