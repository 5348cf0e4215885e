/* Known answers for maps: their weights, their limits and their errors. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "map/components.h"
#include "map/make.h"
#include "search/verifier.h"

static pb_map_options options;
static pb_map *map;
static pb_error error;

static void set_up(void) {
    pb_map_options_default(&options, sizeof options);
}

static void tear_down(void) {
    pb_map_destroy(map);
}

TestSuite(map, .init = set_up, .fini = tear_down);

static pb_status grid(uint32_t width, uint32_t height, const double *costs) {
    pb_map_destroy(map);
    return pb_map_from_costs(width, height, costs, &options, &map, &error);
}

static pb_status graph(uint32_t nodes, const pb_arc *arcs, size_t count) {
    pb_map_destroy(map);
    return pb_map_from_arcs(nodes, arcs, count, &options, &map, &error);
}

static void expect_error(pb_status got, pb_status wanted, const char *message) {
    cr_assert_eq(got, wanted, "%s", message);
    cr_expect_null(map);
    cr_expect_not_null(strstr(error.message, message), "\"%s\" lacks \"%s\"", error.message,
                       message);
}

/* Makes a 2x2 grid whose cheaper cells cost `low`, and checks their prices. */
static void expect_prices(double low, double high, pb_weight straight, pb_weight diagonal) {
    cr_assert_eq(grid(2, 2, (double[]){low, high, high, low}), PB_OK, "%s", error.message);
    const pb_weight *price = map->terrains[1].price;
    cr_expect(price[0] == straight && price[1] == diagonal, "%g and %g: priced %.0f and %.0f", low,
              high, (double)price[0], (double)price[1]);
    cr_expect_float_eq((double)straight / map->scale / low, 1, 1e-6);
}

Test(map, a_uniform_grid_has_the_same_prices_at_any_cost) {
    static const double costs[] = {1, 3, 0.1, M_PI, 1e-300, 1e300};
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++)
        expect_prices(costs[i], costs[i], 13860, 19601);
    options.rules.diagonal = 1.4142135624;
    expect_prices(1, 1, 13860, 19601);
    cr_expect_eq(map->rules.diagonal, M_SQRT2);
    options.links = &(pb_arc){0, 3, 1};
    options.link_count = 1;
    expect_prices(3, 3, 13860, 19601);
    cr_expect_eq(map->arc_weight[0], 4620);
}

Test(map, exact_scales_are_as_small_as_the_means_allow) {
    expect_prices(1, 3, 13860, 19601);
    expect_prices(1, 2, 2 * 13860, 2 * 19601);
    options.rules.step_cost = PB_STEP_ENTER;
    expect_prices(0.5, 1, 13860, 19601);
    options.rules.step_cost = PB_STEP_MEAN4;
    expect_prices(1, 5, 13860, 19601);
    expect_prices(1, 2, 4 * 13860, 4 * 19601);
    options.rules.corners = PB_CORNERS_ONE;
    expect_prices(1, 2, 12 * 13860, 12 * 19601);
    options.rules.diagonal = 1.5;
    expect_prices(7, 7, 2, 3);
    options.rules.moves = PB_MOVES_4;
    expect_prices(1, 1, 1, 1);
    options.rules.moves = PB_MOVES_HEX_ODD_Q;
    expect_prices(0.7, 2.1, 1, 1);
}

Test(map, other_costs_are_rounded_to_a_power_of_two) {
    expect_prices(1, M_PI, 1 << 21, 2965821);
    options.rules.diagonal = M_PI / 4;
    expect_prices(1, 1, 1 << 22, 3294199);
}

Test(map, a_coarser_root_is_tried_before_refusing) {
    expect_prices(1, 1e14 + 1, 985, 1393);
    expect_error(grid(2, 1, (double[]){1, 1e18}), PB_ERR_LIMIT,
                 "moves cost from 1 to 1.41421e+18, which is too far apart");
}

