/* Fills a matrix from a dissection, a strip of lanes at a time.
 *
 * The lanes are the targets, or the sources if those are far fewer. Each climbs the tree from its
 * own node. Then one pass down the tree gives every wanted node its costs in all the lanes, from
 * the rows of a few nodes above it, which are still in the cache. */
#include "matrix/sweep.h"

#include <stdlib.h>

#include "engine/scratch.h"

enum {
    STRIP_BYTES = 2048, /* of targets' lanes, so that the rows in use fit the second cache */
    TURNED_BYTES = 256, /* of sources' lanes, which are kept for every target and then turned */
    SHARES_PER_WORKER = 4,
    LEAST_SHARE = 1024, /* wanted nodes that are worth a copy of the stack */
    ADVANCE_NODES = 256,
};

/* The places of a list that are open, by position. */
typedef struct sorted_places {
    size_t *before; /* by position, and one more: how many come before it */
    size_t *index;  /* in the list */
} sorted_places;

typedef struct sweep {
    const pb_matrix_block *block;
    const pb_dissection *whole;
    unsigned side; /* PB_FORWARD if the lanes are sources */
    size_t strip_lanes;
    size_t share; /* a region with more wanted nodes is shared out */
    sorted_places wanted;
} sweep;

typedef struct strip {
    const sweep *plan;
    size_t first, count, bytes;
    uint64_t *starts; /* position << 32 | lane, rising, for the lanes on open sites */
    uint32_t start_count;
    char *climbs;   /* by group of starts and then by slot: the costs of their climbs */
    pb_rows turned; /* by target, if the lanes are sources */
} strip;

typedef struct descent {
    const strip *lanes;
    const pb_front *front;
    uint32_t first_start, end_start; /* those within the region */
    pb_rows stack;                   /* by slot */

    bool borrowed; /* the stack is another task's */
} descent;

static char *climb_row(const strip *lanes, uint32_t start, uint32_t slot) {
    size_t row = (size_t)(start / PB_GROUP_LANES) * lanes->plan->whole->root.depth + slot;
    return lanes->climbs + row * PB_GROUP_LANES * pb_lane_size(lanes->plan->block->job->graph.wide);
}

/* The first of these starts that is at this position or after it. */
static uint32_t start_from(const strip *lanes, uint32_t first, uint32_t end, uint32_t position) {
    while (first < end && lanes->starts[first] >> 32 < position)
        first++;
    return first;
}

/* Climbs through a region with the starts within it, all of one group. Neighbours in position share
 * most of their way up. Other lanes use the same slots for other nodes, and are left alone. */
static void climb(const strip *lanes, const pb_front *front, uint32_t first, uint32_t end) {
    const pb_matrix_job *job = lanes->plan->block->job;
    const bool wide = job->graph.wide;
    if (first == end)
        return;
    uint32_t below = start_from(lanes, first, end, front->begin + front->own);
    for (uint32_t start = first; start < below; start++) {
        uint32_t slot = front->slot + (uint32_t)(lanes->starts[start] >> 32) - front->begin;
        pb_set_lane(climb_row(lanes, start, slot), start % PB_GROUP_LANES, 0, wide);
    }
    if (front->halves) {
        uint32_t middle = start_from(lanes, below, end, front->halves[1].begin);
        climb(lanes, &front->halves[0], below, middle);
        climb(lanes, &front->halves[1], middle, end);
    }
    _Alignas(PB_MIN_PLUS_BYTES) union {
        uint32_t narrow[PB_GROUP_LANES];
        uint64_t wide[PB_GROUP_LANES];
    } from;
    job->kernels->clear(&from, sizeof from);
    for (uint32_t node = front->own; node--;) {
        const char *row = climb_row(lanes, first, front->slot + node);
        bool reached = false;
        for (uint32_t start = first; start < end; start++) {
            uint64_t cost = pb_lane_at(row, start % PB_GROUP_LANES, wide);
            pb_set_lane(&from, start % PB_GROUP_LANES, cost, wide);
            reached |= cost < pb_far_lane(wide);
        }
        size_t count;
        const pb_row_arc *arcs =
            pb_arcs_up(lanes->plan->whole, front, node, lanes->plan->side, &count);
        if (reached)
            job->kernels->push(climb_row(lanes, first, 0), &from, arcs, count);
    }
}

