/* Paths on meshes, by search and from tables, against the oracle. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/mesh_bake.h>
#include <pathbake/route.h>
#include <stdlib.h>

#include "support/baked.h"
#include "support/random.h"
#include "support/sample_mesh.h"

enum { BY_SEARCH, BY_LABELS, BY_MOVES, METHODS };
enum { SEEDS = 32 };

/* A mesh with a router of each method. */
typedef struct routed {
    pb_engine *engine;
    pb_mesh *mesh;
    void *bytes[METHODS];
    pb_mesh_table tables[METHODS];
    pb_router *routers[METHODS];
} routed;

static pb_router_options options_for(double radius) {
    pb_router_options options;
    pb_router_options_default(&options, sizeof options);
    options.radius = radius;
    options.paths = true;
    return options;
}

/* Takes over the mesh. */
static void start(routed *made, pb_mesh *mesh, pb_router_options options, unsigned threads) {
    *made = (routed){.engine = make_engine(threads, PB_ISA_AUTO), .mesh = mesh};
    pb_error error;
    cr_assert(!pb_router_from_mesh(made->engine, mesh, &options, made->routers, &error), "%s",
              error.message);
    for (unsigned method = BY_LABELS; method < METHODS; method++) {
        pb_mesh_bake_options baking = {.size = sizeof baking,
                                       .radius = options.radius,
                                       .method =
                                           method == BY_MOVES ? PB_TABLE_MOVES : PB_TABLE_AUTO};
        size_t size;
        cr_assert(!pb_mesh_bake_memory(made->engine, mesh, &baking, &made->bytes[method], &size,
                                       NULL, &error) &&
                      !pb_mesh_table_open_memory(&made->tables[method], made->bytes[method], size,
                                                 0, &error) &&
                      !pb_router_from_mesh_table(made->engine, &made->tables[method], &options,
                                                 &made->routers[method], &error),
                  "%s", error.message);
    }
}

static void finish(routed *made) {
    for (unsigned method = 0; method < METHODS; method++) {
        pb_router_destroy(made->routers[method]);
        pb_bake_free(made->bytes[method]);
    }
    pb_mesh_destroy(made->mesh);
    pb_engine_destroy(made->engine);
}

static pb_route route_of(const routed *made, unsigned method, pb_point from, pb_point to) {
    pb_route route;
    if (pb_route_one(made->routers[method], &(pb_route_query){from, to}, &route, NULL) != PB_OK)
        cr_assert_fail("the query failed");
    return route;
}

static double length_of(const pb_point *path, size_t count, bool with_heights) {
    double sum = 0;
    for (size_t i = 1; i < count; i++) {
        pb_point a = path[i - 1], b = path[i];
        sum += hypot(hypot(a.x - b.x, a.y - b.y), with_heights ? a.z - b.z : 0);
    }
    return sum;
}

/* Returns the length as seen from above. */
static double check_route(const routed *made, unsigned method, mesh_spot from, mesh_spot to,
                          uint64_t seed) {
    pb_route route = route_of(made, method, from.point, to.point);
    const pb_point *path = pb_router_path(made->routers[method], 0);
    if (route.outcome != PB_FOUND)
        return route.outcome == PB_NO_PATH && !path && !route.points ? route.length : NAN;
    if (!path_is_on_mesh(made->mesh, from, to, path, route.points) ||
        fabs(length_of(path, route.points, true) - route.length) > 1e-9)
        cr_assert_fail("seed %u, method %u: bad path from %.17g,%.17g to %.17g,%.17g",
                       (unsigned)seed, method, from.point.x, from.point.y, to.point.x, to.point.y);
    return length_of(path, route.points, false);
}

