/* The options and reports of the commands that make tables. */
#include "cli/commands/table/baking.h"

#include <string.h>

#include "engine/stats.h"

static const char *optimize_name(unsigned index) {
    return index == PB_OPTIMIZE_SIZE ? "size" : index == PB_OPTIMIZE_SPEED ? "speed" : NULL;
}

const pb_option pb_optimize_option = {
    .name = "--optimize",
    .value_name = "GOAL",
    .help = "a file several times smaller, or one a little quicker to bake and to read",
    .kind = PB_OPTION_CHOICE,
    .choice = optimize_name,
};

const pb_option pb_checkpoint_option = {
    .name = "--checkpoint-every",
    .value_name = "SECONDS",
    .help = "how often to save finished pieces in FILE.checkpoint, from which the same command "
            "resumes; 30",
    .kind = PB_OPTION_NUMBER,
};

static const char *method_name(unsigned index) {
    return pb_table_method_name((pb_table_method)index);
}

static const char *purpose_name(unsigned index) {
    return index == PB_FOR_PATHS ? "paths" : index == PB_FOR_COSTS ? "costs" : NULL;
}

const pb_option pb_table_method_option = {
    .name = "--method",
    .value_name = "METHOD",
    .help = "first moves, for small maps; labels on a uniform grid's corners; or labels over cuts, "
            "for any map",
    .kind = PB_OPTION_CHOICE,
    .choice = method_name,
};

const pb_option pb_purpose_option = {
    .name = "--for",
    .value_name = "QUERIES",
    .help = "what the table should answer fastest",
    .kind = PB_OPTION_CHOICE,
    .choice = purpose_name,
};

const pb_option pb_max_size_option = {
    .name = "--max-size",
    .value_name = "SIZE",
    .help = "the largest that the table may be, such as 40M; cuts then keeps fewer labels",
    .kind = PB_OPTION_SIZE,
};

pb_status pb_cli_bake_options(pb_cli *cli, pb_bake_options *chosen) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.optimize =
        (pb_optimize)pb_option_count(&cli->arguments, &pb_optimize_option, options.optimize);
    options.checkpoint_seconds =
        pb_option_number(&cli->arguments, &pb_checkpoint_option, options.checkpoint_seconds);
    options.method =
        (pb_table_method)pb_option_count(&cli->arguments, &pb_table_method_option, options.method);
    options.purpose =
        (pb_table_purpose)pb_option_count(&cli->arguments, &pb_purpose_option, options.purpose);
    options.max_size = pb_option_count(&cli->arguments, &pb_max_size_option, 0);
    const pb_option *const for_moves[] = {&pb_optimize_option, &pb_checkpoint_option};
    for (size_t i = 0; i < sizeof for_moves / sizeof for_moves[0]; i++) {
        if (!pb_option_given(&cli->arguments, for_moves[i]))
            continue;
        if (options.method > PB_TABLE_MOVES)
            return pb_cli_refuse(&cli->error, "%s is for --method moves, not %s",
                                 for_moves[i]->name, pb_table_method_name(options.method));
        options.method = PB_TABLE_MOVES;
    }
    *chosen = options;
    return PB_OK;
}

pb_status pb_cli_check_table_name(pb_cli *cli, const char *path, bool shard) {
    const char *extension = shard ? ".pbs" : ".pbt";
    if (pb_cli_has_extension(path, extension) || strcmp(path, "/dev/null") == 0)
        return PB_OK;
    return pb_cli_refuse(&cli->error, "%s: a %s's name must end in %s", path,
                         shard ? "shard" : "table", extension);
}

static void print_json(const pb_cli *cli, const char *path, const pb_bake_report *report) {
    pb_engine_stats stats = {.size = sizeof stats};
    pb_engine_read_stats(cli->engine, &stats);
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "output", path);
    pb_json_text(&json, "method", pb_table_method_name(report->method));
    pb_json_count(&json, "nodes", report->nodes);
    pb_json_count(&json, "runs", report->runs);
    pb_json_count(&json, "bytes", report->bytes);
    pb_json_count(&json, "pieces", report->pieces);
    pb_json_count(&json, "resumed_pieces", report->resumed_pieces);
    pb_json_count(&json, "spilled_bytes", report->spilled_bytes);
    pb_cli_json_work(cli, &json, report->seconds, report->prepare_seconds);
    pb_json_count(&json, "workers", report->workers);
    pb_json_count(&json, "lane_bits", report->lane_bits);
    pb_json_number(&json, "choose_seconds", report->choose_seconds);
    pb_json_number(&json, "order_seconds", report->order_seconds);
    pb_json_number(&json, "write_seconds", report->write_seconds);
    pb_json_number(&json, "run_seconds", stats.run_seconds);
    pb_json_number(&json, "busy_seconds", stats.busy_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const char *action, const char *path,
                       const pb_bake_report *report) {
    if (report->resumed_pieces)
        printf("resumed %s of %s from the checkpoint\n", pb_cli_count(report->resumed_pieces).text,
               pb_cli_amount(report->pieces, "piece").text);
    bool shard = pb_cli_has_extension(path, ".pbs");
    printf("%s %s of %s in %s (%s)\n", action,
           (shard ? pb_cli_amount(report->pieces, "piece")
                  : pb_cli_amount((uint64_t)report->nodes * report->nodes, "pair"))
               .text,
           pb_cli_amount(report->nodes, "node").text,
           pb_cli_duration(report->prepare_seconds + report->seconds).text,
           pb_cli_engine_phrase(cli).text);
    printf("wrote %s: %s%s%s, by the method %s\n", path, pb_cli_bytes(report->bytes).text,
           report->runs ? ", " : "", report->runs ? pb_cli_amount(report->runs, "run").text : "",
           pb_table_method_name(report->method));
    if (report->workers < pb_engine_threads(cli->engine) && pb_engine_max_memory(cli->engine))
        pb_cli_note("--max-memory left room for %s", pb_cli_amount(report->workers, "worker").text);
}

void pb_cli_report_table(const pb_cli *cli, const char *action, const char *path,
                         const pb_bake_report *report) {
    pb_bar_clear();
    if (cli->json)
        print_json(cli, path, report);
    else
        print_text(cli, action, path, report);
}
