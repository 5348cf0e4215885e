/* The fold kernels: plain loops over a tile, which each variant's compiler vectorises. */
#include <string.h>

#include "kernels/heading.h"
#include "kernels/tile_fold.h"
#include "kernels/vec.h"

enum { WORD_BYTES = 8, ROW_WORDS = PB_MAX_LANES / WORD_BYTES };

/* Swaps the upper fields of each word of `low` with the lower fields of `high`. */
PB_INLINE void swap_fields(uint64_t *restrict low, uint64_t *restrict high, unsigned bits,
                           uint64_t lower_fields) {
    for (unsigned word = 0; word < ROW_WORDS; word++) {
        uint64_t change = (low[word] >> bits ^ high[word]) & lower_fields;
        low[word] ^= change << bits;
        high[word] ^= change;
    }
}

/* Eight sources at a time, as eight squares of 8 by 8 bytes side by side. */
static void transpose(const pb_lane_moves *by_source, unsigned lanes, pb_lane_moves *by_target) {
    for (unsigned first = 0; first < PB_TILE_SOURCES; first += WORD_BYTES) {
        uint64_t rows[WORD_BYTES][ROW_WORDS];
        memcpy(rows, by_source + first, sizeof rows);
        PB_EACH_VECTOR (pair, WORD_BYTES / 2)
            swap_fields(rows[pair], rows[pair + 4], 32, UINT64_C(0x00000000ffffffff));
        PB_EACH_VECTOR (pair, WORD_BYTES / 2)
            swap_fields(rows[pair + (pair & 2)], rows[pair + (pair & 2) + 2], 16,
                        UINT64_C(0x0000ffff0000ffff));
        PB_EACH_VECTOR (pair, WORD_BYTES / 2)
            swap_fields(rows[2 * pair], rows[2 * pair + 1], 8, UINT64_C(0x00ff00ff00ff00ff));
        for (unsigned word = 0; word < lanes / WORD_BYTES; word++)
            PB_EACH_VECTOR (row, WORD_BYTES)
                memcpy(by_target[word * WORD_BYTES + row].lane + first, &rows[row][word],
                       WORD_BYTES);
    }
}

static void find_symbols(const pb_lane_moves *restrict by_target, uint32_t count,
                         const pb_tile_cells *restrict sources, const pb_target_cell *targets,
                         pb_tile_words *restrict sets) {
    for (uint32_t target = 0; target < count; target++) {
        uint16_t *set = sets[target].source;
        for (unsigned at = 0; at < PB_TILE_SOURCES; at++) {
            uint16_t moves = by_target[target].lane[at];
            set[at] = moves | (pb_mask_if(!moves) & PB_ANY_SYMBOL);
        }
        if (!sources)
            continue;
        pb_target_cell cell = targets[target];
        for (unsigned at = 0; at < PB_TILE_SOURCES; at++) {
            uint16_t heading = pb_heading(sources->directions.source[at],
                                          (int16_t)(cell.x - sources->x.source[at]),
                                          (int16_t)(cell.y - sources->y.source[at]));
            set[at] |= pb_mask_if(set[at] & heading) & PB_HEADING_BIT;
        }
    }
}

/* Returns all ones if the run ended, in which case `next` opens another. */
PB_INLINE uint16_t grow_run(uint16_t *open, uint16_t next) {
    uint16_t common = *open & next, ended = pb_mask_if(!common);
    *open = common | (ended & next);
    return ended;
}

static uint32_t count_breaks(const pb_tile_words *sets, const uint8_t *order, uint32_t count,
                             const pb_tile_words *open) {
    pb_tile_words runs = *open, breaks = {{0}};
    /* In rounds, as in fold: gcc would jam a simpler loop into the next, and not vectorise it. */
    for (uint32_t step = 0; step < count;)
        for (uint16_t bit = 1; bit && step < count; bit = (uint16_t)(bit << 1), step++) {
            const uint16_t *next = sets[order[step]].source;
            for (unsigned at = 0; at < PB_TILE_SOURCES; at++)
                breaks.source[at] -= grow_run(&runs.source[at], next[at]);
        }
    uint32_t total = 0;
    for (unsigned at = 0; at < PB_TILE_SOURCES; at++)
        total += breaks.source[at];
    return total;
}

static void fold(pb_tile_words *sets, const uint8_t *order, uint32_t count, pb_tile_words *open,
                 pb_tile_words *breaks) {
    pb_tile_words runs = *open;
    for (uint32_t step = 0; step < count;) {
        pb_tile_words ended = {{0}};
        for (uint16_t bit = 1; bit && step < count; bit = (uint16_t)(bit << 1), step++) {
            uint16_t *set = sets[order[step]].source;
            for (unsigned at = 0; at < PB_TILE_SOURCES; at++) {
                uint16_t next = set[at];
                set[at] = runs.source[at];
                ended.source[at] |= grow_run(&runs.source[at], next) & bit;
            }
        }
        *breaks++ = ended;
    }
    *open = runs;
}

static const pb_fold_kernels fold_kernels = {transpose, find_symbols, count_breaks, fold};