Test(mesh_route, search_and_labels_are_shortest_and_moves_are_close) {
    double excess = 0, paths = 0, unreachable = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        routed made;
        start(&made, sample_mesh(seed, 7, seed / 8 % 2 ? PB_UP_Z : PB_UP_FLAT), options_for(0), 1);
        for (uint64_t dice = seed, query = 0; query < 20; query++) {
            mesh_spot from = sample_spot(&dice, made.mesh), to = sample_spot(&dice, made.mesh);
            double best = true_mesh_distance(made.mesh, from, to);
            double searched = check_route(&made, BY_SEARCH, from, to, seed);
            double labelled = check_route(&made, BY_LABELS, from, to, seed);
            cr_assert(labelled == best || fabs(labelled - best) <= 1e-6 * best + 1e-9);
            double tabled = check_route(&made, BY_MOVES, from, to, seed);
            if (!(searched == best || fabs(searched - best) < 1e-7) || !(tabled >= best - 1e-7) ||
                isinf(tabled) != isinf(best))
                cr_assert_fail("seed %u, query %u: %.12g and %.12g, for %.12g", (unsigned)seed,
                               (unsigned)query, searched, tabled, best);
            unreachable += isinf(best) != 0;
            paths += isfinite(best) && best > 0;
            excess += isfinite(best) && best > 0 ? tabled / best - 1 : 0;
        }
        finish(&made);
    }
    cr_expect(paths > 300 && unreachable > 30);
    cr_expect_lt(excess / paths, 0.03);
}

Test(mesh_route, unsmoothed_paths_cross_the_middle_of_each_edge) {
    pb_router_options options = options_for(0);
    options.smooth = false;
    routed made;
    start(&made, sample_mesh(3, 6, PB_UP_Z), options, 1);
    for (uint64_t dice = 0, query = 0; query < 40; query++) {
        mesh_spot from = sample_spot(&dice, made.mesh), to = sample_spot(&dice, made.mesh);
        cr_assert(!isnan(check_route(&made, query % METHODS, from, to, query)));
    }
    finish(&made);
    start(&made, drawn_mesh("..\n"), options, 1);
    pb_route route = route_of(&made, BY_SEARCH, (pb_point){0.95, 0.1, 0}, (pb_point){1.05, 0.1, 0});
    const pb_point *path = pb_router_path(made.routers[BY_SEARCH], 0);
    cr_assert_eq(route.points, 3);
    cr_expect(path[1].x == 1 && path[1].y == 0.5);
    finish(&made);
}

Test(mesh_route, an_agent_keeps_its_radius_from_walls_and_little_more) {
    unsigned paths = 0, blocked = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        double radius = (double[]){0.05, 0.25, 0.5, 1e-5, 0.3}[seed % 5];
        routed made;
        pb_router_options options = options_for(radius);
        options.snap = 0;
        start(&made, sample_mesh(seed, 5, seed / 8 % 2 ? PB_UP_Z : PB_UP_FLAT), options, 1);
        for (uint64_t dice = seed, query = 0; query < 40; query++) {
            mesh_spot from = sample_spot(&dice, made.mesh), to = sample_spot(&dice, made.mesh);
            unsigned method = query % METHODS;
            double room = mesh_clearance(made.mesh, from.point, from.point);
            pb_route route = route_of(&made, method, from.point, to.point);
            const pb_point *path = pb_router_path(made.routers[method], 0);
            bool right = route.outcome == PB_START_BLOCKED ? room < 1.05 * radius + 1e-6
                                                           : room >= radius - 1e-8;
            for (uint32_t i = 1; i < route.points; i++)
                right &= mesh_clearance(made.mesh, path[i - 1], path[i]) >= radius - 1e-8;
            if (!right || (path && !path_is_on_mesh(made.mesh, from, to, path, route.points)))
                cr_assert_fail("seed %u, query %u: %s, with room of %g", (unsigned)seed,
                               (unsigned)query, pb_outcome_name(route.outcome), room);
            paths += path != NULL;
            blocked += route.outcome == PB_START_BLOCKED;
        }
        finish(&made);
    }
    cr_expect(paths > 100 && blocked > 100);
}

Test(mesh_route, an_agent_goes_round_a_gap_that_is_too_narrow) {
    static const struct {
        double radius, least, most;
    } cases[] = {{0.49, 4, 4}, {0.51, 8, 11}, {1.01, INFINITY, INFINITY}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        routed made;
        start(&made, drawn_mesh(".......\n.......\n.......\n#.###..\n.......\n.......\n.......\n"),
              options_for(cases[i].radius), 1);
        for (unsigned method = 0; method < METHODS; method++) {
            pb_route route =
                route_of(&made, method, (pb_point){1.5, 1.5, 0}, (pb_point){1.5, 5.5, 0});
            cr_expect_eq(route.outcome, isinf(cases[i].least) ? PB_NO_PATH : PB_FOUND);
            cr_expect(route.length >= cases[i].least - 1e-9 &&
                          route.length <= cases[i].most * (method == BY_MOVES ? 1.1 : 1 + 1e-9),
                      "%g for a radius of %g", route.length, cases[i].radius);
        }
        finish(&made);
    }
}

