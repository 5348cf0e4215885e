/* Runs the lane kernels over a region's graph, a batch of targets at a time. */
#ifndef PB_BAKE_MOVES_FLOOD_H
#define PB_BAKE_MOVES_FLOOD_H

#include "bake/moves/graph.h"

typedef struct pb_flooder {
    const pb_root_graph *root;
    const pb_lane_kernels *kernels;
    unsigned workers;
    size_t scratch_bytes; /* that a worker should keep within, beyond the root graph */
    const pb_worker *root_holder;
    size_t root_bytes;
} pb_flooder;

/* Whether counting steps orders the nodes so nearly right that the extra repairs cost less than a
 * heap would. */
static inline bool pb_has_even_costs(const pb_root_graph *root) {
    enum { RATIO = 8 };
    return root->dearest / RATIO <= root->cheapest;
}

static inline uint32_t pb_whole_steps(uint32_t lanes) {
    return (lanes + PB_LANE_STEP - 1) / PB_LANE_STEP * PB_LANE_STEP;
}

size_t pb_spare_scratch(const pb_worker *worker, const pb_flooder *flooder);

/* The scratch that a flood of so many lanes takes. */
size_t pb_flood_bytes(const pb_flooder *flooder, const pb_lane_graph *graph, uint32_t lanes);

/* How many targets to give each flood, so that the fewest floods that fit share them evenly. */
uint32_t pb_batch_size(const pb_worker *worker, const pb_flooder *flooder,
                       const pb_lane_graph *graph, uint32_t targets);

/* Receives the moves of `count` nodes from `first` on, and after them none, up to PB_SWEEP_NODES.
 */
typedef pb_status (*pb_moves_fn)(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                                 void *context);

/* Floods towards `count` distinct core nodes, and hands over every node's shortest moves. If
 * `shared`, several workers may receive them at once. */
pb_status pb_flood_batch(pb_worker *worker, const pb_flooder *flooder, const pb_lane_graph *graph,
                         const uint32_t *targets, uint32_t count, bool shared, pb_moves_fn receive,
                         void *context);

#endif
