/* An outside solver as a contender: watches the child that hosts it, and takes in its paths. */
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/number.h"
#include "sweep/contenders/entry_host.h"
#include "sweep/trial.h"

static const double POLL_SECONDS = 0.05;

typedef struct visit {
    const pb_trial *trial; /* NULL for an introduction */
    double time_limit, spent;
    pb_child *child;
    bool has_answered; /* this child has */
    char folder[PB_TEMPORARY_PATH_SIZE], file[PB_TEMPORARY_PATH_SIZE + 8];
    pb_list points, sites;
} visit;

/* Ends the child, and fails with what it did and when. `deed` is NULL if it ended by itself. */
static pb_status dismiss(visit *self, pb_status status, const char *deed, pb_error *error) {
    static const char *const stages[] = {"being loaded", "preprocessing", "preparing to search",
                                         "taking in changes"};
    uint64_t mark = *pb_child_mark(self->child), index = mark - PB_HOST_ANSWERING;
    pb_child_fate fate = pb_child_stop(self->child);
    self->child = NULL;
    deed = deed ? deed : fate.text;
    if (mark < PB_HOST_ANSWERING)
        return pb_fail(error, status, "it %s while %s", deed, stages[mark]);
    if (!self->trial || index >= self->trial->workload->count)
        return pb_fail(error, status, "it %s", deed);
    const pb_layout *layout = &self->trial->workload->map->layout;
    pb_query query = self->trial->workload->queries[index];
    return pb_fail(error, status,
                   "it %s on the query from %" PRIu32 ",%" PRIu32 " to %" PRIu32 ",%" PRIu32, deed,
                   pb_site_x(layout, query.from), pb_site_y(layout, query.from),
                   pb_site_x(layout, query.to), pb_site_y(layout, query.to));
}

static pb_status keep_to_limits(visit *self, pb_error *error) {
    if (self->spent > self->time_limit) {
        char limit[PB_COST_TEXT_SIZE], deed[100];
        pb_format_cost(self->time_limit, limit);
        snprintf(deed, sizeof deed, "ran past the time limit of %s s", limit);
        return dismiss(self, PB_ERR_SYSTEM, deed, error);
    }
    const pb_trial *trial = self->trial;
    if (!trial)
        return PB_OK;
    size_t most = pb_engine_max_memory(trial->engine);
    if (most && pb_child_memory(self->child) > most)
        return dismiss(self, PB_ERR_MEMORY, "went over the memory limit", error);
    uint64_t mark = *pb_child_mark(self->child);
    pb_progress progress = {"solving", mark < PB_HOST_ANSWERING ? 0 : mark - PB_HOST_ANSWERING,
                            trial->workload->count};
    return pb_trial_goes_on(trial, progress)
               ? PB_OK
               : dismiss(self, PB_ERR_CANCELLED, "was cancelled", error);
}

