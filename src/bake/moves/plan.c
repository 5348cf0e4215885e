/* Takes a bake through its steps, each a run of the engine. */
#include "bake/moves/plan.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/pages.h"
#include "engine/scratch.h"

/* Raise it with any change to what a piece's fragment holds, so that old and new are never mixed.
 */
enum { METHOD_VERSION = 1 };

pb_status pb_plan_start(pb_plan *plan, pb_error *error) {
    const pb_map *map = plan->job.map;
    if (plan->job.options.method > PB_TABLE_MOVES)
        return pb_fail(
            error, PB_ERR_ARGUMENT,
            "only the method moves is baked in pieces, which shards and several machines "
            "need; not %s",
            pb_table_method_name(plan->job.options.method));
    if (map->nodes > PB_MAX_LANE_NODES || map->arc_count > PB_MAX_LANE_NODES * PB_MAX_DEGREE)
        return pb_fail(
            error, PB_ERR_LIMIT,
            "the map is too large for first moves: it has %u nodes and %u arcs or links, and "
            "the limits are %u and %u",
            map->nodes, map->arc_count, PB_MAX_LANE_NODES, PB_MAX_LANE_NODES * PB_MAX_DEGREE);
    pb_status status = pb_plan_memory(plan->job.engine, map, &plan->memory, error);
    plan->coding = pb_choose_coding(map, plan->job.options.optimize == PB_OPTIMIZE_SIZE);
    plan->room.bytes = plan->memory.piece_bytes;
    plan->job.report.method = PB_TABLE_MOVES;
    plan->job.report.workers = plan->memory.workers;
    return status;
}

pb_status pb_plan_open(pb_plan *plan, pb_engine *engine, const pb_map *map,
                       const pb_bake_options *options, pb_error *error) {
    *plan = (pb_plan){0};
    pb_status status = pb_bake_job_open(&plan->job, engine, map, options, error);
    return status == PB_OK ? pb_plan_start(plan, error) : status;
}

/* Under a limit, one step's scratch must not linger through the next. */
pb_status pb_plan_run(pb_plan *plan, pb_task_fn step, void *context, pb_error *error) {
    double start = pb_now();
    pb_status status = pb_engine_run(plan->job.engine, plan->memory.workers, step, context, error);
    if (pb_engine_max_memory(plan->job.engine)) {
        pb_engine_trim(plan->job.engine);
        pb_pages_trim_heap();
    }
    plan->job.report.seconds += pb_now() - start;
    return status;
}

pb_status pb_plan_widen(pb_plan *plan, pb_fragment_store *store, pb_error *error) {
    pb_status status = pb_widen_pieces(plan->job.engine, plan->job.map, &plan->memory, error);
    plan->room.bytes = plan->memory.piece_bytes;
    plan->job.report.workers = plan->memory.workers;
    if (status == PB_OK && store)
        status = pb_store_set_limit(store, plan->memory.fragment_bytes, error);
    pb_pages_trim_heap();
    return status;
}

pb_status pb_plan_run_pieces(pb_plan *plan, pb_fragment_store *store, pb_task_fn step,
                             void *context, pb_error *error) {
    for (;;) {
        pb_error cause;
        pb_status status = pb_plan_run(plan, step, context, &cause);
        if (!atomic_exchange(&plan->room.outgrown, false) || status != PB_ERR_MEMORY)
            return status == PB_OK ? PB_OK : pb_fail(error, status, "%s", cause.message);
        status = pb_plan_widen(plan, store, error);
        if (status != PB_OK)
            return status;
    }
}

static uint64_t hash_on(uint64_t hash, const void *items, size_t count, size_t item_size) {
    return XXH3_64bits_withSeed(items, items ? count * item_size : 0, hash);
}

/* Shards and checkpoints hold this hash, and those of square cells have no price for a step down.
 */
