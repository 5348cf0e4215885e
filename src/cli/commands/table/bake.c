/* pathbake bake: bakes a map's all-pairs path table. */
#include <stdlib.h>

#include "cli/commands/table/baking.h"
#include "cli/commands/table/folder.h"
#include "cli/commands/table/meshes.h"
#include "cli/depfile.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the table (.pbt), shard (.pbs) or FOLDER/; a file is replaced only once the new one "
            "is whole",
    .kind = PB_OPTION_OUTPUT,
};

static const pb_option shard_option = {
    .name = "--shard",
    .value_name = "I/N",
    .help = "bake only part I of N, counted from 0, for `merge` to join",
    .kind = PB_OPTION_TEXT,
};

static const pb_option estimate_option = {
    .name = "--estimate",
    .help = "predict the time, the memory and the file's size, and write nothing",
    .kind = PB_OPTION_FLAG,
    .excludes = "--shard, --depfile, --checkpoint-every",
};

static const pb_option *const for_one_grid_or_graph[] = {&estimate_option, &shard_option, NULL};

static void print_estimate(const pb_cli *cli, const pb_bake_estimate *estimate) {
    if (cli->json) {
        pb_json json = pb_json_begin(stdout);
        pb_json_text(&json, "method", pb_table_method_name(estimate->method));
        pb_json_count(&json, "nodes", estimate->nodes);
        pb_json_number(&json, "estimated_seconds", estimate->seconds);
        pb_json_count(&json, "estimated_memory", estimate->memory_bytes);
        pb_json_count(&json, "estimated_bytes", estimate->table_bytes);
        pb_json_count(&json, "estimated_spilled_bytes", estimate->spilled_bytes);
        pb_json_count(&json, "estimated_runs", estimate->runs);
        pb_cli_json_work(cli, &json, estimate->spent_seconds, 0);
        pb_json_count(&json, "workers", estimate->workers);
        pb_json_end(&json);
        return;
    }
    printf(
        "baking %s by the method %s would take about %s (%s) and %s of memory, for a table of %s\n",
        pb_cli_amount(estimate->nodes, "node").text, pb_table_method_name(estimate->method),
        pb_cli_duration(estimate->seconds).text, pb_cli_engine_phrase(cli).text,
        pb_cli_bytes(estimate->memory_bytes).text, pb_cli_bytes(estimate->table_bytes).text);
    if (estimate->spilled_bytes)
        printf("about %s of finished pieces would wait on disk\n",
               pb_cli_bytes(estimate->spilled_bytes).text);
}

static pb_status run_estimate(pb_cli *cli, const pb_bake_options *options) {
    pb_input input;
    pb_bake_estimate estimate = {.size = sizeof estimate};
    pb_status status = pb_input_open_map(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK)
        status = pb_estimate_bake(cli->engine, input.map, options, &estimate, &cli->error);
    pb_input_close(&input);
    pb_bar_clear();
    if (status == PB_OK)
        print_estimate(cli, &estimate);
    return status;
}

/* Leaves *count 0 without the option. */
static pb_status read_shard_option(pb_cli *cli, uint32_t *index, uint32_t *count) {
    const char *text = pb_option_text(&cli->arguments, &shard_option);
    if (!text)
        return PB_OK;
    char first[10], second[10], more;
    if (sscanf(text, "%9[0-9]/%9[0-9]%c", first, second, &more) == 2) {
        *index = (uint32_t)strtoul(first, NULL, 10);
        *count = (uint32_t)strtoul(second, NULL, 10);
    }
    return *index < *count
               ? PB_OK
               : pb_cli_refuse(
                     &cli->error,
                     "--shard takes I/N, with I from 0 to below N, such as 0/8; not '%.60s'", text);
}

static pb_status bake_mesh(pb_cli *cli, const char *path) {
    pb_bake_report report = {.size = sizeof report};
    pb_status status = pb_cli_refuse_any(cli, for_one_grid_or_graph, "baking a mesh");
    if (status == PB_OK)
        status = pb_cli_refuse_for_meshes(cli);
    if (status == PB_OK && !path)
        return pb_cli_refuse(&cli->error, "-o is missing");
    if (status == PB_OK)
        status = pb_cli_check_table_name(cli, path, 0);
    if (status == PB_OK)
        status = pb_cli_bake_mesh(cli, path, &report);
    if (status == PB_OK)
        pb_cli_report_table(cli, "baked", path, &report);
    return status;
}

