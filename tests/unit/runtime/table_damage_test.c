/* The runtime on bytes that are not a sound table. Under ASan these also show that it reads
 * nothing out of bounds. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "bake/corners/bake.h"
#include "base/crc32c.h"
#include "runtime/view.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"

static baked bake_sample(uint64_t seed, uint32_t max_side) {
    sample_map *sample = sample_map_random(seed, max_side);
    baked table = bake_for(sample->map, seed % 4 == 2 ? PB_OPTIMIZE_SPEED : PB_OPTIMIZE_SIZE);
    sample_map_destroy(sample);
    return table;
}

static uint8_t *entry_of(const baked *table, const char *tag) {
    uint8_t *entry = (uint8_t *)table->bytes + PB_HEADER_BYTES;
    while (memcmp(entry, tag, PB_TAG_BYTES) != 0)
        entry += PB_ENTRY_BYTES;
    return entry;
}

static uint8_t *section_of(const baked *table, const char *tag) {
    return (uint8_t *)table->bytes + pb_get64(entry_of(table, tag) + PB_ENTRY_OFFSET);
}

/* Makes the checksums right again, as a faulty writer would. */
static void reseal(const baked *table) {
    uint8_t *bytes = table->bytes;
    uint64_t directory = (uint64_t)pb_get32(bytes + PB_HEADER_SECTIONS) * PB_ENTRY_BYTES;
    if (directory > table->size - PB_HEADER_BYTES)
        return;
    for (uint64_t at = 0; at < directory; at += PB_ENTRY_BYTES) {
        uint8_t *entry = bytes + PB_HEADER_BYTES + at;
        uint64_t offset = pb_get64(entry + PB_ENTRY_OFFSET);
        uint64_t size =
            pb_padded_bytes(pb_get64(entry + PB_ENTRY_COUNT) * pb_get32(entry + PB_ENTRY_WIDTH));
        if (offset <= table->size && size <= table->size - offset)
            pb_put32(entry + PB_ENTRY_CRC, pb_crc32c(0, bytes + offset, size));
    }
    pb_put32(bytes + PB_HEADER_DIRECTORY_CRC, pb_crc32c(0, bytes + PB_HEADER_BYTES, directory));
    pb_put32(bytes + PB_HEADER_CRC, pb_crc32c(0, bytes, PB_HEADER_CRC));
}

static void assert_refused(const baked *table, pb_status expected, const char *words) {
    pb_table opened;
    pb_error error;
    cr_assert_eq(pb_table_open_memory(&opened, table->bytes, table->size, 0, &error), expected);
    cr_assert_not_null(strstr(error.message, words), "%s", error.message);
    cr_assert_eq(pb_table_reach(&opened, 0, 0), PB_OUT_OF_BOUNDS);
}

Test(table_damage, every_changed_byte_and_every_cut_is_noticed) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        baked table = bake_sample(seed, 7);
        uint8_t *bytes = table.bytes;
        pb_table opened;
        for (size_t at = 0; at < table.size; at++) {
            bytes[at] ^= (uint8_t)(1 << at % 8);
            bool noticed = pb_table_open_memory(&opened, bytes, table.size, 0, NULL) != PB_OK;
            bytes[at] ^= (uint8_t)(1 << at % 8);
            if (!noticed ||
                pb_table_open_memory(&opened, bytes, at, PB_TABLE_UNCHECKED, NULL) == PB_OK)
                cr_assert_fail("seed %u, byte %zu", (unsigned)seed, at);
        }
        baked_free(&table);
    }
}

Test(table_damage, messages_name_the_cause) {
    baked table = bake_sample(3, 9);
    uint8_t *bytes = table.bytes;
    table.size--;
    assert_refused(&table, PB_ERR_DAMAGED, "truncated");
    table.size++;
    section_of(&table, "RUNS")[0] ^= 1;
    assert_refused(&table, PB_ERR_DAMAGED, "RUNS section");

    section_of(&table, "META")[8 * PB_META_ROW_CODING] = 9;
    reseal(&table);
    assert_refused(&table, PB_ERR_VERSION, "row coding 9");
    bytes[PB_HEADER_VERSION] = 2;
    reseal(&table);
    assert_refused(&table, PB_ERR_VERSION,
                   "table has format version 2, and this release reads up to version 1");
    bytes[0] = 't';
    assert_refused(&table, PB_ERR_FORMAT, "not a path table");
    baked_free(&table);
}

