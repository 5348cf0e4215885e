/* pathbake-mpi bench: a sweep whose maps go to whichever rank is free. */
#include <pathbake/sweep.h>

#include "cli/commands/bench/command.h"
#include "cli/mpi/commands.h"
#include "cli/mpi/leader.h"
#include "cli/mpi/member.h"
#include "cli/mpi/ranks.h"
#include "sweep/cluster.h"
#include "sweep/sweep.h"

static unsigned most_threads(const pb_sweep_options *options) {
    unsigned most = options->thread_count ? 0 : pb_job.leader_threads;
    for (size_t i = 0; i < options->thread_count; i++)
        most = options->threads[i] > most ? options->threads[i] : most;
    return most;
}

static pb_status lead(pb_cli *cli, const pb_sweep_options *options, pb_sweep **sweep) {
    pb_sweep_leader *leader;
    pb_status status =
        pb_sweep_leader_open(cli->engine, cli->arguments.operands, cli->arguments.operand_count,
                             options, &leader, &cli->error);
    if (status == PB_OK)
        status = pb_lead(cli, (pb_job_leader *)leader);
    if (status != PB_OK) {
        pb_sweep_leader_abandon(leader);
        return status;
    }
    status = pb_sweep_leader_finish(leader, sweep, &cli->error);
    if (status != PB_OK)
        return status;
    pb_lead_report(cli, pb_sweep_pieces(*sweep) - pb_sweep_resumed_pieces(*sweep));
    if (pb_job.count > 1 && most_threads(options) > pb_job.least_cores)
        pb_cli_note("some ranks had fewer cores than threads, so their times may be too long");
    return PB_OK;
}

static pb_status sweep_as_rank(pb_cli *cli, const pb_sweep_options *options, pb_sweep **sweep) {
    /* The default thread count is in the rows, so it must not depend on who runs them. */
    pb_status status = pb_mpi_set_engine(cli, pb_job.leader_threads);
    if (status != PB_OK)
        return status;
    if (pb_job.rank == 0)
        return lead(cli, options, sweep);
    return pb_sweep_for_leader(cli->engine, cli->arguments.operands, cli->arguments.operand_count,
                               options, &pb_link_to_leader, &cli->error);
}

static pb_status run_bench(pb_cli *cli) {
    return pb_cli_bench(cli, sweep_as_rank);
}

pb_command pb_mpi_bench_command(void) {
    pb_command command = pb_bench_command;
    command.run = run_bench;
    return command;
}
