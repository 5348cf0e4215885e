/* The A* over jump points that both methods share: its state, its queue and its way to the goal.
 *
 * The queue sorts by estimate only as far as buckets at most a step wide. Within a bucket the
 * newest label comes first, and a corner that is then reached more cheaply is expanded again. The
 * search ends when the bucket that found the goal is empty, so it is exact. */
#ifndef PB_SEARCH_JPS_SEARCH_H
#define PB_SEARCH_JPS_SEARCH_H

#include "search/jps/grid.h"
#include "search/request.h"

#define PB_JPS_BUCKETS 4096

/* One way of reaching a corner. Label 0 is the start, and also ends a list. */
typedef struct pb_jps_label {
    pb_weight weight;
    pb_jps_point at;
    uint32_t corner, arrival;
    uint32_t parent, next; /* labels: before it on its path, and after it in its bucket */
} pb_jps_label;

typedef struct pb_jps_state {
    const pb_allocator *allocator;
    /* By corner: the least weight so far, which is PB_WEIGHT_FAR between searches, and the
     * directions in which paths of that weight have arrived. */
    pb_weight *weights;
    uint8_t *arrivals;
    uint32_t corner_count;
    pb_jps_label *labels;
    size_t label_capacity;
    pb_jps_hop *hops;
    uint32_t hop_capacity;
    pb_site *path;
    size_t path_capacity;
    /* A window of buckets. The one after them has all the labels beyond the window. */
    uint32_t heads[PB_JPS_BUCKETS + 1];
    uint64_t filled[PB_JPS_BUCKETS / 64 + 1];
} pb_jps_state;

/* A search under way. */
typedef struct pb_jps_search {
    const pb_jps_grid *grid;
    const pb_search_request *request;
    pb_jps_state *state;
    pb_jps_rules rules;
    pb_jps_point goal;
    uint32_t approach[4]; /* how many steps in each straight direction can end at the goal */
    uint32_t label_count;
    pb_weight floor; /* the estimate at which the window starts */
    unsigned shift;  /* a bucket is 2 to this power wide */
    uint32_t bucket; /* all before it are empty */
    uint64_t expansions;
    bool over_budget, out_of_memory;
    pb_weight best; /* of a path to the goal, or PB_WEIGHT_FAR */
    uint32_t last;  /* the label from which that path's last leg leaves */
} pb_jps_search;

/* NULL when out of memory. */
pb_jps_state *pb_jps_state_in(const pb_jps_grid *grid, const pb_allocator *allocator);

/* These serve as pb_method's functions, and each `opaque` is a pb_jps_state. */
pb_status pb_jps_new_state(const pb_jps_grid *grid, void **opaque);
void pb_jps_free_state(void *opaque);
void pb_jps_match_state(void *opaque, const void *opaque_model);
size_t pb_jps_state_bytes(const void *opaque);

/* Starts a search and expands its start. */
void pb_jps_begin(pb_jps_search *search, const pb_jps_grid *grid, pb_jps_state *state,
                  const pb_search_request *request);

/* Goes on by scanning the grid, for up to so many expansions. Says whether the search is over. */
bool pb_jps_run(pb_jps_search *search, uint64_t most);

/* Reports the search, and leaves the state ready for another. */
pb_status pb_jps_end(pb_jps_search *search, pb_search_result *result);

/* The rare halves of the functions below. */
bool pb_jps_grow(pb_jps_search *search, size_t labels);
void pb_jps_move_window(pb_jps_search *search);
void pb_jps_walk_to_goal(pb_jps_search *search, uint32_t label);

/* Makes room for more labels, which may move them. */
static inline bool pb_jps_reserve(pb_jps_search *search, size_t more) {
    size_t labels = search->label_count + more;
    return labels <= search->state->label_capacity || pb_jps_grow(search, labels);
}

static inline void pb_jps_enqueue(pb_jps_search *search, uint32_t label, pb_weight estimate) {
    pb_jps_state *state = search->state;
    pb_weight bucket = (estimate - search->floor) >> search->shift;
    bucket = bucket < PB_JPS_BUCKETS ? bucket : PB_JPS_BUCKETS;
    state->labels[label].next = state->heads[bucket];
    state->heads[bucket] = label;
    state->filled[bucket / 64] |= UINT64_C(1) << bucket % 64;
}

