/* pathbake bake: bakes a map's all-pairs path table. */
#include <string.h>

#include <pathbake/bake.h>

#include "depfile.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the table, a .pbt file; it is replaced only once the new one is whole",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};

static void print_json(const pb_cli *cli, const char *path, const pb_bake_report *report) {
    pb_engine_stats stats = {.size = sizeof stats};
    pb_engine_read_stats(cli->engine, &stats);
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "output", path);
    pb_json_count(&json, "nodes", report->nodes);
    pb_json_count(&json, "runs", report->runs);
    pb_json_count(&json, "bytes", report->bytes);
    pb_json_count(&json, "resumed_pieces", 0);
    pb_cli_json_work(cli, &json, report->seconds, report->prepare_seconds);
    pb_json_count(&json, "workers", report->workers);
    pb_json_count(&json, "lane_bits", report->lane_bits);
    pb_json_number(&json, "order_seconds", report->order_seconds);
    pb_json_number(&json, "write_seconds", report->write_seconds);
    pb_json_number(&json, "run_seconds", stats.run_seconds);
    pb_json_number(&json, "busy_seconds", stats.busy_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const char *path, const pb_bake_report *report) {
    printf("baked %s of %s in %s (%s)\n",
           pb_cli_amount((uint64_t)report->nodes * report->nodes, "pair").text,
           pb_cli_amount(report->nodes, "node").text,
           pb_cli_duration(report->prepare_seconds + report->seconds).text,
           pb_cli_engine_phrase(cli).text);
    printf("wrote %s: %s, %s\n", path, pb_cli_bytes(report->bytes).text,
           pb_cli_amount(report->runs, "run").text);
    if (report->workers < pb_engine_threads(cli->engine) && pb_engine_max_memory(cli->engine))
        pb_cli_note("--max-memory left room for %s", pb_cli_amount(report->workers, "worker").text);
}

static pb_status run_bake(pb_cli *cli) {
    const char *path = pb_option_text(&cli->arguments, &output_option);
    if (!pb_cli_has_extension(path, ".pbt") && strcmp(path, "/dev/null") != 0)
        return pb_cli_refuse(&cli->error, "%s: a table's name must end in .pbt", path);

    pb_input input;
    pb_bake_report report = {.size = sizeof report};
    pb_status status = pb_input_open_map(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK)
        status = pb_cli_write_depfile(cli, &input, path);
    if (status == PB_OK)
        status = pb_bake_file(cli->engine, input.map, NULL, path, &report, &cli->error);
    pb_input_close(&input);
    if (status != PB_OK)
        return status;

    pb_bar_clear();
    if (cli->json)
        print_json(cli, path, &report);
    else
        print_text(cli, path, &report);
    return PB_OK;
}

const pb_command pb_bake_command = {
    .name = "bake",
    .usage = "MAP -o TABLE.pbt",
    .summary = "Bake a table of the shortest paths between all pairs of places",
    .details = "MAP is a Moving AI grid (.map), a cost grid (.csv, .asc, .npy), a picture (.png, "
               ".pgm), a ROS map (.yaml), a Tiled map (.tmx, .tmj), an LDtk project (.ldtk) or a "
               "graph (.gr, .csv). "
               "The table holds the map and its movement rules too.",
    .example = "bake maps/town.map -o town.pbt",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&output_option, &pb_depfile_option},
    .reads_map = true,
    .run = run_bake,
};
