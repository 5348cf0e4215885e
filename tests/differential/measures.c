/* Holds the verifier's weights on a measured grid to the oracle's, which knows only the rules. */
#include <math.h>
#include <stdlib.h>

#include "differential/trial.h"
#include "support/oracle.h"
#include "support/true_costs.h"

enum { CHECKED_STARTS = 3 };

void check_measures(trial *t, const sample_map *sample) {
    oracle truth = oracle_make(sample);
    double *costs = allocate(truth.sites, sizeof *costs);
    for (size_t start = 0; start < CHECKED_STARTS; start++) {
        pb_site from = t->starts[start];
        oracle_costs(&truth, from, costs);
        for (size_t goal = 0; goal < GOALS; goal++) {
            double cost = true_cost(t, from, goal), wanted = costs[t->goals[goal]];
            if (!costs_agree(cost, wanted, 1e6 * t->map->move_error * t->map->nodes))
                fail(t, "from site %u to %u: %.17g, but the rules give %.17g", from, t->goals[goal],
                     cost, wanted);
        }
    }
    free(costs);
    oracle_free(&truth);
}
