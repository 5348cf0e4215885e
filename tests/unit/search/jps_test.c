/* Both jump point searches against the verifier, and the maps that they refuse. */
#include <criterion/criterion.h>
#include <glob.h>
#include <pathbake/map_file.h>
#include <pathbake/query_file.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/method_check.h"
#include "support/random.h"
#include "support/seeds.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { METHODS = 2 };
static const pb_method *const methods[METHODS] = {&pb_method_jps, &pb_method_jps_plus};

typedef struct grid {
    uint32_t width, height;
    uint8_t *cells; /* 0 is open, 1 is blocked, 2 is dear and 4 is water */
    pb_map_options options;
} grid;

static grid open_grid(uint32_t width, uint32_t height) {
    grid result = {.width = width, .height = height, .cells = calloc(width, height)};
    if (!result.cells)
        abort();
    pb_map_options_default(&result.options, sizeof result.options);
    return result;
}

/* Frees the cells. */
static pb_map *make_map(grid *plan) {
    static const double legend[256] = {1, 0, 2, 0, PB_WATER};
    pb_map *map;
    pb_error error;
    if (pb_map_from_symbols(plan->width, plan->height, plan->cells, legend, &plan->options, &map,
                            &error) != PB_OK)
        cr_assert_fail("%s", error.message);
    free(plan->cells);
    return map;
}

static void check_grid(grid *plan, uint64_t seed, uint32_t queries, unsigned threads) {
    pb_map *map = make_map(plan);
    for (size_t i = 0; i < METHODS; i++) {
        char what[128];
        snprintf(what, sizeof what, "method %zu, seed %u, %u by %u, moves %d, corners %d, %g", i,
                 (unsigned)seed, plan->width, plan->height, map->rules.moves, map->rules.corners,
                 map->rules.diagonal);
        if (methods[i]->refusal(map))
            cr_assert_fail("%s: %s", what, methods[i]->refusal(map));
        void *shared = prepare_method(methods[i], map, threads);
        check_prepared_method(methods[i], shared, map, seed, queries, what);
        methods[i]->release(shared);
    }
    pb_map_destroy(map);
}

static void scatter(grid *plan, uint32_t per_thousand, uint64_t *random) {
    for (size_t i = 0; i < (size_t)plan->width * plan->height; i++)
        plan->cells[i] |= random_below(random, 1000) < per_thousand;
}

/* Straight and diagonal walls, one or two cells thick. */
static void draw_walls(grid *plan, uint32_t count, uint64_t *random) {
    for (uint32_t wall = 0; wall < count; wall++) {
        uint32_t x = random_below(random, plan->width), y = random_below(random, plan->height);
        unsigned direction = random_below(random, PB_DIRECTIONS);
        uint32_t thickness = random_below(random, 2);
        for (uint32_t left = random_below(random, plan->width + plan->height);
             left && x < plan->width - thickness && y < plan->height; left--) {
            plan->cells[y * plan->width + x] = plan->cells[y * plan->width + x + thickness] = 1;
            x += (uint32_t)pb_direction_x(direction);
            y += (uint32_t)pb_direction_y(direction);
        }
    }
}

/* Rooms of 3 by 3 cells, each with its west or its north wall down, so that there is no loop. */
static grid maze(uint64_t *random) {
    enum { COLUMNS = 70, ROWS = 35 };
    grid plan = open_grid(4 * COLUMNS - 1, 4 * ROWS - 1);
    for (uint32_t y = 0; y < plan.height; y++) {
        for (uint32_t x = 0; x < plan.width; x++)
            plan.cells[y * plan.width + x] = x % 4 == 3 || y % 4 == 3;
    }
    for (uint32_t room = 1; room < COLUMNS * ROWS; room++) {
        uint32_t x = room % COLUMNS * 4, y = room / COLUMNS * 4;
        bool west = y == 0 || (x && random_chance(random, 50));
        for (uint32_t i = 0; i < 3; i++)
            plan.cells[west ? (y + i) * plan.width + x - 1 : (y - 1) * plan.width + x + i] = 0;
    }
    return plan;
}

/* From site 0. The path is gone by the time that it returns. */
static pb_search_result search_once(const pb_method *method, const void *shared, pb_site goal) {
    pb_search_request request = {.goals = &goal,
                                 .goal_count = 1,
                                 .wants_path = true,
                                 .heuristic_weight = 1,
                                 .max_expansions = UINT64_MAX};
    void *state;
    pb_search_result result;
    cr_assert_eq(method->new_state(shared, &state), PB_OK);
    cr_assert_eq(method->search(shared, state, &request, &result), PB_OK);
    method->free_state(state);
    return result;
}

