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
    if (map->measures)
        return pb_measures_refusal(map);
    if (map->layout.compass)
        return "an agent with a heading steps only that way";
    return map->rules.moves == PB_MOVES_8
               ? NULL
               : "with 4 moves or hexes, the agent can't move at an angle";
}

static double map_link_cost(const pb_projection *on, pb_site from, pb_site to) {
    const pb_map *map = on->map;
    for (uint32_t arc = map->first_arc[from]; arc < map->first_arc[from + 1]; arc++)
        if (map->arc_head[arc] == to)
            return (double)map->arc_weight[arc] / map->scale;
    return INFINITY;
}

static double table_link_cost(const pb_projection *on, pb_site from, pb_site to) {
    const pb_view *view = on->view;
    uint64_t arc, end;
    if (pb_item_range(view, PB_SECTION_ARC_FIRST, pb_cell_node(view, from), PB_SECTION_ARC_HEAD,
                      &arc, &end))
        for (; arc < end; arc++)
            if (pb_item(view, PB_SECTION_ARC_HEAD, arc) == to)
                return (double)pb_item(view, PB_SECTION_ARC_WEIGHT, arc) / view->map.scale;
    return INFINITY;
}

pb_projection pb_projection_of_map(const pb_map *map) {
    pb_projection surface = {&map->layout,
                             &map->rules,
                             map,
                             NULL,
                             NULL,
                             map->terrain_count == 1,
                             map->first_arc ? map_link_cost : NULL,
                             NULL};
    return surface;
}

pb_projection pb_projection_of_table(const pb_view *view) {
    const pb_map_info *map = &view->map;
    pb_section water = pb_find_section(view->bytes, pb_tag_at(PB_ORIGIN_TAGS, PB_ORIGIN_WATER));
    pb_projection surface = {&map->layout,
                             &map->rules,
                             NULL,
                             view,
                             water.count == (map->layout.sites + 7) / 8 ? water.bytes : NULL,
                             map->terrains == 1,
                             map->arcs ? table_link_cost : NULL,
                             NULL};
    return surface;
}

static inline pb_medium medium_on(const pb_projection *on, pb_site site) {
    if (on->map)
        return pb_medium_at(on->map, site);
    if (pb_cell_node(on->view, site) == PB_NO_NODE)
        return PB_MEDIUM_BLOCKED;
    return on->water && on->water[site / 8] >> site % 8 & 1 ? PB_MEDIUM_WATER : PB_MEDIUM_LAND;
}

static inline unsigned steps_on(const pb_projection *on, pb_site site) {
    if (on->map)
        return on->map->directions[site];
    uint32_t node = pb_cell_node(on->view, site);
    return node == PB_NO_NODE ? 0 : on->view->sections[PB_SECTION_DIRECTIONS].bytes[node];
}

/* 0 if it is blocked. */
static inline double cost_on(const pb_projection *on, pb_site site) {
    if (on->map)
        return pb_cost_at(on->map, site);
    const pb_view *view = on->view;
    uint32_t node = pb_cell_node(view, site);
    uint64_t terrain = node == PB_NO_NODE ? UINT64_MAX : pb_node_terrain(view, node);
    if (terrain >= view->map.terrains)
        return 0;
    return pb_double_item(view, PB_SECTION_PRICES, terrain * view->price_items + PB_PRICE_COST) *
           view->cost_factor;
}

static line line_between(const pb_layout *layout, pb_site from, pb_site to) {
    int64_t x = (int64_t)pb_site_x(layout, to) - pb_site_x(layout, from);
    int64_t y = (int64_t)pb_site_y(layout, to) - pb_site_y(layout, from);
    unsigned southward = x < 0 ? PB_SOUTH_WEST : PB_SOUTH_EAST;
    unsigned northward = x < 0 ? PB_NORTH_WEST : PB_NORTH_EAST;
    return (line){.from = from,
                  .columns = (uint64_t)llabs(x),
                  .rows = (uint64_t)llabs(y),
                  .along_row = (unsigned)(x < 0 ? PB_WEST : PB_EAST),
                  .along_column = (unsigned)(y < 0 ? PB_NORTH : PB_SOUTH),
                  .diagonally = y < 0 ? northward : southward};
}

/* Euclidean, but stretched to agree with the steps where a diagonal has another length. */
static double line_length(const pb_projection *on, const line *way) {
    double x = (double)way->columns, y = (double)way->rows;
    double aspect = pb_step_length(on->rules, PB_STEP_DOWN);
    double diagonals = fmin(x, y), straights = x > y ? x - y : (y - x) * aspect;
    double factor = (straights + diagonals * on->rules->diagonal) /
                    (straights + diagonals * sqrt(1 + aspect * aspect));
    return sqrt(x * x + y * y * aspect * aspect) * factor;
}

/* Whether every cell that the agent's square sweeps is open. The square overlaps a column from when
 * its centre leaves the middle of the one before until it comes to the middle of the next. */
