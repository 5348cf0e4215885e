/* Seeded random maps of every kind and rule, for property tests. */
#ifndef TESTS_SUPPORT_SAMPLE_MAP_H
#define TESTS_SUPPORT_SAMPLE_MAP_H

#include <pathbake/map.h>

typedef struct sample_map {
    pb_map *map;
    char description[256]; /* one line, starting with the seed */

    /* What the map was made from. */
    uint32_t sites;
    uint32_t width, height; /* 0 on a graph */
    double *costs;          /* NULL on a graph */
    pb_arc *arcs;           /* NULL on a grid */
    size_t arc_count;
    pb_map_options options; /* it points to the arrays below */
    pb_arc *links;
    pb_query *forbidden;
    double *coordinates;
    double *elevation, *row_lengths; /* likewise */
} sample_map;

/* A grid of up to max_side cells each way, or a graph of up to max_side squared nodes. Seeds that
 * are multiples of 3 give uniform 8-move grids under the default rules. There is always a site, but
 * perhaps no open one. Aborts rather than fail. */
sample_map *sample_map_random(uint64_t seed, uint32_t max_side);

/* A grid under these rules; with NULL, the same as sample_map_random. Half of them are uniform,
 * without links or forbidden moves, so that the solvers that need that meet every rule. */
sample_map *sample_map_with_rules(uint64_t seed, uint32_t max_side, const pb_rules *rules);

/* Makes a grid again, with lakes and puddles. Leaves a graph alone, and a grid whose rules refuse
 * water. */
void sample_map_add_water(sample_map *sample, uint64_t seed);

/* Makes a grid of squares again, with cells that are higher or wider. Leaves other maps alone. */
void sample_map_reshape_cells(sample_map *sample, uint64_t seed);

/* Makes a grid again, with some of knight's moves, an elevation and rows that differ in size.
 * Leaves a graph alone. */
void sample_map_measure(sample_map *sample, uint64_t seed);

void sample_map_destroy(sample_map *sample);

#endif
