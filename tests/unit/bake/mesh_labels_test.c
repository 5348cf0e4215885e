/* Exact tables of meshes, and links and area costs in them and in searches. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/mesh_bake.h>
#include <pathbake/mesh_build.h>
#include <pathbake/route.h>
#include <stdlib.h>

#include "runtime/mesh/table.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_mesh.h"

typedef struct both_ways {
    pb_engine *engine;
    pb_mesh *mesh;
    void *bytes;
    size_t size;
    pb_mesh_table table;
    pb_router *search, *tabled;
} both_ways;

/* Takes over the mesh. */
static void start(both_ways *made, pb_mesh *mesh, double radius, unsigned threads) {
    *made = (both_ways){.engine = make_engine(threads, PB_ISA_AUTO), .mesh = mesh};
    pb_mesh_bake_options baking = {.size = sizeof baking, .radius = radius};
    pb_router_options options;
    pb_router_options_default(&options, sizeof options);
    options.radius = radius;
    options.snap = radius > 0 ? 1 : -1;
    pb_error error;
    cr_assert(
        !pb_router_from_mesh(made->engine, mesh, &options, &made->search, &error) &&
            !pb_mesh_bake_memory(made->engine, mesh, &baking, &made->bytes, &made->size, NULL,
                                 &error) &&
            !pb_mesh_table_open_memory(&made->table, made->bytes, made->size, 0, &error) &&
            !pb_router_from_mesh_table(made->engine, &made->table, &options, &made->tabled, &error),
        "%s", error.message);
}

static void finish(both_ways *made) {
    pb_router_destroy(made->search);
    pb_router_destroy(made->tabled);
    pb_bake_free(made->bytes);
    pb_mesh_destroy(made->mesh);
    pb_engine_destroy(made->engine);
}

/* The path's length as seen from above, with the cost of each link that it says it takes. */
static double plan_cost(const both_ways *made, pb_router *router, pb_point from, pb_point to) {
    pb_route route;
    if (pb_route_one(router, &(pb_route_query){from, to}, &route, NULL) != PB_OK)
        return NAN;
    const pb_point *path = pb_router_path(router, 0);
    double sum = route.outcome == PB_FOUND ? 0 : INFINITY, in_space = sum;
    for (uint32_t i = 1; i < route.points; i++) {
        pb_point a = path[i - 1], b = path[i];
        uint32_t link = pb_router_link_between(router, a, b);
        double plan = hypot(a.x - b.x, a.y - b.y);
        sum += link == PB_NO_LINK ? plan : pb_mesh_links(made->mesh)[link].cost;
        in_space +=
            link == PB_NO_LINK ? hypot(plan, a.z - b.z) : pb_mesh_links(made->mesh)[link].cost;
    }
    return in_space == route.length || fabs(in_space - route.length) < 1e-7 ? sum : NAN;
}

static bool is_near(double cost, double expected) {
    return cost == expected || fabs(cost - expected) <= 1e-6 * expected + 1e-7;
}

static uint64_t wrong_pairs(const both_ways *made, uint64_t samples) {
    pb_verify_options options = {sizeof options, samples, 0};
    pb_verify_report report = {.size = sizeof report};
    cr_assert_eq(pb_mesh_table_verify(made->engine, &made->table, &options, &report, NULL), PB_OK);
    return report.wrong;
}

/* Copies a mesh with what `extra` has of vertices, costs and links. */
static pb_mesh *remade(const pb_mesh *mesh, pb_mesh_source extra) {
    pb_mesh_info info = mesh_info_of(mesh);
    uint32_t *sizes = calloc(info.faces, sizeof *sizes);
    for (uint32_t face = 0; face < info.faces; face++)
        sizes[face] = pb_mesh_face(mesh, face).corner_count;
    extra.size = sizeof extra;
    extra.up = info.up;
    extra.vertex_count = info.vertices;
    extra.face_count = info.faces;
    extra.vertices = extra.vertices ? extra.vertices : pb_mesh_vertices(mesh);
    extra.corners = pb_mesh_face(mesh, 0).vertices;
    extra.neighbours = pb_mesh_face(mesh, 0).neighbours;
    extra.face_sizes = sizes;
    pb_mesh *made;
    pb_error error;
    cr_assert_eq(pb_mesh_create(&extra, &made, &error), PB_OK, "%s", error.message);
    free(sizes);
    return made;
}

/* Turned, so that points in a line are so no longer, and for some seeds moved far away. */
static pb_point moved(pb_point at, uint64_t seed) {
    double far = seed % 3 == 2 ? 5e6 : 0;
    return seed % 3 ? (pb_point){far + 0.8 * at.x - 0.6 * at.y, far + 0.6 * at.x + 0.8 * at.y, at.z}
                    : at;
}

