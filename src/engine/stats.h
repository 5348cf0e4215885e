/* What an engine counted over its runs. */
#ifndef PB_ENGINE_STATS_H
#define PB_ENGINE_STATS_H

#include <pathbake/engine.h>

typedef struct pb_engine_stats {
    size_t size;
    double run_seconds;  /* wall time inside runs */
    double busy_seconds; /* time that workers spent on tasks, summed over the workers */
    uint64_t steals;
    size_t scratch_bytes; /* held by the workers' arenas now */
} pb_engine_stats;

/* Call it between runs. */
void pb_engine_read_stats(pb_engine *engine, pb_engine_stats *stats);

#endif
