/* The move that heads straight for a target, which the baker and the runtime must agree on (Chiari
 * and others, "Cutting the Size of Compressed Path Databases with Wildcards and Redundant Symbols",
 * 2019). */
#ifndef PB_KERNELS_HEADING_H
#define PB_KERNELS_HEADING_H

#include "kernels/steps.h"

enum {
    PB_HEADING_SYMBOL = PB_DIRECTIONS,
    PB_HEADING_MAX_SIDE = INT16_MAX, /* of a grid, so that offsets fit 16 bits */
    PB_EASTWARD = 1 << PB_EAST | 1 << PB_SOUTH_EAST | 1 << PB_NORTH_EAST,
    PB_WESTWARD = 1 << PB_WEST | 1 << PB_SOUTH_WEST | 1 << PB_NORTH_WEST,
    PB_SOUTHWARD = 1 << PB_SOUTH | 1 << PB_SOUTH_EAST | 1 << PB_SOUTH_WEST,
    PB_NORTHWARD = 1 << PB_NORTH | 1 << PB_NORTH_EAST | 1 << PB_NORTH_WEST,
    PB_STRAIGHT_MOVES = (1 << PB_SOUTH_EAST) - 1,
};

/* All ones or none. Choosing by masks keeps the heading free of branches, in vectors or not. */
static inline uint16_t pb_mask_if(bool condition) {
    return (uint16_t)(0 - (unsigned)condition);
}

/* The bit of the first that `directions` allows of: the diagonal towards the target, the step along
 * the longer axis (x, if they are equal), and that along the shorter. 0 if it allows none. */
static inline uint16_t pb_heading(uint16_t directions, int16_t dx, int16_t dy) {
    uint16_t along_x =
        directions & ((pb_mask_if(dx > 0) & PB_EASTWARD) | (pb_mask_if(dx < 0) & PB_WESTWARD));
    uint16_t along_y =
        directions & ((pb_mask_if(dy > 0) & PB_SOUTHWARD) | (pb_mask_if(dy < 0) & PB_NORTHWARD));
    uint16_t diagonal = along_x & along_y, straight = (along_x | along_y) & PB_STRAIGHT_MOVES;
    uint16_t y_longer = pb_mask_if((int16_t)(dy < 0 ? -dy : dy) > (int16_t)(dx < 0 ? -dx : dx));
    uint16_t longer = straight & (along_x ^ y_longer);
    return diagonal | (pb_mask_if(!diagonal) & (longer | (pb_mask_if(!longer) & straight)));
}

/* The same as a direction, and quicker for one cell at a time. East if there is none. */
static inline unsigned pb_heading_move(unsigned directions, int32_t dx, int32_t dy) {
    enum { E = 1 << PB_EAST, S = 1 << PB_SOUTH, W = 1 << PB_WEST, N = 1 << PB_NORTH };
    static const uint8_t towards[3][3] = {
        {N | W | 1 << PB_NORTH_WEST, N, N | E | 1 << PB_NORTH_EAST},
        {W, 0, E},
        {S | W | 1 << PB_SOUTH_WEST, S, S | E | 1 << PB_SOUTH_EAST}};
    /* A bit for each set of two straight moves, which is met only at a wall's corner. */
    const uint32_t pairs = 1 << (N | W) | 1 << (N | E) | 1 << (S | W) | 1 << (S | E);
    unsigned moves = directions & towards[1 + (dy > 0) - (dy < 0)][1 + (dx > 0) - (dx < 0)];
    if (pairs >> (moves < PB_STRAIGHT_MOVES ? moves : 0) & 1)
        moves &= (dy < 0 ? -dy : dy) > (dx < 0 ? -dx : dx) ? N | S : E | W;
#ifdef __GNUC__
    return (unsigned)__builtin_clz(moves | 1) ^ 31;
#else
    unsigned move = 0;
    while (moves >>= 1)
        move++;
    return move;
#endif
}

#endif
