/* pathbake simulate chase. */
#include "agents/kinds.h"
#include "cli/commands/simulate/kinds.h"

const pb_option pb_simulate_goal_speed_option = {
    .name = "--goal-speed",
    .value_name = "X",
    .help = "the steps that the goal wanders in a tick, from 0 to 1 (0.5 in a chase)",
    .kind = PB_OPTION_NUMBER,
    .most = 1,
};
const pb_option pb_simulate_budget_option = {
    .name = "--budget",
    .value_name = "N",
    .help = "chase: how many places to relax in a tick (an eighth of the map)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
};

pb_status pb_cli_simulate_chase(pb_cli *cli, const pb_input *input,
                                const pb_simulation_options *options, pb_simulation **simulation) {
    pb_chase_simulation_options chase;
    pb_chase_simulation_options_default(&chase, sizeof chase);
    chase.goal_speed =
        pb_option_number(&cli->arguments, &pb_simulate_goal_speed_option, chase.goal_speed);
    chase.budget = pb_option_count(&cli->arguments, &pb_simulate_budget_option, chase.budget);
    return pb_simulate_chase(cli->engine, input->map, options, &chase, simulation, &cli->error);
}
