/* The bench command, for a program that runs the sweep in a way of its own. */
#ifndef PB_CLI_COMMANDS_BENCH_COMMAND_H
#define PB_CLI_COMMANDS_BENCH_COMMAND_H

#include <pathbake/sweep.h>

#include "cli/command.h"

/* Sweeps the operands. Nothing more is reported if it leaves *sweep NULL. */
typedef pb_status pb_sweeper(pb_cli *cli, const pb_sweep_options *options, pb_sweep **sweep);

/* Reads the options of pb_bench_command, calls the sweeper, and prints the records and totals. */
pb_status pb_cli_bench(pb_cli *cli, pb_sweeper *sweeper);

#endif
