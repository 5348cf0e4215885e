/* How a bake divides the memory that it may use. */
#ifndef PB_BAKE_MOVES_MEMORY_PLAN_H
#define PB_BAKE_MOVES_MEMORY_PLAN_H

#include <pathbake/engine.h>

#include "map/map.h"

typedef struct pb_memory_plan {
    bool limited;
    unsigned workers;
    uint64_t working_bytes; /* what the process usually takes, but for floods and fragments */
    uint64_t most_bytes;    /* the limit, raised if need be to leave room for the program */
    size_t scratch_bytes;   /* for each worker, which decides how many lanes its floods have */
    size_t piece_bytes;     /* for each worker: the runs of the piece that it is baking */
    size_t fragment_bytes;  /* past which the fragments go to disk */
    size_t join_bytes;      /* for making rows */
} pb_memory_plan;

/* Returns PB_ERR_MEMORY if the engine's limit leaves no room for one worker. */
pb_status pb_plan_memory(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                         pb_error *error);

/* Gives pieces up to twice the room, at the cost of workers, lanes and fragments. Only maps without
 * short boundaries need it. Returns PB_ERR_MEMORY if they have all that the limit allows. */
pb_status pb_widen_pieces(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                          pb_error *error);

#endif
