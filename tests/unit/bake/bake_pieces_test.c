/* However a bake's pieces are stored, shared out or taken up again, the table is the same. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/bake_crew.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/moves/cluster.h"
#include "bake/moves/memory_plan.h"
#include "base/work_file.h"
#include "map/map.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/scratch_dir.h"
#include "support/seeds.h"

static scratch_dir *dir;
static pb_engine *engine;
static pb_bake_options options;
static pb_bake_report report;
static pb_error error;

static void set_up(void) {
    dir = scratch_dir_create();
    engine = make_engine(2, PB_ISA_AUTO);
    pb_bake_options_default(&options, sizeof options);
    report = (pb_bake_report){.size = sizeof report};
}

static void tear_down(void) {
    pb_engine_destroy(engine);
    scratch_dir_remove(dir);
}

TestSuite(pieces, .init = set_up, .fini = tear_down);

/* It has about six pieces. */
static pb_map *noisy_grid(uint64_t seed) {
    enum { SIDE = 72 };
    static double costs[SIDE * SIDE];
    for (size_t at = 0; at < (size_t)SIDE * SIDE; at++)
        costs[at] = !random_chance(&seed, 20);
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, NULL, &map, NULL), PB_OK);
    return map;
}

static const char *table_path(void) {
    return scratch_dir_path(dir, "t.pbt");
}

static void assert_table_of(const pb_map *map) {
    baked expected = bake_for(map, options.optimize);
    size_t size;
    const char *bytes = scratch_dir_read(dir, "t.pbt", &size);
    cr_assert(size == expected.size && !memcmp(bytes, expected.bytes, size));
    baked_free(&expected);
}

static void bake_and_check(const pb_map *map) {
    cr_assert_eq(pb_bake_file(engine, map, &options, table_path(), &report, &error), PB_OK, "%s",
                 error.message);
    assert_table_of(map);
}

static const char *bake_shard(const pb_map *map, uint32_t index, uint32_t count, const char *stem) {
    char name[32];
    snprintf(name, sizeof name, "%s%u.pbs", stem, index);
    const char *path = scratch_dir_path(dir, name);
    cr_assert_eq(pb_bake_shard(engine, map, &options, index, count, path, &report, &error), PB_OK,
                 "%s", error.message);
    return path;
}

Test(pieces, shards_merge_into_the_table_of_one_bake) {
    unsigned split = 0;
    for (uint64_t seed = 0; seed < 14; seed++) {
        sample_map *sample = sample_map_random(seed, 64);
        options.optimize = seed % 5 == 4 ? PB_OPTIMIZE_SPEED : PB_OPTIMIZE_SIZE;
        const char *shards[4];
        uint32_t count = 1 + seed % 4, busy = 0;
        for (uint32_t index = 0; index < count; index++) {
            shards[count - 1 - index] = bake_shard(sample->map, index, count, "s");
            busy += report.pieces > 0;
        }
        split += busy > 1;
        cr_assert_eq(pb_merge_shards(engine, shards, count, table_path(), NULL, &error), PB_OK,
                     "%s: %s", sample->description, error.message);
        assert_table_of(sample->map);
        sample_map_destroy(sample);
    }
    cr_expect_geq(split, 2);
}

static void assert_merge_fails(const char *const *shards, size_t count, pb_status status,
                               const char *words) {
    cr_assert_eq(pb_merge_shards(engine, shards, count, table_path(), NULL, &error), status);
    cr_assert_not_null(strstr(error.message, words), "%s", error.message);
    cr_assert_not(pb_is_table_file(table_path()));
}

