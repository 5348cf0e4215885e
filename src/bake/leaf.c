/* Floods a leaf's graph from all its targets, tries some orders of them on a sample of the sources,
 * and folds every source's symbols in the best. */
#include "bake/leaf.h"

#include "bake/scans.h"
#include "engine/scratch.h"

enum { SAMPLE_TILES = 16, BREAK_WORDS = PB_LEAF_NODES / PB_FOLD_STEPS };

typedef struct leaf_job {
    const pb_fold_kernels *kernels;
    const pb_region_graph *graph;
    pb_recorder *recorder;
    uint32_t targets, tiles;
    uint32_t first_place; /* of its targets, within the piece */
    uint32_t stride;      /* the targets, and the spare lanes after them */
    uint32_t flooded;     /* targets so far */
    uint32_t lanes;       /* of the flood that is under way */
    pb_lane_moves *moves; /* by tile, and then by target */
    pb_target_cell target_cells[PB_LEAF_NODES];
    pb_tile_words sets[PB_LEAF_NODES], open; /* of one tile */
} leaf_job;

static pb_status keep_moves(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                            void *context) {
    const leaf_job *job = context;
    for (uint32_t at = 0; at < count; at += PB_TILE_SOURCES)
        job->kernels->transpose(moves + at, job->lanes,
                                job->moves + (size_t)(first + at) / PB_TILE_SOURCES * job->stride +
                                    job->flooded);
    return PB_OK;
}

static pb_status flood_targets(pb_worker *worker, const pb_flooder *flooder, const pb_region *leaf,
                               leaf_job *job) {
    uint32_t batch = pb_batch_size(flooder, &job->graph->lanes, job->targets);
    pb_status status = PB_OK;
    for (; job->flooded < job->targets && status == PB_OK; job->flooded += batch) {
        uint32_t targets[PB_MAX_LANES], count = 0;
        for (; count < batch && job->flooded + count < job->targets; count++)
            targets[count] = leaf->begin - job->graph->begin + job->flooded + count;
        job->lanes = pb_whole_steps(count);
        status =
            pb_flood_batch(worker, flooder, &job->graph->lanes, targets, count, keep_moves, job);
    }
    return status;
}

/* Fills job->sets and job->open, and returns how many sources the tile has. */
static uint32_t load_tile(leaf_job *job, uint32_t tile) {
    const pb_root_graph *root = job->recorder->root;
    const uint32_t *sources = job->graph->source + (size_t)tile * PB_TILE_SOURCES;
    uint32_t left = job->graph->lanes.nodes - tile * PB_TILE_SOURCES,
             count = left < PB_TILE_SOURCES ? left : PB_TILE_SOURCES;
    pb_tile_cells cells;
    for (uint32_t at = 0; at < PB_TILE_SOURCES; at++) {
        uint32_t source = sources[at < count ? at : 0];
        job->open.source[at] = job->recorder->open[source] & PB_ANY_SYMBOL;
        if (!root->headed)
            continue;
        cells.x.source[at] = root->cells[source].x;
        cells.y.source[at] = root->cells[source].y;
        cells.directions.source[at] = root->cells[source].directions;
    }
    job->kernels->find_symbols(job->moves + (size_t)tile * job->stride, job->targets,
                               root->headed ? &cells : NULL, job->target_cells, job->sets);
    return count;
}

static const pb_scan *best_scan(leaf_job *job, const pb_scan *scans, unsigned count) {
    uint32_t breaks[PB_SCANS] = {0},
             samples = job->tiles < SAMPLE_TILES ? job->tiles : SAMPLE_TILES;
    for (uint32_t sample = 0; sample < samples && count > 1; sample++) {
        load_tile(job, (2 * sample + 1) * job->tiles / (2 * samples));
        for (unsigned scan = 0; scan < count; scan++)
            breaks[scan] += job->kernels->count_breaks(job->sets, scans[scan].targets, job->targets,
                                                       &job->open);
    }
    unsigned best = 0;
    for (unsigned scan = 1; scan < count; scan++)
        best = breaks[scan] < breaks[best] ? scan : best;
    return &scans[best];
}

static pb_status fold_tile(leaf_job *job, uint32_t tile, const pb_scan *scan) {
    pb_recorder *recorder = job->recorder;
    uint32_t count = load_tile(job, tile);
    if (pb_reserve_records(recorder, (size_t)count * job->targets) != PB_OK)
        return PB_ERR_MEMORY;
    pb_tile_words breaks[BREAK_WORDS];
    job->kernels->fold(job->sets, scan->targets, job->targets, &job->open, breaks);

    const uint32_t *sources = job->graph->source + (size_t)tile * PB_TILE_SOURCES;
    uint32_t *opens = recorder->open;
    pb_record *log = recorder->log + recorder->logged;
    for (uint32_t word = 0; word * PB_FOLD_STEPS < job->targets; word++)
        for (uint32_t four = 0; four < PB_TILE_SOURCES; four += 4)
            for (uint64_t bits = pb_get64((const uint8_t *)(breaks[word].source + four)); bits;
                 bits &= bits - 1) {
                uint32_t bit = (uint32_t)__builtin_ctzll(bits), at = four + bit / PB_FOLD_STEPS,
                         step = word * PB_FOLD_STEPS + bit % PB_FOLD_STEPS;
                *log++ = (pb_record){sources[at], (opens[sources[at]] & ~(uint32_t)PB_ANY_SYMBOL) |
                                                      job->sets[scan->targets[step]].source[at]};
                opens[sources[at]] = (job->first_place + step) << PB_SYMBOL_BITS;
            }
    recorder->logged = (size_t)(log - recorder->log);
    for (uint32_t at = 0; at < count; at++)
        opens[sources[at]] = (opens[sources[at]] & ~(uint32_t)PB_ANY_SYMBOL) | job->open.source[at];
    return PB_OK;
}

pb_status pb_bake_leaf(pb_worker *worker, const pb_flooder *flooder, const pb_region_graph *graph,
                       const pb_region *leaf, pb_recorder *recorder) {
    leaf_job *job = PB_TAKE(worker, leaf_job, 1);
    if (!job)
        return PB_ERR_MEMORY;
    job->kernels = flooder->kernels->fold;
    job->graph = graph;
    job->recorder = recorder;
    job->targets = leaf->end - leaf->begin;
    job->tiles = (graph->lanes.nodes + PB_TILE_SOURCES - 1) / PB_TILE_SOURCES;
    job->first_place = leaf->begin - recorder->begin;
    job->stride = pb_whole_steps(job->targets);
    job->flooded = 0;
    job->moves = PB_TAKE(worker, pb_lane_moves, (size_t)job->tiles * job->stride);
    pb_status status = job->moves ? flood_targets(worker, flooder, leaf, job) : PB_ERR_MEMORY;
    if (status != PB_OK)
        return status;

    const pb_cell *cells = flooder->root->cells ? flooder->root->cells + leaf->begin : NULL;
    for (uint32_t at = 0; cells && at < job->targets; at++)
        job->target_cells[at] = (pb_target_cell){cells[at].x, cells[at].y};
    pb_scan scans[PB_SCANS];
    const pb_scan *scan = best_scan(job, scans, pb_list_scans(cells, job->targets, scans));
    for (uint32_t at = 0; at < job->targets; at++)
        recorder->order[job->first_place + at] = (uint16_t)(job->first_place + scan->targets[at]);
    for (uint32_t tile = 0; tile < job->tiles && status == PB_OK; tile++)
        status = fold_tile(job, tile, scan);
    return status == PB_OK ? pb_advance(worker, job->targets) : status;
}
