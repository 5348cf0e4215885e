/* Baking a map's all-pairs path table, for <pathbake/runtime.h> to query. */
#ifndef PATHBAKE_BAKE_H
#define PATHBAKE_BAKE_H

#include <pathbake/engine.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_optimize {
    PB_OPTIMIZE_SIZE = 0,  /* packed rows: a file several times smaller */
    PB_OPTIMIZE_SPEED = 1, /* plain rows: a little quicker to bake and to read */
} pb_optimize;

typedef enum pb_table_purpose { PB_FOR_PATHS = 0, PB_FOR_COSTS = 1 } pb_table_purpose;

/* The first three after `size` are for PB_TABLE_MOVES. Setting one, but for turning checkpoints
 * off, implies that method, as do shards and shared bakes. */
typedef struct pb_bake_options {
    size_t size;
    /* Use 64-bit vector lanes even where 32 bits hold every path. The table is the same. */
    bool wide_lanes;
    pb_optimize optimize;
    /* How often finished pieces are saved to the output's path + ".checkpoint": 30 by default, 0
     * for each at once, and INFINITY to neither write nor read that file. */
    double checkpoint_seconds;
    /* PB_TABLE_AUTO, the default, chooses from the map and these options alone. A method that can't
     * take the map is refused with PB_ERR_ARGUMENT and the reason. */
    pb_table_method method;
    pb_table_purpose purpose; /* what should be quickest: whole paths, the default, or costs */
    /* The most bytes that the table may have, or 0. PB_TABLE_CUTS then keeps fewer labels. If no
     * table is so small, the result is PB_ERR_LIMIT. */
    uint64_t max_size;
} pb_bake_options;

PB_API void pb_bake_options_default(pb_bake_options *options, size_t size);

typedef struct pb_bake_report {
    size_t size;
    uint32_t nodes;
    uint32_t lane_bits; /* 32 or 64; 0 if nothing was flooded here */
    unsigned workers;   /* fewer than the engine's threads if max_memory required it */
    uint64_t runs;      /* 0 for a shard */
    uint64_t bytes;
    double prepare_seconds; /* the graph and its components */
    double seconds;         /* the order and the rows */
    double order_seconds;   /* the order's part of `seconds` */
    double write_seconds;
    uint32_t pieces;         /* that the output holds */
    uint32_t resumed_pieces; /* of those, the ones taken from a checkpoint */
    uint64_t spilled_bytes;  /* of pieces that waited on disk for want of memory */
    pb_table_method method;
    double choose_seconds; /* the part of `prepare_seconds` that chose the method */
} pb_bake_report;

/* These calls give the same bytes at any thread count, on any instruction set, under any memory
 * limit, and however often a bake was resumed. `options` and `report` may be NULL. They return
 * PB_ERR_ARGUMENT (also for a map with no open site), PB_ERR_MEMORY, PB_ERR_CANCELLED, or
 * PB_ERR_LIMIT for a map of more than 2^24 nodes or with zero-cost arcs among costs too large to
 * break their ties. Those that write a file replace it only once the new one is whole, and also
 * return PB_ERR_PATH, before any work, or PB_ERR_SYSTEM. */

/* Takes up a checkpoint of the same map and options, unless another bake is using it, and removes
 * it at the end. Pieces that don't fit the engine's max_memory wait on disk; if a single one
 * does not fit, the result is PB_ERR_MEMORY. */
PB_API pb_status pb_bake_file(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                              const char *path, pb_bake_report *report, pb_error *error);

/* Sets *bytes to the table, for pb_table_open_memory. Release it with pb_bake_free. */
PB_API pb_status pb_bake_memory(pb_engine *engine, const pb_map *map,
                                const pb_bake_options *options, void **bytes, size_t *size,
                                pb_bake_report *report, pb_error *error);

PB_API void pb_bake_free(void *bytes); /* takes NULL too */

typedef struct pb_bake_estimate {
    size_t size;
    double seconds;        /* of the whole bake on this engine, writing included */
    uint64_t memory_bytes; /* the process's peak */
    uint64_t table_bytes;
    uint64_t spilled_bytes; /* that would wait on disk for want of memory */
    uint64_t runs;
    uint32_t nodes;
    unsigned workers;
    double spent_seconds; /* on the estimate itself */
    pb_table_method method;
} pb_bake_estimate;

/* Predicts what pb_bake_file would take, to within a factor of about two. The time may be measured
 * on a sample, and then varies from call to call. */
PB_API pb_status pb_estimate_bake(pb_engine *engine, const pb_map *map,
                                  const pb_bake_options *options, pb_bake_estimate *estimate,
                                  pb_error *error);

/* As pb_bake_file, for part `index` (from 0) of `count`. A shard holds the map too. */
PB_API pb_status pb_bake_shard(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                               uint32_t index, uint32_t count, const char *path,
                               pb_bake_report *report, pb_error *error);

/* Joins all the shards of a bake, in any order, into the table that pb_bake_file would have made.
 * Returns PB_ERR_ARGUMENT, naming them, for missing, repeated or foreign shards; and
 * PB_ERR_FORMAT, PB_ERR_DAMAGED or PB_ERR_VERSION for a file that it can't read. */
PB_API pb_status pb_merge_shards(pb_engine *engine, const char *const *shards, size_t count,
                                 const char *path, pb_bake_report *report, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
