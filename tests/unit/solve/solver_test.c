/* The solver's options, refusals, limits and updates. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "solve/survey.h"
#include "solve/tracing.h"
#include "support/baked.h"
#include "support/solving.h"

static pb_engine *engine;

static void start(void) {
    engine = make_engine(2, PB_ISA_AUTO);
}

static void stop(void) {
    pb_engine_destroy(engine);
}

TestSuite(solver, .init = start, .fini = stop);

static void expect_refusal(const pb_map *map, pb_solver_options options, const char *words) {
    pb_solver *solver;
    pb_error error;
    cr_assert_eq(pb_solver_from_map(engine, map, &options, &solver, &error), PB_ERR_ARGUMENT);
    cr_expect_null(solver);
    cr_expect(strstr(error.message, words), "%s", error.message);
}

Test(solver, names_are_parsed) {
    pb_algorithm parsed;
    for (pb_algorithm algorithm = 0; pb_algorithm_name(algorithm); algorithm++) {
        cr_assert_eq(pb_algorithm_parse(pb_algorithm_name(algorithm), &parsed, NULL), PB_OK);
        cr_expect_eq(parsed, algorithm);
    }
    pb_error error;
    cr_assert_eq(pb_algorithm_parse("a*", &parsed, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "'a*'") && strstr(error.message, "astar, jps, jps+, bhpa"));
}

Test(solver, refusals_say_why) {
    pb_map *terrain = drawn_map(".3\n..\n", NULL), *graph;
    cr_assert_eq(pb_map_from_arcs(2, &(pb_arc){0, 1, 1}, 1, NULL, &graph, NULL), PB_OK);
    expect_refusal(terrain, path_options(PB_ALGORITHM_BFS), "bfs can't be used: ");
    expect_refusal(terrain, path_options(PB_ALGORITHM_JPS), "jps can't be used: ");
    expect_refusal(terrain, path_options((pb_algorithm)99), "no algorithm number 99");
    pb_solver_options options = path_options(PB_ALGORITHM_DIJKSTRA);
    options.heuristic_weight = 2;
    expect_refusal(terrain, options, "dijkstra takes no heuristic weight");
    options.heuristic_weight = NAN;
    expect_refusal(terrain, options, "1 or more");
    options.heuristic_weight = 1;
    options.smooth = true;
    expect_refusal(graph, options, "smoothing can't be used");
    options.nearest = true;
    expect_refusal(graph, options, "no coordinates");
    pb_map_destroy(terrain);
    pb_map_destroy(graph);
}

Test(solver, auto_chooses_by_the_first_batch_and_keeps_to_it) {
    enum { COUNT = 5000 };
    static pb_query queries[COUNT];
    static pb_answer answers[COUNT];
    pb_map *map = scattered_map(1, 40, 1);
    fill_queries(1, map, queries, COUNT);
    pb_solver *few = make_solver(engine, map, NULL, NULL),
              *many = make_solver(engine, map, NULL, NULL);
    cr_assert_eq(pb_solve(few, NULL, 0, NULL, NULL), PB_OK);
    cr_expect_eq(info_of(few).algorithm, PB_ALGORITHM_AUTO);
    solve_one(few, 0, 1);
    pb_algorithm chosen = info_of(few).algorithm;
    cr_assert_eq(pb_solve(few, queries, COUNT, answers, NULL), PB_OK);
    cr_assert_eq(pb_solve(many, queries, COUNT, answers, NULL), PB_OK);
    cr_expect_eq(info_of(few).algorithm, chosen);
    cr_expect(chosen == PB_ALGORITHM_JPS || chosen == PB_ALGORITHM_ASTAR);
    cr_expect_eq(info_of(many).algorithm, PB_ALGORITHM_JPS_PLUS);
    pb_solver_destroy(few);
    pb_solver_destroy(many);
    pb_map_destroy(map);
}

Test(solver, a_budget_is_kept_exactly_also_across_goals) {
    pb_map *map = drawn_map("..#....\n..#.#..\n....#..\n.#..#.#\n", NULL);
    const pb_site goals[] = {26, 20, 6};
    pb_goals_query query = {0, 3, goals};
    for (pb_algorithm algorithm = 1; pb_algorithm_name(algorithm); algorithm++) {
        if (pb_algorithm_refusal(algorithm, map))
            continue;
        pb_solver_options options = path_options(algorithm);
        options.effort = true;
        uint64_t needed = 0;
        for (int round = 0; round < 3; round++) {
            options.max_expansions = round == 2 ? needed - 1 : needed;
            pb_solver *solver = make_solver(engine, map, NULL, &options);
            pb_answer answer;
            cr_assert_eq(pb_solve_goals(solver, &query, 1, &answer, NULL), PB_OK);
            cr_expect_eq(answer.outcome, round == 2 ? PB_OVER_BUDGET : PB_FOUND, "%d", algorithm);
            cr_expect_eq(pb_solver_path(solver, 0) == NULL, round == 2);
            cr_expect_gt(detail_of(solver, 0).seconds, 0);
            needed = detail_of(solver, 0).expansions;
            cr_expect(round == 0 || needed <= options.max_expansions);
            pb_solver_destroy(solver);
        }
    }
    pb_map_destroy(map);
}

Test(solver, a_trace_marks_what_was_expanded) {
    pb_map *map = drawn_map("......\n", NULL);
    pb_solver_options options = path_options(PB_ALGORITHM_ASTAR);
    pb_solver *solver = make_solver(engine, map, NULL, &options);
    uint8_t visited[6] = {9, 9, 9, 9, 9, 9};
    pb_answer answer;
    pb_goals_query query = {1, 1, &(pb_site){4}};
    cr_assert_eq(pb_solve_traced(solver, &query, &answer, visited, NULL), PB_OK);
    cr_expect_arr_eq(visited, "\0\1\1\1", 4);
    cr_expect_eq(visited[5], 0);
    cr_expect_eq(answer.length, 4);
    query.goal_count = 0;
    cr_expect_eq(pb_solve_goals(solver, &query, 1, &answer, NULL), PB_ERR_ARGUMENT);
    cr_expect_null(pb_solver_path(solver, 0));
    pb_solver_destroy(solver);
    pb_map_destroy(map);
}

Test(solver, an_update_serves_the_edited_map_or_keeps_the_old) {
    for (pb_algorithm algorithm = 0; pb_algorithm_name(algorithm); algorithm++) {
        pb_map *open = drawn_map("....\n####\n", NULL), *walled = drawn_map("..#.\n####\n", NULL);
        pb_map *muddy = drawn_map(".33.\n####\n", NULL),
               *other = drawn_map("..\n..\n..\n..\n", NULL);
        pb_solver_options options = path_options(algorithm);
        if (!pb_algorithm_refusal(algorithm, open)) {
            pb_solver *solver = make_solver(engine, open, NULL, &options);
            cr_expect_eq(solve_one(solver, 0, 3).cost, 3);
            cr_expect_eq(pb_solver_update(solver, other, NULL), PB_ERR_ARGUMENT);
            cr_assert_eq(pb_solver_update(solver, walled, NULL), PB_OK);
            pb_map_destroy(open);
            open = NULL;
            cr_expect_eq(solve_one(solver, 0, 3).outcome, PB_NO_PATH);
            bool refused = pb_algorithm_refusal(algorithm, muddy);
            cr_expect_eq(pb_solver_update(solver, muddy, NULL), refused ? PB_ERR_ARGUMENT : PB_OK);
            cr_expect_eq(solve_one(solver, 0, 1).cost, refused ? 1 : 2);
            cr_expect_eq(info_of(solver).blocks_rebuilt > 0, algorithm == PB_ALGORITHM_BHPA);
            pb_solver_destroy(solver);
        }
        pb_map_destroy(open);
        pb_map_destroy(walled);
        pb_map_destroy(muddy);
        pb_map_destroy(other);
    }
}

Test(solver, a_memory_limit_means_fewer_workers_or_an_error) {
    enum { COUNT = 16 };
    pb_map *map = scattered_map(3, 200, 2);
    pb_query queries[COUNT];
    pb_answer answers[COUNT];
    fill_queries(3, map, queries, COUNT);
    pb_solver_options options = path_options(PB_ALGORITHM_ASTAR);
    for (size_t limit = 3 << 20; limit > 100000; limit /= 10) {
        pb_engine *limited = make_limited_engine(8, PB_ISA_AUTO, limit);
        pb_solver *solver = make_solver(limited, map, NULL, &options);
        bool fits = limit > 1 << 20;
        cr_expect_eq(pb_solve(solver, queries, COUNT, answers, NULL), fits ? PB_OK : PB_ERR_MEMORY);
        pb_solver_info info = info_of(solver);
        cr_expect(!fits || (info.workers > 1 && info.workers < 8 && info.memory_bytes <= limit));
        pb_solver_destroy(solver);
        pb_engine_destroy(limited);
    }
    pb_map_destroy(map);
}

Test(solver, it_is_usable_after_a_cancellation) {
    pb_map *map = drawn_map("....\n", NULL);
    pb_solver *solver = make_solver(engine, map, NULL, NULL);
    for (int round = 0; round < 2; round++) { /* before it has prepared, and after */
        pb_answer answer;
        pb_engine_cancel(engine);
        cr_expect_eq(pb_solve(solver, &(pb_query){0, 3}, 1, &answer, NULL), PB_ERR_CANCELLED);
        pb_engine_resume(engine);
        cr_expect_eq(solve_one(solver, 0, 3).cost, 3);
    }
    pb_solver_destroy(solver);
    pb_map_destroy(map);
}

