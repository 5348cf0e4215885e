/* In every frame each step leads to the goal, and the costs become exact once it stops. */
#include <criterion/criterion.h>
#include <math.h>

#include <pathbake/chase.h>
#include <pathbake/engine.h>

#include "search/verifier.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/seeds.h"
#include "support/true_costs.h"

/* NULL if every walk is legal, ends at the goal, and costs no more than it promised. */
static const char *fault_in_steps(const pb_chase *chase, const pb_map *map,
                                  const pb_verifier *verifier, pb_site goal) {
    if (pb_chase_step(chase, goal) != goal || pb_chase_cost(chase, goal) != 0)
        return "the goal is not the bottom";
    for (pb_site site = 0; site < map->layout.sites; site++) {
        pb_site next = pb_chase_step(chase, site);
        if (next == PB_NO_SITE || site == goal)
            continue;
        pb_weight weight = pb_verifier_step(verifier, site, next);
        double onward = (double)weight / map->scale + pb_chase_cost(chase, next);
        if (weight == PB_WEIGHT_FAR || onward > pb_chase_cost(chase, site) * (1 + 1e-12))
            return "a step is illegal, or not downhill";
        for (uint32_t steps = 0; next != goal; next = pb_chase_step(chase, next))
            if (steps++ > map->nodes)
                return "a walk misses the goal";
    }
    return NULL;
}

static size_t count_known(const pb_chase *chase, const pb_map *map) {
    size_t known = 0;
    for (pb_site site = 0; site < map->layout.sites; site++)
        known += pb_chase_step(chase, site) != PB_NO_SITE;
    return known;
}

static pb_site wander(const pb_map *map, pb_site goal, uint64_t *random) {
    pb_arc moves[8];
    size_t count = pb_map_moves(map, goal, moves, 8);
    if (!count || random_chance(random, 10))
        return random_open_site(map, random);
    return moves[random_below(random, count < 8 ? (uint32_t)count : 8)].to;
}

static void assert_converges(pb_chase *chase, const pb_map *map, pb_site goal, const char *what) {
    if (!pb_chase_relax(chase, 2 * (uint64_t)map->nodes))
        cr_assert_fail("%s: it has not converged", what);
    double *costs = true_costs(map, &(pb_seed){goal, 0}, 1, PB_FLOOD_TO_GOALS);
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (pb_chase_cost(chase, site) != costs[site])
            cr_assert_fail("%s: site %u has the wrong cost", what, site);
    free(costs);
}

static void follow(const pb_map *map, uint64_t random, const char *what) {
    pb_chase *chase;
    pb_verifier *verifier;
    cr_assert(pb_chase_create(map, &chase, NULL) == PB_OK &&
              pb_verifier_create(map, &verifier, NULL) == PB_OK);
    uint32_t budget = 1 + random_below(&random, map->nodes / 3 + 1);
    pb_site goal = PB_NO_SITE;
    for (int frame = 1; frame <= 40; frame++) {
        double *from_old = true_costs(map, &(pb_seed){goal, 0}, 1, PB_FLOOD_FROM_SOURCES);
        size_t known = count_known(chase, map);
        goal = wander(map, goal, &random);
        pb_chase_move move = {.size = sizeof move};
        pb_status status = pb_chase_move_goal(chase, goal, &move, NULL);
        const char *fault = fault_in_steps(chase, map, verifier, goal);
        if (status != PB_OK || move.restarted != !isfinite(from_old[goal]) ||
            (!move.restarted && count_known(chase, map) < known))
            fault = "it forgot steps that still lead to the goal";
        free(from_old);
        pb_chase_relax(chase, budget);
        fault = fault ? fault : fault_in_steps(chase, map, verifier, goal);
        if (fault)
            cr_assert_fail("%s, frame %d: %s", what, frame, fault);
        if (frame % 20 == 0)
            assert_converges(chase, map, goal, what);
    }
    pb_verifier_destroy(verifier);
    pb_chase_destroy(chase);
}

Test(chase, always_leads_to_the_goal_and_converges) {
    for (uint64_t seed = 0; seed < TRIED(300); seed++) {
        sample_map *sample = sample_map_random(seed, 12);
        if (sample->map->nodes)
            follow(sample->map, seed, sample->description);
        sample_map_destroy(sample);
    }
}

