/* Walks down the regions. Large ones fork; a small one is a piece, baked whole by one task. */
#include "bake/descend.h"

enum {
    PIECES_PER_WORKER = 32,
    SHRINK_RATIO = 3, /* contract when the region is this much smaller than its graph's */
};

typedef struct descent {
    const pb_flooder *flooder;
    pb_sheet_budget *budget;
    uint32_t piece_nodes;
} descent;

typedef struct branch {
    const descent *job;
    const pb_region_graph *graph;
    pb_region *region;
    pb_recorder *recorder; /* NULL above the pieces */
} branch;

typedef struct leaf_batch {
    const branch *leaf;
    uint32_t rank;
} leaf_batch;

static pb_status descend(pb_worker *worker, void *context);

static pb_status record_moves(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                              void *context) {
    const leaf_batch *batch = context;
    const branch *leaf = batch->leaf;
    uint64_t changes[PB_SWEEP_NODES];
    leaf->job->flooder->kernels->find_changes(moves, count, changes);
    return pb_record_lanes(leaf->recorder, leaf->graph->source + first, count, moves, changes,
                           batch->rank);
}

static pb_status bake_leaf(pb_worker *worker, const branch *leaf) {
    const pb_region *region = leaf->region;
    uint32_t size = pb_batch_size(leaf->job->flooder, region->end - region->begin);
    pb_status status = PB_OK;
    for (leaf_batch batch = {leaf, region->begin}; batch.rank < region->end && status == PB_OK;
         batch.rank += size) {
        uint32_t targets[PB_MAX_LANES], count = 0;
        for (; count < size && batch.rank + count < region->end; count++)
            targets[count] = batch.rank + count - leaf->graph->begin;
        status = pb_flood_batch(worker, leaf->job->flooder, &leaf->graph->lanes, targets, count,
                                record_moves, &batch);
    }
    return status == PB_OK ? pb_advance(worker, region->end - region->begin) : status;
}

static pb_status record_settled(pb_worker *worker, const branch *here, const pb_verdict *verdicts) {
    if (here->recorder)
        return pb_record_settled(here->recorder, here->graph, verdicts, here->region->begin);
    size_t mark = pb_scratch_mark(worker);
    pb_recorder recorder;
    pb_status status = pb_recorder_open(worker, here->job->flooder->root, here->graph, here->region,
                                        here->job->budget, &recorder);
    if (status == PB_OK)
        status = pb_record_settled(&recorder, here->graph, verdicts, here->region->begin);
    if (status == PB_OK)
        status = pb_recorder_close(&recorder);
    pb_scratch_rewind(worker, mark);
    return status;
}

/* This decides which stretches there are, so it must depend on the map alone: not on the lanes, the
 * instruction set or the workers. */
static bool worth_contracting(const branch *here) {
    uint64_t nodes = here->region->end - here->region->begin;
    return nodes * SHRINK_RATIO <= here->graph->end - here->graph->begin;
}

/* Points the branch at `small`, if contracting is worth it. */
static pb_status shrink(pb_worker *worker, branch *here, pb_region_graph *small) {
    if (!worth_contracting(here))
        return PB_OK;
    const pb_flooder *flooder = here->job->flooder;
    pb_verdict *verdicts;
    pb_status status =
        pb_judge_region(worker, flooder, here->graph, here->region, !here->recorder, &verdicts);
    if (status != PB_OK || !verdicts)
        return status;
    status = record_settled(worker, here, verdicts);
    if (status == PB_OK)
        status = pb_contract(worker, flooder->root, here->graph, here->region, verdicts, small);
    here->graph = small;
    return status;
}

static pb_status bake_contents(pb_worker *worker, const branch *here) {
    if (!here->region->halves)
        return bake_leaf(worker, here);
    branch first = *here, second = *here;
    first.region = &here->region->halves[0];
    second.region = &here->region->halves[1];
    if (!here->recorder)
        return pb_fork(worker, descend, &first, descend, &second);
    pb_status status = descend(worker, &first);
    return status == PB_OK ? descend(worker, &second) : status;
}

static pb_status bake_piece(pb_worker *worker, branch piece) {
    pb_recorder recorder;
    piece.recorder = &recorder;
    pb_status status = pb_recorder_open(worker, piece.job->flooder->root, piece.graph, piece.region,
                                        piece.job->budget, &recorder);
    if (status == PB_OK)
        status = bake_contents(worker, &piece);
    return status == PB_OK ? pb_recorder_close(&recorder) : status;
}

static pb_status descend(pb_worker *worker, void *context) {
    branch here = *(const branch *)context;
    size_t mark = pb_scratch_mark(worker);
    pb_region_graph small;
    pb_status status = shrink(worker, &here, &small);
    bool piece =
        !here.region->halves || here.region->end - here.region->begin <= here.job->piece_nodes;
    if (status == PB_OK)
        status = piece && !here.recorder ? bake_piece(worker, here) : bake_contents(worker, &here);
    pb_scratch_rewind(worker, mark);
    return status;
}

pb_status pb_descend(pb_worker *worker, const pb_flooder *flooder, pb_region *region,
                     unsigned workers, pb_sheet_budget *budget) {
    uint32_t nodes = region->end - region->begin;
    pb_begin_stage(worker, "baking", nodes);
    descent job = {flooder, budget, workers > 1 ? nodes / (workers * PIECES_PER_WORKER) : nodes};
    branch whole = {&job, &flooder->root->graph, region, NULL};
    return nodes ? descend(worker, &whole) : PB_OK;
}
