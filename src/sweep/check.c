/* Checks a sweep's answers: walks each path, and holds its cost to the verifier's. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "map/layers/layers.h"
#include "map/node_ids.h"
#include "search/method.h"
#include "sweep/trial.h"

/* A dynamic scenario's weights have this scale, whatever those of its changing maps. */
static const double GRID_SCALE = 1 << 30;
static const double ACCURACY = 1e-6; /* of a cost that was not summed in the map's own integers */

typedef struct finding {
    const char *fault; /* NULL for a right answer */
    pb_weight weight;  /* of its path */
    bool is_vouched;   /* for by the scenario */
} finding;

/* The answers of a pass from `begin` up to `end`, which were all given on one grid. */
typedef struct part {
    const pb_contender *contender;
    pb_sweep_workload *workload;
    const pb_pass *pass;
    finding *findings;
    size_t begin, end;
    double scale;
    pb_plain_grid grid; /* a dynamic scenario's, as it now is; otherwise `open` is NULL */
    const pb_map *map;  /* these two are then made only if they are needed */
    const pb_verifier *verifier;
} part;

static pb_outcome plain_outcome(const part *check, pb_query query) {
    pb_outcome outcome = pb_plain_outcome(check->workload->map, query);
    if (!check->grid.open || outcome == PB_OUT_OF_BOUNDS)
        return outcome;
    return !check->grid.open[query.from] ? PB_START_BLOCKED
           : check->grid.open[query.to]  ? PB_FOUND
                                         : PB_GOAL_BLOCKED;
}

static pb_weight step_weight(const part *check, pb_site from, pb_site to) {
    if (!check->grid.open)
        return pb_verifier_step(check->verifier, from, to);
    unsigned step = pb_plain_step(&check->grid, from, to);
    return step ? (pb_weight)(GRID_SCALE * (step == 2 ? M_SQRT2 : 1)) : PB_WEIGHT_FAR;
}

static bool is_approximate(const part *check) {
    return check->grid.open || check->contender->kind->is_outsider;
}

/* Sets *weight to that of the answer's path, and returns what is wrong with it, if anything. */
static const char *walk(const part *check, pb_query query, pb_answer *answer, const pb_site *path,
                        pb_weight *weight) {
    pb_outcome plain = plain_outcome(check, query);
    *weight = PB_WEIGHT_FAR;
    if (answer->outcome == PB_NO_PATH && plain != PB_FOUND && check->contender->kind->is_outsider)
        answer->outcome = plain;
    if (answer->outcome != PB_FOUND)
        return NULL;
    if (plain != PB_FOUND)
        return "the status is wrong";
    const pb_layout *layout = &check->workload->map->layout;
    if (!path || !answer->length || !pb_stands_for(layout, query.from, path[0]) ||
        !pb_stands_for(layout, query.to, path[answer->length - 1]))
        return "the path does not join the start to the goal";
    *weight = 0;
    for (uint32_t i = 1; i < answer->length; i++) {
        *weight += step_weight(check, path[i - 1], path[i]);
        if (*weight >= PB_WEIGHT_FAR)
            return "the path takes an illegal step";
    }
    double walked = (double)*weight / check->scale;
    if (isnan(answer->cost) && check->contender->kind->is_outsider)
        answer->cost = walked;
    return fabs(answer->cost - walked) <= (is_approximate(check) ? ACCURACY : 1e-8) * walked
               ? NULL
               : "the cost is not that of the path";
}

static bool scenario_vouches(const part *check, size_t index, const pb_answer *answer) {
    const pb_sweep_workload *workload = check->workload;
    if (!workload->rows_suffice || workload->shortest[index] != PB_WEIGHT_UNKNOWN)
        return false;
    const pb_query_row *row = &workload->rows[index];
    if (row->expectation == PB_EXPECT_NO_PATH)
        return answer->outcome == PB_NO_PATH && plain_outcome(check, row->query) == PB_FOUND;
    if (row->expectation != PB_EXPECT_COST || answer->outcome != PB_FOUND)
        return false;
    return pb_answer_matches(row, answer) ||
           (answer->cost > row->expected &&
            answer->cost <= row->expected * check->contender->bound);
}

static pb_status walk_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    const part *check = context;
    for (size_t i = check->begin + begin; i < check->begin + end; i++) {
        size_t index = check->pass->first + i;
        pb_query query = check->workload->queries[index];
        pb_answer *answer = &check->pass->answers[i];
        finding *found = &check->findings[i];
        found->fault = walk(check, query, answer, check->pass->paths[i], &found->weight);
        found->is_vouched = !found->fault && scenario_vouches(check, index, answer);
        if (plain_outcome(check, query) != PB_FOUND)
            check->workload->shortest[index] = PB_WEIGHT_FAR;
    }
    return pb_advance(worker, 0);
}

