/* What `auto` bakes, and the options that imply or refuse a method. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/baked.h"
#include "support/random.h"

static pb_bake_options defaults(void) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    return options;
}

/* PB_TABLE_AUTO if the bake would be refused. */
static pb_table_method chosen(const pb_map *map, pb_bake_options options) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_bake_estimate estimate = {.size = sizeof estimate};
    pb_estimate_bake(engine, map, &options, &estimate, NULL);
    pb_engine_destroy(engine);
    return estimate.method;
}

/* Square pillars, on a floor whose cells cost from 1 to `dearest`. */
static pb_map *hall(uint32_t side, uint32_t dearest) {
    double *costs = calloc((size_t)side * side, sizeof *costs);
    uint64_t random = 1;
    for (uint32_t site = 0; site < side * side; site++)
        if (site % side % 64 > 8 || site / side % 64 > 8)
            costs[site] = 1 + random_below(&random, dearest);
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(side, side, costs, NULL, &map, NULL), PB_OK);
    free(costs);
    return map;
}

Test(choose, follows_the_map_and_the_purpose) {
    pb_map *small = hall(40, 1), *large = hall(512, 1), *rough = hall(160, 9);
    pb_bake_options options = defaults();
    cr_expect_eq(chosen(small, options), PB_TABLE_MOVES);
    cr_expect_eq(chosen(large, options), PB_TABLE_CORNERS);
    cr_expect_eq(chosen(rough, options), PB_TABLE_CUTS);
    options.purpose = PB_FOR_COSTS;
    cr_expect_gt(chosen(small, options), PB_TABLE_MOVES);
    cr_expect_eq(chosen(rough, options), PB_TABLE_CUTS);
    pb_map_destroy(small);
    pb_map_destroy(large);
    pb_map_destroy(rough);
}

Test(choose, an_option_of_first_moves_implies_them_and_refuses_the_rest) {
    pb_map *map = hall(160, 9);
    pb_bake_options options = defaults();
    options.checkpoint_seconds = INFINITY;
    cr_expect_eq(chosen(map, options), PB_TABLE_CUTS);
    options.checkpoint_seconds = 5;
    cr_expect_eq(chosen(map, options), PB_TABLE_MOVES);
    options.method = PB_TABLE_CUTS;
    cr_expect_eq(chosen(map, options), PB_TABLE_AUTO);
    options = defaults();
    options.method = PB_TABLE_CORNERS;
    cr_expect_eq(chosen(map, options), PB_TABLE_AUTO, "it takes no terrain costs");
    pb_map_destroy(map);
}

Test(choose, a_star_gets_a_table_in_proportion_to_it) {
    enum { SPOKES = 20000 };
    pb_arc *arcs = calloc((size_t)2 * SPOKES, sizeof *arcs);
    for (pb_site node = 1; node <= SPOKES; node++) {
        arcs[2 * node - 2] = (pb_arc){0, node, 1 + node % 7};
        arcs[2 * node - 1] = (pb_arc){node, 0, 1 + node % 7};
    }
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(SPOKES + 1, arcs, (size_t)2 * SPOKES, NULL, &map, NULL), PB_OK);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    baked table = bake_by(engine, map, PB_TABLE_AUTO);
    cr_expect_eq(table.report.method, PB_TABLE_CUTS);
    cr_expect_lt(table.size, (size_t)150 * SPOKES);
    cr_expect_eq(pb_table_cost(&table.table, 1, 2), 5);
    baked_free(&table);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    free(arcs);
}

Test(choose, no_table_passes_max_size) {
    pb_map *map = hall(40, 1);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_bake_options options = defaults();
    unsigned made = 0, refused = 0;
    for (options.max_size = 500; options.max_size < 1000000; options.max_size *= 3) {
        for (options.method = PB_TABLE_AUTO; options.method <= PB_TABLE_CUTS; options.method++) {
            void *bytes;
            size_t size;
            pb_status status = pb_bake_memory(engine, map, &options, &bytes, &size, NULL, NULL);
            cr_expect(status == PB_ERR_LIMIT || (status == PB_OK && size <= options.max_size));
            made += status == PB_OK;
            refused += status != PB_OK;
            pb_bake_free(bytes);
        }
    }
    cr_expect(made >= 4 && refused >= 4);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}
