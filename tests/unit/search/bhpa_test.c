/* The boundary hierarchy against the verifier, in every shape, and through edits. */
#include <criterion/criterion.h>
#include <string.h>

#include "search/bhpa/bhpa.h"
#include "support/baked.h"
#include "support/method_check.h"
#include "support/random.h"
#include "support/seeds.h"

/* Small enough that small maps have many levels, many tiles, or both. */
static const pb_bhpa_shape shapes[] = {
    {8, 16, 1024}, {8, 8, 16}, {8, 16, 32}, {16, 16, 16}, {8, 8, 8}, {16, 32, 64},
};
enum { SHAPES = sizeof shapes / sizeof *shapes };

typedef struct job {
    const pb_map *map;
    pb_bhpa_shape shape;
    void *shared;
    uint32_t rebuilt;
} job;

static pb_status prepare_task(pb_worker *worker, void *context) {
    job *j = context;
    return pb_bhpa_prepare_shaped(worker, j->map, j->shape, &j->shared);
}

static pb_status update_task(pb_worker *worker, void *context) {
    job *j = context;
    return pb_method_bhpa.update(worker, &j->shared, j->map, &j->rebuilt);
}

static void *prepare_shaped(pb_engine *engine, const pb_map *map, pb_bhpa_shape shape) {
    job j = {.map = map, .shape = shape};
    cr_assert_eq(pb_engine_run(engine, 0, prepare_task, &j, NULL), PB_OK);
    return j.shared;
}

static uint32_t update(pb_engine *engine, void **shared, const pb_map *edited) {
    job j = {.map = edited, .shared = *shared};
    cr_assert_eq(pb_engine_run(engine, 0, update_task, &j, NULL), PB_OK);
    *shared = j.shared;
    return j.rebuilt;
}

static pb_map *make_grid(uint32_t width, uint32_t height, const double *costs,
                         const pb_map_options *options) {
    pb_map *map;
    pb_error error;
    if (pb_map_from_costs(width, height, costs, options, &map, &error) != PB_OK)
        cr_assert_fail("%s", error.message);
    return map;
}

static bool is_same_result(const pb_search_result *a, const pb_search_result *b) {
    if (a->outcome != b->outcome || a->expansions != b->expansions)
        return false;
    return a->outcome != PB_FOUND || (a->weight == b->weight && a->length == b->length &&
                                      !memcmp(a->path, b->path, a->length * sizeof *a->path));
}

static void expect_same_results(const void *first, const void *second, const pb_map *map,
                                uint64_t seed) {
    const void *shared[2] = {first, second};
    void *states[2];
    for (unsigned i = 0; i < 2; i++)
        cr_assert_eq(pb_method_bhpa.new_state(shared[i], &states[i]), PB_OK);
    for (unsigned query = 0; query < 40; query++) {
        pb_site from = random_below(&seed, map->layout.sites);
        pb_site to = random_below(&seed, map->layout.sites);
        if (!pb_site_is_open(map, from) || !pb_site_is_open(map, to))
            continue;
        pb_search_request request = {from, &to, 1, true, 1, UINT64_MAX, NULL};
        pb_search_result results[2];
        if (pb_method_bhpa.search(shared[0], states[0], &request, &results[0]) != PB_OK ||
            pb_method_bhpa.search(shared[1], states[1], &request, &results[1]) != PB_OK ||
            !is_same_result(&results[0], &results[1]))
            cr_assert_fail("the results from site %u to site %u differ", from, to);
    }
    for (unsigned i = 0; i < 2; i++)
        pb_method_bhpa.free_state(states[i]);
}

Test(bhpa, is_exact_on_every_kind_of_grid_and_refuses_graphs) {
    for (uint64_t seed = 0; seed < TRIED(120); seed++) {
        sample_map *sample = sample_map_random(seed, 40);
        if (check_method(&pb_method_bhpa, sample, seed, 16) != (sample->costs != NULL))
            cr_assert_fail("%s: wrongly refused or taken", sample->description);
        sample_map_destroy(sample);
    }
}

