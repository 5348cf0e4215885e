/* Verifies sound tables, and tables whose moves were changed. */
#include <criterion/criterion.h>
#include <pathbake/verify.h>

#include "runtime/view.h"
#include "support/baked.h"
#include "support/sample_map.h"
#include "support/seeds.h"
#include "support/solving.h"

static pb_verify_report verify(pb_engine *engine, const pb_table *table, uint64_t samples) {
    pb_verify_options options = {sizeof options, samples, 1};
    pb_verify_report report = {.size = sizeof report};
    cr_assert_eq(pb_table_verify(engine, table, &options, &report, NULL), PB_OK);
    return report;
}

/* Makes every plain run take this move. */
static void redirect(baked *table, unsigned move) {
    const pb_view *view = pb_view_of(&table->table);
    uint8_t *runs = (uint8_t *)view->as.moves.runs.bytes;
    for (uint64_t run = 0; run < view->as.moves.runs.count; run++) {
        uint8_t *low = runs + run * view->as.moves.runs.width;
        *low = (uint8_t)(*low >> view->as.moves.move_bits << view->as.moves.move_bits | move);
    }
}

Test(verify, sound_tables_have_nothing_wrong) {
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    for (uint64_t seed = 1; seed <= TRIED(60); seed++) {
        sample_map *sample = sample_map_random(seed, 12);
        baked table = bake_on(engine, sample->map, false);
        uint64_t nodes = table.report.nodes, samples = seed % 2 ? PB_VERIFY_ALL : 5;
        pb_verify_report report = verify(engine, &table.table, samples);
        cr_expect(report.wrong == 0 && report.first_wrong.from == PB_NO_SITE &&
                      report.goals == (samples < nodes ? samples : nodes) &&
                      report.pairs == report.goals * nodes,
                  "%s", sample->description);
        baked_free(&table);
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
}

Test(verify, a_wrong_move_is_found_and_fails_a_batch) {
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    pb_map *map = drawn_map("......\n", NULL);
    baked table = bake_with(engine, map, PB_OPTIMIZE_SPEED, false);
    redirect(&table, PB_WEST);
    pb_verify_report report = verify(engine, &table.table, PB_VERIFY_ALL);
    cr_expect(report.wrong == 15 && report.first_wrong.from == 0 && report.first_wrong.to == 1);

    pb_solver *solver = make_solver(engine, NULL, &table.table, NULL);
    pb_answer answer;
    cr_expect_eq(pb_solve(solver, &(pb_query){0, 5}, 1, &answer, NULL), PB_ERR_DAMAGED);
    cr_expect_eq(solve_one(solver, 5, 0).cost, 5);
    pb_solver_destroy(solver);
    baked_free(&table);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}

Test(verify, a_loop_of_free_moves_is_found) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    const pb_arc arcs[] = {{0, 1, 0}, {1, 0, 0}, {1, 2, 1}};
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(3, arcs, 3, NULL, &map, NULL), PB_OK);
    baked table = bake_with(engine, map, PB_OPTIMIZE_SPEED, false);
    redirect(&table, 0);
    pb_verify_report report = verify(engine, &table.table, PB_VERIFY_ALL);
    cr_expect(report.wrong == 2 && report.first_wrong.from == 0 && report.first_wrong.to == 2);
    baked_free(&table);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}
