/* Opens a command's map or table, under the movement options. */
#include "cli/input.h"

#include <string.h>

#include "cli/ground.h"

#define NAME_AT(names, index) ((index) < sizeof(names) / sizeof *(names) ? (names)[index] : NULL)

const char *pb_cli_moves_name(unsigned moves) {
    static const char *const names[] = {"8",          "4",         "hex-odd-r",
                                        "hex-even-r", "hex-odd-q", "hex-even-q"};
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
};
static const pb_option corners_option = {
    .name = "--corners",
    .value_name = "RULE",
    .help = "when a diagonal may cut a corner (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = pb_cli_corners_name,
};
static const pb_option step_cost_option = {
    .name = "--step-cost",
    .value_name = "RULE",
    .help = "which cells price a step (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = pb_cli_step_cost_name,
};
static const pb_option diagonal_option = {
    .name = "--diagonal",
    .value_name = "X",
    .help = "a diagonal's length (default: the square root of 2)",
    .kind = PB_OPTION_NUMBER,
};
static const pb_option agent_size_option = {
    .name = "--agent-size",
    .value_name = "N",
    .help = "the agent covers N x N cells, named by the top left one",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = UINT32_MAX,
};
static const pb_option terrain_option = {
    .name = "--terrain",
    .value_name = "COSTS",
    .help = "costs by symbol, tile id or value, such as S=3,T=blocked or 0-7=1,12=2.5",
    .kind = PB_OPTION_TEXT,
};
static const pb_option links_option = {
    .name = "--links",
    .value_name = "FILE",
    .help = "extra arcs: CSV with from_x,from_y,to_x,to_y,cost",
    .kind = PB_OPTION_INPUT,
};
static const pb_option forbid_option = {
    .name = "--forbid",
    .value_name = "FILE",
    .help = "moves to leave out: CSV with from_x,from_y,to_x,to_y",
    .kind = PB_OPTION_INPUT,
};
static const pb_option layer_option = {
    .name = "--layer",
    .value_name = "NAME",
    .help = "the Tiled or LDtk layer whose filled cells are blocked",
    .kind = PB_OPTION_TEXT,
};
static const pb_option level_option = {
    .name = "--level",
    .value_name = "NAME",
    .help = "the level of an LDtk project",
    .kind = PB_OPTION_TEXT,
};
static const pb_option unknown_option = {
    .name = "--unknown",
    .value_name = "STATE",
    .help = "a ROS map's unknown cells (default first)",
    .kind = PB_OPTION_CHOICE,
    .choice = unknown_name,
};
static const pb_option header_option = {
    .name = "--header",
    .value_name = "WHAT",
    .help = "a CSV grid's labels (none, row, column, both), or an edge list's missing header",
    .kind = PB_OPTION_TEXT,
};
static const pb_option cost_column_option = {
    .name = "--cost-column",
    .value_name = "NAME",
    .help = "the column that prices edges or links, or none",
    .kind = PB_OPTION_TEXT,
};
static const pb_option direction_column_option = {
    .name = "--direction-column",
    .value_name = "NAME",
    .help = "the column that says which ways a row goes, or none",
    .kind = PB_OPTION_TEXT,
};
static const pb_option directions_option = {
    .name = "--directions",
    .value_name = "LIST",
    .help = "that column's values, such as F=forward,T=backward,other=both",
    .kind = PB_OPTION_TEXT,
};
static const pb_option as_picture_option = {
    .name = "--as-picture",
    .help = "read a picture by brightness alone, even a ROS map's",
};
static const pb_option world_option = {
    .name = "--world",
    .help = "places and costs are in metres, on a ROS map or its table",
};

const pb_option pb_names_option = {
    .name = "--names",
    .value_name = "FILE",
    .help = "number an edge list's named nodes from 1, and write this CSV of node,name",
    .kind = PB_OPTION_OUTPUT,
};

const pb_option *const pb_movement_options[] = {
    &moves_option,       &corners_option,
    &step_cost_option,   &diagonal_option,
    &agent_size_option,  &terrain_option,
    &links_option,       &forbid_option,
    &layer_option,       &level_option,
    &unknown_option,     &header_option,
    &cost_column_option, &direction_column_option,
    &directions_option,  &as_picture_option,
    &world_option,       NULL,
};

