/* What `auto` means: the algorithm with the least expected time, preparation included, and a
 * flood for each common goal where that is sooner still.
 *
 * The rates are nanoseconds on one core, fitted to random queries on game maps, city maps, mazes
 * and cost rasters. Only their ratios matter. A change to them changes which of several shortest
 * paths `auto` returns. */
#include <math.h>

#include "flood/headings/axes.h"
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
    if (map->measures && map->measures->heights)
        return 1;
    for (pb_site site = 0; site < map->layout.sites; site++)
        dearer += pb_cost_at(map, site) > 1.25 * map->terrains[1].cost;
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
    if (map->layout.compass && map->rules.moves != PB_MOVES_4) /* a wall costs many more turns */
        shape.blindness = fmax(shape.blindness, 0.4);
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

/* All but the search's. */
static pb_rates flood_rates(const pb_map *map) {
    double sites = map->layout.sites, nodes = map->nodes;
    bool graph = map->layout.kind != PB_MAP_GRID, uniform = map->terrain_count == 1;
    double per_node = graph        ? 60
                      : map->leaps ? 90
                      : uniform    ? 6
                                   : 14,
           per_step = graph     ? 12
                      : uniform ? 25
                                : 50;
    if (map->layout.compass)
        return (pb_rates){.walk = 60 * sqrt(sites),
                          .flood = 2000 + pb_heading_flood_rate(map) * nodes,
                          .first_flood = 20000 + 20 * sites};
    return (pb_rates){.walk = per_step * sqrt(sites),
                      .flood = 2000 + per_node * nodes,
                      .first_flood = 20000 + 8 * sites};
}

void pb_common_goal_add(pb_common_goal *goal, const pb_layout *layout, pb_site from) {
    double area = 1;
    if (layout->kind == PB_MAP_GRID) {
        double x = (double)pb_site_x(layout, from) - pb_site_x(layout, goal->site);
        uint32_t rows = layout->compass ? layout->height / layout->layers : layout->height;
        double y = (double)(pb_site_y(layout, from) % rows) - pb_site_y(layout, goal->site) % rows;
        double width = layout->width, height = rows;
        /* Over the mean square of the distance between two random cells. */
        area = fmin(2, (x * x + y * y) * 6 / (width * width + height * height));
    }
    goal->queries++;
    goal->span += sqrt(area);
    goal->area += area;
}

static double flooding_time(const pb_rates *rates, const pb_demand *demand,
                            const pb_common_goal *goal) {
    return rates->flood * fmin(demand->parts, goal->queries) +
           (demand->paths ? rates->walk * goal->span : 0);
}

bool pb_flood_pays(const pb_rates *rates, const pb_demand *demand, const pb_common_goal *goal) {
    return goal->queries > 1 && flooding_time(rates, demand, goal) < rates->search * goal->area;
}

double pb_flooding_saves(const pb_rates *rates, const pb_demand *demand) {
    double saved = -rates->first_flood;
    for (uint32_t i = 0; i < demand->goal_count; i++)
        if (pb_flood_pays(rates, demand, &demand->goals[i]))
            saved += rates->search * demand->goals[i].area -
                     flooding_time(rates, demand, &demand->goals[i]);
    return fmax(saved, 0);
}

/* The time of `searches`, where floods take the same share of them as of the demand. */
static double answering_time(const pb_rates *rates, const pb_demand *demand, double searches,
                             double queries) {
    double time = rates->search * searches;
    if (!demand || pb_flooding_saves(rates, demand) == 0)
        return time;
    for (uint32_t i = 0; i < demand->goal_count; i++) {
        const pb_common_goal *goal = &demand->goals[i];
        if (pb_flood_pays(rates, demand, goal))
            time += (flooding_time(rates, demand, goal) - rates->search * goal->queries) * queries /
                    (double)demand->queries;
    }
    return time + rates->first_flood;
}

pb_algorithm pb_choose_algorithm(const pb_map *map, const pb_query_volume *work,
                                 const pb_demand *demand, pb_rates *rates) {
    profile shape = profile_of(map);
    pb_algorithm best = PB_ALGORITHM_ASTAR;
    double least = INFINITY;
    *rates = flood_rates(map);
    for (pb_algorithm algorithm = PB_ALGORITHM_BFS; pb_algorithm_name(algorithm); algorithm++) {
        forecast cost = forecast_for(algorithm, &shape);
        bool fits = !work->max_memory || 2 * cost.bytes <= (double)work->max_memory;
        if (isinf(cost.search) || !fits || pb_algorithm_refusal(algorithm, map))
            continue;
        uint64_t searches =
            pb_algorithm_method(algorithm)->takes_several_goals ? work->queries : work->goals;
        rates->search = cost.search;
        double time =
            cost.prepare + answering_time(rates, demand, (double)searches, (double)work->queries);
        if (time < least) {
            best = algorithm;
            least = time;
        }
    }
    rates->search = forecast_for(best, &shape).search;
    return best;
}
