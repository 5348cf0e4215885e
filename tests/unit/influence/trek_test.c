/* Influence-guided search: its answers against the verifier, how it steers, and its refusals. */
#include <criterion/criterion.h>
#include <math.h>

#include "influence/trek/trek.h"
#include "search/verifier.h"
#include "solve/algorithms.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/solving.h"
#include "support/true_costs.h"

enum {
    SIDE = 41,
    SITES = SIDE * SIDE,
    MIDDLE = SIDE / 2,
    WEST = MIDDLE * SIDE,
    EAST = WEST + SIDE - 1
};

static pb_engine *engine;

static void start_engine(void) {
    engine = make_engine(2, PB_ISA_AUTO);
}

static void stop_engine(void) {
    pb_engine_destroy(engine);
}

TestSuite(trek, .init = start_engine, .fini = stop_engine);

static pb_trek_options options_for(pb_trek_rule rule, bool heuristic, pb_trail trail) {
    pb_trek_options options;
    pb_trek_options_default(&options, sizeof options);
    options.rule = rule;
    options.heuristic = heuristic;
    options.trail = trail;
    return options;
}

typedef struct party {
    pb_trek *trek;
    pb_trekker *trekker;
} party;

static party set_out(const pb_map *map, pb_trek_options options) {
    party made;
    pb_error error;
    cr_assert_eq(pb_trek_create(engine, map, &options, &made.trek, &error), PB_OK, "%s",
                 error.message);
    cr_assert_eq(pb_trekker_create(made.trek, &made.trekker, NULL), PB_OK);
    return made;
}

static void come_home(party done) {
    pb_trekker_destroy(done.trekker);
    pb_trek_destroy(done.trek);
}

static pb_trek_result search(party by, pb_trek_query query) {
    pb_trek_result result = {.size = sizeof result};
    query.size = sizeof query;
    cr_assert_eq(pb_trekker_search(by.trekker, &query, &result, NULL), PB_OK);
    return result;
}

static pb_map *open_field(pb_moves moves) {
    static double costs[SITES];
    for (size_t i = 0; i < SITES; i++)
        costs[i] = 1;
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL), PB_OK);
    return map;
}

/* A grid as a graph whose straight steps are `step` long. */
static pb_map *graph_of(const pb_map *grid, double step) {
    static pb_arc arcs[8 * SITES];
    static double places[2 * SITES];
    size_t count = 0;
    for (size_t site = 0; site < grid->layout.sites; site++) {
        count += pb_map_moves(grid, (pb_site)site, arcs + count, 8);
        places[2 * site] = step * pb_site_x(&grid->layout, (pb_site)site);
        places[2 * site + 1] = step * pb_site_y(&grid->layout, (pb_site)site);
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.coordinates = places;
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(grid->layout.sites, arcs, count, &options, &map, NULL), PB_OK);
    return map;
}

static void check_query(const sample_map *sample, const pb_verifier *verifier, party by,
                        pb_trek_query query, const pb_weight *shortest, bool is_exact) {
    pb_trek_result result = search(by, query);
    bool right = (result.answer.outcome == PB_FOUND) == (shortest[query.to] < PB_WEIGHT_FAR);
    if (right && result.answer.outcome == PB_FOUND) {
        pb_weight weight = 0;
        for (uint32_t i = 1; i < result.answer.length; i++)
            weight += pb_verifier_step(verifier, result.path[i - 1], result.path[i]);
        right = pb_verifier_check_path(verifier, query.from, query.to, result.path,
                                       result.answer.length, weight) == PB_PATH_RIGHT &&
                result.answer.cost == (double)weight / sample->map->scale &&
                (is_exact ? weight == shortest[query.to] : weight >= shortest[query.to]) &&
                result.expansions < result.held && result.held <= sample->map->nodes;
    }
    if (!right)
        cr_assert_fail("%s: from %u to %u", sample->description, query.from, query.to);
}

