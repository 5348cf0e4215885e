/* Dissects a map into fronts: a grid along its emptiest rows and columns, a graph along short cuts.
 */
#include <stdlib.h>

#include "engine/scratch.h"
#include "hierarchy/parts.h"

enum {
    LEAF_NODES = 24,
    FINE_LEAF_NODES = 12,
    MAX_TOP_LINKS = 256, /* so few links can all start in the top separator */
    FORK_NODES = 512,    /* unless the region is cut along lines, which is quick */
    MALLOC_BYTES = 16,   /* what the allocator adds to a block */
};

bool pb_dissects_by_lines(const pb_map *map) {
    return map->layout.kind == PB_MAP_GRID && map->arc_count <= MAX_TOP_LINKS && !map->leaps;
}

size_t pb_dissection_bytes(const pb_dissection *whole) {
    enum { SITE_BYTES = 32, NODE_BYTES = 160, FLOW_NODE_BYTES = 64, ARC_BYTES = 16 };
    const pb_map *map = whole->graph->map;
    size_t bytes = (size_t)map->layout.sites * SITE_BYTES;
    if (whole->effort == PB_CUT_BY_FLOW)
        return bytes / 2 + (size_t)map->nodes * FLOW_NODE_BYTES +
               whole->graph->arc_count * whole->graph->sides * sizeof(uint32_t);
    return pb_dissects_by_lines(map)
               ? bytes
               : bytes + (size_t)map->nodes * NODE_BYTES + whole->graph->arc_count * ARC_BYTES;
}

typedef struct sorting {
    const pb_dissected_region *area;
    const uint8_t *part;
    void *old;                  /* the cells or the sites, as they were */
    uint32_t (*next)[PB_PARTS]; /* by block: first its counts, and then where its nodes go */
} sorting;

static pb_status count_parts(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const sorting *job = context;
    const pb_dissected_region *area = job->area;
    uint32_t own = 0, first = 0, *counts = job->next[begin / PB_BLOCK_NODES];
    for (size_t i = begin; i < end; i++) {
        own += job->part[i] == PB_SEPARATOR;
        first += job->part[i] == PB_FIRST_HALF;
    }
    counts[PB_SEPARATOR] = own;
    counts[PB_FIRST_HALF] = first;
    counts[PB_SECOND_HALF] = (uint32_t)(end - begin) - own - first;
    if (area->cells)
        memcpy((pb_grid_place *)job->old + begin, area->cells + begin,
               (end - begin) * sizeof *area->cells);
    else
        memcpy((pb_site *)job->old + begin, area->whole->site_at + area->front->begin + begin,
               (end - begin) * sizeof(pb_site));
    return PB_OK;
}

static pb_status move_to_parts(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const sorting job = *(const sorting *)context;
    const pb_dissected_region area = *job.area;
    const uint32_t first = area.front->begin;
    uint32_t next[PB_PARTS];
    memcpy(next, job.next[begin / PB_BLOCK_NODES], sizeof next);
    for (size_t i = begin; area.cells && i < end; i++)
        area.cells[next[job.part[i]]++ - first] = ((const pb_grid_place *)job.old)[i];
    for (size_t i = begin; !area.cells && i < end; i++) {
        const pb_site site = ((const pb_site *)job.old)[i];
        const uint32_t at = area.whole->position[site] = next[job.part[i]]++;
        area.whole->site_at[at] = site;
    }
    return PB_OK;
}

/* Sorts the region by part, and starts its halves. Only one of `cells` and `site_at` is kept up. */
static pb_status split(pb_worker *worker, const pb_dissected_region *area) {
    pb_front *front = area->front;
    const uint32_t nodes = front->end - front->begin, blocks = (nodes - 1) / PB_BLOCK_NODES + 1;
    uint8_t *part = PB_TAKE(worker, uint8_t, nodes);
    sorting job = {area, part, PB_TAKE(worker, pb_grid_place, nodes),
                   pb_scratch(worker, blocks, sizeof *job.next)};
    front->halves = calloc(2, sizeof *front->halves);
    pb_status status = part && job.old && job.next && front->halves
                           ? pb_choose_parts(worker, area, part)
                           : PB_ERR_MEMORY;
    if (status == PB_OK)
        status = pb_for_blocks(worker, nodes, count_parts, &job);
    if (status != PB_OK)
        return status;
    for (uint32_t which = 0, at = front->begin; which < PB_PARTS; which++)
        for (uint32_t block = 0; block < blocks; block++) {
            at += job.next[block][which];
            job.next[block][which] = at - job.next[block][which];
        }
    const uint32_t first = job.next[0][PB_FIRST_HALF], second = job.next[0][PB_SECOND_HALF];
    front->own = first - front->begin;
    front->halves[0] = (pb_front){.begin = first, .end = second, .slot = front->slot + front->own};
    front->halves[1] =
        (pb_front){.begin = second, .end = front->end, .slot = front->slot + front->own};
    return pb_for_blocks(worker, nodes, move_to_parts, &job);
}