static pb_status walk_all(pb_worker *worker, void *context) {
    const part *check = context;
    return pb_for(worker, check->end - check->begin, 16, walk_range, context);
}

static bool needs_verifier(const part *check, size_t i) {
    return !check->findings[i].is_vouched &&
           check->workload->shortest[check->pass->first + i] == PB_WEIGHT_UNKNOWN;
}

static pb_status ask_verifier(pb_worker *worker, const part *check, size_t index) {
    pb_query query = check->workload->queries[index];
    size_t mark = pb_scratch_mark(worker);
    pb_weight *weights = pb_scratch(worker, check->map->layout.sites, sizeof *weights);
    void *scratch = pb_scratch(worker, pb_verifier_scratch_bytes(check->verifier), 1);
    if (!weights || !scratch)
        return pb_worker_fail(worker, PB_ERR_MEMORY, "out of memory for checking the answers");
    pb_verifier_flood(check->verifier, query.from, false, weights, scratch);
    pb_weight weight = pb_verifier_weight_at(check->verifier, weights, query.to);
    if (check->grid.open && weight != PB_WEIGHT_FAR)
        weight = (pb_weight)((double)weight / check->map->scale * GRID_SCALE);
    check->workload->shortest[index] = weight;
    pb_scratch_rewind(worker, mark);
    return PB_OK;
}

static pb_status verify_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    const part *check = context;
    pb_status status = PB_OK;
    for (size_t i = check->begin + begin; status == PB_OK && i < check->begin + end; i++)
        if (needs_verifier(check, i))
            status = ask_verifier(worker, check, check->pass->first + i);
    return status == PB_OK ? pb_advance(worker, end - begin) : status;
}

static pb_status verify_all(pb_worker *worker, void *context) {
    const part *check = context;
    pb_begin_stage(worker, "checking", check->pass->count);
    pb_status status = pb_advance(worker, check->begin);
    return status == PB_OK ? pb_for(worker, check->end - check->begin, 1, verify_range, context)
                           : status;
}

/* As many workers as the memory limit has room for floods; 0 for all. */
static unsigned checking_workers(const pb_engine *engine, const part *check) {
    size_t each =
        check->map->layout.sites * sizeof(pb_weight) + pb_verifier_scratch_bytes(check->verifier);
    size_t fit = pb_engine_max_memory(engine) / each;
    if (!pb_engine_max_memory(engine) || fit >= pb_engine_threads(engine))
        return 0;
    return fit ? (unsigned)fit : 1;
}

static pb_status verify(pb_engine *engine, part check, pb_error *error) {
    pb_map *map = NULL;
    pb_verifier *verifier = NULL;
    pb_status status = PB_OK;
    if (check.grid.open) {
        status = pb_map_of_plain_grid(&check.grid, &map, error);
        if (status == PB_OK)
            status = pb_verifier_create(map, &verifier, error);
        check.map = map;
        check.verifier = verifier;
    }
    if (status == PB_OK)
        status = pb_engine_run(engine, checking_workers(engine, &check), verify_all, &check, error);
    pb_verifier_destroy(verifier);
    pb_map_destroy(map);
    return status;
}

typedef struct phrase {
    char text[sizeof(pb_node_label)];
} phrase;

static phrase place_phrase(const pb_layout *layout, pb_site site) {
    phrase place = {"outside the map"};
    if (layout->kind == PB_MAP_GRAPH)
        snprintf(place.text, sizeof place.text, "%s", pb_label_node(layout, site).text);
    else if (site < layout->sites)
        snprintf(place.text, sizeof place.text, "%s", pb_name_cell(layout, site).text);
    return place;
}

static phrase answer_phrase(pb_answer answer) {
    phrase said;
    if (answer.outcome == PB_FOUND && isnan(answer.cost))
        snprintf(said.text, sizeof said.text, "a path");
    else if (answer.outcome == PB_FOUND)
        pb_format_cost(answer.cost, said.text);
    else
        snprintf(said.text, sizeof said.text, "%s", pb_outcome_name(answer.outcome));
    return said;
}

/* The verifier's answer, once its weight is known. */
static pb_answer right_answer(const part *check, size_t index) {
    pb_outcome outcome = plain_outcome(check, check->workload->queries[index]);
    pb_weight weight = check->workload->shortest[index];
    if (weight == PB_WEIGHT_FAR)
        return (pb_answer){INFINITY, 0, outcome == PB_FOUND ? PB_NO_PATH : outcome};
    return (pb_answer){(double)weight / check->scale, 0, PB_FOUND};
}

