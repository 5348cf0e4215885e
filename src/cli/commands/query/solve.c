/* pathbake solve: streams a file of queries through a solver or a router. */
#include <inttypes.h>
#include <math.h>
#include <pathbake/route_file.h>

#include <pathbake/placement.h>

#include "cli/commands/query/finder.h"
#include "cli/commands/query/mismatches.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "write the results, in the queries' order, as .csv or .jsonl, or the paths as .geojson",
    .kind = PB_OPTION_OUTPUT,
};
static const pb_option paths_option = {
    .name = "--paths",
    .help = "build every whole path, and add it to the results",
};
static const pb_option stats_option = {
    .name = "--stats",
    .help = "add each query's expansions and time to the results",
};
static const pb_option max_excess_option = {
    .name = "--max-excess",
    .value_name = "PERCENT",
    .help = "how much longer --check lets a path in a mesh or a world be (default: 0 where the "
            "search is exact, else any)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_POINTS,
    .needs = "--check",
};

typedef struct solve_job {
    pb_finder finder;
    const char *queries_path;
    pb_solve_file_options options;
    pb_solve_report report;
    pb_mismatches mismatches;
} solve_job;

static pb_status solve(pb_cli *cli, solve_job *job) {
    const pb_arguments *given = &cli->arguments;
    pb_finder *finder = &job->finder;
    const char *output = pb_option_text(given, &output_option);
    finder->options.paths = pb_option_given(given, &paths_option) ||
                            (output && pb_cli_has_extension(output, ".geojson"));
    finder->options.effort = pb_option_given(given, &stats_option);
    pb_status status = pb_finder_start(cli, finder);
    if (status != PB_OK)
        return status;

    pb_solve_file_options *options = &job->options;
    job->mismatches = (pb_mismatches){job->queries_path, &finder->input.layout, 0};
    *options = pb_checking_options(cli, &job->mismatches);
    options->results_path = output;
    options->max_excess = pb_option_number(given, &max_excess_option, -100) / 100;
    return finder->router ? pb_route_file(finder->router, job->queries_path, options, &job->report,
                                          &cli->error)
                          : pb_solve_file(finder->solver, job->queries_path, options, &job->report,
                                          &cli->error);
}

static void print_json(const pb_cli *cli, const solve_job *job) {
    const pb_finder *finder = &job->finder;
    const pb_solve_report *report = &job->report;
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "queries", report->queries);
    pb_json_count(&json, "checked", report->checked);
    pb_json_count(&json, "mismatches", report->mismatches);
    if (finder->router) {
        pb_json_number(&json, "mean_excess", report->mean_excess);
        pb_json_number(&json, "worst_excess", report->worst_excess);
    } else if (job->options.check) {
        pb_json_number(&json, "stretch", report->stretch);
    }
    pb_json_begin_object(&json, "statuses");
    for (unsigned outcome = 0; outcome < PB_OUTCOME_SLOTS; outcome++)
        if (report->outcomes[outcome] > 0)
            pb_json_count(&json, pb_outcome_name((pb_outcome)outcome), report->outcomes[outcome]);
    pb_json_end_object(&json);
    pb_json_text(&json, "output", job->options.results_path);
    pb_finder_json_method(&json, finder);
    if (finder->solver) {
        pb_json_count(&json, "floods", report->floods);
        pb_json_count(&json, "flooded_queries", report->flooded_queries);
    }
    pb_json_count(&json, "expansions", report->expansions);
    pb_finder_json_guided(&json, finder, report->held, report->trail_seconds);
    pb_cli_json_work(cli, &json, report->seconds, pb_finder_describe(finder).prepare_seconds);
    pb_json_end(&json);
}

static void print_outcomes(const pb_solve_report *report) {
    const char *separator = "\n";
    for (unsigned outcome = 0; outcome < PB_OUTCOME_SLOTS; outcome++) {
        if (report->outcomes[outcome] == 0)
            continue;
        printf("%s%s %s", separator, pb_cli_count(report->outcomes[outcome]).text,
               pb_outcome_name((pb_outcome)outcome));
        separator = ", ";
    }
    putchar('\n');
}

static void print_check(const pb_finder *finder, const pb_solve_report *report) {
    if (pb_finder_trek(finder))
        printf("the paths cost %.4g times the file's lengths\n", report->stretch);
    printf("checked %s: %s\n", pb_cli_amount(report->checked, "length").text,
           pb_cli_amount(report->mismatches, "mismatch").text);
    if (finder->router && report->worst_excess > 0)
        printf("paths are %.3g %% longer on average, and %.3g %% at worst (line %" PRIu64 ")\n",
               100 * report->mean_excess, 100 * report->worst_excess, report->worst_line);
    else if (finder->router && report->mean_excess <= 0)
        puts("no path is longer than the file's");
}

static void print_text(const pb_cli *cli, const solve_job *job) {
    const pb_finder *finder = &job->finder;
    const pb_solve_report *report = &job->report;
    printf("solved %s in %s", pb_cli_amount(report->queries, "query").text,
           pb_cli_duration(report->seconds).text);
    if (report->queries > 0)
        printf(", %s each", pb_cli_duration(report->seconds / (double)report->queries).text);
    printf(" (%s, %s)", pb_finder_describe(finder).method, pb_cli_engine_phrase(cli).text);
    print_outcomes(report);
    if (report->floods)
        printf("%s to common goals answered %s\n", pb_cli_amount(report->floods, "flood").text,
               pb_cli_amount(report->flooded_queries, "query").text);
    pb_finder_print_bound(finder);
    if (finder->options.effort) {
        printf("%s, after %s of preparation\n",
               pb_cli_amount(report->expansions, finder->router ? "node" : "expansion").text,
               pb_cli_duration(pb_finder_describe(finder).prepare_seconds).text);
        pb_finder_print_guided(finder, report->held, report->trail_seconds);
    }
    if (job->options.check)
        print_check(finder, report);
    if (job->options.results_path)
        printf("wrote %s\n", job->options.results_path);
}

static pb_status run_solve(pb_cli *cli) {
    solve_job job = {.queries_path = cli->arguments.operands[1], .report.size = sizeof job.report};
    pb_status status = pb_finder_open(cli, &job.finder);
    if (status == PB_OK)
        status = pb_finder_edit(cli, &job.finder, false);
    if (status == PB_OK)
        status = solve(cli, &job);
    if (status == PB_OK) {
        pb_conclude_check(cli, &job.mismatches, job.report.mismatches);
        pb_bar_clear();
        const pb_layout *layout = &job.finder.input.layout;
        if (job.report.outcomes[PB_OUT_OF_BOUNDS] && pb_has_georeference(layout) &&
            !layout->in_metres)
            pb_cli_note(
                "places are columns and rows here; for the raster's coordinates, give --world");
        (cli->json ? print_json : print_text)(cli, &job);
    }
    pb_finder_close(&job.finder);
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
    .options = {&output_option, &paths_option, &pb_check_option, &max_excess_option, &stats_option,
                PB_FINDER_OPTIONS, PB_GUIDANCE_OPTIONS},
    .reads_map = true,
    .run = run_solve,
};
