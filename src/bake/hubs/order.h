/* Ranks the nodes a batch at a time, by how many sampled paths each would cover. */
#ifndef PB_BAKE_HUBS_ORDER_H
#define PB_BAKE_HUBS_ORDER_H

#include "bake/hubs/search.h"

enum { PB_MOST_FORESTS = 128 };

/* The sampled trees of one task, parents first. */
typedef struct pb_hub_forest {
    struct pb_hub_twig *twigs;
    size_t count, capacity;
} pb_hub_forest;

/* What one batch leaves for the next. It starts as all zero. */
typedef struct pb_hub_sampling {
    uint64_t random;
    double tree_size; /* the mean that is expected of a search from a node without a rank */
    pb_hub_forest forests[PB_MOST_FORESTS]; /* only their room is of use again */
} pb_hub_sampling;

/* Ranks at least one more node. All that have a rank must be in the labels. */
pb_status pb_rank_hubs(pb_worker *worker, pb_hub_work *work, pb_hub_sampling *sampling);

void pb_hub_sampling_free(pb_hub_sampling *sampling);

#endif
