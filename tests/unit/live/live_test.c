/* What live maps promise beyond right answers: their use of the table, of memory and of threads. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/map_edit.h>

#include "support/baked.h"
#include "support/random.h"
#include "support/solving.h"

typedef struct budget {
    size_t calls, held, fails_at; /* 0 for never */
} budget;

static void *take(void *context, size_t bytes) {
    budget *books = context;
    if (++books->calls == books->fails_at)
        return NULL;
    books->held++;
    return memset(malloc(bytes), 0xa5, bytes);
}

static void give_back(void *context, void *block) {
    ((budget *)context)->held--;
    free(block);
}

static pb_live_options counted(budget *books) {
    pb_live_options options;
    pb_live_options_default(&options, sizeof options);
    options.allocator = (pb_allocator){take, give_back, books};
    return options;
}

static pb_live *open_field(uint32_t width, uint32_t height, const pb_live_options *options) {
    pb_live *live;
    cr_assert_eq(pb_live_from_costs(width, height, NULL, options, &live, NULL), PB_OK);
    return live;
}

static pb_live_searcher *searcher_of(const pb_live *live) {
    pb_live_searcher *searcher;
    cr_assert_eq(pb_live_searcher_create(live, &searcher, NULL), PB_OK);
    return searcher;
}

static pb_answer find(pb_live_searcher *searcher, pb_site from, pb_site to, unsigned flags) {
    pb_answer answer;
    cr_assert_eq(pb_live_path(searcher, from, to, flags, 0, NULL, 0, &answer, NULL), PB_OK);
    return answer;
}

static uint64_t effort(pb_live_searcher *searcher, pb_site from, pb_site to) {
    uint64_t before = pb_live_expansions(searcher);
    find(searcher, from, to, 0);
    return pb_live_expansions(searcher) - before;
}

