/* Times the ticks of a flock on a square map with pillars, and prints one JSON object. The map
 * grows with the flock, so that there is always an agent for every two cells. The goal is its east
 * edge.
 *
 *     flock-bench AGENTS THREADS [ISA] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/flock.h>

#include "../src/base/clock.h"
#include "../src/base/random.h"

enum { CELLS_PER_AGENT = 2, PILLAR_PITCH = 8, WARM_TICKS = 5, TICKS = 20, AGENTS_IN_ALL = 400000 };

static pb_error error;

static void check(pb_status status) {
    if (status == PB_OK)
        return;
    fprintf(stderr, "flock-bench: %s\n", error.message);
    exit(2);
}

static void *allocate(size_t count, size_t size) {
    void *items = calloc(count, size);
    if (!items)
        abort();
    return items;
}

static pb_map *make_map(uint32_t side) {
    double *costs = allocate((size_t)side * side, sizeof *costs);
    for (uint32_t site = 0; site < side * side; site++) {
        uint32_t x = site % side, y = site / side;
        costs[site] = x % PILLAR_PITCH > 1 || y % PILLAR_PITCH > 1 || x == side - 1;
    }
    pb_map *map;
    check(pb_map_from_costs(side, side, costs, NULL, &map, &error));
    free(costs);
    return map;
}

static pb_course *make_course(pb_engine *engine, const pb_map *map, uint32_t side) {
    pb_seed *goals = allocate(side, sizeof *goals);
    for (uint32_t y = 0; y < side; y++)
        goals[y].site = y * side + side - 1;
    pb_flood *flood;
    pb_course *course;
    check(pb_flood_create(map, NULL, &flood, &error));
    check(pb_flood_start(flood, goals, side, INFINITY, &error));
    check(pb_flood_run(engine, flood, &error));
    check(pb_course_from_flood(engine, flood, &course, &error));
    pb_flood_destroy(flood);
    free(goals);
    return course;
}

/* The mean seconds of a tick, scaled up for the few agents that have arrived. */
static double time_flock(pb_engine *engine, const pb_map *map, const pb_course *course,
                         uint32_t agents) {
    const pb_layout *layout = pb_map_layout(map);
    pb_flock *flock;
    check(pb_flock_create(map, NULL, &flock, &error));
    for (uint64_t seed = 1; pb_flock_count(flock) < agents;) {
        pb_boid boid = {.radius = 0.25, .speed = 0.5, .course = course};
        boid.x = pb_random_below(&seed, layout->width * 256) / 256.0;
        boid.y = pb_random_below(&seed, layout->height * 256) / 256.0;
        if (pb_map_is_open(map, pb_cell_site(layout, (int64_t)boid.x, (int64_t)boid.y)))
            check(pb_flock_add(flock, &boid, 1, &error));
    }
    for (int tick = 0; tick < WARM_TICKS; tick++)
        check(pb_flock_tick(engine, flock, &error));
    double moves = 0, start = pb_now();
    for (int tick = 0; tick < TICKS; tick++) {
        moves += agents - pb_flock_arrived(flock);
        check(pb_flock_tick(engine, flock, &error));
    }
    double seconds = pb_now() - start;
    pb_flock_destroy(flock);
    return seconds / moves * agents;
}

int main(int argc, char **argv) {
    uint32_t agents = argc == 3 || argc == 4 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    if (agents < 1000 || agents > PB_MAX_FLOCK_AGENTS) {
        fputs("usage: flock-bench AGENTS THREADS [ISA], with 1000 agents or more\n", stderr);
        return 2;
    }
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = (unsigned)strtoul(argv[2], NULL, 10);
    while (argc == 4 && pb_isa_name(options.isa) && strcmp(pb_isa_name(options.isa), argv[3]) != 0)
        options.isa++;
    pb_engine *engine;
    check(pb_engine_create(&options, &engine, &error));
    uint32_t side = (uint32_t)sqrt((double)agents * CELLS_PER_AGENT);
    pb_map *map = make_map(side);
    pb_course *course = make_course(engine, map, side);
    double least = INFINITY;
    for (uint32_t done = 0; done < AGENTS_IN_ALL; done += agents)
        least = fmin(least, time_flock(engine, map, course, agents));
    printf("{\"tick_seconds\": %.9g}\n", least);
    pb_course_destroy(course);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return 0;
}
