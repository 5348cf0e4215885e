/* Reads the fragments in turn, logs each run as it ends, and sorts the log by source. */
#include "bake/moves/join.h"

#include "bake/moves/fragment.h"
#include "engine/scratch.h"

enum { SOURCE_SHIFT = 24 + PB_SYMBOL_BITS }; /* a logged run has its source above it */

_Static_assert(PB_MAX_LANE_NODES <= 1 << (SOURCE_SHIFT - PB_SYMBOL_BITS), "a rank must fit a run");

/* Returns the log's new end, or NULL if the slice is damaged. */
static uint64_t *fold_slice(pb_slice slice, uint32_t begin, uint32_t end, uint64_t *opens,
                            uint32_t sources, uint64_t *log) {
    uint64_t number = 0; /* of the source, from 1 */
    for (uint32_t at = 0, target = begin; at < slice.count;) {
        uint32_t word = pb_get_word(slice.words, at++), code = word >> PB_SYMBOL_BITS,
                 before = target;
        target = begin;
        if (code == PB_SAME_SOURCE) {
            target += at < slice.count ? pb_get_word(slice.words, at++) : 0;
            if (target <= before || target >= end)
                return NULL;
        } else if (code == PB_FAR_SOURCE) {
            code = slice.count - at >= 2 ? pb_get32(slice.words + (size_t)at * PB_WORD_BYTES) : 0;
            if (!code)
                return NULL;
            at += 2;
        }
        number += code;
        if (number - 1 >= sources || !(word & PB_ANY_SYMBOL))
            return NULL;
        uint64_t *open = &opens[number - 1];
        *log = (number - 1) << SOURCE_SHIFT | *open;
        log += pb_fold_segment(open, (uint64_t)target << PB_SYMBOL_BITS | (word & PB_ANY_SYMBOL));
    }
    return log;
}

pb_status pb_join_block(pb_worker *worker, const pb_pieces *pieces, const pb_slice *slices,
                        uint32_t sources, pb_joined *joined) {
    size_t words = 0;
    for (uint32_t piece = 0; piece < pieces->count; piece++)
        words += slices[piece].count;
    size_t *first = PB_TAKE_ZEROED(worker, size_t, (size_t)sources + 2);
    uint64_t *opens = PB_TAKE(worker, uint64_t, sources),
             *log = PB_TAKE(worker, uint64_t, words + sources), *end = log;
    if (!first || !opens || !log)
        return PB_ERR_MEMORY;
    for (uint32_t source = 0; source < sources; source++)
        opens[source] = PB_ANY_SYMBOL;
    for (uint32_t piece = 0; piece < pieces->count && end; piece++)
        end = fold_slice(slices[piece], pieces->begins[piece], pieces->begins[piece + 1], opens,
                         sources, end);
    if (!end)
        return PB_ERR_DAMAGED;
    for (uint64_t source = 0; source < sources; source++)
        *end++ = source << SOURCE_SHIFT | opens[source];

    uint64_t *runs = PB_TAKE(worker, uint64_t, (size_t)(end - log));
    if (!runs)
        return PB_ERR_MEMORY;
    for (const uint64_t *run = log; run < end; run++)
        first[(*run >> SOURCE_SHIFT) + 2]++;
    for (uint32_t source = 0; source < sources; source++)
        first[source + 2] += first[source + 1];
    for (const uint64_t *run = log; run < end; run++)
        runs[first[(*run >> SOURCE_SHIFT) + 1]++] = *run & ((UINT64_C(1) << SOURCE_SHIFT) - 1);
    *joined = (pb_joined){first, runs};
    return PB_OK;
}
