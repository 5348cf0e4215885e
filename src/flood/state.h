/* What a flood holds. */
#ifndef PB_FLOOD_STATE_H
#define PB_FLOOD_STATE_H

#include "flood/queue.h"
#include "flood/units.h"

struct pb_flood {
    pb_flood_view view;
    pb_weight_range range;
    pb_flood_queue queue;

    /* PB_WEIGHT_FAR less the weight, by site, so that zero is unreached. */
    pb_weight *nearness;
    pb_site *touched;
    uint8_t *is_touched;
    size_t touched_count;

    pb_seed *seeds;
    size_t seed_capacity;

    /* What it must free; each may be NULL. */
    void *block, *own_seeds, *own_reverse;
    size_t block_bytes;
};

/* Makes every site unreached, and readies the flood for its present map and units. */
void pb_flood_clear(pb_flood *flood);

#endif
