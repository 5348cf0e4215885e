/* The contenders whose query is one source's costs: to every site by a flood, ours or the
 * textbook's, or to many as a row of a matrix. */
#include <inttypes.h>
#include <pathbake/flood.h>
#include <pathbake/matrix.h>

#include "base/clock.h"
#include "base/random.h"
#include "sweep/contenders/textbook_search.h"
#include "sweep/trial.h"

enum { FLOODS = 16, MATRIX_SIDE = 1000 };

typedef struct flooding {
    pb_site sources[MATRIX_SIDE], targets[MATRIX_SIDE];
    size_t side; /* of the matrix; 0 for floods */
    double *values;
    pb_flood *flood;
    pb_textbook book;
    pb_textbook_search search;
} flooding;

/* The first sources are evenly spaced among the open sites, and all other places are random. */
static pb_status choose_places(pb_trial *trial, pb_error *error) {
    flooding *self = trial->state;
    const pb_map *map = trial->workload->map;
    if (pb_refuse_changes(trial, error) != PB_OK)
        return PB_ERR_LIMIT;
    if (!map->nodes || map->layout.compass)
        return pb_fail(error, PB_ERR_LIMIT, "the map has %s",
                       map->nodes ? "headings" : "no open place");
    pb_site *open = calloc(map->nodes, sizeof *open);
    if (!open)
        return pb_fail_memory(error);
    for (pb_site site = 0, found = 0; site < map->layout.sites; site++)
        if (pb_site_is_open(map, site))
            open[found++] = site;
    uint64_t seed = trial->options->seed;
    for (uint64_t i = 0; i < MATRIX_SIDE; i++) {
        self->sources[i] = open[i < FLOODS ? (2 * i + 1) * map->nodes / FLOODS / 2
                                           : pb_random_below(&seed, map->nodes)];
        self->targets[i] = open[pb_random_below(&seed, map->nodes)];
    }
    free(open);
    trial->record->queries = FLOODS;
    return PB_OK;
}

static pb_status prepare_textbook(pb_trial *trial, pb_error *error) {
    flooding *self = trial->state;
    const pb_map *map = trial->workload->map;
    pb_status status = choose_places(trial, error);
    if (status == PB_OK)
        status = pb_sweep_workload_find_grid(trial->workload, error);
    if (status != PB_OK)
        return status;
    pb_plain_grid grid = trial->workload->grid;
    for (size_t i = 0; i < FLOODS; i++)
        grid.open = pb_site_is_water(map, self->sources[i]) ? NULL : grid.open;
    double start = pb_now();
    if (!pb_textbook_open(&self->book, map, &grid) ||
        !pb_textbook_search_open(&self->book, &self->search))
        return pb_fail_memory(error);
    trial->record->prepare_seconds = pb_now() - start;
    return PB_OK;
}

static pb_status prepare_flood(pb_trial *trial, pb_error *error) {
    pb_status status = choose_places(trial, error);
    if (status != PB_OK)
        return status;
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = PB_FLOOD_FROM_SOURCES;
    double start = pb_now();
    status =
        pb_flood_create(trial->workload->map, &options, &((flooding *)trial->state)->flood, error);
    trial->record->prepare_seconds = pb_now() - start;
    trial->record->memory_bytes = pb_flood_memory(trial->workload->map, &options);
    return status;
}

static pb_status prepare_matrix(pb_trial *trial, pb_error *error) {
    flooding *self = trial->state;
    pb_status status = choose_places(trial, error);
    if (status != PB_OK)
        return status;
    uint32_t nodes = trial->workload->map->nodes;
    trial->record->queries = self->side = nodes < MATRIX_SIDE ? nodes : MATRIX_SIDE;
    self->values = calloc(self->side * self->side, sizeof *self->values);
    trial->record->memory_bytes = self->side * self->side * sizeof *self->values;
    return self->values ? PB_OK : pb_fail_memory(error);
}

static pb_status flood_from(const pb_trial *trial, pb_site source, pb_error *error) {
    flooding *self = trial->state;
    if (!self->flood)
        return pb_textbook_find(&self->book, &self->search, source, PB_NO_SITE)
                   ? PB_OK
                   : pb_fail_memory(error);
    pb_status status = pb_flood_start(self->flood, &(pb_seed){source, 0}, 1, INFINITY, error);
    return status == PB_OK ? pb_flood_run(trial->engine, self->flood, error) : status;
}

