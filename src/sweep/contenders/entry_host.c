/* Loads an entry, and calls and times it as the competition's own driver does. All of this runs in
 * a child, which simply ends if it lacks memory or its parent has gone. */
#include "sweep/contenders/entry_host.h"

#include <stdio.h>

#include "base/clock.h"

enum { OUTBOX_BYTES = 1 << 16 };

/* The dynamic interface, which is C. A patch has a bit for each open cell, row by row. */
typedef struct patch {
    const uint8_t *bits;
    uint16_t width, height;
    pb_entry_point corner;
} patch;

typedef struct path_part {
    const pb_entry_point *points;
    uint32_t count;
    uint8_t is_incomplete;
} path_part;

typedef struct dynamic_entry {
    void (*preprocess)(patch map, const char *file);
    void *(*prepare)(patch map, const char *file);
    void (*change)(void *data, const patch *changes, uint32_t count);
    path_part (*find)(void *data, pb_entry_point start, pb_entry_point goal);
    void (*release)(void *data);
    const char *(*name)(void);
} dynamic_entry;

typedef struct host {
    pb_child *child;
    const pb_sweep_workload *workload;
    pb_plain_grid grid; /* this process's copy, so it is free to change */
    pb_classic *classic;

    dynamic_entry dynamic;
    void *data;
    uint8_t *bits;  /* of the grid, which the entry may keep looking at */
    patch *changes; /* as the workload's */
    pb_list points;

    char outbox[OUTBOX_BYTES];
    size_t waiting;
} host;

static void *required(void *memory) {
    if (!memory)
        abort();
    return memory;
}

/* Returns the function that it lacks, or NULL. */
static const char *find_dynamic(void *library, dynamic_entry *entry) {
    static const char *const names[] = {"gppc_preprocess_init_map", "gppc_search_init",
                                        "gppc_map_change",          "gppc_get_path",
                                        "gppc_free_data",           "gppc_get_name"};
    pb_any_fn *found[sizeof names / sizeof *names];
    _Static_assert(sizeof found == sizeof *entry, "a name for each function, in their order");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!(found[i] = pb_library_function(library, names[i])))
            return names[i];
    memcpy(entry, found, sizeof found);
    return NULL;
}

/* Returns whether it is an entry. */
static bool load(host *self, const char *path, pb_host_greeting *greeting) {
    pb_error error;
    void *library = pb_load_library(path, &error);
    if (!library) {
        snprintf(greeting->text, sizeof greeting->text, "cannot load it: %.250s", error.message);
        return false;
    }
    const char *missing = NULL;
    greeting->takes_changes = pb_library_function(library, "gppc_get_path") != NULL;
    if (greeting->takes_changes)
        missing = find_dynamic(library, &self->dynamic);
    else
        self->classic = pb_classic_open(library, &missing);
    if (greeting->takes_changes ? missing != NULL : !self->classic) {
        snprintf(
            greeting->text, sizeof greeting->text, "it is no entry: it has no %s%s", missing,
            greeting->takes_changes
                ? ""
                : " as the classic Entry.h declares it, built with libstdc++; nor gppc_get_path");
        return false;
    }
    const char *name = self->classic ? pb_classic_name(self->classic) : self->dynamic.name();
    snprintf(greeting->text, sizeof greeting->text, "%s", name ? name : "");
    return true;
}

static void put_bit(uint8_t *bits, size_t index, bool is_set) {
    bits[index / 8] =
        (uint8_t)((bits[index / 8] & ~(1u << index % 8)) | (unsigned)is_set << index % 8);
}

static void pack_changes(host *self) {
    const pb_sweep_workload *workload = self->workload;
    size_t count = pb_changes_due(workload, workload->count - 1);
    uint8_t **packed = required(calloc(workload->scenario.patches.count + 1, sizeof *packed));
    self->changes = required(calloc(count + 1, sizeof *self->changes));
    for (size_t i = 0; i < count; i++) {
        const pb_grid_change *change = &workload->changes[i];
        size_t cells = (size_t)change->width * change->height;
        if (!packed[change->patch]) {
            packed[change->patch] = required(calloc(cells / 8 + 8, 1));
            for (size_t cell = 0; cell < cells; cell++)
                put_bit(packed[change->patch], cell, change->costs[cell] > 0);
        }
        self->changes[i] = (patch){packed[change->patch],
                                   (uint16_t)change->width,
                                   (uint16_t)change->height,
                                   {(uint16_t)change->x, (uint16_t)change->y}};
    }
    free(packed);
}

/* Returns the entry's own time. */
static double give_map(host *self, const pb_host_brief *brief) {
    const pb_plain_grid *grid = &self->grid;
    const size_t cells = (size_t)grid->width * grid->height;
    const bool searches = brief->task == PB_HOST_SEARCH;
    if (self->classic) {
        pb_classic_set_map(self->classic, grid->open, (int)grid->width, (int)grid->height,
                           brief->file);
    } else {
        self->bits = required(calloc(cells / 8 + 8, 1));
        for (size_t cell = 0; cell < cells; cell++)
            put_bit(self->bits, cell, grid->open[cell]);
        pack_changes(self);
    }
    const patch map = {self->bits, (uint16_t)grid->width, (uint16_t)grid->height, {0, 0}};
    *pb_child_mark(self->child) = searches ? PB_HOST_PREPARING : PB_HOST_PREPROCESSING;
    double start = pb_now();
    if (self->classic)
        (searches ? pb_classic_prepare : pb_classic_preprocess)(self->classic);
    else if (searches)
        self->data = self->dynamic.prepare(map, brief->file);
    else
        self->dynamic.preprocess(map, brief->file);
    return pb_now() - start;
}