/* With NULL it waits for the child to end instead. */
static pb_status await(visit *self, void *bytes, size_t size, pb_error *error) {
    char ignored;
    for (size_t done = 0; !bytes || done < size;) {
        double start = pb_now();
        ptrdiff_t got = pb_child_receive(self->child, bytes ? (char *)bytes + done : &ignored,
                                         bytes ? size - done : 1, POLL_SECONDS);
        if (got < 0)
            return bytes ? dismiss(self, PB_ERR_SYSTEM, NULL, error) : PB_OK;
        done += (size_t)got;
        double before = self->spent;
        self->spent += pb_now() - start;
        bool is_due = floor(self->spent / POLL_SECONDS) > floor(before / POLL_SECONDS);
        pb_status status = is_due || !got ? keep_to_limits(self, error) : PB_OK;
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

static pb_status start_host(visit *self, pb_host_task task, const char *library,
                            pb_host_greeting *greeting, pb_error *error) {
    pb_host_brief brief = {task, library, self->file, self->trial ? self->trial->workload : NULL};
    pb_child_stop(self->child);
    self->has_answered = false;
    pb_status status = pb_child_start(pb_host_entry, &brief, &self->child, error);
    if (status == PB_OK)
        status = await(self, greeting, sizeof *greeting, error);
    if (status != PB_OK)
        return status;
    greeting->text[sizeof greeting->text - 1] = '\0';
    return greeting->is_entry ? PB_OK : pb_fail(error, PB_ERR_ARGUMENT, "%s", greeting->text);
}

pb_status pb_entry_introduce(pb_contender *entry, double time_limit, pb_error *error) {
    visit self = {.time_limit = time_limit};
    pb_host_greeting greeting;
    pb_status status = start_host(&self, PB_HOST_INTRODUCE, entry->path, &greeting, error);
    pb_child_stop(self.child);
    if (status != PB_OK) {
        pb_prefix_error(error, "%s", entry->path);
        return status;
    }
    memcpy(entry->title, greeting.text, sizeof entry->title - 1);
    for (char *at = entry->title; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    entry->takes_changes = greeting.takes_changes;
    return PB_OK;
}

static pb_status prepare(pb_trial *trial, pb_error *error) {
    visit *self = trial->state;
    const pb_contender *entry = trial->contender;
    const pb_plain_grid *grid = &trial->workload->grid;
    self->trial = trial;
    self->time_limit = trial->options->time_limit;
    pb_status status = entry->takes_changes ? PB_OK : pb_refuse_changes(trial, error);
    if (status == PB_OK)
        status = pb_sweep_workload_find_grid(trial->workload, error);
    if (status != PB_OK)
        return status;
    if (!grid->open)
        return pb_fail(error, PB_ERR_LIMIT,
                       "an entry takes only a grid of one cost, under the default rules%s",
                       trial->workload->map->water
                           ? ", and no query in water; `terrain` W=blocked makes that a wall"
                           : "");
    if (grid->width > INT16_MAX || grid->height > INT16_MAX)
        return pb_fail(error, PB_ERR_LIMIT, "an entry takes at most %d cells a side", INT16_MAX);
    if ((status = pb_make_temporary_folder(self->folder, error)) != PB_OK)
        return status;
    snprintf(self->file, sizeof self->file, "%s/index", self->folder);
    pb_host_greeting preprocessed, prepared;
    status = start_host(self, PB_HOST_PREPROCESS, entry->path, &preprocessed, error);
    if (status == PB_OK)
        status = await(self, NULL, 0, error);
    if (status == PB_OK)
        status = start_host(self, PB_HOST_SEARCH, entry->path, &prepared, error);
    if (status == PB_OK)
        trial->record->prepare_seconds = preprocessed.seconds + prepared.seconds;
    trial->record->chosen = entry->title;
    return status;
}

/* Fills in the cells between points that share a row, a column or a diagonal. Any other leg stays a
 * jump, for the check to find. */
static bool list_sites(const pb_layout *layout, const pb_list *points, size_t most,
                       pb_list *sites) {
    const pb_entry_point *point = points->items;
    sites->count = 0;
    for (size_t i = 0; i < points->count && sites->count <= most; i++) {
        const int x = point[i].x, y = point[i].y;
        const int dx = i ? x - point[i - 1].x : 0, dy = i ? y - point[i - 1].y : 0;
        const int longer = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
        const int steps = i && (!dx || !dy || abs(dx) == abs(dy)) ? longer : 1;
        pb_site *site = pb_list_extend(sites, (size_t)steps, sizeof *site);
        if (!site)
            return false;
        for (int back = steps - 1; back >= 0; back--)
            *site++ = pb_cell_site(layout, x - back * (dx / steps), y - back * (dy / steps));
    }
    return true;
}

static pb_status take_reply(visit *self, pb_pass *pass, size_t i, pb_error *error) {
    const pb_sweep_workload *workload = self->trial->workload;
    const size_t most = pb_most_entry_points(&workload->grid);
    pb_host_reply reply;
    pb_status status = await(self, &reply, sizeof reply, error);
    if (status != PB_OK)
        return status;
    if (reply.points > most || !(reply.seconds >= 0 && reply.edit_seconds >= 0) ||
        !isfinite(reply.seconds + reply.edit_seconds))
        return dismiss(self, PB_ERR_SYSTEM, "wrote over what is not its own", error);
    self->points.count = 0;
    if (!pb_list_extend(&self->points, reply.points, sizeof(pb_entry_point)))
        return pb_fail_memory(error);
    status = await(self, self->points.items, reply.points * sizeof(pb_entry_point), error);
    if (status != PB_OK)
        return status;
    pass->times[i] = reply.seconds;
    pass->seconds += reply.seconds + reply.edit_seconds;
    pass->edit_seconds += reply.edit_seconds;
    if (!list_sites(&workload->map->layout, &self->points, most, &self->sites))
        return pb_fail_memory(error);
    pass->answers[i] = reply.points ? (pb_answer){NAN, (uint32_t)self->sites.count, PB_FOUND}
                                    : (pb_answer){INFINITY, 0, PB_NO_PATH};
    if (pb_pass_keep_path(pass, i, self->sites.items) != PB_OK)
        return pb_fail_memory(error);
    return !reply.is_waiting || pb_child_send(self->child, "", 1)
               ? PB_OK
               : dismiss(self, PB_ERR_SYSTEM, NULL, error);
}

static pb_status run(pb_trial *trial, pb_pass *pass, pb_error *error) {
    visit *self = trial->state;
    pb_status status = PB_OK;
    if (trial->workload->changes && self->has_answered)
        status =
            start_host(self, PB_HOST_SEARCH, trial->contender->path, &(pb_host_greeting){0}, error);
    if (status != PB_OK)
        return status;
    self->has_answered = true;
    if (!pb_child_send(self->child, &(pb_host_request){pass->first, pass->count},
                       sizeof(pb_host_request)))
        return dismiss(self, PB_ERR_SYSTEM, NULL, error);
    for (size_t i = 0; status == PB_OK && i < pass->count; i++)
        status = take_reply(self, pass, i, error);
    if (status != PB_OK)
        return status;
    trial->record->memory_bytes = pb_child_memory(self->child);
    return keep_to_limits(self, error);
}

static void release(pb_trial *trial) {
    visit *self = trial->state;
    if (self->child && pb_child_send(self->child, &(pb_host_request){0}, sizeof(pb_host_request))) {
        self->time_limit = self->spent + 0.5; /* for it to free its data and print its last */
        (void)await(self, NULL, 0, NULL);
    }
    pb_child_stop(self->child);
    pb_sweep_record *record = trial->record;
    record->table_bytes = pb_remove_temporary_folder(self->folder);
    if (record->memory_bytes < record->table_bytes) /* it may have mapped them */
        record->memory_bytes = record->table_bytes;
    free(self->points.items);
    free(self->sites.items);
}

const pb_contender_kind pb_entry_contender = {.state_size = sizeof(visit),
                                              .is_serial = true,
                                              .is_outsider = true,
                                              .prepare = prepare,
                                              .run = run,
                                              .release = release};
