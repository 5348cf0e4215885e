/* Bakes the operands into a folder, and sums up. */
#include "cli/commands/table/folder.h"

#include <stdlib.h>

#include "base/folder.h"
#include "base/path.h"
#include "cli/commands/table/baking.h"
#include "cli/commands/table/meshes.h"
#include "cli/depfile.h"

bool pb_cli_is_folder(const char *output) {
    return output && *output &&
           (!*pb_last_name(output) || pb_identify_file(output).kind == PB_FILE_FOLDER);
}

static pb_status inspect(const char *path, const pb_map *map, const pb_reading *reading,
                         void *context, pb_error *error) {
    pb_cli *cli = context;
    pb_status status =
        map ? pb_cli_check_map(cli, path, map, reading)
            : pb_arguments_check_input(&cli->arguments, path, PB_ON_MESH, &cli->error);
    if (status == PB_OK && !map)
        status = pb_cli_refuse_for_meshes(cli);
    if (status != PB_OK)
        *error = cli->error;
    return status;
}

typedef struct summary {
    uint64_t baked, skipped, failed, bytes;
    pb_status status; /* the gravest failure */
} summary;

static summary sum_up(const pb_cli *cli, const pb_baked_map *results) {
    summary sum = {0};
    for (size_t i = 0; i < cli->arguments.operand_count; i++) {
        pb_status status = results[i].error.status;
        sum.baked += status == PB_OK && !results[i].skipped;
        sum.skipped += results[i].skipped;
        sum.failed += status != PB_OK;
        sum.bytes += results[i].bytes;
        if (status != PB_OK)
            pb_cli_note("%s", results[i].error.message);
        if (status != PB_OK && sum.status != PB_ERR_MEMORY && sum.status != PB_ERR_SYSTEM)
            sum.status = status;
    }
    return sum;
}

static void print_json(const pb_cli *cli, const pb_baked_map *results, const summary *sum,
                       double seconds) {
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "baked", sum->baked);
    pb_json_count(&json, "skipped", sum->skipped);
    pb_json_count(&json, "failed", sum->failed);
    pb_json_count(&json, "bytes", sum->bytes);
    pb_json_begin_array(&json, "maps");
    for (size_t i = 0; i < cli->arguments.operand_count; i++) {
        bool failed = results[i].error.status != PB_OK;
        pb_json_begin_object(&json, NULL);
        pb_json_text(&json, "map", cli->arguments.operands[i]);
        pb_json_text(&json, "status", failed ? "failed" : results[i].skipped ? "skipped" : "baked");
        if (!failed) {
            pb_json_text(&json, "method", pb_table_method_name(results[i].method));
            pb_json_count(&json, "bytes", results[i].bytes);
        }
        pb_json_end_object(&json);
    }
    pb_json_end_array(&json);
    pb_cli_json_work(cli, &json, seconds, 0);
    pb_json_end(&json);
}

static pb_status report(pb_cli *cli, const char *folder, const pb_baked_map *results,
                        double seconds) {
    pb_bar_clear();
    summary sum = sum_up(cli, results);
    if (cli->json)
        print_json(cli, results, &sum, seconds);
    else
        printf("baked %s in %s (%s): %s up to date, %s failed; their tables in %s take %s\n",
               pb_cli_amount(sum.baked, "map").text, pb_cli_duration(seconds).text,
               pb_cli_engine_phrase(cli).text, pb_cli_count(sum.skipped).text,
               pb_cli_count(sum.failed).text, folder, pb_cli_bytes(sum.bytes).text);
    return sum.failed ? pb_cli_fail(&cli->error, sum.status, "%s of %s could not be baked",
                                    pb_cli_count(sum.failed).text,
                                    pb_cli_amount(cli->arguments.operand_count, "map").text)
                      : PB_OK;
}

pb_status pb_cli_bake_folder(pb_cli *cli, const char *folder, pb_folder_baker *baker) {
    static const pb_option *const for_one_map[] = {&pb_depfile_option, NULL};
    const pb_arguments *given = &cli->arguments;
    pb_bake_options bake;
    pb_status status = pb_cli_refuse_any(cli, for_one_map, "a folder of tables");
    if (status == PB_OK)
        status = pb_cli_bake_options(cli, &bake);
    if (status != PB_OK)
        return status;
    pb_read_options read = pb_cli_read_options(cli);
    pb_mesh_read_options mesh_read = pb_cli_mesh_read_options(cli);
    pb_mesh_bake_options mesh_bake = pb_cli_mesh_bake_options(cli);
    pb_bake_folder_options options = {sizeof options, &read,   &bake, &mesh_read,
                                      &mesh_bake,     inspect, cli};
    pb_baked_map *results = calloc(given->operand_count, sizeof *results);
    if (!results)
        return pb_cli_out_of_memory(&cli->error);
    pb_cli_guard_outputs(cli);
    pb_signals_wait_for_checkpoint(true);
    double start = pb_cli_now();
    bool reports = true;
    status = baker ? baker(cli, folder, &options, results, &reports)
                   : pb_bake_folder(cli->engine, given->operands, given->operand_count, folder,
                                    &options, results, &cli->error);
    pb_signals_wait_for_checkpoint(false);
    if (status == PB_OK && reports)
        status = report(cli, folder, results, pb_cli_now() - start);
    free(results);
    return status;
}
