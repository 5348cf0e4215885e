/* The runtime on sound tables: queries, the map inside, and files of every released version. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/crc32c.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/scratch_dir.h"
#include "support/seeds.h"

Test(crc32c, matches_the_standard_and_joins) {
    cr_assert_eq(pb_crc32c(0, "123456789", 9), 0xe3069283);
    uint8_t bytes[100];
    uint64_t seed = 1;
    for (size_t at = 0; at < sizeof bytes; at++)
        bytes[at] = (uint8_t)random_next(&seed);
    uint32_t whole = pb_crc32c(0, bytes, sizeof bytes);
    for (size_t cut = 0; cut <= sizeof bytes; cut++) {
        size_t rest = sizeof bytes - cut;
        uint32_t first = pb_crc32c_portable(0, bytes, cut);
        cr_assert_eq(pb_crc32c_portable(first, bytes + cut, rest), whole);
        cr_assert_eq(pb_crc32c_join(first, pb_crc32c(0, bytes + cut, rest), rest), whole);
    }
}

/* The reference is a chain of next moves, which the baker's tests compare with the verifier. */
static bool follows_next_moves(const pb_table *table, pb_query query, pb_answer answer,
                               const pb_site *sites, size_t capacity) {
    if (answer.outcome != pb_table_reach(table, query.from, query.to) ||
        answer.cost != pb_table_cost(table, query.from, query.to))
        return false;
    uint32_t length = 0;
    for (pb_site at = query.from; answer.outcome == PB_FOUND;
         pb_table_next(table, at, query.to, &at)) {
        if (length < capacity && sites[length] != at)
            return false;
        length++;
        if (at == query.to)
            break;
    }
    return answer.length == length && (length >= capacity || sites[length] == PB_NO_SITE);
}

Test(table, batches_give_whole_or_cut_paths_at_any_alignment) {
    enum { QUERIES = 75, ROOM = 40 };
    for (uint64_t seed = 0; seed < TRIED(90); seed++) {
        sample_map *sample = sample_map_random(seed, 30);
        baked aligned = bake_plainly(sample->map);
        uint8_t *shifted = malloc(aligned.size + 1);
        memcpy(shifted + 1, aligned.bytes, aligned.size);
        pb_table table;
        cr_assert_eq(pb_table_open_memory(&table, shifted + 1, aligned.size, 0, NULL), PB_OK);

        uint64_t state = seed;
        pb_query queries[QUERIES];
        for (size_t i = 0; i < QUERIES; i++)
            queries[i] = (pb_query){random_below(&state, sample->sites + 1),
                                    random_below(&state, sample->sites + 1)};
        pb_answer answers[QUERIES];
        pb_site sites[QUERIES * ROOM];
        size_t capacity = seed % (ROOM + 1);
        memset(sites, 0xff, sizeof sites);
        pb_table_paths(&table, queries, QUERIES, answers, capacity ? sites : NULL, capacity);
        for (size_t i = 0; i < QUERIES; i++)
            if (!follows_next_moves(&table, queries[i], answers[i], sites + i * capacity, capacity))
                cr_assert_fail("%s: query %zu", sample->description, i);
        free(shifted);
        baked_free(&aligned);
        sample_map_destroy(sample);
    }
}

Test(table, holds_its_whole_map) {
    for (uint64_t seed = 0; seed < TRIED(150); seed++) {
        sample_map *sample = sample_map_random(seed, 26);
        baked first = bake_plainly(sample->map);
        pb_map *inside;
        cr_assert_eq(pb_map_from_table(&first.table, &inside, NULL), PB_OK, "%s",
                     sample->description);
        baked again = bake_plainly(inside);
        cr_assert(first.size == again.size && !memcmp(first.bytes, again.bytes, first.size), "%s",
                  sample->description);
        baked_free(&again);
        baked_free(&first);
        pb_map_destroy(inside);
        sample_map_destroy(sample);
    }
}

