/* Floods a graph from a region's boundary, and gives each node its verdict. */
#include "bake/moves/settle.h"

#include <stdatomic.h>

#include "engine/scratch.h"

enum {
    VERDICTS_PER_WORD = sizeof(uint64_t) / sizeof(pb_verdict),
    SHARING_WORKERS = 8, /* with more, some would be idle, so one flood's sweep is shared out too */
};

typedef struct judgement {
    const pb_flooder *flooder;
    const pb_lane_graph *graph;
    const uint32_t *boundary;
    pb_verdict *verdicts;
    _Atomic uint64_t *shared; /* the verdicts, while several floods run at once */
} judgement;

static bool is_inside(const pb_root_graph *root, const pb_region_graph *graph,
                      const pb_region *region, uint32_t node) {
    return pb_source_rank(root, graph->source[node]) - region->begin < region->end - region->begin;
}

/* Lists the region's nodes that an arc enters from outside. */
static uint32_t find_boundary(const pb_root_graph *root, const pb_region_graph *graph,
                              const pb_region *region, uint32_t *boundary) {
    const pb_lane_arcs out = graph->lanes.out;
    uint32_t base = region->begin - graph->begin, size = region->end - region->begin, count = 0;
    memset(boundary, 0, size * sizeof *boundary);
    for (uint32_t node = 0; node < graph->lanes.nodes;) {
        uint32_t run = node;
        while (node < graph->lanes.nodes && !is_inside(root, graph, region, node))
            node++;
        for (uint32_t arc = out.first[run], end = out.first[node]; arc < end; arc++)
            if (pb_arc_node(out.arcs[arc]) - base < size)
                boundary[pb_arc_node(out.arcs[arc]) - base] = 1;
        node += node == base ? size : 1;
    }
    for (uint32_t at = 0; at < size; at++) {
        uint32_t entered = boundary[at];
        boundary[count] = base + at;
        count += entered;
    }
    return count;
}

static pb_status judge_moves(uint32_t first, uint32_t count, const pb_lane_moves *moves,
                             void *context) {
    const judgement *j = context;
    if (!j->shared) {
        j->flooder->kernels->judge(moves, count, j->verdicts + first);
        return PB_OK;
    }
    pb_verdict verdicts[PB_SWEEP_NODES];
    memset(verdicts, 0xff, sizeof verdicts);
    j->flooder->kernels->judge(moves, count, verdicts);
    for (uint32_t at = 0; at < count; at += VERDICTS_PER_WORD) {
        uint64_t word;
        memcpy(&word, verdicts + at, sizeof word);
        atomic_fetch_and_explicit(&j->shared[(first + at) / VERDICTS_PER_WORD], word,
                                  memory_order_relaxed);
    }
    return PB_OK;
}

static pb_status judge_batch(pb_worker *worker, size_t begin, size_t end, void *context) {
    const judgement *j = context;
    return pb_flood_batch(worker, j->flooder, j->graph, j->boundary + begin,
                          (uint32_t)(end - begin),
                          j->shared && j->flooder->workers > SHARING_WORKERS, judge_moves, context);
}

static pb_status judge_in_parallel(pb_worker *worker, judgement *j, uint32_t count,
                                   uint32_t batch) {
    size_t words = ((size_t)j->graph->nodes + VERDICTS_PER_WORD - 1) / VERDICTS_PER_WORD;
    j->shared = PB_TAKE(worker, _Atomic uint64_t, words);
    if (!j->shared)
        return PB_ERR_MEMORY;
    for (size_t at = 0; at < words; at++)
        atomic_init(&j->shared[at], UINT64_MAX);
    pb_status status = pb_for(worker, count, batch, judge_batch, j);
    for (size_t at = 0; at < words; at++) {
        uint64_t word = atomic_load_explicit(&j->shared[at], memory_order_relaxed);
        memcpy(j->verdicts + at * VERDICTS_PER_WORD, &word, sizeof word);
    }
    return status;
}

