/* Floods a leaf's graph from all its targets, tries some orders of them on a sample of the sources,
 * and folds every source's symbols in the best.
 *
 * The moves are kept until the order is known. Where there is no room for that, only the sample's
 * are, and the leaf is flooded again; and where there is no choice, they are folded as they come.
 */
#include "bake/moves/leaf.h"

#include "bake/moves/scans.h"
#include "engine/scratch.h"

enum { SAMPLE_TILES = 16, BREAK_WORDS = PB_LEAF_NODES / PB_FOLD_STEPS };

typedef struct leaf_job {
    const pb_flooder *flooder;
    const pb_fold_kernels *kernels;
    const pb_region_graph *graph;
    const pb_region *leaf;
    pb_recorder *recorder;
    uint32_t targets, tiles, samples;
    bool keeps_all;
    pb_lane_moves *moves;       /* by tile or by sample, and then by target */
    uint32_t stride;            /* the targets, and the spare lanes after them */
    uint32_t flooded, flooding; /* targets: before the flood that is under way, and in it */
    pb_scan scans[PB_SCANS];
    pb_target_cell cells[PB_LEAF_NODES]; /* of the targets, in the order that they are flooded */
    pb_tile_words sets[PB_LEAF_NODES], open; /* of one tile */
} leaf_job;

static pb_status flood_in_order(pb_worker *worker, leaf_job *job, const pb_scan *scan,
                                pb_moves_fn receive) {
    const pb_small_cell *cells = job->flooder->root->cells;
    const pb_lane_graph *lanes = &job->graph->lanes;
    uint32_t batch = pb_batch_size(worker, job->flooder, lanes, job->targets);
    pb_status status = PB_OK;
    for (job->flooded = 0; job->flooded < job->targets && status == PB_OK; job->flooded += batch) {
        uint32_t targets[PB_MAX_LANES], left = job->targets - job->flooded;
        job->flooding = left < batch ? left : batch;
        for (uint32_t lane = 0; lane < job->flooding; lane++) {
            uint32_t rank = job->leaf->begin + scan->targets[job->flooded + lane];
            targets[lane] = rank - job->graph->begin;
            if (cells)
                job->cells[job->flooded + lane] = (pb_target_cell){cells[rank].x, cells[rank].y};
        }
        status = pb_flood_batch(worker, job->flooder, lanes, targets, job->flooding, false, receive,
                                job);
    }
    return status;
}

static uint32_t sample_tile(const leaf_job *job, uint32_t sample) {
    return (2 * sample + 1) * job->tiles / (2 * job->samples);
}

static pb_status keep_moves(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                            void *context) {
    const leaf_job *job = context;
    for (uint32_t at = 0; at < count; at += PB_TILE_SOURCES) {
        uint32_t tile = (first + at) / PB_TILE_SOURCES, slot = job->keeps_all ? tile : 0;
        while (!job->keeps_all && slot < job->samples && sample_tile(job, slot) != tile)
            slot++;
        if (job->keeps_all || slot < job->samples)
            job->kernels->transpose(moves + at, pb_whole_steps(job->flooding),
                                    job->moves + (size_t)slot * job->stride + job->flooded);
    }
    return PB_OK;
}

/* Some targets' moves for one tile. */
typedef struct tile_part {
    uint32_t tile;
    const pb_lane_moves *moves;
    uint32_t first, targets;
} tile_part;

/* Fills job->sets and job->open, and returns how many sources the tile has. */
static uint32_t load_tile(leaf_job *job, tile_part part) {
    const pb_root_graph *root = job->flooder->root;
    const uint32_t *sources = job->graph->source + (size_t)part.tile * PB_TILE_SOURCES;
    uint32_t left = job->graph->lanes.nodes - part.tile * PB_TILE_SOURCES,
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
    job->kernels->find_symbols(part.moves, part.targets, root->headed ? &cells : NULL,
                               job->cells + part.first, job->sets);
    return count;
}

static tile_part kept_tile(const leaf_job *job, uint32_t tile, uint32_t slot) {
    return (tile_part){tile, job->moves + (size_t)slot * job->stride, 0, job->targets};
}

static const pb_scan *best_scan(leaf_job *job) {
    uint32_t breaks[PB_SCANS] = {0};
    for (uint32_t sample = 0; sample < job->samples; sample++) {
        uint32_t tile = sample_tile(job, sample);
        load_tile(job, kept_tile(job, tile, job->keeps_all ? tile : sample));
        for (unsigned scan = 0; scan < PB_SCANS; scan++)
            breaks[scan] += job->kernels->count_breaks(job->sets, job->scans[scan].targets,
                                                       job->targets, &job->open);
    }
    unsigned best = 0;
    for (unsigned scan = 1; scan < PB_SCANS; scan++)
        best = breaks[scan] < breaks[best] ? scan : best;
    return &job->scans[best];
}