static pb_mesh *moved_mesh(const pb_mesh *mesh, uint64_t seed) {
    uint32_t count = mesh_info_of(mesh).vertices;
    pb_point *vertices = calloc(count, sizeof *vertices);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = moved(pb_mesh_vertices(mesh)[i], seed);
    pb_mesh *made = remade(mesh, (pb_mesh_source){.vertices = vertices});
    free(vertices);
    return made;
}

enum { SEEDS = 48, SPOTS = 24 };

Test(mesh_labels, paths_are_as_short_as_the_search_finds) {
    unsigned found = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        pb_mesh *mesh = sample_mesh(seed, 10, seed / 8 % 2 ? PB_UP_Z : PB_UP_FLAT);
        both_ways made;
        start(&made, moved_mesh(mesh, seed), seed % 5 == 4 ? 0.1 : 0, 1);
        pb_point spots[SPOTS];
        for (uint64_t dice = seed, i = 0; i < SPOTS; i++)
            spots[i] = moved(sample_spot(&dice, mesh).point, seed);
        for (unsigned pair = 0; pair < SPOTS * SPOTS; pair++) {
            pb_point from = spots[pair / SPOTS], to = spots[pair % SPOTS];
            double expected = plan_cost(&made, made.search, from, to);
            double cost = plan_cost(&made, made.tabled, from, to);
            if (!is_near(cost, expected))
                cr_assert_fail("seed %u, from %.17g,%.17g to %.17g,%.17g: %.12g for %.12g",
                               (unsigned)seed, from.x, from.y, to.x, to.y, cost, expected);
            found += isfinite(cost) != 0;
        }
        cr_assert_eq(wrong_pairs(&made, 2), 0, "seed %u", (unsigned)seed);
        finish(&made);
        pb_mesh_destroy(mesh);
    }
    cr_expect_gt(found, SEEDS * SPOTS * SPOTS / 2);
}

enum { LINKS = 6, ENDS = 2 * LINKS };

/* Floyd and Warshall's costs between spots, of which the first are the links' ends. */
static void cost_with_links(const both_ways *plain, const pb_point *spots,
                            const pb_mesh_link *links, double costs[SPOTS][SPOTS]) {
    for (unsigned i = 0; i < SPOTS; i++)
        for (unsigned j = 0; j < SPOTS; j++)
            costs[i][j] = plan_cost(plain, plain->search, spots[i], spots[j]);
    for (unsigned i = 0; i < ENDS; i += 2)
        costs[i][i + 1] = fmin(costs[i][i + 1], links[i / 2].cost);
    for (unsigned via = 0; via < ENDS; via++)
        for (unsigned i = 0; i < SPOTS; i++)
            for (unsigned j = 0; j < SPOTS; j++)
                costs[i][j] = fmin(costs[i][j], costs[i][via] + costs[via][j]);
}

Test(mesh_labels, links_are_taken_one_way_where_they_pay) {
    unsigned shortened = 0;
    for (uint64_t seed = 0; seed < SEEDS / 2; seed++) {
        both_ways plain, made;
        start(&plain, sample_mesh(seed, 8, seed / 8 % 2 ? PB_UP_Z : PB_UP_FLAT), 0, 1);
        pb_point spots[SPOTS];
        pb_mesh_link links[LINKS];
        uint64_t dice = seed;
        for (unsigned i = 0; i < SPOTS; i++)
            spots[i] = i == 2 ? spots[1] : sample_spot(&dice, plain.mesh).point;
        for (size_t i = 0; i < LINKS; i++)
            links[i] = (pb_mesh_link){spots[2 * i], spots[2 * i + 1], random_below(&dice, 6)};
        start(&made, remade(plain.mesh, (pb_mesh_source){.links = links, .link_count = LINKS}), 0,
              1);
        double costs[SPOTS][SPOTS];
        cost_with_links(&plain, spots, links, costs);
        for (unsigned pair = 0; pair < 2 * SPOTS * SPOTS; pair++) {
            unsigned i = pair / 2 / SPOTS, j = pair / 2 % SPOTS;
            double cost =
                plan_cost(&made, pair % 2 ? made.tabled : made.search, spots[i], spots[j]);
            if (!is_near(cost, costs[i][j]))
                cr_assert_fail("seed %u, pair %u: %.12g for %.12g", (unsigned)seed, pair, cost,
                               costs[i][j]);
            shortened += cost < costs[j][i] - 0.1;
        }
        cr_assert_eq(wrong_pairs(&made, 2), 0, "seed %u", (unsigned)seed);
        finish(&made);
        finish(&plain);
    }
    cr_expect_gt(shortened, 1000);
}

