/* The directions and the price of a step on a grid, which kernels, maps and tables must agree on.
 */
#ifndef PB_KERNELS_STEPS_H
#define PB_KERNELS_STEPS_H

#include <pathbake/rules.h>

/* A cost in integer units. Sums of them are the same on every CPU, in any order. */
typedef uint64_t pb_weight;

/* Above the weight of every path on every map. Two of them can be added without overflow. */
#define PB_WEIGHT_FAR ((UINT64_C(1) << 62) - 1)

/* The lengths that a step can have. Without 8 moves a diagonal is priced as a step across, and so
 * is a step down where the cells are square. */
enum { PB_STEP_ACROSS, PB_STEP_DIAGONAL, PB_STEP_DOWN, PB_STEP_KINDS };

/* One of a grid's distinct cell costs. */
typedef struct pb_terrain {
    double cost;
    pb_weight price[PB_STEP_KINDS];
} pb_terrain;

/* Every grid uses these eight. A hex grid allows each cell six of them, by its row or column. */
enum {
    PB_EAST,
    PB_SOUTH,
    PB_WEST,
    PB_NORTH,
    PB_SOUTH_EAST,
    PB_SOUTH_WEST,
    PB_NORTH_WEST,
    PB_NORTH_EAST,
    PB_DIRECTIONS
};

/* With 16 moves, the knight's follow them. Those are leaps, and not steps. */
enum { PB_ALL_DIRECTIONS = 2 * PB_DIRECTIONS };

static inline int pb_direction_x(unsigned direction) {
    static const int8_t x[] = {1, 0, -1, 0, 1, -1, -1, 1, 2, -1, -2, 1, 1, -2, -1, 2};
    return x[direction];
}

static inline int pb_direction_y(unsigned direction) {
    static const int8_t y[] = {0, 1, 0, -1, 1, 1, -1, -1, 1, 2, -1, -2, 2, 1, -2, -1};
    return y[direction];
}

/* A leap's line crosses into cells by a step along, one aside, and another along. */
static inline unsigned pb_leap_along(unsigned leap) {
    return (leap + leap / 12) % 4;
}

static inline unsigned pb_leap_aside(unsigned leap) {
    return (leap + 1 - leap / 12) % 4;
}

static inline bool pb_is_diagonal(unsigned direction) {
    return direction >= PB_SOUTH_EAST;
}

static inline unsigned pb_step_kind(unsigned direction) {
    return 0x11112020U >> 4 * direction & 3; // NOLINT(clang-analyzer-core.*): never a knight's
}

static inline bool pb_cells_are_square(const pb_rules *rules) {
    return rules->aspect == 0 || rules->aspect == 1;
}

static inline double pb_step_length(const pb_rules *rules, unsigned kind) {
    if (kind == PB_STEP_DIAGONAL)
        return rules->moves == PB_MOVES_8 ? rules->diagonal : 1;
    return kind == PB_STEP_DOWN && !pb_cells_are_square(rules) ? rules->aspect : 1;
}

static inline pb_weight pb_lowest_price(const pb_terrain *terrain) {
    pb_weight lowest = terrain->price[0];
    for (unsigned kind = 1; kind < PB_STEP_KINDS; kind++)
        lowest = terrain->price[kind] < lowest ? terrain->price[kind] : lowest;
    return lowest;
}

static inline pb_weight pb_highest_price(const pb_terrain *terrain) {
    pb_weight highest = terrain->price[0];
    for (unsigned kind = 1; kind < PB_STEP_KINDS; kind++)
        highest = terrain->price[kind] > highest ? terrain->price[kind] : highest;
    return highest;
}

static inline unsigned pb_opposite(unsigned direction) {
    return direction ^ 2;
}

/* What to add to a site, modulo 2^32, to step that way. */
static inline uint32_t pb_direction_offset(unsigned direction, uint32_t width) {
    return (uint32_t)pb_direction_y(direction) * width + (uint32_t)pb_direction_x(direction);
}

/* The headings that go with a set of moves, as pb_layout has them. */
static inline uint8_t pb_compass_of(pb_moves moves) {
    return moves == PB_MOVES_8            ? 0xFF
           : moves == PB_MOVES_4          ? 0x55
           : moves <= PB_MOVES_HEX_EVEN_R ? 0xBB
                                          : 0xEE;
}

/* Whether a diagonal step's price depends on its two side cells. */
static inline bool pb_sides_are_priced(const pb_rules *rules) {
    return rules->step_cost == PB_STEP_MEAN4 && rules->moves == PB_MOVES_8;
}

/* A step's weight, from what a whole step of its length costs on each cell. A side's price is 0 if
 * it is blocked or takes no part. */
static inline pb_weight pb_step_weight(pb_step_cost rule, pb_weight from, pb_weight to,
                                       pb_weight side, pb_weight other_side) {
    if (rule == PB_STEP_ENTER)
        return to;
    pb_weight sum = from + to + side + other_side;
    return side && other_side ? sum / 4 : side || other_side ? sum / 3 : sum / 2;
}

#endif
