/* Shortest paths in doubles, worked out from what a sample map was made of. It shares no code with
 * the library, so it checks the rules of movement and the integer scale themselves. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "support/sample_map.h"

typedef struct oracle {
    uint32_t sites;
    bool *open;    /* by site: whether the agent fits */
    pb_arc *moves; /* by tail; loops and repeats are left in */
    size_t move_count;
    size_t *first_move; /* by site, and one more */
} oracle;

/* Aborts rather than fail. */
oracle oracle_make(const sample_map *sample);
void oracle_free(oracle *truth);

/* Sets each site's cost from `from`, or infinity. It takes quadratic time. */
void oracle_costs(const oracle *truth, pb_site from, double *costs);

#endif
