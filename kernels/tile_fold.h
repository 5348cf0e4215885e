/* The baker's kernels for turning moves into runs. They take a tile of sources at once, one to a
 * lane, so the targets may be taken in any order at no cost. */
#ifndef PB_KERNELS_TILE_FOLD_H
#define PB_KERNELS_TILE_FOLD_H

#include "kernels/lane_flood.h"

enum {
    PB_TILE_SOURCES = PB_MAX_LANES,
    PB_FOLD_STEPS = 16, /* the targets that one word of breaks covers */
    /* A set of symbols has a bit for each move, and this one if the heading is among them. */
    PB_HEADING_BIT = 1 << PB_MAX_DEGREE,
    PB_ANY_SYMBOL = 2 * PB_HEADING_BIT - 1,
};

/* A value for each source of a tile. */
typedef struct pb_tile_words {
    _Alignas(64) uint16_t source[PB_TILE_SOURCES];
} pb_tile_words;

typedef struct pb_tile_cells {
    pb_tile_words x, y, directions;
} pb_tile_cells;

typedef struct pb_target_cell {
    uint16_t x, y;
} pb_target_cell;

typedef struct pb_fold_kernels {
    /* From a tile's moves by source to its moves by target, for `lanes`, a multiple of 8. */
    void (*transpose)(const pb_lane_moves *by_source, unsigned lanes, pb_lane_moves *by_target);
    /* Makes each target's sets of symbols. Where there is no move, any symbol will do. `sources` is
     * NULL for sets without the heading. */
    void (*find_symbols)(const pb_lane_moves *by_target, uint32_t count,
                         const pb_tile_cells *sources, const pb_target_cell *targets,
                         pb_tile_words *sets);
    /* How many runs would end if the `open` ones went on over the targets in this order. */
    uint32_t (*count_breaks)(const pb_tile_words *sets, const uint8_t *order, uint32_t count,
                             const pb_tile_words *open);
    /* Takes the `open` runs over the targets. Each target's sets become those that were open before
     * it, and `breaks` gets a bit for each step at which a run ended. */
    void (*fold)(pb_tile_words *sets, const uint8_t *order, uint32_t count, pb_tile_words *open,
                 pb_tile_words *breaks);
} pb_fold_kernels;

#endif
