/* Times one contender at one thread count on one workload, over a warm-up and its repeats. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine/state.h"
#include "sweep/trial.h"

/* Queries solved at once, since their paths are all held until they are checked. */
enum { BATCH = 16384 };

typedef struct stopwatch {
    pb_trial trial;
    const pb_contender_kind *kind;
    size_t batch, repeats;
    pb_answer *answers;
    const pb_site **paths;
    pb_path_store store;
    double *batch_times;    /* by repeat, and then by query of the batch */
    double *times;          /* by query: the median of its repeats */
    double *totals, *edits; /* by repeat */
    double *samples;        /* room for a value from each repeat */
} stopwatch;

static bool follow_checker(const pb_progress *progress, void *context) {
    pb_engine *checker = context;
    return !atomic_load(&checker->cancelled) &&
           (!checker->options.progress ||
            checker->options.progress(progress, checker->options.progress_context));
}

bool pb_trial_goes_on(const pb_trial *trial, pb_progress progress) {
    return follow_checker(&progress, trial->checker);
}

pb_status pb_refuse_changes(const pb_trial *trial, pb_error *error) {
    if (!trial->workload->changes)
        return PB_OK;
    return pb_fail(
        error, PB_ERR_LIMIT,
        "a dynamic scenario is for auto, textbook, or an entry with the dynamic interface");
}

pb_status pb_pass_keep_path(pb_pass *pass, size_t index, const pb_site *sites) {
    uint32_t length = pass->answers[index].length;
    pb_site *room = length ? pb_path_store_claim(pass->store, length) : NULL;
    pass->paths[index] = room ? memcpy(room, sites, length * sizeof *sites) : NULL;
    return room || !length ? PB_OK : PB_ERR_MEMORY;
}

