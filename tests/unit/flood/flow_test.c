#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/flow.h>
#include <stdlib.h>
#include <string.h>

#include "search/verifier.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/seeds.h"
#include "support/solving.h"

enum { MOST_SEEDS = 5 };

static pb_engine *alone, *team;

static void start_engines(void) {
    alone = make_engine(1, PB_ISA_SCALAR);
    team = make_engine(3, PB_ISA_AUTO);
}

static void stop_engines(void) {
    pb_engine_destroy(alone);
    pb_engine_destroy(team);
}

TestSuite(flow, .init = start_engines, .fini = stop_engines);

static pb_flood *started_flood(const pb_map *map, pb_flood_direction direction,
                               const pb_seed *seeds, size_t count, double max_cost) {
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = direction;
    pb_flood *flood;
    pb_error error;
    cr_assert_eq(pb_flood_create(map, &options, &flood, NULL), PB_OK);
    cr_assert_eq(pb_flood_start(flood, seeds, count, max_cost, &error), PB_OK, "%s", error.message);
    return flood;
}

/* Seeds on open sites, with start values in halves, so that ties are common. */
static size_t pick_seeds(const pb_map *map, uint64_t *random, pb_seed seeds[MOST_SEEDS]) {
    size_t count = 0;
    for (size_t tries = 1 + random_below(random, MOST_SEEDS); tries > 0; tries--) {
        pb_site site = random_below(random, map->layout.sites);
        double start = random_chance(random, 50) ? 0 : random_below(random, 12) / 2.0 - 1;
        if (pb_map_is_open(map, site))
            seeds[count++] = (pb_seed){site, start};
    }
    return count;
}

static bool is_near(double a, double b) {
    return a == b || fabs(a - b) <= 1e-9 * (1 + fmin(fabs(a), fabs(b)));
}

typedef struct trial {
    const pb_map *map;
    pb_verifier *verifier;
    pb_flood *flood;
    bool to_goals;
    pb_seed seeds[MOST_SEEDS];
    size_t seed_count;
    pb_site *next, *path;
    uint32_t *labels;
    uint8_t *directions;
} trial;

static bool direction_agrees(const trial *test, pb_site site) {
    unsigned flow = test->directions[site];
    pb_site next = test->next[site];
    if (flow < PB_FLOW_ARC)
        return next == site + pb_direction_offset(flow, test->map->layout.width);
    return flow == (next == PB_NO_SITE ? PB_FLOW_NONE : next == site ? PB_FLOW_END : PB_FLOW_ARC);
}

/* What is wrong with the walk from a site, or NULL. */
static const char *walk_fault(const trial *test, pb_site site, double true_cost) {
    size_t length, sites = test->map->layout.sites;
    double claimed = pb_flood_cost(test->flood, site), walked = 0;
    if (pb_flow_path(test->flood, site, test->path, sites, &length, NULL) != PB_OK ||
        length > sites)
        return "no path";
    if (!direction_agrees(test, site))
        return "the direction is not towards the next site";
    if (isinf(claimed))
        return length || test->next[site] != PB_NO_SITE || test->labels[site] != PB_NO_LABEL
                   ? "an unreached site leads somewhere"
                   : NULL;
    if (!length || test->path[0] != site || test->labels[site] >= test->seed_count)
        return "a reached site leads nowhere";
    for (size_t i = 0; i + 1 < length; i++) {
        pb_site here = test->path[i], there = test->path[i + 1];
        pb_weight step = test->to_goals ? pb_verifier_step(test->verifier, here, there)
                                        : pb_verifier_step(test->verifier, there, here);
        if (step == PB_WEIGHT_FAR || test->next[here] != there)
            return "a step is illegal, or not the field's";
        walked += (double)step / test->map->scale;
    }
    const pb_seed *seed = &test->seeds[test->labels[site]];
    if (seed->site != test->path[length - 1] || test->next[seed->site] != seed->site)
        return "the walk does not end at its label";
    walked += seed->start;
    if (pb_flood_is_done(test->flood))
        return is_near(walked, true_cost) ? NULL : "the walk is not a cheapest one";
    return walked < claimed || is_near(walked, claimed) ? NULL : "the walk costs more than claimed";
}

