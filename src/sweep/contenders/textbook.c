/* The textbook's A*, as a contender. */
#include "base/clock.h"
#include "sweep/contenders/textbook_search.h"
#include "sweep/trial.h"

typedef struct studying {
    const pb_sweep_workload *workload;
    pb_pass *pass;
    pb_textbook book;
    pb_textbook_search *searches; /* by worker */
} studying;

static pb_status prepare(pb_trial *trial, pb_error *error) {
    studying *self = trial->state;
    pb_sweep_workload *workload = trial->workload;
    if (workload->map->layout.compass)
        return pb_fail(error, PB_ERR_LIMIT, "the textbook's search knows no headings");
    pb_status status = pb_sweep_workload_find_grid(workload, error);
    if (status != PB_OK)
        return status;
    double start = pb_now();
    self->workload = workload;
    self->searches = calloc(trial->record->threads, sizeof *self->searches);
    bool is_ready = self->searches && pb_textbook_open(&self->book, workload->map, &workload->grid);
    for (unsigned i = 0; is_ready && i < trial->record->threads; i++)
        is_ready = pb_textbook_search_open(&self->book, &self->searches[i]);
    trial->record->prepare_seconds = pb_now() - start;
    return is_ready ? PB_OK : pb_fail_memory(error);
}

static pb_status answer(const studying *self, pb_textbook_search *search, size_t i) {
    const pb_textbook *book = &self->book;
    pb_pass *pass = self->pass;
    pb_query query = self->workload->queries[pass->first + i];
    const uint32_t sites = book->map->layout.sites;
    pass->answers[i] = (pb_answer){INFINITY, 0, PB_NO_PATH};
    pass->paths[i] = NULL;
    if (query.from >= sites || query.to >= sites || !pb_textbook_is_open(book, query.from) ||
        !pb_textbook_is_open(book, query.to))
        return PB_OK;
    if (!pb_textbook_find(book, search, query.from, query.to))
        return PB_ERR_MEMORY;
    double cost = pb_textbook_cost(book, search, query.to);
    if (isinf(cost))
        return PB_OK;
    uint32_t length = pb_textbook_length(book, search, query.to);
    pb_site *path = pb_path_store_claim(pass->store, length);
    if (!path)
        return PB_ERR_MEMORY;
    pb_textbook_trace(book, search, query.to, path, length);
    pass->answers[i] = (pb_answer){cost, length, PB_FOUND};
    pass->paths[i] = path;
    return PB_OK;
}

static pb_status answer_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    studying *self = context;
    const pb_sweep_workload *workload = self->workload;
    pb_status status = PB_OK;
    for (size_t i = begin; status == PB_OK && i < end; i++) {
        for (size_t change = pb_changes_done(workload, i); change < pb_changes_due(workload, i);
             change++) {
            double start = pb_now();
            pb_textbook_change(&self->book, &workload->changes[change]);
            self->pass->edit_seconds += pb_now() - start;
        }
        double start = pb_now();
        status = answer(self, &self->searches[pb_worker_index(worker)], i);
        self->pass->times[i] = pb_now() - start;
        if (status == PB_OK)
            status = pb_advance(worker, 1);
    }
    return status;
}

static pb_status answer_all(pb_worker *worker, void *context) {
    const studying *self = context;
    size_t count = self->pass->count;
    pb_begin_stage(worker, "solving", count);
    return self->workload->changes ? answer_range(worker, 0, count, context)
                                   : pb_for(worker, count, 1, answer_range, context);
}

static pb_status run(pb_trial *trial, pb_pass *pass, pb_error *error) {
    studying *self = trial->state;
    self->pass = pass;
    if (trial->workload->changes) {
        free(self->book.open);
        if (!pb_textbook_open(&self->book, trial->workload->map, &trial->workload->grid))
            return pb_fail_memory(error);
    }
    double start = pb_now();
    pb_status status = pb_engine_run(trial->engine, 0, answer_all, self, error);
    pass->seconds = pb_now() - start;
    trial->record->memory_bytes = self->book.open ? self->book.cells : 0;
    for (unsigned i = 0; i < trial->record->threads; i++) {
        pass->expansions += self->searches[i].expansions;
        self->searches[i].expansions = 0;
        trial->record->memory_bytes += pb_textbook_search_bytes(&self->book, &self->searches[i]);
    }
    return status;
}

static void release(pb_trial *trial) {
    const studying *self = trial->state;
    for (unsigned i = 0; self->searches && i < trial->record->threads; i++)
        pb_textbook_search_close(&self->searches[i]);
    free(self->searches);
    free(self->book.open);
}

const pb_contender_kind pb_textbook_contender = {.state_size = sizeof(studying),
                                                 .is_outsider = true,
                                                 .prepare = prepare,
                                                 .run = run,
                                                 .release = release};
