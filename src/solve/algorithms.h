/* The algorithms that a solver can run, and the choice among them. */
#ifndef PB_SOLVE_ALGORITHMS_H
#define PB_SOLVE_ALGORITHMS_H

#include <pathbake/solver.h>

#include "search/method.h"

/* NULL for `auto`, and past the last. */
const pb_method *pb_algorithm_method(pb_algorithm algorithm);

typedef struct pb_workload {
    uint64_t queries; /* 0 while it is unknown */
    uint64_t goals;   /* of all the queries together */
    size_t max_memory;
} pb_workload;

/* The exact algorithm expected to prepare for the map and do the work soonest. It
 * looks at nothing else, such as threads or the clock, since the choice shows in the paths. */
pb_algorithm pb_choose_algorithm(const pb_map *map, const pb_workload *work);

#endif