Test(live, the_table_answers_wherever_the_edits_allow) {
    pb_map *map = drawn_map("..........#..........\n"
                            ".....................\n"
                            "..........#..........\n"
                            "..........#.........#\n"
                            ".....................\n",
                            NULL);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (pb_table_method method = PB_TABLE_MOVES; method <= PB_TABLE_CUTS; method++) {
        baked table = bake_by(engine, map, method);
        pb_live *live;
        cr_assert_eq(pb_live_from_table(&table.table, NULL, &live, NULL), PB_OK);
        pb_live_searcher *searcher = searcher_of(live);
        pb_site west = 21 + 5, east = 21 + 15;
        pb_live_fill(live, 10, 1, 1, 1, 0, NULL);
        cr_expect_gt(effort(searcher, west, east), 0, "the door is shut");
        cr_expect_eq(effort(searcher, 0, west), 0, "the way does not pass it");
        pb_live_fill(live, 10, 1, 1, 1, 1, NULL);
        cr_expect_eq(effort(searcher, west, east), 0, "it is open again");
        pb_live_fill(live, 10, 3, 1, 1, 1, NULL);
        cr_expect_eq(find(searcher, 63, 63 + 19, 0).cost, 19, "a breach is a short cut");
        cr_expect_eq(effort(searcher, 0, 23), 0, "but not from afar");
        pb_live_restore(live, 0, 0, 21, 5, NULL);
        cr_expect_eq(effort(searcher, 63, 63 + 19), 0, "it is mended");
        pb_live_searcher_destroy(searcher);
        pb_live_destroy(live);
        baked_free(&table);
    }
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

Test(live, jump_points_answer_unless_their_path_meets_dearer_ground) {
    pb_live *live = open_field(2500, 9, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    pb_live_fill(live, 2400, 0, 1, 8, 0, NULL);
    double cost = find(searcher, 0, 2499, 0).cost;
    cr_expect_float_eq(cost, 2483 + 16 * M_SQRT2, 1e-4);
    pb_live_fill(live, 0, 8, 1, 1, 2, NULL);
    cr_expect_lt(effort(searcher, 0, 2499), 10);
    pb_live_fill(live, 2400, 8, 1, 1, 2, NULL);
    cr_expect_gt(effort(searcher, 0, 2499), 2000);
    cr_expect_float_eq(find(searcher, 0, 2499, 0).cost, cost + 1, 1e-4);
    pb_live_restore(live, 2400, 8, 1, 1, NULL);
    cr_expect_lt(effort(searcher, 0, 2499), 10);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, jumps_turn_between_two_walls_where_the_rules_allow_it) {
    pb_live_options options;
    pb_live_options_default(&options, sizeof options);
    options.rules.corners = PB_CORNERS_ALWAYS;
    pb_live *live;
    pb_live_from_costs(3, 2, (double[]){0, 1, 1, 1, 0, 1}, &options, &live, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    cr_expect_float_eq(find(searcher, 2, 3, 0).cost, 1 + M_SQRT2, 1e-6);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

/* Rays here are longer than any edit reaches. The flow field finds its costs in another way. */
Test(live, jumps_follow_edits_across_wide_open_ground) {
    enum { SIDE = 260, WALLS = 4 };
    pb_live *live = open_field(SIDE, SIDE, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    pb_live_flow *flow;
    pb_site goal = 90 * SIDE + 200;
    pb_live_flow_create(live, &goal, 1, &flow, NULL);
    uint32_t walls[WALLS][4] = {{0}}, wrong = 0;
    uint64_t dice = 1;
    for (unsigned frame = 0; frame < 60; frame++) {
        uint32_t *wall = walls[frame % WALLS], along = frame / WALLS % 2;
        pb_live_restore(live, wall[0], wall[1], wall[2], wall[3], NULL);
        for (unsigned axis = 0; axis < 2; axis++) {
            wall[axis] = random_below(&dice, SIDE);
            wall[2 + axis] = axis == along ? 1 + random_below(&dice, SIDE - wall[axis]) : 1;
        }
        pb_live_fill(live, wall[0], wall[1], wall[2], wall[3], 0, NULL);
        for (unsigned i = 0; i < 200; i++) {
            pb_site from = random_below(&dice, SIDE * SIDE);
            pb_answer answer;
            pb_live_path(searcher, from, goal, 0, 0, NULL, 0, &answer, NULL);
            wrong += answer.cost != pb_live_flow_cost(flow, from);
        }
    }
    cr_expect_eq(wrong, 0);
    pb_live_flow_destroy(flow);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, a_walled_in_end_costs_little_and_then_nothing) {
    pb_live *live = open_field(300, 300, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    pb_live_set_link(live, 1, 2, 5, NULL); /* which rules out jumps */
    pb_live_fill(live, 100, 100, 7, 7, 0, NULL);
    pb_live_fill(live, 101, 101, 5, 5, 2, NULL);
    pb_site inside = 103 * 300 + 103;
    cr_expect_lt(effort(searcher, 0, inside), 1000);
    cr_expect_eq(effort(searcher, 299, inside + 1), 0);
    cr_expect_gt(effort(searcher, inside, 0), 0);
    cr_expect_eq(effort(searcher, inside + 1, 5), 0);
    pb_live_fill(live, 103, 100, 1, 1, 1, NULL);
    cr_expect_eq(find(searcher, 0, inside, 0).outcome, PB_FOUND);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, large_regions_give_the_same_answers_on_any_budget) {
    pb_live *live = open_field(120, 90, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    pb_live_fill(live, 60, 0, 2, 90, 0, NULL);
    for (uint32_t round = 0; round < 6; round++) {
        pb_live_fill(live, 0, 89, 1, 1, 1 + round % 2, NULL);
        pb_answer answer;
        pb_site path[100];
        do
            pb_live_path(searcher, 40 * 120, 40 * 120 + 119, PB_LIVE_NEAREST, round / 2 * 300, path,
                         100, &answer, NULL);
        while (answer.outcome == PB_OVER_BUDGET);
        cr_assert(answer.outcome == PB_NEAREST && answer.cost == 59 && path[59] == 40 * 120 + 59);
    }
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, a_long_search_outlives_edits_that_it_has_not_reached) {
    pb_live *live = open_field(200, 200, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    pb_live_fill(live, 30, 0, 20, 200, 3, NULL);
    pb_answer answer = {.outcome = PB_OVER_BUDGET};
    unsigned frame = 0;
    for (; frame < 100 && answer.outcome == PB_OVER_BUDGET; frame++) {
        pb_live_fill(live, 190, 190, 1, 3, frame % 2, NULL);
        if (frame == 3)
            pb_live_fill(live, 5, 0, 1, 200, 2, NULL); /* but it has passed this */
        pb_live_path(searcher, 0, 80, 0, 200, NULL, 0, &answer, NULL);
    }
    cr_expect(frame > 10 && answer.outcome == PB_FOUND && answer.cost == 121);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

/* Returns false as soon as memory runs out. */
static bool play_frames(pb_live *live, pb_live_searcher *searcher) {
    uint64_t dice = 1;
    pb_status status = PB_OK;
    for (unsigned frame = 0; frame < 30 && status == PB_OK; frame++) {
        pb_site from = random_below(&dice, 1600), to = random_below(&dice, 1600);
        pb_query trip = {from, to};
        pb_answer answer;
        size_t cut;
        status = pb_live_fill(live, 20, 0, 1, 38 + frame % 3, frame % 4 ? 0 : 2 + frame, NULL);
        if (status == PB_OK && frame > 25)
            status = pb_live_set_link(live, from, to, 3, NULL);
        if (status == PB_OK)
            status = pb_live_path(searcher, from, to, frame % 8, 0, NULL, 0, &answer, NULL);
        if (status == PB_OK)
            status = pb_live_would_cut(searcher, 0, 20, 40, 1, &trip, 1, NULL, &cut, NULL);
        if (status == PB_OK && frame > 25)
            status = pb_live_set_link(live, from, to, INFINITY, NULL);
        if (status == PB_OK)
            status = pb_live_restore(live, 0, 0, 40, 40, NULL);
    }
    cr_assert(status == PB_OK || status == PB_ERR_MEMORY);
    return status == PB_OK;
}

Test(live, all_memory_is_the_callers_and_warm_frames_take_none) {
    pb_map *map = scattered_map(1, 40, 1);
    baked table = bake_plainly(map);
    bool done = false;
    for (size_t fails_at = 1; !done; fails_at++) {
        budget books = {.fails_at = fails_at};
        pb_live_options options = counted(&books);
        pb_live *live;
        pb_live_searcher *searcher = NULL;
        pb_live_flow *flow = NULL;
        pb_site goal = 0;
        if (pb_live_from_table(&table.table, &options, &live, NULL) == PB_OK &&
            pb_live_searcher_create(live, &searcher, NULL) == PB_OK &&
            pb_live_flow_create(live, &goal, 1, &flow, NULL) == PB_OK) {
            done = play_frames(live, searcher);
            books.fails_at = 0;
            cr_assert(play_frames(live, searcher), "it works after a failure");
            size_t calls = books.calls;
            cr_assert(play_frames(live, searcher) && books.calls == calls);
        }
        pb_live_flow_destroy(flow);
        pb_live_searcher_destroy(searcher);
        pb_live_destroy(live);
        cr_assert_eq(books.held, 0, "after a failure at allocation %zu", fails_at);
        cr_assert(!done || fails_at > 30);
    }
    baked_free(&table);
    pb_map_destroy(map);
}

Test(live, endless_new_costs_take_no_more_memory) {
    budget books = {0};
    pb_live_options options = counted(&books);
    pb_live *live = open_field(8, 1, &options);
    pb_live_searcher *searcher = searcher_of(live);
    size_t calls = 0;
    for (unsigned i = 0; i < 5000; i++) {
        pb_live_fill(live, i % 8, 0, 1, 1, 1 + i / 7.0, NULL);
        calls = i == 200 ? books.calls : calls;
    }
    cr_expect_eq(books.calls, calls);
    cr_expect_float_eq(find(searcher, 0, 7, 0).cost, 7 + 4995.5, 1e-3);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, the_scale_follows_the_costs) {
    pb_live *live = open_field(4, 1, NULL);
    pb_live_searcher *searcher = searcher_of(live);
    pb_live_flow *flow;
    pb_site goal = 3;
    pb_live_flow_create(live, &goal, 1, &flow, NULL);
    static const double costs[] = {1e-7, 1e-14, 1e-5, 1e4, 1e13, 1e21};
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
        cr_assert_eq(pb_live_fill(live, 0, 0, 4, 1, costs[i], NULL), PB_OK);
        cr_expect_float_eq(find(searcher, 0, 3, 0).cost / costs[i], 3, 1e-6);
        cr_expect_float_eq(pb_live_flow_cost(flow, 0) / costs[i], 3, 1e-6);
    }
    pb_live_flow_destroy(flow);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, an_edit_that_fails_changes_nothing) {
    pb_live *live = open_field(3, 2, NULL);
    uint32_t revision = pb_live_revision(live);
    pb_error error;
    cr_expect_eq(pb_live_patch(live, 0, 1, 2, 1, (double[]){0, -2}, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "cell 1,1"), "%s", error.message);
    cr_expect_eq(pb_live_patch(live, 0, 1, 2, 1, (double[]){0, 1e30}, NULL), PB_ERR_LIMIT);
    cr_expect_eq(pb_live_fill(live, 2, 0, UINT32_MAX, 1, 0, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_live_edit(live, (pb_edit[]){{3, 0, 0}, {6, 0, 0}}, 2, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "edit 1"), "%s", error.message);
    cr_expect_eq(pb_live_set_link(live, 0, 5, NAN, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_live_fill(live, 0, 0, 3, 2, 1, NULL), PB_OK);
    cr_expect(pb_live_revision(live) == revision && pb_live_cell_cost(live, 3) == 1);
    pb_live_destroy(live);
}

Test(live, an_array_takes_rules_and_forbidden_moves) {
    pb_live_options options;
    pb_live_options_default(&options, sizeof options);
    options.rules.moves = PB_MOVES_4;
    options.rules.agent_size = 2;
    options.forbidden = (pb_query[]){{0, 1}};
    options.forbidden_count = 1;
    pb_live *live;
    cr_assert_eq(
        pb_live_from_costs(3, 3, (double[]){1, 1, 1, 3, 1, 1, 1, 1, 1}, &options, &live, NULL),
        PB_OK);
    pb_live_searcher *searcher = searcher_of(live);
    cr_expect(find(searcher, 0, 1, 0).cost == 5 && find(searcher, 1, 0, 0).cost == 1);
    pb_answer answer;
    cr_expect_eq(pb_live_path(searcher, 0, 1, PB_LIVE_SMOOTH, 0, NULL, 0, &answer, NULL),
                 PB_ERR_ARGUMENT);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
    options.forbidden = (pb_query[]){{0, 2}};
    cr_expect_eq(pb_live_from_costs(3, 3, NULL, &options, &live, NULL), PB_ERR_ARGUMENT);
    cr_expect_null(live);
}

Test(live, a_table_of_the_first_release_takes_edits_that_open_nothing) {
    pb_table table;
    pb_live *live;
    pb_error error;
    cr_assert_eq(pb_table_open(&table, PB_SOURCE_DIR "/tests/tables/v1-plain.pbt", 0, NULL), PB_OK);
    cr_assert_eq(pb_live_from_table(&table, NULL, &live, NULL), PB_OK);
    pb_live_searcher *searcher = searcher_of(live);
    const pb_layout *layout = pb_live_layout(live);
    pb_site goal = pb_cell_site(layout, 2, 2);
    cr_expect_eq(pb_live_fill(live, 1, 0, 1, 1, 0, NULL), PB_OK);
    cr_expect_gt(find(searcher, 0, goal, 0).cost, pb_table_cost(&table, 0, goal));
    cr_expect_eq(pb_live_restore(live, 1, 0, 1, 1, NULL), PB_OK);
    cr_expect_eq(find(searcher, 0, goal, 0).cost, pb_table_cost(&table, 0, goal));
    cr_expect_eq(pb_live_fill(live, 0, 0, layout->width, layout->height, 1, &error),
                 PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "bake it again"), "%s", error.message);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
    pb_table_close(&table);
}

static void expect_doors(pb_live *live) {
    const pb_door *first = pb_live_door(live, 0);
    cr_assert(first && pb_live_door(live, 1) && !pb_live_door(live, 2));
    cr_expect(!strcmp(first->name, "gate") && first->cell_count == 2 && first->cells[1] == 7);
    pb_live_searcher *searcher = searcher_of(live);
    cr_expect_eq(pb_live_set_door(live, "gate", true, NULL), PB_OK);
    cr_expect(pb_live_door_is_shut(live, "gate") && !pb_live_door_is_shut(live, "hatch"));
    cr_expect_float_eq(find(searcher, 0, 4, 0).cost, 4 + 2 * M_SQRT2, 1e-5);
    pb_live_set_door(live, "hatch", true, NULL);
    cr_expect_eq(find(searcher, 0, 4, 0).outcome, PB_NO_PATH);
    pb_live_set_door(live, "gate", false, NULL);
    cr_expect(pb_live_is_open(live, 2) && !pb_live_is_open(live, 7), "both doors have that cell");
    pb_live_set_door(live, "hatch", false, NULL);
    cr_expect_eq(find(searcher, 5, 9, 0).cost, 4);
    pb_error error;
    cr_expect_eq(pb_live_set_door(live, "Gate", true, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "'gate', 'hatch'"), "%s", error.message);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

Test(live, doors_keep_their_names_through_every_table_and_edit) {
    pb_door doors[] = {{"hatch", (pb_site[]){12, 7}, 2},
                       {"gate", (pb_site[]){7}, 1},
                       {"gate", (pb_site[]){7, 2}, 2}};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.doors = doors;
    options.door_count = 3;
    pb_map *map = drawn_map(".....\n.....\n.....\n", &options), *back, *edited;
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (pb_table_method method = PB_TABLE_MOVES; method <= PB_TABLE_CUTS; method++) {
        baked table = bake_by(engine, map, method);
        pb_live *live;
        cr_assert_eq(pb_live_from_table(&table.table, NULL, &live, NULL), PB_OK);
        expect_doors(live);
        cr_assert_eq(pb_map_from_table(&table.table, &back, NULL), PB_OK);
        cr_assert_eq(pb_map_edit(back, NULL, 0, &edited, NULL), PB_OK);
        cr_assert_eq(pb_live_from_map(edited, NULL, &live, NULL), PB_OK);
        pb_map_destroy(back);
        pb_map_destroy(edited);
        expect_doors(live);
        baked_free(&table);
    }
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    cr_expect_eq(pb_map_from_costs(2, 1, (double[]){1, 1}, &options, &map, NULL), PB_ERR_ARGUMENT);
}

Test(live, nothing_but_a_link_crosses_floors) {
    pb_live_options options;
    pb_live_options_default(&options, sizeof options);
    options.floors = 3;
    pb_live *live = open_field(5, 5, &options);
    pb_live_searcher *searcher = searcher_of(live);
    const pb_layout *layout = pb_live_layout(live);
    pb_site start = pb_layer_site(layout, 0, 0, 1), goal = pb_layer_site(layout, 2, 4, 0), nearest;
    cr_expect_eq(pb_live_line_cost(live, start, goal), INFINITY);
    pb_live_nearest(searcher, start, goal, &nearest, NULL);
    cr_expect_eq(nearest, pb_layer_site(layout, 2, 4, 1), "right above it");
    pb_live_fill(live, 0, 1, 5, 4, 0, NULL);
    pb_live_set_link(live, start, 4, 1, NULL);
    pb_live_nearest(searcher, start, goal, &nearest, NULL);
    cr_expect_eq(nearest, 2, "on its own floor, however far");
    cr_expect_eq(pb_live_fill(live, 0, 4, 1, 2, 1, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_live_edit(live, &(pb_edit){25, 0, 1}, 1, NULL), PB_ERR_ARGUMENT);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}
