#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/path_repair.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "search/verifier.h"
#include "support/sample_edit.h"
#include "support/sample_map.h"

enum { SIDE = 20, MOST = 2 * SIDE * SIDE };

/* A random walk, which has loops and is far from the shortest. */
static uint32_t wander(const pb_map *map, uint64_t *random, pb_site *path) {
    uint32_t length = 1, wanted = 1 + pb_random_below(random, MOST);
    path[0] = pb_random_below(random, map->layout.sites);
    for (pb_arc moves[8]; length < wanted; length++) {
        size_t count = pb_map_moves(map, path[length - 1], moves, 8);
        if (!count)
            break;
        path[length] = moves[pb_random_below(random, count < 8 ? (uint32_t)count : 8)].to;
    }
    return length;
}

static bool check_repair(const pb_map *map, pb_repairer *repairer, const pb_repair_request *request,
                         const char *name) {
    pb_site from = request->path[0], to = request->path[request->length - 1];
    pb_repair_result result = {.size = sizeof result};
    pb_verifier *verifier;
    cr_assert(pb_repair_path(repairer, request, &result, NULL) == PB_OK &&
              pb_verifier_create(map, &verifier, NULL) == PB_OK);
    pb_weight weights[MOST], sum = 0;
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    pb_verifier_flood(verifier, from, false, weights, scratch);
    bool right = (result.answer.outcome == PB_FOUND) == (weights[to] < PB_WEIGHT_FAR);
    bool seen[MOST] = {0};
    for (uint32_t i = 0; i < result.answer.length; i++) {
        right &= !seen[result.path[i]];
        seen[result.path[i]] = true;
        sum += i ? pb_verifier_step(verifier, result.path[i - 1], result.path[i]) : 0;
    }
    if (result.answer.outcome == PB_FOUND)
        right &= result.answer.cost == (double)sum / map->scale &&
                 pb_verifier_check_path(verifier, from, to, result.path, result.answer.length,
                                        sum) == PB_PATH_RIGHT;
    cr_assert(right, "%s", name);
    free(scratch);
    pb_verifier_destroy(verifier);
    return result.stretches > 0;
}

Test(path_repair, gives_a_legal_path_without_loops_whenever_there_is_one) {
    unsigned repaired = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        sample_map *sample = sample_map_random(seed, SIDE);
        uint64_t random = seed;
        pb_site path[MOST];
        pb_edit edits[MAX_SAMPLE_EDITS];
        double field[MOST];
        for (size_t i = 0; i < MOST; i++)
            field[i] = pb_random_below(&random, 8) ? 0 : seed % 8 ? 1 : INFINITY;
        pb_repair_request request;
        pb_repair_request_default(&request, sizeof request);
        request.path = path;
        request.length = wander(sample->map, &random, path);
        request.edits = edits;
        request.edit_count = sample_edits(sample->map, &random, edits);
        request.field = seed % 4 ? NULL : field;
        pb_map *edited;
        pb_repairer *repairer;
        cr_assert_eq(pb_repairer_create(sample->map, &repairer, NULL), PB_OK);
        if (pb_map_edit(sample->map, edits, request.edit_count, &edited, NULL) == PB_OK) {
            cr_assert_eq(pb_repairer_update(repairer, edited, NULL), PB_OK);
            repaired += check_repair(edited, repairer, &request, sample->description);
            request.edit_count = 0;
            repaired += check_repair(edited, repairer, &request, sample->description);
        }
        pb_repairer_destroy(repairer);
        pb_map_destroy(edited);
        sample_map_destroy(sample);
    }
    cr_expect_gt(repaired, 500);
}

enum { WIDTH = 200, HEIGHT = 41, ROW = 20 * WIDTH };

typedef struct plain {
    double costs[WIDTH * HEIGHT], field[WIDTH * HEIGHT];
    pb_site path[WIDTH];
    pb_repair_request request;
    pb_repair_result result;
    pb_map *map;
    pb_repairer *repairer;
} plain;

