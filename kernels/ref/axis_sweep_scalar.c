/* The sweep of an axis in plain C, whose loops a compiler can vectorise. */
#include <string.h>

#include "kernels/axis_sweep.h"

typedef struct line {
    uint16_t lanes[PB_AXIS_SIDE];
} line;

/* Unrolled first, they would not be. */
#define EACH_LANE _Pragma("GCC unroll 1") for (unsigned i = 0; i < PB_AXIS_SIDE; i++)

static inline line load(const pb_axis_line *from) {
    line a;
    memcpy(&a, from, sizeof a);
    return a;
}

static inline void store(pb_axis_line *to, line a) {
    memcpy(to, &a, sizeof a);
}

static inline line splat(uint16_t value) {
    line a;
    EACH_LANE a.lanes[i] = value;
    return a;
}

static inline line higher(line a, line b) {
    EACH_LANE a.lanes[i] = a.lanes[i] > b.lanes[i] ? a.lanes[i] : b.lanes[i];
    return a;
}

static inline line lower(line a, line b) {
    EACH_LANE a.lanes[i] = a.lanes[i] < b.lanes[i] ? a.lanes[i] : b.lanes[i];
    return a;
}

/* It stops at 0. */
static inline line less(line a, line b) {
    EACH_LANE a.lanes[i] = a.lanes[i] > b.lanes[i] ? (uint16_t)(a.lanes[i] - b.lanes[i]) : 0;
    return a;
}

static inline line minus_one(line a) {
    EACH_LANE a.lanes[i]--;
    return a;
}

/* `a`, with 0 where it equals `b`. */
static inline line unless_equal(line a, line b) {
    EACH_LANE a.lanes[i] = a.lanes[i] == b.lanes[i] ? 0 : a.lanes[i];
    return a;
}

static inline uint16_t highest(line a) {
    uint16_t most = 0;
    EACH_LANE most = a.lanes[i] > most ? a.lanes[i] : most;
    return most;
}

static inline uint16_t lowest(line a) {
    uint16_t least = UINT16_MAX;
    EACH_LANE least = a.lanes[i] < least ? a.lanes[i] : least;
    return least;
}

/* The higher of a block's two ways, with lanes for lines. */
static inline void higher_transposed(const pb_axis_block *block, line turned[PB_AXIS_SIDE]) {
    for (unsigned row = 0; row < PB_AXIS_SIDE; row++) {
        const line best = higher(load(&block->ways[0][row]), load(&block->ways[1][row]));
        EACH_LANE turned[i].lanes[row] = best.lanes[i];
    }
}

#define PB_AXIS_SWEEP pb_axis_sweep_scalar
#include "kernels/axis_sweep_template.h"
