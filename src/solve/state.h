/* What a solver holds, and the calls between its parts. */
#ifndef PB_SOLVE_STATE_H
#define PB_SOLVE_STATE_H

#include "search/heuristic.h"
#include "solve/algorithms.h"
#include "solve/runner.h"
#include "solve/sharing.h"
#include "solve/survey.h"

/* What one worker keeps between batches. */
typedef struct pb_workspace {
    void *search_state;
    pb_live_searcher *searcher;
    pb_site *goals; /* those of one query that are worth a search */
    uint32_t goal_capacity;
    pb_site *walks;     /* PB_STORE_PIECE sites, where a table's paths go before they are packed */
    size_t walk_stride; /* the room that each of them gets */
} pb_workspace;

struct pb_solver {
    pb_runner runner;
    pb_solver_options options;
    pb_trek_options guidance; /* for a guided algorithm; it points to the next */
    pb_source *sources;
    pb_layout layout;
    const pb_table *table; /* NULL unless the answers come from it */
    const pb_live *live;   /* likewise */
    const pb_map *map;     /* NULL if the table is enough */
    pb_map *map_of_table;  /* owned */
    pb_survey survey;      /* all zero if the table is enough */

    pb_algorithm algorithm;
    const pb_method *method; /* NULL with a table, or until `auto` has chosen */
    void *shared;
    pb_query_volume workload; /* that `auto` plans for */
    pb_heuristic heuristic;   /* for `nearest`, and a method that takes one goal at a time */
    pb_sharing sharing;

    pb_workspace *workspaces; /* one for each of the engine's threads */
    unsigned workspaces_ready;

    uint32_t blocks_rebuilt;
    double prepare_seconds;
};

typedef struct pb_batch {
    pb_solver *solver;
    const pb_query *pairs; /* the queries, or NULL if they are in `lists` */
    const pb_goals_query *lists;
    size_t count;
    pb_answer *answers;
    uint8_t *visited;
    pb_batch_part part;
    bool is_planned; /* it is a part of the queries last given to pb_solver_plan */
} pb_batch;

static inline pb_goals_query pb_batch_query(const pb_batch *batch, size_t index) {
    return batch->pairs ? (pb_goals_query){batch->pairs[index].from, 1, &batch->pairs[index].to}
                        : batch->lists[index];
}

static inline bool pb_solver_builds_paths(const pb_solver *solver) {
    return solver->options.paths || solver->options.smooth;
}

/* Lets `auto` choose and prepare for this many queries and goals, unless it has already. */
pb_status pb_solver_expect(pb_solver *solver, uint64_t queries, uint64_t goals,
                           const pb_demand *demand, pb_error *error);

/* Calls that with the queries and goals of `work`, and decides which of the batch's goals get a
 * flood. The decision holds however the batch is then cut up, at a cost planned for `parts`. */
pb_status pb_solver_plan(const pb_batch *batch, pb_query_volume work, uint32_t parts,
                         pb_error *error);

/* Sorts out the batch's flooded queries, and makes floods for them. Call it after
 * pb_workspaces_ready.
 */
pb_status pb_floods_ready(const pb_batch *batch, pb_error *error);

/* The memory held, without the paths. */
size_t pb_solver_bytes(const pb_solver *solver);

/* Readies a workspace for each worker that the batch can use and the memory limit allows. */
pb_status pb_workspaces_ready(pb_solver *solver, size_t queries, uint32_t most_goals,
                              pb_error *error);

/* After a batch, gives every search state the room of the largest. */
void pb_workspaces_even_out(const pb_solver *solver);

void pb_workspaces_clear(pb_solver *solver);
size_t pb_workspaces_bytes(const pb_solver *solver);

/* Each answers the batch that is their context, or a range of it. */
pb_status pb_answer_by_search(pb_worker *worker, size_t begin, size_t end, void *context);
pb_status pb_answer_by_table(pb_worker *worker, size_t begin, size_t end, void *context);
pb_status pb_answer_by_live(pb_worker *worker, size_t begin, size_t end, void *context);
size_t pb_table_grain(const pb_solver *solver, size_t queries);

/* Answers the flooded queries of its batch, which pb_answer_by_search skips. */
pb_status pb_answer_by_floods(pb_worker *worker, void *context);

/* Records a query's answer, and smooths it if asked. `path` is in the store, or NULL if none is
 * built. The answer's own outcome counts only where the target has a site. */
void pb_batch_record(const pb_batch *batch, size_t index, pb_target target, pb_answer answer,
                     pb_site *path);

#endif
