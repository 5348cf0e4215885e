/* A fragment: what one piece adds to the rows, as the bytes that checkpoints, shards and messages
 * carry. docs/formats.md specifies it.
 *
 * A segment is a first target and the symbols that are right for every target from there to the
 * source's next segment. A row is its source's segments from all the fragments, folded greedily. */
#ifndef PB_BAKE_MOVES_FRAGMENT_H
#define PB_BAKE_MOVES_FRAGMENT_H

#include "base/journal.h"
#include "kernels/tile_fold.h"

enum {
    PB_BLOCK_ROWS = 512, /* a block is this many ranks, and then their selectors */
    PB_MAX_PIECE_NODES = 1 << 16,
};

/* A fragment is a journal entry. Its body has the order, of 2 bytes for each target; the index, of
 * 4 for each block; and the words. */
enum { PB_FRAGMENT_ORDER = PB_JOURNAL_BODY };

/* A segment is a 16-bit word of symbols, with a code above them. Other codes are how many sources
 * further on in the block it is, and it starts at the piece's first target. */
enum {
    PB_SYMBOL_BITS = PB_MAX_DEGREE + 1,
    PB_SAME_SOURCE = 0,  /* one more word has its first target, within the piece */
    PB_FAR_SOURCE = 127, /* two more words have how many sources further on it is */
    PB_WORD_BYTES = 2,
};

static inline uint32_t pb_block_count(uint32_t ranks) {
    return (ranks + PB_BLOCK_ROWS - 1) / PB_BLOCK_ROWS;
}

static inline size_t pb_fragment_index_at(uint32_t targets) {
    return PB_FRAGMENT_ORDER + (size_t)targets * PB_WORD_BYTES;
}

/* The head is all that comes before the words. */
static inline size_t pb_fragment_head_bytes(uint32_t targets, uint32_t blocks) {
    return pb_fragment_index_at(targets) + (size_t)blocks * 4;
}

static inline uint32_t pb_get_word(const uint8_t *words, size_t at) {
    return (uint32_t)pb_get_sized(words + at * PB_WORD_BYTES, PB_WORD_BYTES);
}

static inline void pb_put_word(uint8_t *words, size_t at, uint32_t word) {
    pb_put_sized(words + at * PB_WORD_BYTES, PB_WORD_BYTES, word);
}

/* Grows the open run over the next segment if they share a symbol. Otherwise the run has ended:
 * that segment opens the next, and the result is true. Both have a first target above the symbols.
 */
static inline bool pb_fold_segment(uint64_t *open, uint64_t next) {
    uint64_t grown = *open & (next | ~(uint64_t)PB_ANY_SYMBOL);
    bool ends = (grown & PB_ANY_SYMBOL) == 0;
    *open = ends ? next : grown;
    return ends;
}

#endif
