/* The shard file, which docs/formats.md specifies: a header, where each piece starts, a table
 * without rows, and the fragments of some of the pieces. */
#ifndef PB_BAKE_MOVES_SHARD_H
#define PB_BAKE_MOVES_SHARD_H

#include "bake/moves/pieces.h"

#define PB_SHARD_MAGIC "\x89PBS\r\n\x1a\n"

enum { PB_SHARD_FORMAT = 1, PB_MAX_SHARDS = 1 << 20 };

/* Byte offsets in the header. All from PB_SHARD_COUNT on is the same in every shard of a bake. */
enum {
    PB_SHARD_VERSION = 8,
    PB_SHARD_INDEX = 12,
    PB_SHARD_COUNT = 16,
    PB_SHARD_PIECES = 20,
    PB_SHARD_FINGERPRINT = 24,
    PB_SHARD_TABLE_BYTES = 32,
    PB_SHARD_PIECES_CRC = 40,
    PB_SHARD_TABLE_CRC = 44,
    PB_SHARD_HEADER_CRC = 48,
    PB_SHARD_HEADER_BYTES = 52,
};

/* Shards take runs of pieces, since neighbours share most of the graphs above them. */
static inline uint32_t pb_shard_first_piece(const pb_pieces *pieces, uint32_t index,
                                            uint32_t count) {
    return pb_piece_at(pieces, (uint32_t)((uint64_t)pieces->begins[pieces->count] * index / count));
}

#endif
