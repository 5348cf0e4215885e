/* Finds a dissection's arcs. Going up, elimination gives each node its costs to the rest of its
 * front by way of the nodes below. Going down, the true costs within each front show which of those
 * arcs are needed: on a grid, about one in ten.
 *
 * A front's rows and lanes count its border first, and then its own nodes, so they rise as slots
 * do. Lane j of row i is the cost from i to j on the forward side, and from j to i on the other. */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/pages.h"
#include "engine/scratch.h"
#include "hierarchy/dissection.h"

enum { ROWS_AT_ONCE = 32, LARGE_FRONT = 256 };

typedef struct shared {
    const pb_dissection *whole;
    const pb_matrix_kernels *kernels;
    pb_min_plus_fn lower;
    unsigned sides;
    bool wide;
    atomic_size_t arc_bytes;
} shared;

typedef struct visit {
    shared *all;
    pb_front *front;
    /* Of every front of the region, kept from the way up for the way down: this one's for each
     * side, then those of its halves. Only the lanes below a row's own number count. */
    char *own_rows;
    pb_rows border_rows[2]; /* by side, going up: what the region adds between its border's nodes */
    const pb_rows *above;   /* by side, going down: the true costs within the parent */
    const uint32_t *index_above; /* by slot, going down: its row there */
} visit;

static size_t own_stride(const visit *at) {
    return pb_row_stride(pb_front_size(at->front), at->all->wide);
}

static pb_rows own_rows(const visit *at, unsigned side) {
    size_t stride = own_stride(at);
    return (pb_rows){at->own_rows + stride * at->front->own * side, stride};
}

static void *row_of(const visit *at, unsigned side, uint32_t index) {
    uint32_t border = at->front->border_count;
    return index < border ? pb_row(at->border_rows[side], index)
                          : pb_row(own_rows(at, side), index - border);
}

static unsigned other_side(const shared *all, unsigned side) {
    return all->sides - 1 - side;
}

static void start_halves(const visit *at, visit halves[2]) {
    char *rows = at->own_rows + own_stride(at) * at->front->own * at->all->sides;
    for (unsigned i = 0; i < 2; i++) {
        halves[i] = (visit){.all = at->all, .front = &at->front->halves[i], .own_rows = rows};
        rows += halves[i].front->row_bytes * at->all->sides;
    }
}

static bool take_squares(pb_worker *worker, const shared *all, uint32_t size, pb_rows squares[2]) {
    size_t stride = pb_row_stride(size, all->wide);
    char *room = pb_scratch(worker, (size_t)size * all->sides + 1, stride ? stride : 1);
    for (unsigned side = 0; room && side < all->sides; side++)
        squares[side] = (pb_rows){room + stride * size * side, stride};
    return room != NULL;
}

/* By slot: its row in this front. Set only for the front's nodes. */
static uint32_t *index_slots(pb_worker *worker, const pb_front *front) {
    uint32_t *index = PB_TAKE(worker, uint32_t, front->slot + front->own + 1);
    if (!index)
        return NULL;
    for (uint32_t i = 0; i < front->border_count; i++)
        index[front->border[i]] = i;
    for (uint32_t i = 0; i < front->own; i++)
        index[front->slot + i] = front->border_count + i;
    return index;
}

/* The parent's row for each node of a half's border. */
static uint32_t *index_border(pb_worker *worker, const pb_front *half,
                              const uint32_t *index_above) {
    uint32_t *index = PB_TAKE(worker, uint32_t, half->border_count + 1);
    for (uint32_t i = 0; index && i < half->border_count; i++)
        index[i] = index_above[half->border[i]];
    return index;
}

static void enter_moves(const visit *at, unsigned side, const uint32_t *index) {
    const pb_dissection *whole = at->all->whole;
    const pb_front *front = at->front;
    const pb_arc_lists arcs = whole->graph->arcs[side];
    const bool wide = at->all->wide;
    const pb_rows rows = own_rows(at, side);
    at->all->kernels->clear(rows.first, front->own * rows.stride);
    at->all->kernels->clear(at->border_rows[side].first,
                            front->border_count * at->border_rows[side].stride);
    for (uint32_t i = 0; i < front->own; i++) {
        pb_site site = whole->site_at[front->begin + i];
        void *row = pb_row(rows, i);
        for (size_t arc = arcs.first[site]; arc < arcs.first[site + 1]; arc++) {
            uint32_t slot = whole->slot[arcs.other_end[arc]];
            uint64_t weight = pb_lane_at(arcs.weights, arc, wide);
            if (slot < front->slot + i && weight < pb_lane_at(row, index[slot], wide))
                pb_set_lane(row, index[slot], weight, wide);
        }
    }
}

