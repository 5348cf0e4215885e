/* Tables by each method and in each coding, and the same bytes from shards. */
#include <pathbake/bake.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bake/corners/bake.h"
#include "base/headings.h"
#include "differential/trial.h"

enum { MAX_SHARDS = 4, PERCENT_SHARDED = 10, PATH_BYTES = 1024 };

static void check_first_moves(const trial *t, const pb_table *table) {
    for (size_t goal = 0; goal < GOALS; goal++) {
        const pb_weight *weights = t->weights[goal];
        for (pb_site from = 0, to = t->goals[goal], next; from < t->map->layout.sites; from++) {
            pb_outcome outcome = pb_table_next(table, from, to, &next);
            if (outcome != true_outcome(t, from, goal) ||
                (outcome == PB_FOUND && !pb_stands_for(&t->map->layout, to, from) &&
                 weights[from] != pb_verifier_step(t->verifier, from, next) + weights[next]))
                fail(t, "from site %u to %u: the first move is wrong", from, to);
        }
    }
}

/* From every state at once, which is how a planner asks. */
static void check_costs_to(const trial *t, const pb_table *table) {
    const uint32_t sites = t->map->layout.sites;
    pb_site *from = allocate(sites, sizeof *from);
    double *costs = allocate(sites, sizeof *costs);
    for (pb_site site = 0; site < sites; site++)
        from[site] = site;
    for (size_t goal = 0; goal < GOALS; goal++) {
        pb_table_costs_to(table, from, sites, t->goals[goal], costs);
        for (pb_site site = 0; site < sites; site++)
            if (costs[site] != true_cost(t, site, goal))
                fail(t, "from site %u to %u: the table's cost is wrong", site, t->goals[goal]);
    }
    free(from);
    free(costs);
}

static void check_shards(trial *t, const pb_bake_options *options, const void *bytes, size_t size) {
    const char *parent = getenv("TMPDIR"), *shards[MAX_SHARDS];
    char folder[PATH_BYTES / 2], paths[MAX_SHARDS + 1][PATH_BYTES];
    snprintf(folder, sizeof folder, "%s/pathbake-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder))
        fail(t, "cannot create %s", folder);
    uint32_t count = 1 + random_below(&t->random, MAX_SHARDS);
    for (uint32_t i = 0; i <= count; i++)
        snprintf(paths[i], PATH_BYTES, "%s/%u", folder, i);
    for (uint32_t i = 0; i < count; i++) {
        begin_subject(t, "a shard");
        shards[i] = paths[i];
        expect_ok(t,
                  pb_bake_shard(t->engine, t->map, options, i, count, paths[i], NULL, &t->error));
    }
    begin_subject(t, "merged shards");
    expect_ok(t, pb_merge_shards(t->engine, shards, count, paths[count], NULL, &t->error));
    char *merged = allocate(size + 1, 1);
    FILE *file = fopen(paths[count], "rb");
    if (!file || fread(merged, 1, size + 1, file) != size || memcmp(merged, bytes, size) != 0)
        fail(t, "%s differs from the table of one bake", paths[count]);
    fclose(file);
    free(merged);
    for (uint32_t i = 0; i <= count; i++)
        remove(paths[i]);
    rmdir(folder);
}

static void check_labels(trial *t, const pb_bake_options *options) {
    void *bytes;
    size_t size;
    pb_table table;
    expect_ok(t, pb_bake_memory(t->engine, t->map, options, &bytes, &size, NULL, &t->error));
    expect_ok(t, pb_table_open_memory(&table, bytes, size, 0, &t->error));
    check_first_moves(t, &table);
    if (t->map->layout.compass)
        check_costs_to(t, &table);
    check_solver(t, PB_ALGORITHM_AUTO, &table);
    pb_table_close(&table);
    pb_bake_free(bytes);
}

/* With every label and no arcs, if the map allows; with both; and with fewer labels. */
static void check_cuts(trial *t) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CUTS;
    options.purpose = random_chance(&t->random, 50) ? PB_FOR_COSTS : PB_FOR_PATHS;
    options.max_size = random_chance(&t->random, 50) ? UINT64_MAX : 0;
    begin_subject(t, "a table of cut labels");
    check_labels(t, &options);
}

void check_tables(trial *t) {
    if (!t->map->nodes)
        return;
    check_cuts(t);
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CORNERS;
    if (pb_corners_baker.check(t->map, NULL) == PB_OK) {
        begin_subject(t, "a table of corner labels");
        check_labels(t, &options);
    }
    options.method = PB_TABLE_MOVES;
    for (pb_optimize goal = PB_OPTIMIZE_SIZE; goal <= PB_OPTIMIZE_SPEED; goal++) {
        begin_subject(t, goal == PB_OPTIMIZE_SIZE ? "a table for size" : "a table for speed");
        options.optimize = goal;
        options.wide_lanes = random_chance(&t->random, 25);
        void *bytes;
        size_t size;
        pb_table table;
        expect_ok(t, pb_bake_memory(t->engine, t->map, &options, &bytes, &size, NULL, &t->error));
        expect_ok(t, pb_table_open_memory(&table, bytes, size, 0, &t->error));
        check_first_moves(t, &table);
        check_solver(t, PB_ALGORITHM_AUTO, &table);
        if (random_chance(&t->random, PERCENT_SHARDED))
            check_shards(t, &options, bytes, size);
        pb_table_close(&table);
        pb_bake_free(bytes);
    }
}