static pb_mesh *grid_mesh(uint32_t side, const double *costs, double radius) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_mesh_build_options options = {sizeof options, radius, 3};
    pb_map *map;
    pb_mesh *mesh;
    cr_assert(!pb_map_from_costs(side, side, costs, NULL, &map, NULL) &&
              !pb_mesh_from_grid(engine, map, &options, &mesh, NULL));
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return mesh;
}

static double cost_of(pb_router *router, pb_point from, pb_point to) {
    pb_route route;
    return pb_route_one(router, &(pb_route_query){from, to}, &route, NULL) ? NAN : route.length;
}

Test(mesh_labels, paths_refract_between_area_costs) {
    enum { SIDE = 20 };
    double costs[SIDE * SIDE];
    for (unsigned cell = 0; cell < SIDE * SIDE; cell++)
        costs[cell] = cell % SIDE < 10 ? 1 : 3;
    for (unsigned radius = 0; radius < 2; radius++) {
        both_ways made;
        start(&made, grid_mesh(SIDE, costs, 0), radius, 1);
        for (uint64_t dice = 0, query = 0; query < 50; query++) {
            pb_point a = {2 + random_below(&dice, 7), 2 + random_below(&dice, 16), 0};
            pb_point b = {12 + random_below(&dice, 7), 2 + random_below(&dice, 16), 0};
            double best = INFINITY;
            for (int y = 0; y < 2000; y++)
                best = fmin(best, hypot(10 - a.x, y / 100.0 - a.y) +
                                      3 * hypot(10 - b.x, y / 100.0 - b.y));
            double searched = cost_of(made.search, a, b);
            cr_assert(searched > best * 0.9999 && searched < best * 1.005, "%g for %g", searched,
                      best);
            cr_assert(is_near(cost_of(made.tabled, b, a), searched));
        }
        /* Out to the border at the critical angle, along its cheap side, and in again. */
        cr_expect_float_eq(cost_of(made.tabled, (pb_point){11, 2, 0}, (pb_point){11, 18, 0}),
                           16 + 2 * sqrt(8), 0.1);
        cr_expect_eq(wrong_pairs(&made, PB_VERIFY_ALL), 0);
        finish(&made);
    }
}

static void compare_random_pairs(const both_ways *made, uint32_t side, unsigned count) {
    for (uint64_t dice = 0; count > 0; count--) {
        double at[4];
        for (unsigned i = 0; i < 4; i++)
            at[i] = random_below(&dice, 4 * side) / 4.0;
        pb_point a = {at[0], at[1], 0}, b = {at[2], at[3], 0};
        if (!is_near(cost_of(made->tabled, a, b), cost_of(made->search, a, b)))
            cr_assert_fail("from %g,%g to %g,%g", a.x, a.y, b.x, b.y);
    }
}

/* Among so many corners, a query's hubs overflow their hash table. */
Test(mesh_labels, a_field_of_pillars_is_exact) {
    enum { SIDE = 110 };
    static double costs[SIDE * SIDE];
    uint64_t dice = 0;
    for (unsigned cell = 0; cell < SIDE * SIDE; cell++)
        costs[cell] = !random_chance(&dice, 2) && (cell % SIDE != 90 || cell < 20 * SIDE);
    both_ways made;
    start(&made, grid_mesh(SIDE, costs, 0), 0, 2);
    /* As in a larger mesh, no hub has a slot of its own. */
    const pb_mesh_labels *labels = &pb_baked_mesh_of(&made.table)->moves.labels;
    for (size_t entry = 0; entry < labels->entry_count; entry++) {
        uint8_t *hub = (uint8_t *)labels->hubs + entry * PB_LABEL_ENTRY_BYTES;
        pb_put32(hub, pb_get32(hub) + 100000);
    }
    compare_random_pairs(&made, SIDE, 200);
    finish(&made);
}

/* Discs in cells have staircases of every slope, with notches between their corners. */
Test(mesh_labels, staircases_are_exact_and_the_same_on_any_threads) {
    enum { SIDE = 40 };
    for (uint64_t seed = 0; seed < 6; seed++) {
        double costs[SIDE * SIDE];
        for (unsigned cell = 0; cell < SIDE * SIDE; cell++) {
            costs[cell] = 1;
            for (uint64_t dice = seed, disc = 0, row = cell / SIDE; disc < 5; disc++) {
                double x = random_below(&dice, SIDE) + 0.3, y = random_below(&dice, SIDE) + 0.1;
                costs[cell] *= hypot(cell % SIDE - x, (double)row - y) > 3 + random_below(&dice, 7);
            }
        }
        both_ways made, single;
        start(&made, grid_mesh(SIDE, costs, 0), 0, 3);
        start(&single, grid_mesh(SIDE, costs, 0), 0, 1);
        cr_assert(made.size == single.size && memcmp(made.bytes, single.bytes, made.size) == 0);
        compare_random_pairs(&made, SIDE, 2000);
        cr_assert_eq(wrong_pairs(&made, 32), 0);
        finish(&single);
        finish(&made);
    }
}