Test(map, extreme_costs_work_or_are_refused) {
    expect_error(grid(2, 1, (double[]){DBL_TRUE_MIN, DBL_TRUE_MIN}), PB_ERR_LIMIT, "too small");
    expect_error(grid(2, 1, (double[]){DBL_MAX, DBL_MAX}), PB_ERR_LIMIT, "too large");
    expect_error(grid(2, 1, (double[]){1e-3, 1e300}), PB_ERR_LIMIT, "too far apart");
    cr_expect_eq(grid(2, 1, (double[]){1e300, 3e300}), PB_OK);
    cr_expect_eq(grid(2, 1, (double[]){1e-290, 3e-290}), PB_OK);
    options.rules.diagonal = 1e300;
    expect_error(grid(2, 2, (double[]){1, 1, 1, 1}), PB_ERR_LIMIT, "too far apart");
    options.rules.diagonal = DBL_TRUE_MIN;
    cr_assert_eq(grid(2, 2, (double[]){0.1, 0.1, 0.1, 0.1}), PB_OK);
    cr_expect(map->move_error > 0 && map->move_error < 1e-10);
}

Test(map, integer_arcs_come_back_exactly) {
    static const double pairs[][2] = {{49, 98}, {0x1p53 - 1, 1}, {0.3, 0.9}, {0x1p70, 0x1p71}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        cr_assert_eq(graph(3, (pb_arc[]){{0, 1, pairs[i][0]}, {0, 2, pairs[i][1]}}, 2), PB_OK);
        pb_arc moves[2];
        cr_assert_eq(pb_map_moves(map, 0, moves, 2), 2);
        cr_expect(moves[0].cost == pairs[i][0] && moves[1].cost == pairs[i][1], "pair %zu", i);
    }
}

Test(map, the_limit_counts_each_nodes_dearest_move) {
    pb_arc arcs[] = {{0, 1, 1}, {1, 2, 0x1p60}, {2, 3, 0x1p60}, {3, 4, 0x1p60}};
    cr_expect_eq(graph(1000, arcs, 3), PB_OK);
    expect_error(graph(1000, arcs, 4), PB_ERR_LIMIT, "too far apart");
}

Test(map, a_graph_keeps_the_cheapest_arcs_and_links_reprice_them) {
    pb_arc arcs[] = {{0, 2, 5}, {0, 0, 1}, {0, 2, 3}, {0, 1, 1}, {0, 1, 2}}, moves[2];
    options.forbidden = (pb_query[]){{0, 1}, {0, 1}, {0, 0}};
    options.forbidden_count = 3;
    options.links = &(pb_arc){0, 1, 9};
    options.link_count = 1;
    cr_assert_eq(graph(3, arcs, 5), PB_OK);
    cr_assert_eq(pb_map_moves(map, 0, moves, 2), 2);
    cr_expect(moves[0].to == 1 && moves[0].cost == 9 && moves[1].to == 2 && moves[1].cost == 3);
    cr_expect_eq(pb_map_moves(map, 3, moves, 2), 0);
    pb_map_info info = {.size = sizeof info};
    cr_assert_eq(pb_map_describe(map, &info, NULL), PB_OK);
    cr_expect(info.nodes == 3 && info.arcs == 2 && info.scale == 1);
    cr_expect(info.components == 1 && info.strong_components == 3);
}

Test(map, a_large_agent_sees_only_the_cells_where_it_fits) {
    options.rules.agent_size = 2;
    options.links = &(pb_arc){0, 7, M_PI};
    options.link_count = 1;
    cr_assert_eq(grid(3, 3, (double[]){1, 1, 7, 9, 9, 9, 0, 5, 0}), PB_OK);
    cr_expect(map->nodes == 2 && map->terrain_count == 1 && map->first_arc == NULL);
    cr_expect(map->terrains[1].price[0] == 13860 && map->directions[0] == 1 << PB_EAST);
}