static void keep_inside(const pb_root_graph *root, const pb_region_graph *graph,
                        const pb_region *region, pb_verdict *verdicts) {
    const pb_lane_arcs out = graph->lanes.out;
    uint32_t base = region->begin - graph->begin, size = region->end - region->begin;
    bool selectors = root->graph.lanes.nodes > root->ranks;
    for (uint32_t node = base; node < (selectors ? graph->lanes.core : base + size); node++) {
        if (selectors && !is_inside(root, graph, region, node))
            continue;
        uint32_t useful = pb_useful_moves(verdicts[node]);
        for (uint32_t arc = out.first[node], end = out.first[node + 1]; arc < end; arc++) {
            uint32_t head = pb_arc_node(out.arcs[arc]);
            bool within = selectors ? is_inside(root, graph, region, head) : head - base < size;
            useful |= within ? pb_arc_moves(out.arcs[arc]) : 0;
        }
        verdicts[node] = (pb_verdict)((useful ^ 0xff) << 8);
    }
}

typedef enum manner { IN_TURN, IN_PARALLEL, ROUGHLY } manner;

static pb_status judge_region(pb_worker *worker, const pb_flooder *flooder,
                              const pb_region_graph *graph, const pb_region *region, manner how,
                              pb_verdict **verdicts, uint32_t *boundary_nodes) {
    *verdicts = NULL;
    uint32_t size = region->end - region->begin;
    size_t before = pb_scratch_mark(worker);
    judgement j = {flooder, &graph->lanes,
                   .verdicts = PB_TAKE(worker, pb_verdict, graph->lanes.nodes + VERDICTS_PER_WORD)};
    size_t mark = pb_scratch_mark(worker);
    uint32_t *boundary = PB_TAKE(worker, uint32_t, size);
    if (!j.verdicts || !boundary)
        return PB_ERR_MEMORY;
    uint32_t count = *boundary_nodes = find_boundary(flooder->root, graph, region, boundary);
    if (2 * count > size) {
        pb_scratch_rewind(worker, before);
        return PB_OK;
    }

    if (how == ROUGHLY && count > PB_LANE_STEP) {
        for (uint64_t lane = 0; lane < PB_LANE_STEP; lane++)
            boundary[lane] = boundary[(2 * lane + 1) * count / 2 / PB_LANE_STEP];
        count = PB_LANE_STEP;
    }
    uint32_t batch = pb_batch_size(worker, flooder, j.graph, count);
    /* At the top there are fewer floods than workers, and narrower ones end sooner. */
    uint64_t idle = (uint64_t)flooder->workers * size / flooder->root->ranks;
    while (how == IN_PARALLEL && batch > PB_LANE_STEP && count <= idle * (batch - PB_LANE_STEP))
        batch -= PB_LANE_STEP;
    j.boundary = boundary;
    memset(j.verdicts, 0xff, graph->lanes.nodes * sizeof *j.verdicts);
    pb_status status = PB_OK;
    if (how == IN_PARALLEL && count > batch)
        status = judge_in_parallel(worker, &j, count, batch);
    else
        for (uint32_t at = 0; at < count && status == PB_OK; at += batch)
            status = judge_batch(worker, at, count - at > batch ? at + batch : count, &j);
    pb_scratch_rewind(worker, mark);
    keep_inside(flooder->root, graph, region, j.verdicts);
    *verdicts = j.verdicts;
    return status;
}

pb_status pb_judge_region(pb_worker *worker, const pb_flooder *flooder,
                          const pb_region_graph *graph, const pb_region *region, bool parallel,
                          pb_verdict **verdicts) {
    uint32_t boundary;
    return judge_region(worker, flooder, graph, region, parallel ? IN_PARALLEL : IN_TURN, verdicts,
                        &boundary);
}

pb_status pb_judge_region_roughly(pb_worker *worker, const pb_flooder *flooder,
                                  const pb_region_graph *graph, const pb_region *region,
                                  pb_verdict **verdicts, uint32_t *boundary) {
    return judge_region(worker, flooder, graph, region, ROUGHLY, verdicts, boundary);
}
