/* Logs a piece's runs as they end, and sorts the log into a fragment. */
#include "bake/moves/recorder.h"

#include <stdlib.h>

#include "bake/moves/cell_box.h"
#include "base/array.h"
#include "engine/scratch.h"

static size_t source_words(const pb_root_graph *root) {
    return ((size_t)root->graph.lanes.nodes + 63) / 64;
}

pb_status pb_recorder_open(pb_worker *worker, const pb_root_graph *root, const pb_region *piece,
                           pb_piece_room *room, pb_recorder *recorder) {
    *recorder = (pb_recorder){.root = root,
                              .room = room,
                              .begin = piece->begin,
                              .end = piece->end,
                              .order = PB_TAKE(worker, uint16_t, piece->end - piece->begin),
                              .present = PB_TAKE_ZEROED(worker, uint64_t, source_words(root)),
                              .open = PB_TAKE(worker, uint32_t, root->graph.lanes.nodes)};
    return recorder->order && recorder->present && recorder->open ? PB_OK : PB_ERR_MEMORY;
}

void pb_record_sources(pb_recorder *recorder, const pb_region_graph *graph) {
    for (uint32_t node = 0; node < graph->lanes.nodes; node++) {
        uint32_t source = graph->source[node];
        recorder->present[source / 64] |= UINT64_C(1) << source % 64;
        recorder->open[source] = PB_ANY_SYMBOL;
    }
}

pb_status pb_reserve_log(pb_recorder *recorder, size_t records) {
    size_t most = recorder->room->bytes / PB_BYTES_PER_LOGGED_RUN;
    if (recorder->logged + records > most) {
        atomic_store(&recorder->room->outgrown, true);
        return PB_ERR_MEMORY;
    }
    if (recorder->capacity - recorder->logged >= records)
        return PB_OK;
    size_t capacity = recorder->logged + recorder->logged / 2 + records;
    /* Untouched room costs nothing, but each move may leave its old pages in the heap. */
    capacity = capacity > most / 8 ? most : capacity;
    return PB_RESERVE_EXACT(recorder->log, recorder->capacity, capacity) ? PB_OK : PB_ERR_MEMORY;
}

pb_status pb_record_settled(pb_recorder *recorder, const pb_settlement *settled) {
    const pb_root_graph *root = recorder->root;
    uint32_t nodes = settled->graph->lanes.nodes, *opens = recorder->open,
             start = (settled->region->begin - recorder->begin) << PB_SYMBOL_BITS;
    /* At the piece's start no run can end, so the whole map's nodes need no room. */
    if (pb_reserve_log(recorder, start ? (size_t)nodes + 1 : 1) != PB_OK)
        return PB_ERR_MEMORY;
    pb_cell_box outline = {0};
    if (root->headed)
        outline = pb_cell_box_of(root->cells + settled->region->begin,
                                 settled->region->end - settled->region->begin);
    pb_logged_run *log = recorder->log + recorder->logged;
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t symbols = pb_settling_moves(settled->verdicts[node]);
        if (!symbols || symbols == UINT8_MAX)
            continue;
        uint32_t source = settled->graph->source[node];
        if (root->headed && pb_headings_are_among(&outline, root->cells[source], symbols))
            symbols |= PB_HEADING_BIT;
        /* Whether the run ends is a coin toss, so it is logged either way, and kept if it did. */
        uint64_t open = opens[source];
        *log = (pb_logged_run){source, opens[source]};
        log += pb_fold_segment(&open, start | symbols);
        opens[source] = (uint32_t)open;
    }
    recorder->logged = (size_t)(log - recorder->log);
    return PB_OK;
}

/* Lays out a fragment's words, leaving gaps for the logged runs. */
typedef struct typesetter {
    const pb_recorder *recorder;
    uint8_t *words; /* NULL while it only counts */
    uint64_t count;
    uint32_t *places; /* by source: its logged runs, and once laid out, where the next one goes */
    uint32_t last;    /* the last source's number in the block, from 1 */
} typesetter;

static inline void set_word(typesetter *t, uint32_t word) {
    if (t->words)
        pb_put_word(t->words, (size_t)t->count, word);
    t->count++;
}

