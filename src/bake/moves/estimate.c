/* Predicts a bake by sampling its tree of regions (as in Knuth, "Estimating the Efficiency of
 * Backtrack Programs", 1975).
 *
 * A few evenly spread ranks are probes, and each stands for its share of the map. Only the regions
 * that hold a probe are cut. Above the pieces, one narrow flood stands in for those of a region's
 * whole boundary; a probe's piece is then baked as usual, timed and measured. */
#include <math.h>
#include <stdlib.h>

#include "bake/map_sections.h"
#include "bake/moves/plan.h"
#include "bake/moves/settle.h"
#include "base/clock.h"
#include "base/cpus.h"
#include "base/error.h"
#include "engine/scratch.h"

enum { NODES_PER_PROBE = 16000, FEWEST_PROBES = 3, MOST_PROBES = 8 };

/* Measured over maps of many kinds. */
static const double full_flood_to_sample = 1.4; /* the time of 64 near targets to 16 spread ones */
static const double uneven_flood_to_sample = 0.9; /* the same, where costs vary widely */
static const double settled_that_break = 0.17;    /* of segments above the pieces */
static const double rows_not_shared = 0.85;       /* of packed rows with headings */
static const double seconds_per_word = 12e-9;     /* to join the fragments */
static const double seconds_per_byte = 1.5e-9;    /* to write the table */

typedef struct forecast {
    pb_plan *plan;
    pb_probes probes;
    pb_descent job;
    double weight; /* of the piece that is being baked */
    double serial_seconds, parallel_seconds, breaks, words;
    double flood_bytes, piece_bytes; /* of the largest of each */
} forecast;

/* How many regions like this one it stands for. */
static double weight_of(const forecast *f, const pb_region *region) {
    return (double)pb_probes_within(&f->probes, region) * f->plan->job.map->nodes /
           f->probes.count / (region->end - region->begin);
}

static pb_status measure_fragment(pb_worker *worker, uint32_t piece, uint8_t *fragment,
                                  void *context) {
    (void)worker;
    forecast *f = context;
    size_t head = pb_head_bytes(&f->plan->pieces, piece),
           words = ((size_t)pb_get64(fragment + PB_JOURNAL_SIZE) - head) / PB_WORD_BYTES, later = 0;
    for (size_t at = 0; at < words; at++) {
        uint32_t code = pb_get_word(fragment + head, at) >> PB_SYMBOL_BITS;
        later += code == PB_SAME_SOURCE;
        at += code == PB_SAME_SOURCE ? 1 : code == PB_FAR_SOURCE ? 2 : 0;
    }
    f->words += f->weight * (double)words;
    f->breaks += f->weight * ((double)later + settled_that_break * (double)(words - 2 * later));
    f->piece_bytes = fmax(f->piece_bytes, (double)later * PB_BYTES_PER_LOGGED_RUN);
    free(fragment);
    return PB_OK;
}

/* Points *graph at `small`, if the bake would. */
static pb_status shrink_roughly(pb_worker *worker, forecast *f, const pb_region *region,
                                const pb_region_graph **graph, pb_region_graph *small) {
    if (!pb_worth_shrinking(*graph, region))
        return PB_OK;
    double start = pb_now(), weight = weight_of(f, region);
    pb_verdict *verdicts;
    uint32_t boundary;
    pb_status status =
        pb_judge_region_roughly(worker, &f->job.flooder, *graph, region, &verdicts, &boundary);
    if (status != PB_OK || !verdicts)
        return status;
    double judged = pb_now(), lanes = f->job.flooder.kernels->max_lanes;
    status = pb_contract(worker, f->job.flooder.root, *graph, region, verdicts, small);
    double factor =
        pb_has_even_costs(f->job.flooder.root) ? full_flood_to_sample : uneven_flood_to_sample;
    double floods = fmax(1, factor * boundary / lanes);
    f->flood_bytes =
        fmax(f->flood_bytes, fmin(lanes, pb_whole_steps(boundary)) * (*graph)->lanes.nodes *
                                 f->job.flooder.kernels->cost_bytes);
    f->parallel_seconds += weight * ((judged - start) * floods + pb_now() - judged);
    double settled = weight * ((*graph)->lanes.nodes - small->lanes.nodes);
    f->words += settled;
    f->breaks += settled * settled_that_break;
    *graph = small;
    return status;
}

static pb_status try_piece(pb_worker *worker, forecast *f, const pb_region *region,
                           const pb_region_graph *graph) {
    f->weight = weight_of(f, region);
    for (;;) {
        double start = pb_now();
        pb_status status = pb_descend_from(worker, &f->job, region, graph);
        if (!atomic_exchange(&f->plan->room.outgrown, false)) {
            f->parallel_seconds += f->weight * (pb_now() - start);
            return status;
        }
        pb_error error;
        status = pb_plan_widen(f->plan, NULL, &error);
        if (status != PB_OK)
            return pb_worker_fail(worker, status, error.message);
        f->job.flooder.scratch_bytes = f->plan->memory.scratch_bytes;
    }
}