static double *true_costs(const trial *test, const pb_seed *seeds, size_t count, bool to_goals) {
    size_t sites = test->map->layout.sites;
    double *costs = calloc(sites, sizeof *costs);
    pb_weight *weights = calloc(sites, sizeof *weights);
    void *scratch = malloc(pb_verifier_scratch_bytes(test->verifier));
    for (size_t site = 0; site < sites; site++)
        costs[site] = INFINITY;
    for (size_t i = 0; i < count; i++) {
        pb_verifier_flood(test->verifier, seeds[i].site, to_goals, weights, scratch);
        for (size_t site = 0; site < sites; site++)
            if (weights[site] != PB_WEIGHT_FAR)
                costs[site] =
                    fmin(costs[site], seeds[i].start + (double)weights[site] / test->map->scale);
    }
    free(weights);
    free(scratch);
    return costs;
}

static void check_walks(trial *test, size_t stride, const char *description) {
    size_t sites = test->map->layout.sites;
    double *costs = true_costs(test, test->seeds, test->seed_count, test->to_goals);
    test->next = calloc(3 * sites, sizeof *test->next);
    test->labels = test->next + sites;
    test->path = test->labels + sites;
    test->directions = malloc(sites);
    bool ran = pb_flow_next(team, test->flood, test->next, NULL) == PB_OK &&
               pb_flow_directions(alone, test->flood, test->directions, NULL) == PB_OK &&
               pb_flow_labels(team, test->flood, test->labels, NULL) == PB_OK &&
               pb_flow_labels(alone, test->flood, test->path, NULL) == PB_OK;
    cr_assert(ran && memcmp(test->labels, test->path, sites * sizeof(uint32_t)) == 0, "%s",
              description);
    for (pb_site site = 0; site < sites; site += (pb_site)stride) {
        const char *fault = walk_fault(test, site, costs[site]);
        if (fault)
            cr_assert_fail("site %u: %s: %s", site, fault, description);
    }
    free(costs);
    free(test->next);
    free(test->directions);
}

static trial begin_trial(const pb_map *map, uint64_t random, double max_cost) {
    trial test = {.map = map, .to_goals = random_chance(&random, 50)};
    cr_assert_eq(pb_verifier_create(map, &test.verifier, NULL), PB_OK);
    test.seed_count = pick_seeds(map, &random, test.seeds);
    test.flood = started_flood(map, test.to_goals ? PB_FLOOD_TO_GOALS : PB_FLOOD_FROM_SOURCES,
                               test.seeds, test.seed_count, max_cost);
    return test;
}

static void end_trial(trial *test) {
    pb_flood_destroy(test->flood);
    pb_verifier_destroy(test->verifier);
}

static void check_map(const pb_map *map, uint64_t seed, size_t stride, const char *description) {
    trial test = begin_trial(map, seed, seed % 4 ? INFINITY : 9);
    pb_flood_advance(team, test.flood, map->layout.sites / 3);
    check_walks(&test, stride, description);
    cr_assert_eq(pb_flood_run(team, test.flood, NULL), PB_OK);
    check_walks(&test, stride, description);
    end_trial(&test);
}

Test(flow, walks_are_cheapest_on_every_kind_of_map) {
    for (uint64_t seed = 0; seed < TRIED(250); seed++) {
        sample_map *sample = sample_map_random(seed, 18);
        check_map(sample->map, seed, 1, sample->description);
        sample_map_destroy(sample);
    }
}

Test(flow, bands_join_up_on_a_large_map) {
    for (uint32_t terrains = 1; terrains <= 3; terrains += 2) {
        pb_map *map = scattered_map(terrains, 270, terrains);
        check_map(map, terrains, 97, "scattered");
        pb_map_destroy(map);
    }
}

Test(flow, no_walk_loops_among_free_arcs) {
    enum { NODES = 30, ARCS = 70 };
    for (uint64_t seed = 0; seed < TRIED(150); seed++) {
        uint64_t random = seed;
        pb_arc arcs[ARCS];
        for (size_t i = 0; i < ARCS; i++) {
            arcs[i].from = random_below(&random, NODES);
            arcs[i].to = random_below(&random, NODES);
            arcs[i].cost = random_chance(&random, 70) ? 0 : 1;
        }
        pb_map *map;
        cr_assert_eq(pb_map_from_arcs(NODES, arcs, ARCS, NULL, &map, NULL), PB_OK);
        check_map(map, seed, 1, "free arcs");
        pb_map_destroy(map);
    }
}

