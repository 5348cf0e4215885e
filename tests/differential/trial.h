/* One random map with its queries and the verifier's answers, and the checks that are run on it. */
#ifndef TESTS_DIFFERENTIAL_TRIAL_H
#define TESTS_DIFFERENTIAL_TRIAL_H

#include <pathbake/solver.h>

#include "base/error.h"
#include "search/verifier.h"
#include "support/random.h"
#include "support/sample_map.h"

/* The queries lead from each start to each goal. Ends may be blocked, and may repeat. */
enum { STARTS = 24, GOALS = 12, QUERIES = STARTS * GOALS };

typedef struct trial {
    uint64_t seed, random;
    const char *description; /* of the map */
    const pb_map *map;
    pb_verifier *verifier;
    pb_site starts[STARTS], goals[GOALS];
    pb_query queries[QUERIES]; /* query i has goal i % GOALS */
    pb_weight *weights[GOALS]; /* to each goal, by site */
    const char *subject;       /* what is being checked... */
    pb_engine *engine;         /* ...and on what */
    pb_error error;
} trial;

/* Names what is checked next, and draws its instruction set and thread count. */
void begin_subject(trial *t, const char *subject);

/* Says what went wrong and how to repeat it, and exits. */
PB_PRINTF(2) _Noreturn void fail(const trial *t, const char *format, ...);

/* Fails with the trial's error unless the status is PB_OK. */
void expect_ok(const trial *t, pb_status status);

void *allocate(size_t count, size_t size); /* zeroed, and never NULL */

double true_cost(const trial *t, pb_site from, size_t goal);
pb_outcome true_outcome(const trial *t, pb_site from, size_t goal);

/* Asks a solver every query, from the table unless that is NULL. */
void check_solver(trial *t, pb_algorithm algorithm, const pb_table *table);

/* The sample's grid with a turn cost, or NULL if it would be too large or can't have one. */
pb_map *with_headings(trial *t, sample_map *sample);
pb_site perhaps_any_heading(trial *t, pb_site site);

/* Holds the verifier's weights to the rules of turning, as worked out from the sample itself. */
void check_headings(trial *t, const sample_map *sample);

void check_searches(trial *t);
void check_floods(trial *t);
void check_matrices(trial *t);
void check_tables(trial *t);
void check_measures(trial *t, const sample_map *sample);

#endif