Test(trek, finds_a_legal_path_whenever_there_is_one) {
    static pb_weight shortest[SITES];
    unsigned graphs = 0;
    for (uint64_t seed = 0; seed < 240; seed++) {
        sample_map *sample = sample_map_random(seed, 36);
        uint64_t random = seed;
        if ((!sample->costs && !sample->coordinates) || !sample->map->nodes) {
            sample_map_destroy(sample);
            continue;
        }
        graphs += !sample->costs;
        pb_verifier *verifier;
        cr_assert_eq(pb_verifier_create(sample->map, &verifier, NULL), PB_OK);
        void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
        pb_source sources[6];
        for (size_t i = 0; i < 6; i++)
            sources[i] = (pb_source){random_below(&random, 36), random_below(&random, 36),
                                     random_below(&random, 9) - 4.0, 0.5 + random_below(&random, 4),
                                     .falloff = (pb_falloff)random_below(&random, 3)};
        for (unsigned kind = 0; kind < 6; kind++) {
            pb_trek_options options =
                options_for((pb_trek_rule)(kind / 2), kind % 2, (pb_trail)random_below(&random, 3));
            options.sources = sources;
            options.source_count = random_below(&random, 2) * (size_t)3;
            options.spacing = 1 + random_below(&random, 25);
            party by = set_out(sample->map, options);
            pb_trek_query query = {.from = random_open_site(sample->map, &random),
                                   .sources = sources + 3};
            pb_verifier_flood(verifier, query.from, false, shortest, scratch);
            for (int i = 0; i < 8; i++) {
                query.to = random_below(&random, sample->sites);
                query.source_count = random_below(&random, 2) * (size_t)3;
                bool is_plain = options.trail == PB_TRAIL_NONE && !options.source_count &&
                                !query.source_count && kind == 0 && seed % 3 == 0;
                check_query(sample, verifier, by, query, shortest, is_plain);
            }
            come_home(by);
        }
        free(scratch);
        pb_verifier_destroy(verifier);
        sample_map_destroy(sample);
    }
    cr_expect_gt(graphs, 5);
}

/* In cells. */
static double closest_approach(pb_trek_result result, double x, double y) {
    double least = INFINITY;
    for (uint32_t i = 0; i < result.answer.length; i++) {
        uint32_t column = result.path[i] % SIDE, row = result.path[i] / SIDE;
        least = fmin(least, hypot(column - x, row - y));
    }
    return least;
}

Test(trek, bends_to_attractors_and_goes_round_repulsors) {
    const double sigma = sqrt(10), steps[] = {1, 1, 0.001};
    pb_map *maps[3] = {open_field(PB_MOVES_8), open_field(PB_MOVES_HEX_ODD_R)};
    maps[2] = graph_of(maps[0], steps[2]);
    for (unsigned i = 0; i < 6; i++) {
        double step = steps[i / 2];
        party by = set_out(maps[i / 2], options_for(PB_TREK_XTREK, i % 2, PB_TRAIL_NONE));
        pb_source source = {MIDDLE * step, (MIDDLE - 6) * step, -1, sigma * step, 0, 0};
        pb_trek_query query = {.from = WEST, .to = EAST, .sources = &source, .source_count = 1};
        cr_expect_leq(closest_approach(search(by, query), MIDDLE, MIDDLE - 6), 3, "case %u", i);
        source.amplitude = 1;
        source.y = MIDDLE * step;
        cr_expect_gt(closest_approach(search(by, query), MIDDLE, MIDDLE), 6.7, "case %u", i);
        query.to = WEST + MIDDLE; /* under the repulsor, so everything else comes first */
        pb_trek_result result = search(by, query);
        cr_expect(result.answer.outcome == PB_FOUND && result.expansions > SITES - 200);
        query.source_count = 0; /* which has left no trace */
        cr_expect_float_eq(search(by, query).answer.cost, MIDDLE, 1e-5);
        come_home(by);
    }
    for (size_t i = 0; i < 3; i++)
        pb_map_destroy(maps[i]);
}

Test(trek, the_rivals_keep_their_distance_too) {
    pb_map *map = open_field(PB_MOVES_8);
    pb_source source = {MIDDLE, MIDDLE, 30, 2, 0, 0}; /* its radius is 6.755 */
    pb_trek_query query = {.from = WEST, .to = EAST, .sources = &source, .source_count = 1};
    for (unsigned i = 0; i < 4; i++) {
        party by =
            set_out(map, options_for(i / 2 ? PB_TREK_CAN : PB_TREK_RAP, i % 2, PB_TRAIL_NONE));
        cr_expect_gt(closest_approach(search(by, query), MIDDLE, MIDDLE), i / 2 ? 3 : 6.755);
        come_home(by);
    }
    pb_map_destroy(map);
}

