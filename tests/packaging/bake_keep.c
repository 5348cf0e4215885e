/* Bakes two corridors, with stairs at their west ends and a door upstairs: bake-keep TABLE */
#include <stdio.h>

#include <pathbake/bake.h>
#include <pathbake/layers.h>

int main(int argc, char **argv) {
    pb_error error;
    pb_layout layout;
    if (argc != 2 || pb_floors_layout(5, 1, 2, &layout, &error) != PB_OK)
        return 2;
    const double costs[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    pb_arc stairs = {0, pb_layer_site(&layout, 0, 0, 1), 3};
    pb_site doorway = pb_layer_site(&layout, 2, 0, 1);
    pb_door door = {"trésor", &doorway, 1};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.links = &stairs;
    options.doors = &door;
    options.link_count = options.door_count = 1;
    pb_engine *engine = NULL;
    pb_map *map = NULL;
    bool baked = pb_engine_create(NULL, &engine, &error) == PB_OK &&
                 pb_map_from_floors(5, 1, 2, costs, &options, &map, &error) == PB_OK &&
                 pb_bake_file(engine, map, NULL, argv[1], NULL, &error) == PB_OK;
    if (!baked)
        fprintf(stderr, "%s\n", error.message);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return !baked;
}
