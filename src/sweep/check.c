/* Checks a sweep's answers: walks each path, and holds its cost to the verifier's. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "search/method.h"
#include "solve/tracing.h"
#include "sweep/sweep.h"

typedef struct batch_check {
    pb_sweep_workload *workload;
    const pb_solver *solver;
    const pb_answer *answers;
    size_t first, count;
    const char **faults; /* by answer; NULL for a right one */
} batch_check;

/* The verifier's answer, once its weight is known. */
static pb_answer right_answer(const pb_sweep_workload *workload, size_t index) {
    pb_outcome outcome = pb_plain_outcome(workload->map, workload->queries[index]);
    pb_weight weight = workload->shortest[index];
    if (weight == PB_WEIGHT_FAR)
        return (pb_answer){INFINITY, 0, outcome == PB_FOUND ? PB_NO_PATH : outcome};
    return (pb_answer){(double)weight / workload->map->scale, 0, PB_FOUND};
}

static pb_status ask_verifier(pb_worker *worker, pb_sweep_workload *workload, size_t index) {
    pb_query query = workload->queries[index];
    if (pb_plain_outcome(workload->map, query) != PB_FOUND)
        workload->shortest[index] = PB_WEIGHT_FAR;
    if (workload->shortest[index] != PB_WEIGHT_UNKNOWN)
        return PB_OK;
    size_t mark = pb_scratch_mark(worker);
    pb_weight *weights = pb_scratch(worker, workload->map->layout.sites, sizeof *weights);
    void *scratch = pb_scratch(worker, pb_verifier_scratch_bytes(workload->verifier), 1);
    if (!weights || !scratch)
        return pb_worker_fail(worker, PB_ERR_MEMORY, "out of memory for checking the answers");
    pb_verifier_flood(workload->verifier, query.from, false, weights, scratch);
    workload->shortest[index] = weights[query.to];
    pb_scratch_rewind(worker, mark);
    return PB_OK;
}

/* Sets *weight to that of the answer's path, and returns what is wrong with it, if anything. */
static const char *walk(const pb_sweep_workload *workload, pb_query query, const pb_answer *answer,
                        const pb_site *path, pb_weight *weight) {
    *weight = PB_WEIGHT_FAR;
    if (answer->outcome != PB_FOUND)
        return NULL;
    if (pb_plain_outcome(workload->map, query) != PB_FOUND)
        return "the status is wrong";
    if (!path || !answer->length || path[0] != query.from || path[answer->length - 1] != query.to)
        return "the path does not join the start to the goal";
    *weight = 0;
    for (uint32_t i = 1; i < answer->length; i++) {
        *weight += pb_verifier_step(workload->verifier, path[i - 1], path[i]);
        if (*weight >= PB_WEIGHT_FAR)
            return "the path takes an illegal step";
    }
    double walked = (double)*weight / workload->map->scale;
    return fabs(answer->cost - walked) <= 1e-8 * walked ? NULL : "the cost is not that of the path";
}

static bool scenario_vouches(const pb_sweep_workload *workload, size_t index,
                             const pb_answer *answer) {
    return workload->rows_suffice && workload->shortest[index] == PB_WEIGHT_UNKNOWN &&
           answer->outcome == PB_FOUND && workload->rows[index].expectation == PB_EXPECT_COST &&
           pb_answer_matches(&workload->rows[index], answer);
}

static pb_status check_answer(pb_worker *worker, const batch_check *check, size_t i) {
    pb_sweep_workload *workload = check->workload;
    const pb_answer *answer = &check->answers[i];
    size_t index = check->first + i;
    pb_weight weight;
    check->faults[i] =
        walk(workload, workload->queries[index], answer, pb_solver_path(check->solver, i), &weight);
    if (!check->faults[i] && scenario_vouches(workload, index, answer))
        return PB_OK;
    pb_status status = ask_verifier(worker, workload, index);
    if (status != PB_OK || check->faults[i])
        return status;
    if (answer->outcome != right_answer(workload, index).outcome)
        check->faults[i] = "the status is wrong";
    else if (weight < workload->shortest[index] ||
             (weight > workload->shortest[index] && !pb_solver_trek(check->solver)))
        check->faults[i] = "the path is not a shortest one";
    return PB_OK;
}

