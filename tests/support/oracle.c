#include "support/oracle.h"

#include <math.h>
#include <stdlib.h>

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

/* What the agent pays with its top left on this cell, or 0 if it does not fit. */
static double footprint_cost(const sample_map *grid, long x, long y) {
    long size = grid->options.rules.agent_size;
    if (x < 0 || y < 0 || x + size > grid->width || y + size > grid->height)
        return 0;
    for (long row = y; row < y + size; row++) {
        for (long column = x; column < x + size; column++) {
            double cost = grid->costs[row * grid->width + column];
            if (cost == 0 || isinf(cost) || isnan(cost) ||
                (grid->elevation && isnan(grid->elevation[row * grid->width + column])) ||
                (cost == PB_WATER) != (grid->costs[y * grid->width + x] == PB_WATER))
                return 0;
        }
    }
    return grid->costs[y * grid->width + x];
}

/* The same, for an agent that comes from land or from water. */
static double cost_in_medium(const sample_map *grid, long x, long y, bool afloat) {
    double cost = footprint_cost(grid, x, y);
    return (cost == PB_WATER) != afloat ? 0 : afloat ? 1 : cost;
}

/* Hexes are neighbours if their centres are 1 apart. The shifted lines move on by half a hex. */
static bool hexes_touch(pb_moves moves, long x, long y, long to_x, long to_y) {
    bool rows = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_EVEN_R;
    long shifted = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q;
    long line = rows ? y : x, to_line = rows ? to_y : to_x;
    double along = (double)(rows ? to_x - x : to_y - y);
    along += 0.5 * (to_line % 2 == shifted) - 0.5 * (line % 2 == shifted);
    return fabs(hypot(along, (double)(to_line - line) * sqrt(3) / 2) - 1) < 1e-9;
}

static bool has_hexes(const pb_rules *rules) {
    return rules->moves != PB_MOVES_8 && rules->moves != PB_MOVES_4 && rules->moves != PB_MOVES_16;
}

static double level_length(const sample_map *grid, long x, long y, long to_x, long to_y) {
    const pb_rules *rules = &grid->options.rules;
    const double *rows = grid->row_lengths;
    if (has_hexes(rules))
        return 1;
    if (!rows && labs(to_x - x) == 1 && labs(to_y - y) == 1)
        return rules->diagonal;
    double width = rows ? (rows[2 * y] + rows[2 * to_y]) / 2 : 1;
    double height = rows                ? (rows[2 * y + 1] + rows[2 * to_y + 1]) / 2
                    : rules->aspect > 0 ? rules->aspect
                                        : 1;
    return hypot((double)(to_x - x) * width, (double)(to_y - y) * height);
}

static bool is_too_steep(const sample_map *grid, double rise, double run) {
    double most = grid->options.max_slope > 0 ? grid->options.max_slope : 45;
    return atan2(fabs(rise), run) * 180 / M_PI > most + 1e-7;
}

/* What a move costs on cells that cost 1: its length, or its seconds; infinity if too steep. */
static double effort(const sample_map *grid, long x, long y, long to_x, long to_y) {
    double length = level_length(grid, x, y, to_x, to_y);
    if (!grid->elevation)
        return length;
    double run = length * grid->options.cell_size;
    double rise = grid->elevation[to_y * grid->width + to_x] - grid->elevation[y * grid->width + x];
    if (is_too_steep(grid, rise, run))
        return INFINITY;
    double km_per_hour = 6 * exp(-3.5 * fabs(rise / run + 0.05));
    return grid->options.slope_cost == PB_SLOPE_DISTANCE ? hypot(run, rise)
                                                         : run / 1000 / km_per_hour * 3600;
}

static bool is_forbidden(const sample_map *sample, pb_site from, pb_site to) {
    for (size_t i = 0; i < sample->options.forbidden_count; i++)
        if (sample->forbidden[i].from == from && sample->forbidden[i].to == to)
            return true;
    return false;
}

/* Follows the line of a knight's move through its four cells. */
static double leap_cost(const sample_map *grid, long x, long y, long to_x, long to_y) {
    static const double shares[] = {0, 0.375, 0.625, 1};
    bool afloat = footprint_cost(grid, x, y) == PB_WATER;
    bool enters = grid->options.rules.step_cost == PB_STEP_ENTER;
    pb_site cells[4];
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        long column = x + lround(shares[i] * (double)(to_x - x));
        long row = y + lround(shares[i] * (double)(to_y - y));
        double cost = cost_in_medium(grid, column, row, afloat);
        cells[i] = (pb_site)(row * grid->width + column);
        if (cost == 0 || (i && is_forbidden(grid, cells[i - 1], cells[i])))
            return INFINITY;
        sum += enters && i == 0 ? 0 : cost;
    }
    const double *heights = grid->elevation;
    double half = level_length(grid, x, y, to_x, to_y) * grid->options.cell_size / 2;
    for (int end = 0; heights && end < 4; end += 3)
        if (is_too_steep(grid, (heights[cells[1]] + heights[cells[2]]) / 2 - heights[cells[end]],
                         half))
            return INFINITY;
    return sum / (enters ? 3 : 4) * effort(grid, x, y, to_x, to_y);
}

