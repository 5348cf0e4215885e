/* Opens a ground of any kind, and its router. */
#include "cli/ground.h"

#include <string.h>

#include <pathbake/mesh_file.h>
#include <pathbake/world_file.h>

#include "cli/commands/query/solving.h"

static const pb_ground_kind *const kinds[] = {&pb_mesh_table_ground, &pb_mesh_ground,
                                              &pb_world_ground, NULL};

static const char *up_name(unsigned index) {
    return index == 0 ? "y" : index == 1 ? "z" : NULL;
}

const pb_option pb_radius_option = {
    .name = "--radius",
    .value_name = "R",
    .help = "the agent's radius, in a mesh or a world",
    .kind = PB_OPTION_NUMBER,
};
const pb_option pb_up_option = {
    .name = "--up",
    .value_name = "AXIS",
    .help = "the axis of an .obj mesh that points up (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = up_name,
};
const pb_option pb_snap_option = {
    .name = "--snap",
    .value_name = "D",
    .help = "move a place onto a mesh that is within D (default: 0 if flat, 1 in 3D)",
    .kind = PB_OPTION_NUMBER,
};
const pb_option pb_no_smooth_option = {
    .name = "--no-smooth",
    .help = "don't pull paths taut, in a mesh or a world",
};

static const pb_ground_kind *find_kind(const pb_cli *cli) {
    const pb_ground_kind *const *kind = kinds;
    while (*kind && !(*kind)->claims(cli->arguments.operands[0]))
        kind++;
    return *kind;
}

const pb_option *const pb_mesh_options[] = {&pb_radius_option, &pb_up_option, &pb_snap_option,
                                            NULL};

pb_up pb_cli_up(const pb_cli *cli) {
    return pb_option_count(&cli->arguments, &pb_up_option, 0) ? PB_UP_Z : PB_UP_Y;
}

bool pb_cli_has_ground(const pb_cli *cli) {
    pb_algorithm algorithm = pb_cli_solver_options(cli).algorithm;
    if (algorithm >= PB_ALGORITHM_DJ_TREK && algorithm <= PB_ALGORITHM_ASTAR_CAN &&
        pb_is_mesh_path(cli->arguments.operands[0]))
        return false;
    return find_kind(cli) != NULL;
}

pb_status pb_cli_refuse_any(pb_cli *cli, const pb_option *const *options, const char *noun) {
    for (; *options; options++)
        if (pb_option_given(&cli->arguments, *options))
            return pb_cli_refuse(&cli->error, "%s: %s does not apply to %s",
                                 cli->arguments.operands[0], (*options)->name, noun);
    return PB_OK;
}

pb_status pb_cli_refuse_ground_options(pb_cli *cli, const char *path) {
    static const pb_option *const options[] = {PB_GROUND_OPTIONS, &pb_max_excess_option, NULL};
    static const pb_option *const any_angle[] = {&pb_no_smooth_option, &pb_max_excess_option, NULL};
    if (pb_cli_has_extension(path, ".mesh") && pb_option_given(&cli->arguments, &pb_up_option))
        return pb_cli_refuse(&cli->error, "%s: --up does not apply to a mesh that is flat", path);
    if (pb_option_given(&cli->arguments, &pb_radius_option) && pb_is_world_file(path))
        return pb_cli_refuse(&cli->error,
                             "%s: --radius does not apply to a world's raster, which this command "
                             "uses; give it to `pathbake mesh`, and use the mesh here",
                             path);
    return pb_is_mesh_path(path) ? pb_cli_refuse_any(cli, any_angle, "a mesh's graph")
                                 : pb_cli_refuse_any(cli, options, "a grid or a graph");
}

