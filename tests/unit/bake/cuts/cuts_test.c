/* Tables of cut labels, against the verifier: with every label, with some and with none. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "map/map.h"
#include "runtime/view.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"

static pb_bake_options cuts_for(pb_table_purpose purpose, uint64_t max_size) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CUTS;
    options.purpose = purpose;
    options.max_size = max_size;
    return options;
}

static baked bake_cuts(pb_engine *engine, const pb_map *map, pb_table_purpose purpose,
                       uint64_t max_size) {
    pb_bake_options options = cuts_for(purpose, max_size);
    return bake_as(engine, map, &options);
}

static const pb_cuts_view *cuts_of(const baked *table) {
    return &pb_view_of(&table->table)->as.cuts;
}

static size_t label_bytes(const baked *table) {
    return cuts_of(table)->label_lanes * cuts_of(table)->lane_bytes * cuts_of(table)->sides;
}

/* How many tables of each kind were checked. */
typedef struct tally {
    unsigned labels_alone, no_labels, some_labels, both, one_way, ties, by_width[9];
} tally;

static void check_and_free(baked table, const pb_map *map, const char *what, tally *seen) {
    const pb_cuts_view *cuts = cuts_of(&table);
    assert_table_is_exact(&table.table, map, 3, what);
    seen->labels_alone += !cuts->first_arcs;
    seen->no_labels += !cuts->label_lanes;
    seen->some_labels += cuts->label_lanes && !cuts->all_labelled;
    seen->both += cuts->first_arcs && cuts->all_labelled;
    seen->one_way += cuts->sides == 2;
    seen->ties += cuts->tie_bits != 0;
    seen->by_width[cuts->lane_bytes]++;
    baked_free(&table);
}

/* Returns the size of the smallest table for paths. */
static size_t check_every_kind(pb_engine *engine, const pb_map *map, const char *what,
                               tally *seen) {
    enum { DIRECTORY_SLACK = 1024 };
    baked whole = bake_cuts(engine, map, PB_FOR_PATHS, UINT64_MAX);
    size_t bare = whole.size - label_bytes(&whole), half = bare + label_bytes(&whole) / 2;
    check_and_free(whole, map, what, seen);
    check_and_free(bake_cuts(engine, map, PB_FOR_COSTS, 0), map, what, seen);
    const size_t sizes[] = {bare + 8, half + DIRECTORY_SLACK};
    for (size_t i = 0; i < 2; i++) {
        baked table = bake_cuts(engine, map, PB_FOR_PATHS, sizes[i]);
        cr_assert_leq(table.size, sizes[i], "%s", what);
        check_and_free(table, map, what, seen);
    }
    return bare;
}

Test(cuts, every_kind_of_table_is_exact_on_random_maps) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    tally seen = {0};
    for (uint64_t seed = 0; seed < 160; seed++) {
        sample_map *sample = sample_map_random(seed, seed % 8 == 7 ? 44 : 14);
        if (seed % 5 == 0)
            sample_map_add_water(sample, seed);
        if (sample->map->nodes)
            check_every_kind(engine, sample->map, sample->description, &seen);
        sample_map_destroy(sample);
    }
    cr_assert(seen.labels_alone && seen.no_labels && seen.some_labels && seen.both &&
              seen.one_way && seen.ties && seen.by_width[2] && seen.by_width[4] &&
              seen.by_width[8]);
    pb_engine_destroy(engine);
}

/* A lattice as a graph, whose arcs cost `unit` times 0 to 3 if `uneven`. Its last node is a hub. */
static pb_map *make_lattice(uint32_t side, uint32_t hub_arcs, double unit, bool uneven) {
    const uint32_t hub = side * side;
    pb_arc *arcs = calloc(4 * (size_t)hub + 2 * (size_t)hub_arcs, sizeof *arcs);
    uint64_t state = side;
    size_t count = 0;
    for (uint32_t i = 0; i < 2 * hub + hub_arcs; i++) {
        uint32_t from = i < 2 * hub ? i / 2 : random_below(&state, hub);
        uint32_t to = i >= 2 * hub ? hub : from + (i % 2 ? side : 1);
        if (i < 2 * hub && (to >= hub || (i % 2 == 0 && to % side == 0)))
            continue;
        arcs[count++] = (pb_arc){from, to, uneven ? unit * random_below(&state, 4) : unit};
        arcs[count++] = (pb_arc){to, from, uneven ? unit * random_below(&state, 4) + i % 2 : unit};
    }
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(hub + 1, arcs, count, NULL, &map, NULL), PB_OK);
    free(arcs);
    return map;
}

