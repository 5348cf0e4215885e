/* Describes a mesh, a mesh's table or a world: as fields of `json`, or as lines if that is NULL. */
#include "cli/commands/info/geometry.h"

#include <math.h>
#include <pathbake/mesh_build.h>
#include <pathbake/world_file.h>

#define MOST_CELLS_TO_COUNT (1 << 26)
#define WIDEST_TO_MESH 1e6 /* past this, a mesh's rounding could close exits */

static pb_phrase point_phrase(const pb_input *input, pb_point point) {
    return pb_cli_place_phrase(&input->layout, pb_path_place(&input->layout, &point, 0));
}

static void describe_mesh(const pb_input *input, pb_json *json) {
    pb_mesh_info mesh = pb_input_mesh_info(input);
    const char *up = mesh.up == PB_UP_FLAT ? NULL : mesh.up == PB_UP_Y ? "y" : "z";
    if (!json) {
        printf("mesh        %s, %s, %s vertices\n", pb_cli_amount(mesh.faces, "face").text,
               pb_cli_amount(mesh.triangles, "triangle").text, pb_cli_count(mesh.vertices).text);
        printf("box         %s to %s, %s%s\n", point_phrase(input, mesh.low).text,
               point_phrase(input, mesh.high).text, up ? up : "flat", up ? " up" : "");
        printf("area        %.10g\ncomponents  %u\n", mesh.area, mesh.components);
        if (mesh.links)
            printf("links       %s\n", pb_cli_count(mesh.links).text);
        if (mesh.has_costs)
            puts("costs       by area");
        return;
    }
    bool along_z = mesh.up == PB_UP_Y;
    pb_json_text(json, "type", input->mesh ? "map" : "table");
    pb_json_text(json, "kind", "mesh");
    pb_json_number(json, "width", mesh.high.x - mesh.low.x);
    pb_json_number(json, "height", along_z ? mesh.high.z - mesh.low.z : mesh.high.y - mesh.low.y);
    pb_json_count(json, "nodes", mesh.faces);
    pb_json_count(json, "components", mesh.components);
    pb_json_count(json, "vertices", mesh.vertices);
    pb_json_count(json, "faces", mesh.faces);
    pb_json_count(json, "triangles", mesh.triangles);
    pb_json_text(json, "up", up);
    pb_cli_json_place(json, "low", &input->layout, pb_path_place(&input->layout, &mesh.low, 0));
    pb_cli_json_place(json, "high", &input->layout, pb_path_place(&input->layout, &mesh.high, 0));
    pb_json_number(json, "area", mesh.area);
    pb_json_count(json, "links", mesh.links);
    pb_json_bool(json, "area_costs", mesh.has_costs);
}

static void describe_table(const pb_input *input, pb_json *json) {
    pb_mesh_table_info table = {.size = sizeof table};
    pb_mesh_table_describe(&input->mesh_table, &table, NULL);
    bool runs = table.coding == PB_MESH_CODING_RUNS, moves = table.method == PB_TABLE_MOVES;
    describe_mesh(input, json);
    if (!json) {
        printf("table       %s, %s, for a radius of %.10g, format version %u\n",
               pb_cli_bytes(table.bytes).text,
               runs    ? pb_cli_amount(table.runs, "run").text
               : moves ? "two bits a pair"
                       : "hub labels",
               table.radius, table.version);
        printf("method      %s, %s\n", pb_table_method_name(table.method),
               moves ? "which is approximate" : "whose paths are those of a search");
        return;
    }
    pb_json_count(json, "version", table.version);
    pb_json_text(json, "method", pb_table_method_name(table.method));
    pb_json_bool(json, "approximate", moves);
    pb_json_text(json, "coding", runs ? "runs" : moves ? "pairs" : "labels");
    pb_json_count(json, "runs", table.runs);
    pb_json_count(json, "bytes", table.bytes);
    pb_json_number(json, "radius", table.radius);
}

