/* Finds the jump points that follow a cell, by scanning lines of bits a word at a time. */
#include "base/compiler.h"
#include "search/jps/grid.h"

/* A sweep this long ends at the next corner that it crosses. Otherwise each corner along a jagged
 * wall would sweep the whole wall, and a graph of all sweeps would outgrow the map. */
#define LONG_SWEEP 64

typedef struct ray {
    int32_t steps; /* to the first wall or jump point */
    bool hit;      /* whether that is a jump point */
} ray;

/* `here` holds the open cells from bit `from` on. */
PB_SPECIALISED ray cast(const pb_jps_grid *grid, uint64_t from, uint64_t here) {
    const uint8_t *open = grid->open, *jumps = grid->jumps;
    uint64_t turns = pb_jps_load(jumps, from);
    uint64_t stops = (~here | turns) & PB_JPS_WORD_MASK << 1;
    int32_t skipped = 0;
    while (!stops) {
        skipped += PB_JPS_WORD_BITS;
        from += PB_JPS_WORD_BITS;
        if (skipped > PB_JPS_SECTION && grid->ends) {
            uint64_t stop = grid->ends[from / PB_JPS_SECTION].stop;
            return (ray){skipped + (int32_t)(stop - from), (pb_jps_load(jumps, stop) & 1) != 0};
        }
        turns = pb_jps_load(jumps, from);
        stops = (~pb_jps_load(open, from) | turns) & PB_JPS_WORD_MASK << 1;
    }
    int32_t steps = (int32_t)pb_lowest_bit(stops);
    return (ray){skipped + steps, (turns >> steps & 1) != 0};
}

/* Keeps the hop only if the ray hit, but without a branch, which could not be predicted. */
PB_SPECIALISED pb_jps_hop *add_hop(pb_jps_hop *hops, pb_jps_point from, unsigned direction,
                                   ray found) {
    *hops = (pb_jps_hop){{from.x + pb_direction_x(direction) * found.steps,
                          from.y + pb_direction_y(direction) * found.steps},
                         direction};
    return hops + found.hit;
}

PB_SPECIALISED pb_jps_hop *scan_straight(const pb_jps_grid *grid, pb_jps_point from,
                                         unsigned direction, pb_jps_hop *hops) {
    uint64_t bit = pb_jps_bit_of(grid, direction, from);
    return add_hop(hops, from, direction, cast(grid, bit, pb_jps_load(grid->open, bit)));
}

/* Whether a path that may cut corners can turn aside here, in the midst of a diagonal run. */
PB_SPECIALISED bool forks(const pb_jps_grid *grid, pb_jps_point cell, unsigned lead) {
    unsigned turns = pb_jps_turns(PB_JPS_CUTTING, grid->map, pb_jps_site(grid, cell), lead);
    return (turns & ~(1u << lead)) >> PB_SOUTH_EAST;
}

/* Takes leading steps for as long as it can, and from each busy cell casts rays in directions
 * `first` and `second`. The cells on the way get no hops of their own. */
PB_SPECIALISED pb_jps_hop *sweep(const pb_jps_grid *grid, pb_jps_style style, pb_jps_point from,
                                 unsigned lead, unsigned first, unsigned second, pb_jps_hop *hops) {
    const uint8_t *open = grid->open, *busy = grid->busy[lead % 4];
    pb_jps_point step = {pb_direction_x(lead), pb_direction_y(lead)};
    uint64_t bit = pb_jps_bit_of(grid, PB_EAST, from);
    uint64_t bit_step = (uint64_t)(step.x + step.y * grid->planes[PB_EAST].per_y);
    uint64_t first_step =
        (uint64_t)(step.x * grid->planes[first].per_x + step.y * grid->planes[first].per_y);
    for (int32_t steps = 0;;) {
        do {
            steps++;
            bit += bit_step;
        } while (!(pb_get64(busy + bit / 64 * 8) >> bit % 64 & 1));
        pb_jps_point cell = {from.x + steps * step.x, from.y + steps * step.y};
        if ((style == PB_JPS_CUTTING && forks(grid, cell, lead)) ||
            (steps >= LONG_SWEEP && pb_jps_is_corner(grid, cell))) {
            *hops = (pb_jps_hop){cell, lead};
            return hops + 1;
        }
        uint64_t first_bit = pb_jps_bit_of(grid, first, cell);
        uint64_t second_bit = pb_jps_bit_of(grid, second, cell);
        uint64_t first_line = pb_jps_load(open, first_bit);
        uint64_t second_line = pb_jps_load(open, second_bit);
        uint64_t goes_on =
            style == PB_JPS_AROUND
                ? (first_line & second_line) >> 1 & pb_jps_load(open, first_bit + first_step)
                : (uint64_t)grid->map->directions[pb_jps_site(grid, cell)] >> lead;
        hops = add_hop(hops, cell, first, cast(grid, first_bit, first_line));
        hops = add_hop(hops, cell, second, cast(grid, second_bit, second_line));
        if (!(goes_on & 1))
            return hops;
    }
}

