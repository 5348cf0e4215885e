/* The hybrid navigator, against a visibility graph and on worlds whose answers are known. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/hybrid.h>
#include <string.h>

#include "solve/tracing.h"
#include "support/baked.h"
#include "support/sample_world.h"
#include "support/sight_oracle.h"
#include "world/generate/generate.h"

#define HAIR 1e-4

static pb_engine *engine;

static void start(void) {
    engine = make_engine(1, PB_ISA_AUTO);
}

static void stop(void) {
    pb_engine_destroy(engine);
}

TestSuite(hybrid, .init = start, .fini = stop);

static pb_router *make_router(pb_engine *on, const pb_world *world, double radius, bool smooth) {
    pb_router_options options;
    pb_router_options_default(&options, sizeof options);
    options.radius = radius;
    options.smooth = smooth;
    options.paths = true;
    pb_router *router;
    cr_assert_eq(pb_router_from_world(on, world, &options, &router, NULL), PB_OK);
    return router;
}

/* Also checks that the path joins the ends, keeps clear of every wall, and has the stated length.
 */
static pb_route checked_route(pb_router *router, const pb_world *world, double radius,
                              pb_route_query query) {
    pb_route route;
    cr_assert_eq(pb_route_one(router, &query, &route, NULL), PB_OK);
    if (route.outcome != PB_FOUND)
        return route;
    const pb_point *path = pb_router_path(router, 0);
    cr_assert_arr_eq(path, &query.from, sizeof *path);
    cr_assert_arr_eq(path + route.points - 1, &query.to, sizeof *path);
    double length = 0, clearance = INFINITY;
    for (size_t i = 1; i < route.points; i++) {
        length += hypot(path[i].x - path[i - 1].x, path[i].y - path[i - 1].y);
        clearance = fmin(clearance, wall_clearance(world, path[i - 1], path[i]));
    }
    cr_assert_geq(clearance, fmax(radius, HAIR) * 0.9999);
    cr_assert_leq(fabs(length - route.length), 1e-9 * length);
    return route;
}

static pb_route route_once(const pb_world *world, double radius, double x0, double y0, double x1,
                           double y1) {
    pb_router *router = make_router(engine, world, radius, true);
    pb_route route =
        checked_route(router, world, radius, (pb_route_query){{x0, y0, 0}, {x1, y1, 0}});
    pb_router_destroy(router);
    return route;
}

typedef struct tally {
    unsigned found, unreachable, beyond_oracle;
    double excess;
} tally;

/* A checked path proves itself, so the oracle is there to prove that none was missed. */
static void compare_with_oracle(pb_world *world, double radius, uint64_t seed, tally *sum) {
    sight_oracle *oracle = sight_oracle_make(world, fmax(radius, HAIR));
    pb_router *router = make_router(engine, world, radius, true);
    pb_router *rough = make_router(engine, world, radius, false);
    uint64_t dice = seed;
    for (int i = 0; i < 6; i++) {
        pb_route_query query = {.from = walkable_point(world, radius + HAIR, &dice)};
        query.to = walkable_point(world, radius + HAIR, &dice);
        pb_route route = checked_route(router, world, radius, query);
        cr_assert_eq(checked_route(rough, world, radius, query).outcome, route.outcome);
        double truth = sight_oracle_length(oracle, query.from, query.to);
        if (isinf(truth)) {
            *(route.outcome == PB_NO_PATH ? &sum->unreachable : &sum->beyond_oracle) += 1;
            continue;
        }
        cr_assert_eq(route.outcome, PB_FOUND, "seed %u, radius %g", (unsigned)seed, radius);
        cr_assert_leq(route.length, 1.15 * truth, "seed %u, radius %g", (unsigned)seed, radius);
        sum->found++;
        sum->excess += route.length / truth - 1;
    }
    pb_router_destroy(router);
    pb_router_destroy(rough);
    sight_oracle_free(oracle);
    pb_world_destroy(world);
}

Test(hybrid, agrees_with_a_visibility_graph_in_clutter) {
    static const double radii[] = {0, 0.3, 0.5, 1, 1.4};
    tally sum = {0};
    for (uint64_t seed = 0; seed < 25; seed++)
        compare_with_oracle(cluttered_world(seed), radii[seed % 5], seed, &sum);
    cr_expect(sum.found > 80 && sum.unreachable > 10 && sum.beyond_oracle < 5, "%u %u %u",
              sum.found, sum.unreachable, sum.beyond_oracle);
    cr_expect_lt(sum.excess / sum.found, 0.01);
}

