/* The baker on shapes that random samples seldom make, and when it must fail. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/view.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/scratch_dir.h"

typedef struct arc_list {
    pb_arc *arcs;
    size_t count;
} arc_list;

static arc_list room_for(size_t arcs) {
    arc_list list = {calloc(arcs, sizeof(pb_arc)), 0};
    cr_assert_not_null(list.arcs);
    return list;
}

static void add_both_ways(arc_list *list, pb_site a, pb_site b, double cost) {
    list->arcs[list->count++] = (pb_arc){a, b, cost};
    list->arcs[list->count++] = (pb_arc){b, a, cost};
}

static pb_map *graph_of(uint32_t nodes, arc_list list) {
    pb_map *map;
    pb_error error;
    cr_assert_eq(pb_map_from_arcs(nodes, list.arcs, list.count, NULL, &map, &error), PB_OK, "%s",
                 error.message);
    free(list.arcs);
    return map;
}

static pb_map *line_of(uint32_t nodes, double cost) {
    arc_list list = room_for(2 * (size_t)nodes);
    for (pb_site node = 1; node < nodes; node++)
        add_both_ways(&list, node - 1, node, cost + node % 2);
    return graph_of(nodes, list);
}

static pb_map *open_grid(uint32_t side) {
    uint8_t *symbols = calloc((size_t)side * side, 1);
    double legend[256] = {1};
    pb_map *map;
    cr_assert_eq(pb_map_from_symbols(side, side, symbols, legend, NULL, &map, NULL), PB_OK);
    free(symbols);
    return map;
}

static pb_bake_report check_and_destroy(pb_map *map, uint32_t goals) {
    baked table = bake_plainly(map);
    assert_table_is_exact(&table.table, map, goals, criterion_current_test->name);
    baked_free(&table);
    pb_map_destroy(map);
    return table.report;
}

Test(bake, takes_wide_lanes_only_when_paths_need_them) {
    /* The line's length passes 2^31 between the last two. */
    cr_assert_eq(check_and_destroy(line_of(2000, 400000), 10).lane_bits, 32);
    check_and_destroy(line_of(2000, 1074000), 10);
    cr_assert_eq(check_and_destroy(line_of(2000, 1075000), 10).lane_bits, 64);

    /* Its nodes times its dearest arc is far past 32 bits, but no path is. */
    arc_list tree = room_for(8000);
    for (pb_site node = 1; node < 4000; node++)
        add_both_ways(&tree, node, (node - 1) / 2, 10000001);
    cr_assert_eq(check_and_destroy(graph_of(4000, tree), 10).lane_bits, 32);
}

Test(bake, never_loops_where_every_arc_is_free) {
    enum { SIDE = 40 };
    arc_list list = room_for(4 * SIDE * SIDE);
    for (pb_site node = 0; node < SIDE * SIDE; node++) {
        add_both_ways(&list, node, node / SIDE * SIDE + (node + 1) % SIDE, 0);
        add_both_ways(&list, node, (node + SIDE) % (SIDE * SIDE), 0);
    }
    check_and_destroy(graph_of(SIDE * SIDE, list), 200);
}

