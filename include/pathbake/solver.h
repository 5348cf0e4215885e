/* Batches of point-to-point queries, answered from a table or by searching a map.
 *
 * A solver belongs to one thread at a time, and runs its work on its engine. Answers, paths and
 * expansions are the same at any thread count and on any instruction set. */
#ifndef PATHBAKE_SOLVER_H
#define PATHBAKE_SOLVER_H

#include <pathbake/engine.h>
#include <pathbake/live.h>
#include <pathbake/map.h>
#include <pathbake/query_file.h>
#include <pathbake/trek.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_algorithm {
    PB_ALGORITHM_AUTO = 0, /* the table if there is one, or else the fastest for map and batch */
    PB_ALGORITHM_BFS = 1,
    PB_ALGORITHM_DIJKSTRA = 2,
    PB_ALGORITHM_ASTAR = 3,
    PB_ALGORITHM_JPS = 4,
    PB_ALGORITHM_JPS_PLUS = 5,
    PB_ALGORITHM_BHPA = 6,
    /* Guided by an influence field (trek.h). They find a path if there is one, but not always the
     * cheapest, and `auto` never chooses them. */
    PB_ALGORITHM_DJ_TREK = 7,
    PB_ALGORITHM_ASTAR_TREK = 8,
    PB_ALGORITHM_DJ_RAP = 9,
    PB_ALGORITHM_ASTAR_RAP = 10,
    PB_ALGORITHM_DJ_CAN = 11,
    PB_ALGORITHM_ASTAR_CAN = 12,
} pb_algorithm;

/* "auto", "bfs", "dijkstra", "astar", "jps", "jps+", "bhpa", "dj-trek", "astar-trek", "dj-rap",
 * "astar-rap", "dj-can" or "astar-can"; NULL past the last. */
PB_API const char *pb_algorithm_name(pb_algorithm algorithm);

/* Returns PB_ERR_ARGUMENT, with a message that lists the valid names. */
PB_API pb_status pb_algorithm_parse(const char *name, pb_algorithm *algorithm, pb_error *error);

/* Why the algorithm can't keep its promise on this map, as a fixed text; NULL if it can. */
PB_API const char *pb_algorithm_refusal(pb_algorithm algorithm, const pb_map *map);

typedef struct pb_solver_options {
    size_t size;
    pb_algorithm algorithm;
    /* Over the solver's life, for `auto` to weigh preparation against. With 0, the default, `auto`
     * chooses and prepares at the first batch, by that batch's size, and keeps to its choice. */
    uint64_t expected_queries;
    /* At least 1, the default. Above it, A* finds paths sooner that cost at most this many times
     * the optimum. `auto` then means A*, and other algorithms are refused. */
    double heuristic_weight;
    /* A query that needs more expansions ends as PB_OVER_BUDGET. 0, the default, is no limit. A
     * table expands nothing. */
    uint64_t max_expansions;
    bool paths; /* build every path, for pb_solver_path */
    /* Where no goal can be reached, go to the reachable site geometrically closest to one, as
     * PB_NEAREST. Refused on a graph without coordinates. */
    bool nearest;
    /* Pull paths straight. A path is then the cells where it turns, joined by straight lines, and
     * the answer's cost is that of those lines. Refused except on square grids with 8 moves. */
    bool smooth;
    bool effort; /* time each query, and write expansions and seconds to result files */
    /* For a guided algorithm, which sets their rule and heuristic; NULL for the defaults. They are
     * copied. Other algorithms ignore them. */
    const pb_trek_options *trek;
} pb_solver_options;

PB_API void pb_solver_options_default(pb_solver_options *options, size_t size);

typedef struct pb_solver pb_solver;

/* Both makers take NULL for the default options, and set *solver to NULL on failure. The engine,
 * and the map or table, must outlive the solver. They return PB_ERR_ARGUMENT saying why an
 * algorithm or option is refused, PB_ERR_LIMIT, PB_ERR_MEMORY or PB_ERR_CANCELLED. */
PB_API pb_status pb_solver_from_map(pb_engine *engine, const pb_map *map,
                                    const pb_solver_options *options, pb_solver **solver,
                                    pb_error *error);

/* Any algorithm but `auto` searches the map that the table holds. Also returns PB_ERR_DAMAGED. */
PB_API pb_status pb_solver_from_table(pb_engine *engine, const pb_table *table,
                                      const pb_solver_options *options, pb_solver **solver,
                                      pb_error *error);

/* Each batch is answered on the live map as it then is, and no edit may come in the midst of one.
 * The algorithm must be `auto`, without a weight. Only the searches that reach a goal, or run over
 * the budget, count their expansions. */
PB_API pb_status pb_solver_from_live(pb_engine *engine, const pb_live *live,
                                     const pb_solver_options *options, pb_solver **solver,
                                     pb_error *error);

PB_API void pb_solver_destroy(pb_solver *solver); /* takes NULL too */

/* Moves a solver made from a map on to an edited map of the same layout. BHPA* rebuilds only the
 * blocks that the edit touched, and the others prepare anew. The old map must be alive for the
 * call, and may go after it. Fails as the makers do, and then still serves the old map. */
PB_API pb_status pb_solver_update(pb_solver *solver, const pb_map *edited, pb_error *error);

