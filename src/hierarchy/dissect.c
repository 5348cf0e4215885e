/* Dissects a map into fronts: a grid along its emptiest rows and columns, a graph along short cuts.
 */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "engine/scratch.h"
#include "hierarchy/dissection.h"
#include "hierarchy/separator.h"

enum {
    LEAF_NODES = 24,
    FINE_LEAF_NODES = 12,
    FLOW_CELLS = 1024,   /* in a smaller region of a grid, a line is nearly as short as any cut */
    MAX_TOP_LINKS = 256, /* so few links can all start in the top separator */
    THOROUGH_NODES = 256,
    COARSE_NODES = 4096, /* a graph's region with so many is cut by way of its clusters */
    FORK_NODES = 512,    /* unless the region is cut along lines, which is quick */
    NODES_AT_ONCE = 4096,
    MALLOC_BYTES = 16, /* what the allocator adds to a block */
};

typedef struct region {
    pb_dissection *whole;
    pb_front *front;
    pb_grid_place *cells; /* from its first position on; NULL unless it is cut along lines */
} region;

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

typedef struct line {
    unsigned axis;
    uint32_t at;
    double score; /* lower is better */
} line;

/* Few cells on the line, for the sizes of the sides. A lopsided cut is a last resort. */
static void try_lines(const uint32_t *counts, uint32_t span, uint32_t nodes, line first,
                      line *best) {
    for (uint32_t i = 1, before = counts[0]; i + 1 < span; before += counts[i++]) {
        uint32_t after = nodes - before - counts[i];
        double score = (counts[i] + 0.5) / ((double)before * after);
        if (before < nodes / 8 || after < nodes / 8)
            score *= nodes;
        if (score < best->score)
            *best = (line){first.axis, first.at + i, score};
    }
}

/* Moves join only cells that touch, so none crosses a line. More than four cells span at
 * least three lines one way. */
static pb_status cut_along_line(pb_worker *worker, const pb_grid_place *cells, uint32_t nodes,
                                uint8_t *part) {
    pb_grid_place low = cells[0], high = cells[0];
    for (uint32_t i = 0; i < nodes; i++)
        for (unsigned axis = 0; axis < 2; axis++) {
            uint32_t at = cells[i].along[axis];
            low.along[axis] = at < low.along[axis] ? at : low.along[axis];
            high.along[axis] = at > high.along[axis] ? at : high.along[axis];
        }
    uint32_t width = high.along[0] - low.along[0] + 1, height = high.along[1] - low.along[1] + 1;
    uint32_t *counts = PB_TAKE_ZEROED(worker, uint32_t, (size_t)width + height);
    if (!counts)
        return PB_ERR_MEMORY;
    for (uint32_t i = 0; i < nodes; i++) {
        counts[cells[i].along[0] - low.along[0]]++;
        counts[width + cells[i].along[1] - low.along[1]]++;
    }
    line best = {.score = INFINITY};
    try_lines(counts, width, nodes, (line){0, low.along[0], 0}, &best);
    try_lines(counts + width, height, nodes, (line){1, low.along[1], 0}, &best);
    for (uint32_t i = 0; i < nodes; i++) {
        uint32_t at = cells[i].along[best.axis];
        part[i] = (uint8_t)((at < best.at) * PB_FIRST_HALF + (at > best.at) * PB_SECOND_HALF);
    }
    return PB_OK;
}

static size_t count_arcs(const void *context, size_t begin, size_t end) {
    const region *area = context;
    const pb_arc_graph *graph = area->whole->graph;
    const pb_site *sites = area->whole->site_at + area->front->begin;
    size_t most = 0;
    for (unsigned side = 0; side < graph->sides; side++)
        for (size_t i = begin; i < end; i++)
            most += graph->arcs[side].first[sites[i] + 1] - graph->arcs[side].first[sites[i]];
    return most;
}

static void list_arcs(const void *context, size_t first, size_t end, uint32_t *ends,
                      uint32_t *list) {
    const region *area = context;
    const pb_arc_graph *graph = area->whole->graph;
    const uint32_t begin = area->front->begin, nodes = area->front->end - begin;
    const pb_site *sites = area->whole->site_at + begin;
    uint32_t count = 0;
    for (size_t i = first; i < end; i++) {
        for (const pb_arc_lists *arcs = graph->arcs; arcs < graph->arcs + graph->sides; arcs++)
            for (size_t arc = arcs->first[sites[i]]; arc < arcs->first[sites[i] + 1]; arc++) {
                list[count] = area->whole->position[arcs->other_end[arc]] - begin;
                count += list[count] < nodes;
            }
        ends[i] = count;
    }
}

