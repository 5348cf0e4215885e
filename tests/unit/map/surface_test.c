/* Cost surfaces: known costs, their edits and tables, and what is refused. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/pathbake.h>
#include <stdlib.h>
#include <string.h>

#include "map/step.h"
#include "map/surface/listing.h"
#include "support/random.h"
#include "support/sample_edit.h"
#include "support/sample_map.h"
#include "support/true_costs.h"

static pb_map_options usual_options(void) {
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    return options;
}

static pb_map *grid_of(uint32_t width, uint32_t height, const double *costs,
                       const pb_map_options *options) {
    pb_map *map;
    pb_error error;
    cr_assert_eq(pb_map_from_costs(width, height, costs, options, &map, &error), PB_OK, "%s",
                 error.message);
    return map;
}

static double move_cost(const pb_map *map, pb_site from, pb_site to) {
    pb_weight weight = pb_move_weight(map, from, to);
    return weight == PB_WEIGHT_FAR ? INFINITY : (double)weight / map->scale;
}

static bool have_same_moves(const pb_map *a, const pb_map *b) {
    bool same = a->scale == b->scale && a->nodes == b->nodes && a->symmetric == b->symmetric;
    for (pb_site site = 0; same && site < a->layout.sites; site++) {
        pb_move_cursor one = pb_moves_from(a, site), other = pb_moves_from(b, site);
        same = pb_move_count(a, site) == pb_move_count(b, site);
        while (same && pb_next_move(a, &one) && pb_next_move(b, &other))
            same = one.to == other.to && one.weight == other.weight;
    }
    return same;
}

Test(surface, a_walk_takes_toblers_seconds) {
    const double costs[] = {1, 1, 1, 1, 1}, heights[] = {0, 0, 5, 105, 205.1};
    pb_map_options options = usual_options();
    options.elevation = heights;
    options.cell_size = 100;
    pb_map *map = grid_of(5, 1, costs, &options);
    cr_expect_float_eq(move_cost(map, 0, 1), 71.47477, 1e-4); /* 5.04 km/h on the level */
    cr_expect_float_eq(move_cost(map, 2, 1), 60, 1e-4);       /* 6 km/h, a little downhill */
    cr_expect_float_eq(move_cost(map, 1, 2), 85.14405, 1e-4);
    cr_expect_float_eq(move_cost(map, 2, 3), 2366.919, 1e-2); /* just 45 degrees */
    cr_expect(isinf(move_cost(map, 3, 4)) && isinf(move_cost(map, 4, 3)));
    pb_map_destroy(map);
}

Test(surface, a_knight_pays_for_four_cells_and_clears_no_wall) {
    double costs[] = {1, 2, 50, 50, 3, 6};
    pb_map_options options = usual_options();
    options.rules.moves = PB_MOVES_16;
    options.rules.corners = PB_CORNERS_ALWAYS;
    pb_map *map = grid_of(3, 2, costs, &options);
    cr_expect_float_eq(move_cost(map, 0, 5), 3 * sqrt(5), 1e-6);
    pb_map_destroy(map);

    options.forbidden = &(pb_query){1, 4};
    options.forbidden_count = 1;
    map = grid_of(3, 2, costs, &options);
    cr_expect(isinf(move_cost(map, 0, 5)) && isfinite(move_cost(map, 5, 0)));
    pb_map_destroy(map);

    options.forbidden_count = 0;
    options.elevation = (const double[]){0, 9, 0, 0, 9, 0};
    options.cell_size = 1;
    map = grid_of(3, 2, costs, &options);
    cr_expect(isinf(move_cost(map, 0, 5)), "it clears a ridge");
    pb_map_destroy(map);

    costs[4] = 0;
    options.elevation = (const double[6]){0};
    map = grid_of(3, 2, costs, &options);
    cr_expect(isinf(move_cost(map, 0, 5)) && isinf(move_cost(map, 3, 2)));
    pb_map_destroy(map);
}

static double *flood_costs(const pb_map *map, pb_isa isa, pb_flood_direction direction) {
    pb_engine *engine;
    pb_engine_options options = {.size = sizeof options, .threads = 1, .isa = isa};
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
    pb_site seed = map->layout.sites / 2;
    while (!pb_map_is_open(map, seed))
        seed++;
    pb_flood *flood = started_flood(map, &(pb_seed){seed, 0}, 1, direction, INFINITY);
    cr_assert_eq(pb_flood_run(engine, flood, NULL), PB_OK);
    double *costs = malloc(map->layout.sites * sizeof *costs);
    pb_flood_costs(flood, costs);
    pb_flood_destroy(flood);
    pb_engine_destroy(engine);
    return costs;
}

/* A listing has terrains, or arcs, which other code floods. */
static void expect_floods_like_listing(const pb_map *map) {
    pb_map *listing;
    cr_assert(map->surface);
    cr_assert_eq(pb_list_surface(map, &listing, NULL), PB_OK);
    for (pb_flood_direction way = PB_FLOOD_TO_GOALS; way <= PB_FLOOD_FROM_SOURCES; way++) {
        double *wanted = flood_costs(listing, PB_ISA_SCALAR, way);
        for (pb_isa isa = PB_ISA_SCALAR; isa <= PB_ISA_NEON; isa++) {
            double *costs = pb_isa_available(isa) ? flood_costs(map, isa, way) : NULL;
            cr_expect(!costs || !memcmp(costs, wanted, map->layout.sites * sizeof *costs), "%s",
                      pb_isa_name(isa));
            free(costs);
        }
        free(wanted);
    }
    pb_free_listing(listing);
}

