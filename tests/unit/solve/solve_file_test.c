/* Streams query files through a solver. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "support/baked.h"
#include "support/scratch_dir.h"
#include "support/solving.h"

#define HEADER "from_x,from_y,to_x,to_y"

static scratch_dir *dir;
static pb_error error;
static pb_solve_report report;
static uint64_t last_bad_line;
static pb_engine_options engine_options;

static void start(void) {
    dir = scratch_dir_create();
    pb_engine_options_default(&engine_options, sizeof engine_options);
    engine_options.threads = 2;
}

static void stop(void) {
    scratch_dir_remove(dir);
}

TestSuite(solve_file, .init = start, .fini = stop);

static void note_mismatch(const pb_query_row *row, const pb_answer *answer, void *context) {
    (void)answer;
    *(uint64_t *)context = row->line;
}

static pb_status run(const char *rows, pb_solver_options options, const char *queries, bool check) {
    pb_engine *engine;
    cr_assert_eq(pb_engine_create(&engine_options, &engine, NULL), PB_OK);
    pb_map *map = drawn_map(rows, NULL);
    pb_solver *solver = make_solver(engine, map, NULL, &options);
    pb_solve_file_options file = {sizeof file, scratch_dir_path(dir, "out.csv"), check,
                                  note_mismatch, &last_bad_line};
    report.size = sizeof report;
    pb_status status = pb_solve_file(solver, scratch_dir_write_text(dir, "in.csv", queries), &file,
                                     &report, &error);
    cr_expect(!engine_options.max_memory ||
              info_of(solver).memory_bytes <= engine_options.max_memory);
    pb_solver_destroy(solver);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return status;
}

Test(solve_file, every_status_is_written_in_order) {
    pb_solver_options options = path_options(PB_ALGORITHM_DIJKSTRA);
    options.nearest = true;
    options.max_expansions = 4;
    cr_assert_eq(run("..#......\n", options,
                     HEADER "\n0,0,1,0\n0,0,5,0\n3,0,8,0\n2,0,0,0\n0,0,-1,0\n", false),
                 PB_OK);
    cr_expect_str_eq(scratch_dir_read(dir, "out.csv", NULL),
                     HEADER ",status,cost,end_x,end_y,path\n"
                            "0,0,1,0,ok,1,1,0,\"[[0,0],[1,0]]\"\n"
                            "0,0,5,0,nearest,1,1,0,\"[[0,0],[1,0]]\"\n"
                            "3,0,8,0,over-budget,,,,\"[]\"\n"
                            "2,0,0,0,start-blocked,,,,\"[]\"\n"
                            "0,0,-1,0,out-of-bounds,,,,\"[]\"\n");
    cr_expect(report.queries == 5 && report.outcomes[PB_NEAREST] == 1 && report.checked == 0);
}

Test(solve_file, a_check_takes_the_unsmoothed_cost_and_allows_for_the_weight) {
    const char *queries = HEADER ",cost\n0,0,2,1,2.41421\n0,0,2,0,1.50000\n0,0,1,0,1.50000\n";
    pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
    options.smooth = true;
    cr_assert_eq(run("...\n...\n", options, queries, true), PB_OK);
    cr_expect(report.checked == 3 && report.mismatches == 2);
    options.heuristic_weight = 1.5;
    cr_assert_eq(run("...\n...\n", options, queries, true), PB_OK);
    cr_expect(report.mismatches == 1 && last_bad_line == 4);
}

Test(solve_file, a_failure_leaves_the_old_results) {
    pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
    scratch_dir_write_text(dir, "out.csv", "old");
    cr_expect_eq(run("..\n", options, HEADER "\n0,0,1,0\n", true), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "in.csv: nothing to check"), "%s", error.message);
    cr_expect_eq(run("..\n", options, HEADER ",cost\n0,0,1,0,\n", true), PB_ERR_ARGUMENT);
    cr_expect_eq(run("..\n", options, HEADER "\n0,0,1,0\n0,x,1,0\n", false), PB_ERR_FORMAT);
    cr_expect(strstr(error.message, "in.csv:3"), "%s", error.message);
    cr_expect_str_eq(scratch_dir_read(dir, "out.csv", NULL), "old");
    cr_expect_eq(scratch_dir_count(dir), 2);
}

static bool watch_progress(const pb_progress *progress, void *context) {
    pb_progress *first = context;
    if (!first->stage)
        *first = *progress;
    return true;
}

Test(solve_file, a_long_file_whose_paths_suddenly_grow_keeps_to_the_memory_limit) {
    enum { SHORT = 70000, LONG = 3000, WIDTH = 100 };
    char row[WIDTH + 2] = {[WIDTH] = '\n'};
    memset(row, '.', WIDTH);
    static char queries[16 * (SHORT + LONG)];
    char *end = queries + sprintf(queries, HEADER ",cost\n");
    for (int i = 0; i < SHORT + LONG; i++)
        end += sprintf(end, "0,0,%d,0,%d\n", i < SHORT ? 1 : WIDTH - 1, i < SHORT ? 1 : WIDTH - 1);
    pb_progress first = {0};
    engine_options.max_memory = 1 << 18;
    engine_options.progress = watch_progress;
    engine_options.progress_context = &first;
    cr_assert_eq(run(row, path_options(PB_ALGORITHM_ASTAR), queries, true), PB_OK, "%s",
                 error.message);
    cr_expect(report.checked == SHORT + LONG && report.mismatches == 0);
    cr_expect(first.total > SHORT && first.total < SHORT + 2 * LONG, "%d", (int)first.total);
}
