/* pathbake info: describes a map or a table. */
#include <math.h>
#include <pathbake/placement.h>

#include "cli/commands/info/geometry.h"

static void add_rules(pb_json *json, const pb_map_info *map) {
    const pb_rules *rules = &map->rules;
    pb_json_text(json, "moves", pb_cli_moves_name(rules->moves));
    pb_json_text(json, "corners", pb_cli_corners_name(rules->corners));
    pb_json_text(json, "step_cost", pb_cli_step_cost_name(rules->step_cost));
    pb_json_number(json, "diagonal", rules->diagonal);
    pb_json_number(json, "aspect", rules->aspect > 0 ? rules->aspect : 1);
    pb_json_count(json, "agent_size", rules->agent_size);
    if (map->max_slope > 0) {
        pb_json_text(json, "slope_cost", pb_cli_slope_cost_name(map->slope_cost));
        pb_json_number(json, "max_slope", map->max_slope);
    }
}

static const char *const projection_names[] = {"unknown", "plane", "degrees", "web-mercator"};

static void add_georeference(pb_json *json, const pb_georeference *at) {
    pb_json_begin_object(json, "georeference");
    pb_json_begin_array(json, "transform");
    for (size_t i = 0; i < 6; i++)
        pb_json_exact(json, NULL, at->transform[i]);
    pb_json_end_array(json);
    pb_json_text(json, "projection", projection_names[at->projection]);
    pb_json_number(json, "unit", at->projection == PB_PROJECTION_PLANE ? at->unit : NAN);
    pb_json_number(json, "epsg", at->epsg ? (double)at->epsg : NAN);
    pb_json_end_object(json);
}

static void print_georeference(const pb_layout *layout) {
    static const char *const phrases[] = {"of unknown length", "on a plane", "in degrees",
                                          "in Web Mercator"};
    const pb_georeference *at = &layout->georeference;
    pb_point far = pb_grid_to_metres(layout, (pb_point){layout->width, pb_layer_height(layout), 0});
    printf("world       from %.10g,%.10g (top left) to %.10g,%.10g (bottom right)\n",
           at->transform[2], at->transform[5], far.x, far.y);
    printf("            coordinates %s", phrases[at->projection]);
    if (at->epsg)
        printf(" (EPSG:%u)", at->epsg);
    if (layout->placement.cell_size > 0)
        printf("; cells %.6g m wide%s", layout->placement.cell_size,
               at->projection == PB_PROJECTION_PLANE ? "" : " in the middle row");
    printf("\n            %s\n", layout->in_metres
                                     ? "places are in those coordinates, and lengths in metres"
                                     : "places and lengths are in cells, unless --world is given");
}

static void add_placement(pb_json *json, const pb_layout *layout) {
    const pb_placement *placement = &layout->placement;
    pb_json_begin_object(json, "world");
    pb_json_bool(json, "in_metres", layout->in_metres);
    pb_json_number(json, "resolution", placement->cell_size);
    pb_json_begin_array(json, "origin");
    pb_json_number(json, NULL, placement->origin_x);
    pb_json_number(json, NULL, placement->origin_y);
    pb_json_number(json, NULL, atan2(placement->sin_yaw, placement->cos_yaw));
    pb_json_end_array(json);
    pb_json_end_object(json);
}

static void print_placement(const pb_layout *layout) {
    pb_point far = pb_grid_to_metres(layout, (pb_point){layout->width, 0, 0});
    printf("world       cells of %g m, from %.10g,%.10g (bottom left) to %.10g,%.10g (top right)\n",
           layout->placement.cell_size, layout->placement.origin_x, layout->placement.origin_y,
           far.x, far.y);
    printf("            places and costs are in %s\n",
           layout->in_metres ? "metres" : "cells; with --world, in metres");
}