static uint64_t hash_terrains(uint64_t hash, const pb_map *map) {
    size_t size = pb_cells_are_square(&map->rules) ? offsetof(pb_terrain, price[PB_STEP_DOWN])
                                                   : sizeof(pb_terrain);
    XXH3_state_t state = {0};
    XXH3_64bits_reset_withSeed(&state, hash);
    for (size_t terrain = 0; map->terrains && terrain <= map->terrain_count; terrain++)
        XXH3_64bits_update(&state, &map->terrains[terrain], size);
    return XXH3_64bits_digest(&state);
}

static uint64_t fingerprint_of(const pb_plan *plan) {
    const pb_map *map = plan->job.map;
    size_t sites = map->layout.sites;
    const uint32_t facts[] = {METHOD_VERSION,    plan->job.options.optimize, map->layout.sites,
                              map->layout.width, map->rules.moves,           map->rules.step_cost};
    uint64_t hash = hash_on(0, facts, 1, sizeof facts);
    hash = hash_on(hash, map->directions, sites, 1);
    hash = hash_terrains(hash, map);
    hash = hash_on(hash, map->terrain8, sites, 1);
    hash = hash_on(hash, map->terrain32, sites, sizeof *map->terrain32);
    hash = hash_on(hash, map->first_arc, sites + 1, sizeof *map->first_arc);
    hash = hash_on(hash, map->arc_head, map->arc_count, sizeof *map->arc_head);
    hash = hash_on(hash, map->arc_weight, map->arc_count, sizeof *map->arc_weight);
    hash = hash_on(hash, plan->order.site_of_rank, map->nodes, sizeof(pb_site));
    return hash_on(hash, plan->pieces.begins, plan->pieces.count, sizeof(uint32_t));
}

static bool scans_leaves(const pb_plan *plan) {
    return plan->job.options.optimize == PB_OPTIMIZE_SIZE && pb_has_small_cells(plan->job.map);
}

pb_status pb_plan_find_order(pb_worker *worker, pb_plan *plan, const pb_probes *probes) {
    pb_order_options options = {!scans_leaves(plan), probes};
    pb_status status =
        pb_order_find(worker, plan->job.map, &plan->job.components, &options, &plan->order);
    return status == PB_OK ? pb_list_pieces(&plan->order.root, &plan->pieces) : status;
}

static pb_status find_order(pb_worker *worker, void *context) {
    return pb_plan_find_order(worker, context, NULL);
}

pb_status pb_plan_order(pb_plan *plan, pb_error *error) {
    pb_status status = pb_plan_run(plan, find_order, plan, error);
    plan->job.report.order_seconds = plan->job.report.seconds;
    if (status == PB_OK)
        plan->fingerprint = fingerprint_of(plan);
    return status;
}

pb_status pb_plan_open_store(const pb_plan *plan, const char *output, pb_fragment_store *store,
                             pb_error *error) {
    pb_store_options options = {&plan->pieces, plan->fingerprint, output,
                                plan->job.options.checkpoint_seconds, plan->memory.fragment_bytes};
    return pb_store_open(store, &options, error);
}

pb_status pb_plan_flooder(pb_worker *worker, pb_plan *plan, pb_root_graph *root,
                          pb_flooder *flooder) {
    pb_status status =
        pb_root_graph_make(worker, plan->job.map, &plan->job.components, &plan->order, root);
    if (status == PB_OK && scans_leaves(plan))
        status = pb_add_cells(worker, plan->job.map, &plan->order, root);
    root->headed = plan->coding.headed;
    root->wide |= plan->job.options.wide_lanes;
    plan->job.report.lane_bits = root->wide ? 64 : 32;
    *flooder = (pb_flooder){root,
                            pb_lane_kernels_for(pb_worker_isa(worker), root->wide),
                            plan->memory.workers,
                            plan->memory.scratch_bytes,
                            worker,
                            pb_scratch_mark(worker)};
    return status;
}

typedef struct step {
    pb_plan *plan;
    pb_fragment_store *store;
    uint32_t first, end;
    pb_table_writer *writer;
} step;

