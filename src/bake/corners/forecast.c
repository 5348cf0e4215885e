/* Predicts a table of corner labels from the map's corners and holes, without labelling them.
 *
 * The constants are fitted to bakes of game maps, cities, mazes, warehouses and noise. */
#include <math.h>

#include "bake/corners/bake.h"
#include "bake/corners/grid.h"
#include "base/random.h"

enum { SAMPLED_CELLS = 256, SITES_AT_ONCE = 1 << 14 };

typedef struct survey {
    pb_corner_grid grid;
    _Atomic uint64_t corners, jump_points, runs;
    _Atomic uint64_t steps_less_squares; /* the straight steps, and the squares that they enclose */
    double holes;                        /* the obstacles that paths can pass on either side */
    double list_items;                   /* in the whole table */
    double listed;                       /* the jump points of a cell */
} survey;

static unsigned count_low_bits(uint64_t bytes) {
    return (unsigned)((bytes & PB_LOW_BITS) * PB_LOW_BITS >> 56);
}

static pb_status count_features(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    survey *s = context;
    const pb_corner_grid *grid = &s->grid;
    uint64_t steps = 0, squares = 0, runs = 0, corners = 0, jump_points = 0;
    for (size_t site = begin; site < end; site += 8) {
        const uint8_t *at = grid->steps + site;
        uint64_t own = pb_get64(at), marks = pb_get64(grid->marks + site);
        for (uint64_t left = pb_get64(grid->arrivals + site); left; left >>= 8) {
            corners += (uint8_t)left != 0;
            jump_points += pb_jump_points_of((uint8_t)left);
        }
        steps += count_low_bits(own >> PB_EAST) + count_low_bits(own >> PB_SOUTH);
        squares += count_low_bits(own >> PB_EAST & own >> PB_SOUTH & pb_get64(at + 1) >> PB_SOUTH &
                                  pb_get64(at + grid->legs.width) >> PB_EAST);
        runs += count_low_bits(marks >> PB_MARK_RUN) * pb_lead_orders(&grid->legs);
    }
    s->corners += corners;
    s->jump_points += jump_points;
    s->runs += runs;
    s->steps_less_squares += steps - squares;
    return PB_OK;
}

static uint32_t steps_along(const pb_corner_grid *grid, pb_site site, unsigned direction) {
    uint32_t steps = 0;
    for (; grid->steps[site] >> direction & 1; steps++)
        site += pb_direction_offset(direction, grid->legs.width);
    return steps;
}

/* A jump point on a cell's tail is an item in two lists, which all the cells behind it read. */
static void sample_cell(survey *s, pb_site knee, double share) {
    const pb_corner_grid *grid = &s->grid;
    bool diagonals = grid->legs.diagonals;
    for (unsigned tail = 0; tail < 4; tail += diagonals ? 1 : 2) {
        bool stops = false;
        for (pb_site at = knee; !stops && grid->steps[at] >> tail & 1;) {
            at += pb_direction_offset(tail, grid->legs.width);
            stops = grid->arrivals[at] >> tail & 1;
        }
        if (!stops)
            continue;
        unsigned left = diagonals ? PB_SOUTH_EAST + (tail + 1) % 4 : PB_SOUTH;
        unsigned right = diagonals ? PB_SOUTH_EAST + (tail + 2) % 4 : PB_NORTH;
        s->list_items += share * grid->map->nodes * pb_lead_orders(&grid->legs);
        s->listed += share * (1 + steps_along(grid, knee, left) + steps_along(grid, knee, right));
    }
}

static pb_status sample_lists(pb_worker *worker, void *context) {
    (void)worker;
    survey *s = context;
    const pb_map *map = s->grid.map;
    uint64_t state = 0;
    double tries = fmin(map->layout.sites, (double)SAMPLED_CELLS * map->layout.sites / map->nodes);
    for (uint32_t i = 0; i < tries; i++)
        sample_cell(s, pb_random_below(&state, map->layout.sites),
                    map->layout.sites / tries / map->nodes);
    return PB_OK;
}

/* Each link that crosses much of the map is one more way across it. */
static double long_links(const pb_corner_grid *grid) {
    const pb_map *map = grid->map;
    double count = 0, far = ((double)map->layout.width + map->layout.height) / 4;
    for (pb_site site = 0; map->arc_count && site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++) {
            pb_leg_cell from = pb_cell_of_site(&grid->legs, site);
            pb_leg_cell to = pb_cell_of_site(&grid->legs, map->arc_head[arc]);
            double share = fmin(1, (pb_apart(from.x, to.x) + pb_apart(from.y, to.y)) / far);
            count += share * share;
        }
    return count;
}

static pb_status count_all(pb_worker *worker, void *context) {
    survey *s = context;
    return pb_for(worker, s->grid.map->layout.sites, SITES_AT_ONCE, count_features, s);
}

static pb_status find_task(pb_worker *worker, void *context) {
    survey *s = context;
    pb_status status = pb_mark_corners(worker, &s->grid);
    return status == PB_OK ? pb_fork(worker, sample_lists, s, count_all, s) : status;
}

static pb_forecast predict(const survey *s) {
    const pb_map *map = s->grid.map;
    double sites = map->layout.sites, ways = map->symmetric ? 1 : 2;
    double corners = (double)s->corners, jump_points = (double)s->jump_points;
    /* Labels grow with the number of separate ways across the map. Roots alone, since they round
     * alike everywhere. */
    double label = 5.2 + 0.3 * sqrt(s->holes + map->arc_count) * sqrt(sqrt(s->listed)) +
                   0.06 * long_links(&s->grid);
    double entries = ways * label * jump_points, members = ways * label * corners;
    bool wide = jump_points > UINT16_MAX ||
                8.0 * (map->layout.width + map->layout.height) * (double)s->grid.legs.diagonal >
                    (double)UINT32_MAX;
    double bytes =
        entries * ((double)pb_corner_entry_bytes(wide) + 0.3 * (double)pb_corner_node_bytes(wide)) +
        ways * (jump_points * PB_JUMP_BYTES + 4 * corners) +
        s->list_items * pb_corner_number_bytes(wide) +
        pb_lead_orders(&s->grid.legs) * (4 * (double)s->runs + sites * 5 / 16);
    /* Each query touches many places, which in a large table are in no cache, or not yet read. */
    double slowness = 1 + bytes / 50e6;
    double cost = slowness * (0.25e-6 + 2.6e-9 * s->listed * label * (1 + s->listed / 128));
    if (entries >= INT32_MAX)
        cost = INFINITY;
    return (pb_forecast){
        .table_bytes = bytes + 8 * PB_CPAR_COUNT,
        .memory_bytes = 5 * sites + 70 * members + 18 * (1 + wide) * entries + 21 * s->list_items,
        .serial_seconds = 1e-9 * sites + 20e-9 * members,
        .parallel_seconds = 12e-9 * sites + 0.9e-6 * members,
        .path_seconds = cost + slowness * (0.07e-9 * sqrt(map->nodes) + 5e-9 * sqrt(corners)),
        .cost_seconds = cost};
}

pb_status pb_forecast_corners(const pb_bake_job *job, pb_forecast *forecast, pb_error *error) {
    survey s = {0};
    pb_corner_grid_start(job->map, &s.grid);
    pb_status status = pb_engine_run(job->engine, 0, find_task, &s, error);
    if (status == PB_OK) {
        /* By Euler's formula. */
        s.holes =
            fmax(0, (double)s.steps_less_squares - job->map->nodes + job->components.weak_count);
        *forecast = predict(&s);
    }
    pb_corner_grid_free(&s.grid);
    return status;
}
