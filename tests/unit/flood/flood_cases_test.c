/* Floods on small maps with known answers: caps, start values and refusals. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "flood/state.h"

static pb_map *map;
static pb_flood *flood;
static pb_error error;

static void tear_down(void) {
    pb_flood_destroy(flood);
    pb_map_destroy(map);
}

TestSuite(flood_cases, .fini = tear_down);

/* A square of one cost, whose last cell is a wall. */
static void open_square(uint32_t side, pb_moves moves, double cost) {
    size_t sites = (size_t)side * side;
    double *costs = malloc(sites * sizeof *costs);
    for (size_t i = 0; i < sites; i++)
        costs[i] = i + 1 < sites ? cost : 0;
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    cr_assert_eq(pb_map_from_costs(side, side, costs, &options, &map, NULL), PB_OK);
    free(costs);
    cr_assert_eq(pb_flood_create(map, NULL, &flood, NULL), PB_OK);
}

static size_t reach(const pb_seed *seeds, size_t count, double cap) {
    cr_assert_eq(pb_flood_start(flood, seeds, count, cap, &error), PB_OK, "%s", error.message);
    cr_assert(pb_flood_advance(NULL, flood, UINT64_MAX));
    return pb_flood_reached(flood);
}

Test(flood_cases, the_cap_includes_a_diagonal_that_is_rounded_up) {
    open_square(20, PB_MOVES_8, 1);
    reach(&(pb_seed){0, 0}, 1, 9 * M_SQRT2);
    cr_expect_float_eq(pb_flood_cost(flood, 9 * 20 + 9), 9 * M_SQRT2, 1e-6);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, M_SQRT2), 4);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, M_SQRT2 - 1e-6), 3);
}

Test(flood_cases, the_cap_includes_a_sum_of_decimals) {
    open_square(20, PB_MOVES_4, 0.1);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, 0.3), 10);
    cr_expect_eq(reach(&(pb_seed){0, 0.4}, 1, 0.7), 10);
    cr_expect_eq(reach(&(pb_seed){0, -0.3}, 1, 0), 10);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, 0), 1);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, -0.01), 0);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, -INFINITY), 0);
}

Test(flood_cases, the_cap_is_exact_on_large_integers) {
    pb_arc arcs[] = {{1, 0, 1e12}, {2, 1, 1}};
    cr_assert_eq(pb_map_from_arcs(3, arcs, 2, NULL, &map, NULL), PB_OK);
    cr_assert_eq(pb_flood_create(map, NULL, &flood, NULL), PB_OK);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, 1e12), 2);
    cr_expect_eq(reach(&(pb_seed){0, 0}, 1, 1e12 + 1), 3);
}

Test(flood_cases, a_capped_flood_touches_only_its_range) {
    open_square(400, PB_MOVES_4, 1);
    cr_expect_eq(reach(&(pb_seed){200 * 400 + 200, 0}, 1, 5), 61);
    cr_expect_leq(flood->tiles.slot_count, 1 + PB_SLOT_RUN);
}

Test(flood_cases, start_values_may_be_finer_than_the_steps) {
    open_square(20, PB_MOVES_4, 1);
    const double starts[] = {2.5, 0.1, -0.25, M_PI, 1e-5};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        reach((pb_seed[]){{0, 0}, {19, starts[i]}, {1, 50}}, 3, INFINITY);
        cr_expect_float_eq(pb_flood_cost(flood, 17), starts[i] + 2, 1e-7);
        cr_expect_float_eq(pb_flood_cost(flood, 1), 1, 1e-7);
    }
}

Test(flood_cases, cells_widen_only_when_a_sum_needs_it) {
    open_square(64, PB_MOVES_8, 1);
    double last_narrow = floor((double)INT32_MAX / 13860) - 2;
    reach((pb_seed[]){{0, 0}, {2000, last_narrow}}, 2, INFINITY);
    cr_expect(!flood->tiles.wide);
    reach((pb_seed[]){{0, 0}, {2000, 1e9}}, 2, INFINITY);
    cr_expect(flood->tiles.wide);
    cr_expect_eq(pb_flood_cost(flood, 63), 63);
    reach(&(pb_seed){0, 1e9}, 1, INFINITY);
    cr_expect(!flood->tiles.wide);
    cr_expect_eq(pb_flood_cost(flood, 63), 1e9 + 63);
}

Test(flood_cases, nothing_is_reached_without_seeds) {
    open_square(9, PB_MOVES_8, 1);
    cr_expect(pb_flood_is_done(flood));
    cr_expect_eq(pb_flood_cost(flood, 0), INFINITY);
    cr_expect_eq(reach(NULL, 0, INFINITY), 0);
    cr_expect_eq(pb_flood_cost(flood, PB_NO_SITE), INFINITY);
    cr_expect_eq(pb_flood_frontier(flood), INFINITY);
}

static void expect_refusal(pb_seed second, double cap, pb_status status, const char *message) {
    cr_expect_eq(pb_flood_start(flood, (pb_seed[]){{0, 0}, second}, 2, cap, &error), status);
    cr_expect(strstr(error.message, message), "%s", error.message);
    cr_expect_eq(pb_flood_cost(flood, 3), 2);
}

Test(flood_cases, a_bad_start_is_named_and_changes_nothing) {
    open_square(9, PB_MOVES_8, 1);
    reach(&(pb_seed){1, 0}, 1, INFINITY);
    expect_refusal((pb_seed){81, 0}, 9, PB_ERR_ARGUMENT, "goal 1: it is outside the map");
    expect_refusal((pb_seed){80, 0}, 9, PB_ERR_ARGUMENT, "goal 1: cell 8,8 is blocked");
    expect_refusal((pb_seed){5, INFINITY}, 9, PB_ERR_ARGUMENT, "must be finite");
    expect_refusal((pb_seed){5, 0}, NAN, PB_ERR_ARGUMENT, "cap is not a number");
    expect_refusal((pb_seed){5, 1e300}, INFINITY, PB_ERR_LIMIT, "62 bits");
    cr_expect_eq(reach((pb_seed[]){{0, 0}, {5, 1e300}}, 2, 1), 3);
}

Test(flood_cases, bad_options_are_refused) {
    open_square(9, PB_MOVES_8, 1);
    char memory[64];
    const pb_flood_options bad[] = {
        {sizeof *bad, .direction = (pb_flood_direction)2},
        {sizeof *bad, .direction = PB_FLOOD_FROM_SOURCES, .share = flood},
        {sizeof *bad, .memory = memory, .memory_size = sizeof memory},
    };
    pb_flood *other = flood;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect_eq(pb_flood_create(map, &bad[i], &other, NULL), PB_ERR_ARGUMENT);
    pb_flood_options vast = {sizeof vast, .seed_capacity = SIZE_MAX};
    cr_expect_eq(pb_flood_create(map, &vast, &other, NULL), PB_ERR_MEMORY);
    cr_expect_null(other);
}
