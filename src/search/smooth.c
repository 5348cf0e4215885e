/* Line-of-sight string pulling. Lines are walked in integers, so one that grazes a corner is told
 * exactly from one that passes through it. */
#include "search/smooth.h"

#include <math.h>
#include <stdlib.h>

/* A line must not lose to the very steps that it covers by the rounding of two sums. */
#define SAME_COST (1 + 1e-9)

typedef struct line {
    pb_site from;
    uint64_t columns, rows;                       /* how far it goes each way */
    unsigned along_row, along_column, diagonally; /* its directions */
} line;

const char *pb_smooth_refusal(const pb_map *map) {
    if (map->layout.kind != PB_MAP_GRID)
        return "a graph has no space between its arcs";
    return map->rules.moves == PB_MOVES_8
               ? NULL
               : "with 4 moves or hexes, the agent can't move at an angle";
}

static line line_between(const pb_layout *layout, pb_site from, pb_site to) {
    int64_t x = (int64_t)pb_site_x(layout, to) - pb_site_x(layout, from);
    int64_t y = (int64_t)pb_site_y(layout, to) - pb_site_y(layout, from);
    unsigned southward = x < 0 ? PB_SOUTH_WEST : PB_SOUTH_EAST;
    unsigned northward = x < 0 ? PB_NORTH_WEST : PB_NORTH_EAST;
    return (line){.from = from,
                  .columns = (uint64_t)llabs(x),
                  .rows = (uint64_t)llabs(y),
                  .along_row = x < 0 ? PB_WEST : PB_EAST,
                  .along_column = y < 0 ? PB_NORTH : PB_SOUTH,
                  .diagonally = y < 0 ? northward : southward};
}

/* Euclidean, but stretched to agree with the steps where a diagonal has another length. */
static double line_length(const pb_map *map, const line *way) {
    double x = (double)way->columns, y = (double)way->rows;
    double aspect = pb_step_length(&map->rules, PB_STEP_DOWN);
    double diagonals = fmin(x, y), straights = x > y ? x - y : (y - x) * aspect;
    double factor = (straights + diagonals * map->rules.diagonal) /
                    (straights + diagonals * sqrt(1 + aspect * aspect));
    return sqrt(x * x + y * y * aspect * aspect) * factor;
}

/* Whether every cell that the agent's square sweeps is open. The square overlaps a column from when
 * its centre leaves the middle of the one before until it comes to the middle of the next. */
static bool sweep_is_clear(const pb_map *map, const line *way) {
    if (!way->columns || !way->rows)
        return true;
    pb_site column_step = pb_direction_offset(way->along_row, map->layout.width);
    pb_site row_step = pb_direction_offset(way->along_column, map->layout.width);
    pb_medium medium = pb_medium_at(map, way->from);
    /* A map has at most 2^30 cells, so these products fit. */
    uint32_t columns = (uint32_t)way->columns, rows = (uint32_t)way->rows;
    for (uint32_t column = 0; column <= columns; column++) {
        uint32_t first = column ? (column - 1) * rows / columns : 0;
        uint32_t last = column < columns ? ((column + 1) * rows + columns - 1) / columns : rows;
        for (uint32_t row = first; row <= last; row++)
            if (pb_medium_at(map, way->from + column * column_step + row * row_step) != medium)
                return false;
    }
    return true;
}

static double cell_cost(const pb_map *map, pb_site site) {
    return map->terrains[pb_terrain_at(map, site)].cost;
}

/* What a line pays for one step between cells, with these lengths before and after the border. */
static double crossing_cost(const pb_map *map, pb_site from, unsigned direction, double before,
                            double after) {
    pb_site to = from + pb_direction_offset(direction, map->layout.width);
    if (map->rules.step_cost == PB_STEP_ENTER)
        return (before + after) * cell_cost(map, to);
    if (!pb_is_diagonal(direction) || !pb_sides_are_priced(&map->rules))
        return before * cell_cost(map, from) + after * cell_cost(map, to);
    pb_site across = (pb_site)pb_direction_x(direction);
    double side = cell_cost(map, from + across), other_side = cell_cost(map, to - across);
    double sum = cell_cost(map, from) + cell_cost(map, to) + side + other_side;
    return (before + after) * sum / (2 + (side > 0) + (other_side > 0));
}