Test(flow, ties_follow_the_written_rule) {
    pb_map *map = drawn_map(".......\n", NULL);
    /* Site 2 is as near to 0 as to 4, and the seed on 6 costs as much as the way to 4. */
    const pb_seed seeds[] = {{0, 0}, {4, 1}, {4, 0}, {4, 0}, {6, 2}};
    pb_flood *flood = started_flood(map, PB_FLOOD_TO_GOALS, seeds, 5, INFINITY);
    uint32_t labels[7];
    cr_assert_eq(pb_flood_run(alone, flood, NULL), PB_OK);
    cr_assert_eq(pb_flow_labels(alone, flood, labels, NULL), PB_OK);
    cr_expect_arr_eq(labels, ((uint32_t[]){0, 0, 2, 2, 2, 2, 2}), sizeof labels);

    pb_site path[3] = {0, 0, 77};
    size_t length;
    cr_assert_eq(pb_flow_path(flood, 2, path, 2, &length, NULL), PB_OK);
    cr_expect(length == 3 && path[0] == 2 && path[1] == 3 && path[2] == 77);
    cr_assert_eq(pb_flow_path(flood, 7, path, 2, &length, NULL), PB_OK);
    cr_expect_eq(length, 0);
    pb_flood_destroy(flood);
    pb_map_destroy(map);
}

/* The definition: every site is a goal. */
static void check_fleeing(const trial *test, double factor, double cap, const char *description) {
    size_t sites = test->map->layout.sites, count = 0;
    pb_seed *goals = calloc(sites, sizeof *goals);
    double span = 1;
    for (pb_site site = 0; site < sites; site++) {
        double cost = pb_flood_cost(test->flood, site);
        cost = isinf(cost) ? cap : cost;
        if (isfinite(cost) && pb_map_is_open(test->map, site)) {
            goals[count++] = (pb_seed){site, factor * cost};
            span = fmax(span, fabs(factor * cost));
        }
    }
    double *costs = true_costs(test, goals, count, true);
    pb_flood *flee = started_flood(test->map, PB_FLOOD_TO_GOALS, NULL, 0, INFINITY);
    pb_error error;
    cr_assert_eq(pb_flood_start_fleeing(team, flee, test->flood, factor, &error), PB_OK, "%s: %s",
                 error.message, description);
    cr_assert_eq(pb_flood_run(team, flee, NULL), PB_OK);
    for (pb_site site = 0; site < sites; site++) {
        double cost = pb_flood_cost(flee, site);
        if (cost != costs[site] && !(fabs(cost - costs[site]) <= 1e-6 * span))
            cr_assert_fail("site %u: %g, not %g: %s", site, cost, costs[site], description);
    }
    pb_flood_destroy(flee);
    free(costs);
    free(goals);
}

Test(flow, a_flee_map_is_a_flood_from_every_site) {
    const double factors[] = {PB_FLEE_FACTOR, -1, -0.5, -M_PI};
    for (uint64_t seed = 0; seed < TRIED(120); seed++) {
        sample_map *sample = sample_map_random(seed, 12);
        double cap = seed % 5 ? INFINITY : 6;
        trial test = begin_trial(sample->map, seed, cap);
        cr_assert_eq(pb_flood_run(team, test.flood, NULL), PB_OK);
        check_fleeing(&test, factors[seed % 4], cap, sample->description);
        end_trial(&test);
        sample_map_destroy(sample);
    }
}

Test(flow, fleeing_refuses_what_it_cannot_use) {
    pb_map *map = drawn_map("....\n", NULL), *other = drawn_map("..\n..\n", NULL);
    pb_flood *threat = started_flood(map, PB_FLOOD_FROM_SOURCES, &(pb_seed){0}, 1, INFINITY);
    pb_flood *flee = started_flood(map, PB_FLOOD_TO_GOALS, NULL, 0, INFINITY);
    pb_flood *stranger = started_flood(other, PB_FLOOD_TO_GOALS, NULL, 0, INFINITY);
    cr_expect_eq(pb_flood_start_fleeing(alone, flee, threat, -1, NULL), PB_ERR_ARGUMENT);
    cr_assert_eq(pb_flood_run(alone, threat, NULL), PB_OK);
    cr_expect_eq(pb_flood_start_fleeing(alone, flee, threat, 0, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_flood_start_fleeing(alone, flee, threat, NAN, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_flood_start_fleeing(alone, flee, threat, -1e308, NULL), PB_ERR_LIMIT);
    cr_expect_eq(pb_flood_start_fleeing(alone, flee, flee, -1, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_flood_start_fleeing(alone, threat, flee, -1, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_flood_start_fleeing(alone, stranger, threat, -1, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_flood_start_fleeing(alone, flee, threat, -1, NULL), PB_OK);
    pb_flood_destroy(threat);
    pb_flood_destroy(flee);
    pb_flood_destroy(stranger);
    pb_map_destroy(map);
    pb_map_destroy(other);
}
