/* Benchmarks: every algorithm at every thread count on folders of maps, with each answer checked.
 */
#ifndef PATHBAKE_SWEEP_H
#define PATHBAKE_SWEEP_H

#include <pathbake/engine.h>
#include <pathbake/map_file.h>
#include <pathbake/trek.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_verdict {
    PB_VERDICT_OK = 0,
    PB_VERDICT_WRONG = 1,   /* some answers were */
    PB_VERDICT_SKIPPED = 2, /* the algorithm does not take this map */
    PB_VERDICT_FAILED = 3,  /* a file could not be read, or the run could not finish */
} pb_verdict;

/* One algorithm at one thread count on one map's queries, or a file that failed before any ran. It
 * belongs to the sweep, and may grow at its end. Its strings are never NULL. */
typedef struct pb_sweep_record {
    const char *map;       /* empty if a scenario's map was not found */
    const char *scenario;  /* empty with random queries */
    const char *algorithm; /* as asked for; empty for a file that failed */
    const char *chosen;    /* what ran, which differs for "auto" */
    const char *message;   /* the first wrong answer, or why it was skipped or failed */
    pb_verdict verdict;
    pb_status status; /* PB_OK unless it failed */
    unsigned threads;
    uint32_t nodes;
    uint64_t queries;

    /* The rest is 0 for a run that was skipped or failed. */
    uint64_t found; /* answers with a path */
    uint64_t wrong;
    uint64_t bad_rows;       /* rows whose length in the scenario the verifier disproved */
    uint64_t first_bad_line; /* of those */
    double prepare_seconds;  /* for "table", the bake */
    double seconds;          /* wall time for all the queries, whole paths included */
    double mean_seconds, median_seconds, p99_seconds; /* of one query, on its own thread */
    uint64_t expansions;                              /* over all the queries */
    uint64_t memory_bytes;                            /* the solver's, and any table's */
    uint64_t held; /* nodes that a guided algorithm opened, over all the queries; else 0 */
    /* Of the paths found, summed. A guided algorithm's may cost more without being wrong. */
    double cost, optimal_cost;
} pb_sweep_record;

/* Called on the thread that runs the sweep, as each record is finished. */
typedef void (*pb_sweep_fn)(const pb_sweep_record *record, void *context);

typedef struct pb_sweep_options {
    size_t size;
    /* Names from pb_algorithm_name, or "table" to bake and then query. None means "auto". */
    const char *const *algorithms;
    size_t algorithm_count;
    const unsigned *threads; /* none means as many as the engine has */
    size_t thread_count;
    const pb_read_options *read; /* for every map; NULL for the defaults */
    uint64_t random_queries;     /* for a map without a scenario; 100 by default */
    uint64_t seed;               /* of those; 1 by default */
    uint64_t limit;              /* keep this many evenly spaced rows of a scenario; 0 for all */
    /* Under the default rules, an answer that agrees with its scenario's length is taken to be
     * optimal. This asks the verifier all the same. Paths are walked either way. */
    bool verify_all;
    const char *const *reports; /* files to write: .csv, .json or .html */
    size_t report_count;
    pb_sweep_fn on_record; /* or NULL */
    void *record_context;
    /* As in pb_solver_options, but its sources are in metres if `read` asks for those. */
    const pb_trek_options *trek;
    /* NULL, or a file that keeps the finished pieces until the reports are written. A later sweep
     * with the same options takes up those whose files have not changed. It is left alone if
     * another job holds it, or if it is no checkpoint. */
    const char *checkpoint;
} pb_sweep_options;

PB_API void pb_sweep_options_default(pb_sweep_options *options, size_t size);

typedef struct pb_sweep pb_sweep;

/* Sweeps `paths`, each a map, a .scen file, or a folder to search for both. The engine does the
 * checking, and the timed runs follow its instruction set, memory limit, progress callback and
 * cancellation. Takes NULL for the default options, and keeps no pointer to its arguments.
 *
 * A wrong answer or a map that fails is a record, not a failure. Before any work it returns
 * PB_ERR_ARGUMENT for a bad option or if there is no map at all, or PB_ERR_PATH for a report that
 * can't be written; later PB_ERR_MEMORY, PB_ERR_SYSTEM or PB_ERR_CANCELLED. *sweep is then NULL. */
PB_API pb_status pb_sweep_run(pb_engine *engine, const char *const *paths, size_t path_count,
                              const pb_sweep_options *options, pb_sweep **sweep, pb_error *error);

/* The records, by map, scenario, algorithm and thread count; NULL past the last. */
PB_API const pb_sweep_record *pb_sweep_record_at(const pb_sweep *sweep, size_t index);

PB_API void pb_sweep_destroy(pb_sweep *sweep); /* takes NULL too */

#ifdef __cplusplus
}
#endif
#endif
