/* Repairs a query's path after edits and new repulsors, fits a curve to it, and reports both. */
#include "cli/commands/query/reshaping.h"

#include <math.h>
#include <pathbake/placement.h>
#include <stdlib.h>
#include <string.h>

#include "draw/picture.h"
#include "formats/query/lists.h"
#include "solve/algorithms.h"

const pb_option pb_repel_option = {
    .name = "--repel",
    .value_name = "FILE",
    .help = "after the search, add the repulsors in this CSV (x,y,amplitude,sigma) and repair the "
            "path round them",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_SITES,
    .needs = "--from",
    .excludes = "--smooth, --nearest, --queries",
};
const pb_option pb_curve_option = {
    .name = "--curve",
    .help = "also fit a smooth curve (PCHIP) that keeps clear of corners",
    .inputs = PB_ON_SITES,
    .needs = "--from",
    .excludes = "--smooth, --queries",
};
const pb_option pb_clearance_option = {
    .name = "--clearance",
    .value_name = "CELLS",
    .help = "how far the curve keeps from corners, where there is room (1)",
    .kind = PB_OPTION_NUMBER,
    .most = PB_MAX_CLEARANCE,
    .needs = "--curve",
};

static bool given(const pb_cli *cli, const pb_option *option) {
    return pb_option_given(&cli->arguments, option);
}

static pb_status edit_map(pb_cli *cli, pb_reshaping *reshaping, const char *path) {
    pb_status status =
        pb_cli_read_edits(cli, &reshaping->input, &reshaping->edits, &reshaping->edit_count);
    if (status != PB_OK)
        return status;
    status = pb_map_edit(reshaping->input.map, reshaping->edits, reshaping->edit_count,
                         &reshaping->edited, &cli->error);
    reshaping->input.map = reshaping->edited;
    return pb_cli_blame(cli, status, path);
}

static pb_status add_repulsors(pb_cli *cli, pb_reshaping *reshaping, const char *path) {
    pb_source *sources;
    size_t count;
    pb_status status = pb_sources_read(path, &sources, &count, &cli->error);
    if (status != PB_OK)
        return status;
    pb_sources_to_cells(&reshaping->input.layout, sources, count);
    status = pb_field_create(cli->engine, reshaping->input.map, sources, count, NULL,
                             &reshaping->field, &cli->error);
    free(sources);
    return pb_cli_blame(cli, status, path);
}

/* A local repair need not be shortest, so it goes only with what is not shortest anyway. */
static bool repairs_locally(const pb_cli *cli, const pb_finder *finder, bool has_one_query) {
    return given(cli, &pb_repel_option) ||
           (pb_cli_edit_source(cli) && pb_algorithm_is_guided(finder->options.algorithm) &&
            !finder->options.smooth && !finder->options.nearest && has_one_query);
}

pb_status pb_reshaping_find_original(pb_cli *cli, const pb_finder *finder, const pb_trip *trip,
                                     pb_reshaping *reshaping) {
    if (!pb_cli_edit_source(cli) || repairs_locally(cli, finder, true))
        return PB_OK;
    pb_finder unedited = *finder;
    pb_trip before = *trip;
    unedited.options.expected_queries = 1;
    unedited.options.paths = true;
    pb_status status = pb_finder_start(cli, &unedited);
    if (status == PB_OK)
        status = pb_trip_find(cli, &unedited, &before, NULL, NULL);
    size_t bytes = before.answer.length * sizeof(pb_site);
    if (status == PB_OK && !(reshaping->unedited_path = malloc(bytes + 1)))
        status = pb_cli_out_of_memory(&cli->error);
    if (status == PB_OK && bytes)
        memcpy(reshaping->unedited_path, before.path, bytes);
    reshaping->original = before.answer;
    reshaping->original_path = reshaping->unedited_path;
    pb_solver_destroy(unedited.solver);
    return status;
}

pb_status pb_reshaping_open(pb_cli *cli, pb_finder *finder, bool has_one_query,
                            pb_reshaping *reshaping) {
    pb_input *input = &finder->input;
    const char *edits = pb_cli_edit_source(cli);
    const char *repulsors = pb_option_text(&cli->arguments, &pb_repel_option);
    bool repairs = repairs_locally(cli, finder, has_one_query);
    pb_status status =
        repairs || given(cli, &pb_curve_option) ? pb_input_need_map(cli, input) : PB_OK;
    if (status == PB_OK && !repairs)
        status = pb_finder_edit(cli, finder, input->map != NULL);
    reshaping->input = *input;
    if (status == PB_OK && repairs && edits)
        status = edit_map(cli, reshaping, edits);
    if (status == PB_OK && repulsors)
        status = add_repulsors(cli, reshaping, repulsors);
    if (status == PB_OK && repairs)
        status = pb_repairer_create(reshaping->input.map, &reshaping->repairer, &cli->error);
    return status;
}

