/* Cuts the tree of regions into pieces. */
#include "bake/moves/pieces.h"

#include <stdlib.h>

#include "bake/moves/fragment.h"

/* More pieces suit more cores, but each starts its runs afresh and lists its sources again. */
enum { LEAST_PIECES = 512, SMALLEST_LIMIT = 1024 };

_Static_assert(PB_MAX_LANE_NODES / LEAST_PIECES <= PB_MAX_PIECE_NODES,
               "a fragment must hold a piece");

static void list_within(const pb_region *region, uint32_t limit, pb_pieces *pieces) {
    if (region->halves && region->end - region->begin > limit) {
        list_within(&region->halves[0], limit, pieces);
        list_within(&region->halves[1], limit, pieces);
    } else if (region->begin < region->end) {
        if (pieces->begins)
            pieces->begins[pieces->count] = region->begin;
        pieces->count++;
    }
}

uint32_t pb_piece_limit(uint32_t nodes) {
    return nodes / LEAST_PIECES < SMALLEST_LIMIT ? SMALLEST_LIMIT : nodes / LEAST_PIECES;
}

pb_status pb_list_pieces(const pb_region *whole, pb_pieces *pieces) {
    uint32_t limit = pb_piece_limit(whole->end);
    pb_pieces counted = {0};
    list_within(whole, limit, &counted);
    *pieces = (pb_pieces){.begins = malloc(((size_t)counted.count + 1) * sizeof *pieces->begins)};
    if (!pieces->begins)
        return PB_ERR_MEMORY;
    list_within(whole, limit, pieces);
    pieces->begins[pieces->count] = whole->end;
    return PB_OK;
}
