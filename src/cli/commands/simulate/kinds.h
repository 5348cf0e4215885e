/* What each kind gives to `simulate`: its options, and a call that reads them and starts it. */
#ifndef PB_CLI_COMMANDS_SIMULATE_KINDS_H
#define PB_CLI_COMMANDS_SIMULATE_KINDS_H

#include <pathbake/simulate.h>

#include "cli/input.h"

typedef pb_status pb_cli_simulate_fn(pb_cli *cli, const pb_input *input,
                                     const pb_simulation_options *options,
                                     pb_simulation **simulation);

#define KIND(name) pb_cli_simulate_fn pb_cli_simulate_##name;
#define OPTION(name, kinds) extern const pb_option pb_simulate_##name##_option;
#include "cli/commands/simulate/kinds.def"
#undef KIND
#undef OPTION

#endif