static bool sweep_is_clear(const pb_projection *on, const line *way) {
    if (!way->columns || !way->rows)
        return true;
    pb_site column_step = pb_direction_offset(way->along_row, on->layout->width);
    pb_site row_step = pb_direction_offset(way->along_column, on->layout->width);
    pb_medium medium = medium_on(on, way->from);
    /* A map has at most 2^30 cells, so these products fit. */
    uint32_t columns = (uint32_t)way->columns, rows = (uint32_t)way->rows;
    for (uint32_t column = 0; column <= columns; column++) {
        uint32_t first = column ? (column - 1) * rows / columns : 0;
        uint32_t last = column < columns ? ((column + 1) * rows + columns - 1) / columns : rows;
        for (uint32_t row = first; row <= last; row++)
            if (medium_on(on, way->from + column * column_step + row * row_step) != medium)
                return false;
    }
    return true;
}

/* What a line pays for one step between cells, with these lengths before and after the border. */
static double crossing_cost(const pb_projection *on, pb_site from, unsigned direction,
                            double before, double after) {
    pb_site to = from + pb_direction_offset(direction, on->layout->width);
    if (on->rules->step_cost == PB_STEP_ENTER)
        return (before + after) * cost_on(on, to);
    if (!pb_is_diagonal(direction) || !pb_sides_are_priced(on->rules))
        return before * cost_on(on, from) + after * cost_on(on, to);
    pb_site across = (pb_site)pb_direction_x(direction);
    double side = cost_on(on, from + across), other_side = cost_on(on, to - across);
    double sum = cost_on(on, from) + cost_on(on, to) + side + other_side;
    return (before + after) * sum / (2 + (side > 0) + (other_side > 0));
}

/* The mean cost along a line, each of whose crossings must be a legal step. Time runs from 0 to
 * `end` in units that make every crossing whole. The stretch inside a cell is shared evenly between
 * the step that enters it and the one that leaves. */
static double mean_cost(const pb_projection *on, const line *way) {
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
        if (!(steps_on(on, at) >> direction & 1))
            return INFINITY;
        next_column += new_column ? 2 * half_column : 0;
        next_row += new_row ? 2 * half_row : 0;
        uint64_t next = next_column < next_row ? next_column : next_row;
        double after = next < end ? (double)(next - now) / 2 : (double)(end - now);
        sum += crossing_cost(on, at, direction, before, after);
        at += pb_direction_offset(direction, on->layout->width);
        before = after;
        now = next;
    }
    return sum / (double)end;
}

double pb_line_cost_on(const pb_projection *on, pb_site from, pb_site to) {
    if (from == to)
        return 0;
    line way = line_between(on->layout, from, to);
    if (on->rules->corners == PB_CORNERS_NEVER && !sweep_is_clear(on, &way))
        return INFINITY;
    return mean_cost(on, &way) * line_length(on, &way);
}

/* Two sites that follow each other on a path are joined by a line or by a link. */
static double leg_cost(const pb_projection *on, pb_site from, pb_site to) {
    double cost = pb_line_cost_on(on, from, to);
    return on->link_cost ? fmin(cost, on->link_cost(on, from, to)) : cost;
}

double pb_legs_cost(const pb_projection *on, const pb_site *path, size_t legs) {
    double cost = 0;
    for (size_t i = 0; i < legs; i++)
        cost += leg_cost(on, path[i], path[i + 1]);
    return cost;
}

static bool can_cut(const pb_projection *on, const pb_site *path, size_t legs) {
    double cost = pb_line_cost_on(on, path[0], path[legs]);
    /* On one terrain, only a link or an odd diagonal can beat a straight line. */
    if (on->is_uniform && !on->link_cost && on->rules->diagonal == M_SQRT2)
        return isfinite(cost);
    return isfinite(cost) && cost <= pb_legs_cost(on, path, legs) * SAME_COST;
}

/* How many of the first legs one line can replace. Doubling and then halving keeps a long straight
 * from costing the square of its length. */
static size_t longest_cut(const pb_projection *on, const pb_site *path, size_t legs) {
    size_t good = 1, bad = legs + 1;
    while (good + 1 < bad) {
        size_t doubled = 2 * good < legs ? 2 * good : legs;
        size_t tried = bad > legs ? doubled : good + (bad - good) / 2;
        if (can_cut(on, path, tried))
            good = tried;
        else
            bad = tried;
    }
    return good;
}

static size_t pull_once(const pb_projection *on, pb_site *path, size_t legs) {
    size_t kept = 0;
    for (size_t at = 0; at < legs;) {
        at += longest_cut(on, path + at, legs - at);
        path[++kept] = path[at];
    }
    return kept;
}

double pb_smooth_on(const pb_projection *on, pb_site *path, uint32_t *length) {
    size_t legs = *length - 1;
    if (legs > 1 && can_cut(on, path, legs)) {
        path[1] = path[legs];
        legs = 1;
    }
    for (size_t before = SIZE_MAX; legs < before;) {
        before = legs;
        legs = pull_once(on, path, legs);
    }
    *length = (uint32_t)legs + 1;
    return pb_legs_cost(on, path, legs);
}

double pb_line_cost(const pb_map *map, pb_site from, pb_site to) {
    pb_projection surface = pb_projection_of_map(map);
    return pb_line_cost_on(&surface, from, to);
}

double pb_smooth(const pb_map *map, pb_site *path, uint32_t *length) {
    pb_projection surface = pb_projection_of_map(map);
    return pb_smooth_on(&surface, path, length);
}