/* Queues a label unless the corner has a better one, and says whether it did. A tie from a new
 * direction is kept, since it may go on in ways that the others don't. */
static inline bool pb_jps_offer(pb_jps_search *search, uint32_t parent, pb_weight weight,
                                pb_jps_point at, uint32_t corner, unsigned arrival) {
    pb_jps_state *state = search->state;
    pb_weight known = state->weights[corner];
    if (weight > known)
        return false;
    unsigned arrivals = 1u << arrival;
    if (weight == known) {
        if (state->arrivals[corner] & arrivals)
            return false;
        arrivals |= state->arrivals[corner];
    }
    state->weights[corner] = weight;
    uint32_t index = search->label_count++;
    state->labels[index] = (pb_jps_label){weight, at, corner, arrival, parent, 0};
    pb_jps_enqueue(search, index, weight + pb_jps_distance(&search->rules, at, search->goal));
    state->arrivals[corner] = (uint8_t)arrivals;
    return true;
}

/* Moves on to the first bucket with a label, if the search needs it. */
static inline bool pb_jps_next_bucket(pb_jps_search *search) {
    pb_jps_state *state = search->state;
    if (search->best != PB_WEIGHT_FAR)
        return false;
    uint32_t word = search->bucket / 64;
    uint64_t filled = state->filled[word] &= ~(UINT64_C(1) << search->bucket % 64);
    while (!filled) {
        if (++word == PB_JPS_BUCKETS / 64) {
            if (!state->heads[PB_JPS_BUCKETS])
                return false;
            pb_jps_move_window(search);
            return true;
        }
        filled = state->filled[word];
    }
    search->bucket = word * 64 + pb_lowest_bit(filled);
    return true;
}

/* Counts an expansion, if the budget allows it. */
static inline bool pb_jps_spend(pb_jps_search *search, pb_jps_point at) {
    if (search->expansions == search->request->max_expansions) {
        search->over_budget = true;
        return false;
    }
    search->expansions++;
    if (search->request->visited)
        search->request->visited[pb_jps_site(search->grid, at)] = 1;
    return true;
}

/* The next label to expand, or 0 if the search is over. */
static inline uint32_t pb_jps_next(pb_jps_search *search) {
    pb_jps_state *state = search->state;
    for (;;) {
        if (!state->heads[search->bucket] && !pb_jps_next_bucket(search))
            return 0;
        uint32_t index = state->heads[search->bucket];
        const pb_jps_label *label = &state->labels[index];
        state->heads[search->bucket] = label->next;
        if (label->weight != state->weights[label->corner])
            continue;
        if (search->best != PB_WEIGHT_FAR &&
            label->weight + pb_jps_distance(&search->rules, label->at, search->goal) >=
                search->best)
            continue;
        return pb_jps_spend(search, label->at) ? index : 0;
    }
}

/* Looks for a last leg, from a label in one of a set of directions to the goal. So no scan need
 * watch for the goal. */
static inline void pb_jps_try_goal(pb_jps_search *search, uint32_t label, unsigned directions) {
    pb_jps_leg leg =
        pb_jps_leg_between(search->rules.style, search->state->labels[label].at, search->goal);
    unsigned allowed = (directions >> leg.lead & 1) | (leg.lead_steps == 0);
    if (allowed & (leg.tail_steps <= search->approach[leg.tail]))
        pb_jps_walk_to_goal(search, label);
}

/* Expands a label by scanning the grid. Returns false if there is no memory. */
static inline bool pb_jps_expand(pb_jps_search *search, uint32_t label, unsigned directions) {
    pb_jps_state *state = search->state;
    pb_jps_label from = state->labels[label];
    pb_jps_try_goal(search, label, directions);
    uint32_t count = pb_jps_scan(search->grid, from.at, directions, state->hops);
    if (!pb_jps_reserve(search, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        pb_jps_hop hop = state->hops[i];
        pb_weight weight = from.weight + pb_jps_distance(&search->rules, from.at, hop.to);
        pb_jps_offer(search, label, weight, hop.to, pb_jps_corner(search->grid, hop.to),
                     hop.arrival);
    }
    return true;
}

#endif
