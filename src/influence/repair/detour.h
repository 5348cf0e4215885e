/* The short searches of a path's repair: A* between two sites, shunning those that repel. */
#ifndef PB_INFLUENCE_REPAIR_DETOUR_H
#define PB_INFLUENCE_REPAIR_DETOUR_H

#include "base/heap.h"
#include "base/list.h"
#include "search/heuristic.h"

typedef struct pb_detour_node {
    pb_weight weight;
    pb_site parent;
    uint32_t stamp; /* the search's number while the node is open, plus 1 once closed */
} pb_detour_node;

/* Its owner sets the first group, and frees `open` and `path`. */
typedef struct pb_detour {
    pb_heuristic heuristic; /* with the map */
    pb_detour_node *nodes;  /* by site; zero at first */
    const double *field;    /* or NULL */
    double threshold;
    double repulsion; /* weight for each unit of the field */
    bool *excused;    /* by site: it does not repel, whatever the field */
    uint8_t *visited; /* or NULL */

    uint64_t expansions; /* summed over the searches */
    uint32_t stamp;
    pb_heap open;
    pb_list path; /* the last one found, from its end back to its start */
} pb_detour;

static inline bool pb_detour_repels(const pb_detour *detour, pb_site site) {
    return detour->field && detour->field[site] >= detour->threshold && !detour->excused[site];
}

/* A weight with one more move, and the repulsion where that ends. It stops at PB_WEIGHT_FAR. */
pb_weight pb_detour_extend(const pb_detour *detour, pb_weight so_far, pb_weight move, pb_site to);

/* Sets *outcome to PB_FOUND, PB_NO_PATH or PB_OVER_BUDGET. Returns PB_ERR_MEMORY. */
pb_status pb_detour_search(pb_detour *detour, pb_query ends, uint64_t budget, pb_outcome *outcome);

#endif