Test(pieces, a_merge_names_missing_repeated_and_foreign_shards) {
    pb_map *map = noisy_grid(1), *other = noisy_grid(2);
    const char *a = bake_shard(map, 0, 3, "s"), *b = bake_shard(map, 1, 3, "s");
    assert_merge_fails((const char *[]){b}, 1, PB_ERR_ARGUMENT, "missing shard 0/3, 2/3");
    assert_merge_fails((const char *[]){a, b, a}, 3, PB_ERR_ARGUMENT, "repeated shard 0/3");
    assert_merge_fails((const char *[]){bake_shard(other, 2, 3, "map"), a, b}, 3, PB_ERR_ARGUMENT,
                       "map2.pbs (another map");
    assert_merge_fails((const char *[]){a, b, bake_shard(map, 2, 40, "many")}, 3, PB_ERR_ARGUMENT,
                       "many2.pbs (another number of shards");
    assert_merge_fails((const char *[]){scratch_dir_path(dir, "many2.pbs")}, 1, PB_ERR_ARGUMENT,
                       "missing shard 0/40, 1/40, 3/40 to 39/40");
    options.optimize = PB_OPTIMIZE_SPEED;
    assert_merge_fails((const char *[]){a, b, bake_shard(map, 2, 3, "plain")}, 3, PB_ERR_ARGUMENT,
                       "foreign shard");
    assert_merge_fails((const char *[]){scratch_dir_write_text(dir, "x.pbs", "text")}, 1,
                       PB_ERR_FORMAT, "x.pbs: not a shard");
    pb_map_destroy(other);
    pb_map_destroy(map);
}

Test(pieces, every_changed_byte_and_every_cut_of_a_shard_is_noticed) {
    sample_map *sample = sample_map_random(3, 5);
    bake_shard(sample->map, 0, 1, "s");
    size_t size;
    char *bytes = scratch_dir_read(dir, "s0.pbs", &size);
    for (size_t at = 0; at <= size; at += at < 60 || at + 60 > size ? 1 : 13) {
        bytes[at] ^= 1;
        const char *shards[] = {scratch_dir_write(dir, "changed.pbs", bytes, size + (at == size)),
                                scratch_dir_write(dir, "cut.pbs", bytes, at < size ? at : 0)};
        bytes[at] ^= 1;
        if (pb_merge_shards(engine, shards, 1, table_path(), NULL, NULL) == PB_OK ||
            pb_merge_shards(engine, shards + 1, 1, table_path(), NULL, NULL) == PB_OK)
            cr_assert_fail("byte %zu", at);
    }
    sample_map_destroy(sample);
}

/* tests/tables/README.md shows the map. */
Test(pieces, version_1_shards_merge) {
    const char *shards[] = {PB_SOURCE_DIR "/tests/tables/v1-0.pbs",
                            PB_SOURCE_DIR "/tests/tables/v1-1.pbs"};
    cr_assert_eq(pb_merge_shards(engine, shards, 2, table_path(), NULL, &error), PB_OK, "%s",
                 error.message);
    pb_table table;
    pb_map *map;
    cr_assert_eq(pb_table_open(&table, table_path(), 0, NULL), PB_OK);
    cr_assert_eq(pb_map_from_table(&table, &map, NULL), PB_OK);
    assert_table_is_exact(&table, map, 1000, "the stored shards");
    cr_assert_float_eq(pb_table_cost(&table, 0, 12), 2 + M_SQRT2, 1e-7);
    pb_map_destroy(map);
    pb_table_close(&table);
}

typedef struct test_member {
    pb_bake_leader *leader;
    uint32_t number;
    unsigned pieces_left; /* after which its link breaks */
} test_member;

static pb_status ask(unsigned threads, pb_piece_range *range, void *context, pb_error *failure) {
    (void)failure;
    const test_member *member = context;
    *range = pb_leader_assign(member->leader, member->number, threads);
    return PB_OK;
}

static pb_status deliver(const void *bytes, size_t size, void *context, pb_error *failure) {
    test_member *member = context;
    if (!member->pieces_left)
        return PB_ERR_SYSTEM;
    member->pieces_left--;
    return pb_leader_accept(member->leader, bytes, size, failure);
}