/* A separator's nodes go from coarse to fine: the middle, the quarters, and so on. Most then have
 * a near neighbour above them on each side, which stands in for many shortcuts. */
static pb_status number_own_nodes(pb_worker *worker, const pb_dissected_region *area) {
    pb_dissection *whole = area->whole;
    const pb_front *front = area->front;
    pb_site *sites = PB_TAKE(worker, pb_site, front->own + 1);
    if (!sites)
        return PB_ERR_MEMORY;
    for (uint32_t i = 0; i < front->own; i++)
        sites[i] = area->cells ? pb_cell_site(&whole->graph->map->layout, area->cells[i].along[0],
                                              area->cells[i].along[1])
                               : whole->site_at[front->begin + i];
    uint32_t node = 0;
    for (uint32_t step = UINT32_C(1) << (31 - __builtin_clz(front->own | 1)); step; step /= 2)
        for (uint32_t at = step - 1; at < front->own; at += 2 * step, node++) {
            whole->site_at[front->begin + node] = sites[at];
            whole->position[sites[at]] = front->begin + node;
            whole->slot[sites[at]] = front->slot + node;
        }
    return PB_OK;
}

/* Slots from `limit` on all mark the bit of `limit` itself, which spares a branch. */
static void mark_slot(uint64_t *marks, uint32_t slot, uint32_t limit) {
    slot = slot < limit ? slot : limit;
    marks[slot / 64] |= UINT64_C(1) << slot % 64;
}

static pb_status find_border(pb_worker *worker, const pb_dissection *whole, pb_front *front) {
    const pb_arc_graph *graph = whole->graph;
    uint32_t words = front->slot / 64 + 1, count = 0;
    uint64_t *marks = PB_TAKE_ZEROED(worker, uint64_t, words);
    if (!marks)
        return PB_ERR_MEMORY;
    for (const pb_arc_lists *arcs = graph->arcs; arcs < graph->arcs + graph->sides; arcs++)
        for (uint32_t i = 0; i < front->own; i++) {
            pb_site site = whole->site_at[front->begin + i];
            for (size_t arc = arcs->first[site]; arc < arcs->first[site + 1]; arc++)
                mark_slot(marks, whole->slot[arcs->other_end[arc]], front->slot);
        }
    for (unsigned half = 0; front->halves && half < 2; half++)
        for (uint32_t i = 0; i < front->halves[half].border_count; i++)
            mark_slot(marks, front->halves[half].border[i], front->slot);
    marks[words - 1] &= ~(UINT64_C(1) << front->slot % 64);
    for (uint32_t word = 0; word < words; word++)
        count += marks[word] ? (uint32_t)__builtin_popcountll(marks[word]) : 0;
    front->border = calloc((size_t)count + 1, sizeof *front->border);
    if (!front->border)
        return PB_ERR_MEMORY;
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
            front->border[front->border_count++] = 64 * word + (uint32_t)__builtin_ctzll(bits);
    return PB_OK;
}

static void add_up(pb_front *front, bool wide) {
    size_t stride = pb_row_stride(pb_front_size(front), wide), below = 0;
    double size = pb_front_size(front), border = front->border_count;
    front->depth = front->slot + front->own;
    front->tree_bytes =
        sizeof *front + 2 * (size_t)MALLOC_BYTES + front->border_count * sizeof *front->border;
    front->fronts = 1;
    front->label_lanes = (uint64_t)front->own * (2 * (uint64_t)front->slot + front->own + 1) / 2;
    front->row_bytes = front->own * stride;
    front->triangles = (size * size * size - border * border * border) / 6;
    for (const pb_front *half = front->halves; half && half < front->halves + 2; half++) {
        front->depth = half->depth > front->depth ? half->depth : front->depth;
        front->tree_bytes += half->tree_bytes;
        front->fronts += half->fronts;
        front->label_lanes += half->label_lanes;
        front->row_bytes += half->row_bytes;
        front->triangles += half->triangles;
        below = half->path_bytes > below ? half->path_bytes : below;
    }
    front->path_bytes = pb_front_size(front) * stride + below;
}