/* A lane between circles of radius 10 and 20 that rises by `rise` in each turn. */
static pb_mesh *spiral(uint32_t steps, uint32_t per_turn, double rise) {
    pb_point *vertices = calloc(2 * (size_t)steps + 2, sizeof *vertices);
    uint32_t *corners = calloc(6 * (size_t)steps, sizeof *corners);
    for (uint32_t i = 0; i < 2 * steps + 2; i++) {
        double turns = floor(i / 2.0) / per_turn, radius = i % 2 ? 20 : 10;
        vertices[i] = (pb_point){radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns),
                                 rise * turns};
    }
    for (uint32_t i = 0; i < 6 * steps; i++)
        corners[i] = i / 3 + i % 3;
    pb_mesh_source source = {.size = sizeof source,
                             .up = rise > 0 ? PB_UP_Z : PB_UP_FLAT,
                             .vertex_count = 2 * steps + 2,
                             .face_count = 2 * steps,
                             .vertices = vertices,
                             .corners = corners};
    pb_mesh *mesh;
    cr_assert_eq(pb_mesh_create(&source, &mesh, NULL), PB_OK);
    free(vertices);
    free(corners);
    return mesh;
}

Test(mesh_route, a_path_follows_a_chain_longer_than_the_funnel_keeps) {
    enum { PER_TURN = 1000, STEPS = 700 };
    routed made;
    start(&made, spiral(STEPS, PER_TURN, 0), options_for(0), 1);
    const pb_point *vertices = pb_mesh_vertices(made.mesh);
    for (size_t steps = 100; steps <= STEPS; steps += 75)
        for (unsigned way = 0; way < 2 * METHODS; way++) {
            pb_route route = route_of(&made, way / 2, vertices[way % 2 ? 0 : 2 * steps],
                                      vertices[way % 2 ? 2 * steps : 0]);
            cr_assert_eq(route.points, steps + 1);
            cr_assert_float_eq(route.length, (double)steps * 20 * sin(M_PI / PER_TURN), 1e-9);
        }
    finish(&made);
}

Test(mesh_route, floors_above_one_another_stay_apart) {
    for (unsigned radius = 0; radius < 2; radius++) {
        routed made;
        start(&made, spiral(60, 24, 4), options_for(radius), 1);
        pb_point low = {0, 15, 1.3}, high = {0, 15, 4.6}, between = {0, 15, 3};
        for (unsigned method = 0; method < METHODS; method++) {
            pb_route route = route_of(&made, method, low, high);
            const pb_point *path = pb_router_path(made.routers[method], 0);
            double around = 2 * M_PI * (10 + radius);
            cr_assert(route.length > around && route.length < around + 8, "%g", route.length);
            cr_expect(fabs(path[0].z - 1) < 0.01 && fabs(path[route.points - 1].z - 5) < 0.01);
            cr_expect_eq(route_of(&made, method, between, high).outcome, PB_START_BLOCKED);
            cr_expect_eq(route_of(&made, method, low, between).outcome, PB_GOAL_BLOCKED);
        }
        finish(&made);
    }
}

Test(mesh_route, a_place_snaps_to_the_nearest_point) {
    pb_router_options options = options_for(0);
    options.snap = 3;
    routed made;
    start(&made, sample_mesh(7, 9, PB_UP_FLAT), options, 1);
    uint64_t dice = 0;
    for (unsigned query = 0; query < 400; query++) {
        pb_point given = {random_below(&dice, 2000) / 100.0 - 5,
                          random_below(&dice, 2000) / 100.0 - 5, 0};
        double to_wall = mesh_clearance(made.mesh, given, given);
        pb_route route = route_of(&made, query % METHODS, given, given);
        const pb_point *at = pb_router_path(made.routers[query % METHODS], 0);
        double moved = at ? hypot(at->x - given.x, at->y - given.y) : INFINITY;
        cr_assert(at ? moved == 0 || (fabs(moved - to_wall) < 1e-9 && moved <= 3) : to_wall > 3);
        cr_assert(!at || (route.points == 1 && route.length == 0));
    }
    finish(&made);
}

