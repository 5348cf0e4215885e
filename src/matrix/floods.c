/* Fills a matrix by flooding the whole map from the shorter side of each block: one place at a
 * time, or many at once in lanes, in passes until nothing falls. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/scratch.h"
#include "flood/flood.h"
#include "matrix/job.h"

enum { LANE_BYTES = 128, ADVANCE_NODES = 1 << 14, PLACES_AT_ONCE = 1024 };

static unsigned shorter_side(const pb_matrix_block *block) {
    return block->sources.count <= block->job->targets.count ? PB_FORWARD : PB_BACKWARD;
}

/* A job's `prepared` has a flood for each worker, made when it is first needed. */
static pb_flood *flood_of(pb_worker *worker, const pb_matrix_job *job, unsigned side) {
    pb_flood **flood = (pb_flood **)job->prepared + pb_worker_index(worker);
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = side == PB_FORWARD ? PB_FLOOD_FROM_SOURCES : PB_FLOOD_TO_GOALS;
    if (*flood && pb_flood_view_of(*flood)->direction == options.direction)
        return *flood;
    pb_flood_destroy(*flood);
    return pb_flood_create(job->graph.map, &options, flood, NULL) == PB_OK ? *flood : NULL;
}

/* Fills one row, or one column. */
static pb_status flood_line(pb_worker *worker, const pb_matrix_block *block, size_t line,
                            void *lanes) {
    const pb_matrix_job *job = block->job;
    const bool wide = job->graph.wide;
    unsigned side = shorter_side(block);
    pb_site_list places = pb_matrix_ends(block, !side);
    pb_seed seed = {pb_matrix_ends(block, side).sites[line], 0};
    pb_flood *flood = flood_of(worker, job, side);
    if (!flood)
        return PB_ERR_MEMORY;
    bool open = pb_map_is_open(job->graph.map, seed.site);
    pb_status status = open ? pb_flood_start(flood, &seed, 1, INFINITY, NULL) : PB_OK;
    if (status == PB_OK && open)
        status = pb_flood_finish(worker, flood);
    for (size_t first = 0; first < places.count && status == PB_OK; first += PLACES_AT_ONCE) {
        size_t count = pb_matrix_least(PLACES_AT_ONCE, places.count - first);
        for (size_t i = 0; i < count; i++) {
            pb_weight weight =
                open ? pb_flood_weight(flood, pb_flood_best_state(flood, places.sites[first + i]))
                     : PB_WEIGHT_FAR;
            pb_set_lane(lanes, i, weight < PB_WEIGHT_FAR ? weight : pb_far_lane(wide), wide);
        }
        status = side == PB_FORWARD ? pb_matrix_put(worker, block, line, first, lanes, count)
                                    : pb_matrix_put_down(worker, block, first, line, lanes, count);
        if (status == PB_OK)
            status = pb_matrix_advance(worker, job, count);
    }
    return status;
}

static pb_status flood_lines(pb_worker *worker, size_t begin, size_t end, void *block) {
    void *lanes = pb_scratch(worker, PLACES_AT_ONCE, sizeof(pb_weight));
    pb_status status = lanes ? PB_OK : PB_ERR_MEMORY;
    for (size_t line = begin; line < end && status == PB_OK; line++)
        status = flood_line(worker, block, line, lanes);
    return status;
}

/* Passes a site's costs on, and marks the sites where any fell. */
static bool relax_site(const pb_matrix_strip *strip, pb_site site, bool *fell) {
    const pb_matrix_job *job = strip->block->job;
    const pb_arc_lists arcs = job->graph.arcs[strip->side];
    const bool wide = job->graph.wide;
    const void *from = pb_row(strip->costs, site);
    bool any = false;
    for (size_t arc = arcs.first[site]; arc < arcs.first[site + 1]; arc++) {
        pb_site to = arcs.other_end[arc];
        bool lower = job->kernels->relax(pb_row(strip->costs, to), from,
                                         pb_lane_at(arcs.weights, arc, wide), strip->costs.stride);
        fell[to] |= lower;
        any |= lower;
    }
    return any;
}