pb_read_options pb_cli_read_options(const pb_cli *cli) {
    const pb_arguments *given = &cli->arguments;
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    pb_rules *rules = &options.rules;
    rules->moves = (pb_moves)pb_option_count(given, &moves_option, rules->moves);
    rules->corners = (pb_corners)pb_option_count(given, &corners_option, rules->corners);
    rules->step_cost = (pb_step_cost)pb_option_count(given, &step_cost_option, rules->step_cost);
    rules->diagonal = pb_option_number(given, &diagonal_option, rules->diagonal);
    rules->agent_size = (uint32_t)pb_option_count(given, &agent_size_option, rules->agent_size);
    options.terrain = pb_option_text(given, &terrain_option);
    options.links_path = pb_option_text(given, &links_option);
    options.forbid_path = pb_option_text(given, &forbid_option);
    options.layer = pb_option_text(given, &layer_option);
    options.level = pb_option_text(given, &level_option);
    options.header = pb_option_text(given, &header_option);
    options.cost_column = pb_option_text(given, &cost_column_option);
    options.direction_column = pb_option_text(given, &direction_column_option);
    options.directions = pb_option_text(given, &directions_option);
    options.as_picture = pb_option_given(given, &as_picture_option);
    options.unknown = (pb_unknown)pb_option_count(given, &unknown_option, options.unknown);
    options.in_metres = pb_option_given(given, &world_option);
    options.up = pb_cli_up(cli);
    options.snap = pb_option_number(given, &pb_snap_option, options.snap);
    options.radius = pb_option_number(given, &pb_radius_option, options.radius);
    options.named_nodes = pb_option_given(given, &pb_names_option);
    return options;
}

/* The library can't tell `--moves 8` from the default, which a map of hexagons replaces. */
static pb_status check_moves(pb_cli *cli, const pb_input *input) {
    const char *given = pb_option_text(&cli->arguments, &moves_option);
    const pb_fact *fact;
    for (size_t i = 0; given && (fact = pb_reading_fact(input->reading, i)); i++)
        if (strcmp(fact->key, "moves") == 0 && strcmp(fact->text, given) != 0)
            return pb_cli_refuse(
                &cli->error, "%s: the map's hexagons call for --moves %s; leave that option out",
                input->path, fact->text);
    return PB_OK;
}

static pb_status read_map(pb_cli *cli, pb_input *input) {
    pb_read_options options = pb_cli_read_options(cli);
    pb_status status =
        pb_map_read_noted(input->path, &options, &input->map, &input->reading, &cli->error);
    if (status != PB_OK)
        return status;
    input->layout = *pb_map_layout(input->map);
    status = check_moves(cli, input);
    for (size_t i = 0; status == PB_OK && pb_reading_file(input->reading, i); i++)
        status = pb_cli_protect_input(cli, pb_reading_file(input->reading, i));
    for (size_t i = 0; status == PB_OK && pb_reading_warning(input->reading, i); i++)
        pb_cli_note("%s: %s", input->path, pb_reading_warning(input->reading, i));
    return status;
}

static pb_status open_table(pb_cli *cli, pb_input *input) {
    for (const pb_option *const *option = pb_movement_options; *option; option++)
        if (*option != &world_option && pb_option_given(&cli->arguments, *option))
            return pb_cli_refuse(&cli->error,
                                 "%s: %s does not apply to a table, whose movement rules were "
                                 "fixed when it was baked",
                                 input->path, (*option)->name);
    unsigned flags = pb_option_given(&cli->arguments, &world_option) ? PB_TABLE_IN_METRES : 0;
    pb_status status = pb_table_open(&input->table, input->path, flags, &cli->error);
    if (status == PB_OK)
        input->layout = *pb_table_layout(&input->table);
    return status;
}