typedef struct arc_tally {
    const region *area;
    atomic_size_t count;
} arc_tally;

static pb_status tally_arcs(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    arc_tally *tally = context;
    tally->count += count_arcs(tally->area, begin, end);
    return PB_OK;
}

/* Most regions are a single block, for which a loop of tasks is a waste. */
static pb_status for_blocks(pb_worker *worker, uint32_t nodes, pb_range_fn body, void *context) {
    return nodes > NODES_AT_ONCE ? pb_for(worker, nodes, NODES_AT_ONCE, body, context)
                                 : body(worker, 0, nodes, context);
}

/* The arcs within a region, without their directions. Its other neighbours are in separators above,
 * whose positions are lower and final. */
static pb_status list_neighbours(pb_worker *worker, const region *area, pb_neighbours *within) {
    const uint32_t nodes = area->front->end - area->front->begin;
    arc_tally tally = {area, 0};
    pb_status status = for_blocks(worker, nodes, tally_arcs, &tally);
    if (status != PB_OK)
        return status;
    const size_t most = tally.count;
    if (most > UINT32_MAX)
        return PB_ERR_MEMORY;
    *within = (pb_neighbours){nodes, PB_TAKE(worker, uint32_t, nodes + 1),
                              PB_TAKE(worker, uint32_t, most + 1)};
    if (!within->first || !within->list)
        return PB_ERR_MEMORY;
    return pb_list_neighbours(worker, &(pb_neighbour_source){count_arcs, list_arcs, area},
                              area->whole->root.end, within);
}

/* The separator is the shorter of the cut's two banks. */
static pb_status cut_graph(pb_worker *worker, const region *area, uint8_t *part) {
    pb_neighbours within;
    uint32_t nodes = area->front->end - area->front->begin, banks[2] = {0}, steps;
    uint8_t *side = PB_TAKE(worker, uint8_t, nodes);
    pb_status status = side ? list_neighbours(worker, area, &within) : PB_ERR_MEMORY;
    if (status == PB_OK)
        status = pb_find_cut(worker, &within, nodes >= THOROUGH_NODES, side, &steps);
    if (status != PB_OK)
        return status;
    for (uint32_t i = 0; i < nodes; i++) {
        part[i] = 0;
        for (uint32_t edge = within.first[i]; edge < within.first[i + 1]; edge++)
            part[i] |= side[within.list[edge]] ^ side[i];
        banks[side[i]] += part[i];
    }
    unsigned shorter = banks[1] < banks[0];
    for (uint32_t i = 0; i < nodes; i++)
        part[i] = part[i] && side[i] == shorter ? PB_SEPARATOR : (uint8_t)(PB_FIRST_HALF + side[i]);
    return PB_OK;
}

static pb_grid_place cell_of(const pb_layout *layout, pb_site site) {
    return (pb_grid_place){{pb_site_x(layout, site), pb_site_y(layout, site)}};
}

/* NULL if there is no memory. */
static pb_grid_place *list_cells(pb_worker *worker, const region *area) {
    const pb_front *front = area->front;
    pb_grid_place *cells = PB_TAKE(worker, pb_grid_place, front->end - front->begin + 1);
    for (uint32_t at = front->begin; cells && at < front->end; at++)
        cells[at - front->begin] =
            cell_of(&area->whole->graph->map->layout, area->whole->site_at[at]);
    return cells;
}

static bool has_links(const pb_dissection *whole, const pb_front *front) {
    const uint32_t *first_arc = whole->graph->map->first_arc;
    for (uint32_t at = front->begin; first_arc && at < front->end; at++)
        if (first_arc[whole->site_at[at] + 1] > first_arc[whole->site_at[at]])
            return true;
    return whole->graph->map->leaps != NULL; /* which cross a line as links do */
}

