/* pathbake draw: a picture of a map, with the answers to any queries. */
#include <stdlib.h>

#include <pathbake/draw.h>

#include "cli/commands/draw/guidance.h"
#include "cli/commands/query/reshaping.h"
#include "cli/ground.h"
#include "cli/pictures.h"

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
};
static const pb_option to_option = {
    .name = "--to",
    .value_name = "PLACE",
    .help = "its goal; repeat it to go to the cheapest of several",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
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
};
static const pb_option no_visited_option = {.name = "--no-visited", .help = "don't tint it"};
static const pb_option regions_option = {
    .name = "--regions",
    .help = "show the map's regions and doors, as xTrek, RAP and CAN always do",
};

enum { ROWS_AT_ONCE = 1024 };

typedef struct draw_job {
    pb_input input;
    pb_picture *picture;
    pb_solver *solver;
    uint8_t *visited; /* NULL unless it is shown */
    pb_drawn drawn;
    pb_reshaping reshaping;
} draw_job;

static bool given(const pb_cli *cli, const pb_option *option) {
    return pb_option_given(&cli->arguments, option);
}

static pb_status check_usage(pb_cli *cli) {
    static const pb_option *const need_queries[] = {&visited_option, &pb_snap_option,
                                                    &pb_no_smooth_option, PB_SOLVER_OPTIONS};
    if (given(cli, &from_option) != given(cli, &to_option))
        return pb_cli_refuse(&cli->error, "--from and --to go together");
    if (given(cli, &visited_option) && given(cli, &no_visited_option))
        return pb_cli_refuse(&cli->error, "--visited and --no-visited contradict each other");
    pb_status status = pb_cli_check_scale(cli, true);
    if (status != PB_OK)
        return status;
    for (size_t i = 0; i < sizeof need_queries / sizeof(pb_option *); i++)
        if (given(cli, need_queries[i]) && !given(cli, &from_option) &&
            !given(cli, &queries_option))
            return pb_cli_refuse(&cli->error, "%s needs --from and --to, or --queries",
                                 need_queries[i]->name);
    for (const pb_value *output = NULL;
         (output = pb_option_next(&cli->arguments, &output_option, output));)
        if (!pb_cli_is_picture(output->text))
            return pb_cli_refuse(&cli->error, "%s: a picture's name must end in .png or .svg",
                                 output->text);
    return pb_reshaping_check(
        cli, given(cli, &queries_option) ? 0 : pb_option_uses(&cli->arguments, &to_option));
}

static pb_status start_solver(pb_cli *cli, draw_job *job) {
    pb_solver_options options = pb_cli_solver_options(cli);
    bool single = !given(cli, &queries_option);
    bool searches = !job->input.is_table || options.algorithm != PB_ALGORITHM_AUTO;
    if (given(cli, &visited_option) && !searches)
        return pb_cli_refuse(&cli->error,
                             "a table visits nothing; give --visited an --algo to search with");
    if (given(cli, &visited_option) || (single && searches && !given(cli, &no_visited_option))) {
        job->visited = malloc(job->input.layout.sites);
        if (!job->visited)
            return pb_cli_out_of_memory(&cli->error);
    }
    options.expected_queries = single ? 1 : 0;
    options.paths = true;
    return pb_cli_open_solver(cli, &job->input, &options, &job->solver);
}

/* A place that is off the map has no mark. */
static pb_status add_mark(pb_cli *cli, draw_job *job, pb_site site, pb_mark mark) {
    return site == PB_NO_SITE ? PB_OK : pb_picture_add_mark(job->picture, site, mark, &cli->error);
}

static pb_status add_answer(pb_cli *cli, draw_job *job, const pb_goals_query *query,
                            const pb_answer *answer, const pb_site *path) {
    job->drawn.queries++;
    job->drawn.paths += answer->length > 0;
    job->drawn.last_outcome =
        pb_input_outcome(cli, &job->input, &from_option, &to_option, answer->outcome);
    pb_status status = pb_picture_add_path(job->picture, path, answer->length, &cli->error);
    if (status == PB_OK)
        status = add_mark(cli, job, query->from, PB_MARK_START);
    for (uint32_t i = 0; status == PB_OK && i < query->goal_count; i++)
        status = add_mark(cli, job, query->goals[i], PB_MARK_GOAL);
    return status;
}

/* After the first batch, and under what that visited. Only a lone query shows its own field. */
static pb_status add_guidance(pb_cli *cli, draw_job *job, const pb_goals_query *first) {
    const pb_trek *trek = pb_solver_trek(job->solver);
    if (!trek || job->drawn.queries > 0)
        return PB_OK;
    pb_answer_detail detail = {.size = sizeof detail};
    pb_solver_detail(job->solver, 0, &detail);
    pb_query query = {given(cli, &queries_option) ? PB_NO_SITE : first->from,
                      detail.end == PB_NO_SITE ? first->goals[0] : detail.end};
    pb_status status =
        given(cli, &regions_option) ? PB_OK : pb_cli_draw_regions(cli, job->picture, trek);
    if (status != PB_OK)
        return status;
    return pb_cli_draw_field(cli, job->picture, trek, job->input.layout.sites, query);
}