static pb_status fold_tile(leaf_job *job, tile_part part, const pb_scan *scan) {
    pb_recorder *recorder = job->recorder;
    uint32_t count = load_tile(job, part), place = job->leaf->begin - recorder->begin + part.first;
    if (pb_reserve_log(recorder, (size_t)count * part.targets) != PB_OK)
        return PB_ERR_MEMORY;
    pb_tile_words breaks[BREAK_WORDS];
    job->kernels->fold(job->sets, scan->targets, part.targets, &job->open, breaks);

    const uint32_t *sources = job->graph->source + (size_t)part.tile * PB_TILE_SOURCES;
    uint32_t *opens = recorder->open;
    pb_logged_run *log = recorder->log + recorder->logged;
    for (uint32_t word = 0; word * PB_FOLD_STEPS < part.targets; word++)
        for (uint32_t four = 0; four < PB_TILE_SOURCES; four += 4)
            for (uint64_t bits = pb_get64((const uint8_t *)(breaks[word].source + four)); bits;
                 bits &= bits - 1) {
                uint32_t bit = (uint32_t)__builtin_ctzll(bits), at = four + bit / PB_FOLD_STEPS,
                         step = word * PB_FOLD_STEPS + bit % PB_FOLD_STEPS;
                *log++ =
                    (pb_logged_run){sources[at], (opens[sources[at]] & ~(uint32_t)PB_ANY_SYMBOL) |
                                                     job->sets[scan->targets[step]].source[at]};
                opens[sources[at]] = (place + step) << PB_SYMBOL_BITS;
            }
    recorder->logged = (size_t)(log - recorder->log);
    for (uint32_t at = 0; at < count; at++)
        opens[sources[at]] = (opens[sources[at]] & ~(uint32_t)PB_ANY_SYMBOL) | job->open.source[at];
    return PB_OK;
}

static pb_status fold_moves(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                            void *context) {
    leaf_job *job = context;
    pb_status status = PB_OK;
    for (uint32_t at = 0; at < count && status == PB_OK; at += PB_TILE_SOURCES) {
        pb_lane_moves by_target[PB_MAX_LANES];
        job->kernels->transpose(moves + at, pb_whole_steps(job->flooding), by_target);
        tile_part part = {(first + at) / PB_TILE_SOURCES, by_target, job->flooded, job->flooding};
        status = fold_tile(job, part, &job->scans[0]);
    }
    return status;
}

static pb_status choose_scan(pb_worker *worker, leaf_job *job, const pb_scan **scan) {
    size_t all_moves = (size_t)job->tiles * job->stride * sizeof *job->moves;
    job->keeps_all = pb_flood_bytes(job->flooder, &job->graph->lanes, PB_LANE_STEP) + all_moves <=
                     pb_spare_scratch(worker, job->flooder);
    job->moves = PB_TAKE(worker, pb_lane_moves,
                         (size_t)(job->keeps_all ? job->tiles : job->samples) * job->stride);
    pb_status status =
        job->moves ? flood_in_order(worker, job, &job->scans[0], keep_moves) : PB_ERR_MEMORY;
    if (status == PB_OK)
        *scan = best_scan(job);
    return status;
}

pb_status pb_bake_leaf(pb_worker *worker, const pb_flooder *flooder, const pb_region_graph *graph,
                       const pb_region *leaf, pb_recorder *recorder) {
    leaf_job *job = PB_TAKE(worker, leaf_job, 1);
    if (!job)
        return PB_ERR_MEMORY;
    job->flooder = flooder;
    job->kernels = flooder->kernels->fold;
    job->graph = graph;
    job->leaf = leaf;
    job->recorder = recorder;
    job->targets = leaf->end - leaf->begin;
    job->tiles = (graph->lanes.nodes + PB_TILE_SOURCES - 1) / PB_TILE_SOURCES;
    job->samples = job->tiles < SAMPLE_TILES ? job->tiles : SAMPLE_TILES;
    job->stride = pb_whole_steps(job->targets);
    job->keeps_all = false;

    const pb_small_cell *cells = flooder->root->cells ? flooder->root->cells + leaf->begin : NULL;
    const pb_scan *scan = &job->scans[0];
    pb_status status = pb_list_scans(cells, job->targets, job->scans) > 1
                           ? choose_scan(worker, job, &scan)
                           : PB_OK;
    for (uint32_t at = 0, first = leaf->begin - recorder->begin; at < job->targets; at++)
        recorder->order[first + at] = (uint16_t)(first + scan->targets[at]);
    for (uint32_t tile = 0; job->keeps_all && tile < job->tiles && status == PB_OK; tile++)
        status = fold_tile(job, kept_tile(job, tile, tile), scan);
    if (status == PB_OK && !job->keeps_all)
        status = flood_in_order(worker, job, scan, fold_moves);
    return status == PB_OK ? pb_advance(worker, job->targets) : status;
}
