/* Ranks the nodes by recursive bisection, so that a region is a range of ranks with a short
 * boundary, and neighbours in rank are mostly neighbours on the map. */
#ifndef PB_BAKE_MOVES_ORDER_H
#define PB_BAKE_MOVES_ORDER_H

#include <stdatomic.h>

#include <pathbake/engine.h>

#include "map/components.h"

enum { PB_LEAF_NODES = 256 }; /* a region this small has no halves */

typedef struct pb_region {
    uint32_t begin, end;      /* ranks */
    struct pb_region *halves; /* two of them, or NULL */
} pb_region;

typedef struct pb_order {
    pb_site *site_of_rank;
    uint32_t *rank_of_site; /* undefined where blocked */
    pb_region root;
    _Atomic uint32_t most_steps; /* between two joined nodes, if moves went both ways; or 0 */
} pb_order;

/* Ranks spread evenly over the nodes, for an estimate to sample. */
typedef struct pb_probes {
    uint32_t count, nodes;
    uint32_t piece_nodes; /* a region this small is wanted whole */
} pb_probes;

static inline uint32_t pb_probes_within(const pb_probes *probes, const pb_region *region) {
    uint32_t within = 0;
    for (uint64_t probe = 0; probe < probes->count; probe++) {
        uint64_t rank = (2 * probe + 1) * probes->nodes / 2 / probes->count;
        within += rank >= region->begin && rank < region->end;
    }
    return within;
}

typedef struct pb_order_options {
    bool cut_leaves;         /* or else a leaf keeps the map's order */
    const pb_probes *probes; /* if not NULL, large regions without one are left uncut */
} pb_order_options;

/* Takes a zeroed order. Free it afterwards, on failure too. */
pb_status pb_order_find(pb_worker *worker, const pb_map *map, const pb_components *components,
                        const pb_order_options *options, pb_order *order);

void pb_order_free(pb_order *order);

#endif
