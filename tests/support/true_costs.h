/* What a flood should give, from one run of the verifier for each seed. */
#ifndef TESTS_SUPPORT_TRUE_COSTS_H
#define TESTS_SUPPORT_TRUE_COSTS_H

#include <pathbake/flood.h>

/* The caller frees the costs, by site. A blocked seed counts for nothing. Aborts rather than fail.
 */
double *true_costs(const pb_map *map, const pb_seed *seeds, size_t seed_count,
                   pb_flood_direction direction);

/* Whether two costs are the same infinity, or within 2e-6 of their size and `slack`. */
bool costs_agree(double a, double b, double slack);

/* PB_NO_SITE if the map has none. */
pb_site random_open_site(const pb_map *map, uint64_t *random);

/* A started flood that has not run. */
pb_flood *started_flood(const pb_map *map, const pb_seed *seeds, size_t seed_count,
                        pb_flood_direction direction, double max_cost);

#endif
