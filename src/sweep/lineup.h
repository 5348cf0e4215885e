/* Who takes part in a sweep, and the runs that each map gets. */
#ifndef PB_SWEEP_LINEUP_H
#define PB_SWEEP_LINEUP_H

#include <pathbake/solver.h>
#include <pathbake/sweep.h>

typedef struct pb_contender {
    char *name;
    const struct pb_contender_kind *kind;
    pb_algorithm algorithm; /* of a search */
    pb_table_method method; /* of a table */
    double weight;          /* of the heuristic */
    double bound;           /* a right path costs at most this many times the optimum */
    const char *path;       /* of an entry; it lasts as long as the options */
    char title[100];        /* what an entry calls itself */
    bool takes_changes;     /* an entry has the dynamic interface */
} pb_contender;

typedef struct pb_lineup_run {
    const pb_contender *contender;
    unsigned threads;
    bool is_first;   /* of its contender's */
    size_t baseline; /* the run that it is compared with */
} pb_lineup_run;

typedef struct pb_lineup {
    pb_contender *contenders;
    pb_lineup_run *runs; /* by contender, and then by thread count */
    size_t contender_count, run_count;
} pb_lineup;

/* Returns PB_ERR_ARGUMENT for a bad name or entry. Free it also on failure. */
pb_status pb_lineup_make(const pb_engine *engine, const pb_sweep_options *options,
                         pb_lineup *lineup, pb_error *error);
void pb_lineup_free(pb_lineup *lineup);

/* Whether a query of its is one source's costs to many places, instead of a path. */
bool pb_contender_floods(const pb_contender *contender);

#endif
