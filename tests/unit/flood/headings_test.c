/* Floods with four headings across many blocks, where weights are capped or outgrow 16 bits. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/flow.h>
#include <stdlib.h>

#include "flood/state.h"
#include "support/random.h"
#include "support/true_costs.h"

enum { WIDTH = 70, HEIGHT = 48, CELLS = WIDTH * HEIGHT, SEEDS = 3, LINKS = 4 };

static pb_map *rough_map(uint64_t *random, uint32_t dearest, double turn_cost) {
    double costs[CELLS];
    for (size_t i = 0; i < CELLS; i++)
        costs[i] = random_chance(random, 25) ? 0 : dearest - random_below(random, dearest / 8 + 1);
    pb_arc links[LINKS];
    for (size_t i = 0; i < LINKS; i++) {
        links[i] =
            (pb_arc){random_below(random, CELLS), random_below(random, CELLS), 9.0 * dearest};
        costs[links[i].from] = costs[links[i].to] = dearest;
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = PB_MOVES_4;
    options.rules.step_cost = PB_STEP_ENTER;
    options.links = links;
    options.link_count = random_below(random, 2) * (size_t)LINKS;
    options.headings = true;
    options.turn_cost = turn_cost;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(WIDTH, HEIGHT, costs, &options, &map, NULL), PB_OK);
    return map;
}

/* Each label's seed must give its state's cost, and each step must lead downhill. */
static void check_flow(pb_engine *engine, const pb_flood *flood, const pb_seed *seeds,
                       const double *costs) {
    const pb_layout *layout = &flood->view.map->layout;
    uint32_t *labels = calloc(layout->sites, sizeof *labels), *next = calloc(layout->sites, 4);
    cr_assert(labels && next);
    cr_assert_eq(pb_flow_labels(engine, flood, labels, NULL), PB_OK);
    cr_assert_eq(pb_flow_next(engine, flood, next, NULL), PB_OK);
    size_t wrong = 0;
    for (pb_site site = 0; site < layout->sites; site++) {
        if (isinf(costs[site]) || labels[site] >= SEEDS)
            wrong += isfinite(costs[site]) || labels[site] != PB_NO_LABEL;
        else if (next[site] == site)
            wrong += pb_site_cell(layout, site) != pb_site_cell(layout, seeds[labels[site]].site);
        else
            wrong += costs[next[site]] > costs[site] || labels[next[site]] != labels[site];
    }
    cr_assert_eq(wrong, 0);
    free(labels);
    free(next);
}

/* Returns whether the weights stayed in 16 bits. */
static bool check_flood(pb_engine *engine, uint64_t seed) {
    static const uint32_t dearest[] = {1, 9, 1300};
    uint64_t random = seed;
    pb_map *map =
        rough_map(&random, dearest[seed % 3], random_below(&random, 4) * (double)(seed % 3 + 1));
    pb_seed seeds[SEEDS];
    for (size_t i = 0; i < SEEDS; i++) {
        pb_site site = random_open_site(map, &random);
        seeds[i] = (pb_seed){i % 2 ? site : map->layout.sites + pb_site_cell(&map->layout, site),
                             i ? 30.0 * dearest[seed % 3] : 0};
    }
    const pb_flood_direction direction = (pb_flood_direction)(seed % 2);
    const double cap = seed % 5 ? INFINITY : 35.0 * dearest[seed % 3];
    double *truth = true_costs(map, seeds, SEEDS, direction);
    double *costs = calloc(map->layout.sites, sizeof *costs);
    pb_flood *flood = started_flood(map, seeds + 1, 1, direction, INFINITY);
    pb_flood_advance(engine, flood, 5000);
    cr_assert_eq(pb_flood_start(flood, seeds, SEEDS, cap, NULL), PB_OK);
    size_t wrong = 0, reached = 0;
    for (bool done = false; !done;) {
        done = pb_flood_advance(engine, flood, 4000);
        pb_flood_costs(flood, costs);
        const double frontier = pb_flood_frontier(flood);
        for (pb_site site = 0; site < map->layout.sites; site++) {
            const double right = truth[site] <= cap ? truth[site] : INFINITY;
            wrong +=
                costs[site] < right || (right < frontier && !costs_agree(costs[site], right, 0));
            wrong += done && costs[site] != pb_flood_cost(flood, site);
            reached += done && isfinite(right);
        }
    }
    cr_assert_eq(wrong, 0, "seed %u", (unsigned)seed);
    cr_assert_eq(pb_flood_reached(flood), reached);
    check_flow(engine, flood, seeds, costs);
    const bool stayed = flood->axes.in_use;
    pb_flood_destroy(flood);
    pb_map_destroy(map);
    free(costs);
    free(truth);
    return stayed;
}

Test(flood_headings, agree_with_the_verifier_on_every_instruction_set) {
    for (pb_isa isa = PB_ISA_SCALAR; isa <= PB_ISA_NEON; isa++) {
        pb_engine_options options = {.size = sizeof options, .threads = 1, .isa = isa};
        pb_engine *engine;
        if (!pb_isa_available(isa))
            continue;
        cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
        unsigned stayed = 0;
        for (uint64_t seed = 0; seed < 30; seed++)
            stayed += check_flood(engine, seed);
        cr_assert(stayed >= 20 && stayed < 30, "%u", stayed);
        pb_engine_destroy(engine);
    }
}
