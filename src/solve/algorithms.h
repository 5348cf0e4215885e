/* The algorithms that a solver can run, and the choice among them. */
#ifndef PB_SOLVE_ALGORITHMS_H
#define PB_SOLVE_ALGORITHMS_H

#include <pathbake/solver.h>

#include "search/method.h"

/* NULL for `auto`, and past the last. */
const pb_method *pb_algorithm_method(pb_algorithm algorithm);

/* Sets the rule and heuristic of a guided algorithm. */
void pb_algorithm_guide(pb_algorithm algorithm, pb_trek_options *options);

typedef struct pb_query_volume {
    uint64_t queries; /* 0 while it is unknown */
    uint64_t goals;   /* of all the queries together */
    size_t max_memory;
} pb_query_volume;

/* The queries that lead to one goal. */
typedef struct pb_common_goal {
    pb_site site;
    uint32_t queries;
    double span; /* the sum of their distances, in units of a typical query's */
    double area; /* the sum of those distances' squares, as a search covers an area */
} pb_common_goal;

void pb_common_goal_add(pb_common_goal *goal, const pb_layout *layout, pb_site from);

/* The goals of the queries in hand that a flood could answer. */
typedef struct pb_demand {
    const pb_common_goal *goals;
    uint32_t goal_count;
    uint32_t parts;   /* batches that they may be cut into, each with floods of its own */
    uint64_t queries; /* in hand, whatever their goals */
    bool paths;
} pb_demand;

/* Expected nanoseconds. */
typedef struct pb_rates {
    double search, walk; /* for a typical query */
    double flood, first_flood;
} pb_rates;

bool pb_flood_pays(const pb_rates *rates, const pb_demand *demand, const pb_common_goal *goal);

/* The time saved by flooding each goal where that pays; 0 if it is no gain in all. */
double pb_flooding_saves(const pb_rates *rates, const pb_demand *demand);

/* The exact algorithm expected to prepare for the map and do the work soonest, if floods take their
 * part of work like `demand`, which may be NULL. Sets that algorithm's rates. It looks at nothing
 * else, such as threads or the clock, since the choice shows in the paths. */
pb_algorithm pb_choose_algorithm(const pb_map *map, const pb_query_volume *work,
                                 const pb_demand *demand, pb_rates *rates);

/* Whether it is one of those that an influence field guides, which are not exact. */
bool pb_algorithm_is_guided(pb_algorithm algorithm);

#endif
