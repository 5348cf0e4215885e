/* What an open table of first moves keeps beside its map. */
#ifndef PB_RUNTIME_MOVES_VIEW_H
#define PB_RUNTIME_MOVES_VIEW_H

#include "kernels/steps.h"
#include "runtime/container.h"
#include "runtime/format.h"
#include "runtime/moves/row_search.h"

#define PB_MOVES_TAGS "RUNS ROWS RANK"

enum { PB_ROW_LENGTH_BITS = 24 }; /* of an item of ROWS; the rest is where the row starts */
enum { PB_MAX_PACKED_BITS = 56 }; /* of a run, so that one load fetches it */

/* The tables that have a walk of their own. All are of grids of one terrain without links. */
typedef enum pb_walk_kind {
    PB_WALK_ANY,
    PB_WALK_PLAIN,
    PB_WALK_HEADED,
    PB_WALK_GROUPS, /* the same tables as the last, where the CPU has AVX2 */
} pb_walk_kind;

typedef struct pb_moves_view {
    pb_section runs, rows, ranks;
    unsigned move_bits;
    unsigned packed_bits;            /* of a run, if the rows are packed */
    pb_weight prices[PB_DIRECTIONS]; /* of each step, if the grid has one terrain */
    pb_walk_kind walk;
    pb_group_layout group;
} pb_moves_view;

#endif
