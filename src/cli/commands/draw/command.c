/* pathbake draw: a picture of a map, with the answers to any queries. */
#include <stdlib.h>

#include <pathbake/drawing.h>

#include "cli/commands/draw/guidance.h"
#include "cli/commands/query/reshaping.h"
#include "cli/pictures.h"
#include "draw/picture.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the picture, a .png or .svg; repeat it for both",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
    .repeatable = true,
};
static const pb_option from_option = {
    .name = "--from",
    .value_name = "PLACE",
    .help = "the start of a path to draw",
    .kind = PB_OPTION_TEXT,
    .needs = "--to",
};
static const pb_option to_option = {
    .name = "--to",
    .value_name = "PLACE",
    .help = "its goal; repeat it to go to the cheapest of several",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
    .needs = "--from",
};
static const pb_option queries_option = {
    .name = "--queries",
    .value_name = "FILE",
    .help = "draw the paths of a scenario or a CSV of queries",
    .kind = PB_OPTION_INPUT,
};
static const pb_option visited_option = {
    .name = "--visited",
    .help = "tint what the searches expanded (the default for --from and --to alone, on a map)",
    .needs = "--from, --queries",
    .excludes = "--no-visited",
};
static const pb_option no_visited_option = {
    .name = "--no-visited",
    .help = "don't tint it",
    .needs = "--from, --queries",
};
static const pb_option regions_option = {
    .name = "--regions",
    .help = "show the map's regions and doors, as xTrek, RAP and CAN always do",
    .inputs = PB_ON_SITES,
};

enum { ROWS_AT_ONCE = 1024 };

typedef struct draw_job {
    pb_finder finder;
    pb_trip trip;
    pb_reshaping reshaping;
    pb_picture *picture;  /* for sites... */
    uint8_t *visited;     /* ...with this, if it is shown */
    pb_drawing *drawing;  /* for points... */
    pb_route_trace trace; /* ...with this, if it is shown */
    bool shows_visited;
    uint64_t queries, paths;
    pb_outcome last_outcome;
    double seconds;
} draw_job;

static bool given(const pb_cli *cli, const pb_option *option) {
    return pb_option_given(&cli->arguments, option);
}

static const pb_value *next_output(const pb_cli *cli, const pb_value *after) {
    return pb_option_next(&cli->arguments, &output_option, after);
}

static pb_status check_usage(pb_cli *cli) {
    for (const pb_value *output = NULL; (output = next_output(cli, output));)
        if (!pb_cli_is_picture(output->text))
            return pb_cli_refuse(&cli->error, "%s: a picture's name must end in .png or .svg",
                                 output->text);
    static const pb_option *const for_queries[] = {&pb_radius_option, &pb_snap_option,
                                                   PB_GUIDANCE_OPTIONS};
    for (size_t i = 0; i < sizeof for_queries / sizeof(pb_option *); i++)
        if (given(cli, for_queries[i]) && !given(cli, &from_option) && !given(cli, &queries_option))
            return pb_cli_refuse(&cli->error, "%s needs --from or --queries", for_queries[i]->name);
    return pb_cli_check_scale(cli, true);
}

static pb_status start_picture(pb_cli *cli, draw_job *job) {
    pb_input *input = &job->finder.input;
    pb_status status = pb_input_need_map(cli, input);
    if (status == PB_OK)
        status =
            pb_reshaping_open(cli, &job->finder, !given(cli, &queries_option), &job->reshaping);
    if (status == PB_OK)
        status = pb_cli_start_picture(cli, &job->reshaping.input, &job->picture);
    if (status == PB_OK)
        status = pb_picture_add_links(job->picture, &cli->error);
    if (status == PB_OK && given(cli, &regions_option))
        status = pb_cli_draw_map_regions(cli, job->picture, input->map);
    return status;
}

static pb_status start_drawing(pb_cli *cli, draw_job *job) {
    const pb_input *input = &job->finder.input;
    pb_picture_options options = pb_cli_picture_options(cli);
    pb_status status =
        pb_drawing_create(input->low, input->high, input->up, &options, &job->drawing, &cli->error);
    if (status != PB_OK)
        return pb_cli_blame(cli, status, input->path);
    return input->mesh ? pb_drawing_add_mesh(job->drawing, input->mesh, &cli->error)
           : input->world
               ? pb_drawing_add_world(job->drawing, input->world, &cli->error)
               : pb_drawing_add_mesh_table(job->drawing, &input->mesh_table, &cli->error);
}

