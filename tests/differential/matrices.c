/* Matrices by every method, with more rows than columns and with fewer. */
#include <pathbake/matrix.h>

#include "differential/trial.h"
#include "matrix/names.h"

enum { MAX_CUBIC_NODES = 400 };

static void check_matrix(trial *t, pb_matrix_method method, size_t rows) {
    pb_matrix_options options;
    pb_matrix_options_default(&options, sizeof options);
    options.method = method;
    options.sources = t->starts;
    options.source_count = rows;
    options.targets = t->goals;
    options.target_count = GOALS;
    double costs[STARTS][GOALS];
    begin_subject(t, pb_matrix_method_name(method));
    expect_ok(t, pb_matrix_fill(t->engine, t->map, &options, costs, sizeof costs, NULL, &t->error));
    for (size_t row = 0; row < rows; row++)
        for (size_t goal = 0; goal < GOALS; goal++)
            if (costs[row][goal] != true_cost(t, t->starts[row], goal))
                fail(t, "the matrix from site %u to %u: %.17g, not %.17g", t->starts[row],
                     t->goals[goal], costs[row][goal], true_cost(t, t->starts[row], goal));
}

void check_matrices(trial *t) {
    for (pb_matrix_method method = 0; pb_matrix_method_name(method); method++) {
        if (method == PB_MATRIX_FLOYD_WARSHALL && t->map->nodes > MAX_CUBIC_NODES)
            continue;
        check_matrix(t, method, STARTS);
        check_matrix(t, method, 1 + random_below(&t->random, GOALS));
    }
}
