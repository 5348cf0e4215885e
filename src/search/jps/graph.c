/* Builds a jump point graph, in parallel: one pass counts each node's edges and one writes them. */
#include "search/jps/graph.h"

#include <stdlib.h>

#include "base/pages.h"

#define CORNERS_PER_TASK 256

typedef struct linker {
    pb_jps_graph *graph;
    pb_jps_point *corners;
} linker;

static void list_corners(const pb_jps_grid *grid, pb_jps_point *corners) {
    const pb_jps_plane *east = &grid->planes[PB_EAST];
    for (size_t rank = 0; rank < grid->rank_count; rank++) {
        for (uint32_t left = grid->ranks[rank].corners; left; left &= left - 1) {
            int64_t bit = (int64_t)rank * 32 + __builtin_ctz(left) - east->origin;
            *corners++ = (pb_jps_point){(int32_t)(bit % east->per_y), (int32_t)(bit / east->per_y)};
        }
    }
}

static void write_edges(const pb_jps_grid *grid, const pb_jps_hop *hops, uint32_t count,
                        pb_jps_edge *edges) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = pb_jps_corner(grid, hops[i].to) * PB_DIRECTIONS + hops[i].arrival;
        edges[i] = (pb_jps_edge){.to = hops[i].to, .node = node};
    }
}

static pb_status link_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    const linker *job = context;
    pb_jps_graph *graph = job->graph;
    const pb_jps_grid *grid = &graph->grid;
    pb_jps_hop *hops = pb_scratch(worker, grid->max_hops, sizeof *hops);
    if (!hops)
        return PB_ERR_MEMORY;
    for (size_t corner = begin; corner < end; corner++) {
        pb_jps_point at = job->corners[corner];
        for (unsigned left = pb_jps_arrivals(grid, at); left; left &= left - 1) {
            unsigned arrival = (unsigned)__builtin_ctz(left);
            size_t node = corner * PB_DIRECTIONS + arrival;
            unsigned turns =
                pb_jps_turns(grid->rules.style, grid->map, pb_jps_site(grid, at), arrival);
            uint32_t count = pb_jps_scan(grid, at, turns, hops);
            if (graph->edges) {
                write_edges(grid, hops, count, graph->edges + graph->first_edge[node]);
            } else {
                graph->turns[node] = (uint8_t)turns;
                graph->first_edge[node + 1] = count;
            }
        }
    }
    return pb_advance(worker, 0);
}

static pb_status link_all(pb_worker *worker, linker *job) {
    pb_jps_graph *graph = job->graph;
    size_t corners = graph->grid.corner_count, nodes = corners * PB_DIRECTIONS;
    if (nodes >= UINT32_MAX)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the map has too many corners for jps+");
    job->corners = calloc(corners + 1, sizeof *job->corners);
    graph->first_edge = calloc(nodes + 1, sizeof *graph->first_edge);
    graph->turns = calloc(nodes + 1, 1);
    if (!job->corners || !graph->first_edge || !graph->turns)
        return PB_ERR_MEMORY;
    list_corners(&graph->grid, job->corners);
    pb_status status = pb_for(worker, corners, CORNERS_PER_TASK, link_range, job);
    if (status != PB_OK)
        return status;
    size_t edges = 0;
    for (size_t node = 1; node <= nodes; node++) {
        edges += graph->first_edge[node];
        graph->first_edge[node] = (uint32_t)edges;
    }
    if (edges > UINT32_MAX)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the map has too many jumps for jps+");
    graph->edge_bytes = edges * sizeof *graph->edges;
    graph->edges = pb_pages_alloc(graph->edge_bytes);
    if (!graph->edges)
        return PB_ERR_MEMORY;
    graph->bytes = sizeof *graph + graph->grid.bytes + nodes * (sizeof *graph->first_edge + 1) +
                   graph->edge_bytes;
    status = pb_for(worker, corners, CORNERS_PER_TASK, link_range, job);
    return status == PB_OK ? pb_jps_bound_dead_ends(worker, graph, job->corners) : status;
}

pb_status pb_jps_graph_create(pb_worker *worker, const pb_map *map, pb_jps_graph **result) {
    pb_jps_graph *graph = calloc(1, sizeof *graph);
    if (!graph || pb_jps_grid_init(&graph->grid, map) != PB_OK) {
        free(graph);
        return PB_ERR_MEMORY;
    }
    linker job = {.graph = graph};
    pb_status status = link_all(worker, &job);
    free(job.corners);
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
    pb_pages_free(graph->edges, graph->edge_bytes);
    free(graph);
}