Test(mesh_route, outcomes_come_in_their_order) {
    routed made;
    start(&made, drawn_mesh(".#.\n"), options_for(0), 1);
    const pb_point open = {0.5, 0.5, 9}, wall = {1.5, 0.5, 0}, island = {3, 1, 0},
                   off = {3.1, 0, 0};
    for (unsigned method = 0; method < METHODS; method++) {
        cr_expect_eq(route_of(&made, method, wall, off).outcome, PB_OUT_OF_BOUNDS);
        cr_expect_eq(route_of(&made, method, (pb_point){NAN, 0, 0}, open).outcome,
                     PB_OUT_OF_BOUNDS);
        cr_expect_eq(route_of(&made, method, wall, wall).outcome, PB_START_BLOCKED);
        cr_expect_eq(route_of(&made, method, open, wall).outcome, PB_GOAL_BLOCKED);
        cr_expect_eq(route_of(&made, method, open, island).outcome, PB_NO_PATH);
    }
    finish(&made);

    /* Nothing is left for this agent, and so there is no table. */
    made = (routed){.engine = make_engine(1, PB_ISA_AUTO), .mesh = drawn_mesh(".#.\n")};
    pb_router_options too_wide = options_for(5);
    cr_assert(!pb_router_from_mesh(made.engine, made.mesh, &too_wide, made.routers, NULL));
    cr_expect_eq(route_of(&made, 0, open, open).outcome, PB_START_BLOCKED);
    finish(&made);
}

Test(mesh_route, a_batch_on_any_threads_equals_its_queries_one_by_one) {
    enum { COUNT = 200 };
    routed single, several;
    start(&single, sample_mesh(3, 12, PB_UP_FLAT), options_for(0), 1);
    start(&several, sample_mesh(3, 12, PB_UP_FLAT), options_for(0), 3);
    pb_route_query queries[COUNT];
    pb_route routes[COUNT];
    for (uint64_t dice = 0, i = 0; i < COUNT; i++) {
        queries[i].from = sample_spot(&dice, single.mesh).point;
        queries[i].to = sample_spot(&dice, single.mesh).point;
    }
    for (unsigned method = 0; method < METHODS; method++) {
        cr_assert_eq(pb_route_batch(several.routers[method], queries, COUNT, routes, NULL), PB_OK);
        for (size_t i = COUNT; i-- > 0;) {
            pb_route route = route_of(&single, method, queries[i].from, queries[i].to);
            cr_assert_arr_eq(&route, &routes[i], sizeof route);
            if (route.points)
                cr_assert_arr_eq(pb_router_path(single.routers[method], 0),
                                 pb_router_path(several.routers[method], i),
                                 route.points * sizeof(pb_point));
        }
    }
    pb_engine_cancel(several.engine);
    cr_expect_eq(pb_route_batch(several.routers[0], queries, COUNT, routes, NULL),
                 PB_ERR_CANCELLED);
    cr_expect_null(pb_router_path(several.routers[0], 0));
    finish(&single);
    finish(&several);
}

Test(mesh_route, a_batch_keeps_to_the_memory_limit) {
    pb_mesh *mesh = drawn_mesh(".........\n.........\n########.\n.........\n");
    const pb_route_query query = {{0.5, 0.5, 0}, {0.5, 3.5, 0}};
    for (size_t limit = 1 << 10; limit <= 1 << 20; limit <<= 10) {
        pb_engine *engine = make_limited_engine(2, PB_ISA_AUTO, limit);
        pb_status expected = limit < 1 << 20 ? PB_ERR_MEMORY : PB_OK;
        pb_router *router;
        pb_route route;
        cr_assert_eq(pb_router_from_mesh(engine, mesh, NULL, &router, NULL), PB_OK);
        cr_expect_eq(pb_route_batch(router, &query, 1, &route, NULL), expected);
        cr_expect_eq(pb_route_one(router, &query, &route, NULL), expected);
        pb_router_destroy(router);
        pb_engine_destroy(engine);
    }
    pb_mesh_destroy(mesh);
}
