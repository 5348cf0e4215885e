/* Cuts a graph between its clusters, and then finds the best separator near that cut. */
#ifndef PB_HIERARCHY_COARSE_CUT_H
#define PB_HIERARCHY_COARSE_CUT_H

#include "hierarchy/clusters.h"
#include "hierarchy/max_flow.h"

/* `ends` has the first six fields of a flow over one component of the coarse graph. Sets each fine
 * node's pb_part, and the sizes of the halves. */
pb_status pb_cut_by_clusters(pb_worker *worker, const pb_clusters *clusters,
                             const pb_max_flow *ends, uint8_t *part, uint32_t sizes[2]);

#endif