enum { CAVE = 96, CAVE_SITES = CAVE * CAVE };

/* Round rocks, behind which the waves from two attractors meet. */
static void scatter_rocks(uint64_t *random, double *costs) {
    for (size_t site = 0; site < CAVE_SITES; site++)
        costs[site] = 1;
    for (int rock = 0; rock < 40; rock++) {
        int x = (int)random_below(random, CAVE), y = (int)random_below(random, CAVE);
        int squared_radius = 4 + (int)random_below(random, 50);
        for (int site = 0; site < CAVE_SITES; site++) {
            int across = site % CAVE - x, down = site / CAVE - y;
            costs[site] *= across * across + down * down > squared_radius;
        }
    }
}

/* Marks and counts the sites that can be reached without entering a repulsor. */
static size_t mark_clear(const pb_map *map, const double *field, pb_site from, uint8_t *clear) {
    static pb_site sites[CAVE_SITES];
    size_t count = 1;
    sites[0] = from;
    clear[from] = 1;
    for (size_t i = 0; i < count; i++) {
        for (pb_move_cursor move = pb_moves_from(map, sites[i]); pb_next_move(map, &move);) {
            if (!clear[move.to] && field[move.to] < 0.1) {
                clear[move.to] = 1;
                sites[count++] = move.to;
            }
        }
    }
    return count;
}

/* Pruning must hide nothing: with the goal under a repulsor, all that is clear comes first. */
Test(trek, enters_a_repulsor_only_when_nothing_else_is_left) {
    static double field[CAVE_SITES], costs[CAVE_SITES];
    static uint8_t visited[CAVE_SITES], clear[CAVE_SITES];
    unsigned compared = 0;
    /* With seed 61, a cell is reached only by a step that was dropped at first. */
    for (uint64_t seed = 40; seed < 64; seed++) {
        uint64_t random = seed;
        pb_map *map;
        scatter_rocks(&random, costs);
        cr_assert_eq(pb_map_from_costs(CAVE, CAVE, costs, NULL, &map, NULL), PB_OK);
        party by = set_out(map, options_for(PB_TREK_XTREK, seed % 2, PB_TRAIL_MST));
        pb_site from = random_open_site(map, &random), to = random_open_site(map, &random);
        pb_source on_goal = {
            pb_site_x(&map->layout, to), pb_site_y(&map->layout, to), 50, 0.3, 0, 0};
        pb_trek_query query = {
            .from = from, .to = to, .sources = &on_goal, .source_count = 1, .visited = visited};
        query.max_expansions = 1;
        search(by, query);
        pb_trekker_read_field(by.trekker, field);
        memset(clear, 0, sizeof clear);
        query.max_expansions = mark_clear(map, field, from, clear);
        memset(visited, 0, sizeof visited);
        bool stopped = search(by, query).answer.outcome == PB_OVER_BUDGET;
        for (pb_site site = 0; stopped && site < CAVE_SITES; site++)
            if (visited[site] != clear[site])
                cr_assert_fail("seed %u is wrong at site %u", (unsigned)seed, site);
        compared += stopped;
        come_home(by);
        pb_map_destroy(map);
    }
    cr_expect_gt(compared, 10);
}

/* Three rooms in a row, whose middle one leads down to a fourth. */
static const char ROOMS[] = "#########################\n"
                            "#.......#.......#.......#\n"
                            "#.......#.......#.......#\n"
                            "#.......#.......#.......#\n"
                            "#.......................#\n"
                            "#.......#.......#.......#\n"
                            "#.......#.......#.......#\n"
                            "#.......#.......#.......#\n"
                            "############.############\n"
                            "#########.......#########\n"
                            "#########.......#########\n"
                            "#########.......#########\n"
                            "#########.......#########\n"
                            "#########.......#########\n"
                            "#########################\n";
enum { ROW = 25, LEFT = 4 * ROW + 2, RIGHT = 4 * ROW + 22, CELLAR = 11 * ROW + 12 };

