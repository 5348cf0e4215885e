#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/states.h>
#include <stdlib.h>
#include <string.h>

#include "search/states/search.h"
#include "search/verifier.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"

enum { QUERIES = 12, SIDE = 14 };

static pb_state_options options_for(pb_successors_fn successors, pb_is_goal_fn is_goal,
                                    pb_estimate_fn heuristic) {
    pb_state_options options;
    pb_state_options_default(&options, sizeof options);
    options.state_size = sizeof(uint32_t);
    options.successors = successors;
    options.is_goal = is_goal;
    options.heuristic = heuristic;
    return options;
}

static pb_state_solver *make_solver(pb_engine *engine, const pb_state_options *options) {
    pb_state_solver *solver;
    pb_error error;
    cr_assert_eq(pb_state_solver_create(engine, options, &solver, &error), PB_OK, "%s",
                 error.message);
    return solver;
}

static pb_state_path path_of(const pb_state_solver *solver, size_t index) {
    pb_state_path path = {.size = sizeof path};
    if (!pb_state_solver_path(solver, index, &path))
        cr_assert_fail("no query %zu", index);
    return path;
}

/* A map's sites as states. */
typedef struct trip {
    const pb_map *map;
    pb_site from, to;
    pb_weight rest[SIDE * SIDE];
} trip;

static pb_status trip_moves(const void *state, pb_successors *out, void *context) {
    const pb_map *map = ((const trip *)context)->map;
    for (pb_move_cursor move = pb_moves_from(map, *(const pb_site *)state);
         pb_next_move(map, &move);)
        pb_add_successor(out, &move.to, (double)move.weight, move.to);
    return PB_OK;
}

static bool trip_ends(const void *state, void *context) {
    return *(const pb_site *)state == ((const trip *)context)->to;
}

/* Admissible, and as inconsistent as can be: perfect at some sites, and 0 at the rest. */
static double trip_estimate(const void *state, void *context) {
    uint64_t random = *(const pb_site *)state;
    pb_weight rest = ((const trip *)context)->rest[random];
    return random_chance(&random, 50) ? 0 : rest == PB_WEIGHT_FAR ? INFINITY : (double)rest;
}

static bool trip_is_right(const pb_verifier *verifier, const trip *asked, pb_answer answer,
                          pb_state_path path, double weight) {
    pb_weight best = asked->rest[asked->from];
    if (best == PB_WEIGHT_FAR)
        return answer.outcome == PB_NO_PATH && isinf(answer.cost) && !path.states && !path.length;
    const pb_site *sites = path.states;
    for (uint32_t i = 0; i + 1 < path.length; i++)
        if (path.actions[i] != sites[i + 1] ||
            path.costs[i] != (double)pb_verifier_step(verifier, sites[i], sites[i + 1]))
            return false;
    return answer.outcome == PB_FOUND && answer.cost <= weight * (double)best &&
           pb_verifier_check_path(verifier, asked->from, asked->to, sites, answer.length,
                                  (pb_weight)answer.cost) == PB_PATH_RIGHT;
}

static void check_trips(pb_state_solver *solvers[2], const sample_map *sample, uint64_t random,
                        double weight) {
    static trip trips[QUERIES];
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(sample->map, &verifier, NULL), PB_OK);
    pb_state_query queries[QUERIES];
    size_t count = 0;
    for (size_t i = 0; i < QUERIES; i++) {
        trip *next = &trips[count];
        next->map = sample->map;
        next->from = random_below(&random, sample->sites);
        next->to = random_below(&random, sample->sites);
        pb_weight scratch[SIDE * SIDE + 1];
        pb_verifier_flood(verifier, next->to, true, next->rest, scratch);
        if (pb_map_is_open(sample->map, next->to))
            queries[count++] = (pb_state_query){&next->from, next};
    }
    pb_answer answers[2][QUERIES];
    for (size_t s = 0; s < 2; s++)
        cr_assert_eq(pb_solve_states(solvers[s], queries, count, answers[s], NULL), PB_OK);
    for (size_t i = 0; i < count; i++) {
        pb_state_path one = path_of(solvers[0], i), other = path_of(solvers[1], i);
        if (!trip_is_right(verifier, &trips[i], answers[0][i], one, weight))
            cr_assert_fail("%s: query %zu is wrong", sample->description, i);
        if (one.expansions != other.expansions || one.length != other.length ||
            answers[0][i].cost != answers[1][i].cost ||
            (one.length && memcmp(one.states, other.states, one.length * sizeof(pb_site)) != 0))
            cr_assert_fail("%s: query %zu depends on the threads", sample->description, i);
    }
    pb_verifier_destroy(verifier);
}

