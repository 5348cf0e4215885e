/* pathbake verify: checks a table's checksums, and its moves against Dijkstra. */
#include <pathbake/verify.h>

#include "cli/commands/table/meshes.h"
#include "cli/input.h"

static const pb_option samples_option = {
    .name = "--samples",
    .value_name = "N",
    .help = "check the moves from everywhere to N random goals (default: 64)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
};
static const pb_option all_option = {
    .name = "--all",
    .help = "check the moves to every goal",
    .excludes = "--samples, --seed",
};
static const pb_option seed_option = {
    .name = "--seed",
    .value_name = "N",
    .help = "picks the goals",
    .kind = PB_OPTION_COUNT,
};

static void print_json(const pb_cli *cli, const pb_verify_report *report, bool damaged) {
    pb_json json = pb_json_begin(stdout);
    pb_json_bool(&json, "damaged", damaged);
    pb_json_count(&json, "goals", report->goals);
    pb_json_count(&json, "pairs", report->pairs);
    if (damaged)
        pb_json_null(&json, "wrong");
    else
        pb_json_count(&json, "wrong", report->wrong);
    pb_cli_json_work(cli, &json, report->seconds, report->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const pb_verify_report *report) {
    printf("checksums match\nchecked %s to %s in %s (%s): %s wrong\n",
           pb_cli_amount(report->pairs, "move").text, pb_cli_amount(report->goals, "goal").text,
           pb_cli_duration(report->seconds).text, pb_cli_engine_phrase(cli).text,
           pb_cli_count(report->wrong).text);
}

static void name_first_wrong(const char *path, const pb_layout *layout, pb_query pair) {
    pb_cli_note("%s: the first wrong move is from %s towards %s", path,
                pb_cli_place_phrase(layout, pb_site_place(layout, pair.from)).text,
                pb_cli_place_phrase(layout, pb_site_place(layout, pair.to)).text);
}

static pb_status verify(pb_cli *cli, const char *path, pb_verify_report *report) {
    const pb_arguments *given = &cli->arguments;
    pb_verify_options options;
    pb_verify_options_default(&options, sizeof options);
    options.seed = pb_option_count(given, &seed_option, options.seed);
    options.samples = pb_option_count(given, &samples_option, options.samples);
    if (pb_option_given(given, &all_option))
        options.samples = PB_VERIFY_ALL;

    if (pb_is_mesh_table_file(path))
        return pb_cli_verify_mesh_table(cli, path, &options, report);
    pb_table table;
    pb_status status = pb_table_open(&table, path, 0, &cli->error);
    if (status != PB_OK)
        return status;
    status = pb_table_verify(cli->engine, &table, &options, report, &cli->error);
    if (status != PB_OK)
        pb_cli_set_error(&cli->error, status, "%s: %s", path, cli->error.message);
    else if (report->wrong > 0)
        name_first_wrong(path, pb_table_layout(&table), report->first_wrong);
    pb_table_close(&table);
    return status;
}

static pb_status run_verify(pb_cli *cli) {
    pb_verify_report report = {.size = sizeof report};
    pb_status status = verify(cli, cli->arguments.operands[0], &report);
    /* Damage is bad input to other commands, but here it is what the check looks for. */
    bool damaged = status == PB_ERR_DAMAGED;
    if (damaged)
        pb_cli_note("%s", cli->error.message);
    else if (status != PB_OK)
        return status;

    cli->check_failed = damaged || report.wrong > 0;
    pb_bar_clear();
    if (cli->json)
        print_json(cli, &report, damaged);
    else if (!damaged)
        print_text(cli, &report);
    return PB_OK;
}

const pb_command pb_verify_command = {
    .name = "verify",
    .usage = "TABLE",
    .summary = "Check a table's checksums, and its moves against Dijkstra",
    .details = "It exits with 1 if the table is damaged or a move is wrong, and with 2 if the file "
               "is not a table or needs a newer release.",
    .example = "verify town.pbt --samples 500",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&samples_option, &all_option, &seed_option},
    .run = run_verify,
};
