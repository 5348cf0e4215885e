/* Writes a table of first moves from the pieces of a bake. */
#ifndef PB_BAKE_MOVES_SECTIONS_H
#define PB_BAKE_MOVES_SECTIONS_H

#include "bake/job.h"
#include "bake/moves/fragment_store.h"
#include "bake/moves/memory_plan.h"
#include "bake/moves/rows.h"

typedef struct pb_row_source {
    const pb_bake_job *job;
    const pb_order *order;
    const pb_row_maker *rows;
    const pb_fragment_store *store; /* NULL for a table without rows */
    const pb_memory_plan *memory;
} pb_row_source;

/* Writes the whole table, and adds its runs to *runs. */
pb_status pb_write_moves_table(pb_worker *worker, pb_table_writer *writer,
                               const pb_row_source *source, uint64_t *runs);

/* Fills the RUNS section, which has been begun. */
pb_status pb_write_rows(pb_worker *worker, pb_table_writer *writer, const pb_row_source *source,
                        uint64_t *runs);

/* The memory that the largest block of a full store's rows takes to make. */
uint64_t pb_least_join_bytes(const pb_fragment_store *store);

#endif