static void check_rooms(const pb_map *map, pb_trail trail) {
    static double field[SITES];
    party by = set_out(map, options_for(PB_TREK_XTREK, false, trail));
    const uint32_t *regions = pb_trek_regions(by.trek);
    cr_assert(pb_trek_door(by.trek, 2) && !pb_trek_door(by.trek, 3));
    const pb_doorway *down = pb_trek_door(by.trek, 2);
    cr_expect(down->regions[0] == regions[LEFT + 10] && down->regions[1] == regions[CELLAR]);
    cr_expect(regions[LEFT] != regions[LEFT + 10] && regions[RIGHT] != regions[LEFT + 10]);
    cr_expect_leq(fabs(down->sites[0] - (8.5 * ROW)), 2 * ROW);

    uint8_t visited[SITES] = {0};
    pb_trek_result result =
        search(by, (pb_trek_query){.from = LEFT, .to = RIGHT, .visited = visited});
    cr_expect(result.trail[0] == LEFT && result.trail[result.trail_length - 1] == RIGHT);
    cr_expect(result.doors_passed == 2 && result.attractors == 1 && !visited[CELLAR]);
    pb_trekker_read_field(by.trekker, field);
    cr_expect(field[RIGHT] == -1 && field[down->sites[0]] >= 1 && field[LEFT + 6] == 0);

    /* The last trail can be used again, and the next query has its own doors. */
    pb_trek_query again = {.from = LEFT, .to = RIGHT, .trail = result.trail, .trail_length = 11};
    cr_expect_eq(search(by, again).doors_passed, 1);
    cr_expect_eq(search(by, (pb_trek_query){.from = CELLAR, .to = CELLAR}).answer.length, 1);
    pb_trekker_read_field(by.trekker, field);
    cr_expect(field[RIGHT] == 0 && field[LEFT + 6] > 0.5);
    come_home(by);
}

Test(trek, rooms_are_regions_and_only_the_trails_doors_open) {
    for (pb_moves moves = PB_MOVES_8; moves <= PB_MOVES_HEX_EVEN_Q; moves++) {
        pb_map_options options;
        pb_map_options_default(&options, sizeof options);
        options.rules.moves = moves;
        pb_map *map = drawn_map(ROOMS, &options);
        check_rooms(map, PB_TRAIL_SHORTEST);
        if (moves == PB_MOVES_8)
            check_rooms(map, PB_TRAIL_MST);
        pb_map_destroy(map);
    }
}

Test(trek, a_graph_has_the_same_doors_and_paths_at_any_scale) {
    static double costs[SITES];
    for (size_t i = 0; i < SITES; i++)
        costs[i] = i % SIDE != MIDDLE || i / SIDE == 10;
    pb_map *grid;
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, NULL, &grid, NULL), PB_OK);
    uint64_t held[2];
    for (size_t i = 0; i < 2; i++) {
        double step = i ? 0x1p-20 : 0x1p20;
        pb_map *graph = graph_of(grid, step);
        party by = set_out(graph, options_for(PB_TREK_XTREK, false, PB_TRAIL_MST));
        pb_trek_info info = {.size = sizeof info};
        pb_trek_describe(by.trek, &info);
        cr_expect(info.doors == 1 && info.step >= step && info.step < 1.5 * step);
        pb_trek_result result = search(by, (pb_trek_query){.from = WEST, .to = EAST});
        cr_expect_eq(result.doors_passed, 1);
        held[i] = result.held;
        come_home(by);
        pb_map_destroy(graph);
    }
    cr_expect_eq(held[0], held[1]);
    pb_map_destroy(grid);
}

/* A path in a minimum spanning tree has the lightest heaviest step of all between its ends. */
Test(trek, the_trees_trail_takes_the_lightest_edges) {
    pb_map *map = drawn_map(".9.\n.#.\n...\n", NULL);
    party by = set_out(map, options_for(PB_TREK_XTREK, true, PB_TRAIL_MST));
    pb_trek_result result = search(by, (pb_trek_query){.from = 0, .to = 2});
    const pb_site around[] = {0, 3, 6, 7, 8, 5, 2};
    cr_assert_eq(result.trail_length, 7);
    cr_expect_arr_eq(result.trail, around, sizeof around);
    come_home(by);
    pb_map_destroy(map);
}

