/* The xTrek paper's experiment on one map: the 12 paths between its four corners, by each
 * pathfinder with each trail, on one thread. Prints one JSON object.
 *
 *     xtrek-bench MAP REPEATS [TERRAIN]
 *
 * Counts and seconds are summed over the paths, and each path's time is its best of the repeats. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <pathbake/map_file.h>
#include <pathbake/solver.h>

#include "influence/trek/trek.h"
#include "solve/algorithms.h"

enum { CORNERS = 4, PATHS = CORNERS * (CORNERS - 1), MOST_MOVES = 8 };

typedef struct bench {
    pb_engine *engine;
    pb_map *map;
    long repeats;
    pb_query queries[PATHS];
    pb_answer shortest[PATHS];
    pb_error error;
} bench;

static void require(bool holds, const char *otherwise) {
    if (holds)
        return;
    fprintf(stderr, "xtrek-bench: %s\n", otherwise);
    exit(2);
}

/* Lists the component of sites[0], and returns its size. */
static size_t list_component(const pb_map *map, bool *seen, pb_site *sites) {
    size_t count = 1;
    seen[sites[0]] = true;
    for (size_t i = 0; i < count; i++) {
        pb_arc moves[MOST_MOVES];
        for (size_t left = pb_map_moves(map, sites[i], moves, MOST_MOVES); left-- > 0;) {
            if (!seen[moves[left].to])
                sites[count++] = moves[left].to;
            seen[moves[left].to] = true;
        }
    }
    return count;
}

static pb_site nearest_corner(const pb_layout *layout, const pb_site *sites, size_t count,
                              unsigned corner) {
    pb_site nearest = sites[0];
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double x = pb_site_x(layout, sites[i]) - (corner & 1 ? layout->width - 1.0 : 0);
        double y = pb_site_y(layout, sites[i]) - (corner & 2 ? layout->height - 1.0 : 0);
        if (x * x + y * y < least) {
            least = x * x + y * y;
            nearest = sites[i];
        }
    }
    return nearest;
}

static void choose_queries(bench *run) {
    const pb_layout *layout = pb_map_layout(run->map);
    bool *seen = calloc(layout->sites, sizeof *seen);
    pb_site *sites = calloc(layout->sites, sizeof *sites), corners[CORNERS] = {0};
    require(seen && sites, "out of memory");
    size_t largest = 0;
    for (pb_site site = 0; site < layout->sites; site++) {
        sites[0] = site;
        bool is_new = !seen[site] && pb_map_is_open(run->map, site);
        size_t count = is_new ? list_component(run->map, seen, sites) : 0;
        for (unsigned i = 0; count > largest && i < CORNERS; i++)
            corners[i] = nearest_corner(layout, sites, count, i);
        largest = count > largest ? count : largest;
    }
    for (unsigned i = 0; i < PATHS; i++)
        run->queries[i] = (pb_query){corners[i / 3], corners[(i / 3 + 1 + i % 3) % CORNERS]};
    free(seen);
    free(sites);
}

/* The first to be measured must be exact. */
static void measure(bench *run, pb_algorithm algorithm, pb_trail trail) {
    pb_trek_options guidance;
    pb_trek_options_default(&guidance, sizeof guidance);
    guidance.trail = trail;
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = algorithm;
    options.paths = options.effort = true;
    options.trek = &guidance;
    pb_solver *solver;
    require(pb_solver_from_map(run->engine, run->map, &options, &solver, &run->error) == PB_OK,
            run->error.message);
    bool is_first = run->shortest[0].length == 0;
    double seconds = 0, trail_seconds = 0, quality = 0, stretch = 0;
    uint64_t held = 0, expansions = 0;
    pb_answer answers[PATHS] = {0};
    pb_answer_detail best[PATHS] = {0};
    for (long repeat = 0; repeat < run->repeats; repeat++) {
        require(pb_solve(solver, run->queries, PATHS, answers, &run->error) == PB_OK,
                run->error.message);
        for (size_t i = 0; i < PATHS; i++) {
            pb_answer_detail detail = {.size = sizeof detail};
            pb_solver_detail(solver, i, &detail);
            if (repeat == 0 || detail.seconds < best[i].seconds)
                best[i] = detail;
        }
    }
    for (size_t i = 0; i < PATHS; i++) {
        if (is_first)
            run->shortest[i] = answers[i];
        require(answers[i].outcome == PB_FOUND && answers[i].cost >= run->shortest[i].cost,
                "a path is missing, or cheaper than the optimum");
        seconds += best[i].seconds - best[i].trail_seconds;
        trail_seconds += best[i].trail_seconds;
        held += best[i].held;
        expansions += best[i].expansions;
        quality += (double)run->shortest[i].length / answers[i].length;
        stretch += answers[i].cost > 0 ? answers[i].cost / run->shortest[i].cost : 1;
    }
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(solver, &info);
    printf("%s\"%s %s\":{\"held\":%" PRIu64 ",\"expansions\":%" PRIu64 ",\"quality\":%g,"
           "\"stretch\":%g,\"seconds\":%g,\"trail_seconds\":%g,\"prepare_seconds\":%g}",
           is_first ? "{" : ",\n", pb_algorithm_name(algorithm), pb_trail_name(trail), held,
           expansions, quality / PATHS, stretch / PATHS, seconds, trail_seconds,
           info.prepare_seconds);
    pb_solver_destroy(solver);
}

int main(int argc, char **argv) {
    require(argc == 3 || argc == 4, "usage: xtrek-bench MAP REPEATS [TERRAIN]");
    bench run = {.repeats = strtol(argv[2], NULL, 10)};
    require(run.repeats > 0, "REPEATS must be 1 or more");
    pb_read_options reading;
    pb_read_options_default(&reading, sizeof reading);
    reading.terrain = argv[3];
    pb_engine_options engine;
    pb_engine_options_default(&engine, sizeof engine);
    engine.threads = 1;
    require(pb_map_read(argv[1], &reading, &run.map, &run.error) == PB_OK &&
                pb_engine_create(&engine, &run.engine, &run.error) == PB_OK,
            run.error.message);
    require(pb_map_layout(run.map)->kind == PB_MAP_GRID, "the map must be a grid");
    choose_queries(&run);
    measure(&run, PB_ALGORITHM_DIJKSTRA, PB_TRAIL_NONE);
    measure(&run, PB_ALGORITHM_ASTAR, PB_TRAIL_NONE);
    /* Without a field these two are plain Dijkstra and A*, and count the nodes that they hold. */
    measure(&run, PB_ALGORITHM_DJ_TREK, PB_TRAIL_NONE);
    measure(&run, PB_ALGORITHM_ASTAR_TREK, PB_TRAIL_NONE);
    for (pb_algorithm algorithm = PB_ALGORITHM_DJ_TREK; pb_algorithm_is_guided(algorithm);
         algorithm++) {
        measure(&run, algorithm, PB_TRAIL_SHORTEST);
        measure(&run, algorithm, PB_TRAIL_MST);
    }
    puts("}");
    pb_engine_destroy(run.engine);
    pb_map_destroy(run.map);
    return 0;
}
