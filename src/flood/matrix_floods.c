/* Fills a matrix by flooding the whole map from the shorter side of each block: one place at a
 * time in order of cost, or many at once in lanes, in passes until nothing falls. */
#include "engine/scratch.h"
#include "flood/matrix_job.h"

enum { LANE_BYTES = 128, ADVANCE_NODES = 1 << 14, MAX_PASSES = 64 };

#define UNQUEUED UINT32_MAX

static unsigned shorter_side(const pb_matrix_block *block) {
    return block->sources.count <= block->job->targets.count ? PB_FORWARD : PB_BACKWARD;
}

/* A heap of sites in which a key can fall, so that it never holds more than the map. */
typedef struct site_heap {
    struct queued {
        uint64_t key;
        pb_site site;
    } * entries;
    uint32_t *place; /* by site */
    uint32_t count;
} site_heap;

enum { HEAP_SITE_BYTES = sizeof(struct queued) + sizeof(uint32_t) };

static void put_entry(site_heap *heap, uint32_t place, struct queued entry) {
    heap->entries[place] = entry;
    heap->place[entry.site] = place;
}

static void raise_entry(site_heap *heap, uint32_t place, struct queued entry) {
    for (; place && entry.key < heap->entries[(place - 1) / 2].key; place = (place - 1) / 2)
        put_entry(heap, place, heap->entries[(place - 1) / 2]);
    put_entry(heap, place, entry);
}

static void enqueue(site_heap *heap, pb_site site, uint64_t key) {
    raise_entry(heap, heap->place[site] == UNQUEUED ? heap->count++ : heap->place[site],
                (struct queued){key, site});
}

static struct queued dequeue(site_heap *heap) {
    struct queued first = heap->entries[0], last = heap->entries[--heap->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += heap->entries[child + 1].key < heap->entries[child].key && child + 1 < heap->count;
        put_entry(heap, hole, heap->entries[child]);
        hole = child;
    }
    raise_entry(heap, hole, last);
    heap->place[first.site] = UNQUEUED;
    return first;
}

/* Dijkstra's algorithm in one of a strip's lanes, which starts far everywhere. */
static pb_status flood_lane(pb_worker *worker, const pb_matrix_strip *strip, size_t lane,
                            site_heap *heap) {
    const pb_matrix_graph *graph = &strip->block->job->graph;
    const pb_arc_lists arcs = graph->arcs[strip->side];
    const pb_rows costs = strip->costs;
    const bool wide = graph->wide;
    pb_site start = pb_matrix_ends(strip->block, strip->side).sites[strip->first + lane];
    if (!pb_site_is_open(graph->map, start))
        return PB_OK;
    pb_set_lane(pb_row(costs, start), lane, 0, wide);
    enqueue(heap, start, 0);
    pb_status status = PB_OK;
    for (uint32_t done = 1; heap->count && status == PB_OK; done++) {
        struct queued from = dequeue(heap);
        for (size_t arc = arcs.first[from.site]; arc < arcs.first[from.site + 1]; arc++) {
            pb_site to = arcs.other_end[arc];
            uint64_t cost = from.key + pb_lane_at(arcs.weights, arc, wide);
            if (cost >= pb_lane_at(pb_row(costs, to), lane, wide))
                continue;
            pb_set_lane(pb_row(costs, to), lane, cost, wide);
            enqueue(heap, to, cost);
        }
        if (done % ADVANCE_NODES == 0)
            status = pb_advance(worker, 0);
    }
    return status;
}

static pb_status flood_each_lane(pb_worker *worker, const pb_matrix_strip *strip) {
    const pb_matrix_job *job = strip->block->job;
    uint32_t sites = job->graph.map->layout.sites;
    site_heap heap = {PB_TAKE(worker, struct queued, job->graph.map->nodes + 1),
                      PB_TAKE(worker, uint32_t, sites), 0};
    if (!heap.entries || !heap.place)
        return PB_ERR_MEMORY;
    memset(heap.place, 0xff, sites * sizeof *heap.place);
    job->kernels->clear(strip->costs.first,
                        pb_row_bytes(sites * strip->costs.stride / sizeof(uint32_t), false));
    pb_status status = PB_OK;
    for (size_t lane = 0; lane < strip->count && status == PB_OK; lane++)
        status = flood_lane(worker, strip, lane, &heap);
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
 * shallow, so a few passes do. Where they don't, the lanes start again one at a time. */
static pb_status flood_all_lanes(pb_worker *worker, const pb_matrix_strip *strip) {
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
    for (unsigned pass = 0; changed && pass < MAX_PASSES && status == PB_OK; pass++) {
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
    return changed && status == PB_OK ? flood_each_lane(worker, strip) : status;
}

static pb_status flood_strip(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_matrix_block *block = context;
    const pb_matrix_graph *graph = &block->job->graph;
    size_t count = end - begin,
           stride = count == 1 ? pb_lane_size(graph->wide) : pb_row_bytes(count, graph->wide);
    pb_rows costs = {pb_scratch(worker, (size_t)graph->map->layout.sites + PB_GROUP_LANES, stride),
                     stride};
    if (!costs.first)
        return PB_ERR_MEMORY;
    pb_matrix_strip strip = {block, shorter_side(block), begin, count, costs, true};
    pb_status status =
        count == 1 ? flood_each_lane(worker, &strip) : flood_all_lanes(worker, &strip);
    return status == PB_OK ? pb_matrix_put_strip(worker, &strip) : status;
}

static pb_status fill_in_strips(pb_worker *worker, const pb_matrix_block *block, size_t lanes) {
    pb_matrix_block own = *block;
    return pb_for(worker, pb_matrix_ends(block, shorter_side(block)).count, lanes, flood_strip,
                  &own);
}

static pb_status fit_strips(pb_matrix_job *job, size_t site_bytes, pb_error *error) {
    return pb_matrix_fit_workers(
        job, 0, job->graph.map->layout.sites * (site_bytes + HEAP_SITE_BYTES), error);
}

static pb_status prepare_floods(pb_matrix_job *job, double rival, pb_error *error) {
    (void)rival;
    return fit_strips(job, pb_lane_size(job->graph.wide), error);
}

static pb_status fill_by_floods(pb_worker *worker, const pb_matrix_block *block) {
    return fill_in_strips(worker, block, 1);
}

static pb_status prepare_lanes(pb_matrix_job *job, double rival, pb_error *error) {
    (void)rival;
    return fit_strips(job, LANE_BYTES + sizeof(bool), error);
}

static pb_status fill_by_lanes(pb_worker *worker, const pb_matrix_block *block) {
    return fill_in_strips(worker, block, LANE_BYTES / pb_lane_size(block->job->graph.wide));
}

const pb_matrix_way pb_matrix_by_floods = {prepare_floods, fill_by_floods, NULL};
const pb_matrix_way pb_matrix_by_lanes = {prepare_lanes, fill_by_lanes, NULL};
