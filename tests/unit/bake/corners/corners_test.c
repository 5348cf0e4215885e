/* Tables of corner labels against the verifier, and their bytes against themselves. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/view.h"
#include "search/jps/rules.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"

typedef struct scene {
    pb_map *map;
    char description[64];
} scene;

/* Walls at any angle make staircases of corners, and many paths of equal cost. */
static void draw_slanted_walls(uint64_t *state, uint32_t width, uint32_t height, double *costs) {
    for (uint32_t i = 0; i < width * height; i++)
        costs[i] = 1;
    for (uint32_t walls = 1 + random_below(state, (width + height) / 4 + 1); walls--;) {
        double cost = random_chance(state, 10) ? PB_WATER : 0;
        int64_t x = random_below(state, width), y = random_below(state, height);
        int64_t dx = (int64_t)random_below(state, 17) - 8,
                dy = (int64_t)random_below(state, 17) - 8;
        int64_t length = random_below(state, width + height), thick = random_below(state, 4);
        for (int64_t step = 0; step <= length; step++)
            for (int64_t part = 0; part <= thick; part++) {
                int64_t at_x = x + step * dx / 16 + part % 2, at_y = y + step * dy / 16 + part / 2;
                if (at_x >= 0 && at_x < width && at_y >= 0 && at_y < height)
                    costs[at_y * width + at_x] = cost;
            }
    }
}

static pb_rules rules_of(uint64_t *state, pb_rules rules) {
    static const double diagonals[] = {1, 1.5, 2, 1.0625, 1.7320508075688772, 3};
    rules.moves = random_chance(state, 20) ? PB_MOVES_4 : PB_MOVES_8;
    if (rules.moves == PB_MOVES_8 && random_chance(state, 50))
        rules.corners = (pb_corners)random_below(state, 3);
    if (rules.moves == PB_MOVES_8 && random_chance(state, 40))
        rules.diagonal = diagonals[random_below(state, rules.corners == PB_CORNERS_ALWAYS ? 5 : 6)];
    return rules;
}

/* Any rules, and perhaps links (some free, some dear enough for a wide table) or thin walls.
 */
static scene make_scene(uint64_t seed, uint32_t max_side) {
    enum { MOST_EXTRAS = 16 };
    uint64_t state = seed;
    uint32_t width = 1 + random_below(&state, max_side),
             height = 1 + random_below(&state, max_side);
    uint32_t sites = width * height;
    double *costs = malloc(sites * sizeof *costs);
    draw_slanted_walls(&state, width, height, costs);
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules = rules_of(&state, options.rules);
    pb_arc links[MOST_EXTRAS];
    pb_query forbidden[MOST_EXTRAS];
    bool two_way = random_chance(&state, 50);
    for (uint32_t tries = seed % 3 ? 0 : MOST_EXTRAS / 2; tries--;) {
        static const double link_costs[] = {0, 0.5, 1, 2, 3, 7, 20, 1e7};
        pb_arc link = {random_below(&state, sites), random_below(&state, sites),
                       link_costs[random_below(&state, 8)]};
        if (!costs[link.from] || !costs[link.to] || random_chance(&state, 40))
            continue;
        links[options.link_count++] = link;
        if (two_way)
            links[options.link_count++] = (pb_arc){link.to, link.from, link.cost};
    }
    for (uint32_t tries = seed % 7 == 1 && options.rules.diagonal <= 2 ? MOST_EXTRAS / 2 : 0;
         tries--;) {
        pb_site from = random_below(&state, sites);
        pb_site to = from + pb_direction_offset(random_below(&state, PB_DIRECTIONS), width);
        if (to >= sites || from % width == 0 || from % width == width - 1)
            continue;
        forbidden[options.forbidden_count++] = (pb_query){from, to};
        forbidden[options.forbidden_count++] = (pb_query){to, from};
    }
    options.links = links;
    options.forbidden = forbidden;
    scene made = {0};
    snprintf(made.description, sizeof made.description, "seed %u, %u by %u", (unsigned)seed, width,
             height);
    costs[random_below(&state, sites)] = 1;
    pb_error error;
    cr_assert_eq(pb_map_from_costs(width, height, costs, &options, &made.map, &error), PB_OK,
                 "%s: %s", made.description, error.message);
    free(costs);
    return made;
}

