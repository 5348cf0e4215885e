/* The pieces of a bake: the largest regions under a size that the map alone decides. Each is one
 * task, and the unit of checkpoints and shards, so no way of sharing them out changes the table. */
#ifndef PB_BAKE_MOVES_PIECES_H
#define PB_BAKE_MOVES_PIECES_H

#include "bake/moves/graph.h"

typedef struct pb_pieces {
    uint32_t count;
    uint32_t *begins; /* by piece: its first rank; and one more. From malloc */
} pb_pieces;

/* The most nodes in a piece of a map that has so many. */
uint32_t pb_piece_limit(uint32_t nodes);

pb_status pb_list_pieces(const pb_region *whole, pb_pieces *pieces);

/* The piece that starts at this rank. */
static inline uint32_t pb_piece_at(const pb_pieces *pieces, uint32_t rank) {
    return pb_count_below(pieces->begins, pieces->count, rank);
}

static inline uint32_t pb_piece_nodes(const pb_pieces *pieces, uint32_t piece) {
    return pieces->begins[piece + 1] - pieces->begins[piece];
}

/* For a region that is not inside a piece. */
static inline bool pb_is_piece(const pb_pieces *pieces, const pb_region *region) {
    return pieces->begins[pb_piece_at(pieces, region->begin) + 1] == region->end;
}

#endif