/* Each trial has a new engine, so that none inherits another's warm memory. */
static pb_status start_engine(pb_trial *trial, pb_error *error) {
    pb_engine_options options = trial->checker->options;
    options.threads = trial->record->threads;
    options.progress = follow_checker;
    options.progress_context = trial->checker;
    return pb_engine_create(&options, &trial->engine, error);
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double pb_sorted_median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

void pb_summarise_times(double *times, size_t count, pb_sweep_record *record) {
    record->median_seconds = pb_sorted_median(times, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += times[i];
    record->mean_seconds = sum / (double)count;
    record->p99_seconds = times[count - 1 - count / 100];
}

static pb_status run_pass(stopwatch *watch, size_t first, size_t count, size_t repeat,
                          pb_pass *pass, pb_error *error) {
    *pass = (pb_pass){first,
                      count,
                      watch->answers,
                      watch->paths,
                      watch->batch_times + repeat * watch->batch,
                      .store = &watch->store};
    pb_path_store_reset(&watch->store, UINT64_MAX);
    return watch->kind->run(&watch->trial, pass, error);
}

static uint64_t fingerprint(const pb_pass *pass) {
    uint64_t hash = XXH3_64bits(pass->answers, pass->count * sizeof *pass->answers);
    for (size_t i = 0; i < pass->count; i++)
        if (pass->paths[i])
            hash = XXH3_64bits_withSeed(pass->paths[i], pass->answers[i].length * sizeof(pb_site),
                                        hash);
    return hash;
}

/* Leaves in the record the worse of what it has and what this pass adds to `before`. */
static pb_status check_pass(const pb_trial *trial, const pb_pass *pass,
                            const pb_sweep_record *before, bool is_first, pb_error *note) {
    pb_sweep_record found = *before, *record = trial->record;
    pb_error remark = *note;
    pb_status status = pb_sweep_check(trial, pass, &found, &remark);
    if (status != PB_OK || is_first || found.wrong > record->wrong ||
        (found.wrong == record->wrong && found.cost > record->cost)) {
        *note = remark;
        record->found = found.found;
        record->wrong = found.wrong;
        record->longer = found.longer;
        record->bad_rows = found.bad_rows;
        record->first_bad_line = found.first_bad_line;
        record->cost = found.cost;
        record->optimal_cost = found.optimal_cost;
    }
    return status;
}

/* A check drives the contender out of the caches. So a pass that answers just as the last one that
 * was checked is not checked again, and any other is followed by a new warm-up. */
static pb_status run_batch(stopwatch *watch, size_t first, size_t count, pb_error *note) {
    pb_trial *trial = &watch->trial;
    const pb_sweep_record before = *trial->record;
    pb_pass pass = {0};
    uint64_t checked = 0;
    unsigned warm_ups = trial->options->warm_ups;
    for (size_t repeat = 0; repeat < watch->repeats; repeat++) {
        pb_status status = PB_OK;
        for (unsigned i = 0; status == PB_OK && i <= warm_ups; i++)
            status = run_pass(watch, first, count, repeat, &pass, note);
        if (status != PB_OK)
            return status;
        watch->totals[repeat] += pass.seconds;
        watch->edits[repeat] += pass.edit_seconds;
        warm_ups = 0;
        uint64_t print = watch->kind->check_costs ? 0 : fingerprint(&pass) | 1;
        if (print == checked)
            continue;
        checked = print;
        warm_ups = trial->options->warm_ups > 0;
        if ((status = check_pass(trial, &pass, &before, repeat == 0, note)) != PB_OK)
            return status;
    }
    trial->record->expansions += pass.expansions;
    trial->record->held += pass.held;
    for (size_t i = 0; i < count; i++) {
        for (size_t repeat = 0; repeat < watch->repeats; repeat++)
            watch->samples[repeat] = watch->batch_times[repeat * watch->batch + i];
        watch->times[first + i] = pb_sorted_median(watch->samples, watch->repeats);
    }
    return PB_OK;
}

static void sum_up(const stopwatch *watch, pb_sweep_record *record) {
    for (size_t i = 0; !watch->kind->check_costs && i < record->queries; i++) {
        int class = pb_query_class(watch->trial.workload, i);
        if (class >= 0) {
            record->class_queries[class]++;
            record->class_seconds[class] += watch->times[i];
        }
    }
    pb_summarise_times(watch->times, (size_t)record->queries, record);
    record->repeats = watch->repeats;
    record->warm_ups = watch->trial.options->warm_ups;
    record->seconds = pb_sorted_median(watch->totals, watch->repeats);
    record->least_seconds = watch->totals[0];
    record->most_seconds = watch->totals[watch->repeats - 1];
    record->edit_seconds = pb_sorted_median(watch->edits, watch->repeats);
}

static bool make_room(stopwatch *watch, size_t count) {
    watch->batch = count < BATCH || watch->trial.workload->changes ? count : BATCH;
    watch->answers = calloc(watch->batch, sizeof *watch->answers);
    watch->paths = calloc(watch->batch, sizeof *watch->paths);
    watch->times = calloc(count + (watch->batch + 3) * watch->repeats, sizeof *watch->times);
    if (!watch->answers || !watch->paths || !watch->times)
        return false;
    watch->totals = watch->times + count;
    watch->edits = watch->totals + watch->repeats;
    watch->samples = watch->edits + watch->repeats;
    watch->batch_times = watch->samples + watch->repeats;
    return true;
}

static pb_status run_trial(stopwatch *watch, pb_error *note) {
    pb_trial *trial = &watch->trial;
    if (!(trial->state = calloc(1, watch->kind->state_size)))
        return pb_fail_memory(note);
    pb_status status = start_engine(trial, note);
    if (status == PB_OK)
        status = watch->kind->prepare(trial, note);
    if (status != PB_OK)
        return status;
    size_t count = (size_t)trial->record->queries;
    if (!make_room(watch, count))
        return pb_fail_memory(note);
    for (size_t first = 0; status == PB_OK && first < count; first += watch->batch)
        status = run_batch(watch, first,
                           count - first < watch->batch ? count - first : watch->batch, note);
    if (status == PB_OK && watch->kind->check_costs)
        status = watch->kind->check_costs(trial, note);
    if (status == PB_OK)
        sum_up(watch, trial->record);
    return status;
}

void pb_sweep_measure(pb_engine *checker, const pb_sweep_options *options,
                      const pb_contender *contender, pb_sweep_workload *workload,
                      pb_sweep_record *record, pb_error *note) {
    pb_sweep_record measured = *record;
    measured.chosen = contender->name;
    bool is_live = workload->changes && contender->kind == &pb_search_contender &&
                   contender->algorithm == PB_ALGORITHM_AUTO;
    stopwatch watch = {.trial = {checker, NULL, options, contender, workload, &measured, NULL},
                       .kind = is_live ? &pb_live_contender : contender->kind,
                       .repeats = options->repeats};
    pb_path_store_init(&watch.store);
    pb_status status = run_trial(&watch, note);
    if (watch.trial.state)
        watch.kind->release(&watch.trial);
    if (status == PB_OK || (measured.wrong && status != PB_ERR_CANCELLED)) {
        /* A later failure must not hide a wrong answer. */
        *record = measured;
        record->verdict = measured.wrong ? PB_VERDICT_WRONG : PB_VERDICT_OK;
    } else if (status == PB_ERR_LIMIT) {
        record->verdict = PB_VERDICT_SKIPPED;
    } else {
        record->verdict = PB_VERDICT_FAILED;
        record->status = status;
    }
    free(watch.trial.state);
    free(watch.answers);
    free(watch.paths);
    free(watch.times);
    pb_path_store_free(&watch.store);
    pb_engine_destroy(watch.trial.engine);
}
