/* The steps that the rules of movement give a cell, from which of the cells round it are open. */
#ifndef PB_MAP_STEP_RULES_H
#define PB_MAP_STEP_RULES_H

#include "kernels/steps.h"

enum { PB_BLOCK_CELLS = 9 }; /* a cell and the eight round it */

/* The directions of a cell's neighbours. */
static inline uint8_t pb_neighbours(pb_moves moves, size_t x, size_t y) {
    enum {
        STRAIGHT = 1 << PB_EAST | 1 << PB_SOUTH | 1 << PB_WEST | 1 << PB_NORTH,
        LEANING_EAST = STRAIGHT | 1 << PB_NORTH_EAST | 1 << PB_SOUTH_EAST,
        LEANING_WEST = STRAIGHT | 1 << PB_NORTH_WEST | 1 << PB_SOUTH_WEST,
        LEANING_SOUTH = STRAIGHT | 1 << PB_SOUTH_EAST | 1 << PB_SOUTH_WEST,
        LEANING_NORTH = STRAIGHT | 1 << PB_NORTH_EAST | 1 << PB_NORTH_WEST,
    };
    /* In the order of pb_moves; by the row's parity and the column's. */
    static const uint8_t neighbours[][2][2] = {
        {{UINT8_MAX, UINT8_MAX}, {UINT8_MAX, UINT8_MAX}},
        {{STRAIGHT, STRAIGHT}, {STRAIGHT, STRAIGHT}},
        {{LEANING_WEST, LEANING_WEST}, {LEANING_EAST, LEANING_EAST}},
        {{LEANING_EAST, LEANING_EAST}, {LEANING_WEST, LEANING_WEST}},
        {{LEANING_NORTH, LEANING_SOUTH}, {LEANING_NORTH, LEANING_SOUTH}},
        {{LEANING_SOUTH, LEANING_NORTH}, {LEANING_SOUTH, LEANING_NORTH}},
    };
    return neighbours[moves][y % 2][x % 2];
}

static inline pb_corners pb_corner_rule(const pb_rules *rules) {
    return rules->moves == PB_MOVES_8 ? rules->corners : PB_CORNERS_ALWAYS;
}

/* Rows are masks, all ones for true, so that passes over them have no branch and vectorise. */
static inline uint8_t pb_mask_of(bool condition) {
    return condition ? UINT8_MAX : 0;
}

static inline uint8_t pb_passes_corner(uint8_t side, uint8_t other, uint8_t one, uint8_t always) {
    return (side & other) | ((side | other) & one) | always;
}

/* Each of the three rows has a blocked cell before and after it, so column x is at x + 1. It
 * adds steps in all eight directions. */
static inline void pb_direct_row(const uint8_t *above, const uint8_t *here, const uint8_t *below,
                                 size_t width, pb_corners corners, uint8_t *restrict directions) {
    uint8_t one = pb_mask_of(corners == PB_CORNERS_ONE);
    uint8_t always = pb_mask_of(corners == PB_CORNERS_ALWAYS);
    for (size_t x = 0; x < width; x++) {
        uint8_t east = here[x + 2], south = below[x + 1], west = here[x], north = above[x + 1];
        uint8_t steps = (east & 1 << PB_EAST) | (south & 1 << PB_SOUTH) | (west & 1 << PB_WEST) |
                        (north & 1 << PB_NORTH);
        steps |= below[x + 2] & pb_passes_corner(south, east, one, always) & 1 << PB_SOUTH_EAST;
        steps |= below[x] & pb_passes_corner(south, west, one, always) & 1 << PB_SOUTH_WEST;
        steps |= above[x] & pb_passes_corner(north, west, one, always) & 1 << PB_NORTH_WEST;
        steps |= above[x + 2] & pb_passes_corner(north, east, one, always) & 1 << PB_NORTH_EAST;
        directions[x] |= steps & here[x + 1];
    }
}

/* The steps of one cell, from which cells of its block are open, row by row. */
static inline uint8_t pb_steps_among(const pb_rules *rules, uint32_t x, uint32_t y,
                                     const bool open[PB_BLOCK_CELLS]) {
    uint8_t rows[PB_BLOCK_CELLS], steps = 0;
    for (size_t i = 0; i < PB_BLOCK_CELLS; i++)
        rows[i] = pb_mask_of(open[i]);
    pb_direct_row(rows, rows + 3, rows + 6, 1, pb_corner_rule(rules), &steps);
    return steps & pb_neighbours(rules->moves, x, y);
}

#endif
