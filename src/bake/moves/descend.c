/* Walks down the regions. Large ones fork; a small one is a piece, baked whole by one task. */
#include "bake/moves/descend.h"

#include <stdlib.h>

#include "bake/moves/leaf.h"

typedef struct branch {
    const pb_descent *job;
    const struct branch *parent;
    const pb_region *region;
    const pb_region_graph *graph;
    pb_settlement settled; /* without verdicts if this region kept its parent's graph */
    pb_region_graph small;
    pb_recorder *recorder; /* NULL above the pieces */
} branch;

static pb_status descend(pb_worker *worker, void *context);

static branch half_of(const branch *whole, unsigned half) {
    return (branch){whole->job, whole, &whole->region->halves[half], whole->graph,
                    .recorder = whole->recorder};
}

/* Gives the branch a graph of its own, if that is worth it. */
static pb_status shrink(pb_worker *worker, branch *here) {
    const pb_flooder *flooder = &here->job->flooder;
    const pb_region_graph *graph = here->graph;
    if (!pb_worth_shrinking(graph, here->region))
        return PB_OK;
    pb_verdict *verdicts;
    pb_status status =
        pb_judge_region(worker, flooder, graph, here->region, !here->recorder, &verdicts);
    if (status != PB_OK || !verdicts)
        return status;
    here->settled = (pb_settlement){graph, here->region, verdicts};
    here->graph = &here->small;
    if (here->recorder)
        status = pb_record_settled(here->recorder, &here->settled);
    return status == PB_OK
               ? pb_contract(worker, flooder->root, graph, here->region, verdicts, &here->small)
               : status;
}

static pb_status bake_contents(pb_worker *worker, const branch *here) {
    if (!here->region->halves)
        return pb_bake_leaf(worker, &here->job->flooder, here->graph, here->region, here->recorder);
    branch first = half_of(here, 0), second = half_of(here, 1);
    if (!here->recorder)
        return pb_fork(worker, descend, &first, descend, &second);
    pb_status status = descend(worker, &first);
    return status == PB_OK ? descend(worker, &second) : status;
}

/* A region's first piece records the nodes that the region settled. */
static pb_status record_inherited(const branch *piece) {
    const branch *top = piece;
    while (top->parent && top->parent->region->begin == piece->region->begin)
        top = top->parent;
    pb_record_sources(piece->recorder, top->settled.verdicts ? top->settled.graph : top->graph);
    pb_status status = PB_OK;
    for (const branch *at = piece; at != top->parent && status == PB_OK; at = at->parent)
        if (at->settled.verdicts)
            status = pb_record_settled(piece->recorder, &at->settled);
    return status;
}

static pb_status bake_piece(pb_worker *worker, branch *piece) {
    const pb_descent *job = piece->job;
    pb_recorder recorder;
    uint8_t *fragment = NULL;
    piece->recorder = &recorder;
    pb_status status =
        pb_recorder_open(worker, job->flooder.root, piece->region, job->room, &recorder);
    size_t mark = pb_scratch_mark(worker);
    if (status == PB_OK)
        status = record_inherited(piece);
    if (status == PB_OK)
        status = bake_contents(worker, piece);
    pb_scratch_rewind(worker, mark);
    if (status == PB_OK)
        status = pb_recorder_close(worker, &recorder, &fragment);
    free(recorder.log);
    piece->recorder = NULL;
    return status == PB_OK ? job->finish(worker, pb_piece_at(job->pieces, piece->region->begin),
                                         fragment, job->context)
                           : status;
}

static pb_status bake_shrunk(pb_worker *worker, branch *here) {
    return !here->recorder && pb_is_piece(here->job->pieces, here->region)
               ? bake_piece(worker, here)
               : bake_contents(worker, here);
}

static bool is_wanted(const branch *here) {
    const pb_pieces *pieces = here->job->pieces;
    for (uint32_t piece = pb_piece_at(pieces, here->region->begin);
         pieces->begins[piece] < here->region->end; piece++)
        if (here->job->wanted[piece])
            return true;
    return false;
}

static pb_status descend(pb_worker *worker, void *context) {
    branch *here = context;
    if (!here->recorder && !is_wanted(here))
        return PB_OK;
    size_t mark = pb_scratch_mark(worker);
    pb_status status = shrink(worker, here);
    if (status == PB_OK)
        status = bake_shrunk(worker, here);
    pb_scratch_rewind(worker, mark);
    return status;
}

pb_status pb_descend_from(pb_worker *worker, const pb_descent *job, const pb_region *region,
                          const pb_region_graph *graph) {
    branch top = {job, NULL, region, .graph = graph};
    return descend(worker, &top);
}

typedef struct demand {
    uint32_t first, count;
} demand;

static bool lies_within(const pb_pieces *pieces, const demand *next, const pb_region *region) {
    return next->count && pieces->begins[next->first] >= region->begin &&
           pieces->begins[next->first + next->count] <= region->end;
}

static pb_status meet_demand(pb_worker *worker, branch *here, demand *next) {
    const pb_descent *job = here->job;
    for (uint32_t at = 0; at < next->count; at++)
        job->wanted[next->first + at] = true;
    size_t mark = pb_scratch_mark(worker);
    pb_status status = bake_shrunk(worker, here);
    pb_scratch_rewind(worker, mark);
    for (uint32_t at = 0; at < next->count; at++)
        job->wanted[next->first + at] = false;
    return status == PB_OK ? job->ask(worker, &next->first, &next->count, job->context) : status;
}

/* Returns when a demand falls outside the region. */
static pb_status serve(pb_worker *worker, branch here, demand *next) {
    const pb_pieces *pieces = here.job->pieces;
    size_t mark = pb_scratch_mark(worker);
    pb_status status = shrink(worker, &here);
    while (status == PB_OK && lies_within(pieces, next, here.region)) {
        unsigned half = pb_is_piece(pieces, here.region) ? 2 : 0;
        while (half < 2 && !lies_within(pieces, next, &here.region->halves[half]))
            half++;
        status =
            half < 2 ? serve(worker, half_of(&here, half), next) : meet_demand(worker, &here, next);
    }
    pb_scratch_rewind(worker, mark);
    return status;
}

pb_status pb_descend_on_demand(pb_worker *worker, const pb_descent *job, const pb_region *whole) {
    demand next;
    pb_status status = job->ask(worker, &next.first, &next.count, job->context);
    branch top = {job, NULL, whole, .graph = &job->flooder.root->graph};
    return status == PB_OK ? serve(worker, top, &next) : status;
}
