/* Linked over the real solver, this spoils the first answer of each batch in the way that the
 * variable PATHBAKE_FAULT names. That answer must be a short path whose first step costs 1. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/solver.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names
pb_status __real_pb_solve(pb_solver *solver, const pb_query *queries, size_t count,
                          pb_answer *answers, pb_error *error);
const pb_site *__real_pb_solver_path(const pb_solver *solver, size_t index);

static pb_site spoiled[64];

static bool fault_is(const char *name) {
    const char *fault = getenv("PATHBAKE_FAULT");
    return fault && strcmp(fault, name) == 0;
}

pb_status __wrap_pb_solve(pb_solver *solver, const pb_query *queries, size_t count,
                          pb_answer *answers, pb_error *error) {
    pb_status status = __real_pb_solve(solver, queries, count, answers, error);
    if (status != PB_OK || answers->length < 3 || answers->length > 60)
        abort();
    const pb_site *path = __real_pb_solver_path(solver, 0);
    memcpy(spoiled, path, answers->length * sizeof *path);
    if (fault_is("cost"))
        answers->cost += 1e-5;
    if (fault_is("status"))
        *answers = (pb_answer){INFINITY, 0, PB_NO_PATH};
    if (fault_is("ends"))
        answers->length--;
    if (fault_is("step"))
        spoiled[1] = path[answers->length - 1];
    if (fault_is("detour")) {
        memcpy(spoiled + 2, path, answers->length * sizeof *path);
        answers->length += 2;
        answers->cost += 2;
    }
    return PB_OK;
}

const pb_site *__wrap_pb_solver_path(const pb_solver *solver, size_t index) {
    return index == 0 ? spoiled : __real_pb_solver_path(solver, index);
}
// NOLINTEND(bugprone-reserved-identifier)