Test(states, agree_with_the_verifier_at_any_thread_count) {
    pb_engine *engines[] = {make_engine(1, PB_ISA_AUTO), make_engine(3, PB_ISA_AUTO)};
    for (uint64_t variant = 0; variant < 3; variant++) {
        pb_state_options options =
            options_for(trip_moves, trip_ends, variant ? trip_estimate : NULL);
        options.heuristic_weight = variant == 2 ? 1.5 : 1;
        pb_state_solver *solvers[] = {make_solver(engines[0], &options),
                                      make_solver(engines[1], &options)};
        for (uint64_t seed = 100 * variant; seed < 100 * (variant + 1); seed++) {
            sample_map *sample = sample_map_random(seed, SIDE);
            check_trips(solvers, sample, seed, options.heuristic_weight);
            sample_map_destroy(sample);
        }
        pb_state_solver_destroy(solvers[0]);
        pb_state_solver_destroy(solvers[1]);
    }
    pb_engine_destroy(engines[0]);
    pb_engine_destroy(engines[1]);
}

/* Counting up without end. */
typedef struct ladder {
    uint32_t top;
    double cost, estimate;
    pb_status status;
    pb_engine *to_cancel;
} ladder;

static pb_status climb(const void *state, pb_successors *out, void *context) {
    const ladder *rules = context;
    uint32_t next = *(const uint32_t *)state + 1;
    pb_add_successor(out, &next, rules->cost, 7);
    if (rules->to_cancel && next == 1000)
        pb_engine_cancel(rules->to_cancel);
    return rules->status;
}

static bool is_top(const void *state, void *context) {
    return *(const uint32_t *)state == ((const ladder *)context)->top;
}

static double ladder_estimate(const void *state, void *context) {
    (void)state;
    return ((const ladder *)context)->estimate;
}

static struct {
    pb_engine *engine;
    pb_state_solver *solver;
    pb_answer answers[QUERIES];
    pb_error error;
} rig;

static void set_up(size_t max_memory, uint64_t max_expansions) {
    pb_engine_options engine;
    pb_engine_options_default(&engine, sizeof engine);
    engine.threads = 4;
    engine.max_memory = max_memory;
    cr_assert_eq(pb_engine_create(&engine, &rig.engine, NULL), PB_OK);
    pb_state_options options = options_for(climb, is_top, ladder_estimate);
    options.max_expansions = max_expansions;
    rig.solver = make_solver(rig.engine, &options);
}

static void tear_down(void) {
    pb_state_solver_destroy(rig.solver);
    pb_engine_destroy(rig.engine);
}

/* Queries 5 and 9 climb `odd`, and the others two rungs. */
static pb_status climb_all(ladder odd) {
    static const uint32_t ground = 0;
    ladder plain = {.top = 2, .cost = 1};
    pb_state_query queries[QUERIES];
    for (size_t i = 0; i < QUERIES; i++)
        queries[i] = (pb_state_query){&ground, i == 5 || i == 9 ? &odd : &plain};
    return pb_solve_states(rig.solver, queries, QUERIES, rig.answers, &rig.error);
}

static void assert_fails(ladder odd, pb_status status, const char *message) {
    cr_assert_eq(climb_all(odd), status, "%s", message);
    cr_assert(strstr(rig.error.message, message), "%s", rig.error.message);
    cr_assert_not(pb_state_solver_path(rig.solver, 0, NULL));
}

