/* The steps that whole bakes, shards, merges and shared bakes have in common. */
#ifndef PB_BAKE_MOVES_PLAN_H
#define PB_BAKE_MOVES_PLAN_H

#include "bake/moves/descend.h"
#include "bake/moves/sections.h"

typedef struct pb_plan {
    pb_bake_job job;
    pb_row_coding coding;
    pb_memory_plan memory;
    pb_piece_room room;
    pb_order order;
    pb_pieces pieces;
    uint64_t fingerprint;
} pb_plan;

/* Checks the map and the options, and finds the components. Close the plan afterwards, on failure
 * too. */
pb_status pb_plan_open(pb_plan *plan, pb_engine *engine, const pb_map *map,
                       const pb_bake_options *options, pb_error *error);

/* The same for a plan that is all zero but for its job, which is open. */
pb_status pb_plan_start(pb_plan *plan, pb_error *error);

/* Runs a task on the plan's workers, and counts its time. */
pb_status pb_plan_run(pb_plan *plan, pb_task_fn step, void *context, pb_error *error);

/* Divides the memory again, with more for each piece. `store` may be NULL. */
pb_status pb_plan_widen(pb_plan *plan, pb_fragment_store *store, pb_error *error);

/* As pb_plan_run, for a step that bakes pieces and can go on where it stopped: it is run again,
 * with more room for them, whenever one outgrows the plan's. `store` may be NULL. */
pb_status pb_plan_run_pieces(pb_plan *plan, pb_fragment_store *store, pb_task_fn step,
                             void *context, pb_error *error);

/* Finds the order and the pieces, within a run. `probes` may be NULL. */
pb_status pb_plan_find_order(pb_worker *worker, pb_plan *plan, const pb_probes *probes);

/* Finds the order, the pieces and the fingerprint. */
pb_status pb_plan_order(pb_plan *plan, pb_error *error);

/* Opens a store for the plan's fragments. `output` is NULL for a bake to memory. */
pb_status pb_plan_open_store(const pb_plan *plan, const char *output, pb_fragment_store *store,
                             pb_error *error);

/* Makes the root graph in the worker's scratch, and a flooder for it. */
pb_status pb_plan_flooder(pb_worker *worker, pb_plan *plan, pb_root_graph *root,
                          pb_flooder *flooder);

/* Bakes those of the pieces from `first` to `end` that the store lacks. */
pb_status pb_plan_bake(pb_plan *plan, uint32_t first, uint32_t end, pb_fragment_store *store,
                       pb_error *error);

/* Writes the table of a full store; or if `store` is NULL, one that has the map and the order but
 * no rows. */
pb_status pb_plan_write(pb_plan *plan, pb_fragment_store *store, pb_table_writer *writer,
                        pb_error *error);

/* Ends a job that had this status: commits its file or discards it, closes the store and the plan,
 * and on success fills in the caller's report. */
pb_status pb_plan_conclude(pb_plan *plan, pb_fragment_store *store, pb_output *file,
                           pb_status status, pb_bake_report *report, pb_error *error);

/* Predicts the bake of a plan that has been started, from a sample. */
pb_status pb_plan_estimate(pb_plan *plan, pb_bake_estimate *estimate, pb_error *error);

void pb_plan_close(pb_plan *plan);

#endif
