/* pathbake mesh: builds a navigation mesh. */
#include <pathbake/mesh_build.h>
#include <pathbake/mesh_geometry.h>

#include "cli/input.h"
#include "engine/stats.h"
#include "formats/mesh/file.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the mesh: .mesh (Polyanya) or .obj (Wavefront, where x,y becomes x,0,y)",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};
static const pb_option radius_option = {
    .name = "--radius",
    .value_name = "R",
    .help = "keep the mesh this far from every wall (default: 0, or 0.6 with --geometry)",
    .kind = PB_OPTION_NUMBER,
};
static const pb_option corner_steps_option = {
    .name = "--corner-steps",
    .value_name = "N",
    .help = "straight steps around a right angle; fewer make fewer triangles (default: 3)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = PB_MAX_CORNER_STEPS,
    .needs = "--radius",
};
static const pb_option geometry_option = {
    .name = "--geometry",
    .help = "the .obj is level geometry, with walls and props; find its floors",
    .excludes = "--corner-steps",
};
static const pb_option height_option = {
    .name = "--height",
    .value_name = "H",
    .help = "the headroom that the agent needs (default: 2)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--geometry",
};
static const pb_option climb_option = {
    .name = "--climb",
    .value_name = "C",
    .help = "the highest step that it takes (default: 0.9)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--geometry",
};
static const pb_option slope_option = {
    .name = "--slope",
    .value_name = "DEGREES",
    .help = "the steepest that it walks on (default: 45)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--geometry",
};
static const pb_option cell_size_option = {
    .name = "--cell-size",
    .value_name = "S",
    .help = "a voxel's width; smaller is truer and slower (default: about half the radius)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--geometry",
};

/* Sets *radius to the agent's. */
static pb_status build_level(pb_cli *cli, const char *path, double *radius, pb_mesh **mesh) {
    const pb_arguments *given = &cli->arguments;
    pb_geometry_options agent;
    pb_geometry_options_default(&agent, sizeof agent);
    *radius = agent.radius = pb_option_number(given, &radius_option, agent.radius);
    agent.height = pb_option_number(given, &height_option, agent.height);
    agent.climb = pb_option_number(given, &climb_option, agent.climb);
    agent.slope = pb_option_number(given, &slope_option, agent.slope);
    agent.cell_size = pb_option_number(given, &cell_size_option, agent.cell_size);
    pb_mesh_read_options reading = pb_cli_mesh_read_options(cli);
    pb_status status = pb_arguments_check_input(given, path, PB_ON_MESH, &cli->error);
    if (status == PB_OK)
        status = pb_mesh_read_geometry(cli->engine, path, &reading, &agent, mesh, &cli->error);
    pb_cli_guard_outputs(cli);
    return status;
}

static pb_status build_from(pb_cli *cli, const pb_input *from, const pb_mesh_build_options *options,
                            pb_mesh **mesh) {
    if (from->world)
        return pb_mesh_from_world(cli->engine, from->world, options, mesh, &cli->error);
    if (from->mesh)
        return pb_mesh_shrink(cli->engine, from->mesh, options, mesh, &cli->error);
    if (!from->map)
        return pb_cli_refuse(&cli->error, "a mesh's table can't be meshed; give its mesh");
    if (from->layout.in_metres)
        return pb_cli_refuse(&cli->error, "a grid's mesh is in cells, so --world does not apply");
    return pb_mesh_from_grid(cli->engine, from->map, options, mesh, &cli->error);
}

static pb_status build(pb_cli *cli, const char *path, const pb_mesh_build_options *options,
                       pb_mesh **mesh) {
    if (pb_cli_refuse_step_rules(cli, "building a mesh, whose paths take no steps") != PB_OK)
        return PB_ERR_ARGUMENT;
    pb_input from;
    pb_status status = pb_input_open_any(cli, path, &from);
    if (status == PB_OK && from.is_table)
        status = pb_input_need_map(cli, &from);
    if (status == PB_OK)
        status = pb_cli_blame(cli, build_from(cli, &from, options, mesh), path);
    pb_input_close(&from);
    return status;
}

static void report(const pb_cli *cli, const char *path, const pb_mesh_info *info, double radius) {
    pb_engine_stats stats = {.size = sizeof stats};
    pb_engine_read_stats(cli->engine, &stats);
    pb_bar_clear();
    if (!cli->json) {
        printf(
            "wrote %s: %s in %s, built in %s\n", path,
            pb_cli_amount(info->faces, info->faces == info->triangles ? "triangle" : "face").text,
            pb_cli_amount(info->components, "component").text,
            pb_cli_duration(stats.run_seconds).text);
        return;
    }
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "output", path);
    pb_json_count(&json, "vertices", info->vertices);
    pb_json_count(&json, "faces", info->faces);
    pb_json_count(&json, "components", info->components);
    pb_json_number(&json, "area", info->area);
    pb_json_number(&json, "radius", radius);
    pb_cli_json_work(cli, &json, stats.run_seconds, 0);
    pb_json_end(&json);
}

static pb_status run_mesh(pb_cli *cli) {
    const char *origin = cli->arguments.operands[0];
    const char *path = pb_option_text(&cli->arguments, &output_option);
    if (!pb_is_mesh_path(path))
        return pb_cli_refuse(&cli->error, "%s: a mesh's name must end in .mesh or .obj", path);
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = pb_option_number(&cli->arguments, &radius_option, options.radius);
    options.corner_steps =
        (uint32_t)pb_option_count(&cli->arguments, &corner_steps_option, options.corner_steps);

    if (!pb_cli_mesh_read_options(cli).links_path &&
        pb_option_given(&cli->arguments, &pb_snap_option))
        return pb_cli_refuse(&cli->error, "%s: --snap does not apply without --links", origin);

    pb_mesh *mesh = NULL;
    pb_status status = pb_option_given(&cli->arguments, &geometry_option)
                           ? build_level(cli, origin, &options.radius, &mesh)
                           : build(cli, origin, &options, &mesh);
    if (status != PB_OK)
        return status;
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    if (info.faces)
        status = pb_mesh_write(mesh, path, &cli->error);
    else
        status = pb_cli_refuse(&cli->error, "%s: an agent of radius %g fits nowhere", origin,
                               options.radius);
    pb_mesh_destroy(mesh);
    if (status == PB_OK)
        report(cli, path, &info, options.radius);
    return status;
}

const pb_command pb_mesh_command = {
    .name = "mesh",
    .usage = "MAP|WORLD|MESH|LEVEL [--radius R] [--geometry] -o M.mesh|.obj",
    .summary = "Build a navigation mesh of a grid, a world or level geometry",
    .details =
        "The mesh is a constrained Delaunay triangulation of the floor. Cell x,y covers x to "
        "x+1, and cells that touch only at a corner are not joined. Costs and links are kept. Gaps "
        "of twice the radius "
        "or less close. A flat or level mesh is shrunk and triangulated anew, and one with slopes "
        "or several floors is cut back from its walls. With --geometry, Recast finds where an "
        "agent can stand.",
    .example = "mesh maps/town.map --radius 0.4 -o town.mesh",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&output_option, &radius_option, &corner_steps_option, &geometry_option,
                &height_option, &climb_option, &slope_option, &cell_size_option},
    .reads_map = true,
    .run = run_mesh,
};
