/* The floods' part of the instruction-set check. */
#ifndef TESTS_ISA_FLOOD_PART_H
#define TESTS_ISA_FLOOD_PART_H

#include <math.h>
#include <stdlib.h>

#include <pathbake/flood.h>

#include "base/crc32c.h"
#include "support/random.h"

/* Hashes each stage too, as those must also agree. */
static void hash_stages(const pb_engine *engine, pb_flood *flood, size_t sites, uint32_t *hash) {
    double *costs = calloc(sites, sizeof *costs);
    for (bool done = false; !done;) {
        done = pb_flood_advance(engine, flood, 700);
        pb_flood_costs(flood, costs);
        *hash = pb_crc32c(*hash, costs, sites * sizeof *costs);
    }
    free(costs);
}

static bool hash_floods(pb_engine *engine, const pb_map *map, uint32_t *hash) {
    /* A second seed that starts high needs 64 bits, and one at a fraction needs finer units. */
    static const double starts[] = {0, 0.25, 3e9}, caps[] = {INFINITY, 20, INFINITY};
    pb_site sites = pb_map_layout(map)->sites, first = sites / 3, last = sites - 1;
    while (first < sites && !pb_map_is_open(map, first))
        first++;
    while (last > first && !pb_map_is_open(map, last))
        last--;
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = sites % 2 ? PB_FLOOD_TO_GOALS : PB_FLOOD_FROM_SOURCES;
    pb_flood *flood;
    if (pb_flood_create(map, &options, &flood, NULL) != PB_OK)
        return false;
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        pb_seed seeds[] = {{first, 0}, {last, starts[i]}};
        pb_status status = pb_flood_start(flood, seeds, first < sites ? 2 : 0, caps[i], NULL);
        *hash = pb_crc32c(*hash, &status, sizeof status);
        hash_stages(engine, flood, sites, hash);
    }
    pb_flood_destroy(flood);
    return true;
}

/* Cost surfaces, with an elevation unless the sample is a graph. It only varies them. */
static bool hash_surfaces(pb_engine *engine, const pb_map *sample, uint32_t *hash) {
    enum { WIDTH = 37, HEIGHT = 33, CELLS = WIDTH * HEIGHT };
    double costs[CELLS], heights[CELLS];
    uint64_t random = pb_map_layout(sample)->sites;
    for (size_t i = 0; i < CELLS; i++) {
        costs[i] = random_chance(&random, 5) ? 0 : 1 + random_below(&random, 1 << 20) / 77777.0;
        heights[i] = random_below(&random, 1000) / 29.0;
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.step_cost = (pb_step_cost)random_below(&random, 3);
    if (pb_map_layout(sample)->kind == PB_MAP_GRID) {
        options.elevation = heights;
        options.cell_size = 30;
        options.slope_cost = random_chance(&random, 30) ? PB_SLOPE_DISTANCE : PB_SLOPE_TOBLER;
    }
    pb_map *map;
    bool ran = pb_map_from_costs(WIDTH, HEIGHT, costs, &options, &map, NULL) == PB_OK &&
               hash_floods(engine, map, hash);
    pb_map_destroy(map);
    return ran;
}

#endif
