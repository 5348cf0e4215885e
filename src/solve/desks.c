/* Each worker's own memory. It is all made before a batch starts, so that stealing never decides
 * whether a batch allocates. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/pages.h"
#include "solve/state.h"

#define WALK_BYTES (PB_STORE_PIECE * sizeof(pb_site))

static size_t desk_bytes(const pb_solver *solver, const pb_desk *desk) {
    return (desk->search_state ? solver->method->state_bytes(desk->search_state) : 0) +
           desk->goal_capacity * sizeof *desk->goals + (desk->walks ? WALK_BYTES : 0);
}

size_t pb_desks_bytes(const pb_solver *solver) {
    size_t bytes = 0;
    for (unsigned i = 0; i < solver->desks_ready; i++)
        bytes += desk_bytes(solver, &solver->desks[i]);
    return bytes;
}

static void clear_desk(const pb_solver *solver, pb_desk *desk) {
    if (desk->search_state)
        solver->method->free_state(desk->search_state);
    free(desk->goals);
    pb_pages_free(desk->walks, WALK_BYTES);
    *desk = (pb_desk){0};
}

void pb_desks_clear(pb_solver *solver) {
    while (solver->desks_ready)
        clear_desk(solver, &solver->desks[--solver->desks_ready]);
}

static bool add_desk(pb_solver *solver) {
    pb_desk *desk = &solver->desks[solver->desks_ready];
    double start = pb_now();
    if (solver->method) {
        void *state = NULL;
        if (solver->method->new_state(solver->shared, &state) != PB_OK)
            return false;
        desk->search_state = state;
    } else if (pb_solver_builds_paths(solver)) {
        desk->walks = pb_path_store_open(&solver->store) ? pb_pages_alloc(WALK_BYTES) : NULL;
        if (!desk->walks)
            return false;
        pb_pages_commit(desk->walks, 1); /* as pb_path_store_open does */
    }
    solver->prepare_seconds += pb_now() - start;
    solver->desks_ready++;
    return true;
}

static bool fit_goals(pb_desk *desk, uint32_t count) {
    if (count <= desk->goal_capacity)
        return true;
    free(desk->goals);
    desk->goals = calloc(count, sizeof *desk->goals);
    desk->goal_capacity = desk->goals ? count : 0;
    return desk->goals != NULL;
}

/* Workers beyond the first may take half of what is spare. The rest is for paths and open lists. */
static pb_status plan_memory(const pb_solver *solver, unsigned *workers, pb_error *error) {
    size_t limit = pb_engine_max_memory(solver->engine);
    if (!limit)
        return PB_OK;
    size_t each = desk_bytes(solver, solver->desks);
    size_t least = pb_solver_bytes(solver) - pb_desks_bytes(solver) + each;
    if (least > limit)
        return pb_fail(error, PB_ERR_MEMORY, "solving needs %zu bytes, but the memory limit is %zu",
                       least, limit);
    size_t more = each ? (limit - least) / 2 / each : *workers;
    if (more < *workers)
        *workers = (unsigned)more + 1;
    return PB_OK;
}

pb_status pb_desks_ready(pb_solver *solver, size_t queries, uint32_t most_goals, pb_error *error) {
    unsigned workers = pb_engine_threads(solver->engine);
    if (queries < workers)
        workers = (unsigned)queries;
    if (!solver->desks_ready && !add_desk(solver))
        return pb_fail_memory(error);
    pb_status status = plan_memory(solver, &workers, error);
    if (status != PB_OK)
        return status;
    for (unsigned i = 0; i < workers; i++) {
        if (i == solver->desks_ready && !add_desk(solver))
            return pb_fail_memory(error);
        if (solver->method && !fit_goals(&solver->desks[i], most_goals))
            return pb_fail_memory(error);
    }
    solver->workers = workers;
    return PB_OK;
}

void pb_desks_even_out(const pb_solver *solver) {
    if (!solver->method || !solver->method->match_state)
        return;
    void *first = solver->desks[0].search_state;
    for (unsigned i = 1; i < solver->workers; i++)
        solver->method->match_state(first, solver->desks[i].search_state);
    for (unsigned i = 1; i < solver->workers; i++)
        solver->method->match_state(solver->desks[i].search_state, first);
}
