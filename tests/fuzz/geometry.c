/* The targets that read meshes and worlds. */
#include <math.h>
#include <pathbake/hybrid.h>
#include <pathbake/map_file.h>
#include <pathbake/mesh_bake.h>
#include <pathbake/mesh_geometry.h>
#include <pathbake/world_file.h>

#include "fuzz.h"

enum { AS_LEVEL = 8, WITH_TERRAIN = 16, AS_MAP = 32, MOST_ROUTES = 4 };

static void check_faces(const pb_mesh *mesh) {
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    for (uint32_t index = 0; index < info.faces; index++) {
        pb_face face = pb_mesh_face(mesh, index);
        REQUIRE(face.corner_count >= 3 && face.component < info.components);
        for (uint32_t corner = 0; corner < face.corner_count; corner++) {
            uint32_t across = face.neighbours[corner];
            REQUIRE(face.vertices[corner] < info.vertices);
            REQUIRE(
                across == PB_NO_FACE ||
                (across < info.faces && pb_mesh_face(mesh, across).component == face.component));
        }
    }
}

static void route(const fuzz_input *input, pb_router *router, pb_point from, pb_point to) {
    pb_route found;
    if (fuzz_succeeded(input,
                       pb_route_one(router, &(pb_route_query){from, to}, &found, input->error)))
        REQUIRE(found.outcome != PB_FOUND || (found.points && isfinite(found.length)));
}

static void search_mesh(const fuzz_input *input, const pb_mesh *mesh) {
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    pb_router *router;
    if (!fuzz_succeeded(input,
                        pb_router_from_mesh(input->engine, mesh, NULL, &router, input->error)))
        return;
    const pb_point *vertices = pb_mesh_vertices(mesh);
    for (uint32_t i = 0; i < info.vertices && i < MOST_ROUTES; i++)
        route(input, router, vertices[i], vertices[info.vertices - 1 - i]);
    pb_router_destroy(router);
    void *bytes = NULL;
    size_t size;
    pb_mesh_table table;
    if (fuzz_succeeded(input, pb_mesh_bake_memory(input->engine, mesh, NULL, &bytes, &size, NULL,
                                                  input->error)))
        REQUIRE(pb_mesh_table_open_memory(&table, bytes, size, 0, NULL) == PB_OK);
    pb_bake_free(bytes);
}

static void search_world(const fuzz_input *input, const pb_world *world) {
    pb_router *router;
    if (!fuzz_succeeded(input,
                        pb_router_from_world(input->engine, world, NULL, &router, input->error)))
        return;
    for (int i = 0; i < MOST_ROUTES; i++)
        route(input, router, (pb_point){0.5 + 2 * i, 0.5 + i, 0}, (pb_point){7 - i, 3, 0});
    pb_router_destroy(router);
}

/* Both kinds of file can be read as a map too. */
static void read_as_map(const fuzz_input *input, const char *name) {
    pb_map *map;
    if (fuzz_succeeded(input, pb_map_read(name, NULL, &map, input->error)))
        fuzz_use_map(input, map);
}

void fuzz_meshes(const fuzz_input *input) {
    const char *name = input->format % 2 ? "in.obj" : "in.mesh";
    pb_mesh_read_options options;
    pb_mesh_read_options_default(&options, sizeof options);
    options.up = (pb_up)(input->options % 4 % 3);
    options.terrain = input->options & WITH_TERRAIN ? "mud=3,other=2" : NULL;
    options.links_path = input->second.bytes ? "links.csv" : NULL;
    pb_mesh *mesh;
    sandbox_save(input, name);
    pb_geometry_options agent = {sizeof agent, 0, 2, 0.9, 45, 0.5};
    pb_status status =
        input->options & AS_LEVEL
            ? pb_mesh_read_geometry(input->engine, name, &options, &agent, &mesh, input->error)
            : pb_mesh_read(name, &options, &mesh, input->error);
    if (!fuzz_succeeded(input, status))
        return;
    check_faces(mesh);
    if (input->options & FUZZ_SOLVE)
        search_mesh(input, mesh);
    if (input->options & AS_MAP)
        read_as_map(input, name);
    pb_mesh_destroy(mesh);
}

void fuzz_worlds(const fuzz_input *input) {
    pb_world *world;
    sandbox_save(input, "in.json");
    pb_is_world_file("in.json");
    if (!fuzz_succeeded(input, pb_world_read("in.json", &world, input->error)))
        return;
    for (size_t i = 0; i < pb_world_wall_count(world); i++) {
        pb_point end = pb_world_wall_at(world, i).from;
        uint32_t area = pb_world_area_at(world, end);
        REQUIRE(area == PB_WORLD_OUTSIDE || area < pb_world_get_plan(world)->area_count);
        REQUIRE(!pb_world_is_walkable(world, end, 0.5));
    }
    if (input->options & FUZZ_SOLVE)
        search_world(input, world);
    if (input->options & AS_MAP)
        read_as_map(input, "in.json");
    pb_world_destroy(world);
}
