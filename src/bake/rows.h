/* Joins the sheets into the table's rows. */
#ifndef PB_BAKE_ROWS_H
#define PB_BAKE_ROWS_H

#include "bake/recorder.h"

typedef struct pb_row_maker {
    const pb_root_graph *root;
    const pb_sheet **sheets; /* all of them, in rank order */
    size_t sheet_count;
    unsigned move_bits, run_bytes;
    uint64_t *row_ends; /* by rank: where its runs end; within its block, until that is placed */
} pb_row_maker;

/* The rows of a range of ranks, end to end, as the file holds them. */
typedef struct pb_row_block {
    uint8_t *bytes; /* from malloc */
    size_t size;
} pb_row_block;

/* In the worker's scratch. */
pb_status pb_row_maker_open(pb_worker *worker, const pb_root_graph *root, const pb_region *region,
                            pb_row_maker *maker);

/* Several workers may call it at once, for different ranks. */
pb_status pb_make_rows(pb_worker *worker, const pb_row_maker *maker, uint32_t begin, uint32_t end,
                       pb_row_block *block);

#endif