static plain world;

/* A path along the middle row. */
static void lay_plain(void) {
    for (pb_site site = 0; site < WIDTH * HEIGHT; site++)
        world.costs[site] = 1;
    for (pb_site x = 0; x < WIDTH; x++)
        world.path[x] = ROW + x;
    pb_repair_request_default(&world.request, sizeof world.request);
    world.request.path = world.path;
    world.request.length = WIDTH;
    world.result.size = sizeof world.result;
}

static void clear_plain(void) {
    pb_repairer_destroy(world.repairer);
    pb_map_destroy(world.map);
}

static void repair_plain(void) {
    pb_map_destroy(world.map);
    cr_assert_eq(pb_map_from_costs(WIDTH, HEIGHT, world.costs, NULL, &world.map, NULL), PB_OK);
    cr_assert_eq(world.repairer ? pb_repairer_update(world.repairer, world.map, NULL)
                                : pb_repairer_create(world.map, &world.repairer, NULL),
                 PB_OK);
    cr_assert_eq(pb_repair_path(world.repairer, &world.request, &world.result, NULL), PB_OK);
}

TestSuite(plain_repair, .init = lay_plain, .fini = clear_plain);

Test(plain_repair, small_breaks_leave_the_rest_as_it_was) {
    repair_plain();
    cr_expect(world.result.expansions == 0 && world.result.answer.cost == WIDTH - 1);
    world.costs[ROW + 50] = world.costs[ROW + 150] = 0;
    repair_plain();
    cr_assert(world.result.stretches == 2 && world.result.answer.length == WIDTH);
    cr_expect_lt(world.result.expansions, 40);
    for (int x = 0; x < WIDTH; x++)
        cr_expect(abs(x % 100 - 50) < 3 || world.result.path[x] == world.path[x], "%d", x);
}

Test(plain_repair, widens_round_a_wall_and_comes_back_through_a_new_door) {
    for (pb_site y = 1; y < HEIGHT; y++)
        world.costs[y * WIDTH + 100] = 0;
    world.request.max_expansions = 50;
    repair_plain();
    cr_expect(world.result.answer.outcome == PB_OVER_BUDGET && world.result.expansions == 50);
    world.request.max_expansions = 0;
    repair_plain();
    double round_the_wall = world.result.answer.cost;
    cr_assert(round_the_wall > 215 && round_the_wall < 220, "%g", round_the_wall);

    world.costs[ROW + 100] = 1;
    world.request.path = world.result.path;
    world.request.length = world.result.answer.length;
    world.request.edits = &(pb_edit){ROW + 100, 0, 1};
    world.request.edit_count = 1;
    repair_plain();
    cr_expect_lt(world.result.answer.cost, round_the_wall - 10);
}

Test(plain_repair, enters_a_repulsor_only_if_it_must) {
    world.request.field = world.field;
    for (pb_site y = 3; y < HEIGHT; y++)
        world.field[y * WIDTH + 100] = 0.1;
    repair_plain();
    for (uint32_t i = 0; i < world.result.answer.length; i++)
        cr_assert_eq(world.field[world.result.path[i]], 0);
    cr_expect(world.result.answer.outcome == PB_FOUND && world.result.repelling == 0);
    world.field[100] = world.field[WIDTH + 100] = world.field[2 * WIDTH + 100] = 1;
    world.field[ROW + WIDTH - 1] = 1;
    repair_plain();
    cr_expect(world.result.answer.cost == WIDTH - 1 && world.result.repelling == 1);
}

Test(plain_repair, bad_values_are_named) {
    repair_plain();
    pb_error error;
    world.path[7] = 99999;
    cr_expect_eq(pb_repair_path(world.repairer, &world.request, &world.result, &error),
                 PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "site 99999 at index 7"));
    world.request.threshold = -2;
    cr_expect_eq(pb_repair_path(world.repairer, &world.request, &world.result, &error),
                 PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "threshold is -2"));
}