static double make_changes(host *self, size_t query) {
    const size_t first = pb_changes_done(self->workload, query),
                 end = pb_changes_due(self->workload, query);
    if (first == end || self->classic)
        return 0;
    for (size_t i = first; i < end; i++) {
        const pb_grid_change *change = &self->workload->changes[i];
        pb_change_grid(&self->grid, change);
        for (size_t y = change->y; y < change->y + change->height; y++) {
            size_t row = y * self->grid.width + change->x;
            for (size_t site = row; site < row + change->width; site++)
                put_bit(self->bits, site, self->grid.open[site]);
        }
    }
    *pb_child_mark(self->child) = PB_HOST_CHANGING;
    double start = pb_now();
    self->dynamic.change(self->data, self->changes + first, (uint32_t)(end - first));
    return pb_now() - start;
}

/* The parts are joined, but an empty one means that there is no path after all. */
static void find_in_parts(host *self, pb_entry_point from, pb_entry_point to,
                          pb_host_reply *reply) {
    const size_t most = pb_most_entry_points(&self->grid);
    self->points.count = 0;
    path_part part;
    do {
        double start = pb_now();
        part = self->dynamic.find(self->data, from, to);
        reply->seconds += pb_now() - start;
        size_t count = part.count < most ? part.count : most;
        if (count)
            memcpy(required(pb_list_extend(&self->points, count, sizeof from)), part.points,
                   count * sizeof from);
    } while (part.count && part.is_incomplete && self->points.count <= most);
    reply->points = part.count ? self->points.count : 0;
}

static void flush(host *self) {
    if (!pb_child_send(self->child, self->outbox, self->waiting))
        _Exit(1);
    self->waiting = 0;
}

static void post(host *self, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        if (self->waiting == OUTBOX_BYTES)
            flush(self);
        part =
            size - done < OUTBOX_BYTES - self->waiting ? size - done : OUTBOX_BYTES - self->waiting;
        memcpy(self->outbox + self->waiting, (const char *)bytes + done, part);
        self->waiting += part;
    }
}

static void receive(const host *self, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t got = pb_child_receive(self->child, (char *)bytes + done, size - done, 60);
        if (got < 0)
            _Exit(1);
        done += (size_t)got;
    }
}

static pb_entry_point point_of(const pb_plain_grid *grid, pb_site site) {
    return (pb_entry_point){(uint16_t)(site % grid->width), (uint16_t)(site / grid->width)};
}

/* The competition asks only about open cells, so an entry is spared the others. */
static void answer(host *self, size_t index) {
    const pb_plain_grid *grid = &self->grid;
    const pb_query query = self->workload->queries[index];
    const uint32_t sites = grid->width * grid->height;
    const size_t most = pb_most_entry_points(grid);
    pb_host_reply reply = {.edit_seconds = make_changes(self, index)};
    const pb_entry_point *points = NULL, from = point_of(grid, query.from),
                         to = point_of(grid, query.to);
    *pb_child_mark(self->child) = PB_HOST_ANSWERING + index;
    if (query.from < sites && query.to < sites && grid->open[query.from] && grid->open[query.to]) {
        if (self->classic) {
            double start = pb_now();
            reply.points = pb_classic_find(self->classic, from, to, most, &points);
            reply.seconds = pb_now() - start;
        } else {
            find_in_parts(self, from, to, &reply);
            points = self->points.items;
        }
        if (!reply.points && query.from == query.to) { /* the interface allows an empty path */
            points = &from;
            reply.points = 1;
        }
    }
    reply.points = reply.points < most ? reply.points : most;
    reply.is_waiting = self->waiting + sizeof reply + reply.points * sizeof *points >= OUTBOX_BYTES;
    post(self, &reply, sizeof reply);
    post(self, points, reply.points * sizeof *points);
    if (!reply.is_waiting)
        return;
    flush(self);
    receive(self, &(char){0}, 1);
}

void pb_host_entry(pb_child *child, void *context) {
    const pb_host_brief *brief = context;
    host self = {.child = child, .workload = brief->workload};
    pb_host_greeting greeting = {0};
    const bool is_entry = load(&self, brief->library, &greeting);
    greeting.is_entry = is_entry;
    if (is_entry && brief->task != PB_HOST_INTRODUCE) {
        self.grid = brief->workload->grid;
        greeting.seconds = give_map(&self, brief);
    }
    post(&self, &greeting, sizeof greeting);
    flush(&self);
    if (!is_entry || brief->task != PB_HOST_SEARCH)
        return;
    pb_host_request request;
    do {
        receive(&self, &request, sizeof request);
        for (size_t i = 0; i < request.count; i++)
            answer(&self, request.first + i);
        flush(&self);
    } while (request.count);
    if (!self.classic)
        self.dynamic.release(self.data);
}