void pb_total_fronts(pb_front *front, bool wide) {
    for (unsigned half = 0; front->halves && half < 2; half++)
        pb_total_fronts(&front->halves[half], wide);
    add_up(front, wide);
}

static pb_status dissect_region(pb_worker *worker, void *context) {
    pb_dissected_region *area = context;
    pb_front *front = area->front;
    if (!area->cells && pb_suits_lines(area->whole, front) &&
        !(area->cells = pb_list_region_cells(worker, area)))
        return PB_ERR_MEMORY;
    size_t mark = pb_scratch_mark(worker);
    front->own = front->end - front->begin;
    pb_status status = pb_front_is_large(front) ? pb_advance(worker, 0) : PB_OK;
    if (status == PB_OK &&
        front->own > (area->whole->effort == PB_CUT_QUICKLY ? LEAF_NODES : FINE_LEAF_NODES))
        status = split(worker, area);
    if (status == PB_OK)
        status = number_own_nodes(worker, area);
    pb_scratch_rewind(worker, mark);
    if (status != PB_OK)
        return status;
    if (front->halves) {
        pb_dissected_region halves[2];
        for (unsigned i = 0; i < 2; i++)
            halves[i] = (pb_dissected_region){
                area->whole, &front->halves[i],
                area->cells ? area->cells + (front->halves[i].begin - front->begin) : NULL};
        if (area->whole->effort == PB_CUT_SAMPLE)
            return dissect_region(worker, &halves[pb_sampled_half(front) - front->halves]);
        const bool at_once =
            area->cells ? pb_front_is_large(front) : front->end - front->begin >= FORK_NODES;
        status = pb_on_halves(worker, at_once, dissect_region, &halves[0], &halves[1]);
    }
    if (status == PB_OK && area->whole->effort != PB_CUT_SAMPLE)
        status = find_border(worker, area->whole, front);
    add_up(front, area->whole->graph->wide);
    return status == PB_OK ? pb_count_front(worker, front) : status;
}

static pb_status keep_in_place(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_dissection *whole = context;
    for (size_t site = begin; site < end; site++)
        whole->site_at[site] = whole->position[site] = (uint32_t)site;
    return PB_OK;
}

pb_status pb_dissect(pb_worker *worker, void *dissection) {
    pb_dissection *whole = dissection;
    const pb_map *map = whole->graph->map;
    const pb_layout *layout = &map->layout;
    pb_dissected_region all = {whole, &whole->root, NULL};
    whole->position = malloc((2 * (size_t)layout->sites + map->nodes) * sizeof(uint32_t));
    if (!whole->position)
        return PB_ERR_MEMORY;
    whole->slot = whole->position + layout->sites;
    whole->site_at = whole->slot + layout->sites;
    const bool all_open = map->nodes == layout->sites;
    for (pb_site site = 0, at = 0; !all_open && site < layout->sites; site++)
        if (pb_site_is_open(map, site))
            whole->site_at[whole->position[site] = at++] = site;
    whole->root.end = map->nodes;
    pb_begin_stage(worker, "dissecting", whole->root.end);
    pb_status status = all_open ? pb_for_blocks(worker, map->nodes, keep_in_place, whole) : PB_OK;
    if (status == PB_OK)
        status = pb_sort_by_cluster(worker, &all);
    return status == PB_OK ? dissect_region(worker, &all) : status;
}

static void free_front(pb_front *front) {
    for (unsigned half = 0; front->halves && half < 2; half++)
        free_front(&front->halves[half]);
    free(front->halves);
    free(front->border);
    free(front->arc_first);
    front->halves = NULL;
    front->border = NULL;
    front->arc_first = NULL;
}

pb_status pb_free_fronts(pb_worker *worker, void *context) {
    pb_front *front = context;
    pb_status status =
        pb_front_is_large(front) && front->halves
            ? pb_fork(worker, pb_free_fronts, &front->halves[0], pb_free_fronts, &front->halves[1])
            : PB_OK;
    free_front(front);
    return status;
}

void pb_dissection_free(pb_dissection *dissection) {
    free_front(&dissection->root);
    free(dissection->position);
}
