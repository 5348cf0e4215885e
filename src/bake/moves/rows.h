/* Codes a block of rows as the table holds them. */
#ifndef PB_BAKE_MOVES_ROWS_H
#define PB_BAKE_MOVES_ROWS_H

#include "bake/moves/join.h"

typedef struct pb_row_coding {
    unsigned coding, move_bits, run_bits;
    bool headed; /* its symbols include the heading */
} pb_row_coding;

/* `packed` chooses the small coding over the plain one. */
pb_row_coding pb_choose_coding(const pb_map *map, bool packed);

typedef struct pb_row_maker {
    pb_row_coding coding;
    const pb_pieces *pieces;
    const pb_root_graph *root; /* NULL on a grid without links, where a symbol is its move */
    uint64_t *places;          /* by rank: where its row is; within its block until pb_place_rows */
} pb_row_maker;

typedef struct pb_row_block {
    uint8_t *bytes; /* from malloc */
    size_t size;
    uint64_t runs;
} pb_row_block;

/* Makes the rows from `begin` to `end`, a block, from a slice of each fragment. Several workers may
 * call it at once. */
pb_status pb_make_rows(pb_worker *worker, const pb_row_maker *maker, uint32_t begin, uint32_t end,
                       const pb_slice *slices, pb_row_block *block);

/* Moves the places of the rows from `begin` to `end` on by so many bytes. */
void pb_place_rows(const pb_row_maker *maker, uint32_t begin, uint32_t end, uint64_t offset);

#endif