static pb_mesh *mesh_with_everything(uint64_t seed) {
    pb_mesh *plain = sample_mesh(seed, 3, seed % 2 ? PB_UP_Z : PB_UP_FLAT);
    double costs[18];
    for (unsigned face = 0; face < 18; face++)
        costs[face] = face == 0 ? 2 : 1;
    pb_mesh_link link = {sample_spot(&seed, plain).point, sample_spot(&seed, plain).point, 0.1};
    pb_mesh *mesh =
        remade(plain, (pb_mesh_source){.face_costs = costs, .links = &link, .link_count = 1});
    pb_mesh_destroy(plain);
    return mesh;
}

/* Under ASan this also shows that no query reads out of bounds. */
Test(mesh_labels, damage_is_refused_or_else_harmless) {
    unsigned noticed = 0;
    for (uint64_t seed = 2; seed < 6; seed++) {
        both_ways made;
        start(&made, seed < 4 ? mesh_with_everything(seed) : sample_mesh(seed, 4, PB_UP_Z),
              seed == 5 ? 0.1 : 0, 1);
        uint64_t dice = seed;
        pb_point places[4], points[4];
        for (size_t i = 0; i < 4; i++)
            places[i] = sample_spot(&dice, made.mesh).point;
        for (unsigned trial = 0; trial < 3000; trial++) {
            uint8_t *at = (uint8_t *)made.bytes + random_below(&dice, (uint32_t)made.size);
            uint8_t flip = (uint8_t)(1 << random_below(&dice, 8));
            pb_mesh_table table;
            *at ^= flip;
            if (pb_mesh_table_open_memory(&table, made.bytes, made.size, 0, NULL) == PB_OK)
                cr_assert_fail("damage at %td passed", at - (uint8_t *)made.bytes);
            pb_mesh_table_open_memory(&table, made.bytes, made.size, PB_TABLE_UNCHECKED, NULL);
            for (uint32_t i = 0; i < 4; i++) {
                noticed +=
                    pb_mesh_table_path(&table, places[i], places[3 - i], 2, points, 4).outcome ==
                    PB_BAD_TABLE;
                noticed += pb_mesh_table_corridor(&table, i, 7, NULL, 0).outcome == PB_BAD_TABLE;
            }
            *at ^= flip;
        }
        finish(&made);
    }
    cr_expect_gt(noticed, 0);
}

Test(mesh_labels, verifying_finds_a_wrong_label_or_wedge) {
    for (int wedges = 0; wedges < 2; wedges++) {
        both_ways made;
        start(&made, drawn_mesh(".....\n.#.#.\n.....\n.#.#.\n.....\n"), 0, 1);
        cr_assert_eq(wrong_pairs(&made, PB_VERIFY_ALL), 0);
        const pb_baked_mesh *baked = pb_baked_mesh_of(&made.table);
        for (size_t i = 0; i < 40; i++)
            if (wedges)
                memset((uint8_t *)baked->sight.wedges + i * PB_WEDGE_BYTES + 4, 0xff, 8);
            else
                memset((uint8_t *)baked->moves.labels.hubs + i * PB_LABEL_ENTRY_BYTES + 4, 0, 4);
        cr_expect_gt(wrong_pairs(&made, PB_VERIFY_ALL), 0);
        finish(&made);
    }
}

/* tests/tables/README.md shows the mesh. */
Test(mesh_labels, opens_a_version_1_file) {
    pb_mesh_table table;
    pb_point path[8];
    cr_assert_eq(
        pb_mesh_table_open(&table, PB_SOURCE_DIR "/tests/tables/v1-mesh-labels.pbt", 0, NULL),
        PB_OK);
    pb_answer answer =
        pb_mesh_table_path(&table, (pb_point){1, 0, 1}, (pb_point){13, 2, 1}, -1, path, 8);
    cr_assert_eq(answer.length, 4);
    cr_expect_float_eq(answer.cost, 2 + 5 + 2 * 3, 1e-9);
    cr_expect_eq(pb_mesh_table_link_between(&table, path[0], path[1]), PB_NO_LINK);
    cr_expect_eq(pb_mesh_table_link_between(&table, path[1], path[2]), 0);
    cr_expect_eq(pb_mesh_table_path(&table, path[3], path[0], -1, NULL, 0).outcome, PB_NO_PATH);
    pb_mesh_table_close(&table);
}