/* A router's search is A*, and its paths are smooth, so asking for those does no harm. */
static pb_status refuse_map_options(pb_cli *cli, const char *noun) {
    const pb_arguments *given = &cli->arguments;
    const pb_option *solving[] = {PB_SOLVER_OPTIONS, NULL}, **kept = solving;
    pb_algorithm algorithm = pb_cli_solver_options(cli).algorithm;
    bool usual = algorithm == PB_ALGORITHM_AUTO || algorithm == PB_ALGORITHM_ASTAR;
    for (const pb_option **option = solving; *option; option++)
        if (*option != &pb_smooth_option && *option != &pb_algo_option)
            *kept++ = *option;
    *kept = NULL;
    if (pb_option_given(given, &pb_smooth_option) && pb_option_given(given, &pb_no_smooth_option))
        return pb_cli_refuse(&cli->error, "--smooth and --no-smooth contradict each other");
    if (!usual)
        return pb_cli_refuse(
            &cli->error, "%s: --algo %s does not apply to %s; the valid ones are %s",
            given->operands[0], pb_option_text(given, &pb_algo_option), noun,
            pb_is_mesh_path(given->operands[0])
                ? "auto, astar, dj-trek, astar-trek, dj-rap, astar-rap, dj-can and astar-can"
                : "auto and astar");
    pb_status status = pb_cli_refuse_any(cli, solving, noun);
    return status == PB_OK ? pb_cli_refuse_any(cli, pb_movement_options, noun) : status;
}

pb_status pb_ground_open(pb_cli *cli, pb_ground *ground) {
    *ground = (pb_ground){.path = cli->arguments.operands[0], .kind = find_kind(cli)};
    if (!ground->kind)
        return pb_cli_refuse(&cli->error, "%s: not a mesh or a world", ground->path);
    pb_status status = refuse_map_options(cli, ground->kind->noun);
    if (status == PB_OK)
        status = ground->kind->open(cli, ground);
    const pb_value *up = pb_option_next(&cli->arguments, &pb_up_option, NULL);
    if (status == PB_OK && up && ground->up != PB_UP_Y + up->count)
        status = pb_cli_refuse(&cli->error, "%s: --up %s does not apply to %s that %s",
                               ground->path, up->text, ground->kind->noun,
                               ground->up == PB_UP_FLAT ? "is flat" : "has the other axis up");
    pb_cli_guard_outputs(cli);
    return pb_cli_interrupted() ? PB_ERR_CANCELLED : status;
}

void pb_ground_close(pb_ground *ground) {
    pb_router_destroy(ground->router);
    if (ground->data)
        ground->kind->close(ground->data);
}

pb_status pb_ground_start_router(pb_cli *cli, pb_ground *ground, bool paths) {
    const pb_arguments *given = &cli->arguments;
    pb_router_options options;
    pb_router_options_default(&options, sizeof options);
    options.radius = pb_option_number(given, &pb_radius_option, options.radius);
    options.snap = pb_option_number(given, &pb_snap_option, options.snap);
    options.smooth = !pb_option_given(given, &pb_no_smooth_option);
    options.paths = paths;
    pb_status status = ground->kind->make_router(cli, ground, &options, &ground->router);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", ground->path, cli->error.message);
    return PB_OK;
}

pb_router_info pb_ground_router_info(const pb_ground *ground) {
    pb_router_info info = {.size = sizeof info};
    if (ground->router)
        pb_router_describe(ground->router, &info);
    return info;
}

pb_status pb_ground_place(pb_cli *cli, const pb_ground *ground, const pb_value *value,
                          pb_point *place) {
    pb_status status = pb_parse_point(value->text, ground->up, place, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", value->option->name, cli->error.message);
    return PB_OK;
}

void pb_cli_json_point(pb_json *json, const char *key, pb_up up, pb_point point) {
    pb_json_begin_array(json, key);
    pb_json_exact(json, NULL, point.x + 0.0);
    pb_json_exact(json, NULL, point.y + 0.0);
    if (up != PB_UP_FLAT)
        pb_json_exact(json, NULL, point.z + 0.0);
    pb_json_end_array(json);
}

pb_phrase pb_cli_point_phrase(pb_up up, pb_point point) {
    pb_phrase phrase;
    _Static_assert(sizeof phrase.text >= PB_POINT_TEXT_SIZE, "a point must fit");
    pb_format_point(point, up, phrase.text);
    return phrase;
}

pb_status pb_ground_info(pb_cli *cli) {
    static const pb_option *const for_queries[] = {&pb_radius_option, &pb_snap_option, NULL};
    pb_ground ground = {0};
    pb_status status = pb_cli_refuse_any(cli, for_queries, "a description");
    if (status == PB_OK)
        status = pb_ground_open(cli, &ground);
    if (status == PB_OK && cli->json) {
        pb_json json = pb_json_begin(stdout);
        pb_json_text(&json, "file", ground.path);
        ground.kind->describe(&ground, &json);
        pb_json_end(&json);
    } else if (status == PB_OK) {
        ground.kind->describe(&ground, NULL);
    }
    pb_ground_close(&ground);
    return status;
}
