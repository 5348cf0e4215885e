/* Fails each allocation of building a mesh in turn. AddressSanitizer finds what then leaks. */
#include <pathbake/generate.h>
#include <pathbake/mesh_build.h>

#include "stress/allocator.h"

static pb_status build(pb_engine *engine, const pb_map *map, const pb_world *world) {
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = 0.2;
    pb_mesh *meshes[3] = {0};
    pb_status status = pb_mesh_from_grid(engine, map, &options, &meshes[0], NULL);
    if (status == PB_OK)
        status = pb_mesh_shrink(engine, meshes[0], &options, &meshes[1], NULL);
    if (status == PB_OK)
        status = pb_mesh_from_world(engine, world, NULL, &meshes[2], NULL);
    for (size_t i = 0; i < 3; i++)
        pb_mesh_destroy(meshes[i]);
    return status;
}

int main(void) {
    static const double costs[] = {1, 1, 1, 1, 0, 1, 1, 1, 0};
    pb_generate_options village;
    pb_generate_options_default(&village, sizeof village);
    village.kind = PB_WORLD_VILLAGE;
    village.width = village.height = 40;
    pb_engine *engine;
    pb_map *map;
    pb_world *world;
    require(pb_engine_create(NULL, &engine, NULL) == PB_OK, "no engine");
    require(pb_map_from_costs(3, 3, costs, NULL, &map, NULL) == PB_OK, "no map");
    require(pb_generate(&village, &world, NULL) == PB_OK, "no world");
    allocations = 0;
    require(build(engine, map, world) == PB_OK, "the first try failed");
    long count = allocations;
    require(count > 0, "the allocator is not being watched");
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        allocations = 0;
        require(build(engine, map, world) == PB_ERR_MEMORY, "a failure went unreported");
    }
    failing_allocation = 0;
    pb_world_destroy(world);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return 0;
}
