/* pathbake simulate flock. The library checks the ranges. */
#include "agents/kinds.h"
#include "cli/commands/simulate/kinds.h"

#define FLOCK_NUMBER(word, text)                                                                   \
    const pb_option pb_simulate_##word##_option = {                                                \
        .name = "--" #word, .value_name = "X", .help = "flock: " text, .kind = PB_OPTION_NUMBER}

FLOCK_NUMBER(radius, "an agent's radius in cells, up to 0.45, or 0.28 on hexes (0.25)");
FLOCK_NUMBER(speed, "an agent's greatest speed in cells a tick, up to 16 (0.5)");
FLOCK_NUMBER(separation, "the urge away from close neighbours, where the course's is 1 (1)");
FLOCK_NUMBER(alignment, "the urge to match the neighbours' velocity (0.3)");
FLOCK_NUMBER(cohesion, "the urge towards the neighbours' middle (0.15)");
FLOCK_NUMBER(avoidance, "the urge away from walls (0.5)");
FLOCK_NUMBER(sight, "how many cells off a neighbour counts, from 1.25 to 16 (1.5)");

pb_status pb_cli_simulate_flock(pb_cli *cli, const pb_input *input,
                                const pb_simulation_options *options, pb_simulation **simulation) {
    pb_flock_options steering;
    pb_flock_options_default(&steering, sizeof steering);
    pb_flock_simulation_options flock;
    pb_flock_simulation_options_default(&flock, sizeof flock);
    flock.steering = &steering;
    const struct {
        const pb_option *option;
        double *value;
    } numbers[] = {{&pb_simulate_radius_option, &flock.radius},
                   {&pb_simulate_speed_option, &flock.speed},
                   {&pb_simulate_separation_option, &steering.separation},
                   {&pb_simulate_alignment_option, &steering.alignment},
                   {&pb_simulate_cohesion_option, &steering.cohesion},
                   {&pb_simulate_avoidance_option, &steering.avoidance},
                   {&pb_simulate_sight_option, &steering.sight}};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        *numbers[i].value = pb_option_number(&cli->arguments, numbers[i].option, *numbers[i].value);
    return pb_simulate_flock(cli->engine, input->map, options, &flock, simulation, &cli->error);
}
