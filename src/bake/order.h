/* Ranks the nodes by recursive bisection, so that a region is a range of ranks with a short
 * boundary, and neighbours in rank are mostly neighbours on the map. */
#ifndef PB_BAKE_ORDER_H
#define PB_BAKE_ORDER_H

#include <pathbake/engine.h>

#include "map/components.h"

enum { PB_LEAF_NODES = 256 }; /* a region this small has no halves */

typedef struct pb_sheet pb_sheet;

typedef struct pb_region {
    uint32_t begin, end;      /* ranks */
    struct pb_region *halves; /* two of them, or NULL */
    pb_sheet *sheets;         /* what the bake has recorded here: see recorder.h */
} pb_region;

typedef struct pb_order {
    pb_site *site_of_rank;
    uint32_t *rank_of_site; /* undefined where blocked */
    pb_region root;
} pb_order;

/* Takes a zeroed order. Free it afterwards, on failure too. */
pb_status pb_order_find(pb_worker *worker, const pb_map *map, const pb_components *components,
                        pb_order *order);

/* Frees the regions' sheets as well. */
void pb_order_free(pb_order *order);

#endif
