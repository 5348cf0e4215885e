/* All pairs by Floyd and Warshall's algorithm, a block of pivots at a time. */
#include <stdlib.h>

#include "base/error.h"
#include "base/pages.h"
#include "matrix/job.h"

enum {
    PIVOTS = 32,
    TILE_BYTES = 512, /* of each pivot's row, so that they all stay in the first cache */
    ROWS_AT_ONCE = 32,
    COLUMNS_AT_ONCE = 1024,
};

/* One more row and lane than there are nodes stand for all blocked sites. */
typedef struct closure {
    const pb_matrix_job *job;
    uint32_t nodes;
    pb_rows costs;
    uint32_t *node_of_site;
    uint32_t *node_of_column;
    uint32_t first_pivot, end_pivot;
} closure;

static size_t cost_bytes(const closure *all) {
    return ((size_t)all->nodes + 1) * all->costs.stride;
}

static void enter_moves(const closure *all) {
    const pb_matrix_job *job = all->job;
    const pb_map *map = job->graph.map;
    const bool wide = job->graph.wide;
    for (pb_site site = 0, node = 0; site < map->layout.sites; site++)
        all->node_of_site[site] = pb_site_is_open(map, site) ? node++ : all->nodes;
    for (size_t i = 0; i < job->targets.count; i++)
        all->node_of_column[i] = all->node_of_site[job->targets.sites[i]];
    job->kernels->clear(all->costs.first, cost_bytes(all));
    for (pb_site site = 0; site < map->layout.sites; site++) {
        if (!pb_site_is_open(map, site))
            continue;
        void *row = pb_row(all->costs, all->node_of_site[site]);
        pb_set_lane(row, all->node_of_site[site], 0, wide);
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            if (move.weight < pb_lane_at(row, all->node_of_site[move.to], wide))
                pb_set_lane(row, all->node_of_site[move.to], move.weight, wide);
    }
}

static void close_pivot_rows(const closure *all) {
    const bool wide = all->job->graph.wide;
    for (uint32_t pivot = all->first_pivot; pivot < all->end_pivot; pivot++)
        for (uint32_t node = all->first_pivot; node < all->end_pivot; node++) {
            void *row = pb_row(all->costs, node);
            pb_min_plus_term term = {pb_row(all->costs, pivot), pb_lane_at(row, pivot, wide)};
            if (term.weight < pb_far_lane(wide))
                all->job->lower(row, all->costs.stride, &term, 1);
        }
}

/* A way through any of the pivots reaches a first one, whose row already has the rest. */
static pb_status lower_rows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const closure *all = context;
    const bool wide = all->job->graph.wide;
    if (begin == all->first_pivot)
        return PB_OK;
    pb_min_plus_term terms[ROWS_AT_ONCE][PIVOTS];
    size_t counts[ROWS_AT_ONCE] = {0};
    for (size_t i = 0; i < end - begin; i++)
        for (uint32_t pivot = all->first_pivot; pivot < all->end_pivot; pivot++) {
            uint64_t weight = pb_lane_at(pb_row(all->costs, begin + i), pivot, wide);
            terms[i][counts[i]] = (pb_min_plus_term){pb_row(all->costs, pivot), weight};
            counts[i] += weight < pb_far_lane(wide);
        }
    for (size_t at = 0; at < all->costs.stride; at += TILE_BYTES) {
        size_t bytes = pb_matrix_least(TILE_BYTES, all->costs.stride - at);
        for (size_t i = 0; i < end - begin; i++) {
            all->job->lower((char *)pb_row(all->costs, begin + i) + at, bytes, terms[i], counts[i]);
            for (size_t term = 0; term < counts[i]; term++)
                terms[i][term].row = (const char *)terms[i][term].row + bytes;
        }
    }
    return pb_advance(worker, 0);
}

static pb_status close_all(pb_worker *worker, void *context) {
    _Static_assert(PIVOTS == ROWS_AT_ONCE, "the pivots' rows are one range");
    closure *all = context;
    pb_status status = PB_OK;
    pb_begin_stage(worker, "closing", all->nodes);
    enter_moves(all);
    for (; all->first_pivot < all->nodes && status == PB_OK; all->first_pivot += PIVOTS) {
        all->end_pivot = (uint32_t)pb_matrix_least(all->first_pivot + PIVOTS, all->nodes);
        close_pivot_rows(all);
        status = pb_for(worker, all->nodes, ROWS_AT_ONCE, lower_rows, all);
        if (status == PB_OK)
            status = pb_advance(worker, all->end_pivot - all->first_pivot);
    }
    return status;
}

static pb_status prepare(pb_matrix_job *job, double rival, pb_error *error) {
    (void)rival;
    const pb_map *map = job->graph.map;
    closure *all = job->prepared = calloc(1, sizeof *all);
    if (!all)
        return pb_fail_memory(error);
    *all = (closure){.job = job,
                     .nodes = map->nodes,
                     .costs.stride = pb_row_stride(map->nodes + 1, job->graph.wide)};
    size_t index_bytes = (map->layout.sites + job->targets.count) * sizeof(uint32_t);
    pb_status status = pb_matrix_fit_workers(job, cost_bytes(all) + index_bytes, 0, error);
    if (status != PB_OK)
        return status;
    all->costs.first = pb_pages_alloc(cost_bytes(all));
    all->node_of_site = malloc(index_bytes);
    if (!all->costs.first || !all->node_of_site)
        return pb_fail_memory(error);
    all->node_of_column = all->node_of_site + map->layout.sites;
    return pb_engine_run(job->engine, job->workers, close_all, all, error);
}

static pb_status copy_rows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_matrix_block *block = context;
    const pb_matrix_job *job = block->job;
    const closure *all = job->prepared;
    void *lanes = pb_scratch(worker, COLUMNS_AT_ONCE, pb_lane_size(job->graph.wide));
    pb_status status = lanes ? PB_OK : PB_ERR_MEMORY;
    for (size_t row = begin; row < end; row++) {
        const void *costs = pb_row(all->costs, all->node_of_site[block->sources.sites[row]]);
        for (size_t column = 0; column < job->targets.count && status == PB_OK;
             column += COLUMNS_AT_ONCE) {
            size_t count = pb_matrix_least(COLUMNS_AT_ONCE, job->targets.count - column);
            job->kernels->gather(lanes, costs, all->node_of_column + column, count);
            status = pb_matrix_put(worker, block, row, column, lanes, count);
        }
    }
    return status == PB_OK ? pb_matrix_advance(worker, job, (end - begin) * job->targets.count)
                           : status;
}

static pb_status fill(pb_worker *worker, const pb_matrix_block *block) {
    pb_matrix_block own = *block;
    return pb_for(worker, block->sources.count, ROWS_AT_ONCE, copy_rows, &own);
}

static void release(pb_matrix_job *job) {
    closure *all = job->prepared;
    if (!all)
        return;
    pb_pages_free(all->costs.first, cost_bytes(all));
    free(all->node_of_site);
    free(all);
}

const pb_matrix_way pb_matrix_by_floyd_warshall = {prepare, fill, release, false};
