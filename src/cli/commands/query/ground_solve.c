/* pathbake solve, on a ground. */
#include <inttypes.h>
#include <math.h>

#include "cli/commands/query/outcomes.h"
#include "cli/ground.h"

const pb_option pb_max_excess_option = {
    .name = "--max-excess",
    .value_name = "PERCENT",
    .help = "how much longer --check lets a path in a mesh or a world be (default: 0 where the "
            "search is exact, else any)",
    .kind = PB_OPTION_NUMBER,
};

typedef struct ground_solve {
    pb_ground ground;
    pb_route_file_options options;
    pb_route_report report;
    pb_mismatch_notes notes;
} ground_solve;

static void name_mismatch(const pb_route_row *row, const pb_route *route, void *context) {
    ground_solve *job = context;
    pb_cli_note_mismatch(&job->notes, row->line,
                         pb_cli_point_phrase(job->ground.up, row->query.from),
                         pb_cli_point_phrase(job->ground.up, row->query.to),
                         row->expectation == PB_EXPECT_COST ? row->expected : INFINITY,
                         route->outcome, route->length);
}

static void print_json(const pb_cli *cli, const ground_solve *job) {
    const pb_route_report *report = &job->report;
    pb_router_info info = pb_ground_router_info(&job->ground);
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "queries", report->queries);
    pb_json_count(&json, "checked", report->checked);
    pb_json_count(&json, "mismatches", report->mismatches);
    pb_json_number(&json, "mean_excess", report->mean_excess);
    pb_json_number(&json, "worst_excess", report->worst_excess);
    pb_cli_json_outcomes(&json, report->outcomes);
    pb_json_text(&json, "output", job->options.results_path);
    pb_json_text(&json, "algo", info.method);
    pb_json_bool(&json, "exact", info.exact);
    pb_json_count(&json, "expansions", report->nodes);
    pb_cli_json_work(cli, &json, report->seconds, info.prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const ground_solve *job) {
    const pb_route_report *report = &job->report;
    pb_router_info info = pb_ground_router_info(&job->ground);
    pb_cli_print_solved(cli, report->queries, report->seconds, info.method, report->outcomes);
    if (job->options.nodes)
        printf("%s, after %s of preparation\n", pb_cli_amount(report->nodes, "node").text,
               pb_cli_duration(info.prepare_seconds).text);
    if (job->options.check)
        printf("checked %s: %s\n", pb_cli_amount(report->checked, "length").text,
               pb_cli_amount(report->mismatches, "mismatch").text);
    if (report->worst_excess > 0)
        printf("paths are %.3g %% longer on average, and %.3g %% at worst (line %" PRIu64 ")\n",
               100 * report->mean_excess, 100 * report->worst_excess, report->worst_line);
    else if (report->mean_excess <= 0)
        puts("no path is longer than the file's");
    if (job->options.results_path)
        printf("wrote %s\n", job->options.results_path);
}

pb_status pb_ground_solve(pb_cli *cli, const char *results_path, bool paths, bool check,
                          bool stats) {
    const pb_arguments *given = &cli->arguments;
    if (!check && pb_option_given(given, &pb_max_excess_option))
        return pb_cli_refuse(&cli->error, "--max-excess needs --check");
    ground_solve job = {.report = {.size = sizeof job.report}, .notes = {given->operands[1], 0}};
    pb_route_file_options_default(&job.options, sizeof job.options);
    job.options.results_path = results_path;
    job.options.nodes = stats;
    job.options.check = check;
    job.options.max_excess = pb_option_number(given, &pb_max_excess_option, -100) / 100;
    job.options.on_mismatch = name_mismatch;
    job.options.mismatch_context = &job;
    pb_status status = pb_ground_open(cli, &job.ground);
    if (status == PB_OK)
        status = pb_ground_start_router(cli, &job.ground, paths);
    if (status == PB_OK)
        status = pb_route_file(job.ground.router, given->operands[1], &job.options, &job.report,
                               &cli->error);
    if (status == PB_OK) {
        pb_cli_end_mismatches(cli, &job.notes, job.report.mismatches);
        pb_bar_clear();
        (cli->json ? print_json : print_text)(cli, &job);
    }
    pb_ground_close(&job.ground);
    return status;
}
