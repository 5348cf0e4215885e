/* Works out the headings of many walkers at once, one to a vector lane. */
#ifndef PB_RUNTIME_MOVES_COMPASS_H
#define PB_RUNTIME_MOVES_COMPASS_H

#include "base/bytes.h"
#include "kernels/heading.h"

enum {
    PB_WALKERS = 32, /* enough paths at once to cover a miss to memory */
    PB_COMPASS_LANES = 16,
};

typedef struct pb_compass {
    int16_t dx[PB_WALKERS], dy[PB_WALKERS]; /* to the goal */
    uint16_t directions[PB_WALKERS];        /* that the walker's cell allows */
    uint16_t moves[PB_WALKERS]; /* the bit of a symbol, and then that of its direction */
} pb_compass;

/* An offset after a move. A mask is -1 where the move does not go that way. */
static inline int16_t pb_offset_after(int16_t offset, uint16_t move, uint16_t back, uint16_t on) {
    return (int16_t)(offset + pb_mask_if(!(move & back)) - pb_mask_if(!(move & on)));
}

/* Turns symbols into directions, and takes those steps. Lanes past `count` wander harmlessly. */
static inline void pb_compass_steer(pb_compass *all, size_t count) {
    for (size_t first = 0; first < count; first += PB_COMPASS_LANES)
        for (size_t lane = 0; lane < PB_COMPASS_LANES; lane++) {
            size_t i = first + lane;
            uint16_t heading = pb_heading(all->directions[i], all->dx[i], all->dy[i]);
            heading |= pb_mask_if(!heading) & 1 << PB_EAST; /* as pb_heading_move has it */
            uint16_t given = all->moves[i] & ((1 << PB_HEADING_SYMBOL) - 1);
            uint16_t move = all->moves[i] = given | (pb_mask_if(!given) & heading);
            all->dx[i] = pb_offset_after(all->dx[i], move, PB_WESTWARD, PB_EASTWARD);
            all->dy[i] = pb_offset_after(all->dy[i], move, PB_NORTHWARD, PB_SOUTHWARD);
        }
}

/* Counts from the low end, since x86's count from the top waits for its register's last value. */
static inline unsigned pb_compass_move(const pb_compass *all, size_t walker) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctz(all->moves[walker]);
#else
    return pb_count_bits(all->moves[walker] - 1U);
#endif
}

#endif