Test(solver, table_paths_of_any_length_are_whole) {
    enum { NODES = 40000, COUNT = 150 }; /* past the widest stride, and the store's first segment */
    static double costs[NODES];
    pb_query queries[COUNT];
    pb_answer answers[COUNT];
    for (size_t i = 0; i < NODES; i++)
        costs[i] = 1;
    for (pb_site i = 0; i < COUNT; i++)
        queries[i] = (pb_query){i, i % 2 ? 2 * i : NODES - 1 - 50 * i};
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(NODES, 1, costs, NULL, &map, NULL), PB_OK);
    baked table = bake_on(engine, map, false);
    pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
    pb_solver *solver = make_solver(engine, NULL, &table.table, &options);
    cr_assert_eq(pb_solve(solver, queries, COUNT, answers, NULL), PB_OK);
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const pb_site *path = pb_solver_path(solver, i);
        wrong += answers[i].length != queries[i].to - queries[i].from + 1;
        for (uint32_t step = 0; step < answers[i].length; step++)
            wrong += path[step] != queries[i].from + step;
    }
    cr_expect_eq(wrong, 0);
    cr_expect(info_of(solver).uses_table);
    cr_expect_eq(pb_solver_update(solver, map, NULL), PB_ERR_ARGUMENT);
    pb_solver_destroy(solver);
    baked_free(&table);
    pb_map_destroy(map);
}