Test(surface, many_costs_have_the_weights_of_terrains) {
    enum { WIDTH = 43, HEIGHT = 37 };
    double costs[WIDTH * HEIGHT];
    for (uint64_t seed = 0, random = 1; seed < 18; seed++) {
        for (size_t i = 0; i < sizeof costs / sizeof *costs; i++)
            costs[i] = random_chance(&random, 8) ? 0 : exp(random_below(&random, 1 << 30) * 3e-9);
        costs[7] = seed % 2 ? 5e-17 : 1;
        pb_map_options options = usual_options();
        options.rules.step_cost = (pb_step_cost)(seed % 3);
        options.rules.corners = (pb_corners)(seed / 3 % 3);
        options.rules.aspect = seed % 4 ? 1 : 1.7;
        options.rules.moves = seed % 5 == 4 ? PB_MOVES_4 : PB_MOVES_8;
        pb_map *map = grid_of(WIDTH, HEIGHT, costs, &options), *baked;
        expect_floods_like_listing(map);
        cr_assert_eq(pb_list_surface(map, &baked, NULL), PB_OK);
        cr_expect(have_same_moves(map, baked));
        pb_map_info info = {.size = sizeof info};
        cr_assert_eq(pb_map_describe(map, &info, NULL), PB_OK);
        cr_expect_eq(info.terrains, baked->terrain_count);
        pb_free_listing(baked);
        pb_map_destroy(map);
    }
}

Test(surface, whole_costs_stay_exact_until_they_are_very_many) {
    enum { SIDE = 260 };
    double *costs = malloc(sizeof(double) * SIDE * SIDE);
    for (uint32_t kinds = 1 << 16; kinds <= (1 << 16) + 1; kinds++) {
        for (uint32_t i = 0; i < SIDE * SIDE; i++)
            costs[i] = 1 + i % kinds;
        pb_map *map = grid_of(SIDE, SIDE, costs, NULL);
        cr_expect_eq(map->scale, kinds > 1 << 16 ? 0x1p21 : 27720);
        cr_expect_eq(move_cost(map, 1000, 1001), 1001.5);
        pb_map_destroy(map);
    }
    free(costs);
}

static void expect_table_keeps(pb_engine *engine, const pb_map *map, const char *description) {
    void *bytes;
    size_t size;
    pb_table table;
    pb_map *kept;
    pb_verify_report report = {.size = sizeof report};
    cr_assert_eq(pb_bake_memory(engine, map, NULL, &bytes, &size, NULL, NULL), PB_OK);
    cr_assert_eq(pb_table_open_memory(&table, bytes, size, 0, NULL), PB_OK);
    cr_assert_eq(pb_map_from_table(&table, &kept, NULL), PB_OK, "%s", description);
    cr_expect(have_same_moves(map, kept), "%s", description);
    cr_assert_eq(pb_table_verify(engine, &table, NULL, &report, NULL), PB_OK);
    cr_expect_eq(report.first_wrong.from, PB_NO_SITE, "%s", description);
    pb_live *live;
    cr_expect_eq(pb_live_from_map(kept, NULL, &live, NULL), PB_ERR_ARGUMENT);
    pb_map_destroy(kept);
    pb_table_close(&table);
    pb_bake_free(bytes);
}

Test(surface, edits_and_tables_keep_the_measures) {
    pb_engine *engine;
    pb_engine_options options = {.size = sizeof options, .threads = 1};
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
    for (uint64_t seed = 0, random = 1; seed < 60; seed++) {
        sample_map *sample = sample_map_random(seed, 11);
        sample_map_measure(sample, seed);
        if (sample->costs && sample->map->nodes) {
            expect_table_keeps(engine, sample->map, sample->description);
            pb_edit edits[MAX_SAMPLE_EDITS];
            size_t count = sample_edits(sample->map, &random, edits);
            for (size_t i = 0; i < count; i++)
                sample->costs[edits[i].site] = edits[i].cost;
            pb_map *edited, *made;
            cr_assert_eq(pb_map_edit(sample->map, edits, count, &edited, NULL), PB_OK);
            /* The maker refuses a link that now ends on a wall. */
            if (pb_map_from_costs(sample->width, sample->height, sample->costs, &sample->options,
                                  &made, NULL) == PB_OK)
                cr_expect(have_same_moves(edited, made), "%s", sample->description);
            pb_map_destroy(edited);
            pb_map_destroy(made);
        }
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
}

static void expect_refusal(pb_map_options options, const char *words) {
    pb_map *map;
    pb_error error;
    cr_assert_eq(pb_map_from_costs(2, 1, (const double[]){1, 1}, &options, &map, &error),
                 PB_ERR_ARGUMENT, "%s", words);
    cr_expect(strstr(error.message, words), "%s", error.message);
}

Test(surface, bad_measures_are_named) {
    pb_map_options options = usual_options();
    options.max_slope = 20;
    expect_refusal(options, "need an `elevation`");
    options.elevation = (const double[]){0, INFINITY};
    expect_refusal(options, "give `cell_size`");
    options.cell_size = 1;
    expect_refusal(options, "cell 1,0 has an infinite height");
    options.max_slope = 90;
    expect_refusal(options, "at most 89 degrees");

    options = usual_options();
    options.row_lengths = (const double[]){1, 0};
    expect_refusal(options, "a step south in row 0");
    options.rules.diagonal = 1.5;
    expect_refusal(options, "`diagonal`");
    options.rules.moves = PB_MOVES_HEX_ODD_R;
    expect_refusal(options, "hexes");
}
