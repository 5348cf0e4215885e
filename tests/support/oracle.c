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

/* Between two different cells of a 3x3 block; infinity if the rules allow no step. */
static double step_cost(const sample_map *grid, long x, long y, long to_x, long to_y) {
    const pb_rules *rules = &grid->options.rules;
    bool afloat = footprint_cost(grid, x, y) == PB_WATER;
    double from = cost_in_medium(grid, x, y, afloat), to = cost_in_medium(grid, to_x, to_y, afloat);
    if (from == 0 || to == 0)
        return INFINITY;
    double plain = rules->step_cost == PB_STEP_ENTER ? to : (from + to) / 2;
    if (rules->moves != PB_MOVES_8 && rules->moves != PB_MOVES_4)
        return hexes_touch(rules->moves, x, y, to_x, to_y) ? plain : INFINITY;
    if (x == to_x || y == to_y)
        return x == to_x && rules->aspect > 0 ? plain * rules->aspect : plain;
    double side = cost_in_medium(grid, to_x, y, afloat),
           other = cost_in_medium(grid, x, to_y, afloat);
    int open_sides = (side > 0) + (other > 0);
    if (rules->moves == PB_MOVES_4 || (rules->corners == PB_CORNERS_NEVER && open_sides < 2) ||
        (rules->corners == PB_CORNERS_ONE && open_sides < 1))
        return INFINITY;
    if (rules->step_cost == PB_STEP_MEAN4)
        return rules->diagonal * (from + to + side + other) / (2 + open_sides);
    return rules->diagonal * plain;
}

static void add_unless_forbidden(oracle *truth, const sample_map *sample, pb_arc move) {
    for (size_t i = 0; i < sample->options.forbidden_count; i++)
        if (sample->forbidden[i].from == move.from && sample->forbidden[i].to == move.to)
            return;
    truth->moves[truth->move_count++] = move;
}

static void add_steps(oracle *truth, const sample_map *grid, pb_site from) {
    long x = from % grid->width, y = from / grid->width;
    for (long to_y = y - 1; to_y <= y + 1; to_y++) {
        for (long to_x = x - 1; to_x <= x + 1; to_x++) {
            double cost = to_x == x && to_y == y ? INFINITY : step_cost(grid, x, y, to_x, to_y);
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
    truth.moves = zeroed(8 * (size_t)truth.sites + sample->arc_count +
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
