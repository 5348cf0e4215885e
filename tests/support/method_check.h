/* Checks a search method against the verifier. Every call asserts. */
#ifndef TESTS_SUPPORT_METHOD_CHECK_H
#define TESTS_SUPPORT_METHOD_CHECK_H

#include "search/method.h"
#include "support/sample_map.h"

/* Runs the method's `prepare` on an engine of so many threads. The caller releases the result. */
void *prepare_method(const pb_method *method, const pb_map *map, unsigned threads);

/* Runs `queries` seeded searches, with several goals and weights if the method takes them. Checks
 * each one's outcome, weight, path, budget and `visited`, and that a state with another history
 * gives the same result. */
void check_prepared_method(const pb_method *method, const void *shared, const pb_map *map,
                           uint64_t seed, uint32_t queries, const char *what);

/* Prepares, checks and releases. Returns false, having checked nothing, if the method refuses the
 * map. */
bool check_method(const pb_method *method, const sample_map *sample, uint64_t seed,
                  uint32_t queries);

#endif