static pb_status heed_cancel(const pb_trial *trial, const char *stage, size_t done,
                             pb_error *error) {
    if (pb_trial_goes_on(trial, (pb_progress){stage, done, FLOODS}))
        return PB_OK;
    return pb_fail(error, PB_ERR_CANCELLED, "%s", pb_status_name(PB_ERR_CANCELLED));
}

static pb_status run_floods(pb_trial *trial, pb_pass *pass, pb_error *error) {
    flooding *self = trial->state;
    pb_status status = PB_OK;
    self->search.expansions = 0;
    for (size_t i = 0; status == PB_OK && i < pass->count; i++) {
        double start = pb_now();
        status = flood_from(trial, self->sources[i], error);
        pass->seconds += pass->times[i] = pb_now() - start;
        if (status == PB_OK)
            status = heed_cancel(trial, "flooding", i + 1, error);
    }
    pass->expansions = self->search.expansions;
    if (!self->flood)
        trial->record->memory_bytes = pb_textbook_search_bytes(&self->book, &self->search);
    return status;
}

/* Nothing is kept from one matrix to the next, so its preparation counts in its time. */
static pb_status run_matrix(pb_trial *trial, pb_pass *pass, pb_error *error) {
    flooding *self = trial->state;
    pb_matrix_options options;
    pb_matrix_options_default(&options, sizeof options);
    options.sources = self->sources;
    options.targets = self->targets;
    options.source_count = options.target_count = self->side;
    double start = pb_now();
    pb_status status = pb_matrix_fill(trial->engine, trial->workload->map, &options, self->values,
                                      self->side * self->side * sizeof *self->values, NULL, error);
    pass->seconds = pb_now() - start;
    for (size_t i = 0; i < pass->count; i++)
        pass->times[i] = pass->seconds / (double)pass->count;
    return status;
}

static void check_row(const pb_trial *trial, size_t row, const pb_weight *weights, pb_error *note) {
    const flooding *self = trial->state;
    const pb_map *map = trial->workload->map;
    for (size_t column = 0; column < (self->side ? self->side : map->layout.sites); column++) {
        pb_site site = self->side ? self->targets[column] : (pb_site)column;
        double cost = self->side    ? self->values[row * self->side + column]
                      : self->flood ? pb_flood_cost(self->flood, site)
                                    : pb_textbook_cost(&self->book, &self->search, site);
        double right = (double)weights[site] / map->scale;
        if (weights[site] == PB_WEIGHT_FAR ? isinf(cost) : fabs(cost - right) <= 1e-6 * right)
            continue;
        if (trial->record->wrong++ == 0)
            pb_set_error(note, PB_OK,
                         "the cost from site %" PRIu32 " to site %" PRIu32 " is not the verifier's",
                         self->sources[row], site);
        return;
    }
}

/* Floods are run again, since each has replaced the last. Of a matrix it takes as many rows. */
static pb_status check_costs(pb_trial *trial, pb_error *note) {
    const flooding *self = trial->state;
    const pb_sweep_workload *workload = trial->workload;
    pb_weight *weights = calloc(workload->map->layout.sites, sizeof *weights);
    void *scratch = malloc(pb_verifier_scratch_bytes(workload->verifier));
    pb_status status = weights && scratch ? PB_OK : pb_fail_memory(note);
    for (size_t row = 0; status == PB_OK && row < FLOODS && row < trial->record->queries; row++) {
        status = heed_cancel(trial, "checking", row, note);
        if (status == PB_OK && !self->side)
            status = flood_from(trial, self->sources[row], note);
        if (status != PB_OK)
            break;
        pb_verifier_flood(workload->verifier, self->sources[row], false, weights, scratch);
        check_row(trial, row, weights, note);
        trial->record->found++;
    }
    free(weights);
    free(scratch);
    return status;
}

static void release(pb_trial *trial) {
    flooding *self = trial->state;
    free(self->values);
    pb_flood_destroy(self->flood);
    pb_textbook_search_close(&self->search);
    free(self->book.open);
}

const pb_contender_kind pb_textbook_flood_contender = {
    sizeof(flooding), .is_serial = true, .prepare = prepare_textbook,
    run_floods,       release,           check_costs};
const pb_contender_kind pb_flood_contender = {sizeof(flooding), .prepare = prepare_flood,
                                              run_floods, release, check_costs};
const pb_contender_kind pb_matrix_contender = {sizeof(flooding), .prepare = prepare_matrix,
                                               run_matrix, release, check_costs};
