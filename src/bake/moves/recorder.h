/* Collects the runs of one piece as they end, and makes its fragment. */
#ifndef PB_BAKE_MOVES_RECORDER_H
#define PB_BAKE_MOVES_RECORDER_H

#include <stdatomic.h>

#include "bake/moves/fragment.h"
#include "bake/moves/settle.h"

typedef struct pb_logged_run {
    uint32_t source, segment;
} pb_logged_run;

/* A logged run, its words in the fragment, and the copy of those that a leader takes. */
enum { PB_BYTES_PER_LOGGED_RUN = sizeof(pb_logged_run) + (size_t)4 * PB_WORD_BYTES };

/* The memory that each piece may take. One that needs more fails with PB_ERR_MEMORY. */
typedef struct pb_piece_room {
    size_t bytes;
    atomic_bool outgrown;
} pb_piece_room;

typedef struct pb_recorder {
    const pb_root_graph *root;
    pb_piece_room *room;
    uint32_t begin, end; /* the piece's ranks; segments count their targets from `begin` */
    uint16_t *order;     /* by place in the rows: the target's rank, from `begin` */
    uint64_t *present;   /* a bit for each source that has an open run */
    uint32_t *open;      /* by source: the segment that may still grow */
    pb_logged_run *log;  /* the runs that have ended, from malloc */
    size_t logged, capacity;
} pb_recorder;

/* In the worker's scratch, but for the log. Free that afterwards, on failure too. */
pb_status pb_recorder_open(pb_worker *worker, const pb_root_graph *root, const pb_region *piece,
                           pb_piece_room *room, pb_recorder *recorder);

/* Opens a run, which any symbol fits, for each source of the graph. */
void pb_record_sources(pb_recorder *recorder, const pb_region_graph *graph);

/* A graph, and which of its nodes have one move for all of a region. */
typedef struct pb_settlement {
    const pb_region_graph *graph;
    const pb_region *region;
    const pb_verdict *verdicts;
} pb_settlement;

/* Gives the settled nodes their one segment. Calls must come in rank order. */
pb_status pb_record_settled(pb_recorder *recorder, const pb_settlement *settled);

/* Makes room in the log for so many more. */
pb_status pb_reserve_log(pb_recorder *recorder, size_t records);

/* Sets *fragment, from malloc. Of the fields before the order, only the size is filled in. */
pb_status pb_recorder_close(pb_worker *worker, pb_recorder *recorder, uint8_t **fragment);

#endif
