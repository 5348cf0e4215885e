/* Opens a command's input under the map options: a map, a table, a mesh or a world. */
#include "cli/input.h"

#include <pathbake/mesh_file.h>
#include <pathbake/world_file.h>
#include <string.h>

#include "formats/mesh/file.h"

#define NAME_AT(names, index) ((index) < sizeof(names) / sizeof *(names) ? (names)[index] : NULL)

const char *pb_cli_moves_name(unsigned moves) {
    static const char *const names[] = {"8",         "4",          "hex-odd-r", "hex-even-r",
                                        "hex-odd-q", "hex-even-q", "16"};
    return NAME_AT(names, moves);
}

const char *pb_cli_corners_name(unsigned corners) {
    static const char *const names[] = {"never", "one", "always"};
    return NAME_AT(names, corners);
}

const char *pb_cli_step_cost_name(unsigned step_cost) {
    static const char *const names[] = {"mean", "enter", "mean4"};
    return NAME_AT(names, step_cost);
}

const char *pb_cli_slope_cost_name(unsigned slope_cost) {
    static const char *const names[] = {"tobler", "distance"};
    return NAME_AT(names, slope_cost);
}

static const char *unknown_name(unsigned unknown) {
    static const char *const names[] = {"blocked", "open"};
    return NAME_AT(names, unknown);
}