static pb_status store_fragment(pb_worker *worker, uint32_t piece, uint8_t *fragment,
                                void *context) {
    pb_error error;
    pb_status status = pb_store_add(context, piece, fragment, &error);
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

static pb_status bake_pieces(pb_worker *worker, void *context) {
    const step *s = context;
    const pb_pieces *pieces = &s->plan->pieces;
    pb_descent job = {.pieces = pieces,
                      .room = &s->plan->room,
                      .wanted = PB_TAKE_ZEROED(worker, bool, pieces->count),
                      .finish = store_fragment,
                      .context = s->store};
    if (!job.wanted)
        return PB_ERR_MEMORY;
    uint32_t targets = 0;
    for (uint32_t piece = s->first; piece < s->end; piece++) {
        job.wanted[piece] = !s->store->fragments[piece].bytes;
        targets += job.wanted[piece] * pb_piece_nodes(pieces, piece);
    }
    if (!targets)
        return PB_OK;
    pb_root_graph root;
    pb_status status = pb_plan_flooder(worker, s->plan, &root, &job.flooder);
    pb_begin_stage(worker, "baking", targets);
    return status == PB_OK ? pb_descend_from(worker, &job, &s->plan->order.root, &root.graph)
                           : status;
}

pb_status pb_plan_bake(pb_plan *plan, uint32_t first, uint32_t end, pb_fragment_store *store,
                       pb_error *error) {
    for (uint32_t piece = first; piece < end; piece++)
        plan->job.report.resumed_pieces += store->fragments[piece].bytes != NULL;
    plan->job.report.pieces = end - first;
    return pb_plan_run_pieces(plan, store, bake_pieces, &(step){plan, store, first, end, NULL},
                              error);
}

static pb_status write_table(pb_worker *worker, void *context) {
    const step *s = context;
    pb_plan *plan = s->plan;
    pb_root_graph root;
    bool has_arcs = s->store && plan->job.map->first_arc;
    pb_row_maker rows = {plan->coding, &plan->pieces, has_arcs ? &root : NULL,
                         PB_TAKE_ZEROED(worker, uint64_t, plan->job.map->nodes)};
    pb_status status = rows.places ? PB_OK : PB_ERR_MEMORY;
    if (status == PB_OK && has_arcs)
        status =
            pb_root_graph_make(worker, plan->job.map, &plan->job.components, &plan->order, &root);
    pb_row_source source = {&plan->job, &plan->order, &rows, s->store, &plan->memory};
    return status == PB_OK
               ? pb_write_moves_table(worker, s->writer, &source, &plan->job.report.runs)
               : status;
}

static pb_status make_room_for_rows(pb_plan *plan, pb_fragment_store *store, pb_error *error) {
    if (!plan->memory.limited)
        return pb_store_settle(store, error);
    uint64_t needed = pb_least_join_bytes(store);
    pb_status status = PB_OK;
    while (status == PB_OK && needed > (uint64_t)plan->memory.scratch_bytes + plan->room.bytes)
        status = pb_plan_widen(plan, store, error);
    if (status == PB_OK)
        status = pb_store_settle(store, error);
    pb_pages_trim_heap();
    return status;
}

pb_status pb_plan_write(pb_plan *plan, pb_fragment_store *store, pb_table_writer *writer,
                        pb_error *error) {
    pb_status status = store ? make_room_for_rows(plan, store, error) : PB_OK;
    if (status == PB_OK)
        status = pb_plan_run(plan, write_table, &(step){plan, store, .writer = writer}, error);
    plan->job.report.seconds -= writer->seconds;
    plan->job.report.write_seconds += writer->seconds;
    plan->job.report.bytes = writer->size;
    return status;
}

pb_status pb_plan_conclude(pb_plan *plan, pb_fragment_store *store, pb_output *file,
                           pb_status status, pb_bake_report *report, pb_error *error) {
    plan->job.report.spilled_bytes = store->spilled ? store->journal.end : 0;
    /* First, since the checkpoint may need the room of a file that is discarded. */
    status = pb_bake_job_commit(&plan->job, file, status, report, error);
    pb_store_close(store, status == PB_OK);
    pb_plan_close(plan);
    return status;
}

void pb_plan_close(pb_plan *plan) {
    free(plan->pieces.begins);
    pb_order_free(&plan->order);
    pb_bake_job_close(&plan->job);
}
