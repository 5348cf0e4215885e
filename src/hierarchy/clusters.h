/* Small groups of neighbouring nodes, which stand in for them while a large region is cut. */
#ifndef PB_HIERARCHY_CLUSTERS_H
#define PB_HIERARCHY_CLUSTERS_H

#include "map/neighbours.h"

/* Of a graph in which each cluster's nodes are a range. */
typedef struct pb_clusters {
    const pb_neighbours *fine;
    uint32_t *of;         /* by node */
    uint32_t *first;      /* node, by cluster, and one more */
    pb_neighbours coarse; /* has an edge for each that joins two clusters, so some are parallel */
} pb_clusters;

/* Lists the nodes in `order`, cluster by cluster, and gives those of each their own number in `of`.
 * Returns PB_ERR_LIMIT, with `order` untouched, if some node has too many edges. */
pb_status pb_find_clusters(pb_worker *worker, const pb_neighbours *graph, uint32_t *order,
                           uint32_t *of);

/* Takes `fine` and `of`, whose numbers may have gaps. Closes those, and makes the rest in scratch.
 */
pb_status pb_contract_clusters(pb_worker *worker, pb_clusters *clusters);

#endif