static uint64_t hash_batch(pb_engine *on, const pb_map *map, pb_algorithm algorithm) {
    enum { COUNT = 24 };
    pb_query queries[COUNT];
    pb_answer answers[COUNT];
    fill_queries(5, map, queries, COUNT);
    pb_trek_options guidance = options_for(PB_TREK_XTREK, true, (pb_trail)(algorithm % 3 > 0));
    pb_solver_options options = path_options(algorithm);
    options.trek = &guidance;
    pb_solver *solver = make_solver(on, map, NULL, &options);
    cr_assert_eq(pb_solve(solver, queries, COUNT, answers, NULL), PB_OK);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT; i++) {
        hash = 31 * hash + detail_of(solver, i).held;
        for (uint32_t step = 0; step < answers[i].length; step++)
            hash = 31 * hash + pb_solver_path(solver, i)[step];
    }
    pb_solver_destroy(solver);
    return hash;
}

Test(trek, batches_are_the_same_at_any_thread_count_and_on_any_instruction_set) {
    pb_map *map = scattered_map(7, 48, 2);
    pb_engine *plain = make_engine(1, PB_ISA_SCALAR), *team = make_engine(5, PB_ISA_AUTO);
    uint64_t last = 0;
    for (pb_algorithm algorithm = PB_ALGORITHM_DJ_TREK; pb_algorithm_is_guided(algorithm);
         algorithm++) {
        uint64_t hash = hash_batch(plain, map, algorithm);
        cr_expect(hash == hash_batch(team, map, algorithm) && hash != last, "%d", algorithm);
        last = hash;
    }
    pb_engine_destroy(plain);
    pb_engine_destroy(team);
    pb_map_destroy(map);
}

static void expect_refusal(const pb_map *map, pb_trek_options options, const char *phrase) {
    pb_trek *trek;
    pb_error error;
    cr_assert_eq(pb_trek_create(engine, map, &options, &trek, &error), PB_ERR_ARGUMENT, "%s",
                 phrase);
    cr_expect(!trek && strstr(error.message, phrase), "%s", error.message);
}

Test(trek, bad_parameters_are_named) {
    pb_map *map = drawn_map("....\n", NULL), *bare;
    const pb_trek_options good = options_for(PB_TREK_XTREK, true, PB_TRAIL_MST);
    pb_trek_options bad[5] = {good, good, good, good, good};
    pb_source source = {.amplitude = 1, .sigma = -2};
    bad[0].sigma_steps = 0;
    bad[1].amplitude = NAN;
    bad[2].spacing = 0;
    bad[3].trail = (pb_trail)3;
    bad[4].sources = &source;
    bad[4].source_count = 1;
    const char *phrases[] = {"sigma is 0", "amplitude is nan", "spacing is 0", "trail number 3",
                             "source 0: sigma is -2"};
    for (size_t i = 0; i < 5; i++)
        expect_refusal(map, bad[i], phrases[i]);
    cr_assert_eq(pb_map_from_arcs(2, &(pb_arc){0, 1, 1}, 1, NULL, &bare, NULL), PB_OK);
    expect_refusal(bare, good, "no coordinates");

    party by = set_out(map, good);
    pb_trek_query query = {sizeof query, 0, 3, .sources = &source, .source_count = 1};
    pb_trek_result result = {.size = sizeof result};
    pb_error error;
    cr_expect_eq(pb_trekker_search(by.trekker, &query, &result, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "sigma is -2"));
    query = (pb_trek_query){sizeof query, 0, 3, .trail = &(pb_site){4}, .trail_length = 1};
    cr_expect_eq(pb_trekker_search(by.trekker, &query, &result, &error), PB_ERR_ARGUMENT);
    cr_expect_eq(search(by, (pb_trek_query){.from = 0, .to = 3}).answer.cost, 3);
    cr_expect_eq(search(by, (pb_trek_query){.from = 0, .to = 4}).answer.outcome, PB_OUT_OF_BOUNDS);
    come_home(by);
    pb_map_destroy(bare);
    pb_map_destroy(map);
}
