/* Measures how well agents find a goal by its particles, and prints one JSON object. Nothing here
 * is timed, so the figures are the same on every machine.
 *
 *     follower-bench MAP TICKS [count=N] [scent=0|1] [goal_speed=X] [rate=X] [tick_rate=X]
 *                              [momentum=X] [scent_fade=X]
 *
 * `arrived` is the share of agents that met the goal. `stretch` is the median, over those, of the
 * cost walked over that of a shortest path from the start to the place of meeting. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/flood.h>
#include <pathbake/map_file.h>
#include <pathbake/particle_simulation.h>

enum { GOALS = 4, AGENTS = 50, MOST_MOVES = 64 };

static pb_error error;

static void check(pb_status status) {
    if (status != PB_OK) {
        fprintf(stderr, "follower-bench: %s\n", error.message);
        exit(3);
    }
}

typedef struct trials {
    pb_engine *engine;
    pb_map *map;
    pb_flood *flood;
    long ticks;
    pb_particle_simulation_options particles;
    double stretches[GOALS * AGENTS];
    size_t arrived;
} trials;

static double step_cost(const pb_map *map, pb_site from, pb_site to) {
    pb_arc moves[MOST_MOVES];
    size_t count = pb_map_moves(map, from, moves, MOST_MOVES);
    double cost = from == to ? 0 : INFINITY;
    for (size_t i = 0; i < count && i < MOST_MOVES; i++)
        if (moves[i].to == to)
            cost = fmin(cost, moves[i].cost);
    return cost;
}

static double shortest_cost(trials *all, pb_site from, pb_site to) {
    check(pb_flood_start(all->flood, &(pb_seed){to, 0}, 1, INFINITY, &error));
    check(pb_flood_run(all->engine, all->flood, &error));
    return pb_flood_cost(all->flood, from);
}

static void run_trial(trials *all, pb_site goal, uint64_t seed) {
    pb_simulation_options options = {sizeof options, goal, AGENTS, seed};
    pb_simulation *simulation;
    check(pb_simulate_particles(all->engine, all->map, &options, &all->particles, &simulation,
                                &error));
    pb_pose starts[AGENTS], before[AGENTS], after[AGENTS];
    double walked[AGENTS] = {0};
    pb_simulation_read_poses(simulation, starts);
    pb_simulation_state state = {.size = sizeof state};
    for (long tick = 0; tick < all->ticks && state.arrived < AGENTS; tick++) {
        pb_simulation_read_poses(simulation, before);
        check(pb_simulation_tick(all->engine, simulation, &error));
        pb_simulation_read_poses(simulation, after);
        pb_simulation_read_state(simulation, &state);
        for (size_t i = 0; i < AGENTS; i++) {
            if (before[i].flags & PB_POSE_ARRIVED)
                continue;
            walked[i] += step_cost(all->map, before[i].site, after[i].site);
            if (after[i].flags & PB_POSE_ARRIVED) {
                double shortest = shortest_cost(all, starts[i].site, after[i].site);
                all->stretches[all->arrived++] = shortest > 0 ? walked[i] / shortest : 1;
            }
        }
    }
    pb_simulation_destroy(simulation);
}

static bool read_setting(const char *word, pb_particle_simulation_options *options) {
    double count = options->count, scent = options->scent;
    const struct {
        const char *prefix;
        double *value;
    } settings[] = {{"count=", &count},
                    {"scent=", &scent},
                    {"goal_speed=", &options->goal_speed},
                    {"rate=", &options->rate},
                    {"tick_rate=", &options->tick_rate},
                    {"momentum=", &options->momentum},
                    {"scent_fade=", &options->scent_fade}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        size_t length = strlen(settings[i].prefix);
        if (strncmp(word, settings[i].prefix, length) == 0) {
            *settings[i].value = strtod(word + length, NULL);
            options->count = (uint32_t)count;
            options->scent = scent != 0;
            return true;
        }
    }
    return false;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    trials all = {.ticks = argc > 2 ? strtol(argv[2], NULL, 10) : 0};
    pb_particle_simulation_options_default(&all.particles, sizeof all.particles);
    bool understood = all.ticks > 0;
    for (int i = 3; i < argc; i++)
        understood &= read_setting(argv[i], &all.particles);
    if (!understood) {
        fputs("usage: follower-bench MAP TICKS [NAME=VALUE]...\n", stderr);
        return 2;
    }
    pb_engine_options engine;
    pb_engine_options_default(&engine, sizeof engine);
    engine.threads = 1;
    check(pb_engine_create(&engine, &all.engine, &error));
    check(pb_map_read(argv[1], NULL, &all.map, &error));
    check(pb_flood_create(all.map, NULL, &all.flood, &error));
    unsigned short seed[3] = {1, 2, 3};
    for (uint64_t trial = 0; trial < GOALS;) {
        pb_site goal = (pb_site)(erand48(seed) * pb_map_layout(all.map)->sites);
        if (pb_map_is_open(all.map, goal))
            run_trial(&all, goal, trial++);
    }
    qsort(all.stretches, all.arrived, sizeof *all.stretches, by_value);
    printf("{\"arrived\": %g, \"stretch\": %.3f}\n", (double)all.arrived / (GOALS * AGENTS),
           all.stretches[all.arrived / 2]);
    pb_flood_destroy(all.flood);
    pb_map_destroy(all.map);
    pb_engine_destroy(all.engine);
    return 0;
}
