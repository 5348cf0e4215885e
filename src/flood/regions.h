/* Squares of tiles that workers flood side by side, without locks to wait for. */
#ifndef PB_FLOOD_REGIONS_H
#define PB_FLOOD_REGIONS_H

#include "flood/state.h"

/* A worker, as the regions know it. */
typedef struct pb_hand {
    unsigned number; /* from 1 */
    pb_isa isa;
    pb_slot_run spare;
    uint64_t visits, turns;
} pb_hand;

/* Has the sizes, and no memory yet. */
pb_wavefront pb_regions_measure(const pb_tiling *tiling);

/* Moves the flood's queue to its regions, and back. No worker may be in a region. */
void pb_regions_scatter(pb_flood *flood);
void pb_regions_gather(pb_flood *flood);

/* Writes the regions that have work, in the map's order, and returns their number. */
uint32_t pb_regions_list(const pb_wavefront *wavefront, uint32_t *listed);

/* Whether no worker but `hand` holds the region or one that touches it. */
bool pb_region_is_free(const pb_wavefront *wavefront, uint32_t region, unsigned hand);

/* Visits the region's tiles whose keys are below `limit`, if it is free. */
void pb_region_take_turn(pb_flood *flood, uint32_t index, pb_hand *hand, pb_weight limit);

#endif
