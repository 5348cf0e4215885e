/* The targets that read meshes and worlds. */
#include <pathbake/mesh_file.h>
#include <pathbake/mesh_graph.h>
#include <pathbake/world_file.h>

#include "fuzz.h"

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

void fuzz_meshes(const fuzz_input *input) {
    const char *name = input->format % 2 ? "in.obj" : "in.mesh";
    pb_mesh_read_options options;
    pb_mesh_read_options_default(&options, sizeof options);
    options.up = (pb_up)(input->options % 3);
    pb_mesh *mesh;
    pb_map *map;
    sandbox_save(input, name);
    if (!fuzz_succeeded(input, pb_mesh_read(name, &options, &mesh, input->error)))
        return;
    check_faces(mesh);
    if (fuzz_succeeded(input, pb_mesh_graph(mesh, -1, NULL, &map, input->error)))
        fuzz_use_map(input, map);
    pb_mesh_destroy(mesh);
}

void fuzz_worlds(const fuzz_input *input) {
    pb_world *world;
    pb_map *map;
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
    if (fuzz_succeeded(input, pb_map_from_world(world, NULL, &map, input->error)))
        fuzz_use_map(input, map);
    pb_world_destroy(world);
}
