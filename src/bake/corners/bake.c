/* The steps of a bake of corner labels, in order. */
#include "bake/corners/bake.h"

#include <inttypes.h>
#include <stdlib.h>

#include "bake/corners/graph.h"
#include "bake/corners/labels.h"
#include "bake/corners/lists.h"
#include "bake/map_sections.h"
#include "base/error.h"

typedef struct corner_bake {
    const pb_bake_job *job;
    pb_corner_grid grid;
    pb_hubs hubs;
    pb_turn_trees trees;
    pb_table_writer *writer;
    uint64_t most_entries;
    bool wide;
} corner_bake;

static pb_status check_map(const pb_map *map, pb_error *error) {
    pb_corner_grid grid;
    const char *refusal = pb_corner_grid_start(map, &grid);
    return refusal ? pb_fail(error, PB_ERR_ARGUMENT, "the method corners can't bake this map: %s",
                             refusal)
                   : PB_OK;
}

/* Writes those of the sections that are `ready`, a bit each. */
static pb_status write_sections(pb_worker *worker, corner_bake *bake, unsigned ready) {
    unsigned number = pb_corner_number_bytes(bake->wide);
    const unsigned widths[PB_CORNER_SECTIONS] = {8, 8, 4, 4, number, 4, number, 4, number};
    pb_status status = PB_OK;
    for (unsigned i = 0; i < PB_CORNER_SECTIONS && status == PB_OK; i++)
        if (ready >> i & 1)
            status = pb_write_section(worker, bake->writer, pb_tag_at(PB_CORNERS_TAGS, i),
                                      widths[i], bake->grid.sections[i].bytes,
                                      bake->grid.sections[i].size / widths[i]);
    return status;
}

enum { EARLY = 1 << PB_CORNER_STEPS | 1 << PB_CORNER_RUNS | 1 << PB_CORNER_LIST_FIRST };

static pb_status label_corners(pb_worker *worker, void *context) {
    corner_bake *bake = context;
    pb_corner_graph graph;
    pb_status status = pb_join_corners(worker, &bake->grid, &graph);
    graph.arcs.most_entries = bake->most_entries;
    graph.arcs.use_trees = pb_make_turn_trees;
    graph.arcs.context = &bake->trees;
    if (status == PB_OK)
        status = pb_label_hubs(worker, &graph.arcs, &bake->hubs);
    free(graph.block);
    return status;
}

static pb_status write_map(pb_worker *worker, void *context) {
    const corner_bake *bake = context;
    return pb_write_map_sections(worker, bake->job, (pb_table_coding){.coding = PB_CODING_CORNERS},
                                 bake->writer);
}

static pb_status make_lists(pb_worker *worker, void *grid) {
    return pb_list_jump_points(worker, grid);
}

/* All that needs no labels fills the gaps between the labelling's passes. */
static pb_status do_the_rest(pb_worker *worker, void *context) {
    corner_bake *bake = context;
    pb_status status = pb_fork(worker, make_lists, &bake->grid, write_map, bake);
    return status == PB_OK ? write_sections(worker, bake, EARLY) : status;
}

static pb_status write_labels(pb_worker *worker, void *context) {
    corner_bake *bake = context;
    pb_status status = bake->wide ? PB_OK : pb_narrow_lists(worker, &bake->grid);
    return status == PB_OK ? write_sections(worker, bake, ~(unsigned)EARLY) : status;
}

static pb_status free_the_rest(pb_worker *worker, void *context) {
    (void)worker;
    corner_bake *bake = context;
    pb_turn_trees_free(&bake->trees);
    pb_hubs_free(&bake->hubs);
    pb_corner_grid_trim(&bake->grid);
    return PB_OK;
}

static pb_status make_lines(pb_worker *worker, void *grid) {
    pb_status status = pb_make_lines(worker, grid);
    if (status == PB_OK)
        pb_number_runs(grid);
    return status;
}

static pb_status number_corners(pb_worker *worker, void *grid) {
    return pb_number_corners(worker, grid);
}

static pb_status find_corners(pb_worker *worker, void *grid) {
    pb_status status = pb_mark_corners(worker, grid);
    return status == PB_OK ? pb_fork(worker, make_lines, grid, number_corners, grid) : status;
}

/* Under a limit, the workers' scratch gets up to a quarter of what the grid leaves, and the labels
 * the rest. */
static pb_status plan_memory(pb_bake_job *job, corner_bake *bake, pb_error *error) {
    uint64_t limit = pb_engine_max_memory(job->engine), corners = bake->grid.corner_count;
    uint64_t fixed =
        8 * (uint64_t)job->map->layout.sites + 4 * (uint64_t)job->map->nodes + 400 * corners;
    uint64_t each = 100 * corners + (1 << 18), entry = bake->grid.jump_count > UINT16_MAX ? 85 : 65;
    if (!limit)
        return PB_OK;
    if (limit <= fixed + each + entry)
        return pb_fail(error, PB_ERR_MEMORY,
                       "baking this map needs more than %" PRIu64
                       " bytes, but the memory limit is %" PRIu64,
                       fixed + each + entry, limit);
    uint64_t workers = (limit - fixed) / 4 / each;
    if (workers < job->report.workers)
        job->report.workers = workers ? (unsigned)workers : 1;
    bake->most_entries = (limit - fixed - job->report.workers * each) / entry;
    return PB_OK;
}

static pb_status bake_task(pb_worker *worker, void *context) {
    corner_bake *bake = context;
    pb_begin_stage(worker, "baking", PB_HUB_PROGRESS);
    pb_status status = pb_forward_jump_points(worker, &bake->grid);
    if (status == PB_OK)
        status = pb_fork(worker, label_corners, bake, do_the_rest, bake);
    if (status == PB_OK)
        status = pb_pack_corner_labels(worker, &bake->grid, &bake->trees, &bake->wide);
    return status == PB_OK ? pb_fork(worker, write_labels, bake, free_the_rest, bake) : status;
}

static pb_status bake_corners(pb_bake_job *job, pb_table_writer *writer, pb_error *error) {
    corner_bake bake = {.job = job, .writer = writer};
    bake.trees = (pb_turn_trees){.grid = &bake.grid, .hubs = &bake.hubs};
    pb_corner_grid_start(job->map, &bake.grid);
    pb_status status = pb_engine_run(job->engine, 0, find_corners, &bake.grid, error);
    if (status == PB_OK)
        status = plan_memory(job, &bake, error);
    if (status == PB_OK)
        status = pb_engine_run(job->engine, job->report.workers, bake_task, &bake, error);
    pb_turn_trees_free(&bake.trees);
    pb_hubs_free(&bake.hubs);
    pb_corner_grid_free(&bake.grid);
    return status;
}

const pb_label_baker pb_corners_baker = {.method = PB_TABLE_CORNERS,
                                         .coding = PB_CODING_CORNERS,
                                         .tags = PB_CORNERS_TAGS,
                                         .check = check_map,
                                         .forecast = pb_forecast_corners,
                                         .bake = bake_corners};
