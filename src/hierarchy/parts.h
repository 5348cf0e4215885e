/* Chooses how each region of a dissection is parted: by a line, a sweep or a flow. */
#ifndef PB_HIERARCHY_PARTS_H
#define PB_HIERARCHY_PARTS_H

#include "hierarchy/dissection.h"
#include "hierarchy/separator.h"

enum { PB_BLOCK_NODES = 4096 };

typedef struct pb_dissected_region {
    pb_dissection *whole;
    pb_front *front;
    pb_grid_place *cells; /* from its first position on; NULL unless it is cut along lines */
} pb_dissected_region;

/* Whether a region is left to rows and columns, which a link might cross. */
bool pb_suits_lines(const pb_dissection *whole, const pb_front *front);

/* NULL if there is no memory. */
pb_grid_place *pb_list_region_cells(pb_worker *worker, const pb_dissected_region *area);

/* Readies the root of a large graph, whose sites are still in their own order, for quicker cuts. It
 * leaves any other map alone. */
pb_status pb_sort_by_cluster(pb_worker *worker, const pb_dissected_region *all);

/* Sets each node's pb_part. */
pb_status pb_choose_parts(pb_worker *worker, const pb_dissected_region *area, uint8_t *part);

/* Most regions are a single block, for which a loop of tasks is a waste. */
static inline pb_status pb_for_blocks(pb_worker *worker, uint32_t nodes, pb_range_fn body,
                                      void *context) {
    return nodes > PB_BLOCK_NODES ? pb_for(worker, nodes, PB_BLOCK_NODES, body, context)
                                  : body(worker, 0, nodes, context);
}

#endif