/* A graph's coordinates, on a fine grid over the region. NULL if there is no memory. */
static pb_grid_place *round_coordinates(pb_worker *worker, const double *coordinates,
                                        const pb_site *sites, uint32_t nodes) {
    enum { FINEST = 1 << 24 };
    double low[2] = {INFINITY, INFINITY},
           span = 0; /* both halved, so that no difference overflows */
    for (uint32_t i = 0; i < 2 * nodes; i++) {
        double at = coordinates[2 * (size_t)sites[i / 2] + i % 2] / 2;
        low[i % 2] = at < low[i % 2] ? at : low[i % 2];
    }
    for (uint32_t i = 0; i < 2 * nodes; i++) {
        double far = coordinates[2 * (size_t)sites[i / 2] + i % 2] / 2 - low[i % 2];
        span = far > span ? far : span;
    }
    pb_grid_place *points = PB_TAKE_ZEROED(worker, pb_grid_place, nodes);
    for (uint32_t i = 0; points && span > 0 && i < 2 * nodes; i++)
        points[i / 2].along[i % 2] =
            (uint32_t)((coordinates[2 * (size_t)sites[i / 2] + i % 2] / 2 - low[i % 2]) / span *
                       FINEST);
    return points;
}

/* A cell's headings all lie in one place. */
static void stack_headings(const pb_layout *layout, const region *area, pb_grid_place *points) {
    for (uint32_t i = 0; i < area->front->end - area->front->begin; i++)
        points[i].along[1] %= layout->height / layout->layers;
}

typedef struct cluster_lookup {
    const pb_site *sites;
    const uint32_t *by_site;
    uint32_t *by_node;
} cluster_lookup;

static pb_status look_up_clusters(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const cluster_lookup job = *(const cluster_lookup *)context;
    for (size_t node = begin; node < end; node++)
        job.by_node[node] = job.by_site[job.sites[node]];
    return PB_OK;
}

static pb_status cut_by_clusters(pb_worker *worker, const region *area, const pb_neighbours *within,
                                 pb_separator_hints hints, uint8_t *part) {
    const pb_site *sites = area->whole->site_at + area->front->begin;
    const double *coordinates = area->whole->graph->map->coordinates;
    pb_clusters clusters = {.fine = within, .of = PB_TAKE(worker, uint32_t, within->nodes)};
    pb_status status = clusters.of
                           ? for_blocks(worker, within->nodes, look_up_clusters,
                                        &(cluster_lookup){sites, area->whole->slot, clusters.of})
                           : PB_ERR_MEMORY;
    if (status == PB_OK)
        status = pb_contract_clusters(worker, &clusters);
    if (status == PB_OK && coordinates) {
        const uint32_t count = clusters.coarse.nodes;
        pb_site *firsts = PB_TAKE(worker, pb_site, count);
        for (uint32_t cluster = 0; firsts && cluster < count; cluster++)
            firsts[cluster] = sites[clusters.first[cluster]];
        if (!firsts || !(hints.points = round_coordinates(worker, coordinates, firsts, count)))
            return PB_ERR_MEMORY;
    }
    return status == PB_OK ? pb_find_coarse_separator(worker, &clusters, &hints, part) : status;
}

static pb_status cut_by_flow(pb_worker *worker, const region *area, uint8_t *part) {
    const pb_map *map = area->whole->graph->map;
    pb_separator_hints hints = {.on_grid = map->layout.kind == PB_MAP_GRID,
                                .thorough = area->whole->effort == PB_CUT_BY_FLOW,
                                .is_large = area->front->end - area->front->begin > map->nodes / 3};
    pb_neighbours within;
    pb_status status = list_neighbours(worker, area, &within);
    if (status != PB_OK)
        return status;
    if (area->whole->has_clusters && within.nodes >= COARSE_NODES) {
        const size_t mark = pb_scratch_mark(worker);
        status = cut_by_clusters(worker, area, &within, hints, part);
        pb_scratch_rewind(worker, mark);
        if (status != PB_ERR_LIMIT)
            return status;
    }
    if (hints.on_grid || map->coordinates) {
        pb_grid_place *points =
            hints.on_grid
                ? list_cells(worker, area)
                : round_coordinates(worker, map->coordinates,
                                    area->whole->site_at + area->front->begin, within.nodes);
        if (!points)
            return PB_ERR_MEMORY;
        if (map->layout.compass)
            stack_headings(&map->layout, area, points);
        hints.points = points;
    }
    if (hints.on_grid) {
        hints.has_diagonals = map->rules.moves != PB_MOVES_4;
        hints.has_links = has_links(area->whole, area->front);
    }
    return pb_find_separator(worker, &within, &hints, part);
}

/* Whether a region is left to rows and columns, which a link might cross. */
static bool suits_lines(const pb_dissection *whole, const pb_front *front) {
    const pb_map *map = whole->graph->map;
    if (whole->effort != PB_CUT_BY_FLOW)
        return pb_dissects_by_lines(map);
    return map->layout.kind == PB_MAP_GRID && front->end - front->begin < FLOW_CELLS &&
           !has_links(whole, front);
}