Test(bhpa, is_exact_in_every_shape) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (uint64_t seed = 1000; seed < 1000 + TRIED(300); seed++) {
        sample_map *sample = sample_map_random(seed, 60);
        if (sample->costs) {
            void *shared = prepare_shaped(engine, sample->map, shapes[seed / 3 % SHAPES]);
            check_prepared_method(&pb_method_bhpa, shared, sample->map, seed, 16,
                                  sample->description);
            pb_method_bhpa.release(shared);
        }
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
}

/* Long seams, where the first climb takes samples and the second relies on its bounds. */
Test(bhpa, is_exact_on_open_ground_with_obstacles) {
    enum { WIDTH = 170, HEIGHT = 140 };
    static double costs[WIDTH * HEIGHT];
    for (uint64_t seed = 0; seed < 6; seed++) {
        uint64_t random = seed;
        for (size_t i = 0; i < sizeof costs / sizeof *costs; i++)
            costs[i] = 1;
        for (unsigned patch = 0; patch < 50; patch++) {
            uint32_t left = random_below(&random, WIDTH - 24),
                     top = random_below(&random, HEIGHT - 24);
            uint32_t width = 1 + random_below(&random, 24), height = 1 + random_below(&random, 24);
            for (uint32_t i = 0; i < width * height; i++)
                costs[(top + i / width) * WIDTH + left + i % width] = patch % 3 ? 0 : 3;
        }
        pb_map_options options;
        pb_map_options_default(&options, sizeof options);
        options.rules.step_cost = seed % 2 ? PB_STEP_ENTER : options.rules.step_cost;
        options.rules.moves = seed == 4 ? PB_MOVES_4 : seed == 5 ? PB_MOVES_HEX_ODD_R : PB_MOVES_8;
        pb_map *map = make_grid(WIDTH, HEIGHT, costs, &options);
        void *shared = prepare_method(&pb_method_bhpa, map, 1);
        check_prepared_method(&pb_method_bhpa, shared, map, seed, 100, "open ground");
        pb_method_bhpa.release(shared);
        pb_map_destroy(map);
    }
}

Test(bhpa, an_update_equals_a_fresh_preparation) {
    static const double new_costs[] = {0.5, 1, 2, 3, 1.25, 1.0 / 3, 40000};
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (uint64_t seed = 2000; seed < 2000 + TRIED(120); seed++) {
        sample_map *sample = sample_map_random(seed, 48);
        uint64_t random = seed;
        pb_site site = random_below(&random, sample->sites);
        pb_map *edited = NULL;
        if (sample->costs) {
            sample->costs[site] = new_costs[random_below(&random, 7)];
            sample->options.link_count /= 1 + random_below(&random, 2);
            pb_map_from_costs(sample->width, sample->height, sample->costs, &sample->options,
                              &edited, NULL);
        }
        if (edited) {
            pb_bhpa_shape shape = shapes[seed / 3 % SHAPES];
            void *shared = prepare_shaped(engine, sample->map, shape);
            const pb_map *maps[] = {edited, sample->map};
            for (unsigned i = 0; i < 2; i++) {
                update(engine, &shared, maps[i]);
                void *fresh = prepare_shaped(engine, maps[i], shape);
                expect_same_results(shared, fresh, maps[i], seed);
                pb_method_bhpa.release(fresh);
            }
            pb_method_bhpa.release(shared);
        }
        pb_map_destroy(edited);
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
}

enum { SIDE = 65, CELLS = SIDE * SIDE }; /* four blocks of 16 steps each way */

static void fill(double *costs, double cost) {
    for (size_t i = 0; i < CELLS; i++)
        costs[i] = cost;
}

Test(bhpa, an_edit_rebuilds_only_its_blocks) {
    static const struct {
        uint32_t x, y;
        double cost;
        uint32_t rebuilt;
    } edits[] = {
        {5, 5, 1, 0},        /* no change */
        {5, 5, 0, 1},        /* a wall */
        {20, 40, 2, 1},      /* the first swamp, which doubles the scale */
        {40, 20, 0.25, 1},   /* a road, which renumbers the terrains too */
        {32, 8, 2, 2},       /* on a side */
        {48, 48, 0, 4},      /* on a corner */
        {8, 56, 30000, 1},   /* beyond 32 bits */
        {40, 20, 1, 1},      /* the scale falls again */
        {56, 8, 0.001, 1},   /* every block's weights outgrow 32 bits */
        {56, 8, 1.0 / 3, 16} /* rounded weights, in no exact ratio to the old ones */
    };
    static double costs[CELLS];
    fill(costs, 1);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_map *map = make_grid(SIDE, SIDE, costs, NULL);
    void *shared = prepare_shaped(engine, map, shapes[0]);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        costs[edits[i].y * SIDE + edits[i].x] = edits[i].cost;
        pb_map *edited = make_grid(SIDE, SIDE, costs, NULL);
        cr_expect_eq(update(engine, &shared, edited), edits[i].rebuilt, "edit %zu", i);
        pb_map_destroy(map);
        map = edited;
        check_prepared_method(&pb_method_bhpa, shared, map, i, 16, "after an edit");
    }
    pb_method_bhpa.release(shared);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}

