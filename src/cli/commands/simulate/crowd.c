/* pathbake simulate crowd. */
#include <pathbake/crowd.h>

#include "agents/kinds.h"
#include "cli/commands/simulate/kinds.h"
#include "influence/trek/trek.h"

static const char *trail_name(unsigned trail) {
    return pb_trail_name((pb_trail)trail);
}

const pb_option pb_simulate_trail_option = {
    .name = "--trail",
    .value_name = "KIND",
    .help = "crowd: what each agent's search follows (shortest)",
    .kind = PB_OPTION_CHOICE,
    .choice = trail_name,
};
const pb_option pb_simulate_patience_option = {
    .name = "--patience",
    .value_name = "N",
    .help = "crowd: the ticks that an agent waits before it pushes past another (2)",
    .kind = PB_OPTION_COUNT,
    .most = PB_MAX_PATIENCE,
};

pb_status pb_cli_simulate_crowd(pb_cli *cli, const pb_input *input,
                                const pb_simulation_options *options, pb_simulation **simulation) {
    const pb_arguments *arguments = &cli->arguments;
    pb_trek_options trek;
    pb_trek_options_default(&trek, sizeof trek);
    trek.trail = (pb_trail)pb_option_count(arguments, &pb_simulate_trail_option, trek.trail);
    pb_crowd_options crowd;
    pb_crowd_options_default(&crowd, sizeof crowd);
    crowd.trek = &trek;
    crowd.patience =
        (uint32_t)pb_option_count(arguments, &pb_simulate_patience_option, crowd.patience);
    return pb_simulate_crowd(cli->engine, input->map, options, &crowd, simulation, &cli->error);
}