static pb_status start_finder(pb_cli *cli, draw_job *job) {
    pb_finder *finder = &job->finder;
    bool single = !given(cli, &queries_option);
    bool searches = !(finder->input.kind & (PB_ON_TABLE | PB_ON_MESH_TABLE)) ||
                    finder->options.algorithm != PB_ALGORITHM_AUTO;
    if (given(cli, &visited_option) && !searches)
        return pb_cli_refuse(&cli->error, "a table visits nothing; give --visited %s",
                             job->picture ? "an --algo to search with" : "the mesh to search");
    job->shows_visited =
        given(cli, &visited_option) || (single && searches && !given(cli, &no_visited_option));
    if (job->shows_visited && job->picture && !(job->visited = malloc(finder->input.layout.sites)))
        return pb_cli_out_of_memory(&cli->error);
    finder->options.expected_queries = single ? 1 : 0;
    finder->options.paths = true;
    return pb_finder_start(cli, finder);
}

/* With the first answer, and under what that visited. Only a lone query shows its own field. */
static pb_status add_guidance(pb_cli *cli, draw_job *job, const pb_trip *first) {
    const pb_trek *trek = pb_finder_trek(&job->finder);
    if (!trek || job->queries > 0)
        return PB_OK;
    pb_query query = {given(cli, &queries_option) ? PB_NO_SITE : first->query.from,
                      first->detail.end == PB_NO_SITE ? first->query.goals[0] : first->detail.end};
    pb_status status =
        given(cli, &regions_option) ? PB_OK : pb_cli_draw_regions(cli, job->picture, trek);
    if (status != PB_OK)
        return status;
    return pb_cli_draw_field(cli, job->picture, trek, job->finder.input.layout.sites, query);
}

/* A place that is off the map has no mark. */
static pb_status add_mark(pb_cli *cli, draw_job *job, pb_site site, pb_mark mark) {
    return site == PB_NO_SITE ? PB_OK : pb_picture_add_mark(job->picture, site, mark, &cli->error);
}

static pb_status add_sites(pb_cli *cli, draw_job *job, pb_trip *trip) {
    pb_status status = add_guidance(cli, job, trip);
    if (status == PB_OK)
        status = pb_reshape(cli, &job->reshaping, trip, job->visited);
    if (status == PB_OK)
        status =
            pb_reshaping_draw(cli, &job->reshaping, !pb_finder_trek(&job->finder), job->picture);
    if (status == PB_OK && job->visited)
        status = pb_picture_add_visited(job->picture, job->visited, &cli->error);
    if (status == PB_OK)
        status = pb_picture_add_path(job->picture, trip->path, trip->answer.length, &cli->error);
    if (status == PB_OK)
        status = add_mark(cli, job, trip->query.from, PB_MARK_START);
    for (uint32_t i = 0; status == PB_OK && i < trip->query.goal_count; i++)
        status = add_mark(cli, job, trip->query.goals[i], PB_MARK_GOAL);
    return status;
}

static pb_status add_points(pb_cli *cli, draw_job *job, pb_trip *trip) {
    pb_point from = pb_place_point(trip->from);
    const struct {
        pb_shape_kind kind;
        const pb_point *points;
        size_t count;
    } shapes[] = {{PB_SHAPE_CLOSED, job->trace.closed, job->trace.closed_count},
                  {PB_SHAPE_OPEN, job->trace.open, job->trace.open_count},
                  {PB_SHAPE_PATH, trip->path, trip->answer.length},
                  {PB_SHAPE_START, &from, 1}};
    pb_status status = pb_cli_interrupted() ? PB_ERR_CANCELLED : PB_OK;
    for (size_t i = 0; status == PB_OK && i < sizeof shapes / sizeof *shapes; i++)
        status = pb_drawing_add(job->drawing, shapes[i].kind, shapes[i].points, shapes[i].count,
                                &cli->error);
    for (uint32_t i = 0; status == PB_OK && i < trip->query.goal_count; i++) {
        pb_point goal = pb_place_point(trip->goals[i]);
        status = pb_drawing_add(job->drawing, PB_SHAPE_GOAL, &goal, 1, &cli->error);
    }
    return status;
}

static pb_status add_answer(pb_cli *cli, draw_job *job, pb_trip *trip) {
    pb_status status = (job->picture ? add_sites : add_points)(cli, job, trip);
    job->queries++;
    job->paths += trip->answer.length > 0;
    job->last_outcome = pb_trip_outcome(trip, &job->finder.input.layout);
    job->seconds += trip->seconds;
    return status;
}

static pb_status draw_trip(pb_cli *cli, draw_job *job, pb_trip *trip) {
    pb_status status = pb_trip_find(cli, &job->finder, trip, job->visited,
                                    job->shows_visited ? &job->trace : NULL);
    return status == PB_OK ? add_answer(cli, job, trip) : status;
}

static pb_trip trip_of(pb_query_row *row) {
    return (pb_trip){row->from, &row->to, .query = {row->query.from, 1, &row->query.to},
                     .detail.size = sizeof(pb_answer_detail)};
}

