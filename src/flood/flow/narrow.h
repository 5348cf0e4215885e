/* The directions of a band of cells in 32-bit lanes, where its weights lie close enough. */
#ifndef PB_FLOOD_FLOW_NARROW_H
#define PB_FLOOD_FLOW_NARROW_H

#include "flood/flow/flow.h"

/* `weights` holds the band's, from site `begin` on, with width + 1 more before and after them.
 * Gives each cell its first step downhill on the grid, PB_FLOW_END if it has none, or PB_FLOW_NONE.
 * Returns false if the band needs wider sums, or there is no scratch memory. */
bool pb_narrow_directions(pb_worker *worker, const pb_flood_view *view, const pb_weight *weights,
                          size_t begin, size_t count, uint8_t *directions);

#endif