void pb_reshaping_close(pb_reshaping *reshaping) {
    pb_curve_destroy(reshaping->curve);
    pb_repairer_destroy(reshaping->repairer);
    pb_field_destroy(reshaping->field);
    free(reshaping->edits);
    free(reshaping->unedited_path);
    pb_map_destroy(reshaping->edited);
}

static const double *field_values(const pb_reshaping *reshaping) {
    return reshaping->field ? pb_field_values(reshaping->field) : NULL;
}

/* Where there was no path, the edits may have opened one: its two ends are a path with one break.
 */
static pb_status repair(pb_cli *cli, pb_reshaping *reshaping, const pb_goals_query *query,
                        uint8_t *visited) {
    reshaping->repair =
        (pb_repair_result){.size = sizeof reshaping->repair, .answer = reshaping->original};
    pb_outcome outcome = reshaping->original.outcome;
    if (outcome == PB_OUT_OF_BOUNDS || outcome == PB_OVER_BUDGET)
        return PB_OK;
    const pb_site ends[] = {query->from, query->goals[0]};
    pb_repair_request request;
    pb_repair_request_default(&request, sizeof request);
    request.path = outcome == PB_FOUND ? reshaping->original_path : ends;
    request.length = outcome == PB_FOUND ? reshaping->original.length : 2;
    request.edits = reshaping->edits;
    request.edit_count = reshaping->edit_count;
    request.field = field_values(reshaping);
    request.visited = visited ? memset(visited, 0, reshaping->input.layout.sites) : NULL;
    double began = pb_cli_now();
    pb_status status =
        pb_repair_path(reshaping->repairer, &request, &reshaping->repair, &cli->error);
    reshaping->repair_seconds = pb_cli_now() - began;
    return status;
}

/* An exact answer is a repair whose one stretch is the whole path. */
static void report_as_repair(pb_reshaping *reshaping, const pb_trip *trip) {
    uint32_t length = trip->answer.length;
    reshaping->repair.stretches =
        length && (length != reshaping->original.length ||
                   memcmp(trip->path, reshaping->original_path, length * sizeof(pb_site)) != 0);
    reshaping->repair.expansions = trip->detail.expansions;
    reshaping->repair_seconds = trip->seconds;
}

pb_status pb_reshape(pb_cli *cli, pb_reshaping *reshaping, pb_trip *trip, uint8_t *visited) {
    if (reshaping->repairer) {
        if (trip->query.goal_count > 1)
            return pb_cli_refuse(&cli->error, "a repair keeps its goal, so it takes one --to");
        reshaping->original = trip->answer;
        reshaping->original_path = trip->path;
        pb_status status = repair(cli, reshaping, &trip->query, visited);
        if (status != PB_OK)
            return status;
        trip->answer = reshaping->repair.answer;
        trip->path = reshaping->repair.path;
    } else if (reshaping->unedited_path) {
        report_as_repair(reshaping, trip);
    }
    if (!given(cli, &pb_curve_option) || !trip->answer.length)
        return PB_OK;
    pb_curve_options options;
    pb_curve_options_default(&options, sizeof options);
    options.clearance = pb_option_number(&cli->arguments, &pb_clearance_option, options.clearance);
    options.field = field_values(reshaping);
    return pb_cli_blame(cli,
                        pb_curve_create(reshaping->input.map, trip->path, trip->answer.length,
                                        &options, &reshaping->curve, &cli->error),
                        reshaping->input.path);
}

static pb_point placed(const pb_layout *layout, pb_point point) {
    return layout->in_metres ? pb_agent_metres(layout, point) : point;
}

static double curve_length(const pb_layout *layout, const pb_curve *curve) {
    return curve->length * (layout->in_metres ? layout->placement.cell_size : 1);
}