Test(map, maps_may_have_no_nodes) {
    pb_map_info info = {.size = sizeof info};
    cr_assert_eq(graph(0, NULL, 0), PB_OK);
    cr_assert_eq(pb_map_describe(map, &info, NULL), PB_OK);
    cr_expect(info.nodes == 0 && info.components == 0 && info.scale == 1);
    options.rules.agent_size = UINT32_MAX;
    cr_assert_eq(grid(3, 1, (double[]){1, NAN, INFINITY}), PB_OK);
    cr_assert_eq(pb_map_describe(map, &info, NULL), PB_OK);
    cr_expect(info.nodes == 0 && info.components == 0 && info.terrains == 0);
}

Test(map, symbols_give_the_same_map_as_their_costs) {
    enum { SIDE = 17, SITES = SIDE * SIDE };
    for (unsigned distinct = 1; distinct <= 256; distinct += 51) {
        double legend[256], costs[SITES];
        uint8_t symbols[SITES];
        for (unsigned symbol = 0; symbol < 256; symbol++)
            legend[symbol] = symbol < distinct ? 300.0 - symbol : -1;
        for (unsigned site = 0; site < SITES; site++) {
            symbols[site] = (uint8_t)(site % distinct);
            costs[site] = legend[symbols[site]];
        }
        pb_map *twin;
        cr_assert_eq(pb_map_from_symbols(SIDE, SIDE, symbols, legend, NULL, &twin, NULL), PB_OK);
        cr_assert_eq(grid(SIDE, SIDE, costs), PB_OK);
        cr_expect(twin->terrain_count == distinct && (distinct < 256) == (twin->terrain8 != NULL));
        cr_expect_arr_eq(twin->directions, map->directions, SITES);
        for (pb_site site = 0; site < SITES; site++)
            cr_assert_eq(twin->terrains[pb_terrain_at(twin, site)].cost, costs[site]);
        pb_map_destroy(twin);
    }
}

Test(map, bad_grids_and_rules_are_named) {
    double costs[] = {1, 1, 1, 1, 1, -2};
    expect_error(grid(3, 2, costs), PB_ERR_ARGUMENT, "cell 2,1 has the negative cost -2");
    expect_error(grid(0, 2, costs), PB_ERR_ARGUMENT, "a grid of 0x2 has no cells");
    expect_error(grid(65536, 65536, costs), PB_ERR_LIMIT, "65536x65536 is past the limit");
    expect_error(grid(1, 1, NULL), PB_ERR_ARGUMENT, "NULL");
    expect_error(pb_map_from_symbols(2, 1, (uint8_t[]){0, 1}, (double[256]){1, -INFINITY}, NULL,
                                     &map, &error),
                 PB_ERR_ARGUMENT, "cell 1,0 has the negative cost");
    options.rules.diagonal = NAN;
    expect_error(grid(1, 1, costs), PB_ERR_ARGUMENT, "a diagonal's length must be finite");
    options.rules.agent_size = 0;
    expect_error(grid(1, 1, costs), PB_ERR_ARGUMENT, "the agent size must be 1 or more");
    options.rules.moves = (pb_moves)7;
    expect_error(grid(1, 1, costs), PB_ERR_ARGUMENT, "unknown set of moves 7");
    options.size = 0;
    expect_error(grid(1, 1, costs), PB_ERR_ARGUMENT, "pb_map_options_default");
}

Test(map, bad_links_and_forbidden_moves_are_named) {
    double costs[] = {1, 1, 1, 1, 0, 1};
    options.links = (pb_arc[]){{0, 5, 1}, {0, 4, 1}};
    options.link_count = 2;
    expect_error(grid(3, 2, costs), PB_ERR_ARGUMENT, "link 1: it ends on the blocked cell 1,1");
    pb_map_fault fault;
    cr_assert_eq(pb_make_from_costs(&(pb_layout){.width = 3, .height = 2}, costs, &options, &map,
                                    &fault, &error),
                 PB_ERR_ARGUMENT);
    cr_expect(fault.kind == PB_FAULT_LINK && fault.index == 1);
    cr_expect_str_eq(error.message, "it ends on the blocked cell 1,1");
    options.links = (pb_arc[]){{6, 0, 1}, {0, 1, 1}};
    expect_error(grid(3, 2, costs), PB_ERR_ARGUMENT, "link 0: it starts outside the map");
    options.forbidden = (pb_query[]){{1, 4}, {2, 3}};
    options.forbidden_count = 2;
    expect_error(grid(3, 2, costs), PB_ERR_ARGUMENT,
                 "forbidden move 1: cells 2,0 and 0,1 are not neighbours");
    options.forbidden = (pb_query[]){{0, PB_NO_SITE}, {0, 1}};
    expect_error(grid(3, 2, costs), PB_ERR_ARGUMENT, "forbidden move 0: it ends outside the map");
}

