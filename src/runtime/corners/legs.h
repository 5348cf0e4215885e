/* The legs that paths on a uniform grid are made of, and a quick test of whether one is clear.
 *
 * A leg is a run of leading steps and then a straight tail. Diagonal steps lead, or vertical ones
 * if there are only four moves. The bits of the test are stored line by line in the direction of
 * the steps, so that one word covers many of them. */
#ifndef PB_RUNTIME_CORNERS_LEGS_H
#define PB_RUNTIME_CORNERS_LEGS_H

#include "base/bytes.h"
#include "base/compiler.h"
#include "kernels/steps.h"

/* An order of the sites in which those a step apart are next to each other. */
typedef struct pb_line_order {
    uint32_t step, length; /* there are `step` lines, each of `length` positions */
    const uint8_t *bits;
} pb_line_order;

/* For 64 positions: a bit for each at which a run starts, and the number of runs before them. */
enum { PB_RUN_WORD_BYTES = 12 };

typedef struct pb_leg_grid {
    uint32_t width, height;
    unsigned x_bits; /* a place is x, and y above so many bits */
    bool diagonals;
    pb_weight straight, diagonal; /* the second is twice the first without diagonals */
    pb_line_order tails[2];       /* east and south: a bit for each step that may be taken */
    pb_line_order leads[2];       /* south-east and south-west; or south, and no second */
} pb_leg_grid;

typedef struct pb_leg_cell {
    int32_t x, y;
} pb_leg_cell;

static inline pb_line_order pb_order_by_step(uint32_t step, uint32_t sites) {
    pb_line_order order = {step ? step : 1, 0, NULL};
    order.length = (sites / order.step + 8) / 8 * 8;
    return order;
}

static inline uint64_t pb_order_words(pb_line_order order) {
    return (uint64_t)order.step * order.length / 64 + 1;
}

static inline uint64_t pb_line_position(const pb_line_order *order, pb_site site) {
    return (uint64_t)(site % order->step) * order->length + site / order->step;
}

static inline unsigned pb_lead_orders(const pb_leg_grid *grid) {
    return grid->diagonals ? 2 : 1;
}

/* Sets all but the weights and the bits. False if a place would not fit 31 bits. */
static inline bool pb_lay_out_legs(pb_leg_grid *grid, uint32_t width, uint32_t height,
                                   bool diagonals) {
    unsigned x_bits = 0;
    while (width > UINT64_C(1) << x_bits)
        x_bits++;
    if ((uint64_t)height << x_bits > INT32_MAX)
        return false;
    grid->width = width;
    grid->height = height;
    grid->x_bits = x_bits;
    grid->diagonals = diagonals;
    grid->tails[0] = pb_order_by_step(1, width * height);
    grid->tails[1] = pb_order_by_step(width, width * height);
    grid->leads[0] = pb_order_by_step(width + diagonals, width * height);
    grid->leads[1] = pb_order_by_step(width - 1, width * height);
    return true;
}

static inline pb_leg_cell pb_cell_of_site(const pb_leg_grid *grid, pb_site site) {
    pb_leg_cell at = {(int32_t)(site % grid->width), (int32_t)(site / grid->width)};
    return at;
}

static inline pb_site pb_site_of_cell(const pb_leg_grid *grid, pb_leg_cell at) {
    return (uint32_t)at.y * grid->width + (uint32_t)at.x;
}

static inline uint32_t pb_place_of_cell(const pb_leg_grid *grid, pb_leg_cell at) {
    return (uint32_t)at.y << grid->x_bits | (uint32_t)at.x;
}

static inline pb_leg_cell pb_cell_of_place(const pb_leg_grid *grid, uint32_t place) {
    pb_leg_cell at = {(int32_t)(place & ((1U << grid->x_bits) - 1)),
                      (int32_t)((place & INT32_MAX) >> grid->x_bits)};
    return at;
}

static inline bool pb_cell_is_inside(const pb_leg_grid *grid, pb_leg_cell at) {
    return ((uint32_t)at.x < grid->width) & ((uint32_t)at.y < grid->height);
}

static inline uint32_t pb_apart(int32_t a, int32_t b) {
    int32_t difference = a - b;
    return (uint32_t)(difference < 0 ? -difference : difference);
}

static inline pb_weight pb_leg_weight(const pb_leg_grid *grid, pb_leg_cell a, pb_leg_cell b) {
    uint32_t across = pb_apart(a.x, b.x), down = pb_apart(a.y, b.y);
    uint32_t less = across < down ? across : down;
    return less * grid->diagonal + (across + down - 2 * less) * grid->straight;
}

typedef struct pb_leg {
    unsigned lead, tail; /* directions */
    uint32_t lead_steps, tail_steps;
} pb_leg;

/* Sums rather than choices, since a branch here can't be predicted. */
PB_SPECIALISED pb_leg pb_leg_between(bool diagonals, pb_leg_cell from, pb_leg_cell to) {
    unsigned west = to.x < from.x, north = to.y < from.y;
    uint32_t across = pb_apart(from.x, to.x), down = pb_apart(from.y, to.y);
    pb_leg leg = {PB_SOUTH + 2 * north, PB_EAST + 2 * west, down, across};
    if (diagonals) {
        unsigned steep = down > across;
        leg.lead = PB_SOUTH_EAST + 2 * north + (west ^ north);
        leg.tail = steep + 2 * (west ^ ((west ^ north) & steep));
        leg.lead_steps = across < down ? across : down;
        leg.tail_steps = across + down - 2 * leg.lead_steps;
    }
    return leg;
}

/* The number of the run of leading steps that a cell lies on. A cell without moves gets that of an
 * earlier one. */
PB_SPECIALISED uint32_t pb_run_at(const pb_line_order *order, pb_site site) {
    uint64_t position = pb_line_position(order, site);
    const uint8_t *word = order->bits + position / 64 * PB_RUN_WORD_BYTES;
    uint64_t starts = pb_get64(word) << (63 - position % 64);
    return pb_get32(word + 8) + pb_count_bits((uint32_t)starts) +
           pb_count_bits((uint32_t)(starts >> 32)) - 1;
}

/* Whether `count` bits from `position` on are all set. `count` is above 0. */
PB_SPECIALISED bool pb_bits_are_set(const uint8_t *bits, uint64_t position, uint64_t count) {
    uint64_t missing = ~pb_get64(bits + position / 64 * 8) >> position % 64 << position % 64;
    uint64_t last = position + count - 1;
    for (uint64_t word = position / 64; word < last / 64; missing = ~pb_get64(bits + ++word * 8))
        if (missing)
            return false;
    return !(missing << (63 - last % 64));
}

/* Both ends must be inside the grid, and have a move or a link. */
PB_SPECIALISED bool pb_leg_is_clear(const pb_leg_grid *grid, pb_leg_cell from, pb_leg_cell to) {
    pb_leg leg = pb_leg_between(grid->diagonals, from, to);
    pb_site start = pb_site_of_cell(grid, from), end = pb_site_of_cell(grid, to);
    pb_site knee = start + leg.lead_steps * pb_direction_offset(leg.lead, grid->width);
    const pb_line_order *lead = &grid->leads[grid->diagonals & leg.lead];
    const pb_line_order *tail = &grid->tails[leg.tail & 1];
    return pb_run_at(lead, start) == pb_run_at(lead, knee) &&
           (!leg.tail_steps ||
            pb_bits_are_set(tail->bits, pb_line_position(tail, knee < end ? knee : end),
                            leg.tail_steps));
}

#endif
