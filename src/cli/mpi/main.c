/* The pathbake-mpi command. Only rank 0 prints, and its exit status is the job's. */
#include <string.h>

#include "cli/mpi/commands.h"
#include "cli/mpi/leader.h"
#include "cli/mpi/member.h"
#include "cli/mpi/ranks.h"

#define PROGRAM "pathbake-mpi"

pb_status pb_mpi_set_engine(pb_cli *cli, unsigned threads) {
    if (pb_job.rank > 0)
        cli->engine_options.progress = pb_member_may_go_on;
    cli->processes = pb_job.host_ranks;
    return pb_cli_set_threads(cli,
                              cli->engine_options.threads ? cli->engine_options.threads : threads);
}

/* A member hands its failure to the leader and exits with 0, since a launcher that saw anything
 * else might kill the leader before it had saved its checkpoint and said why. */
static pb_status leave_job(pb_status status, const pb_error *error) {
    static bool has_left;
    if (has_left)
        return status;
    has_left = true;
    if (pb_job.rank > 0) {
        pb_member_leave(status, error);
        pb_ranks_stop();
        return PB_OK;
    }
    if (pb_lead_dismiss())
        pb_ranks_stop();
    return status;
}

static int finish(pb_status status, const pb_error *error) {
    return pb_cli_finish(leave_job(status, error), error);
}

static void print_overview(const pb_command *commands, size_t count) {
    puts("Usage: mpirun -n N --bind-to none " PROGRAM " COMMAND [ARGUMENTS] [OPTIONS]\n\n"
         "Shares a bake or a sweep between the ranks of an MPI job.\n\nCommands:");
    for (size_t i = 0; i < count; i++)
        printf("  %-10s%s\n", commands[i].name, commands[i].summary);
    puts("\n`" PROGRAM " COMMAND --help` gives a command's options and an example.\n"
         "The results and the exit status are those of `pathbake`.");
}

static int run(const char *name, char **words, size_t word_count) {
    pb_command commands[] = {pb_mpi_bake_command(), pb_mpi_bench_command()};
    const size_t count = sizeof commands / sizeof *commands;
    for (pb_command *command = commands; command < commands + count; command++) {
        if (strcmp(name, command->name) != 0)
            continue;
        command->program = PROGRAM;
        command->conclude = leave_job;
        return pb_command_run(command, words, word_count);
    }
    pb_error error = {0};
    if (strcmp(name, "--version") == 0)
        printf(PROGRAM " %s\n", pb_version());
    else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_overview(commands, count);
    else
        pb_cli_set_error(&error, PB_ERR_ARGUMENT,
                         "unknown command '%.60s'; the valid ones are bake, bench", name);
    return finish(error.status, &error);
}

int main(int argc, char **argv) {
    pb_system_start();
    pb_signals_install();
    pb_error error = {0};
    pb_status status = pb_ranks_start(&argc, &argv, &error);
    if (pb_job.rank > 0) {
        pb_cli_keep_quiet();
        (void)!freopen("/dev/null", "w", stdout);
    }
    if (status == PB_OK && argc < 2)
        status = pb_cli_refuse(&error, "a command is missing; the valid ones are bake, bench");
    if (status != PB_OK)
        return finish(status, &error);
    int exit_status = run(argv[1], argv + 2, (size_t)argc - 2);
    leave_job(PB_OK, &error); /* after a command's --help */
    return exit_status;
}