static int compare_starts(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static pb_status climb_all(pb_worker *worker, strip *lanes) {
    const sweep *plan = lanes->plan;
    const pb_matrix_job *job = plan->block->job;
    const pb_site *sites = pb_matrix_ends(plan->block, plan->side).sites + lanes->first;
    size_t group_bytes =
        (size_t)plan->whole->root.depth * PB_GROUP_LANES * pb_lane_size(job->graph.wide);
    lanes->starts = PB_TAKE(worker, uint64_t, lanes->count);
    lanes->climbs = pb_scratch(
        worker, (lanes->count + PB_GROUP_LANES - 1) / PB_GROUP_LANES * group_bytes + 1, 1);
    if (!lanes->starts || !lanes->climbs)
        return PB_ERR_MEMORY;
    for (size_t lane = 0; lane < lanes->count; lane++)
        if (pb_site_is_open(job->graph.map, sites[lane]))
            lanes->starts[lanes->start_count++] =
                (uint64_t)plan->whole->position[sites[lane]] << 32 | lane;
    qsort(lanes->starts, lanes->start_count, sizeof *lanes->starts, compare_starts);
    pb_status status = PB_OK;
    for (uint32_t first = 0; first < lanes->start_count && status == PB_OK;
         first += PB_GROUP_LANES) {
        job->kernels->clear(climb_row(lanes, first, 0), group_bytes);
        climb(lanes, &plan->whole->root, first,
              (uint32_t)pb_matrix_least(first + PB_GROUP_LANES, lanes->start_count));
        status = pb_advance(worker, 0);
    }
    return status;
}

static pb_status deliver(pb_worker *worker, const strip *lanes, size_t place, const void *row) {
    if (lanes->plan->side == PB_BACKWARD)
        return pb_matrix_put(worker, lanes->plan->block, place, lanes->first, row, lanes->count);
    memcpy(pb_row(lanes->turned, place), row, lanes->bytes);
    return PB_OK;
}

static const void *find_row(const descent *at, uint32_t node) {
    const strip *lanes = at->lanes;
    const pb_matrix_job *job = lanes->plan->block->job;
    const bool wide = job->graph.wide;
    uint32_t slot = at->front->slot + node;
    void *row = pb_row(at->stack, slot);
    size_t count;
    const pb_row_arc *arcs =
        pb_arcs_up(lanes->plan->whole, at->front, node, !lanes->plan->side, &count);
    job->kernels->pull(row, lanes->bytes, at->stack, arcs, count);
    for (uint32_t start = at->first_start; start < at->end_start; start++) {
        uint32_t lane = (uint32_t)lanes->starts[start];
        uint64_t climbed = pb_lane_at(climb_row(lanes, start, slot), start % PB_GROUP_LANES, wide);
        uint64_t pulled = pb_lane_at(row, lane, wide);
        pb_set_lane(row, lane, climbed < pulled ? climbed : pulled, wide);
    }
    return row;
}

static size_t wanted_within(const sweep *plan, const pb_front *front) {
    return plan->wanted.before[front->end] - plan->wanted.before[front->begin];
}

/* Only the border's rows are ever read from above. */
static pb_status take_stack(pb_worker *worker, descent *at) {
    const pb_front *front = at->front;
    pb_rows stack = {pb_scratch(worker, front->depth + 1, at->stack.stride), at->stack.stride};
    if (!stack.first)
        return PB_ERR_MEMORY;
    for (uint32_t i = 0; i < front->border_count; i++)
        memcpy(pb_row(stack, front->border[i]), pb_row(at->stack, front->border[i]),
               at->lanes->bytes);
    at->stack = stack;
    return PB_OK;
}

static pb_status sweep_own_nodes(pb_worker *worker, const descent *at) {
    const sorted_places wanted = at->lanes->plan->wanted;
    const size_t *before = wanted.before + at->front->begin, last = wanted.before[at->front->end];
    pb_status status = PB_OK;
    for (uint32_t node = 0; node < at->front->own && before[node] < last && status == PB_OK;
         node++) {
        const void *row = find_row(at, node);
        for (size_t i = before[node]; i < before[node + 1] && status == PB_OK; i++)
            status = deliver(worker, at->lanes, wanted.index[i], row);
    }
    return status;
}

/* Progress counts values by the largest regions that are too small to report on their own. */
static pb_status count_region(pb_worker *worker, const descent *at) {
    const sweep *plan = at->lanes->plan;
    size_t places = wanted_within(plan, at->front);
    for (const pb_front *half = at->front->halves; half && half < at->front->halves + 2; half++)
        places -= half->end - half->begin >= ADVANCE_NODES ? wanted_within(plan, half) : 0;
    return pb_matrix_advance(worker, plan->block->job,
                             plan->side == PB_BACKWARD ? places * at->lanes->count : 0);
}

static pb_status descend(pb_worker *worker, void *context);

/* For a half that may run on another thread. */
static pb_status descend_apart(pb_worker *worker, void *context) {
    const descent *at = context;
    pb_status status = descend(worker, context);
    at->lanes->plan->block->job->kernels->fence();
    return status;
}

static pb_status descend(pb_worker *worker, void *context) {
    descent *at = context;
    const sweep *plan = at->lanes->plan;
    const pb_front *front = at->front;
    if (!wanted_within(plan, front))
        return PB_OK;
    pb_status status = at->borrowed ? take_stack(worker, at) : PB_OK;
    if (status == PB_OK)
        status = sweep_own_nodes(worker, at);
    if (status == PB_OK && front->halves) {
        descent first = *at, second = *at;
        first.front = &front->halves[0];
        second.front = &front->halves[1];
        first.first_start =
            start_from(at->lanes, at->first_start, at->end_start, first.front->begin);
        first.end_start = second.first_start =
            start_from(at->lanes, first.first_start, at->end_start, second.front->begin);
        first.borrowed = false;
        second.borrowed = wanted_within(plan, front) > plan->share && pb_front_is_large(front);
        status = pb_on_halves(worker, second.borrowed, second.borrowed ? descend_apart : descend,
                              &first, &second);
    }
    if (status == PB_OK &&
        (front->end - front->begin >= ADVANCE_NODES || front == &plan->whole->root))
        return count_region(worker, at);

    return status;
}

static pb_status deliver_blocked(pb_worker *worker, const strip *lanes) {
    const pb_matrix_block *block = lanes->plan->block;
    pb_site_list places = pb_matrix_ends(block, !lanes->plan->side);
    size_t blocked = places.count - wanted_within(lanes->plan, &lanes->plan->whole->root);
    if (!blocked)
        return PB_OK;
    void *row = pb_scratch(worker, lanes->bytes, 1);
    if (!row)
        return PB_ERR_MEMORY;
    block->job->kernels->clear(row, lanes->bytes);
    pb_status status = PB_OK;
    for (size_t i = 0; i < places.count && status == PB_OK; i++)
        if (!pb_site_is_open(block->job->graph.map, places.sites[i]))
            status = deliver(worker, lanes, i, row);
    return status == PB_OK
               ? pb_matrix_advance(worker, block->job,
                                   lanes->plan->side == PB_BACKWARD ? blocked * lanes->count : 0)
               : status;
}

static pb_status sweep_strip(pb_worker *worker, size_t begin, size_t end, void *context) {
    const sweep *plan = context;
    const pb_matrix_job *job = plan->block->job;
    strip lanes = {.plan = plan,
                   .first = begin,
                   .count = end - begin,
                   .bytes = pb_row_bytes(end - begin, job->graph.wide)};
    if (plan->side == PB_FORWARD) {
        lanes.turned = (pb_rows){pb_scratch(worker, job->targets.count, lanes.bytes), lanes.bytes};
        if (!lanes.turned.first)
            return PB_ERR_MEMORY;
    }
    pb_status status = climb_all(worker, &lanes);
    descent top = {.lanes = &lanes,
                   .front = &plan->whole->root,
                   .end_start = lanes.start_count,
                   .stack.stride = pb_row_stride(lanes.count, job->graph.wide),
                   .borrowed = true};
    if (status == PB_OK)
        status = descend(worker, &top);
    if (status == PB_OK)
        status = deliver_blocked(worker, &lanes);
    if (status != PB_OK || plan->side == PB_BACKWARD)
        return status;
    return pb_matrix_put_strip(worker, &(pb_matrix_strip){plan->block, PB_FORWARD, begin,
                                                          lanes.count, lanes.turned, false});
}

static bool sort_places(pb_worker *worker, const pb_dissection *whole, pb_site_list places,
                        sorted_places *sorted) {
    const pb_map *map = whole->graph->map;
    size_t *before = sorted->before = PB_TAKE_ZEROED(worker, size_t, (size_t)map->nodes + 2);
    sorted->index = PB_TAKE(worker, size_t, places.count);
    if (!before || !sorted->index)
        return false;
    for (size_t i = 0; i < places.count; i++)
        if (pb_site_is_open(map, places.sites[i]))
            before[whole->position[places.sites[i]] + 2]++;
    for (uint32_t at = 0; at < map->nodes; at++)
        before[at + 2] += before[at + 1];
    for (size_t i = 0; i < places.count; i++)
        if (pb_site_is_open(map, places.sites[i]))
            sorted->index[before[whole->position[places.sites[i]] + 1]++] = i;
    return true;
}

pb_status pb_sweep_block(pb_worker *worker, const pb_matrix_block *block) {
    const pb_matrix_job *job = block->job;
    bool turn = block->sources.count < job->targets.count / 2;
    sweep plan = {.block = block,
                  .whole = job->prepared,
                  .side = turn ? PB_FORWARD : PB_BACKWARD,
                  .strip_lanes =
                      (turn ? TURNED_BYTES : STRIP_BYTES) / pb_lane_size(job->graph.wide)};
    pb_site_list wanted = pb_matrix_ends(block, !plan.side);
    if (!sort_places(worker, plan.whole, wanted, &plan.wanted))
        return PB_ERR_MEMORY;
    size_t lanes = pb_matrix_ends(block, plan.side).count;
    /* Strips of sources hold a row for each target, so large ones take turns. */
    bool in_turn = turn && wanted.count >= (size_t)LEAST_SHARE * SHARES_PER_WORKER * job->workers;
    size_t strips = in_turn ? 1 : (lanes + plan.strip_lanes - 1) / plan.strip_lanes;
    size_t shares = (size_t)SHARES_PER_WORKER * job->workers / strips;
    plan.share = job->workers > 1 && shares > 1 ? wanted.count / shares + LEAST_SHARE : SIZE_MAX;
    if (!in_turn)
        return pb_for(worker, lanes, plan.strip_lanes, sweep_strip, &plan);
    pb_status status = PB_OK;
    for (size_t begin = 0; begin < lanes && status == PB_OK; begin += plan.strip_lanes) {
        size_t mark = pb_scratch_mark(worker);
        status =
            sweep_strip(worker, begin, pb_matrix_least(begin + plan.strip_lanes, lanes), &plan);
        pb_scratch_rewind(worker, mark);
    }
    return status;
}

void pb_sweep_bytes(const pb_matrix_job *job, size_t *shared_bytes, size_t *worker_bytes) {
    const pb_dissection *whole = job->prepared;
    size_t columns = job->targets.count,
           places = columns > job->block_rows ? columns : job->block_rows;
    bool may_turn = job->block_rows < job->sources.count || job->block_rows < columns / 2;
    size_t turned =
        may_turn ? pb_matrix_least(TURNED_BYTES, pb_row_bytes(job->block_rows, job->graph.wide))
                 : 0;
    size_t side_by_side = (size_t)LEAST_SHARE * SHARES_PER_WORKER * pb_engine_threads(job->engine);
    *shared_bytes = (whole->root.end + places) * sizeof(size_t) + columns * turned;
    /* The climbs, a stack, and the copies that it makes or takes on while it waits. */
    *worker_bytes = (size_t)whole->root.depth * STRIP_BYTES * SHARES_PER_WORKER +
                    pb_matrix_least(columns, side_by_side) * turned;
}