typedef struct pb_solver_info {
    size_t size;
    bool uses_table;
    pb_algorithm algorithm;  /* PB_ALGORITHM_AUTO with a table, or until `auto` has chosen */
    unsigned workers;        /* in the last batch; fewer than the threads if max_memory required */
    uint32_t blocks_rebuilt; /* by the last update; 0 for an algorithm without blocks */
    double prepare_seconds;  /* of the last preparation or update, workers' states included */
    double seconds;          /* of the last batch, without preparation */
    size_t memory_bytes;     /* held now, without the map or table that was passed in */
    /* In the last batch: the common goals that `auto` gave a flood, and the queries that those
     * answered. Such a query counts no expansions. */
    uint64_t floods, flooded_queries;
} pb_solver_info;

PB_API void pb_solver_describe(const pb_solver *solver, pb_solver_info *info);

/* Sets answers[i] for queries[i]. A query without a path is an answer, not a failure. An answer's
 * length is 0 unless the options ask for paths. A batch that has been solved before allocates
 * nothing, whichever workers take its queries. Returns PB_ERR_MEMORY, PB_ERR_CANCELLED or
 * PB_ERR_DAMAGED; the answers then mean nothing, but the solver stays usable. */
PB_API pb_status pb_solve(pb_solver *solver, const pb_query *queries, size_t count,
                          pb_answer *answers, pb_error *error);

/* A query that any one of several goals satisfies. */
typedef struct pb_goals_query {
    pb_site from;
    uint32_t goal_count; /* at least 1 */
    const pb_site *goals;
} pb_goals_query;

/* As pb_solve. The cheapest goal to reach wins. If none can be reached, the outcome is that of the
 * goal that came closest to it: no path before blocked, and blocked before out of bounds. Also
 * returns PB_ERR_ARGUMENT for a query without goals. */
PB_API pb_status pb_solve_goals(pb_solver *solver, const pb_goals_query *queries, size_t count,
                                pb_answer *answers, pb_error *error);

/* The path of the last batch's query `index`: as many sites as its answer's length. NULL if it has
 * none. It lasts until the solver's next batch or update. */
PB_API const pb_site *pb_solver_path(const pb_solver *solver, size_t index);

/* Writes the last batch's paths end to end. `answers` are that batch's, and `sites` has room for
 * the sum of their lengths. */
PB_API void pb_solver_copy_paths(const pb_solver *solver, const pb_answer *answers, pb_site *sites);

typedef struct pb_answer_detail {
    size_t size;
    uint32_t goal; /* the index of the goal that was reached or approached; 0 without a path */
    pb_site end;   /* where the path ends; PB_NO_SITE without one */
    double unsmoothed_cost;
    uint64_t expansions;
    double seconds; /* 0 unless the options ask for effort */
    /* As in pb_trek_result; 0 unless the algorithm is guided. */
    uint64_t held;
    double trail_seconds;
} pb_answer_detail;

/* More about the last batch's query `index`. Returns false if there was no such query. */
PB_API bool pb_solver_detail(const pb_solver *solver, size_t index, pb_answer_detail *detail);

/* Called on the thread that called pb_solve_file, in the file's order, with the unsmoothed cost. */
typedef void (*pb_mismatch_fn)(const pb_query_row *row, const pb_answer *answer, void *context);

typedef struct pb_solve_file_options {
    size_t size;
    const char *results_path; /* a .csv or .jsonl to write, or NULL */
    /* Compare unsmoothed costs with the file's lengths, allowing for the heuristic weight. A guided
     * algorithm's may be any amount higher. Paths that the file holds are walked too. */
    bool check;
    pb_mismatch_fn on_mismatch; /* or NULL */
    void *mismatch_context;
    /* Only for pb_route_file: the share by which a checked path may be longer than the file's.
     * Negative, the default, means 0 for a router that is exact, and otherwise no limit. */
    double max_excess;
} pb_solve_file_options;

PB_API void pb_solve_file_options_default(pb_solve_file_options *options, size_t size);

#define PB_OUTCOME_SLOTS 16 /* more than there will be outcomes */

typedef struct pb_solve_report {
    size_t size;
    uint64_t queries;
    uint64_t checked; /* queries whose answer was compared with the file's */
    uint64_t mismatches;
    uint64_t outcomes[PB_OUTCOME_SLOTS]; /* how many queries had each pb_outcome */
    uint64_t expansions;
    double seconds; /* solving alone: without reading, preparing, checking or writing */
    double prepare_seconds;
    uint64_t floods, flooded_queries; /* as in pb_solver_info; a goal counts once in 65,536 rows */
    uint64_t held;                    /* as in pb_answer_detail, summed */
    double trail_seconds;             /* summed too, so over all the threads */
    /* The total cost of the checked paths, divided by the file's total; 1 if none was checked. */
    double stretch;
    /* The shares by which checked paths were longer than the file's: 0.01 is 1 %. A difference
     * within the file's written precision counts as none. NaN if no path was compared. */
    double mean_excess, worst_excess;
    uint64_t worst_line;
} pb_solve_report;

/* Streams a file of queries, as pb_query_reader_open takes, through the solver in bounded memory.
 * `options` and `report` may be NULL. A mismatch is counted, and is no failure. The results replace
 * an old file only on success. Fails as the reader, the writer and pb_solve do, and with
 * PB_ERR_ARGUMENT if asked to check a file that has no lengths. */
PB_API pb_status pb_solve_file(pb_solver *solver, const char *queries_path,
                               const pb_solve_file_options *options, pb_solve_report *report,
                               pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