/* Any rules that the methods take, the ends of the range of diagonals included. */
static void choose_rules(pb_rules *rules, uint64_t *random) {
    static const double diagonals[] = {1, 1.001, 1.5, 1.999, 2, 1.7320508075688772, 2.5};
    rules->corners = (pb_corners)random_below(random, 3);
    if (random_chance(random, 15))
        rules->moves = PB_MOVES_4;
    if (random_chance(random, 50))
        rules->diagonal = diagonals[random_below(
            random, (uint32_t)COUNT(diagonals) - (rules->corners == PB_CORNERS_ALWAYS))];
    rules->step_cost = (pb_step_cost)random_below(random, 3);
    rules->agent_size = random_chance(random, 10) ? 2 : 1;
}

Test(jps, is_exact_on_every_sample_that_it_takes) {
    unsigned taken = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        sample_map *sample = sample_map_random(seed, 20);
        for (size_t i = 0; i < METHODS; i++)
            taken += check_method(methods[i], sample, seed, 12);
        sample_map_destroy(sample);
    }
    cr_expect_geq(taken, 400);
}

Test(jps, is_exact_under_every_rule_and_density) {
    static const uint32_t densities[] = {0, 10, 40, 100, 200, 300, 450};
    for (uint64_t seed = 0; seed < TRIED(1400); seed++) {
        uint64_t random = seed;
        uint32_t width = 1 + random_below(&random, 28);
        grid plan = open_grid(width, 1 + random_below(&random, 28));
        choose_rules(&plan.options.rules, &random);
        scatter(&plan, densities[seed % COUNT(densities)], &random);
        draw_walls(&plan, random_below(&random, 4), &random);
        check_grid(&plan, seed, 16, 1);
    }
}

Test(jps, is_exact_on_land_and_on_water) {
    for (uint64_t seed = 0; seed < TRIED(500); seed++) {
        uint64_t random = seed;
        uint32_t width = 1 + random_below(&random, seed % 50 ? seed % 5 ? 24 : 130 : 2500);
        grid plan = open_grid(width, 1 + random_below(&random, seed % 50 ? 24 : 4));
        choose_rules(&plan.options.rules, &random);
        scatter(&plan, random_below(&random, seed % 50 ? 400 : 2), &random);
        draw_walls(&plan, random_below(&random, 8), &random);
        bool mostly_water = random_chance(&random, 50);
        for (size_t i = 0; i < (size_t)plan.width * plan.height; i++)
            plan.cells[i] = plan.cells[i] != mostly_water ? 4 : 0;
        scatter(&plan, seed % 2 ? 50 : 0, &random);
        check_grid(&plan, seed, 16, 1);
    }
}

Test(jps, is_exact_where_lines_end_near_a_word_boundary) {
    static const uint32_t lengths[] = {32, 56, 64, 112, 128, 192};
    for (uint64_t seed = 0; seed < COUNT(lengths) * 5 * 4; seed++) {
        uint64_t random = seed;
        uint32_t length = lengths[seed / 20] - 2 + (uint32_t)(seed / 4 % 5);
        uint32_t breadth = 1 + random_below(&random, 9);
        grid plan = seed % 2 ? open_grid(length, breadth) : open_grid(breadth, length);
        if (seed / 2 % 2)
            choose_rules(&plan.options.rules, &random);
        scatter(&plan, random_below(&random, 20), &random);
        check_grid(&plan, seed, 24, 1);
    }
}

Test(jps, is_exact_along_long_diagonal_walls_on_any_number_of_threads) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        uint64_t random = seed;
        grid plan = open_grid(150, 140);
        if (seed % 2)
            choose_rules(&plan.options.rules, &random);
        for (uint32_t i = 5; i < 135; i++)
            plan.cells[i * plan.width + (seed / 2 % 2 ? i : 140 - i)] = 1;
        draw_walls(&plan, random_below(&random, 8), &random);
        check_grid(&plan, seed, 12, seed < 4 ? 3 : 1);
    }
}