/* Steps and small blocks fit in 32 bits, while large blocks and whole paths don't. */
static pb_map *make_dear_grid(uint64_t seed, const pb_map_options *options) {
    static double costs[CELLS];
    for (size_t i = 0; i < CELLS; i++)
        costs[i] = random_chance(&seed, 15) ? 0 : 1 + random_below(&seed, 3000);
    return make_grid(SIDE, SIDE, costs, options);
}

Test(bhpa, is_the_same_on_every_instruction_set_and_thread_count) {
    pb_map *map = make_dear_grid(1, NULL);
    pb_engine *reference = make_engine(1, PB_ISA_SCALAR);
    for (size_t shape = 0; shape < 2; shape++) {
        void *expected = prepare_shaped(reference, map, shapes[shape]);
        check_prepared_method(&pb_method_bhpa, expected, map, shape, 60, "dear cells");
        for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++) {
            if (!pb_isa_available(isa))
                continue;
            pb_engine *engine = make_engine(3, isa);
            void *shared = prepare_shaped(engine, map, shapes[shape]);
            expect_same_results(shared, expected, map, shape);
            pb_method_bhpa.release(shared);
            pb_engine_destroy(engine);
        }
        pb_method_bhpa.release(expected);
    }
    pb_engine_destroy(reference);
    pb_map_destroy(map);
}

Test(bhpa, many_links_make_the_tiles_smaller) {
    enum { LINKS = 600 };
    static double costs[CELLS];
    static pb_arc links[LINKS];
    uint64_t random = 7;
    fill(costs, 1);
    for (size_t i = 0; i < LINKS; i++) {
        pb_site from = random_below(&random, CELLS), to = random_below(&random, CELLS);
        links[i] = i % 4 == 1 ? (pb_arc){links[i - 1].to, links[i - 1].from, 0}
                              : (pb_arc){from, to, i % 4 ? random_below(&random, 30) : 0};
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.links = links;
    options.link_count = LINKS;
    pb_map *plain = make_grid(SIDE, SIDE, costs, NULL);
    pb_map *linked = make_grid(SIDE, SIDE, costs, &options);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    void *shared = prepare_method(&pb_method_bhpa, plain, 1);
    cr_expect_eq(((const pb_bhpa *)shared)->tile_count, 1);
    update(engine, &shared, linked);
    cr_expect_gt(((const pb_bhpa *)shared)->tile_count, 1);
    check_prepared_method(&pb_method_bhpa, shared, linked, 1, 200, "many links");
    pb_method_bhpa.release(shared);
    pb_engine_destroy(engine);
    pb_map_destroy(linked);
    pb_map_destroy(plain);
}

static pb_status fail_then_update(pb_worker *worker, void *context) {
    pb_worker_fail(worker, PB_ERR_CANCELLED, "stopped");
    return update_task(worker, context);
}

Test(bhpa, a_failed_update_leaves_the_old_hierarchy) {
    pb_map *map = make_dear_grid(1, NULL), *edited = make_dear_grid(2, NULL);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    job j = {.map = edited, .shared = prepare_shaped(engine, map, shapes[0])};
    cr_expect_eq(pb_engine_run(engine, 0, fail_then_update, &j, NULL), PB_ERR_CANCELLED);
    check_prepared_method(&pb_method_bhpa, j.shared, map, 1, 16, "after a failed update");
    pb_method_bhpa.release(j.shared);
    pb_engine_destroy(engine);
    pb_map_destroy(edited);
    pb_map_destroy(map);
}
