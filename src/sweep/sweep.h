/* The parts of a sweep: its plan, one map's workload, the checks and the reports. */
#ifndef PB_SWEEP_SWEEP_H
#define PB_SWEEP_SWEEP_H

#include <pathbake/solver.h>
#include <pathbake/sweep.h>

#include "base/list.h"
#include "search/verifier.h"
#include "text/printer.h"

/* A map and its queries, or a file that could not be made into that. */
typedef struct pb_sweep_job {
    const char *map, *scenario; /* either may be empty */
    pb_status status;
    const char *message;
    size_t first_record, record_count;
} pb_sweep_job;

struct pb_sweep {
    pb_list strings; /* char *, which everything else here points into */
    pb_list jobs;
    /* A job that ran has a record for each algorithm and, within it, each thread count. */
    pb_list records;
    size_t algorithm_count, thread_count;
    pb_isa isa;
    uint64_t seed, limit;
    size_t resumed_jobs;
};

/* Joins up to two pieces into a string that lasts as long as the sweep. NULL without memory. */
const char *pb_sweep_keep(pb_sweep *sweep, const char *start, size_t start_size, const char *end);

/* Checks the options, fills them out as *chosen, and finds the jobs. The caller destroys *sweep,
 * also on failure. */
pb_status pb_sweep_start(const pb_engine *engine, const char *const *paths, size_t path_count,
                         const pb_sweep_options *options, pb_sweep_options *chosen,
                         pb_sweep **sweep, pb_error *error);

/* The record's strings last only for the call. */
typedef pb_status pb_record_sink(const pb_sweep_record *record, void *context, pb_error *error);

/* Returns PB_ERR_CANCELLED or the sink's failure; any other is a record. */
pb_status pb_sweep_run_job(pb_engine *engine, const pb_sweep_options *options,
                           const pb_sweep_job *job, pb_record_sink *sink, void *context,
                           pb_error *error);

/* There is a printer for each report. The caller discards the outputs that are left in them. */
pb_status pb_sweep_open_reports(const pb_sweep *sweep, const pb_sweep_options *options,
                                pb_printer *printers, pb_error *error);
pb_status pb_sweep_write_reports(const pb_sweep *sweep, const pb_sweep_options *options,
                                 pb_printer *printers, pb_error *error);

/* plan.c: finds maps and scenarios, and pairs them as jobs. Returns PB_ERR_MEMORY. */
pb_status pb_sweep_plan(pb_sweep *sweep, const char *const *paths, size_t path_count,
                        pb_error *error);

/* workload.c */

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
} pb_sweep_workload;

/* Free the workload also on failure. */
pb_status pb_sweep_workload_load(const pb_sweep_job *job, const pb_sweep_options *options,
                                 pb_sweep_workload *workload, pb_error *error);
void pb_sweep_workload_free(pb_sweep_workload *workload);

/* check.c: checks the solver's last batch, which was `count` queries from `first` on. Adds to
 * the record's counts, and describes its first wrong answer in `first_wrong`. */
pb_status pb_sweep_check(pb_engine *engine, pb_sweep_workload *workload, const pb_solver *solver,
                         const pb_answer *answers, size_t first, size_t count,
                         pb_sweep_record *record, pb_error *first_wrong, pb_error *error);

/* measure.c: runs the record's algorithm on its threads, and fills in the rest of it. Its
 * message goes to `note`, which is left alone if all is well. */
void pb_sweep_measure(pb_engine *checker, pb_sweep_workload *workload, pb_sweep_record *record,
                      pb_error *note);

/* Sorts at least one query's times, and sets the record's mean, median and 99th percentile. */
void pb_summarise_times(double *times, size_t count, pb_sweep_record *record);

static inline bool pb_record_was_timed(const pb_sweep_record *record) {
    return record->verdict == PB_VERDICT_OK || record->verdict == PB_VERDICT_WRONG;
}

/* tables.c and page.c */
void pb_print_sweep_csv(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_json(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_html(pb_printer *printer, const pb_sweep *sweep);

/* "ok", "wrong", "skipped" or "failed"; NULL past the last. */
const char *pb_verdict_name(pb_verdict verdict);

/* A piece is one map with one scenario, or with its random queries. These give how many the sweep
 * had, and how many of those came from the checkpoint. */
size_t pb_sweep_pieces(const pb_sweep *sweep);

size_t pb_sweep_resumed_pieces(const pb_sweep *sweep);

#endif