Test(chase, survives_a_journey_past_64_bits) {
    static const pb_arc ring[] = {{0, 1, 0x1p59}, {1, 2, 0x1p59}, {2, 3, 1}, {3, 0, 0x1p60}};
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(4, ring, 4, NULL, &map, NULL), PB_OK);
    for (uint64_t seed = 0; seed < 5; seed++)
        follow(map, seed, "a heavy ring");
    pb_map_destroy(map);
}

Test(chase, far_sites_catch_up_while_the_goal_keeps_moving) {
    enum { SIDE = 60, CELLS = SIDE * SIDE };
    static double costs[CELLS];
    for (size_t i = 0; i < CELLS; i++)
        costs[i] = i != SIDE;
    pb_map *map;
    pb_chase *chase;
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, NULL, &map, NULL), PB_OK);
    cr_assert_eq(pb_chase_create(map, &chase, NULL), PB_OK);
    pb_chase_move move = {.size = sizeof move};
    for (pb_site frame = 0; frame < 400; frame++) {
        cr_assert_eq(pb_chase_move_goal(chase, 30 + frame % 2, &move, NULL), PB_OK);
        cr_assert_leq(move.searched, 20);
        pb_chase_relax(chase, 100);
    }
    /* Left alone, its cost would have risen by 400. A wave takes 72 frames to get there. */
    cr_expect_lt(pb_chase_cost(chase, CELLS - 1), 71 + 2 * 72);

    cr_expect_eq(pb_chase_move_goal(chase, SIDE, NULL, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_chase_move_goal(chase, CELLS, NULL, NULL), PB_ERR_ARGUMENT);
    assert_converges(chase, map, 31, "after refused moves");
    pb_chase_destroy(chase);
    pb_map_destroy(map);
}

enum { FIELD_SIDE = 40, CHASERS = FIELD_SIDE * FIELD_SIDE };

typedef struct pack {
    const pb_chase *chase;
    pb_site sites[CHASERS];
    double costs[CHASERS];
} pack;

static void step_chasers(pack *chasers, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        pb_site next = pb_chase_step(chasers->chase, chasers->sites[i]);
        chasers->sites[i] = next == PB_NO_SITE ? chasers->sites[i] : next;
        chasers->costs[i] = pb_chase_cost(chasers->chase, chasers->sites[i]);
    }
}

static pb_status step_some(pb_worker *worker, size_t begin, size_t end, void *context) {
    step_chasers(context, begin, end);
    return pb_advance(worker, 0);
}

static pb_status step_all(pb_worker *worker, void *context) {
    return pb_for(worker, CHASERS, 16, step_some, context);
}

Test(chase, chasers_on_several_threads_walk_as_on_one_and_catch_the_goal) {
    static double costs[CHASERS];
    static pack alone, together;
    for (pb_site site = 0; site < CHASERS; site++) {
        costs[site] = 1 + site % 3;
        alone.sites[site] = together.sites[site] = site;
    }
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 4;
    pb_engine *engine;
    pb_map *map;
    pb_chase *chase;
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
    cr_assert_eq(pb_map_from_costs(FIELD_SIDE, FIELD_SIDE, costs, NULL, &map, NULL), PB_OK);
    cr_assert_eq(pb_chase_create(map, &chase, NULL), PB_OK);
    alone.chase = together.chase = chase;
    for (pb_site frame = 0; frame < 3 * FIELD_SIDE; frame++) {
        if (frame < FIELD_SIDE)
            cr_assert_eq(pb_chase_move_goal(chase, frame, NULL, NULL), PB_OK);
        pb_chase_relax(chase, 200);
        cr_assert_eq(pb_engine_run(engine, 0, step_all, &together, NULL), PB_OK);
        step_chasers(&alone, 0, CHASERS);
        for (size_t i = 0; i < CHASERS; i++)
            if (together.sites[i] != alone.sites[i] || together.costs[i] != alone.costs[i])
                cr_assert_fail("frame %u: chaser %zu differs", frame, i);
    }
    for (size_t i = 0; i < CHASERS; i++)
        if (together.sites[i] != FIELD_SIDE - 1)
            cr_assert_fail("chaser %zu has not arrived", i);
    pb_chase_destroy(chase);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}
