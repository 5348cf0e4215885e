/* The steps of a bake of corner labels, in order. */
#include "bake/corners/bake.h"

#include "bake/corners/graph.h"
#include "bake/corners/labels.h"
#include "bake/corners/lists.h"
#include "base/error.h"

typedef struct corner_bake {
    pb_corner_grid grid;
    pb_hubs hubs;
    pb_table_writer *writer;
    bool wide;
} corner_bake;

static pb_status check_map(const pb_map *map, pb_error *error) {
    pb_corner_grid grid;
    const char *refusal = pb_corner_grid_start(map, &grid);
    return refusal ? pb_fail(error, PB_ERR_ARGUMENT, "the method corners can't bake this map: %s",
                             refusal)
                   : PB_OK;
}

static pb_status label_corners(pb_worker *worker, void *context) {
    corner_bake *bake = context;
    pb_hub_graph graph;
    pb_status status = pb_join_corners(worker, &bake->grid, &graph);
    return status == PB_OK ? pb_label_hubs(worker, &graph, &bake->hubs) : status;
}

static pb_status list_jump_points(pb_worker *worker, void *context) {
    return pb_list_jump_points(worker, &((corner_bake *)context)->grid);
}

static pb_status write_sections(pb_worker *worker, const corner_bake *bake) {
    unsigned number = pb_corner_number_bytes(bake->wide);
    const unsigned widths[PB_CORNER_SECTIONS] = {8, 8, 4, 4, number, 4, number, 4, number};
    pb_status status = PB_OK;
    for (unsigned i = 0; i < PB_CORNER_SECTIONS && status == PB_OK; i++)
        status =
            pb_write_section(worker, bake->writer, pb_tag_at(PB_CORNERS_TAGS, i), widths[i],
                             bake->grid.sections[i].bytes, bake->grid.sections[i].size / widths[i]);
    return status;
}

static pb_status bake_task(pb_worker *worker, void *context) {
    corner_bake *bake = context;
    pb_begin_stage(worker, "baking", PB_HUB_PROGRESS);
    pb_status status = pb_find_jump_points(worker, &bake->grid);
    if (status == PB_OK)
        status = pb_make_lines(worker, &bake->grid);
    if (status == PB_OK)
        status = pb_fork(worker, label_corners, bake, list_jump_points, bake);
    if (status == PB_OK)
        status = pb_pack_corner_labels(worker, &bake->grid, &bake->hubs, &bake->wide);
    pb_hubs_free(&bake->hubs);
    if (status != PB_OK)
        return status;
    if (!bake->wide)
        pb_narrow_lists(&bake->grid);
    return write_sections(worker, bake);
}

static pb_status bake_corners(pb_bake_job *job, pb_table_writer *writer, pb_error *error) {
    corner_bake bake = {.writer = writer};
    pb_corner_grid_start(job->map, &bake.grid);
    pb_status status = pb_engine_run(job->engine, 0, bake_task, &bake, error);
    pb_corner_grid_free(&bake.grid);
    return status;
}

const pb_label_baker pb_corners_baker = {.method = PB_TABLE_CORNERS,
                                         .coding = PB_CODING_CORNERS,
                                         .tags = PB_CORNERS_TAGS,
                                         .check = check_map,
                                         .forecast = pb_forecast_corners,
                                         .bake = bake_corners};
