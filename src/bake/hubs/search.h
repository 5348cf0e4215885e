/* Dijkstra's search from one node, which stops wherever the labels so far give the weight. */
#ifndef PB_BAKE_HUBS_SEARCH_H
#define PB_BAKE_HUBS_SEARCH_H

#include <stdatomic.h>

#include "bake/hubs/hubs.h"

#define PB_UNRANKED UINT32_MAX

typedef struct pb_hub_arc {
    uint64_t key; /* twice its weight */
    uint32_t head;
    uint8_t starts, ends;
} pb_hub_arc;

typedef struct pb_hub_arcs {
    const uint32_t *first; /* by tail, and one more */
    pb_hub_arc *arcs;
} pb_hub_arcs;

/* One worker's scratch. */
typedef struct pb_hub_search pb_hub_search;

/* What the searches share. */
typedef struct pb_hub_work {
    pb_hubs *hubs;
    pb_hub_arcs graphs[2]; /* by way: the arcs that lead away from a hub in its tree */
    unsigned shift;        /* no arc is lighter than 2 to this power */
    uint32_t *ranks;       /* by node */
    uint32_t ranked;
    _Atomic int64_t entries_left;
    pb_hub_search *searches[PB_MAX_THREADS]; /* by worker, made on first use */
} pb_hub_work;

/* Finds the nodes that would list `root`: those to which no shortest path passes a node of a better
 * rank, whether or not that one is in the labels yet. The tree lasts until the worker's next
 * search. It is empty if memory runs out. */
pb_hub_tree pb_search_from_hub(pb_worker *worker, pb_hub_work *work, pb_hub_way way, uint32_t root);

void pb_hub_searches_free(pb_hub_work *work);

#endif
