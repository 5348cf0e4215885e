/* One contender at one thread count on one workload, and what each kind of contender must do. */
#ifndef PB_SWEEP_TRIAL_H
#define PB_SWEEP_TRIAL_H

#include "solve/path_store.h"
#include "sweep/workload.h"

typedef struct pb_trial {
    pb_engine *checker, *engine;
    const pb_sweep_options *options;
    const pb_contender *contender;
    pb_sweep_workload *workload;
    pb_sweep_record *record;
    void *state; /* the contender's own, all zero at first */
} pb_trial;

/* One pass over `count` queries from `first` on. The arrays count from that query. A dynamic
 * scenario's pass has all the queries, and starts from the first grid. */
typedef struct pb_pass {
    size_t first, count;
    pb_answer *answers; /* a cost may be NaN, for the check to add up */
    const pb_site **paths;
    double *times;
    pb_path_store *store; /* comes empty, for a contender that has no room for paths */
    double seconds, edit_seconds;
    uint64_t expansions, held; /* these four come as 0 */
} pb_pass;

/* Copies the sites of answer `index` to the store. Returns PB_ERR_MEMORY. */
pb_status pb_pass_keep_path(pb_pass *pass, size_t index, const pb_site *sites);

typedef struct pb_contender_kind {
    size_t state_size;
    bool is_serial; /* it runs once, on one thread */
    /* It adds in reals, so its shortest path may be a hair longer in our integers; and it says
     * PB_NO_PATH whatever the reason. */
    bool is_outsider;
    /* Returns PB_ERR_LIMIT if it does not take this map. This and the next fill in the record's
     * preparation, sizes and `chosen`. This one may also change its `queries`. */
    pb_status (*prepare)(pb_trial *trial, pb_error *error);
    pb_status (*run)(pb_trial *trial, pb_pass *pass, pb_error *error);
    void (*release)(pb_trial *trial); /* whether or not those succeeded */
    /* Only for one that floods, and sets a pass's times alone: checks it after the last. */
    pb_status (*check_costs)(pb_trial *trial, pb_error *note);
} pb_contender_kind;

extern const pb_contender_kind pb_search_contender, pb_table_contender, pb_live_contender,
    pb_textbook_contender, pb_entry_contender, pb_textbook_flood_contender, pb_flood_contender,
    pb_matrix_contender;

/* Loads the entry in a child, to set its `title` and `takes_changes`. Returns PB_ERR_ARGUMENT if it
 * is none. */
pb_status pb_entry_introduce(pb_contender *entry, double time_limit, pb_error *error);

/* Returns PB_ERR_LIMIT for a dynamic scenario. */
pb_status pb_refuse_changes(const pb_trial *trial, pb_error *error);

/* For work outside the trial's engine: reports it, and returns false once the sweep is cancelled.
 */
bool pb_trial_goes_on(const pb_trial *trial, pb_progress progress);

/* Runs the contender on the record's threads, and fills in the rest of it. Its message goes to
 * `note`, which is left alone if all is well. */
void pb_sweep_measure(pb_engine *checker, const pb_sweep_options *options,
                      const pb_contender *contender, pb_sweep_workload *workload,
                      pb_sweep_record *record, pb_error *note);

/* Adds what it finds in the pass to the counts and costs of `record`, and describes that record's
 * first wrong answer in `note`, which also takes any failure. */
pb_status pb_sweep_check(const pb_trial *trial, const pb_pass *pass, pb_sweep_record *record,
                         pb_error *note);

/* The class of a query that has been checked, or -1 if it has no path. */
int pb_query_class(const pb_sweep_workload *workload, size_t query);

#endif
