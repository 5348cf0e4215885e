/* Baking a map's all-pairs path table, for <pathbake/runtime.h> to query. */
#ifndef PATHBAKE_BAKE_H
#define PATHBAKE_BAKE_H

#include <pathbake/engine.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_bake_options {
    size_t size;
    /* Use 64-bit vector lanes even where 32 bits hold every path. The table is the same. */
    bool wide_lanes;
} pb_bake_options;

PB_API void pb_bake_options_default(pb_bake_options *options, size_t size);

typedef struct pb_bake_report {
    size_t size;
    uint32_t nodes;
    uint32_t lane_bits; /* 32 or 64 */
    unsigned workers;   /* fewer than the engine's threads if max_memory required it */
    uint64_t runs;
    uint64_t bytes;
    double prepare_seconds; /* the graph and its components */
    double seconds;         /* the order and the rows */
    double order_seconds;   /* the order's part of `seconds` */
    double write_seconds;
} pb_bake_report;

/* Both calls give the same bytes at any thread count and on any instruction set. `options` and
 * `report` may be NULL. They return PB_ERR_MEMORY, PB_ERR_CANCELLED, or PB_ERR_LIMIT for a map of
 * more than 2^24 nodes or with zero-cost arcs among costs too large to break their ties. */

/* Replaces the file only once the new table is whole. Also returns PB_ERR_PATH, before any work,
 * or PB_ERR_SYSTEM. */
PB_API pb_status pb_bake_file(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                              const char *path, pb_bake_report *report, pb_error *error);

/* Sets *bytes to the table, for pb_table_open_memory. Release it with pb_bake_free. */
PB_API pb_status pb_bake_memory(pb_engine *engine, const pb_map *map,
                                const pb_bake_options *options, void **bytes, size_t *size,
                                pb_bake_report *report, pb_error *error);

PB_API void pb_bake_free(void *bytes); /* takes NULL too */

#ifdef __cplusplus
}
#endif
#endif
