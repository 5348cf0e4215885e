#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "search/verifier.h"
#include "support/baked.h"
#include "support/sample_map.h"
#include "support/solving.h"

enum { QUERIES = 600 };

static pb_engine *alone, *team;
static pb_query queries[QUERIES];
static pb_answer answers[QUERIES], expected[QUERIES];

static void start_engines(void) {
    alone = make_engine(1, PB_ISA_SCALAR);
    team = make_engine(3, PB_ISA_AUTO);
}

static void stop_engines(void) {
    pb_engine_destroy(alone);
    pb_engine_destroy(team);
}

TestSuite(solver_sharing, .init = start_engines, .fini = stop_engines);

/* Most go to one of four goals. */
static void fill_common(uint64_t seed, const pb_map *map) {
    fill_queries(seed, map, queries, QUERIES);
    for (size_t i = 0; i < QUERIES; i++)
        if (i % 25)
            queries[i].to = queries[i % 4 * 25].to;
}

static pb_solver *solve_with(pb_engine *engine, const pb_map *map, pb_solver_options options,
                             pb_answer *results) {
    pb_solver *solver = make_solver(engine, map, NULL, &options);
    cr_assert_eq(pb_solve(solver, queries, QUERIES, results, NULL), PB_OK);
    return solver;
}

static bool path_is_right(const pb_verifier *verifier, const pb_map *map, const pb_site *path,
                          size_t i) {
    pb_weight weight = 0;
    for (size_t step = 1; step < answers[i].length; step++)
        weight += pb_verifier_step(verifier, path[step - 1], path[step]);
    return (double)weight / map->scale == answers[i].cost &&
           pb_verifier_check_path(verifier, queries[i].from, queries[i].to, path, answers[i].length,
                                  weight) == PB_PATH_RIGHT;
}

/* Returns how many queries floods answered. */
static uint64_t check_against_dijkstra(pb_solver *solver, const pb_map *map, const char *name) {
    pb_solver *twin = solve_with(alone, map, path_options(PB_ALGORITHM_AUTO), answers);
    pb_solver_destroy(solve_with(alone, map, path_options(PB_ALGORITHM_DIJKSTRA), expected));
    cr_assert_eq(pb_solve(solver, queries, QUERIES, answers, NULL), PB_OK);
    bool same_method = info_of(solver).algorithm == info_of(twin).algorithm;
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    for (size_t i = 0; i < QUERIES; i++) {
        const pb_site *path = pb_solver_path(solver, i);
        bool right =
            answers[i].outcome == expected[i].outcome && answers[i].cost == expected[i].cost;
        if (right && answers[i].outcome == PB_FOUND)
            right = path_is_right(verifier, map, path, i) &&
                    (!same_method ||
                     memcmp(path, pb_solver_path(twin, i), answers[i].length * sizeof *path) == 0);
        if (!right)
            cr_assert_fail("query %zu: %s", i, name);
    }
    pb_verifier_destroy(verifier);
    pb_solver_destroy(twin);
    return info_of(solver).flooded_queries;
}

Test(solver_sharing, answers_are_exact_and_the_same_on_any_engine) {
    unsigned flooded_maps = 0;
    pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
    for (uint64_t seed = 0; seed < 60; seed++) {
        sample_map *sample = sample_map_random(seed, 24);
        fill_common(seed, sample->map);
        pb_solver *solver = make_solver(team, sample->map, NULL, &options);
        flooded_maps += check_against_dijkstra(solver, sample->map, sample->description) > 0;
        pb_solver_destroy(solver);
        sample_map_destroy(sample);
    }
    cr_expect_geq(flooded_maps, 10);
}

Test(solver_sharing, a_long_path_crosses_free_arcs) {
    enum { NODES = 5000 };
    static pb_arc arcs[2 * NODES];
    for (pb_site node = 0; node < NODES; node++) {
        arcs[node] = (pb_arc){node, (node + 1) % NODES, node % 3 ? 0 : 2};
        arcs[NODES + node] = (pb_arc){arcs[node].to, node, node % 3 ? 0 : 1e6};
    }
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(NODES, arcs, sizeof arcs / sizeof *arcs, NULL, &map, NULL),
                 PB_OK);
    for (pb_site i = 0; i < QUERIES; i++)
        queries[i] = (pb_query){i < 20 ? i * 250 : NODES - 50, NODES - 10};
    pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
    pb_solver *solver = make_solver(team, map, NULL, &options);
    cr_expect_eq(check_against_dijkstra(solver, map, "ring"), QUERIES);
    cr_expect_eq(answers[0].length, NODES - 9);
    pb_solver_destroy(solver);
    pb_map_destroy(map);
}

Test(solver_sharing, floods_follow_an_update) {
    pb_map *map = scattered_map(1, 40, 9), *edited = scattered_map(2, 40, 9);
    fill_common(1, map);
    pb_solver *solver = solve_with(team, map, path_options(PB_ALGORITHM_AUTO), answers);
    cr_expect_gt(info_of(solver).floods, 0);
    cr_assert_eq(pb_solver_update(solver, edited, NULL), PB_OK);
    pb_map_destroy(map);
    cr_expect_gt(check_against_dijkstra(solver, edited, "edited"), 0);
    pb_solver_destroy(solver);
    pb_map_destroy(edited);
}

static uint64_t floods_with(const pb_map *map, pb_solver_options options) {
    pb_solver *solver = solve_with(team, map, options, answers);
    uint64_t floods = info_of(solver).floods;
    pb_solver_destroy(solver);
    return floods;
}

Test(solver_sharing, a_flood_is_used_only_where_it_helps) {
    pb_map *map = scattered_map(3, 96, 9);
    pb_solver_options automatic = path_options(PB_ALGORITHM_AUTO), budgeted = automatic;
    budgeted.max_expansions = 50;
    fill_common(3, map);
    cr_expect_gt(floods_with(map, automatic), 0);
    cr_expect_eq(floods_with(map, budgeted), 0);
    cr_expect_eq(floods_with(map, path_options(PB_ALGORITHM_ASTAR)), 0);

    pb_site goal = 48 * 96 + 48;
    while (!pb_map_is_open(map, goal) || !pb_map_is_open(map, goal + 1))
        goal++;
    for (size_t i = 0; i < QUERIES; i++)
        queries[i] = (pb_query){goal + 1, goal};
    cr_expect_eq(floods_with(map, automatic), 0, "the goal is next door");
    for (pb_site i = 0; i < QUERIES; i++)
        queries[i] = (pb_query){goal, 7 * i};
    cr_expect_eq(floods_with(map, automatic), 0, "no goal is shared");
    pb_map_destroy(map);
}
