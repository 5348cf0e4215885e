/* What `auto` means: the algorithm with the least expected time, preparation included.
 *
 * The rates are nanoseconds on one core, fitted to random queries on game maps, city maps, mazes
 * and cost rasters. Only their ratios matter. A change to them changes which of several shortest
 * paths `auto` returns. */
#include <math.h>

#include "solve/algorithms.h"

/* Beyond this size BHPA* keeps only the top of its hierarchy: it is smaller, and slower. */
#define BHPA_SMALL_MAP (1280 << 10)

/* What the times depend on. */
typedef struct profile {
    double sites, nodes;
    double corners;   /* of walls, where jump point search stops */
    double blindness; /* 0 where distance is a good guide to cost, up to 1 where it is none */
} profile;

typedef struct forecast {
    double prepare, search, bytes;
} forecast;

/* Squares of four cells that hold one wall. With one terrain, an open cell's index is 1. */
static double count_corners(const pb_map *map) {
    size_t width = map->layout.width;
    uint64_t corners = 0;
    for (size_t y = 1; y < map->layout.height; y++) {
        const uint8_t *row = map->terrain8 + y * width, *above = row - width;
        uint32_t in_row = 0;
        for (size_t x = 1; x < width; x++)
            in_row += (uint8_t)(above[x - 1] + above[x] + row[x - 1] + row[x]) == 3;
        corners += in_row;
    }
    return (double)corners;
}

/* The heuristic prices every step as on the cheapest terrain, so it is blind to the rest. */
static double terrain_blindness(const pb_map *map) {
    uint64_t dearer = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        uint32_t terrain = pb_terrain_at(map, site);
        dearer += map->terrains[terrain].cost > 1.25 * map->terrains[1].cost;
    }
    double share = (double)dearer / map->nodes;
    return share * share;
}

static profile profile_of(const pb_map *map) {
    profile shape = {.sites = map->layout.sites, .nodes = map->nodes};
    if (map->layout.kind != PB_MAP_GRID)
        shape.blindness = map->coordinates ? 0.25 : 1;
    else if (map->terrain_count > 1)
        shape.blindness = terrain_blindness(map);
    else if (map->terrain8)
        shape.corners = count_corners(map);
    return shape;
}

static forecast forecast_for(pb_algorithm algorithm, const profile *map) {
    switch (algorithm) {
    case PB_ALGORITHM_BFS:
        return (forecast){0, 13 * map->nodes, 0};
    case PB_ALGORITHM_ASTAR:
        return (forecast){0, (4.5 + 28 * map->blindness) * map->nodes, 0};
    case PB_ALGORITHM_JPS:
        return (forecast){3 * map->sites, 12 * map->corners + 2 * sqrt(map->sites), 0};
    case PB_ALGORITHM_JPS_PLUS:
        return (forecast){12 * map->sites + 400 * map->corners, 6 * map->corners + sqrt(map->sites),
                          400 * map->corners};
    case PB_ALGORITHM_BHPA:
        if (map->sites > BHPA_SMALL_MAP)
            return (forecast){1700 * map->nodes, 2 * map->nodes, 150 * map->nodes};
        return (forecast){1700 * map->nodes, 15000 + 0.8 * map->nodes, 400 * map->nodes};
    default: /* Dijkstra's never beats A*, which is the same search when it has no heuristic */
        return (forecast){INFINITY, INFINITY, 0};
    }
}

pb_algorithm pb_choose_algorithm(const pb_map *map, const pb_workload *work) {
    profile shape = profile_of(map);
    pb_algorithm best = PB_ALGORITHM_ASTAR;
    double least = INFINITY;
    for (pb_algorithm algorithm = PB_ALGORITHM_BFS; pb_algorithm_name(algorithm); algorithm++) {
        forecast cost = forecast_for(algorithm, &shape);
        uint64_t searches =
            pb_algorithm_method(algorithm)->takes_several_goals ? work->queries : work->goals;
        double time = cost.prepare + cost.search * (double)searches;
        bool fits = !work->max_memory || 2 * cost.bytes <= (double)work->max_memory;
        if (time < least && fits && !pb_algorithm_refusal(algorithm, map)) {
            best = algorithm;
            least = time;
        }
    }
    return best;
}
