/* pathbake simulate particles. */
#include <pathbake/particle_simulation.h>

#include "cli/commands/simulate/kinds.h"

const pb_option pb_simulate_count_option = {
    .name = "--count",
    .value_name = "N",
    .help = "particles: the most at once; 0 for a random walk (2,048 to 65,536, by the map)",
    .kind = PB_OPTION_COUNT,
    .most = PB_MAX_PARTICLES,
};
const pb_option pb_simulate_rate_option = {
    .name = "--rate",
    .value_name = "X",
    .help = "particles: how many are made in each of their ticks (by the count and the map)",
    .kind = PB_OPTION_NUMBER,
    .most = PB_MAX_PARTICLES,
};
const pb_option pb_simulate_tick_rate_option = {
    .name = "--tick-rate",
    .value_name = "X",
    .help = "particles: their ticks for each step of the agents (16)",
    .kind = PB_OPTION_NUMBER,
    .most = PB_MAX_PARTICLE_TICK_RATE,
};
const pb_option pb_simulate_warm_up_option = {
    .name = "--warm-up",
    .value_name = "N",
    .help = "particles: their ticks before the agents start (0)",
    .kind = PB_OPTION_COUNT,
};
const pb_option pb_simulate_momentum_option = {
    .name = "--momentum",
    .value_name = "X",
    .help = "particles: how they keep going, from 0, a plain random walk, to 1 (0.9)",
    .kind = PB_OPTION_NUMBER,
    .most = 1,
};
const pb_option pb_simulate_no_scent_option = {
    .name = "--no-scent",
    .help = "particles: leave no trails, so that agents have only what they hear",
    .kind = PB_OPTION_FLAG,
};
const pb_option pb_simulate_scent_fade_option = {
    .name = "--scent-fade",
    .value_name = "X",
    .help = "particles: how fast trails fade, from 1/256 to 255/256 (0.125)",
    .kind = PB_OPTION_NUMBER,
    .most = 1,
    .excludes = "--no-scent",
};

pb_status pb_cli_simulate_particles(pb_cli *cli, const pb_input *input,
                                    const pb_simulation_options *options,
                                    pb_simulation **simulation) {
    const pb_arguments *given = &cli->arguments;
    pb_particle_simulation_options own;
    pb_particle_simulation_options_default(&own, sizeof own);
    own.goal_speed = pb_option_number(given, &pb_simulate_goal_speed_option, own.goal_speed);
    own.count = (uint32_t)pb_option_count(given, &pb_simulate_count_option, own.count);
    own.rate = pb_option_number(given, &pb_simulate_rate_option, own.rate);
    own.tick_rate = pb_option_number(given, &pb_simulate_tick_rate_option, own.tick_rate);
    own.warm_up = pb_option_count(given, &pb_simulate_warm_up_option, own.warm_up);
    own.momentum = pb_option_number(given, &pb_simulate_momentum_option, own.momentum);
    own.scent = !pb_option_given(given, &pb_simulate_no_scent_option);
    own.scent_fade = pb_option_number(given, &pb_simulate_scent_fade_option, own.scent_fade);
    if (own.rate == 0 && pb_option_given(given, &pb_simulate_rate_option))
        return pb_cli_refuse(&cli->error, "--rate must be above 0; --count 0 gives no particles");
    return pb_simulate_particles(cli->engine, input->map, options, &own, simulation, &cli->error);
}
