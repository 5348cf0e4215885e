/* The graphs that the baker floods: one for the whole map, and a smaller one for each region.
 *
 * A node has at most PB_MAX_DEGREE arcs. One with more moves hands some to selectors: extra nodes,
 * behind free arcs, that have rows of their own but are nobody's target. Real nodes and selectors
 * together are the sources. A real node's source number is its rank, and selectors come after. */
#ifndef PB_BAKE_MOVES_GRAPH_H
#define PB_BAKE_MOVES_GRAPH_H

#include "bake/moves/order.h"
#include "kernels/heading.h"
#include "kernels/lane_flood.h"

typedef struct pb_region_graph {
    pb_lane_graph lanes;
    uint32_t begin, end; /* the region's ranks, which are its first nodes, in order */
    uint32_t *source;    /* by node */
} pb_region_graph;

#define PB_SELECTOR (UINT32_C(1) << 31)

/* A cell of a grid whose coordinates fit in 16 bits. */
typedef struct pb_small_cell {
    uint16_t x, y, directions;
} pb_small_cell;

static inline bool pb_has_small_cells(const pb_map *map) {
    return map->layout.kind == PB_MAP_GRID && map->layout.width <= PB_HEADING_MAX_SIDE &&
           map->layout.height <= PB_HEADING_MAX_SIDE;
}

typedef struct pb_root_graph {
    pb_region_graph graph;
    uint32_t ranks;
    uint32_t *owner; /* by selector, from 0: the rank of the node that it belongs to; sorted */
    /* By arc: the move's number, or PB_SELECTOR and that selector's source number. The bit of a
     * source's nth arc is bit n. NULL on a grid without links, where the bit is the direction. */
    uint32_t *move_of_arc;
    pb_small_cell *cells;        /* by rank, if the leaves are to be scanned; else NULL */
    bool headed;                 /* sets of symbols include the heading */
    pb_weight cheapest, dearest; /* of the arcs that are real moves */
    bool wide;                   /* some path may not fit 32-bit lanes */
} pb_root_graph;

/* The rank that a source stands at: its own, or its owner's. */
static inline uint32_t pb_source_rank(const pb_root_graph *root, uint32_t source) {
    return source < root->ranks ? source : root->owner[source - root->ranks];
}

/* How many of the rising `values` are below `bound`. */
static inline uint32_t pb_count_below(const uint32_t *values, uint32_t count, uint32_t bound) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (values[middle] < bound)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The source number of the first selector that belongs to this rank or a later one. */
static inline uint32_t pb_first_selector(const pb_root_graph *root, uint32_t rank) {
    return root->ranks + pb_count_below(root->owner, root->graph.lanes.nodes - root->ranks, rank);
}

static inline void pb_set_arc(pb_lane_arcs *list, uint32_t arc, uint32_t node, uint32_t moves,
                              pb_weight cost) {
    list->arcs[arc] = (pb_lane_arc){node << 8 | moves, (uint32_t)cost};
    if (list->cost_high)
        list->cost_high[arc] = (uint32_t)(cost >> 32);
}

/* What follows is all taken from the worker's scratch. */

pb_status pb_take_arcs(pb_worker *worker, uint32_t nodes, size_t arcs, bool high,
                       pb_lane_arcs *list);

/* Fills graph->in from graph->out, for the core and the knots (see kernels/lane_flood.h). */
pb_status pb_add_in_arcs(pb_worker *worker, pb_lane_graph *graph);

pb_status pb_root_graph_make(pb_worker *worker, const pb_map *map, const pb_components *components,
                             const pb_order *order, pb_root_graph *root);

/* Fills root->cells, for a map that passes pb_has_small_cells. */
pb_status pb_add_cells(pb_worker *worker, const pb_map *map, const pb_order *order,
                       pb_root_graph *root);

/* Sets *bound at or above the cost of every shortest path. */
pb_status pb_bound_paths(pb_worker *worker, const pb_root_graph *root,
                         const pb_components *components, const pb_order *order, pb_weight *bound);

#endif
