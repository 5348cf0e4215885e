/* Predicts a table of corner labels from the map's corners, without labelling them. */
#include <math.h>

#include "bake/corners/bake.h"
#include "bake/corners/grid.h"

static pb_status find_task(pb_worker *worker, void *context) {
    return pb_find_jump_points(worker, context);
}

pb_status pb_forecast_corners(const pb_bake_job *job, pb_forecast *forecast, pb_error *error) {
    pb_corner_grid grid;
    pb_corner_grid_start(job->map, &grid);
    pb_status status = pb_engine_run(job->engine, 0, find_task, &grid, error);
    double label = 0.5 * sqrt(grid.corner_count), entries = label * grid.corner_count;
    *forecast = (pb_forecast){.table_bytes = 9 * entries + job->map->layout.sites,
                              .memory_bytes = 60 * entries + 8.0 * job->map->layout.sites,
                              .parallel_seconds = 5e-7 * entries,
                              .path_seconds = 4e-8 * label,
                              .cost_seconds = 2e-8 * label};
    pb_corner_grid_free(&grid);
    return status;
}
