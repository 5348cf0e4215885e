/* The options that choose and tune a solver, for the commands that answer queries. */
#include "cli/commands/query/solving.h"

#include <math.h>

static const char *algorithm_choice(unsigned index) {
    return pb_algorithm_name((pb_algorithm)index);
}

const pb_option pb_algo_option = {
    .name = "--algo",
    .value_name = "NAME",
    .help = "how to search; the default is the table, or the fastest for the map",
    .kind = PB_OPTION_CHOICE,
    .choice = algorithm_choice,
};
const pb_option pb_weight_option = {
    .name = "--weight",
    .value_name = "W",
    .help = "weighted A*: faster, and at most W times the optimal cost",
    .kind = PB_OPTION_NUMBER,
    .least = 1,
};
const pb_option pb_nearest_option = {
    .name = "--nearest",
    .help = "if the goal is blocked or sealed off, go to the reachable place closest to it",
};
const pb_option pb_smooth_option = {
    .name = "--smooth",
    .help = "pull paths straight, keeping only the cells where they turn",
};
const pb_option pb_budget_option = {
    .name = "--budget",
    .value_name = "N",
    .help = "give up on a query after N expansions",
    .kind = PB_OPTION_COUNT,
    .least = 1,
};

pb_solver_options pb_cli_solver_options(const pb_cli *cli) {
    const pb_arguments *given = &cli->arguments;
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = (pb_algorithm)pb_option_count(given, &pb_algo_option, options.algorithm);
    options.heuristic_weight = pb_option_number(given, &pb_weight_option, options.heuristic_weight);
    options.max_expansions = pb_option_count(given, &pb_budget_option, options.max_expansions);
    options.nearest = pb_option_given(given, &pb_nearest_option);
    options.smooth = pb_option_given(given, &pb_smooth_option);
    return options;
}

pb_status pb_cli_open_solver(pb_cli *cli, const pb_input *input, const pb_solver_options *options,
                             pb_solver **solver) {
    pb_guidance guidance;
    pb_solver_options whole = *options;
    whole.trek = &guidance.options;
    pb_status status =
        pb_cli_read_guidance(cli, pb_algorithm_is_guided(whole.algorithm), &guidance);
    pb_sources_to_cells(&input->layout, guidance.sources, guidance.options.source_count);
    if (status == PB_OK && input->is_table)
        status = pb_solver_from_table(cli->engine, &input->table, &whole, solver, &cli->error);
    else if (status == PB_OK)
        status = pb_solver_from_map(cli->engine, input->map, &whole, solver, &cli->error);
    pb_sources_free(guidance.sources);
    return status;
}

static pb_trek_info trek_info(const pb_solver *solver) {
    pb_trek_info info = {.size = sizeof info};
    pb_trek_describe(pb_solver_trek(solver), &info);
    return info;
}

void pb_cli_json_guided(pb_json *json, const pb_solver *solver, uint64_t held,
                        double trail_seconds) {
    if (!pb_solver_trek(solver))
        return;
    pb_json_count(json, "regions", trek_info(solver).regions);
    pb_json_count(json, "doors", trek_info(solver).doors);
    pb_json_count(json, "held", held);
    pb_json_number(json, "trail_seconds", trail_seconds);
}

void pb_cli_print_guided(const pb_solver *solver, uint64_t held, double trail_seconds) {
    if (!pb_solver_trek(solver))
        return;
    printf("%s held; %s, %s", pb_cli_amount(held, "node").text,
           pb_cli_amount(trek_info(solver).regions, "region").text,
           pb_cli_amount(trek_info(solver).doors, "door").text);
    if (trail_seconds > 0)
        printf("; %s went to shortest trails", pb_cli_duration(trail_seconds).text);
    putchar('\n');
}

const char *pb_cli_method_name(const pb_solver *solver) {
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(solver, &info);
    return info.uses_table ? "table" : pb_algorithm_name(info.algorithm);
}

void pb_cli_json_method(pb_json *json, const pb_solver *solver, const pb_solver_options *options) {
    pb_json_text(json, "algo", pb_cli_method_name(solver));
    pb_json_number(json, "bound", pb_solver_trek(solver) ? INFINITY : options->heuristic_weight);
}

void pb_cli_print_bound(const pb_solver_options *options) {
    if (pb_algorithm_is_guided(options->algorithm))
        puts("guided search: a cost may be above the optimum");
    if (options->heuristic_weight > 1)
        printf("weighted A*: a cost is at most %.10g times the optimum\n",
               options->heuristic_weight);
}
