/* pathbake path: answers one query. */
#include <stdlib.h>

#include "cli/commands/query/reshaping.h"
#include "cli/ground.h"

static const pb_option from_option = {
    .name = "--from",
    .value_name = "PLACE",
    .help = "the start: x,y, or x,y,z on a 3D mesh, or a node's number",
    .kind = PB_OPTION_TEXT,
    .required = true,
};
static const pb_option to_option = {
    .name = "--to",
    .value_name = "PLACE",
    .help = "the goal; repeat it to go to the cheapest of several",
    .kind = PB_OPTION_TEXT,
    .required = true,
    .repeatable = true,
};
static const pb_option stats_option = {
    .name = "--stats",
    .help = "also print the algorithm, its expansions and its time",
};

typedef struct path_job {
    pb_input input;
    pb_solver_options options;
    pb_solver *solver;
    pb_site *goals;
    pb_goals_query query;
    pb_answer answer;
    const pb_site *path;
    pb_reshaping reshaping;
    pb_answer_detail detail;
    pb_solver_info info;
} path_job;

static pb_status read_query(pb_cli *cli, path_job *job) {
    const pb_arguments *given = &cli->arguments;
    job->goals = calloc(pb_option_uses(given, &to_option), sizeof *job->goals);
    if (!job->goals)
        return pb_cli_out_of_memory(&cli->error);
    job->query.goals = job->goals;
    const pb_value *from = pb_option_next(given, &from_option, NULL);
    pb_status status = pb_input_place(cli, &job->input, from, &job->query.from, NULL);
    for (const pb_value *to = pb_option_next(given, &to_option, NULL); to && status == PB_OK;
         to = pb_option_next(given, &to_option, to))
        status = pb_input_place(cli, &job->input, to, &job->goals[job->query.goal_count++], NULL);
    return status;
}

static pb_status solve(pb_cli *cli, path_job *job) {
    job->options = pb_cli_solver_options(cli);
    job->options.expected_queries = 1;
    job->options.paths = true;
    pb_status status = pb_cli_open_solver(cli, &job->input, &job->options, &job->solver);
    if (status == PB_OK)
        status = pb_solve_goals(job->solver, &job->query, 1, &job->answer, &cli->error);
    if (status != PB_OK)
        return status;
    job->detail.size = sizeof job->detail;
    job->info.size = sizeof job->info;
    pb_solver_detail(job->solver, 0, &job->detail);
    pb_solver_describe(job->solver, &job->info);
    job->path = pb_solver_path(job->solver, 0);
    return pb_reshape(cli, &job->reshaping, &job->query, &job->answer, &job->path, NULL);
}

static void print_json(const pb_cli *cli, const path_job *job) {
    const pb_layout *layout = &job->input.layout;
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "status", pb_outcome_name(job->answer.outcome));
    pb_json_number(&json, "cost", job->answer.cost);
    pb_cli_json_path(&json, "path", layout, job->path, job->answer.length);
    if (job->answer.length > 0)
        pb_json_count(&json, "goal", job->query.goal_count > 1 ? job->detail.goal : 0);
    else
        pb_json_null(&json, "goal");
    if (job->options.smooth)
        pb_json_number(&json, "unsmoothed_cost", job->detail.unsmoothed_cost);
    pb_reshaping_json(cli, &job->reshaping, &json);
    pb_cli_json_method(&json, job->solver, &job->options);
    pb_json_count(&json, "expansions", job->detail.expansions);
    pb_cli_json_guided(&json, job->solver, job->detail.held, job->detail.trail_seconds);
    pb_cli_json_work(cli, &json, job->info.seconds, job->info.prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const path_job *job) {
    fputs(pb_outcome_name(job->answer.outcome), stdout);
    if (job->answer.length > 0)
        pb_cli_print_path(&job->input.layout, job->answer.cost, job->path, job->answer.length,
                          job->options.smooth ? "segment" : "step");
    putchar('\n');
    pb_reshaping_print(&job->reshaping);
    pb_cli_print_bound(&job->options);
    if (!pb_option_given(&cli->arguments, &stats_option))
        return;
    printf("%s: %s in %s, after %s of preparation\n", pb_cli_method_name(job->solver),
           pb_cli_amount(job->detail.expansions, "expansion").text,
           pb_cli_duration(job->info.seconds).text,
           pb_cli_duration(job->info.prepare_seconds).text);
    pb_cli_print_guided(job->solver, job->detail.held, job->detail.trail_seconds);
}

static pb_status run_path(pb_cli *cli) {
    pb_status status = pb_reshaping_check(cli, pb_option_uses(&cli->arguments, &to_option));
    if (status != PB_OK)
        return status;
    if (pb_cli_has_ground(cli))
        return pb_ground_path(cli, &from_option, &to_option,
                              pb_option_given(&cli->arguments, &stats_option));
    path_job job = {0};
    status = pb_input_open(cli, cli->arguments.operands[0], &job.input);
    if (status == PB_OK)
        status = read_query(cli, &job);
    if (status == PB_OK)
        status = pb_reshaping_open(cli, &job.input, &job.reshaping);
    if (status == PB_OK)
        status = solve(cli, &job);
    if (status == PB_OK)
        job.answer.outcome =
            pb_input_outcome(cli, &job.input, &from_option, &to_option, job.answer.outcome);
    pb_bar_clear();
    if (status == PB_OK && cli->json)
        print_json(cli, &job);
    else if (status == PB_OK)
        print_text(cli, &job);
    pb_reshaping_close(&job.reshaping);
    pb_solver_destroy(job.solver);
    free(job.goals);
    pb_input_close(&job.input);
    return status;
}

const pb_command pb_path_command = {
    .name = "path",
    .usage = "MAP|TABLE --from PLACE --to PLACE",
    .summary = "Find one shortest path",
    .details = "It prints the status, the cost and every step. A goal that can't be reached is a "
               "result, and the exit status is still 0.",
    .example = "path maps/town.map --from 0,0 --to 191,127",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&from_option, &to_option, PB_SOLVER_OPTIONS, &stats_option, PB_RESHAPING_OPTIONS,
                PB_GROUND_OPTIONS},
    .reads_map = true,
    .run = run_path,
};