Test(table_damage, an_unknown_section_is_skipped_only_if_it_says_so) {
    baked table = bake_sample(3, 9);
    uint8_t *entry = entry_of(&table, "XYCO");
    entry[0] = 'N';
    reseal(&table);
    assert_refused(&table, PB_ERR_VERSION, "NYCO section");
    entry[PB_ENTRY_FLAGS] = PB_SECTION_SKIPPABLE;
    reseal(&table);
    cr_assert_eq(pb_table_open_memory(&table.table, table.bytes, table.size, 0, NULL), PB_OK);
    baked_free(&table);
}

Test(table_damage, a_loop_of_moves_ends_as_a_bad_table) {
    const double costs[] = {1, 1, 1, 1};
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(4, 1, costs, NULL, &map, NULL), PB_OK);
    baked table = bake_for(map, PB_OPTIMIZE_SPEED);
    uint8_t *runs = section_of(&table, "RUNS");
    for (uint64_t run = 0; run < table.report.runs; run++)
        runs[4 * run] = (uint8_t)((runs[4 * run] & ~7) | (run ? PB_WEST : PB_EAST));
    cr_assert_eq(pb_table_path(&table.table, 0, 3, NULL, 0).outcome, PB_BAD_TABLE);
    baked_free(&table);
    pb_map_destroy(map);
}

/* Bakes the map, flips bits of one byte as a faulty writer might, and asks for the map back. */
static pb_status rebuild(const pb_map *map, const char *tag, size_t at, uint8_t bits) {
    baked table = bake_plainly(map);
    section_of(&table, tag)[at] ^= bits;
    pb_map *rebuilt;
    pb_status status = pb_map_from_table(&table.table, &rebuilt, NULL);
    pb_map_destroy(rebuilt);
    baked_free(&table);
    return status;
}

Test(table_damage, a_map_that_breaks_what_searches_assume_is_refused) {
    enum { ITEM = 8, TERRAIN = PB_PRICE_DOWN * ITEM };
    const double costs[] = {1, 0, 3, 1};
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(2, 2, costs, NULL, &map, NULL), PB_OK);
    cr_expect_eq(rebuild(map, "DIRS", 0, 1 << PB_SOUTH), PB_OK, "a forbidden move");
    cr_expect_eq(rebuild(map, "DIRS", 0, 1 << PB_SOUTH_EAST), PB_ERR_DAMAGED);
    cr_expect_eq(rebuild(map, "PRIC", 4, 1), PB_ERR_DAMAGED, "the cheapest is dearest");
    cr_expect_eq(rebuild(map, "PRIC", TERRAIN + PB_PRICE_COST * ITEM + 6, 1), PB_ERR_DAMAGED,
                 "a cost that is not its price");
    pb_map_destroy(map);

    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.coordinates = (const double[]){1, 1};
    cr_assert_eq(pb_map_from_arcs(1, NULL, 0, &options, &map, NULL), PB_OK);
    cr_expect_eq(rebuild(map, "XYCO", 7, 0x40), PB_ERR_DAMAGED, "infinite");
    pb_map_destroy(map);
}

/* Counts the answers that report damage. Any other must at least stay on the map. */
static unsigned query_damaged(const pb_table *table, uint64_t *state) {
    enum { QUERIES = 20, ROOM = 50 };
    uint32_t sites = pb_table_layout(table)->sites, bad = 0;
    pb_query queries[QUERIES];
    pb_answer answers[QUERIES];
    pb_site paths[QUERIES * ROOM], next;
    for (size_t i = 0; i < QUERIES; i++)
        queries[i] = (pb_query){random_below(state, sites), random_below(state, sites)};
    pb_table_paths(table, queries, QUERIES, answers, paths, ROOM);
    for (size_t i = 0; i < QUERIES; i++) {
        bad += answers[i].outcome == PB_BAD_TABLE;
        bool strays = pb_table_next(table, queries[i].from, queries[i].to, &next) == PB_FOUND &&
                      next >= sites;
        for (size_t at = 0; at < answers[i].length && at < ROOM; at++)
            strays |= paths[i * ROOM + at] >= sites;
        pb_answer turns =
            pb_table_turns(table, queries[i].from, queries[i].to, paths, i % 2 ? ROOM : 1);
        for (size_t at = 0; i % 2 && at < turns.length && at < ROOM; at++)
            strays |= paths[at] >= sites;
        pb_cursor cursor;
        pb_cursor_start(&cursor, table, queries[i].from, queries[i].to);
        for (uint32_t steps = 0; (next = pb_cursor_next(&cursor, table)) != PB_NO_SITE; steps++)
            strays |= next >= sites || steps > sites;
        if (strays || turns.length > sites || answers[i].length > sites)
            cr_assert_fail("a path leaves the map");
    }
    return bad;
}

