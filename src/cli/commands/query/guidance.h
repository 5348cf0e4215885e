/* The options of influence-guided search, for the commands that answer queries. */
#ifndef PB_CLI_COMMANDS_QUERY_GUIDANCE_H
#define PB_CLI_COMMANDS_QUERY_GUIDANCE_H

#include <pathbake/trek.h>

#include "cli/command.h"

extern const pb_option pb_trail_option, pb_influence_sources_option, pb_sigma_option,
    pb_amplitude_option, pb_spacing_option;

#define PB_GUIDANCE_OPTIONS                                                                        \
    &pb_trail_option, &pb_influence_sources_option, &pb_sigma_option, &pb_amplitude_option,        \
        &pb_spacing_option

typedef struct pb_guidance {
    pb_trek_options options;
    pb_source *sources; /* for the caller to free, with free, also on failure */
} pb_guidance;

/* Reads those options. Unless a guided algorithm `is_used`, it refuses them. */
pb_status pb_cli_read_guidance(pb_cli *cli, bool is_used, pb_guidance *guidance);

#endif