static void json_points(pb_json *json, const char *key, const pb_layout *layout,
                        const pb_point *points, size_t count) {
    pb_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        pb_json_begin_array(json, NULL);
        pb_json_number(json, NULL, placed(layout, points[i]).x);
        pb_json_number(json, NULL, placed(layout, points[i]).y);
        pb_json_end_array(json);
    }
    pb_json_end_array(json);
}

static void json_curve(pb_json *json, const pb_layout *layout, const pb_curve *curve) {
    pb_json_begin_object(json, "curve");
    pb_json_number(json, "length", curve_length(layout, curve));
    pb_json_number(json, "clearance", curve->clearance);
    pb_json_number(json, "path_clearance", curve->path_clearance);
    json_points(json, "points", layout, curve->points, curve->point_count);
    pb_json_begin_array(json, "pieces");
    for (uint32_t i = 0; i < curve->piece_count; i++) {
        pb_json_begin_object(json, NULL);
        json_points(json, "controls", layout, curve->pieces[i].controls, 4);
        pb_json_count(json, "last_point", curve->pieces[i].last_point);
        pb_json_bool(json, "link", curve->pieces[i].is_link);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
    pb_json_end_object(json);
}

void pb_reshaping_json(const pb_cli *cli, const pb_reshaping *reshaping, pb_json *json) {
    const pb_layout *layout = &reshaping->input.layout;
    if (reshaping->repairer || reshaping->unedited_path) {
        pb_json_begin_object(json, "repair");
        pb_json_text(json, "old_status", pb_outcome_name(reshaping->original.outcome));
        pb_json_number(json, "old_cost", reshaping->original.cost);
        pb_cli_json_path(json, "old_path", layout, reshaping->original_path,
                         reshaping->original.length);
        pb_json_count(json, "stretches", reshaping->repair.stretches);
        pb_json_count(json, "repelling", reshaping->repair.repelling);
        pb_json_count(json, "expansions", reshaping->repair.expansions);
        pb_json_number(json, "seconds", reshaping->repair_seconds);
        pb_json_end_object(json);
    }
    if (reshaping->curve)
        json_curve(json, layout, reshaping->curve);
    else if (given(cli, &pb_curve_option))
        pb_json_null(json, "curve");
}

void pb_reshaping_print(const pb_reshaping *reshaping) {
    if (reshaping->repairer) {
        printf("repair: %s in %s; before it, %s",
               pb_cli_amount(reshaping->repair.stretches, "detour").text,
               pb_cli_amount(reshaping->repair.expansions, "expansion").text,
               pb_outcome_name(reshaping->original.outcome));
        if (reshaping->original.length)
            printf(" at cost %.10g", reshaping->original.cost);
        putchar('\n');
    }
    const pb_curve *curve = reshaping->curve;
    if (!curve)
        return;
    const pb_layout *layout = &reshaping->input.layout;
    printf("curve: length %.10g, %s", curve_length(layout, curve),
           pb_cli_amount(curve->piece_count, "piece").text);
    if (isfinite(curve->clearance))
        printf(", %.2f cells from the nearest corner", curve->clearance);
    for (uint32_t i = 0; i <= curve->piece_count; i++) {
        pb_point at = placed(layout, curve->points[i ? curve->pieces[i - 1].last_point : 0]);
        printf("%c%.8g,%.8g", i ? ' ' : '\n', at.x, at.y);
    }
    putchar('\n');
}

/* Sites that no source reaches keep their terrain's colour. */
static pb_status draw_field(pb_cli *cli, const pb_reshaping *reshaping, pb_picture *picture) {
    const double *values = field_values(reshaping);
    double *shown = calloc(reshaping->input.layout.sites, sizeof *shown);
    if (!shown)
        return pb_cli_out_of_memory(&cli->error);
    for (pb_site site = 0; site < reshaping->input.layout.sites; site++)
        shown[site] = values[site] == 0 ? NAN : values[site];
    pb_status status = pb_picture_add_values(picture, shown, &cli->error);
    free(shown);
    return status;
}

pb_status pb_reshaping_draw(pb_cli *cli, const pb_reshaping *reshaping, bool with_field,
                            pb_picture *picture) {
    pb_status status = pb_picture_add_path(picture, reshaping->original_path,
                                           reshaping->original.length, &cli->error);
    if (status == PB_OK && reshaping->field && with_field)
        status = draw_field(cli, reshaping, picture);
    if (status == PB_OK && reshaping->curve)
        status = pb_picture_add_curve(picture, reshaping->curve, &cli->error);
    return status;
}
