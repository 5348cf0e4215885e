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

/* Queries are classed by their optimal cost: class k is from 2^k up to 2^(k + 1), and the first and
 * the last take all that is beyond them. */
#define PB_SWEEP_CLASSES 32

/* One algorithm at one thread count on one map's queries, or a file that failed before any ran. It
 * belongs to the sweep, and may grow at its end. Its strings are never NULL. */
typedef struct pb_sweep_record {
    const char *map;       /* empty if a scenario's map was not found */
    const char *scenario;  /* empty with random queries */
    const char *algorithm; /* as asked for; empty for a file that failed */
    const char *chosen;    /* what ran: a search for "auto", and an entry's own name */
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
    double prepare_seconds;  /* for a table, the bake */
    double seconds;          /* for all the queries and whole paths: the median of the repeats */
    double mean_seconds, median_seconds, p99_seconds; /* of one query, on its own thread */
    uint64_t expansions;                              /* over all the queries */
    uint64_t memory_bytes; /* held to answer queries, without their paths */
    uint64_t held;         /* nodes that a guided algorithm opened, over all the queries; else 0 */
    /* Of the paths found, summed. An inexact algorithm's may cost more without being wrong. */
    double cost, optimal_cost;
    uint64_t longer; /* such paths */

    const char *cpu; /* that it ran on; empty if that is unknown */
    uint64_t repeats, warm_ups;
    double least_seconds, most_seconds; /* of the repeats */
    double edit_seconds;                /* a dynamic scenario's edits, which `seconds` includes */
    uint64_t table_bytes;               /* a table's own size, or that of an entry's files */
    uint64_t class_queries[PB_SWEEP_CLASSES];
    double class_seconds[PB_SWEEP_CLASSES]; /* those queries' times, summed */
    /* The baseline's `seconds` a query over this run's. 0 until the sweep is finished, and unless
     * both are right. */
    double speed_up;
} pb_sweep_record;

/* Called on the thread that runs the sweep, as each record is finished. */
typedef void (*pb_sweep_fn)(const pb_sweep_record *record, void *context);

typedef struct pb_sweep_options {
    size_t size;
    /* Each is a name from pb_algorithm_name; "astar:W" for the heuristic weight W; "textbook", a
     * plain A*; or "table", "moves", "corners" or "cuts", to bake and then query. "flood", "matrix"
     * and "textbook-flood" find the costs from a source instead. None, and no entry, means "auto".
     */
    const char *const *algorithms;
    size_t algorithm_count;
    const unsigned *threads; /* none means as many as the engine has, or 1 beside an entry */
    size_t thread_count;
    const pb_read_options *read; /* for every map; NULL for the defaults */
    uint64_t random_queries;     /* for a map without a scenario; 100 by default */
    uint64_t seed;               /* of those; 1 by default */
    uint64_t limit;              /* keep this many evenly spaced rows of a scenario; 0 for all */
    /* Under the default rules, an answer that agrees with its scenario's length is taken to be
     * optimal. This asks the verifier all the same. Paths are walked either way. */
    bool verify_all;
    const char *const *reports; /* files to write: .csv, .json, .html, .md, .tex or .svg */
    size_t report_count;
    pb_sweep_fn on_record; /* or NULL */
    void *record_context;
    /* As in pb_solver_options, but its sources are in metres if `read` asks for those. */
    const pb_trek_options *trek;
    /* NULL, or a file that keeps the finished pieces until the reports are written. A later sweep
     * with the same options takes up those whose files have not changed. It is left alone if
     * another job holds it, or if it is no checkpoint. */
    const char *checkpoint;
    /* The algorithm or entry that speed-ups are over. An algorithm is added if need be. NULL means
     * "textbook" if it is swept, or else the first. */
    const char *baseline;
    unsigned repeats;  /* timed passes over the queries; 1 by default */
    unsigned warm_ups; /* untimed passes before them; 1 by default */
    /* Shared libraries with either interface of the Grid-based Path Planning Competition. Each runs
     * in a forked child, whose output goes to standard error. Only on Linux. */
    const char *const *entries;
    size_t entry_count;
    double time_limit; /* seconds, for all that an entry does on one map; 300 by default */
    /* The share by which an entry's path may be longer than the shortest without being wrong: 0.01
     * is 1 %. Infinite by default. */
    double max_excess;
} pb_sweep_options;

PB_API void pb_sweep_options_default(pb_sweep_options *options, size_t size);

typedef struct pb_sweep pb_sweep;

/* Sweeps `paths`, each a map, a .scen file, or a folder to search for both. The engine does the
 * checking, and the timed runs follow its instruction set, memory limit, progress callback and
 * cancellation. Takes NULL for the default options, and keeps no pointer to its arguments.
 *
 * A wrong answer or a map that fails is a record, not a failure. Before any work it returns
 * PB_ERR_ARGUMENT for a bad option or entry, or if there is no map at all, or PB_ERR_PATH for a
 * report that can't be written; later PB_ERR_MEMORY, PB_ERR_SYSTEM or PB_ERR_CANCELLED. *sweep is
 * then NULL. */
PB_API pb_status pb_sweep_run(pb_engine *engine, const char *const *paths, size_t path_count,
                              const pb_sweep_options *options, pb_sweep **sweep, pb_error *error);

/* The records, by map, scenario, algorithm and thread count; NULL past the last. */
PB_API const pb_sweep_record *pb_sweep_record_at(const pb_sweep *sweep, size_t index);

/* One algorithm at one thread count, over the maps of a family on which it was right. It belongs to
 * the sweep, and may grow at its end. Means are geometric, and 0 if there is nothing to take one
 * of.
 */
typedef struct pb_sweep_summary {
    const char *family; /* empty for all the maps */
    const char *algorithm, *baseline;
    unsigned threads;
    size_t maps, family_maps; /* a map counts once for each of its scenarios */
    double query_seconds;     /* a record's `seconds` over its queries */
    double spread;            /* half the repeats' range over their median, on the median map */
    double prepare_seconds, memory_bytes, table_bytes, stretch;
    uint64_t longer;
    double speed_up, least_speed_up, most_speed_up; /* on the maps where the baseline was right */
    double class_speed_ups[PB_SWEEP_CLASSES];       /* by single queries' times */
} pb_sweep_summary;

/* By family, starting with all the maps, and then as the records; NULL past the last. */
PB_API const pb_sweep_summary *pb_sweep_summary_at(const pb_sweep *sweep, size_t index);

PB_API void pb_sweep_destroy(pb_sweep *sweep); /* takes NULL too */

#ifdef __cplusplus
}
#endif
#endif
