/* Counts the queries of each goal, decides which goals get a flood, and readies the floods. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "flood/flow/flow.h"
#include "solve/state.h"

enum {
    BYTES_PER_QUERY = sizeof(pb_common_goal) + sizeof(pb_goal_run) +
                      2 * (sizeof(uint32_t) + sizeof(pb_hash_slot)),
    SEARCH_BYTES_PER_SITE = 64, /* left for the survey and one search */
    MOST_QUERIES = 1 << 30,
};

static void free_flood(pb_shared_flood *shared) {
    pb_flood_destroy(shared->flood);
    free(shared->next);
    free(shared->queue);
}

void pb_sharing_drain(pb_sharing *sharing) {
    while (sharing->flood_count) /* the others borrow from the first */
        free_flood(&sharing->pool[--sharing->flood_count]);
    sharing->flood_bytes = 0;
}

static void free_plan(pb_sharing *sharing) {
    free(sharing->goals);
    free(sharing->runs);
    free(sharing->by_site.slots);
    free(sharing->goal_of);
    free(sharing->order);
}

void pb_sharing_free(pb_sharing *sharing) {
    pb_sharing_drain(sharing);
    free_plan(sharing);
    free(sharing->pool);
}

size_t pb_sharing_bytes(const pb_sharing *sharing) {
    return sharing->capacity * BYTES_PER_QUERY + sharing->flood_count * sharing->flood_bytes;
}

static bool fit_plan(pb_sharing *sharing, size_t capacity) {
    if (capacity <= sharing->capacity)
        return true;
    free_plan(sharing);
    sharing->goals = calloc(capacity, sizeof *sharing->goals);
    sharing->runs = calloc(capacity, sizeof *sharing->runs);
    sharing->by_site.slots = calloc(2 * capacity, sizeof *sharing->by_site.slots);
    sharing->goal_of = calloc(capacity, sizeof *sharing->goal_of);
    sharing->order = calloc(capacity, sizeof *sharing->order);
    bool whole = sharing->goals && sharing->runs && sharing->by_site.slots && sharing->goal_of &&
                 sharing->order;
    sharing->capacity = whole ? capacity : 0;
    return whole;
}

/* How many floods fit beside a plan, in a quarter of the memory limit. */
static size_t floods_that_fit(pb_solver *solver, size_t capacity) {
    pb_sharing *sharing = &solver->sharing;
    size_t sites = solver->layout.sites;
    if (!sharing->flood_bytes) {
        sharing->free_arcs = pb_solver_builds_paths(solver) ? pb_flow_free_arcs(solver->map) : 0;
        sharing->flood_bytes = pb_flood_memory(solver->map, NULL);
        if (pb_solver_builds_paths(solver))
            sharing->flood_bytes += sites * sizeof(pb_site) + sharing->free_arcs * sizeof(pb_query);
    }
    size_t limit = pb_engine_max_memory(solver->runner.engine);
    size_t room = limit ? limit / 4 : SIZE_MAX;
    size_t others = capacity * BYTES_PER_QUERY + sites * SEARCH_BYTES_PER_SITE;
    return room > others ? (room - others) / sharing->flood_bytes : 0;
}

static bool flood_could_answer(const pb_solver *solver, const pb_goals_query *query) {
    return query->goal_count == 1 &&
           pb_survey_reach(&solver->survey, query->from, query->goals[0]) == PB_FOUND;
}

/* Leaves the goal's index in the lookup's `item`. False if it is not in the plan. */
static bool find_goal(const pb_sharing *sharing, pb_site site, pb_lookup *lookup) {
    *lookup = pb_hash_table_find(&sharing->by_site, pb_hash_integer(0, site));
    while (pb_lookup_next(lookup))
        if (sharing->goals[lookup->item].site == site)
            return true;
    return false;
}

static void count_goals(pb_solver *solver, const pb_batch *batch) {
    pb_sharing *sharing = &solver->sharing;
    memset(sharing->by_site.slots, 0, pb_hash_table_bytes(&sharing->by_site));
    for (size_t i = 0; i < batch->count; i++) {
        pb_goals_query query = pb_batch_query(batch, i);
        if (!flood_could_answer(solver, &query))
            continue;
        pb_lookup goal;
        if (!find_goal(sharing, query.goals[0], &goal)) {
            goal.item = sharing->goal_count++;
            sharing->goals[goal.item] = (pb_common_goal){.site = query.goals[0]};
            pb_lookup_add(&goal, goal.item);
        }
        pb_common_goal_add(&sharing->goals[goal.item], &solver->layout, query.from);
    }
}

