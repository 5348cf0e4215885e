/* Times single floods from the sixteen sources that the yardstick uses, and prints one JSON object.
 * Times are wall seconds for starting and running a flood.
 *
 *     flood-bench MAP 8|4 THREADS */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <pathbake/flood.h>
#include <pathbake/map_file.h>

enum { SOURCES = 16, FIRST_FLOOD_REPEATS = 5 };
#define LEAST_SECONDS 0.5

static void check(pb_status status, const pb_error *error) {
    if (status == PB_OK)
        return;
    fprintf(stderr, "flood-bench: %s\n", error->message);
    exit(2);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Evenly spaced among the open cells, row by row. */
static void choose_sources(const pb_map *map, pb_site sources[SOURCES]) {
    uint64_t sites = pb_map_layout(map)->sites, open = 0, passed = 0;
    for (pb_site site = 0; site < sites; site++)
        open += pb_map_is_open(map, site);
    for (pb_site site = 0, found = 0; site < sites; site++) {
        passed += pb_map_is_open(map, site);
        while (found < SOURCES && passed > (2 * found + 1) * open / (2 * SOURCES))
            sources[found++] = site;
    }
}

static double time_flood(pb_engine *engine, pb_flood *flood, pb_site source) {
    pb_error error;
    double start = now();
    check(pb_flood_start(flood, &(pb_seed){source, 0}, 1, INFINITY, &error), &error);
    check(pb_flood_run(engine, flood, &error), &error);
    return now() - start;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: flood-bench MAP 8|4 THREADS\n", stderr);
        return 2;
    }
    pb_read_options reading;
    pb_read_options_default(&reading, sizeof reading);
    reading.rules.moves = strcmp(argv[2], "4") == 0 ? PB_MOVES_4 : PB_MOVES_8;
    pb_engine_options threads;
    pb_engine_options_default(&threads, sizeof threads);
    threads.threads = (unsigned)strtoul(argv[3], NULL, 10);
    pb_error error;
    pb_map *map;
    pb_engine *engine;
    pb_flood *flood;
    check(pb_map_read(argv[1], &reading, &map, &error), &error);
    check(pb_engine_create(&threads, &engine, &error), &error);
    pb_site sources[SOURCES] = {0};
    choose_sources(map, sources);

    double start = now();
    check(pb_flood_create(map, NULL, &flood, &error), &error);
    double create = now() - start;
    double first = time_flood(engine, flood, sources[SOURCES / 2]), again = 0;
    for (int repeat = 0; repeat < FIRST_FLOOD_REPEATS; repeat++)
        again += time_flood(engine, flood, sources[SOURCES / 2]) / FIRST_FLOOD_REPEATS;

    double seconds = 0, cells = 0;
    while (seconds < LEAST_SECONDS)
        for (int source = 0; source < SOURCES; source++) {
            seconds += time_flood(engine, flood, sources[source]);
            cells += (double)pb_flood_reached(flood);
        }
    printf(
        "{\"isa\": \"%s\", \"create_seconds\": %g, \"first_seconds\": %g, \"again_seconds\": %g, "
        "\"seconds_per_cell\": %g}\n",
        pb_isa_name(pb_engine_isa(engine)), create, first, again, seconds / cells);
    pb_flood_destroy(flood);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    return 0;
}