static pb_status check_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    pb_status status = PB_OK;
    for (size_t i = begin; status == PB_OK && i < end; i++)
        status = check_answer(worker, context, i);
    return status == PB_OK ? pb_advance(worker, end - begin) : status;
}

static pb_status check_all(pb_worker *worker, void *context) {
    const batch_check *check = context;
    pb_begin_stage(worker, "checking", check->count);
    return pb_for(worker, check->count, 1, check_range, context);
}

/* As many workers as the memory limit has room for floods; 0 for all. */
static unsigned checking_workers(const pb_engine *engine, const pb_sweep_workload *workload) {
    size_t each = workload->map->layout.sites * sizeof(pb_weight) +
                  pb_verifier_scratch_bytes(workload->verifier);
    size_t fit = pb_engine_max_memory(engine) / each;
    if (!pb_engine_max_memory(engine) || fit >= pb_engine_threads(engine))
        return 0;
    return fit ? (unsigned)fit : 1;
}

typedef struct phrase {
    char text[48];
} phrase;

static phrase place_phrase(const pb_layout *layout, pb_site site) {
    phrase place = {"outside the map"};
    if (layout->kind == PB_MAP_GRAPH)
        snprintf(place.text, sizeof place.text, "%" PRIu64, (uint64_t)site + layout->first_node);
    else if (site < layout->sites)
        snprintf(place.text, sizeof place.text, "%" PRIu32 ",%" PRIu32, pb_site_x(layout, site),
                 pb_site_y(layout, site));
    return place;
}

static phrase answer_phrase(pb_answer answer) {
    phrase said;
    if (answer.outcome == PB_FOUND)
        pb_format_cost(answer.cost, said.text);
    else
        snprintf(said.text, sizeof said.text, "%s", pb_outcome_name(answer.outcome));
    return said;
}

static void tally(const batch_check *check, size_t i, pb_sweep_record *record,
                  pb_error *first_wrong) {
    const pb_sweep_workload *workload = check->workload;
    size_t index = check->first + i;
    bool is_vouched = workload->shortest[index] == PB_WEIGHT_UNKNOWN;
    if (check->answers[i].outcome == PB_FOUND) {
        record->found++;
        record->cost += check->answers[i].cost;
        record->optimal_cost +=
            (is_vouched ? check->answers[i] : right_answer(workload, index)).cost;
    }
    if (is_vouched)
        return;
    pb_answer right = right_answer(workload, index);
    if (workload->rows_apply && !pb_answer_matches(&workload->rows[index], &right) &&
        record->bad_rows++ == 0)
        record->first_bad_line = workload->rows[index].line;
    if (check->faults[i] && record->wrong++ == 0)
        pb_set_error(first_wrong, PB_OK, "from %s to %s, %s: got %s, and the verifier gives %s",
                     place_phrase(&workload->map->layout, workload->queries[index].from).text,
                     place_phrase(&workload->map->layout, workload->queries[index].to).text,
                     check->faults[i], answer_phrase(check->answers[i]).text,
                     answer_phrase(right).text);
}

pb_status pb_sweep_check(pb_engine *engine, pb_sweep_workload *workload, const pb_solver *solver,
                         const pb_answer *answers, size_t first, size_t count,
                         pb_sweep_record *record, pb_error *first_wrong, pb_error *error) {
    batch_check check = {workload, solver, answers, first, count, calloc(count, sizeof(char *))};
    if (!check.faults)
        return pb_fail_memory(error);
    pb_status status =
        pb_engine_run(engine, checking_workers(engine, workload), check_all, &check, error);
    for (size_t i = 0; status == PB_OK && i < count; i++)
        tally(&check, i, record, first_wrong);
    free(check.faults);
    return status;
}