/* Sets *is_longer, and returns what is wrong with a legal path of this weight, if anything. */
static const char *judge_weight(const part *check, pb_weight weight, pb_weight shortest,
                                bool *is_longer) {
    const double bound = check->contender->bound;
    pb_weight slack = is_approximate(check) ? (pb_weight)(ACCURACY * (double)shortest) : 0;
    *is_longer = weight > shortest + slack;
    if (weight + slack < shortest || (*is_longer && bound == 1))
        return "the path is not a shortest one";
    return *is_longer && (double)weight > (double)shortest * bound * (1 + ACCURACY)
               ? "the path is longer than is allowed"
               : NULL;
}

static void tally(const part *check, size_t i, pb_sweep_record *record, pb_error *first_wrong) {
    const pb_sweep_workload *workload = check->workload;
    const size_t index = check->pass->first + i;
    const pb_answer answer = check->pass->answers[i];
    const char *fault = check->findings[i].fault;
    pb_answer right = answer;
    bool is_longer = false;
    if (check->findings[i].is_vouched) {
        is_longer = !pb_answer_matches(&workload->rows[index], &answer);
        right.cost = is_longer ? workload->rows[index].expected : answer.cost;
    } else {
        right = right_answer(check, index);
        if (workload->rows_apply && !pb_answer_matches(&workload->rows[index], &right) &&
            record->bad_rows++ == 0)
            record->first_bad_line = workload->rows[index].line;
        if (!fault)
            fault = answer.outcome != right.outcome
                        ? "the status is wrong"
                        : judge_weight(check, check->findings[i].weight, workload->shortest[index],
                                       &is_longer);
    }
    record->found += answer.outcome == PB_FOUND;
    record->longer += is_longer && !fault;
    if (answer.outcome == PB_FOUND && right.outcome == PB_FOUND && !isnan(answer.cost)) {
        record->cost += answer.cost;
        record->optimal_cost += is_longer || fault ? right.cost : answer.cost;
    }
    if (fault && record->wrong++ == 0)
        pb_set_error(first_wrong, PB_OK, "from %s to %s, %s: got %s, and the verifier gives %s",
                     place_phrase(&workload->map->layout, workload->queries[index].from).text,
                     place_phrase(&workload->map->layout, workload->queries[index].to).text, fault,
                     answer_phrase(answer).text, answer_phrase(right).text);
}

static pb_status check_part(pb_engine *engine, part *check, pb_sweep_record *record,
                            pb_error *note) {
    pb_status status = pb_engine_run(engine, check->grid.open ? 1 : 0, walk_all, check, note);
    bool is_settled = true;
    for (size_t i = check->begin; i < check->end; i++)
        is_settled &= !needs_verifier(check, i);
    if (status == PB_OK && !is_settled)
        status = verify(engine, *check, note);
    for (size_t i = check->begin; status == PB_OK && i < check->end; i++)
        tally(check, i, record, note);
    return status;
}

pb_status pb_sweep_check(const pb_trial *trial, const pb_pass *pass, pb_sweep_record *record,
                         pb_error *note) {
    pb_sweep_workload *workload = trial->workload;
    part check = {trial->contender,
                  workload,
                  pass,
                  calloc(pass->count, sizeof(finding)),
                  .scale = workload->changes ? GRID_SCALE : workload->map->scale,
                  .map = workload->map,
                  .verifier = workload->verifier};
    if (workload->changes)
        check.grid = pb_copy_plain_grid(&workload->grid);
    pb_status status =
        check.findings && (check.grid.open || !workload->changes) ? PB_OK : pb_fail_memory(note);
    for (; status == PB_OK && check.begin < pass->count; check.begin = check.end) {
        size_t due = pb_changes_due(workload, check.begin);
        for (size_t i = pb_changes_done(workload, check.begin); i < due; i++)
            pb_change_grid(&check.grid, &workload->changes[i]);
        while (check.end < pass->count && pb_changes_due(workload, check.end) == due)
            check.end++;
        status = check_part(trial->checker, &check, record, note);
    }
    free(check.findings);
    free(check.grid.open);
    return status;
}

int pb_query_class(const pb_sweep_workload *workload, size_t query) {
    pb_weight weight = workload->shortest[query];
    double cost = (double)weight / (workload->changes ? GRID_SCALE : workload->map->scale);
    /* The row comes first, so that the class does not hang on whether the verifier was asked. */
    if (workload->rows_apply && workload->rows[query].expectation == PB_EXPECT_COST)
        cost = workload->rows[query].expected;
    else if (weight >= PB_WEIGHT_FAR)
        return -1;
    int class = cost < 1 ? 0 : ilogb(cost);
    return class < PB_SWEEP_CLASSES ? class : PB_SWEEP_CLASSES - 1;
}
