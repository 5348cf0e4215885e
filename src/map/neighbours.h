/* An undirected graph as plain lists, and the making of a large one on several workers. */
#ifndef PB_MAP_NEIGHBOURS_H
#define PB_MAP_NEIGHBOURS_H

#include <pathbake/engine.h>

/* Each edge is listed at both its ends. */
typedef struct pb_neighbours {
    uint32_t nodes;
    uint32_t *first; /* by node, and one more */
    uint32_t *list;
} pb_neighbours;

typedef struct pb_neighbour_source {
    /* A bound on the edges of some nodes. */
    size_t (*most)(const void *context, size_t begin, size_t end);

    /* Writes their neighbours from the start of `list`, which has room for one more than the bound,
     * and where each node's end in `ends[node]`. */
    void (*list)(const void *context, size_t begin, size_t end, uint32_t *ends, uint32_t *list);

    const void *context;
} pb_neighbour_source;

/* Fills a graph that has its nodes and its room. They are a part of `all_nodes`. */
pb_status pb_list_neighbours(pb_worker *worker, const pb_neighbour_source *source,
                             uint32_t all_nodes, const pb_neighbours *graph);

#endif
