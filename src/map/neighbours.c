/* Lists blocks of nodes apart, and then puts the lists end to end. */
#include "map/neighbours.h"

#include "base/array.h"
#include "engine/idle.h"
#include "engine/scratch.h"

enum { BLOCK = 4096, LEAST_BLOCKS = 4 };

typedef struct block {
    uint32_t *list;
    uint32_t start, count;
} block;

typedef struct listing {
    const pb_neighbour_source *source;
    const pb_neighbours *graph;
    block *blocks;
} listing;

static pb_status list_block(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const listing *job = context;
    const pb_neighbour_source *source = job->source;
    block *own = &job->blocks[begin / BLOCK];
    if (!PB_RESIZE(own->list, source->most(source->context, begin, end) + 1))
        return PB_ERR_MEMORY;
    source->list(source->context, begin, end, job->graph->first + 1, own->list);
    own->count = job->graph->first[end];
    return PB_OK;
}

static pb_status place_block(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const listing *job = context;
    const block own = job->blocks[begin / BLOCK];
    memcpy(job->graph->list + own.start, own.list, own.count * sizeof *own.list);
    for (size_t node = begin; node < end; node++)
        job->graph->first[node + 1] += own.start;
    free(own.list);
    job->blocks[begin / BLOCK].list = NULL;
    return PB_OK;
}

pb_status pb_list_neighbours(pb_worker *worker, const pb_neighbour_source *source,
                             uint32_t all_nodes, const pb_neighbours *graph) {
    size_t count = ((size_t)graph->nodes + BLOCK - 1) / BLOCK;
    graph->first[0] = 0;
    if (count < LEAST_BLOCKS || !pb_has_idle_workers(worker, graph->nodes, all_nodes)) {
        source->list(source->context, 0, graph->nodes, graph->first + 1, graph->list);
        return PB_OK;
    }
    listing job = {source, graph, PB_TAKE_ZEROED(worker, block, count)};
    if (!job.blocks)
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, graph->nodes, BLOCK, list_block, &job);
    for (size_t i = 1; i < count; i++)
        job.blocks[i].start = job.blocks[i - 1].start + job.blocks[i - 1].count;
    if (status == PB_OK)
        status = pb_for(worker, graph->nodes, BLOCK, place_block, &job);
    for (size_t i = 0; i < count; i++)
        free(job.blocks[i].list);
    return status;
}
