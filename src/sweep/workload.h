/* One map of a sweep with its queries, and what is known of their right answers. */
#ifndef PB_SWEEP_WORKLOAD_H
#define PB_SWEEP_WORKLOAD_H

#include "formats/query/dynamic_scenario.h"
#include "search/verifier.h"
#include "sweep/plain_grid.h"
#include "sweep/sweep.h"

#define PB_WEIGHT_UNKNOWN UINT64_MAX

typedef struct pb_sweep_workload {
    pb_map *map;
    pb_trek_options trek;
    pb_source *sources; /* the trek's, in this map's cells */
    pb_verifier *verifier;
    size_t count;
    pb_query *queries;
    pb_query_row *rows;  /* NULL with random queries */
    bool rows_apply;     /* their lengths are for these rules of movement */
    bool rows_suffice;   /* and may stand in for the verifier */
    pb_weight *shortest; /* by query, from the verifier; PB_WEIGHT_UNKNOWN until needed */
    pb_plain_grid grid;  /* see below */

    /* A dynamic scenario has no verifier. Its map and its grid are as the first query finds them.
     */
    pb_grid_change *changes; /* NULL unless it is one */
    size_t *changes_before;  /* by query: how many of those have been made */
    pb_dynamic_scenario scenario;
} pb_sweep_workload;

/* Free the workload also on failure. */
pb_status pb_sweep_workload_load(const pb_sweep_job *job, const pb_sweep_options *options,
                                 pb_sweep_workload *workload, pb_error *error);
void pb_sweep_workload_free(pb_sweep_workload *workload);

/* Makes `grid`, if it can stand for the map in all the queries; else its `open` stays NULL. */
pb_status pb_sweep_workload_find_grid(pb_sweep_workload *workload, pb_error *error);

/* The changes from the first of these up to the second come just before the query. */
static inline size_t pb_changes_done(const pb_sweep_workload *workload, size_t query) {
    return workload->changes && query ? workload->changes_before[query - 1] : 0;
}
static inline size_t pb_changes_due(const pb_sweep_workload *workload, size_t query) {
    return workload->changes ? workload->changes_before[query] : 0;
}

#endif