/* Returns how many of the tables were wide. */
static unsigned check_scenes(uint64_t first_seed, unsigned count, uint32_t max_side,
                             uint32_t goals) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    unsigned wide = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        scene made = make_scene(seed, max_side);
        baked table = bake_by(engine, made.map, PB_TABLE_CORNERS);
        assert_table_is_exact(&table.table, made.map, goals, made.description);
        wide += pb_view_of(&table.table)->as.corners.wide;
        baked_free(&table);
        pb_map_destroy(made.map);
    }
    pb_engine_destroy(engine);
    return wide;
}

Test(corners, are_exact_for_all_pairs_among_slanted_walls) {
    cr_assert_gt(check_scenes(0, 200, 18, 1000), 0);
}

Test(corners, are_exact_on_larger_maps) {
    check_scenes(100000, 60, 90, 8);
}

Test(corners, take_every_grid_that_jump_point_search_takes) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    unsigned large_agents = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        sample_map *sample = sample_map_random(seed, 20);
        if (sample->map->nodes && !pb_jps_refusal(sample->map)) {
            baked table = bake_by(engine, sample->map, PB_TABLE_CORNERS);
            assert_table_is_exact(&table.table, sample->map, 6, sample->description);
            large_agents += sample->map->rules.agent_size > 1;
            baked_free(&table);
        }
        sample_map_destroy(sample);
    }
    cr_assert_gt(large_agents, 0);
    pb_engine_destroy(engine);
}

typedef bool pattern(uint32_t x, uint32_t y);

static pb_map *map_of(uint32_t width, uint32_t height, pattern *is_open, pb_moves moves) {
    double *costs = malloc((size_t)width * height * sizeof *costs);
    for (uint32_t i = 0; i < width * height; i++)
        costs[i] = is_open(i % width, i / width);
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(width, height, costs, &options, &map, NULL), PB_OK);
    free(costs);
    return map;
}

static bool zigzag(uint32_t x, uint32_t y) {
    return x % 2 == 0 || y == (x % 4 == 1 ? 0 : 2);
}

static bool few_posts(uint32_t x, uint32_t y) {
    return (x * 7 + y * y * 3 + x * y) % 53 != 0;
}

static bool comb(uint32_t x, uint32_t y) {
    return x != 2 || y % 2 == 0;
}

static bool far_posts(uint32_t x, uint32_t y) {
    return x % 997 != 0 || y == x % 3;
}

static bool rooms(uint32_t x, uint32_t y) {
    uint32_t door = 1 + (x / 6 * 7 + y / 6 * 3) % 5;
    return (x % 6 && y % 6) || (x % 6 + y % 6 == door);
}

/* More turns than are gathered at once, more jump points than are merged at once, a side too long
 * for 16 bits, and doors, whose jump points forward. */
Test(corners, are_exact_past_the_sizes_of_the_runtime_s_buffers) {
    static const struct {
        uint32_t width, height;
        pattern *is_open;
        pb_moves moves;
    } cases[] = {{3000, 3, zigzag, PB_MOVES_8},
                 {150, 150, few_posts, PB_MOVES_8},
                 {5, 300, comb, PB_MOVES_4},
                 {34000, 3, far_posts, PB_MOVES_8},
                 {100, 100, rooms, PB_MOVES_8}};
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pb_map *map = map_of(cases[i].width, cases[i].height, cases[i].is_open, cases[i].moves);
        baked table = bake_by(engine, map, PB_TABLE_CORNERS);
        assert_table_is_exact(&table.table, map, 2, "a pattern");
        baked_free(&table);
        pb_map_destroy(map);
    }
    pb_engine_destroy(engine);
}

Test(corners, write_nothing_past_a_path_and_cut_it_to_any_room) {
    enum { ROOM = 300 };
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_map *map = map_of(90, 60, rooms, PB_MOVES_8);
    baked table = bake_by(engine, map, PB_TABLE_CORNERS);
    uint64_t state = 0;
    for (unsigned round = 0; round < 2000; round++) {
        pb_site from = random_below(&state, 90 * 60), to = random_below(&state, 90 * 60);
        pb_site whole[ROOM], part[ROOM];
        memset(whole, UINT8_MAX, sizeof whole);
        memset(part, UINT8_MAX, sizeof part);
        pb_answer (*ask)(const pb_table *, pb_site, pb_site, pb_site *, size_t) =
            round % 2 ? pb_table_path : pb_table_turns;
        uint32_t length = ask(&table.table, from, to, whole, ROOM).length;
        uint32_t room = random_below(&state, length + 2);
        bool right = ask(&table.table, from, to, part, room).length == length;
        for (uint32_t i = 0; length && i < ROOM; i++)
            right &= (whole[i] != PB_NO_SITE) == (i < length) &&
                     part[i] == (i < room ? whole[i] : PB_NO_SITE);
        cr_assert(right, "from %u to %u, with room for %u", from, to, room);
    }
    baked_free(&table);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}

