/* Collects the stretches of rows that one task works out.
 *
 * A stretch is a first rank << 8 | the moves that are shortest to every target from there to the
 * next stretch. A row is its source's stretches in rank order, folded greedily: a run grows while
 * some move stays shortest for all of it.
 *
 * A task can't know the run that comes in from the ranks before its own. So it keeps each source's
 * stretches apart until two in a row share no move. Any run must end there, whatever came before,
 * and from there on the task folds. The rows are thus the same however the work is split. */
#ifndef PB_BAKE_RECORDER_H
#define PB_BAKE_RECORDER_H

#include <stdatomic.h>

#include "bake/settle.h"

typedef uint32_t pb_stretch;

enum { PB_ANY_MOVE = 0xff };

/* Grows the open run over the next stretch if they share a move. Otherwise the run has ended: that
 * stretch opens the next, and the result is true. */
static inline bool pb_fold_stretch(pb_stretch *open, pb_stretch next) {
    pb_stretch grown = *open & (next | ~(pb_stretch)PB_ANY_MOVE);
    bool ends = (grown & PB_ANY_MOVE) == 0;
    *open = ends ? next : grown;
    return ends;
}

/* Stretches by source. A region's sheets are listed in rank order, and come before its halves'. */
struct pb_sheet {
    pb_sheet *next;
    uint32_t count;
    uint32_t *sources; /* rising */
    uint32_t *first;   /* by place in `sources`, and one more */
    pb_stretch *stretches;
};

void pb_sheets_free(pb_sheet *sheets);

/* What all the sheets of a bake may take. */
typedef struct pb_sheet_budget {
    size_t limit;
    atomic_size_t used;
} pb_sheet_budget;

typedef struct pb_record {
    uint32_t source;
    pb_stretch stretch;
} pb_record;

typedef struct pb_recorder {
    pb_worker *worker;
    pb_sheet_budget *budget;
    pb_sheet **next_sheet;
    uint32_t *sources; /* those that this task may record, rising */
    uint32_t source_count;
    pb_stretch *open; /* by source: the stretch that may still grow */
    uint8_t *folding; /* by source */
    uint32_t *tally;  /* by source; 0 except while a sheet is made */
    pb_record *log;   /* finished stretches that are on no sheet yet */
    size_t logged, capacity;
} pb_recorder;

/* Starts recording for the sources of `graph` and the targets of `region`, in the worker's
 * scratch. The sheets go to the region. */
pb_status pb_recorder_open(pb_worker *worker, const pb_root_graph *root,
                           const pb_region_graph *graph, pb_region *region, pb_sheet_budget *budget,
                           pb_recorder *recorder);

/* Calls must come in rank order. Records the settled nodes' moves, from `rank` on. */
pb_status pb_record_settled(pb_recorder *recorder, const pb_region_graph *graph,
                            const pb_verdict *verdicts, uint32_t rank);

/* Records one flood's lanes for `count` sources, at most PB_SWEEP_NODES. Lane 0 is `rank`. */
pb_status pb_record_lanes(pb_recorder *recorder, const uint32_t *sources, uint32_t count,
                          const pb_lane_moves *moves, const uint64_t *changes, uint32_t rank);

pb_status pb_recorder_close(pb_recorder *recorder);

#endif
