/* The heading: its two forms agree, and it does to rows what it is there for. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "bake/moves/cell_box.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/solving.h"

Test(heading, prefers_the_diagonal_and_then_the_longer_axis) {
    cr_expect_eq(pb_heading(0xff, 5, -1), 1 << PB_NORTH_EAST);
    cr_expect_eq(pb_heading(0xff, -5, 0), 1 << PB_WEST);
    cr_expect_eq(pb_heading(PB_STRAIGHT_MOVES, -2, 3), 1 << PB_SOUTH);
    cr_expect_eq(pb_heading(PB_STRAIGHT_MOVES, 3, 3), 1 << PB_EAST);
    cr_expect_eq(pb_heading(1 << PB_NORTH, 9, -1), 1 << PB_NORTH);
    cr_expect_eq(pb_heading(0xff ^ 1 << PB_EAST, 9, 0), 0);
}

Test(heading, is_the_same_for_the_baker_and_the_runtime) {
    static const int16_t offsets[] = {-32766, -3, -2, -1, 0, 1, 2, 3, 32766};
    enum { OFFSETS = sizeof offsets / sizeof *offsets };
    for (uint16_t directions = 0; directions <= 0xff; directions++)
        for (unsigned at = 0; at < OFFSETS * OFFSETS; at++) {
            int16_t dx = offsets[at % OFFSETS], dy = offsets[at / OFFSETS];
            unsigned bit = pb_heading(directions, dx, dy);
            if (1U << pb_heading_move(directions, dx, dy) != (bit ? bit : 1))
                cr_assert_fail("directions %#x, offset %d,%d", directions, dx, dy);
        }
}

static uint32_t most_bits(uint64_t *random) {
    uint32_t bits = random_below(random, 1 << 16);
    return (bits | bits >> 8) & 0xff;
}

Test(heading, into_a_box_is_judged_as_its_cells_would_be) {
    uint64_t random = 1;
    unsigned held = 0;
    for (int round = 0; round < 40000; round++) {
        pb_cell_box box = {.left = (int)random_below(&random, 12),
                           .top = (int)random_below(&random, 12)};
        box.right = box.left + (int)random_below(&random, 7);
        box.bottom = box.top + (int)random_below(&random, 7);
        pb_small_cell source = {8, 8, (uint16_t)(most_bits(&random))};
        uint32_t moves = most_bits(&random);
        bool all = true;
        for (int x = box.left - 8; x <= box.right - 8; x++)
            for (int y = box.top - 8; y <= box.bottom - 8; y++)
                all &= (!x && !y) || pb_heading(source.directions, (int16_t)x, (int16_t)y) & moves;
        if (pb_headings_are_among(&box, source, moves) != all)
            cr_assert_fail("round %d", round);
        held += all;
    }
    cr_expect(held > 4000 && held < 36000, "%u", held);
}

Test(heading, leaves_few_runs_on_an_open_field) {
    pb_map *map = wall_free_map(40, 30);
    baked table = bake_plainly(map);
    baked plain = bake_for(map, PB_OPTIMIZE_SPEED);
    cr_expect_lt(10 * table.report.runs, plain.report.runs);
    baked_free(&plain);
    assert_table_is_exact(&table.table, map, 20, "the field");
    baked_free(&table);
    pb_map_destroy(map);
}

Test(heading, is_left_out_where_offsets_would_not_fit) {
    for (uint32_t width = PB_HEADING_MAX_SIDE; width <= PB_HEADING_MAX_SIDE + 1; width++) {
        pb_map *map = wall_free_map(width, 1);
        baked table = bake_plainly(map);
        pb_table_info info = {.size = sizeof info};
        pb_table_describe(&table.table, &info, NULL);
        cr_expect_eq(info.row_coding, width == PB_HEADING_MAX_SIDE ? 3 : 2);
        cr_expect_eq(pb_table_cost(&table.table, width - 1, 0), width - 1);
        cr_expect_eq(pb_table_cost(&table.table, 0, width - 1), width - 1);
        baked_free(&table);
        pb_map_destroy(map);
    }
}
