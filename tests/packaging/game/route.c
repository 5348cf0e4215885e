/* A user's game on a navigation mesh: route TABLE FROM_X FROM_Y TO_X TO_Y */
#include <stdio.h>
#include <stdlib.h>

#include <pathbake/mesh_table.h>

static pb_point point_named(char **words) {
    return (pb_point){strtod(words[0], NULL), strtod(words[1], NULL), 0};
}

int main(int argc, char **argv) {
    pb_mesh_table table;
    if (argc != 6 || pb_mesh_table_open(&table, argv[1], 0, NULL) != PB_OK)
        return 2;
    pb_answer trip =
        pb_mesh_table_path(&table, point_named(argv + 2), point_named(argv + 4), 0, NULL, 0);
    printf("%s, cost %.6f\n", pb_outcome_name(trip.outcome), trip.cost);
    pb_mesh_table_close(&table);
    return 0;
}
