/* Gives maps headings, and works out what their paths cost from geometry and the oracle's steps. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "differential/trial.h"
#include "support/oracle.h"
#include "support/true_costs.h"

enum { MOST_STATES = 2400, CHECKED_GOALS = 3 };

static uint32_t heading_count(pb_moves moves) {
    return moves == PB_MOVES_4 ? 4 : moves == PB_MOVES_8 ? 8 : 6;
}

pb_map *with_headings(trial *t, sample_map *sample) {
    static const double turn_costs[] = {1, 1, 2, 0.5, 0, 7, 0.3, 500, M_PI};
    pb_map_options options = sample->options;
    if (!sample->costs || sample->map->measures ||
        sample->map->nodes * heading_count(options.rules.moves) > MOST_STATES)
        return NULL;
    options.headings = true;
    options.turn_cost = turn_costs[random_below(&t->random, sizeof turn_costs / sizeof(double))];
    if (options.rules.moves == PB_MOVES_8 && random_chance(&t->random, 40))
        options.rules.moves = sample->options.rules.moves = PB_MOVES_4; /* it has its own flood */
    size_t used = strlen(sample->description);
    snprintf(sample->description + used, sizeof sample->description - used,
             ", %u headings at %g a turn", heading_count(options.rules.moves), options.turn_cost);
    pb_map *map;
    pb_status status =
        pb_map_from_costs(sample->width, sample->height, sample->costs, &options, &map, &t->error);
    if (status != PB_ERR_LIMIT) /* a turn may be too cheap beside the dearest cell */
        expect_ok(t, status);
    return map;
}

pb_site perhaps_any_heading(trial *t, pb_site site) {
    const pb_layout *layout = &t->map->layout;
    if (!layout->compass || random_chance(&t->random, 55))
        return site;
    return layout->sites + pb_site_cell(layout, site);
}

/* The name of the eighth of the compass that lies nearest to the line between two cells' centres.
 */
static const char *bearing_of(const sample_map *sample, pb_arc step) {
    static const char *const names[] = {"E", "SE", "S", "SW", "W", "NW", "N", "NE"};
    const pb_moves moves = sample->options.rules.moves;
    const pb_site ends[2] = {step.from, step.to};
    double x[2], y[2];
    for (size_t i = 0; i < 2; i++) {
        uint32_t column = ends[i] % sample->width, row = ends[i] / sample->width;
        x[i] = column + 0.5 * (moves == (row % 2 ? PB_MOVES_HEX_ODD_R : PB_MOVES_HEX_EVEN_R));
        y[i] = row + 0.5 * (moves == (column % 2 ? PB_MOVES_HEX_ODD_Q : PB_MOVES_HEX_EVEN_Q));
    }
    return names[(lround(atan2(y[1] - y[0], x[1] - x[0]) / M_PI_4) + 8) % 8];
}

static void add_backwards(oracle *truth, pb_site from, pb_site to, double cost) {
    truth->moves[truth->move_count++] = (pb_arc){to, from, cost};
}

static int compare_tails(const void *a, const void *b) {
    pb_site left = ((const pb_arc *)a)->from, right = ((const pb_arc *)b)->from;
    return (left > right) - (left < right);
}

/* The moves between states, each reversed. A state is its cell times the headings, plus its own. */
static oracle reversed_states(const trial *t, const sample_map *sample) {
    sample_map unlinked = *sample;
    unlinked.options.link_count = 0;
    oracle plane = oracle_make(&unlinked), linked = oracle_make(sample);
    const uint32_t count = heading_count(sample->options.rules.moves);
    oracle truth = {.sites = plane.sites * count};
    truth.open = allocate(truth.sites, sizeof(bool));
    truth.first_move = allocate(truth.sites, sizeof(size_t));
    truth.moves = allocate(plane.move_count + 2 * (size_t)truth.sites + count * linked.move_count,
                           sizeof(pb_arc));
    for (uint32_t heading = 0; heading < count; heading++) {
        for (const pb_arc *step = plane.moves; step < plane.moves + plane.move_count; step++)
            if (strcmp(bearing_of(sample, *step), pb_heading_name(&t->map->layout, heading)) == 0)
                add_backwards(&truth, step->from * count + heading, step->to * count + heading,
                              step->cost);
        for (pb_site cell = 0; cell < plane.sites; cell++) {
            size_t steps = plane.first_move[cell + 1] - plane.first_move[cell];
            for (size_t i = linked.first_move[cell] + steps; i < linked.first_move[cell + 1]; i++)
                add_backwards(&truth, cell * count + heading, linked.moves[i].to * count + heading,
                              linked.moves[i].cost);
            pb_site state = cell * count + heading, next = cell * count + (heading + 1) % count;
            truth.open[state] = plane.open[cell];
            add_backwards(&truth, state, next, t->map->turn_cost);
            add_backwards(&truth, next, state, t->map->turn_cost);
        }
    }
    qsort(truth.moves, truth.move_count, sizeof *truth.moves, compare_tails);
    for (size_t i = 0; i < truth.move_count; i++)
        truth.first_move[truth.moves[i].from + 1]++;
    for (pb_site state = 0; state < truth.sites; state++)
        truth.first_move[state + 1] += truth.first_move[state];
    oracle_free(&plane);
    oracle_free(&linked);
    return truth;
}

void check_headings(trial *t, const sample_map *sample) {
    const pb_layout *layout = &t->map->layout;
    const uint32_t count = layout->layers;
    oracle truth = reversed_states(t, sample);
    double *costs = allocate(truth.sites, sizeof *costs),
           *least = allocate(truth.sites, sizeof *least);
    for (size_t goal = 0; goal < CHECKED_GOALS; goal++) {
        const pb_site cell = pb_site_cell(layout, t->goals[goal]);
        const int32_t wanted = pb_site_layer(layout, t->goals[goal]);
        for (pb_site state = 0; state < truth.sites; state++)
            least[state] = INFINITY;
        for (uint32_t heading = 0; heading < count && cell < sample->sites; heading++) {
            if (wanted != PB_ANY_HEADING && wanted != (int32_t)heading)
                continue;
            oracle_costs(&truth, cell * count + heading, costs);
            for (pb_site state = 0; state < truth.sites; state++)
                least[state] = fmin(least[state], costs[state]);
        }
        for (pb_site state = 0; state < truth.sites; state++) {
            pb_site site = pb_layer_site(layout, state / count % sample->width,
                                         state / count / sample->width, state % count);
            double cost = true_cost(t, site, goal);
            if (!costs_agree(cost, least[state], 1e6 * t->map->move_error * t->map->nodes))
                fail(t, "from site %u to %u: %.17g, but the rules give %.17g", site, t->goals[goal],
                     cost, least[state]);
        }
    }
    free(costs);
    free(least);
    oracle_free(&truth);
}
