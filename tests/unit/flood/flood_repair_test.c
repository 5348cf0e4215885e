/* A repaired flood has the costs of a fresh one, and a small edit touches few sites. */
#include <criterion/criterion.h>
#include <math.h>

#include <pathbake/flood_repair.h>

#include "map/map.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_edit.h"
#include "support/sample_map.h"
#include "support/true_costs.h"

enum { MAX_SEEDS = 4 };

typedef struct trial {
    pb_engine *engine;
    pb_map *map;
    pb_flood *flood;
    pb_seed seeds[MAX_SEEDS];
    size_t seed_count;
    pb_flood_direction direction;
    double cap;
} trial;

static void begin(trial *t) {
    t->flood = started_flood(t->map, t->seeds, t->seed_count, t->direction, t->cap);
    pb_flood_advance(t->engine, t->flood, UINT64_MAX);
}

/* Checks the repaired flood against the verifier. */
static pb_repair_report edit(trial *t, const pb_edit *edits, size_t count, const char *what) {
    pb_map *edited;
    pb_error error;
    pb_repair_report report = {.size = sizeof report};
    if (pb_map_edit(t->map, edits, count, &edited, &error) != PB_OK ||
        pb_flood_repair(t->engine, t->flood, edited, &report, &error) != PB_OK)
        cr_assert_fail("%s: %s", what, error.message);
    pb_map_destroy(t->map);
    t->map = edited;
    double *costs = true_costs(edited, t->seeds, t->seed_count, t->direction);
    for (pb_site site = 0; site < edited->layout.sites; site++) {
        double got = pb_flood_cost(t->flood, site);
        double want = costs[site] > t->cap ? INFINITY : costs[site];
        if (!costs_agree(got, want, 10) &&
            !(isfinite(t->cap) && costs_agree(costs[site], t->cap, 10)))
            cr_assert_fail("%s: site %u costs %.9g, not %.9g", what, site, got, want);
    }
    free(costs);
    return report;
}

static void assert_is_as_fresh(const trial *t, const char *what) {
    for (size_t i = 0; i < t->seed_count; i++)
        if (!pb_map_is_open(t->map, t->seeds[i].site))
            return;
    trial fresh = *t;
    begin(&fresh);
    for (pb_site site = 0; site < t->map->layout.sites; site++)
        if (pb_flood_cost(t->flood, site) != pb_flood_cost(fresh.flood, site))
            cr_assert_fail("%s: site %u differs from a fresh flood", what, site);
    pb_flood_destroy(fresh.flood);
}

static void choose_seeds(trial *t, uint64_t *random) {
    t->seed_count = 1 + random_below(random, MAX_SEEDS);
    for (size_t i = 0; i < t->seed_count; i++) {
        double start = random_chance(random, 50) ? 0 : random_below(random, 40) / 4.0 - 3;
        t->seeds[i] = (pb_seed){random_open_site(t->map, random), start};
    }
    t->direction = (pb_flood_direction)random_below(random, 2);
    t->cap = random_chance(random, 30) ? 0.37 + random_below(random, 30) : INFINITY;
}

Test(flood_repair, matches_the_verifier_and_a_fresh_flood) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_edit edits[MAX_SAMPLE_EDITS];
    unsigned repairs = 0, restarts = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        sample_map *sample = sample_map_random(seed, seed % 2 ? 7 : 20);
        trial t = {.engine = engine, .map = sample->map};
        uint64_t random = seed;
        if (t.map->nodes) {
            choose_seeds(&t, &random);
            begin(&t);
        }
        for (int round = 0; t.flood && round < 6; round++) {
            size_t count = sample_edits(t.map, &random, edits);
            if (count && random_chance(&random, 20) && sample->costs)
                edits[0].site = t.seeds[0].site;
            bool restarted = edit(&t, edits, count, sample->description).restarted;
            restarts += restarted;
            repairs += !restarted;
            assert_is_as_fresh(&t, sample->description);
        }
        pb_flood_destroy(t.flood);
        sample->map = t.map;
        sample_map_destroy(sample);
    }
    cr_expect(repairs > 2000 && restarts > 100, "%u repairs, %u restarts", repairs, restarts);
    pb_engine_destroy(engine);
}

Test(flood_repair, touches_only_what_an_edit_affects) {
    enum { SIDE = 150, CELLS = SIDE * SIDE, NEAR_CORNER = CELLS - 5 * SIDE - 5 };
    static double costs[CELLS];
    for (size_t i = 0; i < CELLS; i++)
        costs[i] = 1;
    trial t = {.engine = make_engine(2, PB_ISA_AUTO), .seed_count = 1, .cap = INFINITY};
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, NULL, &t.map, NULL), PB_OK);
    begin(&t);
    for (int cost = 0; cost < 2; cost++) {
        pb_repair_report report = edit(&t, &(pb_edit){NEAR_CORNER, 0, cost}, 1, "a pillar");
        cr_expect(!report.restarted && report.touched >= 5 && report.touched <= 25);
    }
    cr_expect_eq(edit(&t, &(pb_edit){1, 0, 1}, 1, "no change").touched, 0);

    cr_expect(edit(&t, &(pb_edit){0, 0, 0}, 1, "a blocked goal").restarted);
    cr_expect_eq(pb_flood_reached(t.flood), 0);
    cr_expect_eq(edit(&t, &(pb_edit){0, 0, 1}, 1, "the goal again").touched, CELLS);

    cr_assert_eq(pb_flood_start(t.flood, t.seeds, 1, INFINITY, NULL), PB_OK);
    pb_flood_advance(t.engine, t.flood, 500);
    cr_expect(edit(&t, &(pb_edit){NEAR_CORNER, 0, 0}, 1, "half done").restarted);

    pb_map *other;
    cr_assert_eq(pb_map_from_costs(2, 2, costs, NULL, &other, NULL), PB_OK);
    cr_expect_eq(pb_flood_repair(t.engine, t.flood, other, NULL, NULL), PB_ERR_ARGUMENT);
    pb_map_destroy(other);
    pb_flood_destroy(t.flood);
    pb_map_destroy(t.map);
    pb_engine_destroy(t.engine);
}
