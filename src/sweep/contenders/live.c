/* A live map, which is what `auto` plays a dynamic scenario on. */
#include <pathbake/live.h>

#include "base/clock.h"
#include "sweep/trial.h"

typedef struct playing {
    pb_trial *trial;
    pb_pass *pass;
    pb_live *live;
    pb_live_searcher *searcher;
    double *costs; /* of the first grid */
    pb_site *path;
    size_t held_bytes;
} playing;

/* A block follows its size. */
static void *allocate(void *context, size_t bytes) {
    max_align_t *block = malloc(sizeof *block + bytes);
    if (!block)
        return NULL;
    memcpy(block, &bytes, sizeof bytes);
    ((playing *)context)->held_bytes += bytes;
    return block + 1;
}

static void release_block(void *context, void *block) {
    if (!block)
        return;
    size_t bytes;
    memcpy(&bytes, (max_align_t *)block - 1, sizeof bytes);
    ((playing *)context)->held_bytes -= bytes;
    free((max_align_t *)block - 1);
}

static pb_status prepare(pb_trial *trial, pb_error *error) {
    playing *self = trial->state;
    size_t sites = trial->workload->map->layout.sites;
    self->trial = trial;
    self->costs = calloc(sites, sizeof *self->costs);
    self->path = calloc(sites, sizeof *self->path);
    if (!self->costs || !self->path)
        return pb_fail_memory(error);
    for (size_t site = 0; site < sites; site++)
        self->costs[site] = trial->workload->grid.open[site];
    trial->record->chosen = "live";
    return PB_OK;
}

static pb_status start_afresh(playing *self) {
    const pb_plain_grid *grid = &self->trial->workload->grid;
    pb_live_searcher_destroy(self->searcher);
    pb_live_destroy(self->live);
    self->searcher = NULL;
    pb_live_options options;
    pb_live_options_default(&options, sizeof options);
    options.allocator = (pb_allocator){allocate, release_block, self};
    double start = pb_now();
    pb_status status =
        pb_live_from_costs(grid->width, grid->height, self->costs, &options, &self->live, NULL);
    if (status == PB_OK)
        status = pb_live_searcher_create(self->live, &self->searcher, NULL);
    self->trial->record->prepare_seconds = pb_now() - start;
    return status;
}

static pb_status answer(playing *self, size_t index) {
    const pb_sweep_workload *workload = self->trial->workload;
    pb_pass *pass = self->pass;
    pb_status status = PB_OK;
    double start = pb_now();
    for (size_t i = pb_changes_done(workload, index);
         status == PB_OK && i < pb_changes_due(workload, index); i++) {
        const pb_grid_change *change = &workload->changes[i];
        status = pb_live_patch(self->live, change->x, change->y, change->width, change->height,
                               change->costs, NULL);
    }
    double edited = pb_now();
    pb_query query = workload->queries[index];
    if (status == PB_OK)
        status = pb_live_path(self->searcher, query.from, query.to, 0, 0, self->path,
                              workload->map->layout.sites, &pass->answers[index], NULL);
    pass->times[index] = pb_now() - edited;
    pass->edit_seconds += edited - start;
    pass->seconds += edited - start + pass->times[index];
    return status == PB_OK ? pb_pass_keep_path(pass, index, self->path) : status;
}

static pb_status play(pb_worker *worker, void *context) {
    playing *self = context;
    pb_begin_stage(worker, "solving", self->pass->count);
    pb_status status = start_afresh(self);
    for (size_t i = 0; status == PB_OK && i < self->pass->count; i++)
        if ((status = answer(self, i)) == PB_OK)
            status = pb_advance(worker, 1);
    if (status == PB_OK)
        self->pass->expansions = pb_live_expansions(self->searcher);
    self->trial->record->memory_bytes = self->held_bytes;
    return status;
}

static pb_status run(pb_trial *trial, pb_pass *pass, pb_error *error) {
    ((playing *)trial->state)->pass = pass;
    return pb_engine_run(trial->engine, 1, play, trial->state, error);
}

static void release(pb_trial *trial) {
    const playing *self = trial->state;
    pb_live_searcher_destroy(self->searcher);
    pb_live_destroy(self->live);
    free(self->costs);
    free(self->path);
}

const pb_contender_kind pb_live_contender = {
    .state_size = sizeof(playing), .prepare = prepare, .run = run, .release = release};
