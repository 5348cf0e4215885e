#include <criterion/criterion.h>
#include <pathbake/crowd.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "search/verifier.h"
#include "support/sample_map.h"
#include "support/seeds.h"

enum { MOST = 400 };

static pb_engine *engine_of(unsigned threads) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = threads;
    pb_engine *engine;
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
    return engine;
}

static pb_map *drawn(uint32_t width, const char *cells) {
    const double legend[256] = {['.'] = 1};
    pb_map *map;
    cr_assert_eq(pb_map_from_symbols(width, (uint32_t)strlen(cells) / width, (const uint8_t *)cells,
                                     legend, NULL, &map, NULL),
                 PB_OK);
    return map;
}

static bool cross(const pb_map *map, pb_query a, pb_query b) {
    if (map->layout.kind != PB_MAP_GRID || map->rules.moves != PB_MOVES_8)
        return false;
    uint32_t w = map->layout.width;
    return abs((int)(a.from % w - a.to % w)) == 1 && abs((int)(a.from / w - a.to / w)) == 1 &&
           b.from == a.from / w * w + a.to % w && b.to == a.to / w * w + a.from % w;
}

typedef struct outcome {
    pb_crowd_info info;
    uint64_t hash;
} outcome;

/* Runs until all have arrived or `ticks` have passed, and checks every move. */
static outcome run(pb_engine *engine, const pb_map *map, pb_crowd *crowd, uint64_t ticks,
                   const char *name) {
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    outcome end = {.info.size = sizeof end.info};
    pb_site before[MOST], after[MOST];
    uint32_t flags[MOST], later_flags[MOST];
    for (pb_crowd_describe(crowd, &end.info); end.info.arrived < end.info.agents && ticks--;
         pb_crowd_describe(crowd, &end.info)) {
        pb_crowd_read(crowd, before, flags);
        bool right = pb_crowd_tick(engine, crowd, NULL) == PB_OK;
        pb_crowd_read(crowd, after, later_flags);
        for (uint32_t a = 0; a < end.info.agents; a++) {
            end.hash = end.hash * 1000003 + after[a] * UINT64_C(4) + later_flags[a];
            if (before[a] != after[a])
                right &= !(flags[a] & PB_POSE_ARRIVED) && !(later_flags[a] & PB_POSE_SHIELDED) &&
                         pb_verifier_step(verifier, before[a], after[a]) < PB_WEIGHT_FAR;
            for (uint32_t b = 0; !(flags[a] & PB_POSE_ARRIVED) && b < end.info.agents; b++)
                if (a != b && !(flags[b] & PB_POSE_ARRIVED))
                    right &= after[a] != after[b] &&
                             (after[a] != before[b] || after[b] != before[a]) &&
                             !cross(map, (pb_query){before[a], after[a]},
                                    (pb_query){before[b], after[b]});
        }
        if (!right)
            cr_assert_fail("%s: tick %d", name, (int)end.info.ticks);
    }
    pb_verifier_destroy(verifier);
    return end;
}

static outcome run_trips(pb_engine *engine, const pb_map *map, const pb_query *trips,
                         uint32_t count, const pb_crowd_options *options, const char *name) {
    pb_crowd *crowd;
    pb_error error;
    cr_assert_eq(pb_crowd_create(engine, map, trips, count, options, &crowd, &error), PB_OK,
                 "%s: %s", name, error.message);
    outcome end = run(engine, map, crowd, 5000, name);
    pb_crowd_destroy(crowd);
    cr_assert_eq(end.info.arrived, count, "%s: %u of %u", name, end.info.arrived, count);
    return end;
}

Test(crowd, all_reach_a_common_goal_without_meeting_even_from_a_full_map) {
    pb_engine *engine = engine_of(1);
    uint64_t repairs = 0, pushes = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        sample_map *sample = sample_map_random(seed, 12);
        const pb_map *map = sample->map;
        pb_verifier *verifier;
        cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
        uint64_t random = seed;
        pb_site goal = pb_random_below(&random, sample->sites);
        pb_weight weights[MOST];
        void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
        pb_verifier_flood(verifier, goal, true, weights, scratch);
        pb_query trips[MOST];
        uint32_t count = 0;
        for (pb_site site = 0; site < sample->sites; site++)
            if (weights[site] < PB_WEIGHT_FAR && pb_random_below(&random, 4) <= seed % 4)
                trips[count++] = (pb_query){site, goal};
        pb_trek_options trek;
        pb_trek_options_default(&trek, sizeof trek);
        trek.trail = seed % 5 < 3 ? PB_TRAIL_MST : PB_TRAIL_SHORTEST;
        pb_crowd_options options = {sizeof options, &trek, (uint32_t)(seed % 7 / 2)};
        if (count && (sample->width || sample->coordinates)) {
            outcome end = run_trips(engine, map, trips, count, &options, sample->description);
            repairs += end.info.repairs;
            pushes += end.info.pushes;
        }
        free(scratch);
        pb_verifier_destroy(verifier);
        sample_map_destroy(sample);
    }
    cr_expect(repairs > 100 && pushes > 10, "%d, %d", (int)repairs, (int)pushes);
    pb_engine_destroy(engine);
}