Test(hybrid, agrees_with_a_visibility_graph_in_generated_worlds) {
    tally sum = {0};
    for (pb_world_kind kind = 0; pb_world_kind_name(kind); kind++)
        for (unsigned wide = 0; wide < 2; wide++) {
            uint32_t side = kind == PB_WORLD_MAZE ? 22 : 48;
            uint32_t buildings = kind == PB_WORLD_VILLAGE ? 4 : 0;
            compare_with_oracle(generated_world(kind, wide, side, side, buildings), 1.2 * wide,
                                wide, &sum);
        }
    cr_expect(sum.found > 45 && sum.beyond_oracle == 0, "%u %u", sum.found, sum.beyond_oracle);
    cr_expect_lt(sum.excess / sum.found, 0.01);
}

/* A hall from 10,2 to 20,38, with a door of width 2 on each side, at y = 20 and y = `back`. */
static pb_world *hall(double size, double back) {
    pb_world_shape area = {WORLD_BOX(10, 2, 20, 38), 4, NULL};
    pb_world_exit doors[] = {{{10, 19, 0}, {10, 21, 0}, NULL},
                             {{20, back - 1, 0}, {20, back + 1, 0}, NULL}};
    return planned_world(&(pb_world_plan){
        sizeof(pb_world_plan), {0, -5, 0}, {size, size, 0}, true, &area, 1, doors, 2, NULL, 0});
}

Test(hybrid, goes_through_a_building_or_around_it_whichever_is_shorter) {
    pb_world *world = hall(45, 26);
    cr_expect_float_eq(route_once(world, 0, 5, 20, 25, 20).length,
                       hypot(5, 1) + hypot(10, 4) + hypot(5, 5), 0.1);
    cr_expect_float_eq(route_once(world, 0, 5, 5, 25, 5).length, 2 * hypot(5, 3) + 10, 1e-3);
    cr_expect_float_eq(route_once(world, 0, 15, 5, 5, 5).length, 2 * hypot(5, 14), 1e-3);
    pb_world_destroy(world);
}

Test(hybrid, an_agent_fits_an_exit_of_its_own_width_and_no_narrower) {
    pb_world *world = hall(45, 20);
    cr_expect_float_eq(route_once(world, 1, 5, 20, 25, 20).length, 20, 1e-9);
    cr_expect_eq(route_once(world, 1, 15, 5, 5, 5).outcome, PB_FOUND);
    cr_expect_eq(route_once(world, 1.0001, 15, 5, 5, 5).outcome, PB_NO_PATH);
    cr_expect_gt(route_once(world, 1.0001, 5, 20, 25, 20).length, 45);
    pb_world_destroy(world);
}

Test(hybrid, squeezes_between_corners_at_any_angle) {
    for (int i = 0; i < 9; i++) {
        double shift = 0.1 + 0.23 * i;
        pb_world_shape rocks[] = {{WORLD_BOX(-1, -1, 10, 10), 4, NULL},
                                  {WORLD_BOX(10 + shift, 11, 21, 21), 4, NULL}};
        pb_world *world = planned_world(&(pb_world_plan){
            sizeof(pb_world_plan), {0, 0, 0}, {20, 20, 0}, true, NULL, 0, NULL, 0, rocks, 2});
        double fit = hypot(shift, 1) / 2;
        cr_expect_eq(route_once(world, fit * 0.9999, 12, 2, 2, 12).outcome, PB_FOUND, "%g", shift);
        cr_expect_eq(route_once(world, fit * 1.0001, 12, 2, 2, 12).outcome, PB_NO_PATH, "%g",
                     shift);
        pb_world_destroy(world);
    }
}

Test(hybrid, names_the_first_fault_of_a_query) {
    pb_world *world = hall(45, 20);
    cr_expect_eq(route_once(world, 0, 10, 5, 46, 5).outcome, PB_OUT_OF_BOUNDS);
    cr_expect_eq(route_once(world, 0, 10, 5, 10, 6).outcome, PB_START_BLOCKED);
    cr_expect_eq(route_once(world, 1, 5, 5, 10.5, 6).outcome, PB_GOAL_BLOCKED);
    cr_expect_eq(route_once(world, 0, 10, 20, 15, 5).outcome, PB_FOUND);
    cr_expect_eq(route_once(world, 0, 15, 5, 20, 20).outcome, PB_FOUND);
    pb_route stay = route_once(world, 0, 5, 5, 5, 5);
    cr_expect(stay.outcome == PB_FOUND && stay.length == 0 && stay.points == 1);
    pb_world_destroy(world);
}

