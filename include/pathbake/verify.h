/* Checking a baked table's moves against a plain Dijkstra on the map that it holds. */
#ifndef PATHBAKE_VERIFY_H
#define PATHBAKE_VERIFY_H

#include <pathbake/engine.h>
#include <pathbake/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_VERIFY_ALL UINT64_MAX

typedef struct pb_verify_options {
    size_t size;
    uint64_t samples; /* distinct goals to check: 64 by default, at least 1, or PB_VERIFY_ALL */
    uint64_t seed;    /* picks the goals */
} pb_verify_options;

PB_API void pb_verify_options_default(pb_verify_options *options, size_t size);

typedef struct pb_verify_report {
    size_t size;
    uint64_t goals;
    uint64_t pairs; /* that were checked */
    uint64_t wrong; /* pairs whose reach, next move, cost or path is wrong */
    /* The wrong pair with the lowest goal, and then the lowest source; PB_NO_SITE twice if none. */
    pb_query first_wrong;
    double prepare_seconds;
    double seconds;
} pb_verify_report;

/* For each sampled goal, checks that every open site is told rightly whether it reaches the goal,
 * and that its next moves lead there by a shortest path. On a table of labels it checks costs
 * and some whole paths too; and unless every goal is sampled, from at most 4,096 sites for each.
 * Checksums are checked by opening the
 * table, not here. `options` may be NULL. A wrong move is counted, and is no failure. Returns
 * PB_ERR_ARGUMENT, PB_ERR_DAMAGED if the table's map contradicts itself, PB_ERR_MEMORY or
 * PB_ERR_CANCELLED. */
PB_API pb_status pb_table_verify(pb_engine *engine, const pb_table *table,
                                 const pb_verify_options *options, pb_verify_report *report,
                                 pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