/* Large weights beside tiny ones also make pruning take arcs out of order. */
Test(cuts, next_steps_get_through_loops_of_free_arcs) {
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    const double units[] = {1, 3000, 1e12};
    tally seen = {0};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        pb_map *map = make_lattice(30, 0, units[i], true);
        check_every_kind(engine, map, "free arcs", &seen);
        baked table = bake_by(engine, map, PB_TABLE_CUTS);
        for (pb_site from = 0; from < 900; from += 7) {
            pb_site at = from, to = 899 - from;
            for (uint32_t step = 0; at != to && step < 900; step++)
                pb_table_next(&table.table, at, to, &at);
            cr_assert_eq(at, to);
        }
        baked_free(&table);
        pb_map_destroy(map);
    }
    cr_assert(seen.ties == 12 && !seen.labels_alone);
    pb_engine_destroy(engine);
}

Test(cuts, a_hub_adds_little) {
    enum { LEAVES = 20000 };
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    size_t sizes[2];
    for (uint32_t i = 0; i < 2; i++) {
        pb_map *map = make_lattice(64, 300 * i, 1, false);
        baked table = bake_cuts(engine, map, PB_FOR_COSTS, 0);
        sizes[i] = label_bytes(&table);
        assert_table_is_exact(&table.table, map, 1, "a hub on a lattice");
        baked_free(&table);
        pb_map_destroy(map);
    }
    cr_assert_lt(sizes[1], sizes[0] + sizes[0] / 4);

    pb_arc *arcs = calloc(2 * (size_t)LEAVES, sizeof *arcs);
    for (uint32_t i = 0; i < 2 * LEAVES; i++)
        arcs[i] = i % 2 ? (pb_arc){LEAVES, i / 2, 1 + i % 5} : (pb_arc){i / 2, LEAVES, 2};
    pb_map *star;
    cr_assert_eq(pb_map_from_arcs(LEAVES + 1, arcs, 2 * (size_t)LEAVES, NULL, &star, NULL), PB_OK);
    baked table = bake_cuts(engine, star, PB_FOR_COSTS, 0);
    cr_assert_leq(cuts_of(&table)->slots, 16);
    cr_assert_eq(pb_table_cost(&table.table, 17, 4), 2 + 5);
    baked_free(&table);
    pb_map_destroy(star);
    free(arcs);
    pb_engine_destroy(engine);
}

static pb_map *make_rough_grid(uint32_t side) {
    double *costs = calloc((size_t)side * side, sizeof *costs);
    uint64_t state = side;
    for (uint32_t site = 0; site < side * side; site++)
        costs[site] = random_below(&state, 7);
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(side, side, costs, NULL, &map, NULL), PB_OK);
    free(costs);
    return map;
}

Test(cuts, the_bytes_are_the_same_on_any_engine) {
    pb_map *maps[] = {make_rough_grid(100), make_lattice(90, 40, 5, true)};
    for (size_t i = 0; i < 2; i++) {
        pb_engine *engine = make_engine(1, PB_ISA_SCALAR);
        baked first = bake_cuts(engine, maps[i], PB_FOR_PATHS, 4 << 20);
        pb_engine_destroy(engine);
        assert_table_is_exact(&first.table, maps[i], 1, "a larger map");
        for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++) {
            if (!pb_isa_available(isa))
                continue;
            engine = make_engine(1 + 2 * isa, isa);
            baked other = bake_cuts(engine, maps[i], PB_FOR_PATHS, 4 << 20);
            cr_assert(other.size == first.size &&
                      memcmp(other.bytes, first.bytes, first.size) == 0);
            baked_free(&other);
            pb_engine_destroy(engine);
        }
        baked_free(&first);
        pb_map_destroy(maps[i]);
    }
}