Test(states, name_the_first_bad_query_and_stay_usable, .fini = tear_down) {
    set_up(0, 0);
    assert_fails((ladder){3, -1}, PB_ERR_ARGUMENT, "query 5: a cost must be 0 or more");
    assert_fails((ladder){3, NAN}, PB_ERR_ARGUMENT, "action 7 is NaN");
    assert_fails((ladder){3, 1, -1}, PB_ERR_ARGUMENT, "query 5: the heuristic");
    assert_fails((ladder){3, 1, NAN}, PB_ERR_ARGUMENT, "gave NaN");
    assert_fails((ladder){3, 1e308}, PB_ERR_LIMIT, "too large for a double");
    assert_fails((ladder){3, 1, 0, PB_ERR_SYSTEM}, PB_ERR_SYSTEM, "query 5: the successors");
    cr_assert_eq(climb_all((ladder){3, INFINITY}), PB_OK);
    cr_assert_eq(rig.answers[5].outcome, PB_NO_PATH);
    cr_assert_eq(rig.answers[6].cost, 2);
    pb_state_query nowhere = {0};
    cr_assert_eq(pb_solve_states(rig.solver, &nowhere, 1, rig.answers, NULL), PB_ERR_ARGUMENT);
}

Test(states, refuse_bad_options, .fini = tear_down) {
    set_up(0, 0);
    pb_state_options bad[6];
    for (size_t i = 0; i < 6; i++)
        bad[i] = options_for(climb, is_top, NULL);
    bad[0].size = 0;
    bad[1].state_size = 0;
    bad[2].successors = NULL;
    bad[3].is_goal = NULL;
    bad[4].heuristic_weight = 0.5;
    bad[5].heuristic_weight = NAN;
    for (size_t i = 0; i < 6; i++) {
        pb_state_solver *solver = rig.solver;
        cr_assert_eq(pb_state_solver_create(rig.engine, &bad[i], &solver, NULL), PB_ERR_ARGUMENT);
        cr_assert_null(solver);
    }
}

Test(states, keep_to_their_budget, .fini = tear_down) {
    set_up(0, 50);
    cr_assert_eq(climb_all((ladder){50, 1}), PB_OK);
    cr_assert_eq(rig.answers[5].length, 51);
    cr_assert_eq(climb_all((ladder){51, 1}), PB_OK);
    cr_assert_eq(rig.answers[5].outcome, PB_OVER_BUDGET);
    cr_assert_eq(path_of(rig.solver, 5).expansions, 50);
    cr_assert_null(path_of(rig.solver, 5).states);
}

Test(states, give_a_large_search_the_whole_memory_limit, .fini = tear_down) {
    enum { LIMIT = 1 << 20 };
    set_up(LIMIT, 0);
    cr_assert_eq(climb_all((ladder){6000, 1}), PB_OK); /* too many for a quarter */
    cr_assert_eq(rig.answers[9].cost, 6000);
    cr_assert_eq(rig.answers[11].cost, 2);
    assert_fails((ladder){UINT32_MAX, 1}, PB_ERR_MEMORY, "query 5: out of memory");
    cr_assert_leq(pb_state_solver_bytes(rig.solver), LIMIT);
}

Test(states, stop_when_cancelled, .fini = tear_down) {
    set_up(0, 0);
    cr_assert_eq(climb_all((ladder){UINT32_MAX, 1, .to_cancel = rig.engine}), PB_ERR_CANCELLED);
    pb_engine_resume(rig.engine);
    cr_assert_eq(climb_all((ladder){0, 1}), PB_OK);
    cr_assert(rig.answers[5].cost == 0 && rig.answers[5].length == 1);
}

Test(states, do_not_grow_once_warm, .fini = tear_down) {
    set_up(0, 0);
    cr_assert_eq(climb_all((ladder){5000, 1}), PB_OK);
    size_t bytes = pb_state_solver_bytes(rig.solver);
    for (int round = 0; round < 20; round++) {
        cr_assert_eq(climb_all((ladder){5000, 1}), PB_OK);
        cr_assert_eq(pb_state_solver_bytes(rig.solver), bytes);
    }
}