static pb_status work(const pb_map *map, test_member member) {
    pb_leader_link link = {sizeof link, ask, deliver, &member};
    return pb_bake_for_leader(engine, map, &options, &link, &error);
}

static pb_bake_leader *lead(const pb_map *map, uint32_t members) {
    pb_bake_leader *leader;
    cr_assert_eq(pb_leader_open(engine, map, &options, table_path(), members, &leader, &error),
                 PB_OK, "%s", error.message);
    return leader;
}

Test(pieces, members_share_a_bake_and_take_over_from_the_idle) {
    pb_map *map = noisy_grid(1);
    pb_bake_leader *leader = lead(map, 3);
    cr_assert_eq(work(map, (test_member){leader, 2, UINT32_MAX}), PB_OK);
    pb_progress progress = pb_leader_progress(leader);
    cr_expect_eq(progress.done, progress.total);
    cr_assert_eq(pb_leader_work(leader, 0, &error), PB_OK);
    cr_assert_eq(pb_leader_finish(leader, &report, &error), PB_OK);
    cr_expect(report.pieces > 4 && report.resumed_pieces == 0);
    assert_table_of(map);
    pb_map_destroy(map);
}

Test(pieces, a_leader_refuses_another_map_and_bakes_what_a_member_lost) {
    pb_map *map = noisy_grid(1), *other = noisy_grid(2);
    pb_bake_leader *leader = lead(map, 2);
    cr_expect_eq(work(other, (test_member){leader, 0, UINT32_MAX}), PB_ERR_DAMAGED);
    cr_expect_not_null(strstr(error.message, "another map"), "%s", error.message);
    cr_expect_eq(work(map, (test_member){leader, 1, 1}), PB_ERR_SYSTEM);
    cr_assert_eq(pb_leader_finish(leader, NULL, &error), PB_OK);
    assert_table_of(map);
    pb_map_destroy(other);
    pb_map_destroy(map);
}

/* Leaves a checkpoint of so many pieces. */
static void stop_after(const pb_map *map, unsigned pieces) {
    options.checkpoint_seconds = 0;
    pb_bake_leader *leader = lead(map, 1);
    cr_assert_eq(work(map, (test_member){leader, 0, pieces}), PB_ERR_SYSTEM);
    pb_leader_abandon(leader);
}

Test(pieces, a_bake_resumes_and_removes_its_checkpoint) {
    pb_map *map = noisy_grid(1);
    stop_after(map, 2);
    stop_after(map, 1);
    bake_and_check(map);
    cr_expect_eq(report.resumed_pieces, 3);
    cr_expect_eq(scratch_dir_count(dir), 1);
    pb_map_destroy(map);
}

Test(pieces, a_torn_or_damaged_checkpoint_gives_what_is_sound) {
    pb_map *map = noisy_grid(1);
    stop_after(map, 3);
    size_t size;
    char *bytes = scratch_dir_read(dir, "t.pbt.checkpoint", &size);
    const struct {
        size_t size, changed;
        uint32_t sound;
    } cases[] = {{size - 1, size, 2}, {size, size - 1, 2}, {size, 40, 0}, {3, size, 0}};
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        bytes[cases[at].changed] ^= 1;
        scratch_dir_write(dir, "t.pbt.checkpoint", bytes, cases[at].size);
        bytes[cases[at].changed] ^= 1;
        bake_and_check(map);
        cr_expect_eq(report.resumed_pieces, cases[at].sound, "case %zu", at);
        cr_expect_eq(scratch_dir_count(dir), 1);
    }
    pb_map_destroy(map);
}

Test(pieces, a_checkpoint_of_another_map_or_other_options_is_never_used) {
    pb_map *map = noisy_grid(1), *other = noisy_grid(2);
    stop_after(other, 2);
    bake_and_check(map);
    cr_expect_eq(report.resumed_pieces, 0);
    stop_after(map, 2);
    options.optimize = PB_OPTIMIZE_SPEED;
    bake_and_check(map);
    cr_expect_eq(report.resumed_pieces, 0);
    pb_map_destroy(other);
    pb_map_destroy(map);
}

