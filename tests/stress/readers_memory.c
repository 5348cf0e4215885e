/* Fails each allocation of the map readers in turn. A read must then fail for lack of memory, and
 * AddressSanitizer finds what it leaks. */
#include <pathbake/map_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "stress/allocator.h"

/* Each has two open cells or nodes, but for the first, which the second names. */
static const struct {
    const char *name, *content, *terrain;
} files[] = {
    {"a.tsx",
     "<tileset name='a'><tile id='0' type='mud'><properties><property name='cost' value='2'/>"
     "</properties></tile></tileset>",
     NULL},
    {"a.tmx",
     "<map><tileset firstgid='1' source='a.tsx'/><layer><data encoding='base64'>"
     "<chunk x='0' y='0' width='2' height='1'>AQAAAAAAAAA=</chunk></data></layer></map>",
     "mud=3,9=1"},
    {"a.ldtk",
     "{\"levels\": [{\"layerInstances\": [{\"__type\": \"IntGrid\", \"__cWid\": 3, \"__cHei\": 1,"
     "\"intGridCsv\": [0, 1, 0]}]}]}",
     NULL},
    {"a.pgm", "P2 3 1 9 9 0 9", NULL},
    {"a.yaml", "{image: a.pgm, resolution: 1, origin: [0,0,0], occupied_thresh: 1, free_thresh: 0}",
     "unknown=2"},
    {"a.csv", "from,to,cost\n1,2,3\n", NULL},
};
enum { FILES = sizeof files / sizeof *files };

static void check_failures(const char *path, const char *terrain) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.terrain = terrain;
    pb_status status = PB_ERR_MEMORY;
    for (long call = 1; status != PB_OK; call++) {
        pb_map *map;
        pb_reading *reading;
        pb_error error = {0};
        allocations = 0;
        failing_allocation = call;
        status = pb_map_read_noted(path, &options, &map, &reading, &error);
        bool reached = allocations >= call;
        failing_allocation = 0;
        pb_map_info info = {.size = sizeof info};
        if (status == PB_OK)
            require(!reached && call > 1 && pb_map_describe(map, &info, NULL) == PB_OK &&
                        info.nodes == 2 && pb_reading_fact(reading, 0),
                    path);
        else
            require(status == PB_ERR_MEMORY && !map && !reading, error.message);
        pb_map_destroy(map);
        pb_reading_destroy(reading);
    }
}

int main(void) {
    char folder[] = "/tmp/pathbake-readers-XXXXXX";
    require(mkdtemp(folder) && chdir(folder) == 0, "no folder");
    for (size_t i = 0; i < FILES; i++) {
        FILE *file = fopen(files[i].name, "wb");
        require(file && fputs(files[i].content, file) >= 0 && fclose(file) == 0, "no file");
        if (i > 0)
            check_failures(files[i].name, files[i].terrain);
    }
    for (size_t i = 0; i < FILES; i++)
        remove(files[i].name);
    return rmdir(folder);
}