/* Takes at most ROWS_AT_ONCE queries, and only one if visited sites are shown. */
static pb_status draw_batch(pb_cli *cli, draw_job *job, const pb_goals_query *queries,
                            size_t count) {
    pb_answer answers[ROWS_AT_ONCE];
    pb_status status =
        job->visited ? pb_solve_traced(job->solver, queries, answers, job->visited, &cli->error)
                     : pb_solve_goals(job->solver, queries, count, answers, &cli->error);
    if (status == PB_OK)
        status = add_guidance(cli, job, queries);
    const pb_site *first_path = status == PB_OK ? pb_solver_path(job->solver, 0) : NULL;
    if (status == PB_OK)
        status = pb_reshape(cli, &job->reshaping, queries, answers, &first_path, job->visited);
    if (status == PB_OK)
        status =
            pb_reshaping_draw(cli, &job->reshaping, !pb_solver_trek(job->solver), job->picture);
    if (status == PB_OK && job->visited)
        status = pb_picture_add_visited(job->picture, job->visited, &cli->error);
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = add_answer(cli, job, &queries[i], &answers[i],
                            i ? pb_solver_path(job->solver, i) : first_path);
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(job->solver, &info);
    job->drawn.seconds += info.seconds;
    job->drawn.prepare_seconds = info.prepare_seconds;
    return status;
}

static pb_status draw_query(pb_cli *cli, draw_job *job) {
    const pb_arguments *arguments = &cli->arguments;
    pb_site *goals = calloc(pb_option_uses(arguments, &to_option), sizeof *goals);
    if (!goals)
        return pb_cli_out_of_memory(&cli->error);
    pb_goals_query query = {.goals = goals};
    pb_status status = pb_input_place(
        cli, &job->input, pb_option_next(arguments, &from_option, NULL), &query.from, NULL);
    for (const pb_value *to = NULL;
         status == PB_OK && (to = pb_option_next(arguments, &to_option, to));)
        status = pb_input_place(cli, &job->input, to, &goals[query.goal_count++], NULL);
    if (status == PB_OK)
        status = draw_batch(cli, job, &query, 1);
    free(goals);
    return status;
}

static pb_status draw_file(pb_cli *cli, draw_job *job, const char *path) {
    pb_query_row rows[ROWS_AT_ONCE];
    pb_goals_query queries[ROWS_AT_ONCE];
    pb_query_reader *reader;
    pb_status status = pb_query_reader_open(path, &job->input.layout, &reader, &cli->error);
    size_t wanted = job->visited ? 1 : ROWS_AT_ONCE;
    for (size_t count = wanted; status == PB_OK && count == wanted;) {
        status = pb_query_reader_read(reader, rows, wanted, &count, &cli->error);
        for (size_t i = 0; i < count; i++)
            queries[i] = (pb_goals_query){rows[i].query.from, 1, &rows[i].query.to};
        if (status == PB_OK && count > 0)
            status = draw_batch(cli, job, queries, count);
    }
    pb_query_reader_close(reader);
    return status;
}

static pb_status draw_and_save(pb_cli *cli, draw_job *job) {
    const char *queries_path = pb_option_text(&cli->arguments, &queries_option);
    pb_status status = pb_reshaping_open(cli, &job->input, &job->reshaping);
    if (status == PB_OK)
        status = pb_cli_start_picture(cli, &job->reshaping.input, &job->picture);
    if (status == PB_OK)
        status = pb_picture_add_links(job->picture, &cli->error);
    if (status == PB_OK && given(cli, &regions_option))
        status = pb_cli_draw_map_regions(cli, job->picture, job->input.map);
    if (status == PB_OK && (queries_path || given(cli, &from_option)))
        status = start_solver(cli, job);
    if (status == PB_OK && queries_path)
        status = draw_file(cli, job, queries_path);
    if (status == PB_OK && given(cli, &from_option))
        status = draw_query(cli, job);
    for (const pb_value *output = NULL;
         status == PB_OK && (output = pb_option_next(&cli->arguments, &output_option, output));)
        status = pb_cli_interrupted() ? PB_ERR_CANCELLED
                                      : pb_picture_save(job->picture, output->text, &cli->error);
    return status;
}

static pb_status draw_ground(pb_cli *cli) {
    if (given(cli, &regions_option))
        return pb_cli_refuse(&cli->error, "--regions needs a grid or a graph");
    bool single = !given(cli, &queries_option) && !given(cli, &no_visited_option);
    return pb_ground_draw(cli,
                          &(pb_ground_picture){&output_option, &from_option, &to_option,
                                               pb_option_text(&cli->arguments, &queries_option),
                                               single || given(cli, &visited_option)});
}

static pb_status run_draw(pb_cli *cli) {
    pb_status status = check_usage(cli);
    if (status != PB_OK)
        return status;
    if (pb_cli_has_ground(cli))
        return draw_ground(cli);
    draw_job job = {0};
    status = pb_input_open_map(cli, cli->arguments.operands[0], &job.input);
    if (status == PB_OK)
        status = draw_and_save(cli, &job);
    if (status == PB_OK)
        pb_cli_report_drawn(cli, &job.drawn, job.solver ? pb_cli_method_name(job.solver) : NULL,
                            &output_option);
    free(job.visited);
    pb_solver_destroy(job.solver);
    pb_picture_destroy(job.picture);
    pb_reshaping_close(&job.reshaping);
    pb_input_close(&job.input);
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
                &no_visited_option, &regions_option, &pb_picture_scale_option, PB_SOLVER_OPTIONS,
                PB_RESHAPING_OPTIONS, PB_GROUND_OPTIONS},
    .reads_map = true,
    .run = run_draw,
};