/* Only the method's own sections are damaged, and not resealed, so that every round counts. */
static unsigned damage_sections(const baked *sound, const char *tags, uint64_t *state) {
    unsigned bad_answers = 0, sections = pb_tag_count(tags);
    uint8_t *bytes = malloc(sound->size);
    for (unsigned round = 0; round < 10 * sections; round++) {
        const uint8_t *entry = entry_of(sound, pb_tag_at(tags, round % sections));
        uint32_t size = pb_get32(entry + PB_ENTRY_COUNT) * pb_get32(entry + PB_ENTRY_WIDTH);
        memcpy(bytes, sound->bytes, sound->size);
        for (uint32_t changes = size ? 1 + random_below(state, 1 + size / 32) : 0; changes--;) {
            uint8_t *byte = bytes + pb_get64(entry + PB_ENTRY_OFFSET) + random_below(state, size);
            *byte = (uint8_t)(round % 5 ? *byte + random_below(state, 5) - 2 : random_next(state));
        }
        pb_table table;
        if (pb_table_open_memory(&table, bytes, sound->size, PB_TABLE_UNCHECKED, NULL) == PB_OK)
            bad_answers += query_damaged(&table, state);
    }
    free(bytes);
    return bad_answers;
}

Test(table_damage, no_bytes_of_cut_labels_make_queries_stray) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CUTS;
    unsigned bad_answers = 0;
    for (uint64_t seed = 0, state = 0; seed < 48; seed++) {
        sample_map *sample = sample_map_random(seed, 24);
        options.purpose = seed % 4 == 1 ? PB_FOR_COSTS : PB_FOR_PATHS;
        options.max_size = seed % 4 == 2 ? UINT64_MAX : 0;
        baked sound = bake_as(engine, sample->map, &options);
        bad_answers += damage_sections(&sound, PB_CUTS_TAGS, &state);
        baked_free(&sound);
        sample_map_destroy(sample);
    }
    cr_assert_gt(bad_answers, 1000);
    pb_engine_destroy(engine);
}

Test(table_damage, no_bytes_of_corner_labels_make_queries_stray) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    unsigned bad_answers = 0;
    uint64_t state = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        sample_map *sample = sample_map_random(seed, 24);
        if (sample->map->nodes && pb_corners_baker.check(sample->map, NULL) == PB_OK) {
            baked sound = bake_by(engine, sample->map, PB_TABLE_CORNERS);
            bad_answers += damage_sections(&sound, PB_CORNERS_TAGS, &state);
            baked_free(&sound);
        }
        sample_map_destroy(sample);
    }
    baked wide = {0};
    pb_table stored;
    cr_assert_eq(pb_table_open(&stored, PB_SOURCE_DIR "/tests/tables/v1-corners-wide.pbt", 0, NULL),
                 PB_OK);
    wide.bytes = (void *)pb_view_of(&stored)->bytes;
    wide.size = pb_view_of(&stored)->info.bytes;
    for (int round = 0; round < 20; round++)
        bad_answers += damage_sections(&wide, PB_CORNERS_TAGS, &state);
    pb_table_close(&stored);
    cr_assert_gt(bad_answers, 1000);
    pb_engine_destroy(engine);
}

Test(table_damage, no_bytes_with_right_checksums_make_queries_stray) {
    unsigned opened = 0, bad_answers = 0, bad_maps = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        baked sound = bake_sample(seed, 9),
              table = {.bytes = malloc(sound.size), .size = sound.size};
        uint8_t *bytes = table.bytes;
        uint64_t state = seed;
        for (int round = 0; round < 400; round++) {
            memcpy(bytes, sound.bytes, sound.size);
            for (uint32_t changes = 1 + random_below(&state, 6); changes--;) {
                uint8_t *byte = bytes + random_below(&state, (uint32_t)sound.size);
                *byte = random_chance(&state, 30) ? 0xff
                                                  : (uint8_t)(*byte + random_below(&state, 5) - 2);
            }
            reseal(&table);
            if (pb_table_open_memory(&table.table, bytes, table.size, 0, NULL) != PB_OK)
                continue;
            opened++;
            bad_answers += query_damaged(&table.table, &state);
            pb_map *map;
            bad_maps += pb_map_from_table(&table.table, &map, NULL) == PB_ERR_DAMAGED;
            pb_map_destroy(map);
        }
        free(bytes);
        baked_free(&sound);
    }
    cr_assert(opened > 2000 && bad_answers > 200 && bad_maps > 200, "%u, %u, %u", opened,
              bad_answers, bad_maps);
}