static pb_map_info open_stored(pb_table *table, const char *path) {
    pb_error error;
    cr_assert(pb_is_table_file(path));
    cr_assert_eq(pb_table_open(table, path, 0, &error), PB_OK, "%s", error.message);
    pb_map *map;
    cr_assert_eq(pb_map_from_table(table, &map, NULL), PB_OK);
    assert_table_is_exact(table, map, 1000, path);
    pb_map_destroy(map);
    pb_map_info info = {.size = sizeof info};
    pb_table_describe(table, NULL, &info);
    return info;
}

Test(table, stays_what_it_was_when_its_file_is_overwritten) {
    scratch_dir *dir = scratch_dir_create();
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(3, 1, (const double[]){1, 1, 1}, NULL, &map, NULL), PB_OK);
    const char *path = scratch_dir_write_text(dir, "t.pbt", "");
    cr_assert_eq(pb_bake_file(engine, map, NULL, path, NULL, NULL), PB_OK);
    pb_table table, mapped;
    cr_assert_eq(pb_table_open(&mapped, path, PB_TABLE_MAPPED, NULL), PB_OK);
    cr_expect_eq(pb_table_cost(&mapped, 0, 2), 2);
    pb_table_close(&mapped);
    cr_assert_eq(pb_table_open(&table, path, 0, NULL), PB_OK);
    fclose(fopen(path, "wb"));
    cr_expect_eq(pb_table_cost(&table, 0, 2), 2);
    pb_table_close(&table);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    scratch_dir_remove(dir);
}

/* tests/tables/README.md shows the maps. */
Test(table, opens_version_1_files) {
    pb_table table;
    pb_map_info info = open_stored(&table, PB_SOURCE_DIR "/tests/tables/v1-plain.pbt");
    cr_assert(info.layout.width == 5 && info.layout.height == 3 && info.nodes == 11 &&
              info.components == 2);
    cr_assert_float_eq(pb_table_cost(&table, 0, 12), 2 + M_SQRT2, 1e-7);
    cr_assert_eq(pb_table_reach(&table, 0, 4), PB_NO_PATH);
    cr_assert_eq(pb_table_reach(&table, 3, 3), PB_START_BLOCKED);
    cr_assert_eq(pb_table_reach(&table, 3, 15), PB_OUT_OF_BOUNDS);
    pb_table_close(&table);

    info = open_stored(&table, PB_SOURCE_DIR "/tests/tables/v1-terrain.pbt");
    cr_assert(info.terrains == 2 && info.components == 1 && info.strong_components == 2);
    cr_assert(info.rules.step_cost == PB_STEP_ENTER && info.rules.moves == PB_MOVES_4);
    cr_assert_eq(pb_table_cost(&table, 0, 14), 1 + 1 + 0.5 + 3 + 1);
    cr_assert_eq(pb_table_reach(&table, 14, 0), PB_NO_PATH);
    pb_table_close(&table);

    open_stored(&table, PB_SOURCE_DIR "/tests/tables/v1-headed.pbt");
    cr_assert_float_eq(pb_table_cost(&table, 0, 12), 2 + M_SQRT2, 1e-7);
    pb_table_close(&table);

    open_stored(&table, PB_SOURCE_DIR "/tests/tables/v1-packed.pbt");
    cr_assert_eq(pb_table_cost(&table, 0, 14), 1 + 1 + 0.5 + 3 + 1);
    pb_table_close(&table);

    info = open_stored(&table, PB_SOURCE_DIR "/tests/tables/v1-graph.pbt");
    cr_assert(info.layout.kind == PB_MAP_GRAPH && info.layout.first_node == 1 && info.arcs == 4);
    cr_assert_eq(pb_table_cost(&table, 0, 3), 5000000007.0);
    cr_assert(isinf(pb_table_cost(&table, 3, 0)));
    pb_table_close(&table);
    cr_assert_eq(pb_table_reach(&table, 0, 0), PB_OUT_OF_BOUNDS);
}
