/* pathbake solve: streams a file of queries through a solver. */
#include <math.h>

#include "cli/commands/query/outcomes.h"
#include "cli/commands/query/solving.h"
#include "cli/ground.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "write the results, in the queries' order, as .csv or .jsonl",
    .kind = PB_OPTION_OUTPUT,
};
static const pb_option paths_option = {
    .name = "--paths",
    .help = "build every whole path, and add it to the results",
};
static const pb_option check_option = {
    .name = "--check",
    .help = "compare the costs with the file's lengths, and exit with 1 if any differs",
};
static const pb_option stats_option = {
    .name = "--stats",
    .help = "add each query's expansions and time to the results",
};

typedef struct solve_job {
    pb_input input;
    pb_solver_options options;
    pb_solve_file_options file_options;
    pb_solver *solver;
    pb_solve_report report;
    pb_mismatch_notes notes;
} solve_job;

static void name_mismatch(const pb_query_row *row, const pb_answer *answer, void *context) {
    solve_job *job = context;
    pb_cli_note_mismatch(&job->notes, row->line, pb_cli_place_phrase(&job->input.layout, row->from),
                         pb_cli_place_phrase(&job->input.layout, row->to),
                         row->expectation == PB_EXPECT_COST ? row->expected : INFINITY,
                         answer->outcome, answer->cost);
}

static pb_status solve(pb_cli *cli, solve_job *job) {
    job->options = pb_cli_solver_options(cli);
    job->options.paths = pb_option_given(&cli->arguments, &paths_option);
    job->options.effort = pb_option_given(&cli->arguments, &stats_option);
    pb_status status = pb_cli_open_solver(cli, &job->input, &job->options, &job->solver);
    if (status != PB_OK)
        return status;

    pb_solve_file_options *options = &job->file_options;
    pb_solve_file_options_default(options, sizeof *options);
    options->results_path = pb_option_text(&cli->arguments, &output_option);
    options->check = pb_option_given(&cli->arguments, &check_option);
    options->on_mismatch = name_mismatch;
    options->mismatch_context = job;
    job->report.size = sizeof job->report;
    return pb_solve_file(job->solver, job->notes.queries_path, options, &job->report, &cli->error);
}

static void print_json(const pb_cli *cli, const solve_job *job) {
    const pb_solve_report *report = &job->report;
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "queries", report->queries);
    pb_json_count(&json, "checked", report->checked);
    pb_json_count(&json, "mismatches", report->mismatches);
    if (job->file_options.check)
        pb_json_number(&json, "stretch", report->stretch);
    pb_cli_json_outcomes(&json, report->outcomes);
    pb_json_text(&json, "output", job->file_options.results_path);
    pb_cli_json_method(&json, job->solver, &job->options);
    pb_json_count(&json, "floods", report->floods);
    pb_json_count(&json, "flooded_queries", report->flooded_queries);
    pb_json_count(&json, "expansions", report->expansions);
    pb_cli_json_guided(&json, job->solver, report->held, report->trail_seconds);
    pb_cli_json_work(cli, &json, report->seconds, report->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const solve_job *job) {
    const pb_solve_report *report = &job->report;
    pb_cli_print_solved(cli, report->queries, report->seconds, pb_cli_method_name(job->solver),
                        report->outcomes);
    if (report->floods)
        printf("%s to common goals answered %s\n", pb_cli_amount(report->floods, "flood").text,
               pb_cli_amount(report->flooded_queries, "query").text);
    pb_cli_print_bound(&job->options);
    if (job->options.effort)
        printf("%s, after %s of preparation\n", pb_cli_amount(report->expansions, "expansion").text,
               pb_cli_duration(report->prepare_seconds).text);
    if (job->options.effort)
        pb_cli_print_guided(job->solver, report->held, report->trail_seconds);
    if (job->file_options.check && pb_solver_trek(job->solver))
        printf("the paths cost %.4g times the file's lengths\n", report->stretch);
    if (job->file_options.check)
        printf("checked %s: %s\n", pb_cli_amount(report->checked, "length").text,
               pb_cli_amount(report->mismatches, "mismatch").text);
    if (job->file_options.results_path)
        printf("wrote %s\n", job->file_options.results_path);
}

static void report(pb_cli *cli, const solve_job *job) {
    pb_cli_end_mismatches(cli, &job->notes, job->report.mismatches);
    pb_bar_clear();
    if (cli->json)
        print_json(cli, job);
    else
        print_text(cli, job);
}

static pb_status run_solve(pb_cli *cli) {
    const pb_arguments *given = &cli->arguments;
    if (pb_cli_has_ground(cli))
        return pb_ground_solve(
            cli, pb_option_text(given, &output_option), pb_option_given(given, &paths_option),
            pb_option_given(given, &check_option), pb_option_given(given, &stats_option));
    solve_job job = {.notes = {given->operands[1], 0}};
    pb_status status = pb_input_open(cli, cli->arguments.operands[0], &job.input);
    if (status == PB_OK)
        status = solve(cli, &job);
    if (status == PB_OK)
        report(cli, &job);
    pb_solver_destroy(job.solver);
    pb_input_close(&job.input);
    return status;
}

const pb_command pb_solve_command = {
    .name = "solve",
    .usage = "MAP|TABLE QUERIES",
    .summary = "Answer a file of queries",
    .details = "QUERIES is a Moving AI scenario (.scen), or a CSV with from_x,from_y,to_x,to_y "
               "(from,to on a graph; with from_z and to_z on a 3D mesh). A query that is out of "
               "bounds or on a wall gets its status, "
               "and the batch goes on.",
    .example = "solve maps/town.map maps/town.map.scen --check -o results.csv",
    .least_operands = 2,
    .most_operands = 2,
    .options = {&output_option, &paths_option, &check_option, PB_SOLVER_OPTIONS, &stats_option,
                PB_GROUND_OPTIONS, &pb_max_excess_option},
    .reads_map = true,
    .run = run_solve,
};
