/* Navigation meshes and their tables, as grounds. */
#include "cli/mesh_ground.h"

#include <pathbake/mesh_file.h>
#include <stdlib.h>

#include "cli/depfile.h"

static pb_mesh_info mesh_info(const pb_ground *ground) {
    pb_mesh_info info = {.size = sizeof info};
    if (ground->kind == &pb_mesh_ground)
        pb_mesh_describe(ground->data, &info);
    else
        pb_mesh_table_describe(ground->data, NULL, &info);
    return info;
}

static void take_shape(pb_ground *ground) {
    pb_mesh_info info = mesh_info(ground);
    ground->up = info.up;
    ground->low = info.low;
    ground->high = info.high;
}

static pb_status open_mesh(pb_cli *cli, pb_ground *ground) {
    pb_mesh_read_options options;
    pb_mesh_read_options_default(&options, sizeof options);
    options.up = pb_option_count(&cli->arguments, &pb_up_option, 0) ? PB_UP_Z : PB_UP_Y;
    pb_mesh *mesh;
    pb_status status = pb_mesh_read(ground->path, &options, &mesh, &cli->error);
    ground->data = mesh;
    if (status == PB_OK)
        take_shape(ground);
    return status;
}

static void close_mesh(void *mesh) {
    pb_mesh_destroy(mesh);
}

static pb_status route_mesh(pb_cli *cli, const pb_ground *ground, const pb_router_options *options,
                            pb_router **router) {
    return pb_router_from_mesh(cli->engine, ground->data, options, router, &cli->error);
}

static void describe_mesh(const pb_ground *ground, pb_json *json) {
    pb_mesh_info mesh = mesh_info(ground);
    const char *up = mesh.up == PB_UP_FLAT ? NULL : mesh.up == PB_UP_Y ? "y" : "z";
    if (!json) {
        printf("mesh        %s, %s, %s vertices\n", pb_cli_amount(mesh.faces, "face").text,
               pb_cli_amount(mesh.triangles, "triangle").text, pb_cli_count(mesh.vertices).text);
        printf("box         %s to %s, %s%s\n", pb_cli_point_phrase(mesh.up, mesh.low).text,
               pb_cli_point_phrase(mesh.up, mesh.high).text, up ? up : "flat", up ? " up" : "");
        printf("area        %.10g\ncomponents  %u\n", mesh.area, mesh.components);
        return;
    }
    bool along_z = mesh.up == PB_UP_Y;
    pb_json_text(json, "type", ground->kind == &pb_mesh_ground ? "map" : "table");
    pb_json_text(json, "kind", "mesh");
    pb_json_number(json, "width", mesh.high.x - mesh.low.x);
    pb_json_number(json, "height", along_z ? mesh.high.z - mesh.low.z : mesh.high.y - mesh.low.y);
    pb_json_count(json, "nodes", mesh.faces);
    pb_json_count(json, "components", mesh.components);
    pb_json_count(json, "vertices", mesh.vertices);
    pb_json_count(json, "faces", mesh.faces);
    pb_json_count(json, "triangles", mesh.triangles);
    pb_json_text(json, "up", up);
    pb_cli_json_point(json, "low", mesh.up, mesh.low);
    pb_cli_json_point(json, "high", mesh.up, mesh.high);
    pb_json_number(json, "area", mesh.area);
}

static pb_status draw_mesh(const pb_ground *ground, pb_drawing *drawing, pb_error *error) {
    return pb_drawing_add_mesh(drawing, ground->data, error);
}

const pb_ground_kind pb_mesh_ground = {"a mesh",   pb_is_mesh_path, open_mesh, close_mesh,
                                       route_mesh, describe_mesh,   draw_mesh};

static pb_status open_table(pb_cli *cli, pb_ground *ground) {
    if (!(ground->data = malloc(sizeof(pb_mesh_table))))
        return pb_cli_out_of_memory(&cli->error);
    pb_status status = pb_mesh_table_open(ground->data, ground->path, 0, &cli->error);
    take_shape(ground);
    return status;
}

static void close_table(void *table) {
    pb_mesh_table_close(table);
    free(table);
}

static pb_status route_table(pb_cli *cli, const pb_ground *ground, const pb_router_options *options,
                             pb_router **router) {
    return pb_router_from_mesh_table(cli->engine, ground->data, options, router, &cli->error);
}

static void describe_table(const pb_ground *ground, pb_json *json) {
    pb_mesh_table_info table = {.size = sizeof table};
    pb_mesh_table_describe(ground->data, &table, NULL);
    bool runs = table.coding == PB_MESH_CODING_RUNS;
    describe_mesh(ground, json);
    if (!json) {
        printf("table       %s, %s, for a radius of %.10g, format version %u\n",
               pb_cli_bytes(table.bytes).text,
               runs ? pb_cli_amount(table.runs, "run").text : "two bits a pair", table.radius,
               table.version);
        return;
    }
    pb_json_count(json, "version", table.version);
    pb_json_text(json, "coding", runs ? "runs" : "pairs");
    pb_json_count(json, "runs", table.runs);
    pb_json_count(json, "bytes", table.bytes);
    pb_json_number(json, "radius", table.radius);
}

static pb_status draw_table(const pb_ground *ground, pb_drawing *drawing, pb_error *error) {
    return pb_drawing_add_mesh_table(drawing, ground->data, error);
}

const pb_ground_kind pb_mesh_table_ground = {
    "a mesh's table", pb_is_mesh_table_file, open_table, close_table,
    route_table,      describe_table,        draw_table};

bool pb_cli_has_mesh(const pb_cli *cli) {
    const char *path = cli->arguments.operands[0];
    return pb_is_mesh_path(path) || pb_is_mesh_table_file(path);
}

pb_status pb_cli_bake_mesh(pb_cli *cli, const char *path, pb_bake_report *report) {
    pb_mesh_bake_options options;
    pb_mesh_bake_options_default(&options, sizeof options);
    options.radius = pb_option_number(&cli->arguments, &pb_radius_option, options.radius);
    pb_ground ground;
    pb_status status = pb_ground_open(cli, &ground);
    if (status == PB_OK && ground.kind != &pb_mesh_ground)
        status = pb_cli_refuse(&cli->error, "%s: %s can't be baked; give a .mesh or an .obj",
                               ground.path, ground.kind->noun);
    if (status == PB_OK)
        status = pb_cli_write_depfile(cli, &(pb_input){.path = ground.path}, path);
    if (status == PB_OK)
        status = pb_mesh_bake_file(cli->engine, ground.data, &options, path, report, &cli->error);
    pb_ground_close(&ground);
    return status;
}

pb_status pb_cli_verify_mesh_table(pb_cli *cli, const char *path, const pb_verify_options *options,
                                   pb_verify_report *report) {
    pb_mesh_table table;
    pb_status status = pb_mesh_table_open(&table, path, 0, &cli->error);
    if (status == PB_OK)
        status = pb_mesh_table_verify(cli->engine, &table, options, report, &cli->error);
    if (status == PB_OK && report->wrong > 0)
        pb_cli_note("%s: the first wrong move is from triangle %u towards triangle %u", path,
                    report->first_wrong.from, report->first_wrong.to);
    pb_mesh_table_close(&table);
    return status;
}
