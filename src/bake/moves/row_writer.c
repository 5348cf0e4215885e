/* Writes a table's rows a wave of blocks at a time, so that they are never all in memory. */
#include <stdlib.h>

#include "bake/moves/sections.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "engine/scratch.h"

enum {
    BLOCKS_PER_WORKER = 32,      /* the most in a wave */
    WAVE_BYTES_PER_WORD = 6,     /* as it is read, and the row that it makes */
    SCRATCH_BYTES_PER_WORD = 12, /* while its block is joined */
};

typedef struct placed_block {
    pb_row_block rows;
    uint64_t offset;
    uint32_t crc;
} placed_block;

typedef struct wave {
    pb_table_writer *writer;
    const pb_row_maker *maker;
    const pb_fragment_store *store;
    uint32_t first, count; /* of its blocks */
    placed_block *blocks;
    const uint8_t **words; /* by piece: those of the wave's first block on */
    uint64_t runs;
} wave;

/* How many words a piece has before a block. */
static uint32_t words_before(const pb_fragment_store *store, uint32_t piece, uint32_t block) {
    const uint8_t *index = store->fragments[piece].bytes +
                           pb_fragment_index_at(pb_piece_nodes(store->options.pieces, piece));
    return block ? pb_get32(index + ((size_t)block - 1) * 4) : 0;
}

static uint64_t block_words(const pb_fragment_store *store, uint32_t block) {
    uint64_t words = 0;
    for (uint32_t piece = 0; piece < store->options.pieces->count; piece++)
        words += words_before(store, piece, block + 1) - words_before(store, piece, block);
    return words;
}

uint64_t pb_least_join_bytes(const pb_fragment_store *store) {
    const pb_pieces *pieces = store->options.pieces;
    uint64_t largest = 0;
    for (uint32_t block = 0; block < pb_block_count(pieces->begins[pieces->count]); block++) {
        uint64_t words = block_words(store, block);
        largest = words > largest ? words : largest;
    }
    return largest * SCRATCH_BYTES_PER_WORD;
}

static uint32_t block_begin(const wave *w, uint32_t block) {
    uint32_t ranks = w->maker->pieces->begins[w->maker->pieces->count];
    return block * PB_BLOCK_ROWS < ranks ? block * PB_BLOCK_ROWS : ranks;
}

static void size_wave(wave *w, uint32_t most, const pb_memory_plan *memory) {
    uint64_t words = 0, largest = 0;
    for (w->count = 0; w->count < most; w->count++) {
        uint64_t more = block_words(w->store, w->first + w->count);
        words += more;
        largest = more > largest ? more : largest;
        uint64_t at_once = w->count < memory->workers ? w->count + 1 : memory->workers;
        bool may_stop = w->count >= (memory->limited ? 1 : 4 * memory->workers);
        if (may_stop && words * WAVE_BYTES_PER_WORD + at_once * largest * SCRATCH_BYTES_PER_WORD >
                            memory->join_bytes)
            return;
    }
}

static pb_status fetch_words(pb_worker *worker, const wave *w) {
    for (uint32_t piece = 0; piece < w->maker->pieces->count; piece++) {
        uint32_t first = words_before(w->store, piece, w->first),
                 count = words_before(w->store, piece, w->first + w->count) - first;
        size_t from = pb_head_bytes(w->maker->pieces, piece) + (size_t)first * PB_WORD_BYTES;
        if (w->store->fragments[piece].whole) {
            w->words[piece] = w->store->fragments[piece].bytes + from;
            continue;
        }
        uint8_t *words = pb_scratch(worker, count, PB_WORD_BYTES);
        if (!words)
            return PB_ERR_MEMORY;
        w->words[piece] = words;
        pb_error error;
        pb_status status =
            pb_store_read(w->store, piece, from, words, (size_t)count * PB_WORD_BYTES, &error);
        if (status != PB_OK)
            return pb_worker_fail(worker, status, error.message);
    }
    return PB_OK;
}

static pb_status make_block(pb_worker *worker, size_t at, size_t end, void *context) {
    (void)end;
    const wave *w = context;
    uint32_t block = w->first + (uint32_t)at, pieces = w->maker->pieces->count;
    pb_slice *slices = PB_TAKE(worker, pb_slice, pieces);
    if (!slices)
        return PB_ERR_MEMORY;
    for (uint32_t piece = 0; piece < pieces; piece++) {
        uint32_t first = words_before(w->store, piece, block);
        size_t skipped = first - words_before(w->store, piece, w->first);
        slices[piece] = (pb_slice){w->words[piece] + skipped * PB_WORD_BYTES,
                                   words_before(w->store, piece, block + 1) - first};
    }
    placed_block *made = &w->blocks[at];
    uint32_t first_rank = block_begin(w, block), end_rank = block_begin(w, block + 1);
    pb_status status = pb_make_rows(worker, w->maker, first_rank, end_rank, slices, &made->rows);
    if (status != PB_OK)
        return status;
    made->crc = pb_crc32c(0, made->rows.bytes, made->rows.size);
    return pb_advance(worker, end_rank - first_rank);
}

static pb_status write_block(pb_worker *worker, size_t at, size_t end, void *context) {
    (void)end;
    const wave *w = context;
    const placed_block *block = &w->blocks[at];
    return pb_write_at(worker, w->writer, block->offset, block->rows.bytes, block->rows.size);
}

static pb_status write_wave(pb_worker *worker, wave *w) {
    uint64_t first_byte = w->writer->sections[0].offset;
    size_t mark = pb_scratch_mark(worker);
    memset(w->blocks, 0, w->count * sizeof *w->blocks);
    pb_status status = fetch_words(worker, w);
    if (status == PB_OK)
        status = pb_for(worker, w->count, 1, make_block, w);
    pb_scratch_rewind(worker, mark);
    double start = pb_now();
    for (uint32_t at = 0; at < w->count && status == PB_OK; at++) {
        placed_block *block = &w->blocks[at];
        block->offset = w->writer->size;
        pb_place_rows(w->maker, block_begin(w, w->first + at), block_begin(w, w->first + at + 1),
                      block->offset - first_byte);
        w->runs += block->rows.runs;
        status = pb_extend_section(w->writer, block->rows.size, block->crc);
    }
    if (status == PB_OK)
        status = pb_for(worker, w->count, 1, write_block, w);
    for (uint32_t at = 0; at < w->count; at++)
        free(w->blocks[at].rows.bytes);
    w->writer->seconds += pb_now() - start;
    return status;
}

pb_status pb_write_rows(pb_worker *worker, pb_table_writer *writer, const pb_row_source *source,
                        uint64_t *runs) {
    const pb_memory_plan *memory = source->memory;
    uint32_t blocks = pb_block_count(source->job->map->nodes),
             most = memory->workers * BLOCKS_PER_WORKER;
    wave w = {writer, source->rows, source->store, .blocks = PB_TAKE(worker, placed_block, most),
              .words = PB_TAKE(worker, const uint8_t *, source->rows->pieces->count)};
    pb_status status = w.blocks && w.words ? PB_OK : PB_ERR_MEMORY;
    pb_begin_stage(worker, "writing", source->job->map->nodes);
    for (; w.first < blocks && status == PB_OK; w.first += w.count) {
        size_wave(&w, blocks - w.first < most ? blocks - w.first : most, memory);
        status = write_wave(worker, &w);
    }
    *runs += w.runs;
    return status;
}
