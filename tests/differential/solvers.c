/* Point-to-point answers and their paths: in a batch, one at a time, and to several goals. */
#include <math.h>

#include "differential/trial.h"
#include "solve/algorithms.h"

enum { SINGLES = 12, GOALS_AT_ONCE = 3 };

/* Checks the last batch's answer `index`. */
static void check_answer(const trial *t, const pb_solver *solver, size_t index, pb_answer answer,
                         pb_site from, size_t goal) {
    pb_site to = t->goals[goal];
    if (answer.outcome != true_outcome(t, from, goal) || answer.cost != true_cost(t, from, goal))
        fail(t, "from site %u to %u: %s at %.17g, not %s at %.17g", from, to,
             pb_outcome_name(answer.outcome), answer.cost,
             pb_outcome_name(true_outcome(t, from, goal)), true_cost(t, from, goal));
    if (answer.outcome == PB_FOUND &&
        pb_verifier_check_path(t->verifier, from, to, pb_solver_path(solver, index), answer.length,
                               t->weights[goal][from]) != PB_PATH_RIGHT)
        fail(t, "from site %u to %u: the path is wrong", from, to);
}

static void check_nearest_goal(trial *t, pb_solver *solver, pb_site from) {
    size_t first = random_below(&t->random, GOALS - GOALS_AT_ONCE + 1);
    pb_goals_query query = {from, GOALS_AT_ONCE, t->goals + first};
    pb_answer answer;
    pb_answer_detail detail = {.size = sizeof detail};
    expect_ok(t, pb_solve_goals(solver, &query, 1, &answer, &t->error));
    double least = INFINITY;
    for (size_t goal = first; goal < first + GOALS_AT_ONCE; goal++)
        least = fmin(least, true_cost(t, from, goal));
    if (answer.cost != least || !pb_solver_detail(solver, 0, &detail))
        fail(t, "from site %u to several goals: %.17g, not %.17g", from, answer.cost, least);
    if (isfinite(least))
        check_answer(t, solver, 0, answer, from, first + detail.goal);
}

static pb_solver *new_solver(trial *t, pb_algorithm algorithm, const pb_table *table) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = algorithm;
    options.paths = true;
    pb_solver *solver;
    expect_ok(t, table ? pb_solver_from_table(t->engine, table, &options, &solver, &t->error)
                       : pb_solver_from_map(t->engine, t->map, &options, &solver, &t->error));
    return solver;
}

void check_solver(trial *t, pb_algorithm algorithm, const pb_table *table) {
    pb_answer answers[QUERIES];
    pb_solver *solver = new_solver(t, algorithm, table);
    expect_ok(t, pb_solve(solver, t->queries, QUERIES, answers, &t->error));
    for (size_t i = 0; i < QUERIES; i++)
        check_answer(t, solver, i, answers[i], t->queries[i].from, i % GOALS);
    if (algorithm == PB_ALGORITHM_AUTO) { /* it chooses by its first batch */
        pb_solver_destroy(solver);
        solver = new_solver(t, algorithm, table);
    }
    for (size_t single = 0; single < SINGLES; single++) {
        size_t i = random_below(&t->random, QUERIES);
        expect_ok(t, pb_solve(solver, &t->queries[i], 1, answers, &t->error));
        check_answer(t, solver, 0, answers[0], t->queries[i].from, i % GOALS);
        check_nearest_goal(t, solver, t->queries[i].from);
    }
    pb_solver_destroy(solver);
}

void check_searches(trial *t) {
    for (pb_algorithm algorithm = 0; pb_algorithm_name(algorithm); algorithm++) {
        if (pb_algorithm_is_guided(algorithm) || pb_algorithm_refusal(algorithm, t->map))
            continue;
        begin_subject(t, pb_algorithm_name(algorithm));
        check_solver(t, algorithm, NULL);
    }
}
