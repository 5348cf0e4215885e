/* A maze: each straight run of plots along a row is an area, with exits to the row below. */
#include "world/generate/generate.h"

enum { PITCH = 4 };

/* The rim is one unit thick. */
static double line_at(int index, int count, uint32_t side) {
    return floor((side - 2.0) * index / count) + 1;
}

pb_status pb_generate_maze(pb_generator *generator) {
    uint32_t width = generator->options.width, height = generator->options.height;
    int columns = (int)(width - 2) / PITCH, rows = (int)(height - 2) / PITCH;
    uint8_t *plots = calloc((size_t)columns, (size_t)rows);
    bool ok = plots && pb_join_plots(generator, plots, columns, rows, 0);
    generator->builder.outside_solid = true;
    for (int y = 0; ok && y < rows; y++) {
        pb_xy run = {1, line_at(y, rows, height)};
        for (int x = 0; x < columns; x++) {
            pb_xy far = {line_at(x + 1, columns, width), line_at(y + 1, rows, height)};
            if (plots[y * columns + x] & PB_PLOT_JOINS_SOUTH)
                pb_world_add_exit(&generator->builder, (pb_xy){line_at(x, columns, width), far.y},
                                  far, NULL);
            if (!(plots[y * columns + x] & PB_PLOT_JOINS_EAST)) {
                pb_world_add_box(&generator->builder, PB_PART_AREA, (pb_xy_box){run, far});
                run.x = far.x;
            }
        }
    }
    free(plots);
    return ok ? PB_OK : pb_fail_memory(generator->error);
}