/* Bellman and Ford's algorithm, in passes up and down the sites. A graph without short cuts is
 * shallow, so a few passes do. */
static pb_status flood_all_lanes(pb_worker *worker, const pb_matrix_strip *strip, bool *settled) {
    const pb_matrix_job *job = strip->block->job;
    const pb_site *starts = pb_matrix_ends(strip->block, strip->side).sites + strip->first;
    uint32_t sites = job->graph.map->layout.sites;
    bool *fell = PB_TAKE_ZEROED(worker, bool, sites), changed = true;
    if (!fell)
        return PB_ERR_MEMORY;
    job->kernels->clear(strip->costs.first, sites * strip->costs.stride);
    for (size_t lane = 0; lane < strip->count; lane++)
        if (pb_site_is_open(job->graph.map, starts[lane])) {
            pb_set_lane(pb_row(strip->costs, starts[lane]), lane, 0, job->graph.wide);
            fell[starts[lane]] = true;
        }
    pb_status status = PB_OK;
    for (unsigned pass = 0; changed && pass < PB_MOST_LANE_PASSES && status == PB_OK; pass++) {
        changed = false;
        for (uint32_t step = 0; step < sites && status == PB_OK; step++) {
            pb_site site = pass % 2 ? sites - 1 - step : step;
            if (fell[site]) {
                fell[site] = false;
                changed |= relax_site(strip, site, fell);
            }
            if (step % ADVANCE_NODES == 0)
                status = pb_advance(worker, 0);
        }
    }
    *settled = !changed;
    return status;
}

static pb_status flood_strip(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_matrix_block *block = context;
    const pb_arc_graph *graph = &block->job->graph;
    size_t stride = pb_row_bytes(end - begin, graph->wide);
    pb_rows costs = {pb_scratch(worker, graph->map->layout.sites, stride), stride};
    pb_matrix_strip strip = {block, shorter_side(block), begin, end - begin, costs, true};
    bool settled = false;
    pb_status status = costs.first ? flood_all_lanes(worker, &strip, &settled) : PB_ERR_MEMORY;
    if (status != PB_OK)
        return status;
    return settled ? pb_matrix_put_strip(worker, &strip) : flood_lines(worker, begin, end, context);
}

static pb_status fill_by_floods(pb_worker *worker, const pb_matrix_block *block) {
    pb_matrix_block own = *block;
    return pb_for(worker, pb_matrix_ends(block, shorter_side(block)).count, 1, flood_lines, &own);
}

static pb_status fill_by_lanes(pb_worker *worker, const pb_matrix_block *block) {
    pb_matrix_block own = *block;
    return pb_for(worker, pb_matrix_ends(block, shorter_side(block)).count,
                  LANE_BYTES / pb_lane_size(block->job->graph.wide), flood_strip, &own);
}

static pb_status prepare_workers(pb_matrix_job *job, size_t site_bytes, pb_error *error) {
    const pb_map *map = job->graph.map;
    job->prepared = calloc(pb_engine_threads(job->engine), sizeof(pb_flood *));
    if (!job->prepared)
        return pb_fail_memory(error);
    /* The default direction is the one that needs the arcs reversed. */
    return pb_matrix_fit_workers(
        job, 0, pb_flood_memory(map, NULL) + map->layout.sites * site_bytes, error);
}

static pb_status prepare_floods(pb_matrix_job *job, double rival, pb_error *error) {
    (void)rival;
    return prepare_workers(job, 0, error);
}

static pb_status prepare_lanes(pb_matrix_job *job, double rival, pb_error *error) {
    (void)rival;
    return prepare_workers(job, LANE_BYTES + sizeof(bool), error);
}

static void release(pb_matrix_job *job) {
    pb_flood **floods = job->prepared;
    for (unsigned i = 0; floods && i < pb_engine_threads(job->engine); i++)
        pb_flood_destroy(floods[i]);
    free(job->prepared);
}

const pb_matrix_way pb_matrix_by_floods = {prepare_floods, fill_by_floods, release, false};
const pb_matrix_way pb_matrix_by_lanes = {prepare_lanes, fill_by_lanes, release, true};