PB_SPECIALISED pb_jps_hop *scan_eight(const pb_jps_grid *grid, pb_jps_style style,
                                      pb_jps_point from, unsigned directions, pb_jps_hop *hops) {
    for (unsigned left = directions & 0xf; left; left &= left - 1)
        hops = scan_straight(grid, from, pb_lowest_bit(left), hops);
    /* Each sweep is compiled for its own direction. */
    if (directions & 1u << PB_SOUTH_EAST)
        hops = sweep(grid, style, from, PB_SOUTH_EAST, PB_EAST, PB_SOUTH, hops);
    if (directions & 1u << PB_SOUTH_WEST)
        hops = sweep(grid, style, from, PB_SOUTH_WEST, PB_SOUTH, PB_WEST, hops);
    if (directions & 1u << PB_NORTH_WEST)
        hops = sweep(grid, style, from, PB_NORTH_WEST, PB_WEST, PB_NORTH, hops);
    if (directions & 1u << PB_NORTH_EAST)
        hops = sweep(grid, style, from, PB_NORTH_EAST, PB_NORTH, PB_EAST, hops);
    return hops;
}

static pb_jps_hop *scan_four(const pb_jps_grid *grid, pb_jps_point from, unsigned directions,
                             pb_jps_hop *hops) {
    for (; directions; directions &= directions - 1) {
        unsigned direction = pb_lowest_bit(directions);
        if (pb_direction_y(direction))
            hops = sweep(grid, PB_JPS_FOUR, from, direction, PB_EAST, PB_WEST, hops);
        else
            hops = scan_straight(grid, from, direction, hops);
    }
    return hops;
}

uint32_t pb_jps_scan(const pb_jps_grid *grid, pb_jps_point from, unsigned directions,
                     pb_jps_hop *hops) {
    if (grid->rules.style == PB_JPS_AROUND)
        return (uint32_t)(scan_eight(grid, PB_JPS_AROUND, from, directions, hops) - hops);
    if (grid->rules.style == PB_JPS_CUTTING)
        return (uint32_t)(scan_eight(grid, PB_JPS_CUTTING, from, directions, hops) - hops);
    return (uint32_t)(scan_four(grid, from, directions, hops) - hops);
}

static bool ends_long_sweep(const pb_jps_grid *grid, pb_jps_point corner, unsigned lead) {
    unsigned back = pb_opposite(lead);
    uint32_t offset = pb_direction_offset(back, grid->map->layout.width);
    pb_site site = pb_jps_site(grid, corner);
    for (unsigned step = 0; step < LONG_SWEEP; step++, site += offset) {
        if (!(grid->map->directions[site] >> back & 1))
            return false;
    }
    return true;
}

unsigned pb_jps_arrivals(const pb_jps_grid *grid, pb_jps_point corner) {
    pb_jps_style style = grid->rules.style;
    unsigned steps = pb_jps_departures(style, grid->map, pb_jps_site(grid, corner)), arrivals = 0;
    for (; steps; steps &= steps - 1) {
        unsigned arrival = pb_opposite(pb_lowest_bit(steps));
        bool ends = pb_jps_leads(style) >> arrival & 1
                        ? (style == PB_JPS_CUTTING && forks(grid, corner, arrival)) ||
                              ends_long_sweep(grid, corner, arrival)
                        : pb_jps_load(grid->jumps, pb_jps_bit_of(grid, arrival, corner)) & 1;
        arrivals |= (unsigned)ends << arrival;
    }
    return arrivals;
}

uint32_t pb_jps_clearance(const pb_jps_grid *grid, pb_jps_point from, unsigned direction) {
    uint64_t first = pb_jps_bit_of(grid, direction, from) + 1;
    for (uint32_t steps = 0;; steps += PB_JPS_WORD_BITS) {
        if (steps > PB_JPS_SECTION && grid->ends)
            return (uint32_t)(grid->ends[(first + steps) / PB_JPS_SECTION].wall - first);
        uint64_t walls = ~pb_jps_load(grid->open, first + steps) & PB_JPS_WORD_MASK;
        if (walls)
            return steps + pb_lowest_bit(walls);
    }
}