pb_status pb_input_open(pb_cli *cli, const char *path, pb_input *input) {
    *input = (pb_input){.path = path};
    if (pb_cli_refuse_ground_options(cli, path) != PB_OK)
        return PB_ERR_ARGUMENT;
    input->is_table = pb_cli_has_extension(path, ".pbt") || pb_is_table_file(path);
    pb_status status = input->is_table ? open_table(cli, input) : read_map(cli, input);
    pb_cli_guard_outputs(cli);
    return pb_cli_interrupted() ? PB_ERR_CANCELLED : status;
}

pb_status pb_input_need_map(pb_cli *cli, pb_input *input) {
    if (input->map)
        return PB_OK;
    pb_status status = pb_map_from_table(&input->table, &input->map, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", input->path, cli->error.message);
    return PB_OK;
}

pb_status pb_input_open_map(pb_cli *cli, const char *path, pb_input *input) {
    pb_status status = pb_input_open(cli, path, input);
    return status == PB_OK ? pb_input_need_map(cli, input) : status;
}

void pb_input_close(pb_input *input) {
    pb_map_destroy(input->map);
    input->map = NULL;
    pb_reading_destroy(input->reading);
    input->reading = NULL;
    pb_table_close(&input->table);
}

pb_status pb_input_place(pb_cli *cli, const pb_input *input, const pb_value *value, pb_site *site,
                         pb_place *place) {
    pb_status status = pb_parse_place(value->text, &input->layout, site, place, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", value->option->name, cli->error.message);
    return PB_OK;
}

pb_outcome pb_input_outcome(const pb_cli *cli, const pb_input *input, const pb_option *from,
                            const pb_option *to, pb_outcome outcome) {
    const pb_layout *layout = &input->layout;
    const pb_value *start = pb_option_next(&cli->arguments, from, NULL);
    if (outcome != PB_OUT_OF_BOUNDS || !layout->mesh || !start)
        return outcome;
    pb_site site;
    pb_place ends[2] = {{0}};
    pb_parse_place(start->text, layout, &site, &ends[0], NULL);
    for (const pb_value *goal = NULL;
         outcome == PB_OUT_OF_BOUNDS && (goal = pb_option_next(&cli->arguments, to, goal));) {
        pb_parse_place(goal->text, layout, &site, &ends[1], NULL);
        outcome = pb_place_outcome(layout, ends[0], ends[1]);
    }
    return outcome;
}

pb_place pb_cli_site_place(const pb_layout *layout, pb_site site) {
    return pb_site_place(layout, site);
}

pb_phrase pb_cli_place_phrase(const pb_layout *layout, pb_place place) {
    pb_phrase phrase;
    pb_format_place(layout, place, phrase.text);
    return phrase;
}

void pb_cli_json_place(pb_json *json, const char *key, const pb_layout *layout, pb_place place) {
    const int64_t numbers[] = {place.x, place.y, place.z};
    size_t axes = pb_place_axes(layout);
    if (axes == 1) {
        pb_json_integer(json, key, place.x);
        return;
    }
    pb_json_begin_array(json, key);
    for (size_t axis = 0; axis < axes && axis < 3; axis++) {
        if (layout->in_metres || layout->mesh)
            pb_json_number(json, NULL, (double)numbers[axis] / PB_PLACE_METRE);
        else
            pb_json_integer(json, NULL, numbers[axis]);
    }
    pb_json_end_array(json);
}

void pb_cli_json_path(pb_json *json, const char *key, const pb_layout *layout, const pb_site *sites,
                      size_t length) {
    pb_json_begin_array(json, key);
    for (size_t i = 0; i < length; i++)
        pb_cli_json_place(json, NULL, layout, pb_cli_site_place(layout, sites[i]));
    pb_json_end_array(json);
}

void pb_cli_print_path(const pb_layout *layout, double cost, const pb_site *sites, size_t length,
                       const char *step_noun) {
    char text[PB_COST_TEXT_SIZE];
    pb_format_cost(cost, text);
    printf(": cost %s, %s\n", text, pb_cli_amount(length - 1, step_noun).text);
    for (size_t i = 0; i < length; i++)
        printf("%s%s", i ? " " : "",
               pb_cli_place_phrase(layout, pb_cli_site_place(layout, sites[i])).text);
}
