/* pathbake generate: makes a world from a seed, and saves it or its raster. */
#include <pathbake/generate.h>
#include <pathbake/world_file.h>
#include <string.h>

#include "cli/command.h"
#include "world/generate/generate.h"

static const char *kind_name(unsigned kind) {
    return pb_world_kind_name((pb_world_kind)kind);
}

static const pb_option kind_operand = {
    .name = "KIND",
    .kind = PB_OPTION_CHOICE,
    .choice = kind_name,
};
static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the world as .json, or its raster as .map",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};
static const pb_option seed_option = {
    .name = "--seed",
    .value_name = "N",
    .help = "the same seed gives the same world (default 1)",
    .kind = PB_OPTION_COUNT,
};
static const pb_option size_option = {
    .name = "--size",
    .value_name = "WxH",
    .help = "in units, which are the raster's cells (default 256x256)",
    .kind = PB_OPTION_TEXT,
};
static const pb_option buildings_option = {
    .name = "--buildings",
    .value_name = "N",
    .help = "in a village (default: as suits its size)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = PB_GENERATE_MAX_BUILDINGS,
};
static const pb_option scenario_option = {
    .name = "--scenario",
    .value_name = "FILE",
    .help = "with a .map: also write a .scen of random queries and their true lengths",
    .kind = PB_OPTION_OUTPUT,
};
static const pb_option queries_option = {
    .name = "--queries",
    .value_name = "N",
    .help = "in the scenario (default 100)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = 1000000,
    .needs = "--scenario",
};

/* Returns what follows the digits, or NULL. */
static const char *read_side(const char *text, uint32_t *side) {
    size_t digits = strspn(text, "0123456789");
    uint64_t value = 0;
    for (size_t i = 0; i < digits && value <= UINT32_MAX; i++)
        value = 10 * value + (uint64_t)(text[i] - '0');
    *side = (uint32_t)value;
    return digits && value <= UINT32_MAX ? text + digits : NULL;
}

static pb_status read_options(pb_cli *cli, pb_generate_options *options) {
    const pb_arguments *arguments = &cli->arguments;
    pb_generate_options_default(options, sizeof *options);
    options->seed = pb_option_count(arguments, &seed_option, options->seed);
    options->buildings = (uint32_t)pb_option_count(arguments, &buildings_option, 0);
    const char *size = pb_option_text(arguments, &size_option);
    if (size) {
        const char *rest = read_side(size, &options->width);
        rest =
            rest && (*rest == 'x' || *rest == 'X') ? read_side(rest + 1, &options->height) : NULL;
        if (!rest || *rest)
            return pb_cli_refuse(
                &cli->error, "--size takes a width and height, such as 256x128, not '%s'", size);
    }
    pb_value kind = {0};
    pb_status status = pb_option_convert(&kind_operand, arguments->operands[0], &kind, &cli->error);
    options->kind = (pb_world_kind)kind.count;
    return status;
}

static void report(const pb_cli *cli, const pb_generate_options *options,
                   const pb_world_plan *plan) {
    const char *path = pb_option_text(&cli->arguments, &output_option);
    const char *scenario = pb_option_text(&cli->arguments, &scenario_option);
    pb_bar_clear();
    if (!cli->json) {
        printf("generated %s of %u x %u with %s, %s and %s\nwrote %s%s%s\n",
               pb_world_kind_name(options->kind), (unsigned)options->width,
               (unsigned)options->height, pb_cli_amount(plan->area_count, "area").text,
               pb_cli_amount(plan->exit_count, "exit").text,
               pb_cli_amount(plan->obstacle_count, "obstacle").text, path, scenario ? " and " : "",
               scenario ? scenario : "");
        return;
    }
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "output", path);
    pb_json_text(&json, "scenario", scenario);
    pb_json_text(&json, "kind", pb_world_kind_name(options->kind));
    pb_json_count(&json, "seed", options->seed);
    pb_json_count(&json, "width", options->width);
    pb_json_count(&json, "height", options->height);
    pb_json_count(&json, "areas", plan->area_count);
    pb_json_count(&json, "exits", plan->exit_count);
    pb_json_count(&json, "obstacles", plan->obstacle_count);
    pb_json_end(&json);
}

static pb_status run_generate(pb_cli *cli) {
    pb_generate_options options;
    pb_status status = read_options(cli, &options);
    if (status != PB_OK)
        return status;
    pb_world_write_options writing;
    pb_world_write_options_default(&writing, sizeof writing);
    writing.scenario_path = pb_option_text(&cli->arguments, &scenario_option);
    writing.queries = (uint32_t)pb_option_count(&cli->arguments, &queries_option, writing.queries);
    writing.seed = options.seed;
    pb_world *world;
    status = pb_generate(&options, &world, &cli->error);
    if (status == PB_OK)
        status = pb_world_write(cli->engine, world, pb_option_text(&cli->arguments, &output_option),
                                &writing, &cli->error);
    if (status == PB_OK)
        report(cli, &options, pb_world_get_plan(world));
    pb_world_destroy(world);
    return status;
}

const pb_command pb_generate_command = {
    .name = "generate",
    .usage = "dungeon|village|maze|caves|terrain -o WORLD.json|.map",
    .summary = "Make a connected world from a seed",
    .details = "A .json is a world of areas, exits and obstacles, in which path, solve and draw "
               "find any-angle paths. A .map is its raster, at one cell per unit.",
    .example = "generate village --seed 7 --size 300x200 --buildings 40 -o village.json",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&output_option, &seed_option, &size_option, &buildings_option, &scenario_option,
                &queries_option},
    .run = run_generate,
};
