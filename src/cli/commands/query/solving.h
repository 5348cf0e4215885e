/* The options that choose and tune a solver, for the commands that answer queries. */
#ifndef PB_CLI_COMMANDS_QUERY_SOLVING_H
#define PB_CLI_COMMANDS_QUERY_SOLVING_H

#include <pathbake/solver.h>

#include "cli/commands/query/guidance.h"
#include "cli/input.h"

extern const pb_option pb_algo_option, pb_weight_option, pb_nearest_option, pb_smooth_option,
    pb_budget_option;

#define PB_SOLVER_OPTIONS                                                                          \
    &pb_algo_option, &pb_weight_option, &pb_nearest_option, &pb_smooth_option, &pb_budget_option,  \
        PB_GUIDANCE_OPTIONS

/* The defaults, changed by those of the options above that were given. */
pb_solver_options pb_cli_solver_options(const pb_cli *cli);

/* Makes a solver for the input's table, or else for its map. */
pb_status pb_cli_open_solver(pb_cli *cli, const pb_input *input, const pb_solver_options *options,
                             pb_solver **solver);

/* What only a guided search counts; nothing with any other. */
void pb_cli_json_guided(pb_json *json, const pb_solver *solver, uint64_t held,
                        double trail_seconds);
void pb_cli_print_guided(const pb_solver *solver, uint64_t held, double trail_seconds);

/* "table", or the name of the algorithm that was used. */
const char *pb_cli_method_name(const pb_solver *solver);

/* States the bound on a cost over the optimum: always in JSON, and as a line of text unless it is
 * 1. A guided search has none. */
void pb_cli_json_method(pb_json *json, const pb_solver *solver, const pb_solver_options *options);
void pb_cli_print_bound(const pb_solver_options *options);

#endif
