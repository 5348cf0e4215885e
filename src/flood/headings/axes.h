/* The weights of a flood with four headings, in 16 bits, as kernels/axis_sweep.h spreads them.
 *
 * Each square of cells has a block for either axis. Blocks count from 1, along the rows of squares
 * for the first axis and then down their columns for the second. */
#ifndef PB_FLOOD_HEADINGS_AXES_H
#define PB_FLOOD_HEADINGS_AXES_H

#include "base/carve.h"
#include "flood/flood.h"
#include "kernels/axis_sweep.h"

/* What depends only on the map and the flood's direction. */
typedef struct pb_axis_plan {
    uint32_t across, down; /* squares; 0 if the map does not have four headings */
    uint32_t stride;       /* of the map's layers */
    pb_weight turn;
    pb_axis_block *steps; /* by block, as are the next two */
    uint32_t *partner;    /* the same square's other block */
    bool *has_links;
} pb_axis_plan;

typedef struct pb_axis_store {
    pb_axis_plan plan;
    bool in_use;     /* otherwise the weights are in the flood's nodes */
    uint16_t top;    /* the nearness of weight 0, such that the cap has nearness 1 */
    uint16_t margin; /* a nearness up to this may lose its neighbours; 0 if the cap comes first */
    pb_axis_block *blocks;
    uint32_t *touched, touched_count;
    bool *is_touched;
} pb_axis_store;

static inline uint32_t pb_axis_block_count(const pb_axis_plan *plan) {
    return 2 * plan->across * plan->down;
}

/* Nanoseconds for each state of a flood, for those who choose between floods and other ways. */
double pb_heading_flood_rate(const pb_map *map);

/* Carves the store's arrays, and its plan's unless that is to be shared. */
void pb_axes_lay_out(pb_carver *from, const pb_map *map, bool shares, pb_flood *flood);

void pb_axes_study(pb_flood *flood);

/* Makes every state unreached, and takes the store into use if the flood's units suit it. */
void pb_axes_clear(pb_flood *flood);

pb_weight pb_axes_weight(const pb_flood *flood, pb_site state);
void pb_axes_costs(const pb_flood *flood, double *costs);
size_t pb_axes_reached(const pb_flood *flood);

/* Sets a lower weight, within the cap, and wakes the state. Each of these two returns false if the
 * weights outgrow the store, which then needs pb_axes_hand_over; the first has then set nothing. */
bool pb_axes_lower(pb_flood *flood, pb_site state, pb_weight weight);
bool pb_axes_advance(pb_isa isa, pb_flood *flood, uint64_t visits);

/* Takes the store out of use, and lowers each state again to the weight that it had. */
void pb_axes_hand_over(pb_flood *flood);

#endif