Test(hybrid, an_agent_of_no_radius_may_stand_on_the_bounds) {
    pb_world *world = hall(45, 20);
    pb_router *router = make_router(engine, world, 0, true);
    pb_route_query query = {{0, -5, 0}, {45, 45, 0}};
    pb_route route;
    cr_assert_eq(pb_route_one(router, &query, &route, NULL), PB_OK);
    cr_assert(route.outcome == PB_FOUND && route.points == 4);
    cr_expect_float_eq(route.length, hypot(10, 24) + hypot(10, 2) + hypot(25, 24), 1e-3);
    cr_expect_arr_eq(pb_router_path(router, 0), &query.from, sizeof(pb_point));
    cr_expect_arr_eq(pb_router_path(router, 0) + 3, &query.to, sizeof(pb_point));
    cr_expect_eq(route_once(world, 0.1, 0, -5, 5, 5).outcome, PB_START_BLOCKED);
    pb_router_destroy(router);
    pb_world_destroy(world);
}

Test(hybrid, a_huge_world_costs_no_more_nodes) {
    pb_world *world = hall(1e9, 20);
    pb_route out = route_once(world, 0.5, 15, 5, 9e8, 8e8),
             shut = route_once(world, 2, 9e8, 8e8, 15, 5);
    cr_expect(out.outcome == PB_FOUND && out.nodes < 50);
    cr_expect(shut.outcome == PB_NO_PATH && shut.nodes < 50);
    pb_world_destroy(world);
}

Test(hybrid, a_goal_that_is_walled_in_ends_the_search_early) {
    pb_world *world = generated_world(PB_WORLD_VILLAGE, 1, 1000000, 1000000, 2000);
    const pb_world_shape *room = pb_world_get_plan(world)->areas;
    pb_point goal = {0};
    for (size_t i = 0; i < room->corner_count; i++) {
        goal.x += room->corners[i].x / (double)room->corner_count;
        goal.y += room->corners[i].y / (double)room->corner_count;
    }
    cr_expect_eq(route_once(world, 1.4, 5, 5, goal.x, goal.y).outcome, PB_FOUND);
    pb_route route = route_once(world, 1.6, 5, 5, goal.x, goal.y);
    cr_expect_eq(route.outcome, PB_NO_PATH);
    cr_expect_lt(route.nodes, pb_world_wall_count(world) / 10);
    pb_world_destroy(world);
}

Test(hybrid, answers_depend_on_neither_threads_nor_earlier_queries) {
    enum { COUNT = 100 };
    pb_world *world = generated_world(PB_WORLD_VILLAGE, 3, 150, 150, 0);
    pb_route_query queries[COUNT];
    pb_route routes[COUNT], alone;
    uint64_t dice = 1;
    for (size_t i = 0; i < COUNT; i++) {
        queries[i].from = walkable_point(world, 0.5, &dice);
        queries[i].to = walkable_point(world, 0.5, &dice);
    }
    pb_engine *team = make_engine(3, PB_ISA_AUTO);
    pb_router *router = make_router(team, world, 0.5, true);
    cr_assert_eq(pb_route_batch(router, queries, COUNT, routes, NULL), PB_OK);
    for (size_t i = 0; i < COUNT; i++) {
        pb_router *fresh = make_router(engine, world, 0.5, true);
        pb_route_trace trace = {.size = sizeof trace};
        cr_assert_eq(pb_route_traced(fresh, &queries[i], &alone, &trace, NULL), PB_OK);
        cr_assert(alone.outcome == PB_FOUND && alone.points == routes[i].points);
        cr_assert(alone.nodes == routes[i].nodes && alone.length == routes[i].length);
        cr_assert_eq(trace.open_count + trace.closed_count, alone.nodes);
        cr_assert_arr_eq(pb_router_path(fresh, 0), pb_router_path(router, i),
                         alone.points * sizeof(pb_point));
        pb_router_destroy(fresh);
    }
    pb_router_destroy(router);
    pb_engine_destroy(team);
    pb_world_destroy(world);
}
