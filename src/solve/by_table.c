/* Answers queries from a table, a group at a time so that the runtime can interleave their walks.
 * Lengths are unknown until then, so paths go to the worker's workspace at a fixed stride and are
 * packed into the store afterwards. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "solve/state.h"

enum {
    LARGEST_GROUP = 256,
    SMALLEST_GRAIN = 32,
    GRAINS_PER_WORKER = 8,
    SITES_PER_LINE = 16, /* of the cache */
    LARGEST_STRIDE = PB_STORE_PIECE / 16 - 2 * SITES_PER_LINE,
};

typedef struct group {
    size_t first, count;
    pb_target targets[LARGEST_GROUP];
    pb_query walks[LARGEST_GROUP];
    pb_answer answers[LARGEST_GROUP];
} group;

size_t pb_table_grain(const pb_solver *solver, size_t queries) {
    size_t grain = solver->runner.workers == 1
                       ? queries
                       : queries / solver->runner.workers / GRAINS_PER_WORKER;
    return grain < SMALLEST_GRAIN ? SMALLEST_GRAIN : grain > LARGEST_GROUP ? LARGEST_GROUP : grain;
}

/* An odd number of cache lines, so that the walks write to different sets of the cache. */
static size_t stride_for(size_t length) {
    length = length < LARGEST_STRIDE ? length : LARGEST_STRIDE;
    return ((length + SITES_PER_LINE - 1) / SITES_PER_LINE | 1) * SITES_PER_LINE;
}

/* Twice across a square of the map's size. Longer paths widen the stride as they come. */
static size_t first_stride(const pb_layout *layout) {
    return stride_for((size_t)(4 * sqrt(layout->sites)));
}

static double table_cost(void *context, pb_site from, pb_site to, double bound) {
    (void)bound;
    return pb_table_path(*(const pb_table **)context, from, to, NULL, 0).cost;
}

static pb_target choose_target(const pb_solver *solver, const pb_goals_query *query) {
    if (query->goal_count == 1 && !solver->options.nearest && query->goals[0] != PB_NO_SITE)
        return (pb_target){PB_FOUND, 0, query->goals[0]}; /* the walk will tell */
    pb_target best = {.site = PB_NO_SITE};
    double least = INFINITY;
    pb_outcome reason = PB_OUT_OF_BOUNDS;
    for (uint32_t goal = 0; goal < query->goal_count; goal++) {
        pb_site site = query->goals[goal];
        pb_outcome outcome = pb_table_reach(solver->table, query->from, site);
        double cost = outcome == PB_FOUND && query->goal_count > 1
                          ? pb_table_cost(solver->table, query->from, site)
                          : 0;
        outcome = isfinite(cost) ? outcome : PB_BAD_TABLE;
        if (outcome == PB_FOUND && cost < least) {
            best = (pb_target){PB_FOUND, goal, site};
            least = cost;
        }
        reason = pb_closer_outcome(reason, outcome);
    }
    if (best.site != PB_NO_SITE && reason != PB_BAD_TABLE)
        return best;
    const pb_table *table = solver->table;
    return pb_survey_fall_back(&solver->survey, query, reason,
                               (pb_path_pricer){table_cost, &table});
}

static bool is_damaged(const group *work) {
    for (size_t i = 0; i < work->count; i++)
        if (work->targets[i].outcome == PB_BAD_TABLE || work->answers[i].outcome == PB_BAD_TABLE)
            return true;
    return false;
}

/* Moves the paths from the workspace to the store. One that was cut short is walked again. */
static pb_status store_paths(const pb_batch *batch, pb_workspace *workspace, const group *work) {
    pb_solver *solver = batch->solver;
    size_t stride = workspace->walk_stride, whole = 0, longest = 0;
    for (size_t i = 0; i < work->count; i++) {
        size_t length = work->answers[i].length;
        whole += length <= stride ? length : 0;
        longest = length > longest ? length : longest;
    }
    pb_site *packed = whole ? pb_path_store_claim(&solver->runner.store, whole) : NULL;
    for (size_t i = 0; i < work->count; i++) {
        size_t length = work->answers[i].length;
        pb_site *path =
            length > stride ? pb_path_store_claim(&solver->runner.store, length) : packed;
        if (length && !path)
            return PB_ERR_MEMORY;
        if (length > stride) {
            pb_table_path(solver->table, work->walks[i].from, work->walks[i].to, path, length);
        } else if (length) {
            memcpy(path, workspace->walks + i * stride, length * sizeof *path);
            packed += length;
        }
        pb_batch_record(batch, work->first + i, work->targets[i], work->answers[i], path);
    }
    if (longest + longest / 2 > stride)
        workspace->walk_stride = stride_for(2 * longest);
    return PB_OK;
}

/* Labels give a cost far sooner than its path. */
static void look_up_costs(const pb_table *table, group *work) {
    double costs[LARGEST_GROUP];
    pb_table_costs(table, work->walks, work->count, costs);
    for (size_t i = 0; i < work->count; i++) {
        work->answers[i] = (pb_answer){.cost = costs[i]};
        if (isfinite(costs[i]))
            continue;
        pb_outcome reason = pb_table_reach(table, work->walks[i].from, work->walks[i].to);
        work->answers[i].outcome = reason == PB_FOUND ? PB_BAD_TABLE : reason;
    }
}

static pb_status answer_group(pb_worker *worker, const pb_batch *batch, pb_workspace *workspace,
                              group *work) {
    const pb_solver *solver = batch->solver;
    for (size_t i = 0; i < work->count; i++) {
        pb_goals_query query = pb_batch_query(batch, work->first + i);
        work->targets[i] = choose_target(solver, &query);
        work->walks[i] = (pb_query){query.from, work->targets[i].site};
    }
    if (!workspace->walks)
        look_up_costs(solver->table, work);
    else
        pb_table_paths(solver->table, work->walks, work->count, work->answers, workspace->walks,
                       workspace->walk_stride);
    if (is_damaged(work))
        return pb_worker_fail(worker, PB_ERR_DAMAGED,
                              "the table is damaged: it contradicts itself");
    if (workspace->walks)
        return store_paths(batch, workspace, work);
    for (size_t i = 0; i < work->count; i++)
        pb_batch_record(batch, work->first + i, work->targets[i], work->answers[i], NULL);
    return PB_OK;
}

pb_status pb_answer_by_table(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_batch *batch = context;
    pb_solver *solver = batch->solver;
    pb_workspace *workspace = &solver->workspaces[pb_worker_index(worker)];
    if (workspace->walks && !workspace->walk_stride)
        workspace->walk_stride = first_stride(&solver->layout);
    bool timed = solver->options.effort; /* then each query walks alone */
    group work = {0};
    for (work.first = begin; work.first < end; work.first += work.count) {
        size_t room = timed              ? 1
                      : workspace->walks ? PB_STORE_PIECE / workspace->walk_stride
                                         : LARGEST_GROUP;
        size_t groups = (end - work.first + room - 1) / room;
        work.count = (end - work.first + groups - 1) / groups;
        double start = timed ? pb_now() : 0;
        pb_status status = answer_group(worker, batch, workspace, &work);
        if (status != PB_OK)
            return status;
        if (timed)
            solver->runner.records[work.first].seconds = pb_now() - start;
    }
    return pb_advance(worker, end - begin);
}