Test(corners, give_the_same_bytes_at_any_thread_count) {
    static const unsigned threads[] = {1, 2, 3, 8, 33};
    pb_map *maps[] = {map_of(120, 120, rooms, PB_MOVES_8), make_scene(3, 150).map,
                      make_scene(12, 150).map, make_scene(14, 150).map};
    for (size_t m = 0; m < sizeof maps / sizeof maps[0]; m++) {
        baked expected = {0};
        for (size_t i = 0; i < sizeof threads / sizeof *threads; i++) {
            pb_engine *engine = make_engine(threads[i], PB_ISA_AUTO);
            baked table = bake_by(engine, maps[m], PB_TABLE_CORNERS);
            cr_assert(!i || (table.size == expected.size &&
                             !memcmp(table.bytes, expected.bytes, table.size)));
            baked_free(&expected);
            expected = table;
            pb_engine_destroy(engine);
        }
        baked_free(&expected);
        pb_map_destroy(maps[m]);
    }
}

static void expect_failure(const pb_map *map, size_t max_memory, pb_status status,
                           const char *words) {
    pb_engine *engine = make_limited_engine(2, PB_ISA_AUTO, max_memory);
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CORNERS;
    void *bytes;
    size_t size;
    pb_error error;
    cr_assert_eq(pb_bake_memory(engine, map, &options, &bytes, &size, NULL, &error), status);
    cr_expect_not_null(strstr(error.message, words), "%s", error.message);
    pb_engine_destroy(engine);
}

static void expect_refusal(const double costs[4], const pb_map_options *options,
                           const char *words) {
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(2, 2, costs, options, &map, NULL), PB_OK);
    expect_failure(map, 0, PB_ERR_ARGUMENT, words);
    pb_map_destroy(map);
}

Test(corners, refuse_other_maps_with_the_reason) {
    const double open[] = {1, 1, 1, 1};
    pb_map_options plain, options;
    pb_map_options_default(&plain, sizeof plain);
    expect_refusal((const double[]){1, 2, 1, 1}, NULL, "differ in cost");
    options = plain;
    options.rules.moves = PB_MOVES_HEX_ODD_R;
    expect_refusal(open, &options, "hexes");
    options = plain;
    options.rules.diagonal = 0.9;
    expect_refusal(open, &options, "shorter than a straight");
    options.rules.diagonal = 3;
    options.rules.corners = PB_CORNERS_ALWAYS;
    expect_refusal((const double[]){1, 0, 0, 1}, &options, "between two walls");
    for (pb_site from = 0; from < 4; from++)
        for (pb_site to = 0; to < 4; to++) {
            options = plain;
            options.forbidden = &(pb_query){from, to};
            options.forbidden_count = 1;
            if (from != to)
                expect_refusal(open, &options, "one direction only");
        }
}

Test(corners, keep_to_the_engine_s_memory_limit) {
    pb_map *map = map_of(120, 120, rooms, PB_MOVES_8);
    expect_failure(map, 100 << 10, PB_ERR_MEMORY, "needs more than");
    expect_failure(map, 1600 << 10, PB_ERR_MEMORY, "labels do not fit");
    pb_engine *engine = make_limited_engine(16, PB_ISA_AUTO, 10 << 20);
    baked table = bake_by(engine, map, PB_TABLE_CORNERS);
    cr_assert_lt(table.report.workers, 16);
    baked_free(&table);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

/* tests/tables/README.md shows the map. */
Test(corners, open_stored_tables) {
    static const struct {
        const char *path;
        double cost;
        bool wide;
    } stored[] = {{PB_SOURCE_DIR "/tests/tables/v1-corners.pbt", 6 + 2 * M_SQRT2, false},
                  {PB_SOURCE_DIR "/tests/tables/v1-corners-wide.pbt", 10, true}};
    for (size_t i = 0; i < sizeof stored / sizeof *stored; i++) {
        pb_table table;
        pb_map *map;
        cr_assert_eq(pb_table_open(&table, stored[i].path, 0, NULL), PB_OK);
        cr_assert_eq(pb_view_of(&table)->as.corners.wide, stored[i].wide);
        cr_assert_float_eq(pb_table_cost(&table, 0, 6), stored[i].cost, 1e-7);
        cr_assert_eq(pb_map_from_table(&table, &map, NULL), PB_OK);
        assert_table_is_exact(&table, map, 1000, stored[i].path);
        pb_map_destroy(map);
        pb_table_close(&table);
    }
}
