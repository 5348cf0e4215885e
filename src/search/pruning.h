/* Which steps out of a cell are worth trying, given the step that reached it.
 *
 * Where a cell and its neighbours cost the same, a step is dropped if the parent has a shorter way
 * to its end, or one as short that takes its diagonal first: the canonical ordering of Harabor and
 * Grastien (2011). A straight step is never dropped for a tie, so every cell keeps a last step on
 * some shortest path, provided that cells are expanded at their true weights. */
#ifndef PB_SEARCH_PRUNING_H
#define PB_SEARCH_PRUNING_H

#include "search/nodes.h"

typedef struct pb_pruning {
    /* By arrival and the cell's directions: those to try where pb_cell_is_flat. */
    uint8_t kept[PB_AT_START + 1][UINT8_MAX + 1];
} pb_pruning;

/* On a grid where the ordering does not hold, only the step back is dropped. Returns
 * PB_ERR_MEMORY. */
pb_status pb_pruning_init(pb_pruning *pruning, const pb_map *map);

/* For a cell that has all eight neighbours: whether they share its terrain. */
static inline bool pb_cell_is_flat(const uint8_t *terrain, uint32_t width) {
    const uint8_t *above = terrain - width, *below = terrain + width;
    unsigned own = *terrain;
    return !((above[-1] ^ own) | (above[0] ^ own) | (above[1] ^ own) | (terrain[-1] ^ own) |
             (terrain[1] ^ own) | (below[-1] ^ own) | (below[0] ^ own) | (below[1] ^ own));
}

#endif
