/* Ranks the nodes by recursive bisection, so that a region is a range of ranks with a short
 * boundary, and neighbours in rank are mostly neighbours on the map. */
#ifndef PB_BAKE_ORDER_H
#define PB_BAKE_ORDER_H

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
} pb_order;

/* Without `cut_leaves`, a leaf keeps the map's order. Takes a zeroed order. Free it afterwards, on
 * failure too. */
pb_status pb_order_find(pb_worker *worker, const pb_map *map, const pb_components *components,
                        bool cut_leaves, pb_order *order);

void pb_order_free(pb_order *order);

#endif
