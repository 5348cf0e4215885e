/* Joins a block's segments from all the fragments into runs. */
#ifndef PB_BAKE_MOVES_JOIN_H
#define PB_BAKE_MOVES_JOIN_H

#include "bake/moves/pieces.h"

/* One fragment's words for one block. */
typedef struct pb_slice {
    const uint8_t *words;
    uint32_t count;
} pb_slice;

/* Each source has at least one run, and its first starts at 0. */
typedef struct pb_joined {
    size_t *first;  /* by source in the block, and one more */
    uint64_t *runs; /* as segments */
} pb_joined;

/* Takes a slice for each piece, and fills `joined` from the worker's scratch. Returns
 * PB_ERR_DAMAGED, without a message, for words that make no sense. */
pb_status pb_join_block(pb_worker *worker, const pb_pieces *pieces, const pb_slice *slices,
                        uint32_t sources, pb_joined *joined);

#endif