static pb_status enter_half(pb_worker *worker, const visit *at, const visit *half,
                            const uint32_t *slot_index) {
    const uint32_t *index = index_border(worker, half->front, slot_index);
    if (!index)
        return PB_ERR_MEMORY;
    for (unsigned side = 0; side < at->all->sides; side++)
        for (uint32_t i = 1; i < half->front->border_count; i++)
            at->all->kernels->scatter(row_of(at, side, index[i]),
                                      pb_row(half->border_rows[side], i), index, i);
    return PB_OK;
}

/* Lowers a row by way of each own node after it, whose rows must be final. */
static void eliminate_from_row(const visit *at, uint32_t index, pb_min_plus_term *terms) {
    const uint32_t border = at->front->border_count, own = at->front->own;
    const bool wide = at->all->wide;
    for (unsigned side = 0; side < at->all->sides; side++) {
        pb_rows onward = own_rows(at, side), into = own_rows(at, other_side(at->all, side));
        size_t count = 0;
        for (uint32_t via = index < border ? 0 : index - border + 1; via < own; via++) {
            uint64_t weight = pb_lane_at(pb_row(into, via), index, wide);
            terms[count] = (pb_min_plus_term){pb_row(onward, via), weight};
            count += weight < pb_far_lane(wide);
        }
        at->all->lower(row_of(at, side, index), pb_row_bytes(index, wide), terms, count);
    }
}

static pb_status eliminate_from_rows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const visit *at = context;
    pb_min_plus_term *terms = PB_TAKE(worker, pb_min_plus_term, at->front->own + 1);
    pb_status status = terms ? PB_OK : PB_ERR_MEMORY;
    for (size_t index = end; status == PB_OK && index-- > begin;) {
        eliminate_from_row(at, (uint32_t)index, terms);
        if (index >= LARGE_FRONT && index % ROWS_AT_ONCE == 0)
            status = pb_advance(worker, 0);
    }
    return status;
}

static pb_status eliminate(pb_worker *worker, visit *at) {
    const uint32_t border = at->front->border_count, size = pb_front_size(at->front);
    if (size < LARGE_FRONT)
        return eliminate_from_rows(worker, 0, size, at);
    pb_status status = eliminate_from_rows(worker, border, size, at);
    return status == PB_OK ? pb_for(worker, border, ROWS_AT_ONCE, eliminate_from_rows, at) : status;
}

static pb_status go_up(pb_worker *worker, void *context) {
    visit *at = context, halves[2];
    const pb_front *front = at->front;
    pb_status status = PB_OK;
    if (front->halves) {
        start_halves(at, halves);
        for (unsigned i = 0; i < 2; i++)
            if (!take_squares(worker, at->all, halves[i].front->border_count,
                              halves[i].border_rows))
                return PB_ERR_MEMORY;
        status = pb_on_halves(worker, pb_front_is_large(front), go_up, &halves[0], &halves[1]);
        if (status != PB_OK)
            return status;
    }
    const uint32_t *index = index_slots(worker, front);
    if (!index)
        return PB_ERR_MEMORY;
    for (unsigned side = 0; side < at->all->sides; side++)
        enter_moves(at, side, index);
    for (unsigned i = 0; front->halves && i < 2 && status == PB_OK; i++)
        status = enter_half(worker, at, &halves[i], index);
    if (status == PB_OK)
        status = eliminate(worker, at);
    return status == PB_OK ? pb_count_front(worker, front) : status;
}

