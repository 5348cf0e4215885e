/* The most paths without a common node between two sets of nodes, and the least cut that they show.
 */
#ifndef PB_HIERARCHY_MAX_FLOW_H
#define PB_HIERARCHY_MAX_FLOW_H

#include "map/cut.h"

/* The two ends are the start and the finish of an order of the nodes. Each has terminals, which may
 * be cut as other nodes may. */
typedef struct pb_max_flow {
    const pb_neighbours *graph;
    const uint32_t *order; /* of some whole components */
    const uint32_t *rank;  /* by node, in that order */
    uint32_t count;        /* of `order` */
    uint32_t terminals;    /* at each end */
    uint32_t paths;

    /* By end and node: the next node of its path towards that end. That is the node itself if it is
     * on no path, and the graph's node count if it is a terminal of that end. */
    uint32_t *towards[2];

    uint8_t *reached; /* by node: it is on the near side of the last cut */
    struct pb_max_flow_visit *visits;
    uint32_t *stack;
} pb_max_flow;

/* Takes scratch for a flow whose first four fields are set, and returns false if there is none. */
bool pb_max_flow_start(pb_worker *worker, pb_max_flow *flow);

/* Raises the terminals at each end to a number that is at most half of the nodes. */
void pb_max_flow_add_terminals(pb_max_flow *flow, uint32_t terminals);

/* Adds paths until no more fit, and sets `reached` by the least cut that is nearest to `end`, and
 * `near` to how many that is. Returns PB_ERR_LIMIT instead once there are over `most_paths`. */
pb_status pb_max_flow_cut(pb_worker *worker, pb_max_flow *flow, unsigned end, double most_paths,
                          uint32_t *near);

/* Writes the `paths` nodes of the cut that pb_max_flow_cut has just found for that end. */
void pb_max_flow_list_cut(const pb_max_flow *flow, unsigned end, uint32_t *cut);

#endif