static pb_status draw_batch(pb_cli *cli, draw_job *job, pb_query_row *rows, size_t count) {
    pb_solver *solver = job->finder.solver;
    pb_query queries[ROWS_AT_ONCE];
    pb_answer answers[ROWS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        queries[i] = rows[i].query;
    pb_status status = pb_solve(solver, queries, count, answers, &cli->error);
    job->seconds += pb_finder_describe(&job->finder).seconds;
    for (size_t i = 0; status == PB_OK && i < count; i++) {
        pb_trip trip = trip_of(&rows[i]);
        trip.answer = answers[i];
        trip.path = pb_solver_path(solver, i);
        pb_solver_detail(solver, i, &trip.detail);
        status = add_answer(cli, job, &trip);
    }
    return status;
}

static pb_status draw_file(pb_cli *cli, draw_job *job, const char *path) {
    pb_query_row rows[ROWS_AT_ONCE];
    pb_query_reader *reader;
    pb_status status = pb_query_reader_open(path, &job->finder.input.layout, &reader, &cli->error);
    size_t wanted = job->shows_visited || job->drawing ? 1 : ROWS_AT_ONCE;
    for (size_t count = wanted; status == PB_OK && count == wanted;) {
        status = pb_query_reader_read(reader, rows, wanted, &count, &cli->error);
        if (status != PB_OK || !count)
            break;
        pb_trip trip = trip_of(rows);
        status = wanted == 1 ? draw_trip(cli, job, &trip) : draw_batch(cli, job, rows, count);
    }
    pb_query_reader_close(reader);
    return status;
}

static pb_status draw_and_save(pb_cli *cli, draw_job *job) {
    const pb_input *input = &job->finder.input;
    const char *queries_path = pb_option_text(&cli->arguments, &queries_option);
    bool has_trip = given(cli, &from_option);
    pb_status status =
        has_trip ? pb_trip_read(cli, &input->layout, &from_option, &to_option, &job->trip) : PB_OK;
    if (status == PB_OK && has_trip && !queries_path)
        status = pb_reshaping_find_original(cli, &job->finder, &job->trip, &job->reshaping);
    if (status == PB_OK)
        status = (input->kind & PB_ON_POINTS ? start_drawing : start_picture)(cli, job);
    if (status == PB_OK && (queries_path || has_trip))
        status = start_finder(cli, job);
    if (status == PB_OK && queries_path)
        status = draw_file(cli, job, queries_path);
    if (status == PB_OK && has_trip)
        status = draw_trip(cli, job, &job->trip);
    for (const pb_value *output = NULL; status == PB_OK && (output = next_output(cli, output));)
        status = pb_cli_interrupted() ? PB_ERR_CANCELLED
                 : job->picture       ? pb_picture_save(job->picture, output->text, &cli->error)
                                      : pb_drawing_save(job->drawing, output->text, &cli->error);
    return status;
}

static void report(const pb_cli *cli, const draw_job *job) {
    pb_finder_info info = pb_finder_describe(&job->finder);
    pb_bar_clear();
    if (cli->json) {
        pb_json json = pb_json_begin(stdout);
        pb_json_count(&json, "queries", job->queries);
        pb_json_count(&json, "paths", job->paths);
        pb_json_text(&json, "algo", info.method);
        pb_cli_json_work(cli, &json, job->seconds, info.prepare_seconds);
        pb_json_end(&json);
        return;
    }
    if (job->queries == 1)
        printf("%s, by %s\n", pb_outcome_name(job->last_outcome), info.method);
    else if (job->queries > 1)
        printf("%s for %s, by %s\n", pb_cli_amount(job->paths, "path").text,
               pb_cli_amount(job->queries, "query").text, info.method);
    for (const pb_value *output = NULL; (output = next_output(cli, output));)
        printf("wrote %s\n", output->text);
}

static pb_status run_draw(pb_cli *cli) {
    draw_job job = {.trace.size = sizeof job.trace};
    pb_status status = check_usage(cli);
    if (status == PB_OK)
        status = pb_finder_open(cli, &job.finder);
    if (status == PB_OK)
        status = draw_and_save(cli, &job);
    if (status == PB_OK)
        report(cli, &job);
    free(job.visited);
    pb_picture_destroy(job.picture);
    pb_drawing_destroy(job.drawing);
    pb_reshaping_close(&job.reshaping);
    pb_trip_free(&job.trip);
    pb_finder_close(&job.finder);
    return status;
}

const pb_command pb_draw_command = {
    .name = "draw",
    .usage = "MAP|TABLE -o PICTURE.png|.svg",
    .summary = "Draw a map, with paths and the cells that a search visited",
    .details = "Dearer terrain is darker, a start is a green disc and a goal a red ring. A graph "
               "needs coordinates. xTrek, RAP and CAN add the regions, their doors as dark dots, "
               "the field, and the trail as violet dots.",
    .example = "draw maps/town.map --from 0,0 --to 191,127 --algo astar -o town.png",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&output_option, &from_option, &to_option, &queries_option, &visited_option,
                &no_visited_option, &regions_option, &pb_picture_scale_option, PB_FINDER_OPTIONS,
                PB_RESHAPING_OPTIONS, PB_GUIDANCE_OPTIONS},
    .reads_map = true,
    .run = run_draw,
};