static pb_status inherit_costs(pb_worker *worker, const visit *at, const pb_rows costs[2]) {
    const uint32_t border = at->front->border_count;
    const uint32_t *index = index_border(worker, at->front, at->index_above);
    if (!index)
        return PB_ERR_MEMORY;
    for (unsigned side = 0; side < at->all->sides; side++)
        for (uint32_t i = 0; i < border; i++)
            at->all->kernels->gather(pb_row(costs[side], i), pb_row(at->above[side], index[i]),
                                     index, border);
    return PB_OK;
}

/* Makes a new row's costs its column on the other side. */
static void mirror_row(const shared *all, const pb_rows costs[2], uint32_t index) {
    for (unsigned side = 0; side < all->sides; side++) {
        const pb_rows other = costs[other_side(all, side)];
        void *row = pb_row(costs[side], index);
        if (all->wide)
            for (uint32_t i = 0; i < index; i++)
                pb_set_lane(pb_row(other, i), index, pb_lane_at(row, i, true), true);
        else
            for (uint32_t i = 0; i < index; i++)
                pb_set_lane(pb_row(other, i), index, pb_lane_at(row, i, false), false);
        pb_set_lane(row, index, 0, all->wide);
    }
}

/* Pruning takes arcs only roughly by weight, so it may keep one that a lighter one stands in for.
 * Returns how many are left without those. */
static size_t finish_pruning(pb_row_arc *arcs, size_t count, pb_rows among, bool wide) {
    bool in_order = true;
    for (size_t i = 1; i < count; i++)
        in_order &= arcs[i - 1].weight <= arcs[i].weight;
    if (in_order)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool needed = true;
        for (size_t later = i + 1; later < count; later++)
            needed &=
                arcs[later].weight + pb_lane_at(pb_row(among, arcs[later].row), arcs[i].row, wide) >
                arcs[i].weight;
        arcs[kept] = arcs[i];
        kept += needed;
    }
    return kept;
}

/* Counting spares the branches of a sort, and takes no longer than pruning did. */
static void sort_by_falling_row(pb_row_arc *arcs, size_t count, pb_row_arc *copy, uint32_t *rows) {
    enum { BLOCK = 8 };
    for (size_t i = 0; i < count; i++)
        rows[i] = (copy[i] = arcs[i]).row;
    memset(rows + count, 0, BLOCK * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        uint32_t before[BLOCK] = {0}, place = 0;
        for (size_t block = 0; block < count; block += BLOCK)
            for (size_t lane = 0; lane < BLOCK; lane++)
                before[lane] += (int32_t)rows[block + lane] > (int32_t)rows[i];
        for (size_t lane = 0; lane < BLOCK; lane++)
            place += before[lane];
        arcs[place] = copy[i];
    }
}

/* `first` has where each row's arcs start in `kept`, by own node and then by side. */
static pb_status keep_arcs(const visit *at, const size_t *first, const pb_row_arc *kept) {
    pb_front *front = at->front;
    size_t lists = (size_t)front->own * at->all->sides, count = first[lists];
    size_t bytes = (lists + 1) * sizeof *first + count * sizeof *kept;
    if (atomic_fetch_add_explicit(&at->all->arc_bytes, bytes, memory_order_relaxed) + bytes >
        at->all->whole->arc_room)
        return PB_ERR_MEMORY;
    front->arc_first = malloc(bytes);
    if (!front->arc_first)
        return PB_ERR_MEMORY;
    front->arc_count = count;
    memcpy(front->arc_first, first, (lists + 1) * sizeof *first);
    front->arcs = (pb_row_arc *)(front->arc_first + lists + 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = kept[i].row, border = front->border_count;
        front->arcs[i] = (pb_row_arc){kept[i].weight, row < border ? front->border[row]
                                                                   : front->slot + row - border};
    }
    return PB_OK;
}