/* What must be built to be counted. Each is NaN if that can't be done. */
typedef struct world_counts {
    double components, cells, raster_components;
} world_counts;

static world_counts count_world(pb_engine *engine, const pb_input *input) {
    world_counts counts = {NAN, NAN, NAN};
    pb_mesh *mesh = NULL;
    if (fmax(input->high.x - input->low.x, input->high.y - input->low.y) <= WIDEST_TO_MESH &&
        pb_mesh_from_world(engine, input->world, NULL, &mesh, NULL) == PB_OK) {
        pb_mesh_info info = {.size = sizeof info};
        pb_mesh_describe(mesh, &info);
        counts.components = info.components;
    }
    pb_mesh_destroy(mesh);
    pb_map *map = NULL;
    pb_map_info info = {.size = sizeof info};
    if (input->high.x * input->high.y <= MOST_CELLS_TO_COUNT &&
        pb_map_from_world(input->world, NULL, &map, NULL) == PB_OK &&
        pb_map_describe(map, &info, NULL) == PB_OK) {
        counts.cells = info.nodes;
        counts.raster_components = info.components;
    }
    pb_map_destroy(map);
    return counts;
}

static void print_world(const pb_input *input, const pb_world_plan *plan, world_counts counts) {
    printf("world       %s, %s, %s\n", pb_cli_amount(plan->area_count, "area").text,
           pb_cli_amount(plan->exit_count, "exit").text,
           pb_cli_amount(plan->obstacle_count, "obstacle").text);
    printf("box         %s to %s, %s outside\n", point_phrase(input, plan->low).text,
           point_phrase(input, plan->high).text, plan->outside_walkable ? "walkable" : "solid");
    if (!isnan(counts.components))
        printf("components  %.0f\n", counts.components);
    if (!isnan(counts.cells))
        printf("raster      %s, in %s\n", pb_cli_amount((uint64_t)counts.cells, "open cell").text,
               pb_cli_amount((uint64_t)counts.raster_components, "component").text);
}

static void describe_world(pb_engine *engine, const pb_input *input, pb_json *json) {
    const pb_world_plan *plan = pb_world_get_plan(input->world);
    world_counts counts = count_world(engine, input);
    if (!json) {
        print_world(input, plan, counts);
        return;
    }
    pb_json_text(json, "type", "map");
    pb_json_text(json, "kind", "world");
    pb_json_number(json, "width", plan->high.x - plan->low.x);
    pb_json_number(json, "height", plan->high.y - plan->low.y);
    pb_json_number(json, "nodes", counts.cells);
    pb_json_number(json, "components", counts.components);
    pb_json_number(json, "raster_components", counts.raster_components);
    pb_json_count(json, "areas", plan->area_count);
    pb_json_count(json, "exits", plan->exit_count);
    pb_json_count(json, "obstacles", plan->obstacle_count);
    pb_json_count(json, "walls", pb_world_wall_count(input->world));
    pb_json_text(json, "outside", plan->outside_walkable ? "walkable" : "solid");
    pb_cli_json_place(json, "low", &input->layout, pb_path_place(&input->layout, &plan->low, 0));
    pb_cli_json_place(json, "high", &input->layout, pb_path_place(&input->layout, &plan->high, 0));
}

pb_status pb_cli_describe_geometry(pb_cli *cli, const pb_input *input) {
    static const pb_option *const for_queries[] = {&pb_radius_option, &pb_snap_option, NULL};
    if (pb_cli_refuse_any(cli, for_queries, "a description") != PB_OK)
        return PB_ERR_ARGUMENT;
    pb_json object, *json = NULL;
    if (cli->json) {
        object = pb_json_begin(stdout);
        pb_json_text(json = &object, "file", input->path);
    }
    if (input->world)
        describe_world(cli->engine, input, json);
    else
        (input->mesh ? describe_mesh : describe_table)(input, json);
    if (json)
        pb_json_end(json);
    return PB_OK;
}