Test(solver, the_search_decides_where_reach_is_too_large_to_keep) {
    enum { SIDE = 64, NODES = SIDE * SIDE };
    static pb_arc arcs[2 * NODES];
    size_t count = 0;
    for (pb_site site = 0; site < NODES; site++) { /* east and south only */
        if (site % SIDE + 1 < SIDE)
            arcs[count++] = (pb_arc){site, site + 1, 1};
        if (site + SIDE < NODES)
            arcs[count++] = (pb_arc){site, site + SIDE, 1};
    }
    pb_map *map;
    pb_survey survey;
    cr_assert_eq(pb_map_from_arcs(NODES, arcs, count, NULL, &map, NULL), PB_OK);
    cr_assert_eq(pb_survey_make(map, false, &survey, NULL), PB_OK);
    cr_assert_not(survey.knows_reach);
    pb_survey_free(&survey);
    pb_solver *solver = make_solver(engine, map, NULL, NULL);
    cr_expect_eq(solve_one(solver, 0, NODES - 1).cost, 2 * (SIDE - 1));
    cr_expect_eq(solve_one(solver, 1, SIDE).outcome, PB_NO_PATH);
    cr_expect_eq(solve_one(solver, SIDE, 1).outcome, PB_NO_PATH);
    pb_solver_destroy(solver);
    pb_map_destroy(map);
}
