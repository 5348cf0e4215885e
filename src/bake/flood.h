/* Runs the lane kernels over a region's graph, a batch of targets at a time. */
#ifndef PB_BAKE_FLOOD_H
#define PB_BAKE_FLOOD_H

#include "bake/graph.h"

typedef struct pb_flooder {
    const pb_root_graph *root;
    const pb_lane_kernels *kernels;
    size_t flood_bytes; /* what the costs may take, if the fewest lanes fit */
} pb_flooder;

static inline uint32_t pb_whole_steps(uint32_t lanes) {
    return (lanes + PB_LANE_STEP - 1) / PB_LANE_STEP * PB_LANE_STEP;
}

/* How many targets to give each flood, so that the fewest floods share them evenly. */
uint32_t pb_batch_size(const pb_flooder *flooder, const pb_lane_graph *graph, uint32_t targets);

/* Receives the moves of `count` nodes from `first` on, and after them none, up to PB_SWEEP_NODES.
 */
typedef pb_status (*pb_moves_fn)(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                                 void *context);

/* Floods towards `count` distinct core nodes, and hands over every node's shortest moves. */
pb_status pb_flood_batch(pb_worker *worker, const pb_flooder *flooder, const pb_lane_graph *graph,
                         const uint32_t *targets, uint32_t count, pb_moves_fn receive,
                         void *context);

#endif