static pb_status choose_parts(pb_worker *worker, const region *area, uint8_t *part) {
    const pb_dissection *whole = area->whole;
    const pb_front *front = area->front;
    const pb_map *map = whole->graph->map;
    if (!area->cells)
        return (whole->effort == PB_CUT_QUICKLY ? cut_graph : cut_by_flow)(worker, area, part);
    pb_status status = cut_along_line(worker, area->cells, front->end - front->begin, part);
    if (front == &whole->root && map->first_arc)
        for (uint32_t i = 0; i < front->end; i++)
            if (map->first_arc[whole->site_at[i] + 1] > map->first_arc[whole->site_at[i]])
                part[i] = PB_SEPARATOR;
    return status;
}

typedef struct sorting {
    const region *area;
    const uint8_t *part;
    void *old;                  /* the cells or the sites, as they were */
    uint32_t (*next)[PB_PARTS]; /* by block: first its counts, and then where its nodes go */
} sorting;

static pb_status count_parts(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const sorting *job = context;
    const region *area = job->area;
    uint32_t own = 0, first = 0, *counts = job->next[begin / NODES_AT_ONCE];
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
    const region area = *job.area;
    const uint32_t first = area.front->begin;
    uint32_t next[PB_PARTS];
    memcpy(next, job.next[begin / NODES_AT_ONCE], sizeof next);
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
static pb_status split(pb_worker *worker, const region *area) {
    pb_front *front = area->front;
    const uint32_t nodes = front->end - front->begin, blocks = (nodes - 1) / NODES_AT_ONCE + 1;
    uint8_t *part = PB_TAKE(worker, uint8_t, nodes);
    sorting job = {area, part, PB_TAKE(worker, pb_grid_place, nodes),
                   pb_scratch(worker, blocks, sizeof *job.next)};
    front->halves = calloc(2, sizeof *front->halves);
    pb_status status = part && job.old && job.next && front->halves
                           ? choose_parts(worker, area, part)
                           : PB_ERR_MEMORY;
    if (status == PB_OK)
        status = for_blocks(worker, nodes, count_parts, &job);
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
    return for_blocks(worker, nodes, move_to_parts, &job);
}

/* A separator's nodes go from coarse to fine: the middle, the quarters, and so on. Most then have
 * a near neighbour above them on each side, which stands in for many shortcuts. */
static pb_status number_own_nodes(pb_worker *worker, const region *area) {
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
    region *area = context;
    pb_front *front = area->front;
    if (!area->cells && suits_lines(area->whole, front) &&
        !(area->cells = list_cells(worker, area)))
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
        region halves[2];
        for (unsigned i = 0; i < 2; i++)
            halves[i] = (region){area->whole, &front->halves[i],
                                 area->cells ? area->cells + (front->halves[i].begin - front->begin)
                                             : NULL};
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

static pb_status note_positions(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_dissection *whole = context;
    for (size_t at = begin; at < end; at++)
        whole->position[whole->site_at[at]] = (uint32_t)at;
    return PB_OK;
}

/* Needs each site to be at its own position. */
static pb_status sort_by_cluster(pb_worker *worker, const region *all) {
    pb_dissection *whole = all->whole;
    const size_t mark = pb_scratch_mark(worker);
    pb_neighbours graph;
    pb_status status = list_neighbours(worker, all, &graph);
    if (status == PB_OK)
        status = pb_find_clusters(worker, &graph, whole->site_at, whole->slot);
    pb_scratch_rewind(worker, mark);
    whole->has_clusters = status == PB_OK;
    if (whole->has_clusters)
        return for_blocks(worker, whole->root.end, note_positions, whole);
    return status == PB_ERR_LIMIT ? PB_OK : status;
}

pb_status pb_dissect(pb_worker *worker, void *dissection) {
    pb_dissection *whole = dissection;
    const pb_map *map = whole->graph->map;
    const pb_layout *layout = &map->layout;
    region all = {whole, &whole->root, NULL};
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
    pb_status status = all_open ? for_blocks(worker, map->nodes, keep_in_place, whole) : PB_OK;
    if (status == PB_OK && whole->effort == PB_CUT_BY_FLOW && layout->kind != PB_MAP_GRID &&
        all_open && map->nodes >= 2 * COARSE_NODES)
        status = sort_by_cluster(worker, &all);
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