static pb_status prune_front(pb_worker *worker, const visit *at, const pb_rows costs[2]) {
    const pb_front *front = at->front;
    size_t lists = (size_t)front->own * at->all->sides, list = 0;
    size_t *first = PB_TAKE(worker, size_t, lists + 1);
    pb_row_arc *kept =
        PB_TAKE(worker, pb_row_arc, lists * (front->border_count + front->own / 2) + 1);
    pb_row_arc *copy = PB_TAKE(worker, pb_row_arc, pb_front_size(front) + 1);
    uint32_t *rows = PB_TAKE(worker, uint32_t, pb_front_size(front) + PB_GROUP_LANES);
    if (!first || !kept || !copy || !rows)
        return PB_ERR_MEMORY;
    first[0] = 0;
    for (uint32_t i = 0, index = front->border_count; i < front->own; i++, index++) {
        for (unsigned side = 0; side < at->all->sides; side++, list++) {
            pb_row_arc *arcs = kept + first[list];
            size_t count =
                at->all->kernels->prune(pb_row(costs[side], index), pb_row(own_rows(at, side), i),
                                        index, costs[side], arcs);
            if (at->all->whole->graph->for_labels) {
                count = finish_pruning(arcs, count, costs[side], at->all->wide);
                sort_by_falling_row(arcs, count, copy, rows);
            }
            first[list + 1] = first[list] + count;
        }
        mirror_row(at->all, costs, index);
        pb_status status =
            index >= LARGE_FRONT && i % ROWS_AT_ONCE == 0 ? pb_advance(worker, 0) : PB_OK;
        if (status != PB_OK)
            return status;
    }
    return keep_arcs(at, first, kept);
}

static pb_status go_down(pb_worker *worker, void *context) {
    const visit *at = context;
    const pb_front *front = at->front;
    pb_rows costs[2] = {0};
    if (!take_squares(worker, at->all, pb_front_size(front), costs))
        return PB_ERR_MEMORY;
    size_t mark = pb_scratch_mark(worker);
    pb_status status = at->above ? inherit_costs(worker, at, costs) : PB_OK;
    if (status == PB_OK)
        status = prune_front(worker, at, costs);
    pb_scratch_rewind(worker, mark);
    if (status == PB_OK)
        status = pb_count_front(worker, front);
    if (status != PB_OK || !front->halves)
        return status;
    visit halves[2];
    start_halves(at, halves);
    halves[0].above = halves[1].above = costs;
    halves[0].index_above = halves[1].index_above = index_slots(worker, front);
    if (!halves[0].index_above)
        return PB_ERR_MEMORY;
    status = pb_on_halves(worker, pb_front_is_large(front), go_down, &halves[0], &halves[1]);
    at->front->arc_count += front->halves[0].arc_count + front->halves[1].arc_count;
    /* Left to the end, these small blocks would be out of the cache, and slow to free. */
    for (unsigned i = 0; i < 2 && at->all->whole->graph->for_labels; i++) {
        free(front->halves[i].border);
        front->halves[i].border = NULL;
    }
    return status;
}

size_t pb_shortcut_bytes(const pb_dissection *whole, unsigned workers) {
    enum { LIKELY_ARCS = 8, SQUARES = 3 };
    const pb_front *root = &whole->root;
    return whole->graph->sides *
           (root->row_bytes + (size_t)root->end * LIKELY_ARCS * sizeof(pb_row_arc) +
            workers * (SQUARES * root->path_bytes));
}

pb_status pb_find_shortcuts(pb_worker *worker, void *dissection) {
    pb_dissection *whole = dissection;
    const pb_arc_graph *graph = whole->graph;
    shared all = {.whole = whole,
                  .kernels = pb_matrix_kernels_for(pb_worker_isa(worker), graph->wide),
                  .lower = pb_min_plus_for(pb_worker_isa(worker))->lower[graph->wide],
                  .sides = graph->sides,
                  .wide = graph->wide};
    size_t bytes = whole->root.row_bytes * all.sides + 1, mark = pb_scratch_mark(worker);
    visit top = {.all = &all, .front = &whole->root, .own_rows = pb_pages_alloc(bytes)};
    if (!top.own_rows)
        return PB_ERR_MEMORY;
    pb_begin_stage(worker, "finding shortcuts", 2 * (uint64_t)whole->root.end);
    pb_status status = go_up(worker, &top);
    pb_scratch_rewind(worker, mark);
    if (status == PB_OK)
        status = go_down(worker, &top);
    pb_scratch_rewind(worker, mark);
    pb_pages_free(top.own_rows, bytes);
    whole->arc_bytes = atomic_load(&all.arc_bytes);
    return status;
}