static bool may_share(const pb_solver *solver, const pb_batch *batch) {
    return solver->options.algorithm == PB_ALGORITHM_AUTO && !solver->table && !solver->live &&
           !solver->options.max_expansions && batch->count > 1 && batch->count <= MOST_QUERIES;
}

static void decide(pb_sharing *sharing, const pb_demand *demand) {
    bool pays = pb_flooding_saves(&sharing->rates, demand) > 0;
    for (uint32_t i = 0; pays && i < sharing->goal_count; i++) {
        sharing->runs[i].is_flooded = pb_flood_pays(&sharing->rates, demand, &sharing->goals[i]);
        sharing->flooded_goals += sharing->runs[i].is_flooded;
    }
}

pb_status pb_solver_plan(const pb_batch *batch, pb_query_volume work, uint32_t parts,
                         pb_error *error) {
    pb_solver *solver = batch->solver;
    pb_sharing *sharing = &solver->sharing;
    sharing->goal_count = sharing->flooded_goals = 0;
    if (may_share(solver, batch)) {
        size_t capacity = (size_t)1 << (64 - __builtin_clzll(batch->count - 1));
        sharing->by_site.slot_count = 2 * capacity;
        if (floods_that_fit(solver, capacity)) {
            if (!fit_plan(sharing, capacity))
                return pb_fail_memory(error);
            count_goals(solver, batch);
        }
    }
    pb_demand demand = {sharing->goals, sharing->goal_count, parts, batch->count,
                        pb_solver_builds_paths(solver)};
    pb_status status = pb_solver_expect(solver, work.queries, work.goals, &demand, error);
    if (status == PB_OK)
        decide(sharing, &demand);
    return status;
}

/* A counting sort of the batch's flooded queries by goal. */
static void sort_queries(const pb_batch *batch, pb_sharing *sharing) {
    for (uint32_t goal = 0; goal < sharing->goal_count; goal++)
        sharing->runs[goal].count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        pb_goals_query query = pb_batch_query(batch, i);
        pb_lookup goal;
        bool flooded = flood_could_answer(batch->solver, &query) &&
                       find_goal(sharing, query.goals[0], &goal) &&
                       sharing->runs[goal.item].is_flooded;
        sharing->goal_of[i] = flooded ? goal.item : PB_NOT_FLOODED;
        if (flooded)
            sharing->runs[goal.item].count++;
    }
    for (uint32_t goal = 0; goal < sharing->goal_count; goal++) {
        sharing->floods += sharing->runs[goal].count > 0;
        sharing->flooded_queries += sharing->runs[goal].count;
        sharing->runs[goal].first = sharing->flooded_queries;
    }
    for (uint32_t i = (uint32_t)batch->count; i-- > 0;)
        if (sharing->goal_of[i] != PB_NOT_FLOODED)
            sharing->order[--sharing->runs[sharing->goal_of[i]].first] = i;
}

static bool add_flood(pb_solver *solver) {
    pb_sharing *sharing = &solver->sharing;
    if (!sharing->pool)
        sharing->pool = calloc(pb_engine_threads(solver->runner.engine), sizeof *sharing->pool);
    if (!sharing->pool)
        return false;
    double start = pb_now();
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.share = sharing->flood_count ? sharing->pool[0].flood : NULL;
    pb_shared_flood shared = {0};
    bool whole = pb_flood_create(solver->map, &options, &shared.flood, NULL) == PB_OK;
    if (whole && pb_solver_builds_paths(solver)) {
        shared.next = calloc(solver->layout.sites, sizeof *shared.next);
        whole = shared.next != NULL;
    }
    if (whole && sharing->free_arcs) {
        shared.queue = calloc(sharing->free_arcs, sizeof *shared.queue);
        whole = shared.queue != NULL;
    }
    if (whole)
        sharing->pool[sharing->flood_count++] = shared;
    else
        free_flood(&shared);
    solver->prepare_seconds += pb_now() - start;
    return whole;
}

pb_status pb_floods_ready(const pb_batch *batch, pb_error *error) {
    pb_solver *solver = batch->solver;
    pb_sharing *sharing = &solver->sharing;
    if (!sharing->flooded_goals)
        return PB_OK;
    sort_queries(batch, sharing);
    size_t wanted =
        sharing->floods < solver->runner.workers ? sharing->floods : solver->runner.workers;
    size_t fitting = floods_that_fit(solver, sharing->capacity);
    while (sharing->flood_count < wanted &&
           (!sharing->flood_count || sharing->flood_count < fitting))
        if (!add_flood(solver))
            return pb_fail_memory(error);
    return PB_OK;
}