/* The mean cost along a line, each of whose crossings must be a legal step. Time runs from 0 to
 * `end` in units that make every crossing whole. The stretch inside a cell is shared evenly between
 * the step that enters it and the one that leaves. */
static double mean_cost(const pb_map *map, const line *way) {
    uint64_t half_column = way->rows ? way->rows : 1, half_row = way->columns ? way->columns : 1;
    uint64_t end = 2 * half_column * half_row;
    uint64_t next_column = way->columns ? half_column : end, next_row = way->rows ? half_row : end;
    uint64_t now = next_column < next_row ? next_column : next_row;
    double before = (double)now, sum = 0;
    for (pb_site at = way->from; now < end;) {
        bool new_column = next_column == now, new_row = next_row == now;
        unsigned direction = !new_row     ? way->along_row
                             : new_column ? way->diagonally
                                          : way->along_column;
        if (!(map->directions[at] >> direction & 1))
            return INFINITY;
        next_column += new_column ? 2 * half_column : 0;
        next_row += new_row ? 2 * half_row : 0;
        uint64_t next = next_column < next_row ? next_column : next_row;
        double after = next < end ? (double)(next - now) / 2 : (double)(end - now);
        sum += crossing_cost(map, at, direction, before, after);
        at += pb_direction_offset(direction, map->layout.width);
        before = after;
        now = next;
    }
    return sum / (double)end;
}

double pb_line_cost(const pb_map *map, pb_site from, pb_site to) {
    if (from == to)
        return 0;
    line way = line_between(&map->layout, from, to);
    if (map->rules.corners == PB_CORNERS_NEVER && !sweep_is_clear(map, &way))
        return INFINITY;
    return mean_cost(map, &way) * line_length(map, &way);
}

/* Two sites that follow each other on a path are joined by a line or by a link. */
static double leg_cost(const pb_map *map, pb_site from, pb_site to) {
    double cost = pb_line_cost(map, from, to);
    if (!map->first_arc)
        return cost;
    for (uint32_t arc = map->first_arc[from]; arc < map->first_arc[from + 1]; arc++)
        if (map->arc_head[arc] == to)
            cost = fmin(cost, (double)map->arc_weight[arc] / map->scale);
    return cost;
}

static double legs_cost(const pb_map *map, const pb_site *path, size_t legs) {
    double cost = 0;
    for (size_t i = 0; i < legs; i++)
        cost += leg_cost(map, path[i], path[i + 1]);
    return cost;
}

static bool can_cut(const pb_map *map, const pb_site *path, size_t legs) {
    double cost = pb_line_cost(map, path[0], path[legs]);
    /* On one terrain, only a link or an odd diagonal can beat a straight line. */
    if (map->terrain_count == 1 && !map->first_arc && map->rules.diagonal == M_SQRT2)
        return isfinite(cost);
    return isfinite(cost) && cost <= legs_cost(map, path, legs) * SAME_COST;
}

/* How many of the first legs one line can replace. Doubling and then halving keeps a long straight
 * from costing the square of its length. */
static size_t longest_cut(const pb_map *map, const pb_site *path, size_t legs) {
    size_t good = 1, bad = legs + 1;
    while (good + 1 < bad) {
        size_t doubled = 2 * good < legs ? 2 * good : legs;
        size_t tried = bad > legs ? doubled : good + (bad - good) / 2;
        if (can_cut(map, path, tried))
            good = tried;
        else
            bad = tried;
    }
    return good;
}

static size_t pull_once(const pb_map *map, pb_site *path, size_t legs) {
    size_t kept = 0;
    for (size_t at = 0; at < legs;) {
        at += longest_cut(map, path + at, legs - at);
        path[++kept] = path[at];
    }
    return kept;
}

double pb_smooth(const pb_map *map, pb_site *path, uint32_t *length) {
    size_t legs = *length - 1;
    if (legs > 1 && can_cut(map, path, legs)) {
        path[1] = path[legs];
        legs = 1;
    }
    for (size_t before = SIZE_MAX; legs < before;) {
        before = legs;
        legs = pull_once(map, path, legs);
    }
    *length = (uint32_t)legs + 1;
    return legs_cost(map, path, legs);
}