Test(jps, crosses_lines_of_more_than_65535_cells) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        uint32_t length = 70000, along = seed % 2 ? 1 : 3, across = seed % 2 ? length : 1;
        grid plan = seed % 2 ? open_grid(length, 3) : open_grid(3, length);
        plan.options.rules.moves = seed < 2 ? PB_MOVES_8 : PB_MOVES_4;
        /* A hairpin, so that paths are far longer than the queue's window. */
        for (uint32_t i = 0; i < length - 1; i++)
            plan.cells[i * along + across] = 1;
        pb_map *map = make_map(&plan);
        for (size_t i = 0; i < METHODS; i++) {
            void *shared = prepare_method(methods[i], map, 1);
            pb_search_result result = search_once(methods[i], shared, 2 * across);
            cr_assert_eq(result.outcome, PB_FOUND);
            cr_expect_eq(result.length, 2 * length + 1);
            cr_expect_eq((double)result.weight / map->scale, 2 * length);
            check_prepared_method(methods[i], shared, map, seed, 4, "hairpin");
            methods[i]->release(shared);
        }
        pb_map_destroy(map);
    }
}

Test(jps, is_exact_along_lanes_of_thousands_of_clear_cells) {
    for (uint64_t seed = 0; seed < TRIED(48); seed++) {
        uint64_t random = seed;
        uint32_t length = (seed < 16 ? 1020 : 2500) + (uint32_t)seed * 3, breadth = 5;
        uint32_t along = seed % 2 ? 1 : breadth, across = seed % 2 ? length : 1;
        grid plan = seed % 2 ? open_grid(length, breadth) : open_grid(breadth, length);
        if (seed % 6 < 2)
            plan.options.rules.moves = PB_MOVES_4;
        else
            choose_rules(&plan.options.rules, &random);
        for (uint32_t i = 0; i < length; i += 2 + random_below(&random, 90))
            plan.cells[(size_t)i * along] = 1;
        /* A gate, that rays along the lanes must find. */
        uint32_t gate = length - 2 - random_below(&random, length / 2);
        uint32_t gap = 1 + random_below(&random, breadth - 1);
        for (uint32_t lane = 0; seed % 8 >= 2 && lane < breadth; lane++)
            plan.cells[gate * along + lane * across] = lane != gap;
        check_grid(&plan, seed, 24, 1);
    }
}

Test(jps, plus_stores_jumps_in_proportion_to_a_corridor_with_4_moves) {
    size_t bytes[2];
    for (unsigned i = 0; i < 2; i++) {
        grid plan = open_grid(7, i ? 8000 : 800);
        plan.options.rules.moves = PB_MOVES_4;
        for (size_t y = 0; y < plan.height; y += 4)
            plan.cells[y * 7 + 1] = plan.cells[y * 7 + 5] = 1;
        pb_map *map = make_map(&plan);
        void *shared = prepare_method(&pb_method_jps_plus, map, 1);
        bytes[i] = pb_method_jps_plus.shared_bytes(shared);
        pb_method_jps_plus.release(shared);
        pb_map_destroy(map);
    }
    cr_expect_lt(bytes[1], 12 * bytes[0]);
}

Test(jps, is_exact_in_a_maze_of_dead_ends) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t random = seed;
        grid plan = maze(&random);
        if (seed % 3)
            choose_rules(&plan.options.rules, &random);
        check_grid(&plan, seed, 24, 1);
    }
}

/* Expansions from the first cell to the last. */
static uint64_t effort(const pb_method *method, const pb_map *map) {
    void *shared = prepare_method(method, map, 1);
    uint64_t expansions = search_once(method, shared, map->layout.sites - 1).expansions;
    method->release(shared);
    return expansions;
}

Test(jps, plus_stays_out_of_dead_ends) {
    uint64_t random = 1;
    grid plan = maze(&random);
    pb_map *map = make_map(&plan);
    cr_expect_lt(2 * effort(&pb_method_jps_plus, map), effort(&pb_method_jps, map));
    pb_map_destroy(map);
}

Test(jps, a_diagonal_just_under_two_steps_takes_no_more_work) {
    uint64_t efforts[2];
    for (unsigned i = 0; i < 2; i++) {
        uint64_t random = 1;
        grid plan = open_grid(200, 200);
        scatter(&plan, 200, &random);
        for (size_t cell = 0; cell < 200; cell++)
            plan.cells[cell] = plan.cells[cell * 200 + 198] = plan.cells[cell * 200 + 199] = 0;
        /* The goal is walled in, so every corner is expanded. */
        plan.cells[200 * 200 - 2] = plan.cells[199 * 200 - 1] = 1;
        plan.options.rules.diagonal = i ? 1.9999 : 1.5;
        pb_map *map = make_map(&plan);
        efforts[i] = effort(&pb_method_jps, map);
        pb_map_destroy(map);
    }
    cr_expect_lt(efforts[1], efforts[0] * 5 / 4);
}

