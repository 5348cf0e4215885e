/* What a game does with a baked table: move a unit towards its goal, a step at a time. It links
 * with libpathbake-runtime alone.
 *
 *     walk_table level.pbt FROM_X FROM_Y TO_X TO_Y */
#include <stdio.h>
#include <stdlib.h>

#include <pathbake/runtime.h>

static pb_site cell_named(const pb_layout *layout, char **words) {
    return pb_cell_site(layout, strtoll(words[0], NULL, 10), strtoll(words[1], NULL, 10));
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fprintf(stderr, "usage: walk_table TABLE FROM_X FROM_Y TO_X TO_Y\n");
        return 2;
    }
    pb_table table;
    pb_error error;
    if (pb_table_open(&table, argv[1], 0, &error) != PB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    const pb_layout *layout = pb_table_layout(&table);
    pb_site unit = cell_named(layout, argv + 2), goal = cell_named(layout, argv + 4);

    pb_answer trip = pb_table_path(&table, unit, goal, NULL, 0);
    printf("%s, cost %.3f:", pb_outcome_name(trip.outcome), trip.cost);
    while (unit != goal && pb_table_next(&table, unit, goal, &unit) == PB_FOUND)
        printf(" %u,%u", pb_site_x(layout, unit), pb_site_y(layout, unit));
    printf("\n");
    pb_table_close(&table);
    return 0;
}
