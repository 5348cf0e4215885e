/* The options of influence-guided search, for the commands that answer queries. */
#include "cli/commands/query/guidance.h"

#include "formats/query/lists.h"
#include "influence/trek/trek.h"

static const char *trail_choice(unsigned index) {
    return pb_trail_name((pb_trail)index);
}

const pb_option pb_trail_option = {
    .name = "--trail",
    .value_name = "KIND",
    .help =
        "what xTrek, RAP and CAN place attractors along (default: shortest; none with --sources)",
    .kind = PB_OPTION_CHOICE,
    .choice = trail_choice,
    .inputs = PB_ON_SITES,
};
const pb_option pb_influence_sources_option = {
    .name = "--sources",
    .value_name = "FILE",
    .help = "your own attractors and repulsors for them: a CSV with x,y,amplitude,sigma",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_SITES,
};
const pb_option pb_sigma_option = {
    .name = "--sigma",
    .value_name = "STEPS",
    .help = "the width of the sources on trails and doors (default: 1.5)",
    .kind = PB_OPTION_NUMBER,
    .least = 1e-100,
    .inputs = PB_ON_SITES,
};
const pb_option pb_amplitude_option = {
    .name = "--amplitude",
    .value_name = "A",
    .help = "their strength, above 0.1 (default: 1)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_SITES,
};
const pb_option pb_spacing_option = {
    .name = "--spacing",
    .value_name = "N",
    .help = "steps of the trail from one attractor to the next (default: 25)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = UINT32_MAX,
    .inputs = PB_ON_SITES,
};

pb_status pb_cli_read_guidance(pb_cli *cli, bool is_used, pb_guidance *guidance) {
    static const pb_option *const all[] = {PB_GUIDANCE_OPTIONS};
    const pb_arguments *given = &cli->arguments;
    const char *path = pb_option_text(given, &pb_influence_sources_option);
    pb_trek_options *options = &guidance->options;
    guidance->sources = NULL;
    pb_trek_options_default(options, sizeof *options);
    options->trail =
        (pb_trail)pb_option_count(given, &pb_trail_option, path ? PB_TRAIL_NONE : options->trail);
    for (size_t i = 0; i < sizeof all / sizeof(pb_option *); i++) {
        if (!pb_option_given(given, all[i]))
            continue;
        if (!is_used)
            return pb_cli_refuse(&cli->error,
                                 "%s needs --algo dj-trek, astar-trek, dj-rap, astar-rap, dj-can "
                                 "or astar-can",
                                 all[i]->name);
        bool shapes_placement =
            all[i] != &pb_trail_option && all[i] != &pb_influence_sources_option;
        if (shapes_placement && options->trail == PB_TRAIL_NONE)
            return pb_cli_refuse(&cli->error, "%s needs --trail shortest or mst", all[i]->name);
    }
    options->sigma_steps = pb_option_number(given, &pb_sigma_option, options->sigma_steps);
    options->amplitude = pb_option_number(given, &pb_amplitude_option, options->amplitude);
    options->spacing = (uint32_t)pb_option_count(given, &pb_spacing_option, options->spacing);
    if (!path)
        return PB_OK;
    pb_status status =
        pb_sources_read(path, &guidance->sources, &options->source_count, &cli->error);
    options->sources = guidance->sources;
    return status;
}