static bool has_checkpoint(const char *path) {
    char name[FILENAME_MAX];
    pb_file_identity identity;
    return snprintf(name, sizeof name, "%s.checkpoint", path) < (int)sizeof name &&
           pb_system_identify(name, &identity);
}

static void explain_unused_checkpoint(const char *path, const pb_bake_report *report) {
    pb_cli_note("%s.checkpoint was not used: %s", path,
                report->method == PB_TABLE_MOVES
                    ? "it had no piece of this map, as it is read now and with these options"
                    : "only --method moves resumes a bake, so it is left in place");
}

static pb_status run_bake(pb_cli *cli) {
    const char *path = pb_option_text(&cli->arguments, &output_option);
    if (pb_cli_is_folder(path))
        return pb_cli_refuse_any(cli, for_one_grid_or_graph, "a folder of tables") == PB_OK
                   ? pb_cli_bake_folder(cli, path, NULL)
                   : PB_ERR_ARGUMENT;
    if (cli->arguments.operand_count > 1)
        return pb_cli_refuse(&cli->error,
                             "several maps need a folder for their tables: -o FOLDER/");
    if (pb_cli_has_mesh(cli))
        return bake_mesh(cli, path);
    pb_bake_options options;
    pb_status status = pb_cli_bake_options(cli, &options);
    if (status != PB_OK)
        return status;
    if (pb_option_given(&cli->arguments, &estimate_option))
        return run_estimate(cli, &options);
    if (!path)
        return pb_cli_refuse(&cli->error, "-o is missing; only --estimate goes without it");
    uint32_t shard = 0, shards = 0;
    status = read_shard_option(cli, &shard, &shards);
    if (status == PB_OK)
        status = pb_cli_check_table_name(cli, path, shards);
    if (status != PB_OK)
        return status;

    pb_input input;
    pb_bake_report report = {.size = sizeof report};
    status = pb_input_open_map(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK)
        status = pb_cli_write_depfile(cli, &input, path);
    bool had_checkpoint = has_checkpoint(path);
    pb_signals_wait_for_checkpoint(true);
    if (status == PB_OK)
        status = shards
                     ? pb_bake_shard(cli->engine, input.map, &options, shard, shards, path, &report,
                                     &cli->error)
                     : pb_bake_file(cli->engine, input.map, &options, path, &report, &cli->error);
    pb_signals_wait_for_checkpoint(false);
    pb_input_close(&input);
    if (status == PB_OK && had_checkpoint && !report.resumed_pieces)
        explain_unused_checkpoint(path, &report);
    if (status == PB_OK)
        pb_cli_report_table(cli, "baked", path, &report);
    return status;
}

const pb_command pb_bake_command = {
    .name = "bake",
    .usage = "MAP -o TABLE.pbt | MAP... -o FOLDER/",
    .summary = "Bake a table of the shortest paths between all pairs of places",
    .details =
        "MAP is a Moving AI grid (.map), a cost grid (.csv, .tif, .asc, .npy), a picture (.png, "
        ".pgm), a ROS map (.yaml), a Tiled map (.tmx, .tmj, .world), an LDtk project "
        "(.ldtk), a graph (.gr, .csv) or a navigation mesh (.mesh, .obj). "
        "The table holds the map and its movement rules too. With a folder, the maps share "
        "the cores, a table that is up to date is skipped, and a bad map stops no other.",
    .example = "bake maps/town.map -o town.pbt",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = {&output_option, &pb_table_method_option, &pb_purpose_option, &pb_max_size_option,
                &estimate_option, &pb_optimize_option, &pb_checkpoint_option, &shard_option,
                &pb_depfile_option, &pb_radius_option, &pb_up_option},
    .reads_map = true,
    .run = run_bake,
};