Test(pieces, a_checkpoint_in_use_or_a_file_of_that_name_is_left_alone) {
    pb_map *map = noisy_grid(1);
    stop_after(map, 2);
    pb_work_file *held;
    cr_assert_eq(pb_work_file_claim(scratch_dir_path(dir, "t.pbt.checkpoint"), false, &held), 0);
    bake_and_check(map);
    cr_expect_eq(report.resumed_pieces, 0);
    pb_work_file_close(held, false);
    bake_and_check(map);
    cr_expect_eq(report.resumed_pieces, 2);

    scratch_dir_write_text(dir, "t.pbt.checkpoint", "my notes");
    bake_and_check(map);
    cr_expect_str_eq(scratch_dir_read(dir, "t.pbt.checkpoint", NULL), "my notes");
    pb_map_destroy(map);
}

Test(pieces, wait_on_disk_when_memory_is_short) {
    pb_map *map = noisy_grid(1);
    pb_memory_plan plan;
    for (size_t limit = 1 << 20;; limit += 100 << 10) {
        pb_engine_destroy(engine);
        engine = make_limited_engine(2, PB_ISA_AUTO, limit);
        if (pb_plan_memory(engine, map, &plan, NULL) == PB_OK)
            break;
    }
    for (int checkpoints = 0; checkpoints < 2; checkpoints++) {
        options.checkpoint_seconds = checkpoints ? 30 : INFINITY;
        bake_and_check(map);
        cr_expect(report.workers == 1 && report.spilled_bytes > plan.fragment_bytes);
        cr_expect_eq(scratch_dir_count(dir), 1);
    }
    const char *shard = bake_shard(map, 0, 1, "s");
    cr_assert_eq(pb_merge_shards(engine, &shard, 1, table_path(), &report, &error), PB_OK);
    cr_expect_gt(report.spilled_bytes, 0);
    assert_table_of(map);
    void *bytes;
    size_t size;
    cr_expect_eq(pb_bake_memory(engine, map, NULL, &bytes, &size, NULL, NULL), PB_ERR_MEMORY);
    pb_map_destroy(map);
}

Test(pieces, an_estimate_is_within_twice_the_size) {
    for (uint64_t seed = 0; seed < TRIED(24); seed++) {
        sample_map *sample = sample_map_random(seed, seed < 12 ? 4 : 70);
        if (!sample->map->nodes) {
            sample_map_destroy(sample);
            continue;
        }
        options.method = PB_TABLE_MOVES;
        options.optimize = seed % 4 == 3 ? PB_OPTIMIZE_SPEED : PB_OPTIMIZE_SIZE;
        pb_bake_estimate estimate = {.size = sizeof estimate};
        cr_assert_eq(pb_estimate_bake(engine, sample->map, &options, &estimate, &error), PB_OK);
        baked table = bake_with(engine, sample->map, options.optimize, false);
        cr_expect(estimate.table_bytes < 2 * table.size && table.size < 2 * estimate.table_bytes &&
                      estimate.seconds > 0 && isfinite(estimate.seconds),
                  "%s: %zu bytes for %zu", sample->description, (size_t)estimate.table_bytes,
                  table.size);
        baked_free(&table);
        sample_map_destroy(sample);
    }
}

Test(pieces, bad_options_are_named) {
    pb_map *map = noisy_grid(1);
    cr_expect_eq(pb_bake_shard(engine, map, NULL, 3, 3, table_path(), NULL, &error),
                 PB_ERR_ARGUMENT);
    cr_expect_not_null(strstr(error.message, "3/3"));
    options.checkpoint_seconds = -2;
    cr_expect_eq(pb_bake_file(engine, map, &options, table_path(), NULL, &error), PB_ERR_ARGUMENT);
    cr_expect_not_null(strstr(error.message, "-2"));
    pb_map_destroy(map);
}
