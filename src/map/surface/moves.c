/* Works out a measured grid's moves: their lengths, the leaps, and which are too steep. */
#include "kernels/surface_prices.h"
#include "map/surface/surface.h"

/* A move between two rows takes the mean of their cells' sides. */
static double level_length(const pb_map *map, uint32_t row, unsigned direction) {
    const double *lengths = map->measures->row_lengths;
    if (!lengths && direction < PB_DIRECTIONS)
        return pb_step_length(&map->rules, pb_step_kind(direction));
    double east = 1, south = pb_step_length(&map->rules, PB_STEP_DOWN);
    if (lengths) {
        size_t end = row + (uint32_t)pb_direction_y(direction);
        end = end < map->layout.height ? end : row; /* no move leaves the grid */
        east = (lengths[2 * (size_t)row] + lengths[2 * end]) / 2;
        south = (lengths[2 * (size_t)row + 1] + lengths[2 * end + 1]) / 2;
    }
    double x = pb_direction_x(direction) * east, y = pb_direction_y(direction) * south;
    return sqrt(x * x + y * y);
}

static uint32_t row_count(const pb_map *map) {
    return map->measures->row_lengths ? map->layout.height : 1;
}

static void set_rows(const pb_map *map) {
    const pb_measures *measures = map->measures;
    double size = measures->heights ? measures->cell_size : 1;
    double pace = measures->heights && measures->slope_cost == PB_SLOPE_TOBLER ? PB_TOBLER_PACE : 1;
    for (uint32_t row = 0; row < row_count(map); row++) {
        for (unsigned direction = 0; direction < PB_ALL_DIRECTIONS; direction++) {
            double run = level_length(map, row, direction) * size;
            map->surface->rows[row].length[direction] = run * pace;
            map->surface->rows[row].gradient[direction] = 1 / run;
        }
    }
}

static ptrdiff_t sites_on(const pb_map *map, unsigned direction) {
    return pb_direction_y(direction) * (ptrdiff_t)map->layout.width + pb_direction_x(direction);
}

/* A leap's line goes through four cells, and so needs the three straight steps between them. */
static void add_leaps(const pb_map *map, unsigned leap) {
    unsigned along = pb_leap_along(leap), aside = pb_leap_aside(leap), bit = leap - PB_DIRECTIONS;
    ptrdiff_t sites = map->layout.sites;
    ptrdiff_t second = sites_on(map, along), third = second + sites_on(map, aside);
    ptrdiff_t low = second < third ? second : third, high = second + third - low;
    ptrdiff_t end = high > 0 ? sites - high : sites;
    const uint8_t *steps = map->directions;
    uint8_t *restrict leaps = map->leaps;
    for (ptrdiff_t site = low < 0 ? -low : 0; site < end; site++)
        leaps[site] |= (uint8_t)(((steps[site] & steps[site + third]) >> along &
                                  steps[site + second] >> aside & 1)
                                 << bit);
}

/* A move's rise, between cells that lie `along` and `whole` sites on. The height of a leap's
 * middle, between the two cells that it crosses, must be within reach too. Otherwise a leap would
 * clear a wall or a trench. */
static inline double rise_of(const double *from, ptrdiff_t along, ptrdiff_t whole) {
    if (!along)
        return fabs(from[whole] - *from);
    double middle = from[along] + from[whole - along];
    double first = fabs(middle - 2 * *from), second = fabs(middle - 2 * from[whole]);
    return first > second ? first : second;
}

/* Looks at the moves in one direction from a row, and their reverses. Raises `steepest` to the
 * steepest gradient that is left, and returns it. */
static double bar_steep_moves(const pb_map *map, uint32_t y, unsigned direction, double limit,
                              double steepest) {
    const ptrdiff_t width = map->layout.width, across = pb_direction_x(direction);
    const ptrdiff_t whole = sites_on(map, direction);
    const ptrdiff_t along = direction < PB_DIRECTIONS ? 0 : sites_on(map, pb_leap_along(direction));
    const double *heights = map->measures->heights + y * width;
    const double gradient = pb_moves_of_row(map->surface, y)->gradient[direction];
    uint8_t *moves = (direction >= PB_DIRECTIONS ? map->leaps : map->directions) + y * width;
    const unsigned forth = 1U << direction % PB_DIRECTIONS;
    const unsigned back = 1U << pb_opposite(direction) % PB_DIRECTIONS;
    for (ptrdiff_t x = across < 0 ? -across : 0, end = across > 0 ? width - across : width; x < end;
         x++) {
        double slope = rise_of(heights + x, along, whole) * gradient;
        if (slope > limit) {
            moves[x] &= (uint8_t)~forth;
            moves[x + whole] &= (uint8_t)~back;
        } else if (slope > steepest && (moves[x] & forth || moves[x + whole] & back)) {
            steepest = slope;
        }
    }
    return steepest;
}

/* Returns the steepest gradient that is left. */
static double limit_slopes(const pb_map *map) {
    /* A float and some slack keep the last bit of libm's tangent from deciding a slope of 45°. */
    const double limit = (float)tan(map->measures->max_slope * (M_PI / 180)) * (1 + 1e-7);
    double steepest = 0;
    for (uint32_t y = 0; y < map->layout.height; y++)
        for (unsigned direction = 0; direction < pb_grid_move_count(map); direction++)
            if (direction < pb_opposite(direction) &&
                y + (uint32_t)pb_direction_y(direction) < map->layout.height)
                steepest = bar_steep_moves(map, y, direction, limit, steepest);
    return steepest;
}

static void set_bounds(const pb_map *map, double steepest) {
    const double slack = 1e-7; /* for the exponential's error, and the rounding of means */
    pb_cost_surface *surface = map->surface;
    double longest = 0;
    surface->shortest_leap = INFINITY;
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++)
        surface->shortest[kind] = INFINITY;
    for (uint32_t row = 0; row < row_count(map); row++) {
        for (unsigned direction = 0; direction < pb_grid_move_count(map); direction++) {
            double length = surface->rows[row].length[direction];
            double *shortest = direction < PB_DIRECTIONS
                                   ? &surface->shortest[pb_step_kind(direction)]
                                   : &surface->shortest_leap;
            *shortest = fmin(*shortest, length * (1 - slack));
            longest = fmax(longest, length * (1 + slack));
        }
    }
    if (map->measures->heights)
        longest *= pb_slope_factor(map->measures->slope_cost, steepest);
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++)
        surface->longest[kind] = longest;
}

bool pb_measure_moves(pb_map *map) {
    map->surface->rows = calloc(row_count(map), sizeof(pb_row_moves));
    if (map->measures->has_leaps)
        map->leaps = calloc(map->layout.sites, 1);
    if (!map->surface->rows || (map->measures->has_leaps && !map->leaps))
        return false;
    set_rows(map);
    for (unsigned leap = PB_DIRECTIONS; leap < pb_grid_move_count(map); leap++)
        add_leaps(map, leap);
    set_bounds(map, map->measures->heights ? limit_slopes(map) : 0);
    return true;
}
