/* Floods in both directions from one or several seeds, their walks, and their repair. */
#include <math.h>
#include <pathbake/flood_repair.h>
#include <pathbake/flow.h>
#include <stdlib.h>

#include "differential/trial.h"
#include "support/sample_edit.h"
#include "support/true_costs.h"

enum { MAX_SEEDS = 5, MAX_START = 10, REPAIRS = 2 };

static void check_costs(const trial *t, const pb_flood *flood, const pb_map *map,
                        const pb_seed *seeds, size_t count, pb_flood_direction direction) {
    double *costs = true_costs(map, seeds, count, direction);
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (!costs_agree(pb_flood_cost(flood, site), costs[site], MAX_START))
            fail(t, "site %u costs %.17g, not %.17g", site, pb_flood_cost(flood, site),
                 costs[site]);
    free(costs);
}

static void check_seeds_and_repairs(trial *t, pb_flood_direction direction) {
    begin_subject(t, direction == PB_FLOOD_TO_GOALS ? "a flood to goals" : "a flood from sources");
    pb_seed seeds[MAX_SEEDS];
    size_t count = 1 + random_below(&t->random, MAX_SEEDS);
    for (size_t i = 0; i < count; i++) {
        seeds[i].site = perhaps_any_heading(t, random_open_site(t->map, &t->random));
        seeds[i].start = i ? random_below(&t->random, 4 * MAX_START) / 4.0 - 3 : 0;
    }
    pb_flood *flood = started_flood(t->map, seeds, count, direction, INFINITY);
    pb_flood_advance(t->engine, flood, random_below(&t->random, t->map->nodes));
    expect_ok(t, pb_flood_run(t->engine, flood, &t->error));
    check_costs(t, flood, t->map, seeds, count, direction);

    pb_map *maps[REPAIRS] = {NULL};
    for (size_t i = 0; i < REPAIRS && !t->map->layout.compass; i++) {
        begin_subject(t, "a repaired flood");
        const pb_map *old = i ? maps[i - 1] : t->map;
        pb_edit edits[MAX_SAMPLE_EDITS];
        size_t edit_count = sample_edits(old, &t->random, edits);
        expect_ok(t, pb_map_edit(old, edits, edit_count, &maps[i], &t->error));
        expect_ok(t, pb_flood_repair(t->engine, flood, maps[i], NULL, &t->error));
        check_costs(t, flood, maps[i], seeds, count, direction);
    }
    pb_flood_destroy(flood);
    for (size_t i = 0; i < REPAIRS; i++)
        pb_map_destroy(maps[i]);
}

/* Answers the queries by one flood that is started again for each goal. */
static void check_walks(trial *t) {
    begin_subject(t, "a flood's walk");
    pb_flood *flood;
    pb_site *path = allocate(t->map->nodes, sizeof *path);
    expect_ok(t, pb_flood_create(t->map, NULL, &flood, &t->error));
    for (size_t goal = 0; goal < GOALS; goal++) {
        pb_site to = t->goals[goal];
        if (!pb_map_is_open(t->map, to))
            continue;
        expect_ok(t, pb_flood_start(flood, &(pb_seed){to, 0}, 1, INFINITY, &t->error));
        expect_ok(t, pb_flood_run(t->engine, flood, &t->error));
        for (size_t i = 0, length; i < STARTS; i++) {
            pb_site from = t->starts[i];
            double cost = pb_flood_cost(flood, from);
            if (!costs_agree(cost, true_cost(t, from, goal), 0))
                fail(t, "from site %u to %u: %.17g, not %.17g", from, to, cost,
                     true_cost(t, from, goal));
            expect_ok(t, pb_flow_path(flood, from, path, t->map->nodes, &length, &t->error));
            if (isfinite(cost) && pb_verifier_check_path(t->verifier, from, to, path, length,
                                                         t->weights[goal][from]) != PB_PATH_RIGHT)
                fail(t, "from site %u to %u: the path is wrong", from, to);
        }
    }
    pb_flood_destroy(flood);
    free(path);
}

void check_floods(trial *t) {
    if (!t->map->nodes)
        return;
    check_walks(t);
    check_seeds_and_repairs(t, PB_FLOOD_TO_GOALS);
    check_seeds_and_repairs(t, PB_FLOOD_FROM_SOURCES);
}
