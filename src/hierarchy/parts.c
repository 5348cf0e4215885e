/* Parts a grid's region along its emptiest row or column, and others along short cuts. */
#include "hierarchy/parts.h"

#include <math.h>
#include <stdatomic.h>

#include "engine/scratch.h"

enum {
    FLOW_CELLS = 1024, /* in a smaller region of a grid, a line is nearly as short as any cut */
    THOROUGH_NODES = 256,
    COARSE_NODES = 4096, /* a graph's region with so many is cut by way of its clusters */
};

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
    const pb_dissected_region *area = context;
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
    const pb_dissected_region *area = context;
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
    const pb_dissected_region *area;
    atomic_size_t count;
} arc_tally;

static pb_status tally_arcs(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    arc_tally *tally = context;
    tally->count += count_arcs(tally->area, begin, end);
    return PB_OK;
}

/* The arcs within a region, without their directions. Its other neighbours are in separators above,
 * whose positions are lower and final. */
static pb_status list_neighbours(pb_worker *worker, const pb_dissected_region *area,
                                 pb_neighbours *within) {
    const uint32_t nodes = area->front->end - area->front->begin;
    arc_tally tally = {area, 0};
    pb_status status = pb_for_blocks(worker, nodes, tally_arcs, &tally);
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
static pb_status cut_graph(pb_worker *worker, const pb_dissected_region *area, uint8_t *part) {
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

pb_grid_place *pb_list_region_cells(pb_worker *worker, const pb_dissected_region *area) {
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
static void stack_headings(const pb_layout *layout, const pb_dissected_region *area,
                           pb_grid_place *points) {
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

static pb_status cut_by_clusters(pb_worker *worker, const pb_dissected_region *area,
                                 const pb_neighbours *within, pb_separator_hints hints,
                                 uint8_t *part) {
    const pb_site *sites = area->whole->site_at + area->front->begin;
    const double *coordinates = area->whole->graph->map->coordinates;
    pb_clusters clusters = {.fine = within, .of = PB_TAKE(worker, uint32_t, within->nodes)};
    pb_status status = clusters.of
                           ? pb_for_blocks(worker, within->nodes, look_up_clusters,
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

static pb_status cut_by_flow(pb_worker *worker, const pb_dissected_region *area, uint8_t *part) {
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
                ? pb_list_region_cells(worker, area)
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

bool pb_suits_lines(const pb_dissection *whole, const pb_front *front) {
    const pb_map *map = whole->graph->map;
    if (whole->effort != PB_CUT_BY_FLOW)
        return pb_dissects_by_lines(map);
    return map->layout.kind == PB_MAP_GRID && front->end - front->begin < FLOW_CELLS &&
           !has_links(whole, front);
}

pb_status pb_choose_parts(pb_worker *worker, const pb_dissected_region *area, uint8_t *part) {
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

static pb_status note_positions(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_dissection *whole = context;
    for (size_t at = begin; at < end; at++)
        whole->position[whole->site_at[at]] = (uint32_t)at;
    return PB_OK;
}

pb_status pb_sort_by_cluster(pb_worker *worker, const pb_dissected_region *all) {
    pb_dissection *whole = all->whole;
    const pb_map *map = whole->graph->map;
    if (whole->effort != PB_CUT_BY_FLOW || map->layout.kind == PB_MAP_GRID ||
        map->nodes != map->layout.sites || map->nodes < 2 * COARSE_NODES)
        return PB_OK;
    const size_t mark = pb_scratch_mark(worker);
    pb_neighbours graph;
    pb_status status = list_neighbours(worker, all, &graph);
    if (status == PB_OK)
        status = pb_find_clusters(worker, &graph, whole->site_at, whole->slot);
    pb_scratch_rewind(worker, mark);
    whole->has_clusters = status == PB_OK;
    if (whole->has_clusters)
        return pb_for_blocks(worker, whole->root.end, note_positions, whole);
    return status == PB_ERR_LIMIT ? PB_OK : status;
}
