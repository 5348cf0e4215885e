/* What `auto` means: the algorithm with the least expected time, preparation included. */
#include "solve/algorithms.h"

pb_algorithm pb_choose_algorithm(const pb_map *map, uint64_t queries) {
    if (queries >= 1000 && !pb_algorithm_refusal(PB_ALGORITHM_JPS_PLUS, map))
        return PB_ALGORITHM_JPS_PLUS;
    return pb_algorithm_refusal(PB_ALGORITHM_JPS, map) ? PB_ALGORITHM_ASTAR : PB_ALGORITHM_JPS;
}
