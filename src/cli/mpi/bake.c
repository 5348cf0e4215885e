/* pathbake-mpi bake: one table from the pieces of every rank. */
#include "bake/moves/cluster.h"
#include "cli/commands/table/baking.h"
#include "cli/commands/table/meshes.h"
#include "cli/depfile.h"
#include "cli/mpi/commands.h"
#include "cli/mpi/leader.h"
#include "cli/mpi/member.h"
#include "cli/mpi/ranks.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the table (.pbt), which rank 0 writes; or a FOLDER/ that all ranks share",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};

static pb_status lead(pb_cli *cli, const pb_input *input, const pb_bake_options *options,
                      const char *path) {
    pb_bake_leader *leader = NULL;
    pb_status status = pb_cli_write_depfile(cli, input, path);
    if (status == PB_OK)
        status = pb_leader_open(cli->engine, input->map, options, path, (uint32_t)pb_job.count,
                                &leader, &cli->error);
    if (status == PB_OK)
        status = pb_lead(cli, (pb_job_leader *)leader);
    if (status != PB_OK) {
        pb_leader_abandon(leader);
        return status;
    }
    pb_bake_report report = {.size = sizeof report};
    status = pb_leader_finish(leader, &report, &cli->error);
    if (status != PB_OK)
        return status;
    pb_lead_report(cli, report.pieces - report.resumed_pieces);
    pb_cli_report_table(cli, "baked", path, &report);
    if (!cli->json && pb_job.count > 1)
        printf("%d ranks shared the work, with %s in all\n", pb_job.count,
               pb_cli_amount(pb_lead_threads(), "thread").text);
    return PB_OK;
}

static pb_status run_bake(pb_cli *cli) {
    const char *map = cli->arguments.operands[0];
    const char *path = pb_option_text(&cli->arguments, &output_option);
    if (pb_cli_is_folder(path)) {
        pb_status status = pb_mpi_set_engine(cli, pb_job.own_threads);
        return status == PB_OK ? pb_cli_bake_folder(cli, path, pb_mpi_bake_folder) : status;
    }
    if (cli->arguments.operand_count > 1)
        return pb_cli_refuse(&cli->error,
                             "several maps need a folder for their tables: -o FOLDER/");
    if (pb_option_given(&cli->arguments, &pb_purpose_option))
        return pb_cli_refuse(&cli->error,
                             "--for is for a folder; ranks share one map as first moves");
    if (pb_cli_has_mesh(cli))
        return pb_cli_refuse(&cli->error,
                             "%s: a mesh's table is not made of pieces, so ranks can't share it; "
                             "use `pathbake bake`",
                             map);
    pb_status status = pb_cli_check_table_name(cli, path, false);
    if (status == PB_OK)
        status = pb_mpi_set_engine(cli, pb_job.own_threads);
    pb_bake_options options;
    if (status == PB_OK)
        status = pb_cli_bake_options(cli, &options);
    if (status != PB_OK)
        return status;
    pb_input input;
    status = pb_input_open_map(cli, map, &input);
    pb_signals_wait_for_checkpoint(pb_job.rank == 0);
    if (status == PB_OK)
        status = pb_job.rank == 0 ? lead(cli, &input, &options, path)
                                  : pb_bake_for_leader(cli->engine, input.map, &options,
                                                       &pb_link_to_leader, &cli->error);
    pb_signals_wait_for_checkpoint(false);
    pb_input_close(&input);
    return status;
}

pb_command pb_mpi_bake_command(void) {
    return (pb_command){
        .name = "bake",
        .usage = pb_bake_command.usage,
        .summary = pb_bake_command.summary,
        .details = "Every rank reads MAP, a grid or a graph, and rank 0 writes the table and its "
                   "checkpoint. With a folder, each rank bakes whole maps, by any method. "
                   "--threads and --max-memory are for each rank; without --threads, "
                   "the ranks on a host divide its cores.",
        .example = pb_bake_command.example,
        .least_operands = 1,
        .most_operands = SIZE_MAX,
        .options = {&output_option, &pb_table_method_option, &pb_purpose_option,
                    &pb_max_size_option, &pb_optimize_option, &pb_checkpoint_option,
                    &pb_depfile_option},
        .reads_map = true,
        .run = run_bake,
    };
}