static void assert_bake_fails(pb_engine *engine, const pb_map *map, pb_bake_options options,
                              pb_status expected, const char *words) {
    void *bytes;
    size_t size;
    pb_error error;
    cr_assert_eq(pb_bake_memory(engine, map, &options, &bytes, &size, NULL, &error), expected);
    cr_assert_not_null(strstr(error.message, words), "%s", error.message);
    pb_engine_destroy(engine);
}

Test(cuts, limits_are_kept) {
    pb_map *map = make_rough_grid(100);
    assert_bake_fails(make_engine(2, PB_ISA_AUTO), map, cuts_for(PB_FOR_COSTS, 100000),
                      PB_ERR_LIMIT, "max_size");
    assert_bake_fails(make_limited_engine(2, PB_ISA_AUTO, 1 << 20), map, cuts_for(PB_FOR_COSTS, 0),
                      PB_ERR_MEMORY, "MiB");
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    pb_engine_cancel(engine);
    assert_bake_fails(engine, map, cuts_for(PB_FOR_PATHS, 0), PB_ERR_CANCELLED, "");
    pb_map_destroy(map);

    const pb_arc arcs[] = {{0, 1, 0}, {1, 0, 0}, {1, 2, 0x1p60}, {2, 3, 1}};
    cr_assert_eq(pb_map_from_arcs(4, arcs, 4, NULL, &map, NULL), PB_OK);
    assert_bake_fails(make_engine(1, PB_ISA_AUTO), map, cuts_for(PB_FOR_PATHS, 0), PB_ERR_LIMIT,
                      "zero-cost");
    pb_map_destroy(map);
}

Test(cuts, the_estimate_is_within_a_factor_of_two) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_map *maps[] = {make_rough_grid(100), make_lattice(90, 0, 5, false)};
    for (size_t i = 0; i < 4; i++) {
        pb_bake_options options = cuts_for(i < 2 ? PB_FOR_PATHS : PB_FOR_COSTS, 0);
        pb_bake_estimate estimate = {.size = sizeof estimate};
        cr_assert_eq(pb_estimate_bake(engine, maps[i % 2], &options, &estimate, NULL), PB_OK);
        baked table = bake_as(engine, maps[i % 2], &options);
        cr_assert(estimate.table_bytes > table.size / 2 && estimate.table_bytes < 2 * table.size,
                  "%zu: %zu for %zu", i, (size_t)estimate.table_bytes, table.size);
        baked_free(&table);
    }
    pb_map_destroy(maps[0]);
    pb_map_destroy(maps[1]);
    pb_engine_destroy(engine);
}

/* tests/tables/README.md describes the maps. */
Test(cuts, stored_tables_open) {
    static const struct {
        const char *path;
        pb_query query;
        double cost;
    } stored[] = {
        {PB_SOURCE_DIR "/tests/tables/v1-cuts-labels.pbt", {0, 199}, 99 + 1},
        {PB_SOURCE_DIR "/tests/tables/v1-cuts-grid.pbt", {0, 199}, 5 + 1},
        {PB_SOURCE_DIR "/tests/tables/v1-cuts-graph.pbt", {0, 63}, 5000000000.0 + 61},
    };
    for (size_t i = 0; i < sizeof stored / sizeof *stored; i++) {
        pb_table table;
        pb_map *map;
        cr_assert_eq(pb_table_open(&table, stored[i].path, 0, NULL), PB_OK);
        cr_assert_eq(pb_table_cost(&table, stored[i].query.from, stored[i].query.to),
                     stored[i].cost);
        cr_assert_eq(pb_map_from_table(&table, &map, NULL), PB_OK);
        assert_table_is_exact(&table, map, 20, stored[i].path);
        pb_map_destroy(map);
        pb_table_close(&table);
    }
}