static void expect_refusal(grid *plan, const char *reason) {
    pb_map *map = make_map(plan);
    for (size_t i = 0; i < METHODS; i++) {
        const char *given = methods[i]->refusal(map);
        cr_expect(given && strstr(given, reason), "%s, for %s", given ? given : "none", reason);
    }
    pb_map_destroy(map);
}

Test(jps, refuses_with_the_reason) {
    grid plan = open_grid(3, 3);
    plan.cells[4] = 2;
    expect_refusal(&plan, "differ in cost");

    plan = open_grid(3, 3);
    plan.options.rules.moves = PB_MOVES_HEX_ODD_R;
    expect_refusal(&plan, "hexes");

    plan = open_grid(3, 3);
    plan.options.links = &(pb_arc){0, 8, 1};
    plan.options.link_count = 1;
    expect_refusal(&plan, "links");

    plan = open_grid(3, 3);
    plan.options.rules.diagonal = 0.999;
    expect_refusal(&plan, "shorter");

    plan = open_grid(3, 3);
    plan.options.rules.diagonal = 2.001;
    plan.options.rules.corners = PB_CORNERS_ALWAYS;
    expect_refusal(&plan, "longer");

    pb_map *graph;
    cr_assert_eq(pb_map_from_arcs(2, &(pb_arc){0, 1, 1}, 1, NULL, &graph, NULL), PB_OK);
    cr_expect_str_eq(pb_method_jps.refusal(graph), "the map is not a grid");
    pb_map_destroy(graph);
}

Test(jps, notices_any_one_forbidden_move) {
    for (unsigned corners = 0; corners < 3; corners++) {
        grid plan = open_grid(4, 3);
        plan.cells[1] = plan.cells[6] = 1;
        plan.options.rules.corners = (pb_corners)corners;
        pb_map *whole = make_map(&plan);
        for (pb_site site = 0; site < whole->layout.sites; site++) {
            for (pb_move_cursor move = pb_moves_from(whole, site); pb_next_move(whole, &move);) {
                plan.cells = open_grid(4, 3).cells;
                plan.cells[1] = plan.cells[6] = 1;
                plan.options.forbidden = &(pb_query){site, move.to};
                plan.options.forbidden_count = 1;
                expect_refusal(&plan, "forbidden");
            }
        }
        pb_map_destroy(whole);
    }
}

/* Checks every so many rows, and returns how many that was. */
static size_t check_scenario(const pb_method *method, const pb_map *map, const char *path) {
    enum { EVERY = 16 };
    void *shared = prepare_method(method, map, 1), *state;
    cr_assert_eq(method->new_state(shared, &state), PB_OK);
    pb_query_reader *reader;
    cr_assert_eq(pb_query_reader_open(path, &map->layout, &reader, NULL), PB_OK);
    pb_query_row rows[EVERY];
    size_t count, checked = 0;
    for (; pb_query_reader_read(reader, rows, EVERY, &count, NULL) == PB_OK && count; checked++) {
        pb_search_request request = {.from = rows->query.from,
                                     .goals = &rows->query.to,
                                     .goal_count = 1,
                                     .heuristic_weight = 1,
                                     .max_expansions = UINT64_MAX};
        pb_search_result result;
        if (method->search(shared, state, &request, &result) != PB_OK)
            cr_assert_fail("a search failed");
        pb_answer answer = {(double)result.weight / map->scale, 0, result.outcome};
        if (!pb_answer_matches(rows, &answer))
            cr_assert_fail("%s:%u: %.9g", path, (unsigned)rows->line, answer.cost);
    }
    pb_query_reader_close(reader);
    method->free_state(state);
    method->release(shared);
    return checked;
}

Test(jps, agrees_with_published_scenarios) {
    glob_t found;
    if (glob(PB_SOURCE_DIR "/../shared/data/movingai/*.map.scen", 0, NULL, &found) != 0)
        cr_skip_test("there is no ../shared/data");
    for (size_t file = 0; file < found.gl_pathc; file++) {
        const char *path = found.gl_pathv[file];
        char map_path[4096];
        snprintf(map_path, sizeof map_path, "%.*s", (int)(strlen(path) - strlen(".scen")), path);
        pb_map *map;
        cr_assert_eq(pb_map_read(map_path, NULL, &map, NULL), PB_OK);
        for (size_t i = 0; i < METHODS; i++)
            cr_expect_gt(check_scenario(methods[i], map, path), 0);
        pb_map_destroy(map);
    }
    globfree(&found);
}
