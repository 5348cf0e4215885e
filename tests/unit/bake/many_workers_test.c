/* The steps that are shared out only on large maps, and only among enough workers. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "map/components.h"
#include "support/baked.h"
#include "support/random.h"

static pb_map *noise(uint32_t width, uint32_t height, unsigned blocked, double dearest,
                     const pb_map_options *options, uint64_t *random) {
    double *costs = malloc((size_t)width * height * sizeof *costs);
    for (size_t i = 0; i < (size_t)width * height; i++)
        costs[i] = random_chance(random, blocked) ? 0.0 : random_chance(random, 50) ? 1 : dearest;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(width, height, costs, options, &map, NULL), PB_OK);
    free(costs);
    return map;
}

/* A square of streets, of which some are missing, and so many in a hundred are one-way. */
static pb_map *streets(uint32_t side, unsigned missing, unsigned one_way, uint64_t *random) {
    pb_arc *arcs = malloc(4 * (size_t)side * side * sizeof *arcs);
    size_t count = 0;
    for (pb_site site = 0; site < side * side; site++)
        for (unsigned down = 0; down < 2; down++) {
            if ((down ? site / side : site % side) + 1 == side || random_chance(random, missing))
                continue;
            const pb_arc arc = {site, site + (down ? side : 1), 1 + random_below(random, 9)};
            arcs[count++] = arc;
            if (!random_chance(random, one_way))
                arcs[count++] = (pb_arc){arc.to, arc.from, arc.cost};
        }
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(side * side, arcs, count, NULL, &map, NULL), PB_OK);
    free(arcs);
    return map;
}

typedef struct search {
    const pb_map *map;
    pb_components found;
} search;

static pb_status find_components(pb_worker *worker, void *context) {
    search *job = context;
    return pb_components_find_on(worker, job->map, &job->found);
}

Test(many_workers, find_the_components_of_one) {
    static const uint32_t sizes[][2] = {{300, 300}, {1, 70000}, {70000, 1}, {17000, 5}, {3, 30001}};
    static const pb_moves moves[] = {PB_MOVES_8, PB_MOVES_4, PB_MOVES_HEX_ODD_Q};
    pb_engine *engine = make_engine(3, PB_ISA_AUTO);
    uint64_t random = 1;
    for (unsigned trial = 0; trial < 34; trial++) {
        pb_map_options options;
        pb_map_options_default(&options, sizeof options);
        options.rules.moves = moves[trial % 3];
        if (trial % 6 == 0)
            options.rules.corners = PB_CORNERS_ALWAYS;
        pb_map *map = trial >= 30 ? streets(260, 15 * (trial - 29), 0, &random)
                                  : noise(sizes[trial % 5][0], sizes[trial % 5][1],
                                          5 + random_below(&random, 50), 1, &options, &random);
        search job = {.map = map};
        pb_components expected;
        cr_assert_eq(pb_components_find(map, &expected, NULL), PB_OK);
        cr_assert_eq(pb_engine_run(engine, 0, find_components, &job, NULL), PB_OK);
        cr_assert_eq(job.found.strong_count, expected.strong_count, "trial %u", trial);
        cr_assert_eq(job.found.weak_count, expected.weak_count);
        cr_assert_arr_eq(job.found.strong, expected.strong, map->layout.sites * sizeof(uint32_t));
        cr_assert_arr_eq(job.found.weak_of_strong, expected.weak_of_strong,
                         expected.strong_count * sizeof(uint32_t));
        pb_components_free(&job.found);
        pb_components_free(&expected);
        pb_map_destroy(map);
    }
    pb_engine_destroy(engine);
}

/* The sparser ones fall apart into many components. */
Test(many_workers, cut_a_graph_by_its_clusters_as_one_does) {
    pb_engine *one = make_engine(1, PB_ISA_AUTO), *many = make_engine(9, PB_ISA_AUTO);
    uint64_t random = 3;
    for (unsigned missing = 0; missing <= 54; missing += 18) {
        enum { SIDE = 95 };
        pb_map *map = streets(SIDE, missing, missing == 18 ? 10 : 0, &random);
        baked alone = bake_by(one, map, PB_TABLE_CUTS), shared = bake_by(many, map, PB_TABLE_CUTS);
        cr_assert_eq(alone.size, shared.size);
        cr_assert_arr_eq(alone.bytes, shared.bytes, alone.size, "%u %% missing", missing);
        assert_table_is_exact(&shared.table, map, 1, "streets");
        baked_free(&alone);
        baked_free(&shared);
        pb_map_destroy(map);
    }
    pb_engine_destroy(one);
    pb_engine_destroy(many);
}

/* With dear cells, each move fits a narrow lane but a path does not. */
Test(many_workers, bake_the_bytes_of_one) {
    static const struct {
        pb_table_method method;
        double dearest;
    } cases[] = {
        {PB_TABLE_MOVES, 1}, {PB_TABLE_CORNERS, 1}, {PB_TABLE_CUTS, 1}, {PB_TABLE_CUTS, 5e3}};
    pb_engine *one = make_engine(1, PB_ISA_AUTO), *many = make_engine(9, PB_ISA_AUTO);
    uint64_t random = 2;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pb_map *map = noise(12, 3000, 2, cases[i].dearest, NULL, &random);
        baked alone = bake_by(one, map, cases[i].method),
              shared = bake_by(many, map, cases[i].method);
        cr_assert_eq(alone.size, shared.size);
        cr_assert_arr_eq(alone.bytes, shared.bytes, alone.size, "case %zu", i);
        assert_table_is_exact(&shared.table, map, 1, "a long strip");
        baked_free(&alone);
        baked_free(&shared);
        pb_map_destroy(map);
    }
    pb_engine_destroy(one);
    pb_engine_destroy(many);
}
