/* Finds the nodes that have one move for a whole region.
 *
 * Every path into a region enters by a node of its boundary. So a move that is shortest to all of
 * those is shortest to the whole region, and its node is settled; and a move that is shortest to
 * none of them is of no use for the region. */
#ifndef PB_BAKE_MOVES_SETTLE_H
#define PB_BAKE_MOVES_SETTLE_H

#include "bake/moves/flood.h"

/* The moves that are shortest to the whole region. A node that can't reach it has all of them; one
 * that has none stays in the region's graph. */
static inline uint32_t pb_settling_moves(pb_verdict verdict) {
    return verdict & 0xff;
}

static inline uint32_t pb_useful_moves(pb_verdict verdict) {
    return (uint32_t)(verdict >> 8) ^ 0xff;
}

/* Whether a region gets a graph of its own. This decides which segments there are, so it must
 * depend on the map alone: not on the lanes, the instruction set or the workers. */
static inline bool pb_worth_shrinking(const pb_region_graph *graph, const pb_region *region) {
    enum { RATIO = 3 };
    return (uint64_t)(region->end - region->begin) * RATIO <= graph->end - graph->begin;
}

/* Sets *verdicts to one for each node of `graph`, in scratch; or to NULL, if the boundary is too
 * long to repay its floods. Nodes in the region stay, and their moves within it are useful. */
pb_status pb_judge_region(pb_worker *worker, const pb_flooder *flooder,
                          const pb_region_graph *graph, const pb_region *region, bool parallel,
                          pb_verdict **verdicts);

/* The same from one narrow flood, of a sample of the *boundary nodes. It settles a few nodes that
 * it should not, so it serves only for estimates. */
pb_status pb_judge_region_roughly(pb_worker *worker, const pb_flooder *flooder,
                                  const pb_region_graph *graph, const pb_region *region,
                                  pb_verdict **verdicts, uint32_t *boundary);

/* Makes the graph of the nodes that stay and their useful moves, in scratch. Costs to the region
 * are the same in it. */
pb_status pb_contract(pb_worker *worker, const pb_root_graph *root, const pb_region_graph *graph,
                      const pb_region *region, const pb_verdict *verdicts, pb_region_graph *small);

#endif
