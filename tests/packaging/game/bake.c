/* A user's tool: bake MAP TABLE */
#include <stdio.h>

#include <pathbake/bake.h>
#include <pathbake/map_file.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    pb_error error;
    pb_engine *engine = NULL;
    pb_map *map = NULL;
    bool baked = pb_engine_create(NULL, &engine, &error) == PB_OK &&
                 pb_map_read(argv[1], NULL, &map, &error) == PB_OK &&
                 pb_bake_file(engine, map, NULL, argv[2], NULL, &error) == PB_OK;
    if (!baked)
        fprintf(stderr, "%s\n", error.message);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return !baked;
}
