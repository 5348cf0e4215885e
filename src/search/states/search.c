/* A* that reopens a state whenever it finds a cheaper way there, so that any admissible heuristic
 * gives an optimal path. */
#include "search/states/search.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"

enum { EXPANSIONS_PER_POLL = 64 };

/* The search under way. */
struct pb_successors {
    const pb_state_options *options;
    void *context;
    pb_state_store *store;
    uint32_t parent; /* the state being expanded */
    double so_far;   /* its cost from the start */
    pb_status status;
    pb_error *error;
};

static pb_status fail_to_store(const pb_successors *search, pb_status status) {
    return pb_fail(search->error, status, "%s after %" PRIu32 " states",
                   status == PB_ERR_LIMIT ? "the search is too large" : "out of memory",
                   search->store->count);
}

static pb_status start_record(const pb_successors *search, uint32_t number) {
    pb_estimate_fn heuristic = search->options->heuristic;
    double estimate =
        heuristic ? heuristic(pb_stored_state(search->store, number), search->context) : 0;
    if (!(estimate >= 0))
        return pb_fail(search->error, PB_ERR_ARGUMENT,
                       "the heuristic must give 0 or more, but gave %s",
                       isnan(estimate) ? "NaN" : "a negative estimate");
    /* A negative zero would sort last in the heap. */
    search->store->records[number] =
        (pb_state_record){.so_far = INFINITY, .estimate = fabs(estimate)};
    return PB_OK;
}

static pb_status relax(const pb_successors *search, const void *state, double cost,
                       uint32_t action) {
    pb_state_store *store = search->store;
    double so_far = search->so_far + cost;
    if (!(cost >= 0))
        return pb_fail(search->error, PB_ERR_ARGUMENT,
                       "a cost must be 0 or more, but that of action %" PRIu32 " is %s", action,
                       isnan(cost) ? "NaN" : "negative");
    if (isinf(so_far))
        return pb_fail(search->error, PB_ERR_LIMIT, "a path's cost is too large for a double");
    uint32_t number, known = store->count;
    pb_status status = pb_state_store_find(store, state, &number);
    if (status != PB_OK)
        return fail_to_store(search, status);
    if (number == known)
        status = start_record(search, number);
    pb_state_record *record = &store->records[number];
    if (status != PB_OK || so_far >= record->so_far || isinf(record->estimate))
        return status;
    *record = (pb_state_record){so_far, record->estimate, cost, search->parent, action, true};
    double total = so_far + search->options->heuristic_weight * record->estimate;
    pb_heap_push(&store->heap,
                 (pb_heap_entry){pb_heap_key(total), pb_heap_tie(record->estimate), number});
    return PB_OK;
}

void pb_add_successor(pb_successors *successors, const void *state, double cost, uint32_t action) {
    if (successors->status != PB_OK || cost == INFINITY)
        return;
    if (state)
        successors->status = relax(successors, state, cost, action);
    else
        successors->status = pb_fail(successors->error, PB_ERR_ARGUMENT,
                                     "the state after action %" PRIu32 " is NULL", action);
}

/* The callback gets a copy, since the store may move while it adds successors. */
static pb_status expand(pb_successors *search, uint32_t number, void *copy) {
    pb_state_record *record = &search->store->records[number];
    record->is_open = false;
    search->parent = number;
    search->so_far = record->so_far;
    memcpy(copy, pb_stored_state(search->store, number), search->options->state_size);
    pb_status status = search->options->successors(copy, search, search->context);
    if (search->status != PB_OK || status == PB_OK)
        return search->status;
    return pb_fail(search->error, status, "the successors callback failed: %s",
                   pb_status_name(status));
}

static size_t round_to_double(size_t bytes) {
    return (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

static pb_status trace(const pb_successors *search, uint32_t goal, pb_answer *answer,
                       pb_state_trail *trail) {
    const pb_state_store *store = search->store;
    uint32_t length = 0;
    for (uint32_t at = goal; at != PB_NO_STATE; at = store->records[at].parent)
        length++;
    size_t costs_at = round_to_double(length * store->state_size);
    size_t bytes = costs_at + length * (sizeof(double) + sizeof(uint32_t));
    if (bytes > trail->bytes) {
        free(trail->buffer);
        trail->buffer = malloc(bytes);
        trail->bytes = trail->buffer ? bytes : 0;
    }
    if (!trail->buffer)
        return pb_fail_memory(search->error);

    char *states = trail->buffer;
    double *costs = (double *)(states + costs_at);
    uint32_t *actions = (uint32_t *)(costs + length);
    for (uint32_t i = length, at = goal; i-- > 0; at = store->records[at].parent) {
        memcpy(states + i * store->state_size, pb_stored_state(store, at), store->state_size);
        if (i > 0) {
            costs[i - 1] = store->records[at].last_cost;
            actions[i - 1] = store->records[at].action;
        }
    }
    /* Summed afresh: a state on the way may have got cheaper since the goal was reached. */
    *answer = (pb_answer){0, length, PB_FOUND};
    for (uint32_t i = 0; i + 1 < length; i++)
        answer->cost += costs[i];
    trail->path =
        (pb_state_path){sizeof trail->path, length, states, actions, costs, trail->path.expansions};
    return PB_OK;
}

pb_status pb_search_states(pb_worker *worker, const pb_state_options *options,
                           pb_state_store *store, void *copy, pb_state_query query,
                           pb_answer *answer, pb_state_trail *trail, pb_error *error) {
    if (!query.start)
        return pb_fail(error, PB_ERR_ARGUMENT, "the start is NULL");
    *answer = (pb_answer){INFINITY, 0, PB_NO_PATH};
    trail->path = (pb_state_path){.size = sizeof trail->path};
    pb_state_store_clear(store);
    pb_successors search = {options, query.context, store, PB_NO_STATE, 0, PB_OK, error};
    pb_status status = relax(&search, query.start, 0, 0);
    for (uint64_t expansions = 0; status == PB_OK && store->heap.count;) {
        uint32_t number = pb_heap_pop(&store->heap).item;
        if (!store->records[number].is_open)
            continue;
        if (options->is_goal(pb_stored_state(store, number), query.context))
            return trace(&search, number, answer, trail);
        if (expansions == options->max_expansions && expansions) {
            answer->outcome = PB_OVER_BUDGET;
            break;
        }
        trail->path.expansions = ++expansions;
        status = expand(&search, number, copy);
        if (status == PB_OK && expansions % EXPANSIONS_PER_POLL == 0)
            status = pb_advance(worker, 0);
    }
    return status;
}
