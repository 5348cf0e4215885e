/* Collects the runs of one piece as they end, and makes its sheet. */
#ifndef PB_BAKE_MOVES_RECORDER_H
#define PB_BAKE_MOVES_RECORDER_H

#include <stdatomic.h>

#include "bake/moves/settle.h"
#include "bake/moves/sheet.h"

typedef struct pb_record {
    uint32_t source, stretch;
} pb_record;

/* A record, its words in the sheet, and the copy of those that a leader takes. */
enum { PB_BYTES_PER_RECORD = sizeof(pb_record) + (size_t)4 * PB_WORD_BYTES };

/* The memory that each piece may take. One that needs more fails with PB_ERR_MEMORY. */
typedef struct pb_piece_room {
    size_t bytes;
    atomic_bool outgrown;
} pb_piece_room;

typedef struct pb_recorder {
    const pb_root_graph *root;
    pb_piece_room *room;
    uint32_t begin, end; /* the piece's ranks; stretches count their targets from `begin` */
    uint16_t *order;     /* by place in the rows: the target's rank, from `begin` */
    uint64_t *present;   /* a bit for each source that has an open run */
    uint32_t *open;      /* by source: the stretch that may still grow */
    pb_record *log;      /* the runs that have ended, from malloc */
    size_t logged, capacity;
} pb_recorder;

/* In the worker's scratch, but for the log. Free that afterwards, on failure too. */
pb_status pb_recorder_open(pb_worker *worker, const pb_root_graph *root, const pb_region *piece,
                           pb_piece_room *room, pb_recorder *recorder);

/* Opens a run, which any symbol fits, for each source of the graph. */
void pb_record_sources(pb_recorder *recorder, const pb_region_graph *graph);

/* The nodes of a graph that a region has settled. */
typedef struct pb_settlement {
    const pb_region_graph *graph;
    const pb_region *region;
    const pb_verdict *verdicts;
} pb_settlement;

/* Gives the settled nodes their one stretch. Calls must come in rank order. */
pb_status pb_record_settled(pb_recorder *recorder, const pb_settlement *settled);

/* Makes room in the log for so many more. */
pb_status pb_reserve_records(pb_recorder *recorder, size_t records);

/* Sets *sheet, from malloc. Of the fields before the order, only the size is filled in. */
pb_status pb_recorder_close(pb_worker *worker, pb_recorder *recorder, uint8_t **sheet);

#endif
