/* pathbake replay: plays a dynamic scenario. */
#include <pathbake/replay.h>

#include "cli/commands/query/mismatches.h"

static void print_json(const pb_cli *cli, const pb_replay_report *report) {
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "queries", report->queries);
    pb_json_count(&json, "edits", report->edits);
    pb_json_count(&json, "checked", report->checked);
    pb_json_count(&json, "mismatches", report->mismatches);
    pb_json_count(&json, "expansions", report->expansions);
    pb_json_number(&json, "edit_seconds", report->edit_seconds);
    pb_cli_json_work(cli, &json, report->seconds, report->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const pb_replay_report *report) {
    printf("replayed %s and %s in %s; the edits took %s\n",
           pb_cli_amount(report->queries, "query").text, pb_cli_amount(report->edits, "edit").text,
           pb_cli_duration(report->seconds).text, pb_cli_duration(report->edit_seconds).text);
    if (pb_option_given(&cli->arguments, &pb_check_option))
        printf("checked %s: %s\n", pb_cli_amount(report->checked, "length").text,
               pb_cli_amount(report->mismatches, "mismatch").text);
}

static pb_status run_replay(pb_cli *cli) {
    static const pb_layout cells = {.kind = PB_MAP_GRID};
    pb_mismatches mismatches = {cli->arguments.operands[0], &cells, 0};
    pb_solve_file_options options = pb_checking_options(cli, &mismatches);
    pb_replay_report report = {.size = sizeof report};
    pb_status status = pb_cli_set_threads(cli, 1);
    if (status == PB_OK)
        status = pb_replay(cli->engine, mismatches.path, &options, &report, &cli->error);
    if (status != PB_OK)
        return status;
    pb_conclude_check(cli, &mismatches, report.mismatches);
    pb_bar_clear();
    (cli->json ? print_json : print_text)(cli, &report);
    return PB_OK;
}

const pb_command pb_replay_command = {
    .name = "replay",
    .usage = "SCENARIO.scen",
    .summary = "Play a scenario of edits and queries on a live map",
    .details = "It takes the dynamic scenarios of the Grid-based Path Planning Competition, which "
               "lay patches on an open grid between their queries. Each answer is a whole path, "
               "and they are found in order, on one thread.",
    .example = "replay maps/siege.scen --check",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&pb_check_option},
    .run = run_replay,
};
