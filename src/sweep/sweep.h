/* The parts of a sweep: its plan, its steps and its summary. */
#ifndef PB_SWEEP_SWEEP_H
#define PB_SWEEP_SWEEP_H

#include <math.h>
#include <pathbake/solver.h>
#include <pathbake/sweep.h>

#include "base/list.h"
#include "sweep/lineup.h"
#include "text/printer.h"

/* A map and its queries, or a file that could not be made into that. */
typedef struct pb_sweep_job {
    const char *map, *scenario; /* either may be empty */
    pb_status status;
    const char *message;
    size_t first_record, record_count;
    bool is_dynamic; /* the scenario has its own grid, and `map` is its name too */
} pb_sweep_job;

struct pb_sweep {
    pb_list strings; /* char *, which everything else here points into */
    pb_list jobs;
    pb_lineup lineup;
    pb_list records;   /* a job that ran has one for each of the lineup's runs */
    pb_list summaries; /* and so has each family */
    const char *cpus;  /* all that the records name, once they are summarised */
    pb_isa isa;
    uint64_t seed, limit;
    unsigned repeats, warm_ups;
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
                           const pb_lineup *lineup, const pb_sweep_job *job, pb_record_sink *sink,
                           void *context, pb_error *error);

/* There is a printer for each report. The caller discards the outputs that are left in them. */
pb_status pb_sweep_open_reports(const pb_sweep *sweep, const pb_sweep_options *options,
                                pb_printer *printers, pb_error *error);
pb_status pb_sweep_write_reports(const pb_sweep *sweep, const pb_sweep_options *options,
                                 pb_printer *printers, pb_error *error);

/* plan.c: finds maps and scenarios, and pairs them as jobs. Returns PB_ERR_MEMORY. */
pb_status pb_sweep_plan(pb_sweep *sweep, const char *const *paths, size_t path_count,
                        pb_error *error);

/* summary.c: sets the summaries, the records' speed-ups and `cpus`. Returns PB_ERR_MEMORY. */
pb_status pb_sweep_summarise(pb_sweep *sweep, pb_error *error);

/* Counting that of all the maps, which is the first. */
static inline size_t pb_sweep_families(const pb_sweep *sweep) {
    return sweep->summaries.count / sweep->lineup.run_count;
}

/* The job's record of that run, or NULL unless it was timed and right. */
const pb_sweep_record *pb_sweep_right_record(const pb_sweep *sweep, size_t job, size_t run);

/* Sorts at least one value, and returns their median. */
double pb_sorted_median(double *times, size_t count);

/* Sorts at least one query's times, and sets the record's mean, median and 99th percentile. */
void pb_summarise_times(double *times, size_t count, pb_sweep_record *record);

static inline bool pb_record_was_timed(const pb_sweep_record *record) {
    return record->verdict == PB_VERDICT_OK || record->verdict == PB_VERDICT_WRONG;
}

/* Only some of a matrix's rows are checked. */
static inline uint64_t pb_record_checked(const pb_sweep_record *record) {
    return !pb_record_was_timed(record)               ? 0
           : strcmp(record->algorithm, "matrix") == 0 ? record->found
                                                      : record->queries;
}

static inline double pb_record_stretch(const pb_sweep_record *record) {
    return record->optimal_cost > 0 && isfinite(record->optimal_cost)
               ? record->cost / record->optimal_cost
               : 1;
}

/* Half the range of the repeats, as a share of their median. */
static inline double pb_record_spread(const pb_sweep_record *record) {
    return record->seconds > 0
               ? (record->most_seconds - record->least_seconds) / (2 * record->seconds)
               : 0;
}

/* "ok", "wrong", "skipped" or "failed"; NULL past the last. */
const char *pb_verdict_name(pb_verdict verdict);

/* A piece is one map with one scenario, or with its random queries. These give how many the sweep
 * had, and how many of those came from the checkpoint. */
size_t pb_sweep_pieces(const pb_sweep *sweep);

size_t pb_sweep_resumed_pieces(const pb_sweep *sweep);

#endif
