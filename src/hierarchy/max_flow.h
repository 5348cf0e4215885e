/* The most paths without a common node between two sets of nodes, and the least cut that they show.
 */
#ifndef PB_HIERARCHY_MAX_FLOW_H
#define PB_HIERARCHY_MAX_FLOW_H

#include "map/cut.h"

typedef enum pb_part { PB_SEPARATOR, PB_FIRST_HALF, PB_SECOND_HALF, PB_PARTS } pb_part;

/* The two ends are the start and the finish of an order of the nodes. Each has terminals, which may
 * be cut as other nodes may. */
typedef struct pb_max_flow {
    const pb_neighbours *graph;
    const uint32_t *order; /* of some whole components */
    const uint32_t *rank;  /* by node, in that order */
    uint32_t count;        /* of `order` */
    uint32_t terminals[2]; /* by end */
    uint32_t inner[2];     /* the first so many of those are known to touch only terminals */

    uint32_t paths;

    /* By end and node: the next node of its path towards that end. That is the node itself if it is
     * on no path, and the graph's node count if it is a terminal of that end. */
    uint32_t *towards[2];

    uint8_t *reached; /* by node: by the last search for a cut */
    struct pb_max_flow_visit *visits;
    uint32_t *stack;
} pb_max_flow;

/* Takes scratch for a flow whose first six fields are set, and returns false if there is none. */
bool pb_max_flow_start(pb_worker *worker, pb_max_flow *flow);

/* Adds paths until no more fit, which shows the least cut that is nearest to `end`. Sets
 * `near` to the nodes on that side. Returns PB_ERR_LIMIT instead once there are over `most_paths`.
 */
pb_status pb_max_flow_cut(pb_worker *worker, pb_max_flow *flow, unsigned end, double most_paths,
                          uint32_t *near);

/* Sets each node's part by the cut that pb_max_flow_cut has just found. */
void pb_max_flow_part(const pb_max_flow *flow, unsigned end, uint8_t *part);

#endif