Test(bake, refuses_ties_that_it_cannot_break_in_62_bits) {
    arc_list list = room_for(4000);
    for (pb_site node = 1; node < 2000; node++)
        add_both_ways(&list, node - 1, node, node % 2 ? 0 : 1e14 + node + 1);
    pb_map *map = graph_of(2000, list);
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    void *bytes;
    size_t size;
    pb_error error;
    cr_assert_eq(pb_bake_memory(engine, map, NULL, &bytes, &size, NULL, &error), PB_ERR_LIMIT);
    cr_assert(!bytes && strstr(error.message, "zero-cost"));
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

/* 18 bits of rank and 15 of move. */
Test(bake, writes_wide_runs_for_a_hub_in_a_large_graph) {
    enum { NODES = 140000, SPOKES = 16400 };
    arc_list list = room_for(SPOKES + 1);
    for (pb_site node = 1; node <= SPOKES; node++)
        list.arcs[list.count++] = (pb_arc){0, node, 1 + node % 5};
    pb_map *map = graph_of(NODES, list);
    for (pb_optimize goal = PB_OPTIMIZE_SIZE; goal <= PB_OPTIMIZE_SPEED; goal++) {
        baked table = bake_for(map, goal);
        const pb_view *view = pb_view_of(&table.table);
        cr_assert(goal == PB_OPTIMIZE_SIZE ? view->as.moves.packed_bits == 33
                                           : view->as.moves.runs.width == 8);
        for (pb_site node = 1; node <= SPOKES; node++)
            if (pb_table_cost(&table.table, 0, node) != 1 + node % 5)
                cr_assert_fail("wrong cost to node %u", node);
        cr_assert_eq(pb_table_reach(&table.table, 0, SPOKES + 1), PB_NO_PATH);
        cr_assert_eq(pb_table_reach(&table.table, 1, 0), PB_NO_PATH);
        baked_free(&table);
    }
    pb_map_destroy(map);
}

/* Every node has selectors, and the regions still have short boundaries to contract by. */
Test(bake, is_exact_where_every_node_has_many_one_way_arcs) {
    enum { SIDE = 56, REACH = 2 };
    uint64_t seed = 7;
    arc_list list = room_for(25 * SIDE * SIDE);
    for (int from = 0; from < SIDE * SIDE; from++)
        for (int y = from / SIDE - REACH; y <= from / SIDE + REACH; y++)
            for (int x = from % SIDE - REACH; x <= from % SIDE + REACH; x++)
                if (x >= 0 && y >= 0 && x < SIDE && y < SIDE && random_chance(&seed, 70))
                    list.arcs[list.count++] =
                        (pb_arc){(pb_site)from, (pb_site)(y * SIDE + x), random_below(&seed, 6)};
    check_and_destroy(graph_of(SIDE * SIDE, list), 60);
}

Test(bake, refuses_a_map_with_nothing_open) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_map *maps[2] = {graph_of(0, room_for(1))};
    cr_assert_eq(pb_map_from_costs(2, 1, (const double[]){0, 0}, NULL, &maps[1], NULL), PB_OK);
    for (size_t i = 0; i < 2; i++) {
        void *bytes;
        size_t size;
        pb_error error;
        cr_expect_eq(pb_bake_memory(engine, maps[i], NULL, &bytes, &size, NULL, &error),
                     PB_ERR_ARGUMENT);
        cr_expect_not_null(strstr(error.message, "no open"));
        pb_map_destroy(maps[i]);
    }
    pb_engine_destroy(engine);
}

static bool stop_at_once(const pb_progress *progress, void *context) {
    (void)progress;
    (void)context;
    return false;
}

static pb_status bake_over_old_file(const pb_engine_options *options, pb_bake_report *report) {
    scratch_dir *dir = scratch_dir_create();
    const char *path = scratch_dir_write_text(dir, "t.pbt", "old");
    pb_map *map = open_grid(64);
    pb_engine *engine;
    cr_assert_eq(pb_engine_create(options, &engine, NULL), PB_OK);
    pb_status status = pb_bake_file(engine, map, NULL, path, report, NULL);
    size_t size;
    const char *content = scratch_dir_read(dir, "t.pbt", &size);
    if (status == PB_OK) {
        baked expected = bake_plainly(map);
        cr_assert(size == expected.size && size == report->bytes &&
                  !memcmp(content, expected.bytes, size));
        baked_free(&expected);
    } else {
        cr_assert_str_eq(content, "old");
    }
    cr_assert_eq(scratch_dir_count(dir), 1);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    scratch_dir_remove(dir);
    return status;
}

Test(bake, keeps_the_old_file_when_cancelled) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.progress = stop_at_once;
    pb_bake_report report = {.size = sizeof report};
    cr_assert_eq(bake_over_old_file(&options, &report), PB_ERR_CANCELLED);
}

Test(bake, runs_fewer_workers_under_a_memory_limit_and_fails_below_one) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 8;
    pb_bake_report report = {.size = sizeof report};
    cr_assert_eq(bake_over_old_file(&options, &report), PB_OK);
    cr_assert_eq(report.workers, 8);
    options.max_memory = 48 << 20;
    cr_assert_eq(bake_over_old_file(&options, &report), PB_OK);
    cr_assert(report.workers > 1 && report.workers < 8, "%u workers", report.workers);
    options.max_memory = 1 << 20;
    cr_assert_eq(bake_over_old_file(&options, &report), PB_ERR_MEMORY);
}