static void add_reading(pb_json *json, const pb_reading *reading) {
    const pb_fact *fact;
    pb_json_begin_object(json, "read_as");
    for (size_t i = 0; (fact = pb_reading_fact(reading, i)); i++) {
        if (isnan(fact->number))
            pb_json_text(json, fact->key, fact->text);
        else
            pb_json_number(json, fact->key, fact->number);
    }
    pb_json_end_object(json);
    pb_json_begin_array(json, "files");
    for (size_t i = 0; pb_reading_file(reading, i); i++)
        pb_json_text(json, NULL, pb_reading_file(reading, i));
    pb_json_end_array(json);
}

static void print_reading(const pb_reading *reading) {
    const pb_fact *fact;
    for (size_t i = 0; (fact = pb_reading_fact(reading, i)); i++)
        printf(i ? "  %-16s %s\n" : "%-11s %s\n", fact->key, fact->text);
    for (size_t i = 1; pb_reading_file(reading, i); i++)
        printf("%-11s %s\n", i == 1 ? "depends on" : "", pb_reading_file(reading, i));
}

static void add_doors(pb_json *json, const pb_layout *layout, const pb_door_list *doors) {
    pb_layout cells = pb_layout_of_cells(layout);
    pb_json_begin_array(json, "doors");
    for (size_t i = 0; i < doors->count; i++) {
        const pb_door *door = &doors->items[i];
        pb_json_begin_object(json, NULL);
        pb_json_text(json, "name", door->name);
        pb_cli_json_path(json, "cells", &cells, door->cells, (uint32_t)door->cell_count);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
}

static void print_doors(const pb_door_list *doors) {
    for (size_t i = 0; i < doors->count; i++) {
        const pb_door *door = &doors->items[i];
        printf("%-11s '", i ? "" : "doors");
        for (const char *at = door->name; *at; at++) /* as --shut takes it */
            putchar((unsigned char)*at < ' ' ? '?' : *at);
        printf("', %s\n", pb_cli_amount(door->cell_count, "cell").text);
    }
}

/* With headings, two arcs of each state are turns, and a link is in every layer. */
static uint32_t count_arcs(const pb_map_info *map) {
    if (!map->layout.compass)
        return map->arcs;
    return map->arcs / 2 < map->nodes ? 0 : (map->arcs - 2 * map->nodes) / map->layout.layers;
}

/* `table` is NULL for a bare map. */
static void print_json(const pb_input *input, const pb_map_info *map, const pb_table_info *table,
                       const pb_door_list *doors) {
    bool grid = map->layout.kind == PB_MAP_GRID;
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "file", input->path);
    pb_json_text(&json, "type", table ? "table" : "map");
    pb_json_text(&json, "kind", grid ? "grid" : "graph");
    if (grid) {
        pb_json_count(&json, "width", map->layout.width);
        pb_json_count(&json, "height", pb_layer_height(&map->layout));
        if (map->layout.layers)
            pb_json_count(&json, map->layout.compass ? "headings" : "floors", map->layout.layers);
        if (map->layout.compass)
            pb_json_number(&json, "turn_cost", map->turn_cost);
    } else {
        pb_json_null(&json, "width");
        pb_json_null(&json, "height");
    }
    pb_json_count(&json, "nodes", map->nodes);
    pb_json_count(&json, "components", map->components);
    pb_json_count(&json, "strong_components", map->strong_components);
    pb_json_count(&json, grid ? "links" : "arcs", count_arcs(map));
    if (grid) {
        pb_json_count(&json, "terrains", map->terrains);
        if (!table)
            pb_json_count(&json, "unused_links", map->unused_links);
        add_rules(&json, map);
        add_doors(&json, &map->layout, doors);
    }
    pb_json_number(&json, "scale", map->scale);
    pb_json_number(&json, "move_error", map->move_error);
    if (table) {
        pb_json_text(&json, "method", pb_table_method_name(table->method));
        pb_json_count(&json, "version", table->version);
        pb_json_count(&json, "row_coding", table->row_coding);
        pb_json_count(&json, "runs", table->runs);
        pb_json_count(&json, "bytes", table->bytes);
    }
    if (map->layout.placement.cell_size > 0)
        add_placement(&json, &map->layout);
    if (pb_has_georeference(&map->layout))
        add_georeference(&json, &map->layout.georeference);
    if (input->reading)
        add_reading(&json, input->reading);
    pb_json_end(&json);
}