static inline void set_source(typesetter *t, uint32_t source, uint32_t number) {
    uint32_t ended = t->places[source], open = t->recorder->open[source], skip = number - t->last;
    if (open == PB_ANY_SYMBOL)
        return;
    t->last = number;
    uint32_t first = (uint32_t)t->count;
    set_word(t, (skip < PB_FAR_SOURCE ? skip : PB_FAR_SOURCE) << PB_SYMBOL_BITS |
                    (ended ? 0 : open & PB_ANY_SYMBOL));
    if (skip >= PB_FAR_SOURCE) {
        set_word(t, skip & UINT16_MAX);
        set_word(t, skip >> 16);
    }
    if (!ended)
        return;
    t->count += 2 * (uint64_t)(ended - 1);
    set_word(t, open & PB_ANY_SYMBOL);
    set_word(t, open >> PB_SYMBOL_BITS);
    if (t->words)
        t->places[source] = first;
}

/* The present sources from `begin` to `end`, which the block numbers from `number`. */
static inline void set_sources(typesetter *t, uint32_t begin, uint32_t end, uint32_t number) {
    for (uint32_t base = begin / 64 * 64; base < end; base += 64)
        for (uint64_t bits = t->recorder->present[base / 64]; bits; bits &= bits - 1) {
            uint32_t source = base + (uint32_t)__builtin_ctzll(bits);
            if (source >= begin && source < end)
                set_source(t, source, number + source - begin);
        }
}

static uint64_t set_blocks(typesetter t, uint8_t *index) {
    const pb_root_graph *root = t.recorder->root;
    for (uint32_t begin = 0, end; begin < root->ranks; begin = end) {
        end = root->ranks - begin > PB_BLOCK_ROWS ? begin + PB_BLOCK_ROWS : root->ranks;
        t.last = 0;
        set_sources(&t, begin, end, 1);
        if (root->graph.lanes.nodes > root->ranks)
            set_sources(&t, pb_first_selector(root, begin), pb_first_selector(root, end),
                        end - begin + 1);
        if (index)
            pb_put32(index + (size_t)begin / PB_BLOCK_ROWS * 4, (uint32_t)t.count);
    }
    return t.count;
}

static void fill_gaps(const pb_recorder *recorder, uint8_t *words, uint32_t *places) {
    for (const pb_logged_run *record = recorder->log, *end = record + recorder->logged;
         record < end; record++) {
        uint32_t at = places[record->source], target = record->segment >> PB_SYMBOL_BITS;
        uint32_t code = target ? PB_SAME_SOURCE : pb_get_word(words, at) >> PB_SYMBOL_BITS;
        pb_put_word(words, at, code << PB_SYMBOL_BITS | (record->segment & PB_ANY_SYMBOL));
        if (target)
            pb_put_word(words, at + 1, target);
        places[record->source] = at + (target ? 2 : code == PB_FAR_SOURCE ? 3 : 1);
    }
}

pb_status pb_recorder_close(pb_worker *worker, pb_recorder *recorder, uint8_t **fragment) {
    const pb_root_graph *root = recorder->root;
    typesetter t = {recorder, .places = PB_TAKE(worker, uint32_t, root->graph.lanes.nodes)};
    if (!t.places)
        return PB_ERR_MEMORY;
    for (size_t word = 0; word < source_words(root); word++)
        for (uint64_t bits = recorder->present[word]; bits; bits &= bits - 1)
            t.places[word * 64 + (size_t)__builtin_ctzll(bits)] = 0;
    for (size_t at = 0; at < recorder->logged; at++)
        t.places[recorder->log[at].source]++;

    uint32_t targets = recorder->end - recorder->begin;
    size_t head = pb_fragment_head_bytes(targets, pb_block_count(root->ranks));
    uint64_t words = set_blocks(t, NULL), bytes = head + words * PB_WORD_BYTES;
    *fragment = words <= UINT32_MAX && bytes <= SIZE_MAX / 2 ? malloc((size_t)bytes) : NULL;
    if (!*fragment)
        return PB_ERR_MEMORY;
    pb_put64(*fragment + PB_JOURNAL_SIZE, bytes);
    for (uint32_t at = 0; at < targets; at++)
        pb_put_word(*fragment + PB_FRAGMENT_ORDER, at, recorder->order[at]);
    t.words = *fragment + head;
    set_blocks(t, *fragment + pb_fragment_index_at(targets));
    fill_gaps(recorder, t.words, t.places);
    return PB_OK;
}