Test(crowd, two_rooms_change_places_through_a_corridor_alike_on_any_engine) {
    pb_map *map = drawn(19, "......#######......"
                            "......#######......"
                            "..................."
                            "......#######......"
                            "......###.###......"
                            "......#######......");
    pb_engine *engines[] = {engine_of(1), engine_of(3)};
    for (uint64_t seed = 0; seed < TRIED(20); seed++) {
        pb_query trips[MOST];
        uint32_t count = 0;
        uint64_t random = seed;
        for (pb_site site = 0; site < 19 * 6; site++) {
            uint32_t x = site % 19, row = pb_random_below(&random, 6);
            if ((x < 6 || x > 12) && pb_random_below(&random, 3) <= seed % 2)
                trips[count++] = (pb_query){site, row * 19 + 18 - x};
        }
        outcome one = run_trips(engines[0], map, trips, count, NULL, "rooms");
        cr_expect_gt(one.info.pushes, 0);
        if (seed < 2)
            cr_expect_eq(run_trips(engines[1], map, trips, count, NULL, "rooms").hash, one.hash);
    }
    pb_engine_destroy(engines[0]);
    pb_engine_destroy(engines[1]);
    pb_map_destroy(map);
}

Test(crowd, one_backs_out_of_a_dead_end_for_another) {
    pb_map *map = drawn(9, "...######"
                           "........."
                           "...######");
    pb_engine *engine = engine_of(1);
    const pb_query trips[] = {{14, 17}, {16, 0}, {17, 18}};
    run_trips(engine, map, trips, 3, NULL, "dead end");
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

Test(crowd, a_stopped_agent_is_shielded_only_while_it_blocks_another) {
    pb_map *map = drawn(7, "......."
                           ".#####."
                           ".......");
    pb_engine *engine = engine_of(1);
    const pb_query trips[] = {{0, 6}, {3, 5}};
    pb_crowd *crowd;
    cr_assert_eq(pb_crowd_create(engine, map, trips, 2, NULL, &crowd, NULL), PB_OK);
    cr_assert_eq(pb_crowd_pause(crowd, 1, true, NULL), PB_OK);
    for (int tick = 1; tick <= 4; tick++) {
        uint32_t flags[2];
        run(engine, map, crowd, 1, "ring");
        pb_crowd_read(crowd, NULL, flags);
        cr_expect_eq(flags[1], tick == 2 ? PB_POSE_SHIELDED : 0, "tick %d", tick);
    }
    pb_crowd_info info = run(engine, map, crowd, 10, "ring").info;
    cr_expect(info.arrived == 1 && info.repairs == 1 && info.shields == 1 && info.pushes == 0);
    cr_assert_eq(pb_crowd_pause(crowd, 1, false, NULL), PB_OK);
    cr_expect_eq(run(engine, map, crowd, 2, "ring").info.arrived, 2);
    cr_expect_eq(pb_crowd_pause(crowd, 2, true, NULL), PB_ERR_ARGUMENT);
    pb_crowd_destroy(crowd);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

Test(crowd, goes_round_a_paused_agent_through_dear_ground) {
    const double costs[] = {1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1000, 1, 1};
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(5, 3, costs, NULL, &map, NULL), PB_OK);
    pb_engine *engine = engine_of(1);
    const pb_query trips[] = {{0, 4}, {2, 3}};
    pb_crowd *crowd;
    cr_assert_eq(pb_crowd_create(engine, map, trips, 2, NULL, &crowd, NULL), PB_OK);
    cr_assert_eq(pb_crowd_pause(crowd, 1, true, NULL), PB_OK);
    cr_expect_eq(run(engine, map, crowd, 20, "swamp").info.arrived, 1);
    pb_crowd_destroy(crowd);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

Test(crowd, bad_trips_are_named) {
    pb_map *map = drawn(5, "...#.");
    pb_engine *engine = engine_of(1);
    const struct {
        pb_query second;
        const char *message;
    } cases[] = {{{0, 1}, "agents 0 and 1 both start on site 0"},
                 {{3, 1}, "agent 1 can't go from site 3 to site 1: start-blocked"},
                 {{1, 9}, "to site 9: out-of-bounds"},
                 {{1, 4}, "to site 4: no-path"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const pb_query trips[] = {{0, 2}, cases[i].second};
        pb_crowd *crowd;
        pb_error error;
        cr_expect_eq(pb_crowd_create(engine, map, trips, 2, NULL, &crowd, &error), PB_ERR_ARGUMENT);
        cr_expect(!crowd && strstr(error.message, cases[i].message), "%s", error.message);
    }
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}
