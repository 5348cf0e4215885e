/* One worker's search of the hybrid graph. */
#ifndef PB_WORLD_HYBRID_SEARCH_H
#define PB_WORLD_HYBRID_SEARCH_H

#include "base/heap.h"
#include "world/hybrid/graph.h"

typedef struct pb_hybrid_front {
    unsigned side; /* the node that it starts from */
    pb_heap queue; /* an entry's item is a node, and its tie the index of the link to it */
    pb_list links;
    uint64_t expanded;
    enum { PB_FRONT_SEARCHING, PB_FRONT_ARRIVED, PB_FRONT_EXHAUSTED } state;
} pb_hybrid_front;

typedef struct pb_navigator {
    pb_hybrid_graph graph;
    uint32_t query;  /* counts from 1 since the graph was cleared */
    uint64_t queued; /* nodes, in this query */
    pb_hybrid_front fronts[2];
    pb_list sweeps, squares, path, spare, inside;
} pb_navigator;

static inline pb_hybrid_node *pb_node_of(const pb_navigator *nav, uint32_t index) {
    return pb_hybrid_node_at(&nav->graph, index);
}

/* Runs until a front settles the query, or the graph fails. Returns PB_ERR_MEMORY past the limit,
 * or the failure of the job's worker. */
pb_status pb_hybrid_search(pb_navigator *nav, const pb_route_job *job);

#endif
