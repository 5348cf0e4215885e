/* Each worker's own memory. It is all made before a batch starts, so that stealing never decides
 * whether a batch allocates. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/pages.h"
#include "live/searcher.h"
#include "solve/state.h"

#define WALK_BYTES (PB_STORE_PIECE * sizeof(pb_site))

static size_t workspace_bytes(const pb_solver *solver, const pb_workspace *workspace) {
    return (workspace->search_state ? solver->method->state_bytes(workspace->search_state) : 0) +
           (workspace->searcher ? pb_live_searcher_bytes(workspace->searcher) : 0) +
           workspace->goal_capacity * sizeof *workspace->goals +
           (workspace->walks ? WALK_BYTES : 0);
}

size_t pb_workspaces_bytes(const pb_solver *solver) {
    size_t bytes = 0;
    for (unsigned i = 0; i < solver->workspaces_ready; i++)
        bytes += workspace_bytes(solver, &solver->workspaces[i]);
    return bytes;
}

static void clear_workspace(const pb_solver *solver, pb_workspace *workspace) {
    if (solver->method && workspace->search_state)
        solver->method->free_state(workspace->search_state);
    pb_live_searcher_destroy(workspace->searcher);
    free(workspace->goals);
    pb_pages_free(workspace->walks, WALK_BYTES);
    *workspace = (pb_workspace){0};
}

void pb_workspaces_clear(pb_solver *solver) {
    while (solver->workspaces_ready)
        clear_workspace(solver, &solver->workspaces[--solver->workspaces_ready]);
}

static bool add_workspace(pb_solver *solver) {
    pb_workspace *workspace = &solver->workspaces[solver->workspaces_ready];
    double start = pb_now();
    if (solver->method) {
        void *state = NULL;
        if (solver->method->new_state(solver->shared, &state) != PB_OK)
            return false;
        workspace->search_state = state;
    } else if (pb_solver_builds_paths(solver)) {
        workspace->walks =
            pb_path_store_open(&solver->runner.store) ? pb_pages_alloc(WALK_BYTES) : NULL;
        if (!workspace->walks)
            return false;
        pb_pages_commit(workspace->walks, 1); /* as pb_path_store_open does */
    }
    if (solver->live &&
        pb_live_searcher_create(solver->live, &workspace->searcher, NULL) != PB_OK) {
        clear_workspace(solver, workspace);
        return false;
    }
    solver->prepare_seconds += pb_now() - start;
    solver->workspaces_ready++;
    return true;
}

static bool fit_goals(pb_workspace *workspace, uint32_t count) {
    if (count <= workspace->goal_capacity)
        return true;
    free(workspace->goals);
    workspace->goals = calloc(count, sizeof *workspace->goals);
    workspace->goal_capacity = workspace->goals ? count : 0;
    return workspace->goals != NULL;
}

pb_status pb_workspaces_ready(pb_solver *solver, size_t queries, uint32_t most_goals,
                              pb_error *error) {
    if (!solver->workspaces_ready && !add_workspace(solver))
        return pb_fail_memory(error);
    pb_status status = pb_runner_plan_workers(&solver->runner, queries,
                                              pb_solver_bytes(solver) - pb_workspaces_bytes(solver),
                                              workspace_bytes(solver, solver->workspaces), error);
    if (status != PB_OK)
        return status;
    for (unsigned i = 0; i < solver->runner.workers; i++) {
        if (i == solver->workspaces_ready && !add_workspace(solver))
            return pb_fail_memory(error);
        if (solver->method && !fit_goals(&solver->workspaces[i], most_goals))
            return pb_fail_memory(error);
    }
    return PB_OK;
}

void pb_workspaces_even_out(const pb_solver *solver) {
    if (!solver->method || !solver->method->match_state)
        return;
    void *first = solver->workspaces[0].search_state;
    for (unsigned i = 1; i < solver->runner.workers; i++)
        solver->method->match_state(first, solver->workspaces[i].search_state);
    for (unsigned i = 1; i < solver->runner.workers; i++)
        solver->method->match_state(solver->workspaces[i].search_state, first);
}
