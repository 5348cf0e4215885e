/* Builds a jump point graph, in parallel: one pass counts each node's edges and one writes them. */
#include "search/jps_graph.h"

#include <stdlib.h>

#define RANKS_PER_TASK 256

/* The directions in which a leg may end at a corner. */
static unsigned arrivals_at(const pb_jps_grid *grid, pb_jps_point corner) {
    unsigned steps = grid->map->directions[pb_jps_site(grid, corner)], arrivals = 0;
    unsigned count = grid->rules.style == PB_JPS_FOUR ? 4 : PB_DIRECTIONS;
    for (unsigned arrival = 0; arrival < count; arrival++) {
        bool ends = pb_is_diagonal(arrival) ||
                    pb_jps_load(grid->jumps, pb_jps_bit_of(grid, arrival, corner)) & 1;
        arrivals |= (ends & steps >> pb_opposite(arrival)) << arrival;
    }
    return arrivals;
}

static void link_corner(pb_jps_graph *graph, uint32_t corner, pb_jps_point at, pb_jps_hop *hops) {
    const pb_jps_grid *grid = &graph->grid;
    for (unsigned left = arrivals_at(grid, at); left; left &= left - 1) {
        unsigned arrival = (unsigned)__builtin_ctz(left);
        size_t node = (size_t)corner * PB_DIRECTIONS + arrival;
        unsigned turns = pb_jps_turns(grid->rules.style, grid->map, pb_jps_site(grid, at), arrival);
        uint32_t count = pb_jps_scan(grid, at, turns, hops);
        if (!graph->edges) {
            graph->turns[node] = (uint8_t)turns;
            graph->first_edge[node + 1] = count;
            continue;
        }
        for (uint32_t i = 0; i < count; i++)
            graph->edges[graph->first_edge[node] + i] =
                (pb_jps_edge){pb_jps_distance(&grid->rules, at, hops[i].to), hops[i].to,
                              pb_jps_corner(grid, hops[i].to), hops[i].arrival};
    }
}

static pb_status link_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    pb_jps_graph *graph = context;
    const pb_jps_grid *grid = &graph->grid;
    pb_jps_hop *hops = pb_scratch(worker, grid->max_hops, sizeof *hops);
    if (!hops)
        return PB_ERR_MEMORY;
    const pb_jps_plane *east = &grid->planes[PB_EAST];
    for (size_t rank = begin; rank < end; rank++) {
        uint32_t corner = grid->ranks[rank].before;
        for (uint32_t left = grid->ranks[rank].corners; left; left &= left - 1) {
            int64_t bit = (int64_t)rank * 32 + __builtin_ctz(left) - east->origin;
            pb_jps_point at = {(int32_t)(bit % east->per_y), (int32_t)(bit / east->per_y)};
            link_corner(graph, corner++, at, hops);
        }
    }
    return pb_advance(worker, 0);
}

static pb_status link_all(pb_worker *worker, pb_jps_graph *graph) {
    size_t nodes = (size_t)graph->grid.corner_count * PB_DIRECTIONS;
    graph->first_edge = calloc(nodes + 1, sizeof *graph->first_edge);
    graph->turns = calloc(nodes + 1, 1);
    if (!graph->first_edge || !graph->turns)
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, graph->grid.rank_count, RANKS_PER_TASK, link_range, graph);
    if (status != PB_OK)
        return status;
    size_t edges = 0;
    for (size_t node = 1; node <= nodes; node++) {
        edges += graph->first_edge[node];
        graph->first_edge[node] = (uint32_t)edges;
    }
    graph->edges = edges <= UINT32_MAX ? malloc((edges + 1) * sizeof *graph->edges) : NULL;
    if (!graph->edges)
        return PB_ERR_MEMORY;
    graph->bytes = sizeof *graph + graph->grid.bytes + nodes * (sizeof *graph->first_edge + 1) +
                   edges * sizeof *graph->edges;
    return pb_for(worker, graph->grid.rank_count, RANKS_PER_TASK, link_range, graph);
}

pb_status pb_jps_graph_create(pb_worker *worker, const pb_map *map, pb_jps_graph **result) {
    pb_jps_graph *graph = calloc(1, sizeof *graph);
    if (!graph || pb_jps_grid_init(&graph->grid, map) != PB_OK) {
        free(graph);
        return PB_ERR_MEMORY;
    }
    pb_status status = link_all(worker, graph);
    if (status != PB_OK) {
        pb_jps_graph_destroy(graph);
        return status;
    }
    *result = graph;
    return PB_OK;
}

void pb_jps_graph_destroy(pb_jps_graph *graph) {
    if (!graph)
        return;
    pb_jps_grid_free(&graph->grid);
    free(graph->first_edge);
    free(graph->turns);
    free(graph->edges);
    free(graph);
}
