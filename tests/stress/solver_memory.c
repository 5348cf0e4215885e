/* Watches the solver's calls to the allocator: a batch that has been solved before must make none,
 * whoever steals what, and any of them may fail. */
#include <pathbake/bake.h>
#include <pathbake/solver.h>
#include <stdio.h>
#include <stdlib.h>

#include "stress/allocator.h"
#include "support/random.h"

enum { SIDE = 72, QUERIES = 48, THREADS = 4, REPEATS = 8 };

typedef struct subject {
    const pb_map *map;
    const pb_table *table; /* or NULL */
    pb_solver_options options;
} subject;

static pb_query queries[QUERIES];
static pb_answer answers[QUERIES];

static void require_of(bool condition, const subject *test, const char *what) {
    if (condition)
        return;
    const char *name = test && !test->table ? pb_algorithm_name(test->options.algorithm) : "table";
    fprintf(stderr, "%s: %s (allocation %ld)\n", test ? name : "set-up", what, (long)allocations);
    abort();
}

static pb_status make_and_solve(pb_engine *engine, const subject *test, size_t count,
                                pb_solver **solver) {
    pb_status status = test->table
                           ? pb_solver_from_table(engine, test->table, &test->options, solver, NULL)
                           : pb_solver_from_map(engine, test->map, &test->options, solver, NULL);
    return status == PB_OK ? pb_solve(*solver, queries, count, answers, NULL) : status;
}

/* Each repeat turns the queries round, so that other workers get them however the system
 * schedules. */
static void check_warm(pb_engine *engine, const subject *test) {
    pb_solver *solver;
    allocations = 0;
    require_of(make_and_solve(engine, test, QUERIES, &solver) == PB_OK, test,
               "the first batch failed");
    require_of(allocations > 0, test, "the allocator is not being watched");
    allocations = 0;
    for (size_t repeat = 1; repeat <= REPEATS; repeat++) {
        pb_query turned[QUERIES];
        for (size_t i = 0; i < QUERIES; i++)
            turned[i] = queries[(i + repeat * 7) % QUERIES];
        require_of(pb_solve(solver, turned, QUERIES, answers, NULL) == PB_OK, test,
                   "a repeat failed");
    }
    require_of(allocations == 0, test, "a warm batch allocated");
    pb_solver_destroy(solver);
}

/* Fails each allocation in turn. AddressSanitizer finds what then leaks. */
static void check_failures(pb_engine *engine, const subject *test, size_t count) {
    pb_solver *solver;
    require_of(make_and_solve(engine, test, count, &solver) == PB_OK, test,
               "the first batch failed");
    pb_solver_destroy(solver);
    double cost = answers[0].cost;
    for (long call = 1, reached = 1; reached; call += 1 + call / 32) {
        allocations = 0;
        failing_allocation = call;
        pb_status status = make_and_solve(engine, test, count, &solver);
        failing_allocation = 0;
        reached = allocations >= call;
        require_of(status == PB_OK || status == PB_ERR_MEMORY, test,
                   "a failure had another status");
        if (solver)
            require_of(pb_solve(solver, queries, count, answers, NULL) == PB_OK &&
                           answers[0].cost == cost,
                       test, "a failure left the solver unusable");
        pb_solver_destroy(solver);
    }
}

static pb_engine *start_engine(unsigned threads) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = threads;
    pb_engine *engine;
    require_of(pb_engine_create(&options, &engine, NULL) == PB_OK, NULL, "no engine");
    return engine;
}

static pb_map *make_map(pb_moves moves) {
    static double costs[SIDE * SIDE];
    uint64_t random = 1;
    for (size_t i = 0; i < SIDE * SIDE; i++)
        costs[i] = !random_chance(&random, 20);
    for (size_t i = 0; i < QUERIES; i++) {
        queries[i].from = random_below(&random, SIDE * SIDE);
        queries[i].to = random_below(&random, SIDE * SIDE);
        costs[queries[i].from] = 1;
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    pb_map *map;
    require_of(pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL) == PB_OK, NULL, "no map");
    return map;
}

/* Sends all queries to three goals, on terrain where searching is slow. */
static void check_floods(pb_engine *team, pb_engine *alone) {
    static double costs[SIDE * SIDE];
    for (size_t i = 0; i < SIDE * SIDE; i++)
        costs[i] = (double)(1 + i * i % 7);
    for (size_t i = 3; i < QUERIES; i++)
        queries[i].to = queries[i % 3].to;
    pb_map *map;
    require_of(pb_map_from_costs(SIDE, SIDE, costs, NULL, &map, NULL) == PB_OK, NULL, "no map");
    subject test = {.map = map};
    pb_solver_options_default(&test.options, sizeof test.options);
    test.options.paths = true;
    pb_solver *solver;
    pb_solver_info info = {.size = sizeof info};
    require_of(make_and_solve(team, &test, QUERIES, &solver) == PB_OK, &test, "the batch failed");
    pb_solver_describe(solver, &info);
    require_of(info.floods == 3, &test, "the goals were not flooded");
    pb_solver_destroy(solver);
    check_warm(team, &test);
    check_failures(alone, &test, QUERIES);
    pb_map_destroy(map);
}

int main(void) {
    pb_engine *team = start_engine(THREADS), *alone = start_engine(1);
    pb_map *eight = make_map(PB_MOVES_8), *four = make_map(PB_MOVES_4);
    void *bytes;
    size_t size;
    pb_table table;
    require_of(pb_bake_memory(team, eight, NULL, &bytes, &size, NULL, NULL) == PB_OK &&
                   pb_table_open_memory(&table, bytes, size, 0, NULL) == PB_OK,
               NULL, "no table");
    for (pb_algorithm algorithm = 0; pb_algorithm_name(algorithm); algorithm++) {
        subject test = {.map = pb_algorithm_refusal(algorithm, eight) ? four : eight,
                        .table = algorithm == PB_ALGORITHM_AUTO ? &table : NULL};
        pb_solver_options_default(&test.options, sizeof test.options);
        test.options.algorithm = algorithm;
        test.options.paths = test.options.nearest = true;
        test.options.smooth = test.map == eight;
        check_warm(team, &test);
        check_failures(alone, &test, 1);
    }
    check_floods(team, alone);
    pb_bake_free(bytes);
    pb_map_destroy(eight);
    pb_map_destroy(four);
    pb_engine_destroy(team);
    pb_engine_destroy(alone);
    return 0;
}