/* Between two different cells of a 3x3 block; infinity if the rules allow no step. */
static double step_cost(const sample_map *grid, long x, long y, long to_x, long to_y) {
    const pb_rules *rules = &grid->options.rules;
    bool afloat = footprint_cost(grid, x, y) == PB_WATER;
    double from = cost_in_medium(grid, x, y, afloat), to = cost_in_medium(grid, to_x, to_y, afloat);
    if (from == 0 || to == 0)
        return INFINITY;
    double plain = rules->step_cost == PB_STEP_ENTER ? to : (from + to) / 2;
    double length = effort(grid, x, y, to_x, to_y);
    if (has_hexes(rules))
        return hexes_touch(rules->moves, x, y, to_x, to_y) ? plain * length : INFINITY;
    if (x == to_x || y == to_y)
        return plain * length;
    double side = cost_in_medium(grid, to_x, y, afloat),
           other = cost_in_medium(grid, x, to_y, afloat);
    int open_sides = (side > 0) + (other > 0);
    if (rules->moves == PB_MOVES_4 || (rules->corners == PB_CORNERS_NEVER && open_sides < 2) ||
        (rules->corners == PB_CORNERS_ONE && open_sides < 1))
        return INFINITY;
    if (rules->step_cost == PB_STEP_MEAN4)
        return length * (from + to + side + other) / (2 + open_sides);
    return length * plain;
}

static void add_unless_forbidden(oracle *truth, const sample_map *sample, pb_arc move) {
    if (!is_forbidden(sample, move.from, move.to))
        truth->moves[truth->move_count++] = move;
}

static void add_steps(oracle *truth, const sample_map *grid, pb_site from) {
    long x = from % grid->width, y = from / grid->width;
    bool leaps = grid->options.rules.moves == PB_MOVES_16;
    for (long to_y = y - 2; to_y <= y + 2; to_y++) {
        for (long to_x = x - 2; to_x <= x + 2; to_x++) {
            long square = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y);
            double cost = square == 1 || square == 2 ? step_cost(grid, x, y, to_x, to_y)
                          : square == 5 && leaps     ? leap_cost(grid, x, y, to_x, to_y)
                                                     : INFINITY;
            if (isfinite(cost))
                add_unless_forbidden(truth, grid,
                                     (pb_arc){from, (pb_site)(to_y * grid->width + to_x), cost});
        }
    }
}

static bool covers(const sample_map *sample, pb_site place, pb_site cell) {
    uint32_t size = sample->options.rules.agent_size, width = sample->width;
    return place == cell ||
           (size > 1 && cell % width - place % width < size && cell / width - place / width < size);
}

static void add_link(oracle *truth, const sample_map *sample, pb_site from, pb_arc link) {
    for (pb_site to = sample->options.rules.agent_size > 1 ? 0 : link.to; to <= link.to; to++)
        if (link.from != link.to && truth->open[to] && covers(sample, to, link.to))
            truth->moves[truth->move_count++] = (pb_arc){from, to, link.cost};
}

oracle oracle_make(const sample_map *sample) {
    oracle truth = {.sites = sample->sites};
    truth.open = zeroed(truth.sites, sizeof(bool));
    truth.first_move = zeroed(truth.sites, sizeof(size_t));
    size_t size = sample->options.rules.agent_size, area = size * size;
    truth.moves = zeroed(16 * (size_t)truth.sites + sample->arc_count +
                             sample->options.link_count * area * area,
                         sizeof(pb_arc));
    for (pb_site site = 0; site < truth.sites; site++)
        truth.open[site] = !sample->costs ||
                           footprint_cost(sample, site % sample->width, site / sample->width) != 0;
    for (pb_site site = 0; site < truth.sites; site++) {
        if (sample->costs)
            add_steps(&truth, sample, site);
        for (size_t i = 0; i < sample->arc_count; i++)
            if (sample->arcs[i].from == site)
                add_unless_forbidden(&truth, sample, sample->arcs[i]);
        for (size_t i = 0; i < sample->options.link_count; i++)
            if (truth.open[site] && covers(sample, site, sample->links[i].from))
                add_link(&truth, sample, site, sample->links[i]);
        truth.first_move[site + 1] = truth.move_count;
    }
    return truth;
}

void oracle_free(oracle *truth) {
    free(truth->open);
    free(truth->moves);
    free(truth->first_move);
}

void oracle_costs(const oracle *truth, pb_site from, double *costs) {
    pb_site *reached = zeroed(truth->sites, sizeof *reached); /* but not yet settled */
    size_t count = 0;
    for (pb_site site = 0; site < truth->sites; site++)
        costs[site] = INFINITY;
    if (truth->open[from]) {
        costs[from] = 0;
        reached[count++] = from;
    }
    while (count > 0) {
        size_t nearest = 0;
        for (size_t i = 1; i < count; i++)
            if (costs[reached[i]] < costs[reached[nearest]])
                nearest = i;
        pb_site here = reached[nearest];
        reached[nearest] = reached[--count];
        for (size_t i = truth->first_move[here]; i < truth->first_move[here + 1]; i++) {
            pb_arc move = truth->moves[i];
            if (isinf(costs[move.to]))
                reached[count++] = move.to;
            costs[move.to] = fmin(costs[move.to], costs[here] + move.cost);
        }
    }
    free(reached);
}