static pb_status probe(pb_worker *worker, forecast *f, const pb_region *region,
                       const pb_region_graph *graph) {
    if (!pb_probes_within(&f->probes, region))
        return PB_OK;
    if (pb_is_piece(&f->plan->pieces, region))
        return try_piece(worker, f, region, graph);
    size_t mark = pb_scratch_mark(worker);
    pb_region_graph small;
    pb_status status = shrink_roughly(worker, f, region, &graph, &small);
    for (unsigned half = 0; half < 2 && status == PB_OK; half++)
        status = probe(worker, f, &region->halves[half], graph);
    pb_scratch_rewind(worker, mark);
    return status;
}

/* Adds up the nodes that cuts have passed over, and those that the cuts not made would. */
static void count_cuts(const pb_region *region, double *made, double *spared) {
    double nodes = region->end - region->begin;
    for (double size = nodes; !region->halves && size > PB_LEAF_NODES; size /= 2)
        *spared += nodes;
    *made += region->halves ? nodes : 0;
    for (unsigned half = 0; region->halves && half < 2; half++)
        count_cuts(&region->halves[half], made, spared);
}

static pb_status sample(pb_worker *worker, void *context) {
    forecast *f = context;
    pb_plan *plan = f->plan;
    double start = pb_now(), made = 1, spared = 0;
    pb_status status = pb_plan_find_order(worker, plan, &f->probes);
    if (status != PB_OK)
        return status;
    count_cuts(&plan->order.root, &made, &spared);
    f->parallel_seconds = (pb_now() - start) * (made + spared) / made;

    start = pb_now();
    pb_root_graph root;
    f->job = (pb_descent){.pieces = &plan->pieces,
                          .room = &plan->room,
                          .wanted = PB_TAKE(worker, bool, plan->pieces.count),
                          .finish = measure_fragment,
                          .context = f};
    if (!f->job.wanted)
        return PB_ERR_MEMORY;
    for (uint32_t piece = 0; piece < plan->pieces.count; piece++)
        f->job.wanted[piece] = true;
    status = pb_plan_flooder(worker, plan, &root, &f->job.flooder);
    f->serial_seconds = plan->job.report.prepare_seconds + 2 * (pb_now() - start);
    pb_begin_stage(worker, "estimating", (uint64_t)f->probes.count * f->probes.piece_nodes);
    return status == PB_OK ? probe(worker, f, &plan->order.root, &root.graph) : status;
}

static double table_bytes(const pb_plan *plan, double runs) {
    const pb_map *map = plan->job.map;
    bool plain = plan->coding.coding == PB_CODING_RUNS;
    double rows = runs * plan->coding.run_bits / 8 * (plan->coding.headed ? rows_not_shared : 1);
    double index = (plain ? 8 : 4) + (map->nodes > UINT16_MAX ? 4 : 2);
    return rows + map->nodes * index + (double)pb_map_table_bytes(&plan->job);
}

static pb_bake_estimate conclude(const forecast *f) {
    const pb_plan *plan = f->plan;
    double nodes = plan->job.map->nodes, runs = fmin(nodes + f->breaks, nodes * nodes),
           bytes = table_bytes(plan, runs), fragments = f->words * PB_WORD_BYTES;
    double cores = fmin(plan->memory.workers, pb_usable_cpus()),
           busy = fmax(1, fmin(cores, nodes / f->probes.piece_nodes));
    double held = fmin(fragments, (double)plan->memory.fragment_bytes),
           spilled = held < fragments ? fragments : 0;
    double flood = fmin(f->flood_bytes, (double)plan->memory.scratch_bytes);
    double memory =
        (double)plan->memory.working_bytes + plan->memory.workers * (flood + f->piece_bytes) + held;
    return (pb_bake_estimate){
        .size = sizeof(pb_bake_estimate),
        .seconds = f->serial_seconds + (f->parallel_seconds + f->words * seconds_per_word) / busy +
                   (bytes + spilled) * seconds_per_byte,
        .memory_bytes = (uint64_t)fmin(memory, (double)plan->memory.most_bytes),
        .table_bytes = (uint64_t)bytes,
        .spilled_bytes = (uint64_t)spilled,
        .runs = (uint64_t)runs,
        .nodes = plan->job.map->nodes,
        .workers = plan->memory.workers};
}

pb_status pb_plan_estimate(pb_plan *plan, pb_bake_estimate *estimate, pb_error *error) {
    const pb_map *map = plan->job.map;
    uint32_t probes = map->nodes / NODES_PER_PROBE;
    probes = probes < FEWEST_PROBES ? FEWEST_PROBES : probes > MOST_PROBES ? MOST_PROBES : probes;
    forecast f = {plan, {probes, map->nodes, pb_piece_limit(map->nodes)}, .weight = 0};
    /* On one worker, so that times are one core's. */
    pb_status status = pb_engine_run(plan->job.engine, 1, sample, &f, error);
    if (status == PB_OK)
        *estimate = conclude(&f);
    return status;
}
