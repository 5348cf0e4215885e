/* Foretells a table of cut labels from the cuts on one line down the dissection.
 *
 * The prices are nanoseconds on one core with 256-bit vectors, fitted to game maps, warehouses and
 * roads. */
#include <math.h>

#include "bake/cuts/cuts.h"
#include "bake/map_sections.h"

#define DENSE_LABEL 1000.0 /* lanes, past which arcs multiply */
#define DENSE_CUT 32
#define NODE_BYTES 15.0 /* of the tree */
#define LISTED_ARC 8.0  /* surveying and listing a move, which is serial */
#define GRID_NODE 600.0 /* dissecting */
#define GRAPH_ARC 700.0
#define MIN_PLUS 0.04
#define KEPT_ARC 45.0 /* finding one */
#define PACKED_ARC 45.0
#define LABEL_BYTE 1.2    /* sweeping and writing */
#define CLIMBED_SLOT 16.0 /* for a cost, and half as much again for a path */
#define UNPACKED_MOVE 4.0
#define SUMMED_BYTE 0.1

typedef struct sample {
    pb_arc_graph graph;
    pb_dissection whole;
} sample;

static pb_status take_sample(pb_worker *worker, void *context) {
    sample *taken = context;
    const bool needs_lists = !pb_dissects_by_lines(taken->graph.map);
    pb_arc_graph_guess(&taken->graph, needs_lists);
    pb_status status = needs_lists ? pb_arc_graph_list(worker, &taken->graph) : PB_OK;
    return status == PB_OK ? pb_dissect(worker, &taken->whole) : status;
}

/* What a thorough dissection would come to. */
typedef struct shape {
    double label;     /* lanes, on average */
    double row_lanes; /* of all fronts' own rows */
    double triangles;
    double square_lanes; /* of the fronts on one line down */
} shape;

/* A half has about half of the border and the cut, unless cuts are a large part of their regions.
 * Then all those nodes touch each other. */
static shape extrapolate(const pb_dissection *whole) {
    shape result = {0};
    double border = 0;
    for (const pb_front *front = &whole->root; front->halves; front = pb_sampled_half(front)) {
        const double region = front->end - front->begin;
        const bool dense = front->own > region / 8 && front->own > DENSE_CUT;
        const double cut = front->own, size = cut + border;
        const double nodes = dense ? cut : cut * whole->root.end / region;
        result.label += cut;
        result.row_lanes += nodes * (size + PB_GROUP_LANES);
        result.triangles += nodes * size * size / 4;
        result.square_lanes += size * size;
        border = dense ? size : 0.56 * size;
    }
    result.label += 4;
    result.row_lanes += (double)whole->root.end * 2 * PB_GROUP_LANES;
    return result;
}

static void foretell(const pb_bake_job *job, const sample *taken, pb_forecast *forecast) {
    const pb_arc_graph *graph = &taken->graph;
    const shape tree = extrapolate(&taken->whole);
    const bool on_grid = job->map->layout.kind == PB_MAP_GRID;
    const double nodes = job->map->nodes, moves = (double)graph->arc_count, sides = graph->sides;
    const unsigned lane_bytes = pb_lane_bytes_for(graph);
    const double arcs = (1.5 * moves + tree.triangles / (4 * DENSE_LABEL)) * sides,
                 arc_bytes = 10 + lane_bytes + (on_grid ? 2 : 8);
    const double all_labels = nodes * tree.label * lane_bytes * sides;
    const uint64_t map_bytes = pb_map_table_bytes(job);
    double bytes = nodes * NODE_BYTES;
    const bool has_arcs = job->options.purpose == PB_FOR_PATHS || !pb_labels_suffice(graph) ||
                          all_labels > (double)pb_label_budget(job, map_bytes + (uint64_t)bytes);
    bytes += has_arcs ? arcs * arc_bytes + nodes * sides * 4 : 0;
    const double labels =
        fmin(all_labels, (double)pb_label_budget(job, map_bytes + (uint64_t)bytes));
    const double rows =
        (tree.row_lanes + tree.square_lanes) * (double)pb_lane_size(graph->wide) * sides;
    const double climb = CLIMBED_SLOT * tree.label * (1 + pow(tree.label / DENSE_LABEL, 2) / 4);
    const double sum = 15 + SUMMED_BYTE * tree.label * lane_bytes, steps = 1.5 * sqrt(nodes);
    *forecast = (pb_forecast){
        .table_bytes = bytes + labels,
        .memory_bytes = (double)pb_arc_graph_bytes(graph) + 12.0 * job->map->layout.sites +
                        60 * nodes + arcs * sizeof(pb_row_arc) +
                        fmax(rows, bytes + fmax(labels, has_arcs * 9 * arcs)),
        .serial_seconds = 1e-9 * LISTED_ARC * moves,
        .parallel_seconds =
            1e-9 * ((on_grid ? GRID_NODE * nodes : GRAPH_ARC * moves) +
                    MIN_PLUS * (graph->wide ? 3 : 1) * tree.triangles * sides +
                    (KEPT_ARC + has_arcs * PACKED_ARC) * arcs + LABEL_BYTE * (bytes + labels)),
        .path_seconds =
            1e-9 * (has_arcs ? (labels < all_labels ? 1.5 * climb : 1000) + UNPACKED_MOVE * steps
                             : 0.8 * sum * steps),
        .cost_seconds = 1e-9 * (labels < all_labels ? climb : sum)};
    if (pb_climb_bytes((uint32_t)tree.label, lane_bytes) > PB_MAX_CLIMB_BYTES)
        forecast->path_seconds = forecast->cost_seconds = INFINITY;
}

pb_status pb_forecast_cuts(const pb_bake_job *job, pb_forecast *forecast, pb_error *error) {
    sample taken = {.graph = {.map = job->map, .for_labels = true}};
    taken.whole = (pb_dissection){.graph = &taken.graph, .effort = PB_CUT_SAMPLE};
    pb_status status = pb_engine_run(job->engine, 0, take_sample, &taken, error);
    if (status == PB_OK)
        foretell(job, &taken, forecast);
    pb_dissection_free(&taken.whole);
    pb_arc_graph_free(&taken.graph);
    return status;
}
