/* pathbake merge: joins the shards of a bake into its table. */
#include "cli/commands/table/baking.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the table, a .pbt file; it is replaced only once the new one is whole",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};

static pb_status run_merge(pb_cli *cli) {
    const char *path = pb_option_text(&cli->arguments, &output_option);
    pb_bake_report report = {.size = sizeof report};
    pb_status status = pb_cli_check_table_name(cli, path, false);
    if (status == PB_OK)
        status = pb_merge_shards(cli->engine, cli->arguments.operands, cli->arguments.operand_count,
                                 path, &report, &cli->error);
    if (status == PB_OK)
        pb_cli_report_table(cli, "merged", path, &report);
    return status;
}

const pb_command pb_merge_command = {
    .name = "merge",
    .usage = "SHARD.pbs... -o TABLE.pbt",
    .summary = "Join the shards of a bake into its table",
    .details = "The shards come from `bake --shard`, and may be given in any order. The table is "
               "the same as that of a bake on one machine. Shards that are missing, repeated or "
               "from another bake are named.",
    .example = "merge town.0.pbs town.1.pbs -o town.pbt",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = {&output_option},
    .run = run_merge,
};