Test(map, bad_graphs_are_named) {
    pb_arc arcs[] = {{0, 1, 1}, {1, 2, NAN}};
    expect_error(graph(3, arcs, 2), PB_ERR_ARGUMENT, "arc 1: its cost must be finite");
    expect_error(graph(1, arcs, 1), PB_ERR_ARGUMENT, "arc 0: it ends outside the map");
    expect_error(graph(PB_MAX_SITES + 1, arcs, 1), PB_ERR_LIMIT, "past the limit");
    options.first_node = 1;
    options.forbidden = &(pb_query){1, 0};
    options.forbidden_count = 1;
    expect_error(graph(2, arcs, 1), PB_ERR_ARGUMENT,
                 "forbidden move 0: there is no arc from node 2 to node 1");
    options.coordinates = (double[]){0, 0, 1, NAN};
    expect_error(graph(2, arcs, 1), PB_ERR_ARGUMENT, "node 2 has a coordinate that is not finite");
    options.rules.agent_size = 2;
    expect_error(graph(2, arcs, 1), PB_ERR_ARGUMENT, "the agent size applies to grids");
}

Test(map, a_long_one_way_road_needs_no_stack_and_one_interval_a_node) {
    enum { NODES = 300000 };
    pb_arc *arcs = calloc(NODES, sizeof *arcs);
    for (pb_site node = 0; node + 1 < NODES; node++)
        arcs[node] = (pb_arc){node, node + 1, 1};
    cr_assert_eq(graph(NODES, arcs, NODES - 1), PB_OK);
    free(arcs);
    pb_components components;
    pb_reach reach;
    cr_assert_eq(pb_components_find(map, &components, NULL), PB_OK);
    cr_assert_eq(pb_reach_find(map, &components, &reach, NULL), PB_OK);
    cr_expect(components.strong_count == NODES && reach.interval_count == NODES);
    pb_reach_free(&reach);
    pb_components_free(&components);
}

Test(map, the_verifier_finds_each_fault_in_a_path) {
    cr_assert_eq(grid(2, 2, (double[]){1, 1, 0, 1}), PB_OK);
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    static const struct {
        pb_site from, to, sites[3];
        uint32_t length;
        pb_weight weight;
        pb_path_verdict verdict;
    } cases[] = {
        {0, 3, {0, 1, 3}, 3, 27720, PB_PATH_RIGHT},
        {0, 0, {0}, 1, 0, PB_PATH_RIGHT},
        {0, 3, {0, 1, 3}, 3, 27719, PB_PATH_WRONG_WEIGHT},
        {0, 3, {0, 1, 3}, 3, 27721, PB_PATH_WRONG_WEIGHT},
        {0, 3, {0, 3}, 2, 19601, PB_PATH_ILLEGAL_STEP},
        {0, 3, {0, PB_NO_SITE, 3}, 3, 27720, PB_PATH_ILLEGAL_STEP},
        {0, 3, {0, 1}, 2, 13860, PB_PATH_WRONG_ENDS},
        {0, 3, {1, 3}, 2, 13860, PB_PATH_WRONG_ENDS},
        {2, 2, {2}, 1, 0, PB_PATH_WRONG_ENDS},
        {0, 0, {0}, 0, 0, PB_PATH_WRONG_ENDS},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_expect_eq(pb_verifier_check_path(verifier, cases[i].from, cases[i].to, cases[i].sites,
                                            cases[i].length, cases[i].weight),
                     cases[i].verdict, "case %zu", i);
    pb_verifier_destroy(verifier);
}
