/* How a bake divides the memory that it may use. */
#ifndef PB_BAKE_MEMORY_PLAN_H
#define PB_BAKE_MEMORY_PLAN_H

#include <pathbake/engine.h>

#include "map/map.h"

typedef struct pb_memory_plan {
    bool limited;
    unsigned workers;
    uint64_t working_bytes; /* what the process usually takes, but for floods and sheets */
    size_t scratch_bytes;   /* for each worker, which decides how many lanes its floods have */
    size_t sheet_bytes;     /* past which the sheets go to disk */
    size_t join_bytes;      /* for making rows */
} pb_memory_plan;

/* Returns PB_ERR_MEMORY if the engine's limit leaves no room for one worker. */
pb_status pb_plan_memory(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                         pb_error *error);

#endif
