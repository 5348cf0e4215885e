#include <criterion/criterion.h>
#include <math.h>

#include "search/nodes.h"
#include "support/method_check.h"
#include "support/random.h"
#include "support/seeds.h"

static unsigned check_on_samples(const pb_method *method, uint64_t seeds) {
    unsigned taken = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        sample_map *sample = sample_map_random(seed, seed % 10 ? 16 : 48);
        taken += check_method(method, sample, seed, 16);
        sample_map_destroy(sample);
    }
    return taken;
}

Test(search, bfs_agrees_with_the_verifier) {
    unsigned taken = check_on_samples(&pb_method_bfs, 900);
    cr_assert(taken > 50 && taken < 450, "%u maps", taken);
}

Test(search, dijkstra_agrees_with_the_verifier) {
    cr_assert_eq(check_on_samples(&pb_method_dijkstra, 600), 600);
}

Test(search, astar_agrees_with_the_verifier) {
    cr_assert_eq(check_on_samples(&pb_method_astar, 900), 900);
}

static void check_best_first(const pb_map *map, uint64_t seed, uint32_t queries, const char *what) {
    const pb_method *methods[] = {&pb_method_dijkstra, &pb_method_astar};
    for (size_t i = 0; i < 2; i++) {
        void *shared = prepare_method(methods[i], map, 1);
        check_prepared_method(methods[i], shared, map, seed, queries, what);
        methods[i]->release(shared);
    }
}

/* Samples seldom have the wide patches and ordinary diagonals on which steps are pruned. */
Test(search, pruning_is_exact_under_every_corner_rule_and_step_cost) {
    enum { SIDE = 20, CELLS = SIDE * SIDE };
    for (uint32_t seed = 0; seed < TRIED(180); seed++) {
        uint64_t random = seed;
        double patches[16], costs[CELLS];
        for (size_t i = 0; i < 16; i++)
            patches[i] = 1 + random_below(&random, 1 + seed % 2 * 2);
        unsigned walls = random_below(&random, seed % 2 ? 10 : 40);
        for (size_t i = 0; i < CELLS; i++)
            costs[i] = random_chance(&random, walls) ? 0 : patches[i / SIDE / 5 * 4 + i % SIDE / 5];
        pb_arc link = {random_below(&random, CELLS), random_below(&random, CELLS), 0};
        costs[link.from] = costs[link.to] = 1;
        pb_map_options options;
        pb_map_options_default(&options, sizeof options);
        options.rules.corners = (pb_corners)(seed % 3);
        options.rules.step_cost = (pb_step_cost)(seed / 3 % 3);
        options.rules.diagonal = seed % 5 ? M_SQRT2 : 1.5;
        options.links = &link;
        options.link_count = seed % 7 == 0;
        pb_map *map;
        cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL), PB_OK);
        check_best_first(map, seed, 24, "patches");
        pb_map_destroy(map);
    }
}

/* Each search here uses up a good part of the marks' range, so the generations wrap many times. */
Test(search, generations_wrap_and_huge_weights_do_not_overflow) {
    const pb_arc arcs[] = {{0, 1, 0x1p60}, {1, 2, 0x1p59}, {2, 3, 1}, {3, 0, 0x1p59}, {1, 3, 3}};
    const double coordinates[] = {0, 0, 9, 0, 0, 1, 0, 1};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.coordinates = coordinates;
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(4, arcs, 5, &options, &map, NULL), PB_OK);
    check_best_first(map, 1, 400, "huge weights");

    pb_nodes nodes;
    cr_assert_eq(pb_nodes_init(&nodes, map), PB_OK);
    pb_search_request request = {.goals = &request.from, .goal_count = 1};
    unsigned wraps = 0;
    for (pb_site round = 0; round < 30; round++) {
        uint64_t base = nodes.base;
        cr_assert_eq(pb_nodes_begin(&nodes, &request), PB_OK);
        wraps += nodes.base < base;
        for (pb_site site = 1; site < 4; site++)
            cr_assert_gt(pb_nodes_weight(&nodes, site), PB_WEIGHT_FAR);
        pb_nodes_reach(&nodes, 1 + round % 3, PB_WEIGHT_FAR - round % 2, PB_BY_ARC, 0);
    }
    cr_assert_geq(wraps, 9);
    pb_nodes_free(&nodes);
    pb_map_destroy(map);
}

static uint64_t expansions_across(const pb_method *method, pb_moves moves, double weight,
                                  bool with_wall) {
    enum { SIDE = 64 };
    static double costs[SIDE * SIDE];
    for (size_t i = 0; i < SIDE * SIDE; i++)
        costs[i] = with_wall && i % SIDE == 50 && i / SIDE < 50 ? 0 : 1;
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL), PB_OK);
    void *shared = prepare_method(method, map, 1), *state;
    cr_assert_eq(method->new_state(shared, &state), PB_OK);
    pb_site goal = 30 * SIDE + 63;
    pb_search_request request = {0, &goal, 1, false, weight, UINT64_MAX, NULL};
    pb_search_result result;
    cr_assert_eq(method->search(shared, state, &request, &result), PB_OK);
    cr_assert_eq(result.outcome, PB_FOUND);
    method->free_state(state);
    method->release(shared);
    pb_map_destroy(map);
    return result.expansions;
}

Test(search, astar_breaks_ties_towards_the_goal) {
    cr_assert_eq(expansions_across(&pb_method_astar, PB_MOVES_8, 1, false), 63);
    cr_assert_eq(expansions_across(&pb_method_astar, PB_MOVES_4, 1, false), 93);
    cr_assert_eq(expansions_across(&pb_method_astar, PB_MOVES_HEX_ODD_R, 1, false), 78);
}

Test(search, a_weight_saves_expansions) {
    cr_assert_lt(expansions_across(&pb_method_astar, PB_MOVES_8, 3, true),
                 expansions_across(&pb_method_astar, PB_MOVES_8, 1, true) / 2);
}