static void print_rules(const pb_map_info *map) {
    const pb_rules *rules = &map->rules;
    printf("rules       --moves %s", pb_cli_moves_name(rules->moves));
    if (rules->moves == PB_MOVES_8 || rules->moves == PB_MOVES_16)
        printf(" --corners %s --diagonal %.10g", pb_cli_corners_name(rules->corners),
               rules->diagonal);
    if (rules->aspect > 0 && rules->aspect != 1)
        printf(" --aspect %.10g", rules->aspect);
    if (map->max_slope > 0)
        printf(" --slope-cost %s --max-slope %.10g", pb_cli_slope_cost_name(map->slope_cost),
               map->max_slope);
    printf(" --step-cost %s --agent-size %u\n", pb_cli_step_cost_name(rules->step_cost),
           rules->agent_size);
}

static void print_text(const pb_input *input, const pb_map_info *map, const pb_table_info *table,
                       const pb_door_list *doors) {
    if (map->layout.kind == PB_MAP_GRID) {
        printf("grid        %u x %u, %s, %s, %s\n", map->layout.width,
               pb_layer_height(&map->layout),
               pb_cli_amount(map->nodes, map->layout.compass ? "state" : "open cell").text,
               pb_cli_amount(map->terrains, "terrain cost").text,
               pb_cli_amount(count_arcs(map), "link").text);
        if (map->layout.compass)
            printf("headings    %d, with --turn-cost %.10g\n", map->layout.layers, map->turn_cost);
        else if (map->layout.layers)
            printf("floors      %d\n", map->layout.layers);
        print_rules(map);
        print_doors(doors);
    } else {
        printf("graph       %s, %s\n", pb_cli_amount(map->nodes, "node").text,
               pb_cli_amount(map->arcs, "arc").text);
    }
    printf("components  %u", map->components);
    if (map->strong_components != map->components)
        printf(", which one-way moves split into %u", map->strong_components);
    putchar('\n');
    if (map->unused_links)
        printf("unused      %s, with an end where the agent does not fit\n",
               pb_cli_amount(map->unused_links, "link").text);
    if (map->move_error > 0)
        printf("precision   within 1e-6 (relative), plus %.3g for each move\n", map->move_error);
    if (table)
        printf("table       %s, %s%sby the method %s, format version %u\n",
               pb_cli_bytes(table->bytes).text,
               table->runs ? pb_cli_amount(table->runs, "run").text : "", table->runs ? ", " : "",
               pb_table_method_name(table->method), table->version);
    if (pb_has_georeference(&map->layout))
        print_georeference(&map->layout);
    else if (map->layout.placement.cell_size > 0)
        print_placement(&map->layout);
    print_reading(input->reading);
}

static pb_status describe_map(pb_cli *cli, const pb_input *input) {
    pb_map_info map = {.size = sizeof map};
    pb_table_info table = {.size = sizeof table};
    pb_door_list doors;
    pb_status status = pb_input_doors(cli, input, &doors);
    if (input->is_table)
        pb_table_describe(&input->table, &table, &map);
    else if (status == PB_OK)
        status = pb_map_describe(input->map, &map, &cli->error);
    if (status == PB_OK)
        (cli->json ? print_json : print_text)(input, &map, input->is_table ? &table : NULL, &doors);
    free(doors.items);
    return status;
}

static pb_status run_info(pb_cli *cli) {
    pb_input input;
    pb_status status = pb_input_open_any(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK)
        status = (input.kind & PB_ON_POINTS ? pb_cli_describe_geometry : describe_map)(cli, &input);
    pb_input_close(&input);
    return status;
}

const pb_command pb_info_command = {
    .name = "info",
    .usage = "MAP|TABLE",
    .summary = "Describe a map or a table",
    .example = "info maps/town.map --agent-size 2",
    .least_operands = 1,
    .most_operands = 1,
    .reads_map = true,
    .run = run_info,
};