static const pb_option moves_option = {
    .name = "--moves",
    .value_name = "KIND",
    .help = "a cell's neighbours (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = pb_cli_moves_name,
    .inputs = PB_ON_CELLS,
};
static const pb_option corners_option = {
    .name = "--corners",
    .value_name = "RULE",
    .help = "when a diagonal may cut a corner (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = pb_cli_corners_name,
    .inputs = PB_ON_CELLS,
};
static const pb_option step_cost_option = {
    .name = "--step-cost",
    .value_name = "RULE",
    .help = "which cells price a step (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = pb_cli_step_cost_name,
    .inputs = PB_ON_CELLS,
};
static const pb_option diagonal_option = {
    .name = "--diagonal",
    .value_name = "X",
    .help = "a diagonal's length (default: the square root of 2)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_CELLS,
};
static const pb_option aspect_option = {
    .name = "--aspect",
    .value_name = "X",
    .help = "a cell's height over its width (default: 1, or a raster's own)",
    .kind = PB_OPTION_NUMBER,
};
static const pb_option elevation_option = {
    .name = "--elevation",
    .value_name = "FILE",
    .help = "a raster of heights in metres, so that slopes price the moves",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_GRID,
};
static const pb_option slope_cost_option = {
    .name = "--slope-cost",
    .value_name = "RULE",
    .help = "seconds of walking, or metres over the ground (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = pb_cli_slope_cost_name,
    .inputs = PB_ON_GRID,
};
static const pb_option max_slope_option = {
    .name = "--max-slope",
    .value_name = "DEGREES",
    .help = "the steepest move, up or down (default: 45)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option cell_size_option = {
    .name = "--cell-size",
    .value_name = "METRES",
    .help = "a cell's width, for slopes, if the files don't give it",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option agent_size_option = {
    .name = "--agent-size",
    .value_name = "N",
    .help = "the agent covers N x N cells, named by the top left one",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = UINT32_MAX,
    .inputs = PB_ON_CELLS,
};
static const pb_option turn_cost_option = {
    .name = "--turn-cost",
    .value_name = "C",
    .help = "the agent has a heading, as in x,y,E: it steps forward, and pays C for each turn",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_CELLS,
};
static const pb_option terrain_option = {
    .name = "--terrain",
    .value_name = "COSTS",
    .help = "costs by symbol, tile id, value or material, such as S=3,T=blocked or 0-7=1,12=2.5",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID | PB_ON_MESH | PB_ON_MESH_GRAPH,
};
static const pb_option links_option = {
    .name = "--links",
    .value_name = "FILE",
    .help = "extra arcs: CSV with from_x,from_y,to_x,to_y,cost",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_MAPS | PB_ON_MESH,
};
static const pb_option forbid_option = {
    .name = "--forbid",
    .value_name = "FILE",
    .help = "moves to leave out: CSV with from_x,from_y,to_x,to_y",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_MAPS,
};
static const pb_option layer_option = {
    .name = "--layer",
    .value_name = "NAME",
    .help = "a Tiled or LDtk layer that blocks (default: all marked solid), or a GeoTIFF's band",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
    .inputs = PB_ON_GRID,
};
static const pb_option solid_option = {
    .name = "--solid",
    .value_name = "PROPERTY",
    .help = "the Tiled property that marks a solid (default: collides, solid)",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID,
};
static const pb_option subdivide_option = {
    .name = "--subdivide",
    .value_name = "N",
    .help = "make each tile N x N cells, for shapes smaller than a tile",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = 64,
    .inputs = PB_ON_GRID,
};
static const pb_option link_class_option = {
    .name = "--link-class",
    .value_name = "LIST",
    .help = "classes of the objects that are links, or none (default: by their names)",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID,
};
static const pb_option door_class_option = {
    .name = "--door-class",
    .value_name = "LIST",
    .help = "classes of the objects that are doors, or none (default: by their names)",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID,
};
static const pb_option level_option = {
    .name = "--level",
    .value_name = "NAME",
    .help = "the level of an LDtk project or a Tiled world, or all to join them",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID,
};
static const pb_option unknown_option = {
    .name = "--unknown",
    .value_name = "STATE",
    .help = "a ROS map's unknown cells (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = unknown_name,
    .inputs = PB_ON_GRID,
};
static const pb_option inflate_option = {
    .name = "--inflate",
    .value_name = "R",
    .help = "on a ROS map, Nav2's falling cost out to R metres from walls",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option cost_scaling_option = {
    .name = "--cost-scaling",
    .value_name = "K",
    .help = "how fast that cost falls (default: 10)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option cost_multiplier_option = {
    .name = "--cost-multiplier",
    .value_name = "M",
    .help = "what the highest such cost adds to a step of 1 (default: 2)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option keepout_option = {
    .name = "--keepout",
    .value_name = "FILE",
    .help = "a ROS map's keepout mask, as a .yaml",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_GRID,
};
static const pb_option speed_option = {
    .name = "--speed",
    .value_name = "FILE",
    .help = "its speed mask, whose value v means BASE + M * v percent",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_GRID,
};
static const pb_option speed_base_option = {
    .name = "--speed-base",
    .value_name = "BASE",
    .help = "that base (default: 100)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option speed_multiplier_option = {
    .name = "--speed-multiplier",
    .value_name = "M",
    .help = "that multiplier (default: -1)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_GRID,
};
static const pb_option header_option = {
    .name = "--header",
    .value_name = "WHAT",
    .help = "a CSV grid's labels (none, row, column, both), or an edge list's missing header",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID | PB_ON_GRAPH,
};
static const pb_option cost_column_option = {
    .name = "--cost-column",
    .value_name = "NAME",
    .help = "the column that prices edges or links, or none",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_MAPS | PB_ON_MESH,
};
static const pb_option direction_column_option = {
    .name = "--direction-column",
    .value_name = "NAME",
    .help = "the column that says which ways a row goes, or none",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_MAPS | PB_ON_MESH,
};
static const pb_option directions_option = {
    .name = "--direction-values",
    .value_name = "LIST",
    .help = "that column's values, such as F=forward,T=backward,other=both",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_MAPS | PB_ON_MESH,
};
static const pb_option as_picture_option = {
    .name = "--as-picture",
    .help = "read a picture by brightness alone, even a ROS map's",
    .inputs = PB_ON_GRID,
};
static const pb_option ids_option = {
    .name = "--ids",
    .help = "an edge list's numbers are ids, as large ones always are, so gaps are no nodes",
    .inputs = PB_ON_GRAPH,
};
static const pb_option world_option = {
    .name = "--world",
    .help = "costs are in metres, and places in the coordinates of a raster or a ROS map",
    .inputs = PB_ON_GRID | PB_ON_TABLE,
};
static const pb_option units_option = {
    .name = "--units",
    .value_name = "UNIT",
    .help = "what a raster's coordinates are in, if it does not say: metres, feet or degrees",
    .kind = PB_OPTION_TEXT,
    .inputs = PB_ON_GRID,
};

static const pb_option mmap_option = {
    .name = "--mmap",
    .help = "map a table's file instead of reading it; nothing may then write over the file",
    .inputs = PB_ON_TABLE | PB_ON_MESH_TABLE,
};

static const char *up_name(unsigned index) {
    return index == 0 ? "y" : index == 1 ? "z" : NULL;
}

const pb_option pb_radius_option = {
    .name = "--radius",
    .value_name = "R",
    .help = "the agent's radius, in a mesh or a world, or in metres on a ROS map",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_POINTS | PB_ON_MESH_GRAPH | PB_ON_GRID,
};
const pb_option pb_up_option = {
    .name = "--up",
    .value_name = "AXIS",
    .help = "the axis of an .obj mesh that points up (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = up_name,
    .inputs = PB_ON_MESH | PB_ON_MESH_TABLE | PB_ON_MESH_GRAPH,
};
const pb_option pb_snap_option = {
    .name = "--snap",
    .value_name = "D",
    .help = "move a place onto a mesh that is within D (default: 0 if flat, 1 in 3D)",
    .kind = PB_OPTION_NUMBER,
    .inputs = PB_ON_MESH | PB_ON_MESH_TABLE | PB_ON_MESH_GRAPH,
};

const pb_option pb_names_option = {
    .name = "--names",
    .value_name = "FILE",
    .help = "number an edge list's named nodes from 1, and write this CSV of node,name",
    .kind = PB_OPTION_OUTPUT,
    .inputs = PB_ON_GRAPH,
};

const pb_option *const pb_movement_options[] = {
    &moves_option,
    &corners_option,
    &step_cost_option,
    &diagonal_option,
    &aspect_option,
    &elevation_option,
    &slope_cost_option,
    &max_slope_option,
    &cell_size_option,
    &agent_size_option,
    &turn_cost_option,
    &terrain_option,
    &links_option,
    &forbid_option,
    &layer_option,
    &solid_option,
    &subdivide_option,
    &link_class_option,
    &door_class_option,
    &level_option,
    &unknown_option,
    &inflate_option,
    &cost_scaling_option,
    &cost_multiplier_option,
    &keepout_option,
    &speed_option,
    &speed_base_option,
    &speed_multiplier_option,
    &header_option,
    &cost_column_option,
    &direction_column_option,
    &directions_option,
    &as_picture_option,
    &ids_option,
    &world_option,
    &units_option,
    &mmap_option,
    NULL,
};
_Static_assert(sizeof pb_movement_options / sizeof(void *) + 3 <= PB_MAX_OWN_OPTIONS,
               "a command's list must hold these and the three below");

const pb_option *const pb_mesh_options[] = {&pb_radius_option, &pb_up_option, &pb_snap_option,
                                            NULL};

pb_status pb_cli_refuse_step_rules(pb_cli *cli, const char *noun) {
    static const pb_option *const options[] = {&corners_option, &step_cost_option, &diagonal_option,
                                               &turn_cost_option, NULL};
    return pb_cli_refuse_any(cli, options, noun);
}

pb_status pb_cli_refuse_moves(pb_cli *cli, const char *noun) {
    static const pb_option *const options[] = {&links_option, &forbid_option, NULL};
    pb_status status = pb_cli_refuse_step_rules(cli, noun);
    return status == PB_OK ? pb_cli_refuse_any(cli, options, noun) : status;
}

pb_up pb_cli_up(const pb_cli *cli) {
    return pb_option_count(&cli->arguments, &pb_up_option, 0) ? PB_UP_Z : PB_UP_Y;
}

pb_status pb_cli_refuse_any(pb_cli *cli, const pb_option *const *options, const char *noun) {
    for (; *options; options++)
        if (pb_option_given(&cli->arguments, *options))
            return pb_cli_refuse(&cli->error, "%s: %s does not apply to %s",
                                 cli->arguments.operands[0], (*options)->name, noun);
    return PB_OK;
}

pb_read_options pb_cli_read_options(const pb_cli *cli) {
    const pb_arguments *given = &cli->arguments;
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    pb_rules *rules = &options.rules;
    rules->moves = (pb_moves)pb_option_count(given, &moves_option, rules->moves);
    rules->corners = (pb_corners)pb_option_count(given, &corners_option, rules->corners);
    rules->step_cost = (pb_step_cost)pb_option_count(given, &step_cost_option, rules->step_cost);
    rules->diagonal = pb_option_number(given, &diagonal_option, rules->diagonal);
    rules->aspect = pb_option_number(given, &aspect_option, rules->aspect);
    rules->agent_size = (uint32_t)pb_option_count(given, &agent_size_option, rules->agent_size);
    options.elevation_path = pb_option_text(given, &elevation_option);
    options.slope_cost = (pb_slope_cost)pb_option_count(given, &slope_cost_option, 0);
    options.cell_size = pb_option_number(given, &cell_size_option, 0);
    /* The library takes 0 for its default, and must refuse one that was typed. */
    options.max_slope = pb_option_number(given, &max_slope_option, 0);
    if (options.max_slope == 0 && pb_option_given(given, &max_slope_option))
        options.max_slope = -1;
    options.terrain = pb_option_text(given, &terrain_option);
    options.links_path = pb_option_text(given, &links_option);
    options.forbid_path = pb_option_text(given, &forbid_option);
    options.layer_count = pb_option_uses(given, &layer_option);
    options.layers = options.layer_count ? pb_option_next(given, &layer_option, NULL)->texts : NULL;
    options.solid = pb_option_text(given, &solid_option);
    options.subdivide = (uint32_t)pb_option_count(given, &subdivide_option, 0);
    options.link_class = pb_option_text(given, &link_class_option);
    options.door_class = pb_option_text(given, &door_class_option);
    options.level = pb_option_text(given, &level_option);
    options.header = pb_option_text(given, &header_option);
    options.cost_column = pb_option_text(given, &cost_column_option);
    options.direction_column = pb_option_text(given, &direction_column_option);
    options.directions = pb_option_text(given, &directions_option);
    options.as_picture = pb_option_given(given, &as_picture_option);
    options.unknown = (pb_unknown)pb_option_count(given, &unknown_option, options.unknown);
    options.ids = pb_option_given(given, &ids_option);
    options.units = pb_option_text(given, &units_option);
    options.in_metres = pb_option_given(given, &world_option);
    options.up = pb_cli_up(cli);
    options.snap = pb_option_number(given, &pb_snap_option, options.snap);
    options.radius = pb_option_number(given, &pb_radius_option, options.radius);
    options.turn_cost = pb_option_number(given, &turn_cost_option, 0);
    options.headings = pb_option_given(given, &turn_cost_option);
    options.inflate = pb_option_number(given, &inflate_option, options.inflate);
    options.cost_scaling = pb_option_number(given, &cost_scaling_option, options.cost_scaling);
    options.cost_multiplier =
        pb_option_number(given, &cost_multiplier_option, options.cost_multiplier);
    options.speed_base = pb_option_number(given, &speed_base_option, options.speed_base);
    options.speed_multiplier =
        pb_option_number(given, &speed_multiplier_option, options.speed_multiplier);
    options.keepout_path = pb_option_text(given, &keepout_option);
    options.speed_path = pb_option_text(given, &speed_option);
    options.named_nodes = pb_option_given(given, &pb_names_option);
    return options;
}

/* The library can't tell `--moves 8` from the default, which a map of hexagons replaces. */
static pb_status check_moves(pb_cli *cli, const char *path, const pb_reading *reading) {
    const char *given = pb_option_text(&cli->arguments, &moves_option);
    const pb_fact *fact;
    for (size_t i = 0; given && (fact = pb_reading_fact(reading, i)); i++)
        if (strcmp(fact->key, "moves") == 0 && strcmp(fact->text, given) != 0)
            return pb_cli_refuse(
                &cli->error, "%s: the map's hexagons call for --moves %s; leave that option out",
                path, fact->text);
    return PB_OK;
}

/* `kinds` is one kind, or those that the input may still turn out to be. */
static pb_status set_kind(pb_cli *cli, pb_input *input, unsigned kinds) {
    input->kind = kinds;
    return pb_arguments_check_input(&cli->arguments, input->path, kinds, &cli->error);
}

static pb_status check_map(pb_cli *cli, const char *path, unsigned kind,
                           const pb_reading *reading) {
    pb_status status = pb_arguments_check_input(&cli->arguments, path, kind, &cli->error);
    if (status == PB_OK)
        status = check_moves(cli, path, reading);
    for (size_t i = 0; status == PB_OK && pb_reading_file(reading, i); i++)
        status = pb_cli_protect_input(cli, pb_reading_file(reading, i));
    for (size_t i = 0; status == PB_OK && pb_reading_warning(reading, i); i++)
        pb_cli_note("%s: %s", path, pb_reading_warning(reading, i));
    return status;
}

pb_status pb_cli_check_map(pb_cli *cli, const char *path, const pb_map *map,
                           const pb_reading *reading) {
    unsigned kind = pb_is_world_file(path)                    ? PB_ON_RASTER
                    : pb_map_layout(map)->kind == PB_MAP_GRID ? PB_ON_GRID
                                                              : PB_ON_GRAPH;
    return check_map(cli, path, kind, reading);
}

static pb_status read_map(pb_cli *cli, pb_input *input) {
    pb_read_options options = pb_cli_read_options(cli);
    pb_status status =
        pb_map_read_noted(input->path, &options, &input->map, &input->reading, &cli->error);
    if (status != PB_OK)
        return status;
    input->layout = *pb_map_layout(input->map);
    if (input->kind & PB_ON_GRAPH)
        input->kind = input->layout.kind == PB_MAP_GRID ? PB_ON_GRID : PB_ON_GRAPH;
    return check_map(cli, input->path, input->kind, input->reading);
}

static unsigned table_flags(const pb_cli *cli) {
    return (pb_option_given(&cli->arguments, &world_option) ? PB_TABLE_IN_METRES : 0u) |
           (pb_option_given(&cli->arguments, &mmap_option) ? PB_TABLE_MAPPED : 0u);
}

static pb_status open_table(pb_cli *cli, pb_input *input) {
    pb_status status = pb_table_open(&input->table, input->path, table_flags(cli), &cli->error);
    if (status == PB_OK)
        input->layout = *pb_table_layout(&input->table);
    return status;
}

pb_mesh_info pb_input_mesh_info(const pb_input *input) {
    pb_mesh_info info = {.size = sizeof info};
    if (input->mesh)
        pb_mesh_describe(input->mesh, &info);
    else
        pb_mesh_table_describe(&input->mesh_table, NULL, &info);
    return info;
}

pb_mesh_read_options pb_cli_mesh_read_options(const pb_cli *cli) {
    pb_read_options given = pb_cli_read_options(cli);
    return (pb_mesh_read_options){.size = sizeof(pb_mesh_read_options),
                                  .up = given.up,
                                  .terrain = given.terrain,
                                  .links_path = given.links_path,
                                  .cost_column = given.cost_column,
                                  .direction_column = given.direction_column,
                                  .directions = given.directions,
                                  .snap = given.snap};
}

static pb_status open_mesh(pb_cli *cli, pb_input *input) {
    pb_mesh_read_options options = pb_cli_mesh_read_options(cli);
    input->links_path = options.links_path;
    pb_status status =
        input->kind == PB_ON_MESH
            ? pb_mesh_read(input->path, &options, &input->mesh, &cli->error)
            : pb_mesh_table_open(&input->mesh_table, input->path, table_flags(cli), &cli->error);
    if (status != PB_OK)
        return status;
    pb_mesh_info info = pb_input_mesh_info(input);
    input->up = info.up;
    input->low = info.low;
    input->high = info.high;
    input->layout = pb_point_layout(info.up);
    if (pb_option_given(&cli->arguments, &pb_up_option) && info.up != options.up)
        return pb_cli_refuse(&cli->error, "%s: --up %s does not apply to a mesh that %s",
                             input->path, pb_option_text(&cli->arguments, &pb_up_option),
                             info.up == PB_UP_FLAT ? "is flat" : "has the other axis up");
    return PB_OK;
}

static pb_status open_world(pb_cli *cli, pb_input *input) {
    pb_status status = pb_world_read(input->path, &input->world, &cli->error);
    if (status != PB_OK)
        return status;
    input->up = PB_UP_FLAT;
    input->low = pb_world_get_plan(input->world)->low;
    input->high = pb_world_get_plan(input->world)->high;
    input->layout = pb_point_layout(PB_UP_FLAT);
    return PB_OK;
}

static pb_status open_as(pb_cli *cli, const char *path, unsigned kinds, pb_input *input) {
    *input = (pb_input){.path = path, .is_table = kinds == PB_ON_TABLE};
    pb_status status = set_kind(cli, input, kinds);
    if (status != PB_OK)
        return status;
    if (pb_cli_has_extension(path, ".mesh") && pb_option_given(&cli->arguments, &pb_up_option))
        return pb_cli_refuse(&cli->error, "%s: --up does not apply to a mesh that is flat", path);
    status = kinds == PB_ON_TABLE   ? open_table(cli, input)
             : kinds == PB_ON_WORLD ? open_world(cli, input)
             : kinds & PB_ON_POINTS ? open_mesh(cli, input)
                                    : read_map(cli, input);
    pb_cli_guard_outputs(cli);
    return pb_cli_interrupted() ? PB_ERR_CANCELLED : status;
}

pb_status pb_input_open(pb_cli *cli, const char *path, pb_input *input) {
    unsigned kinds = pb_cli_has_extension(path, ".pbt") || pb_is_table_file(path) ? PB_ON_TABLE
                     : pb_is_mesh_path(path)                                      ? PB_ON_MESH_GRAPH
                     : pb_is_world_file(path)                                     ? PB_ON_RASTER
                                              : PB_ON_GRID | PB_ON_GRAPH;
    return open_as(cli, path, kinds, input);
}

pb_status pb_input_open_any(pb_cli *cli, const char *path, pb_input *input) {
    unsigned kind = pb_is_mesh_table_file(path) ? PB_ON_MESH_TABLE
                    : pb_is_mesh_path(path)     ? PB_ON_MESH
                    : pb_is_world_file(path)    ? PB_ON_WORLD
                                                : 0;
    return kind ? open_as(cli, path, kind, input) : pb_input_open(cli, path, input);
}

pb_status pb_input_need_map(pb_cli *cli, pb_input *input) {
    if (input->map)
        return PB_OK;
    return pb_cli_blame(cli, pb_map_from_table(&input->table, &input->map, &cli->error),
                        input->path);
}

pb_status pb_input_open_map(pb_cli *cli, const char *path, pb_input *input) {
    pb_status status = pb_input_open(cli, path, input);
    return status == PB_OK ? pb_input_need_map(cli, input) : status;
}

pb_status pb_input_doors(pb_cli *cli, const pb_input *input, pb_door_list *doors) {
    *doors = (pb_door_list){0};
    size_t count = 0;
    while (input->map && pb_map_door(input->map, count))
        count++;
    pb_status status = !input->map ? pb_doors_from_table(pb_view_of(&input->table), NULL, doors)
                       : pb_copy_doors(pb_map_door(input->map, 0), count, NULL, doors)
                           ? PB_OK
                           : PB_ERR_MEMORY;
    if (status == PB_ERR_DAMAGED)
        return pb_cli_fail(&cli->error, status, "%s: the table's doors are damaged; bake it again",
                           input->path);
    return status == PB_OK ? PB_OK : pb_cli_out_of_memory(&cli->error);
}

void pb_input_close(pb_input *input) {
    pb_map_destroy(input->map);
    input->map = NULL;
    pb_reading_destroy(input->reading);
    input->reading = NULL;
    pb_table_close(&input->table);
    pb_mesh_destroy(input->mesh);
    input->mesh = NULL;
    pb_mesh_table_close(&input->mesh_table);
    pb_world_destroy(input->world);
    input->world = NULL;
}
