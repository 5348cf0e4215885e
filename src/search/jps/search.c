/* Starts and ends a search over jump points, and writes out its path. */
#include "search/jps/search.h"

#include "base/allocator.h"

#define FIRST_LABELS 1024

pb_jps_state *pb_jps_state_in(const pb_jps_grid *grid, const pb_allocator *allocator) {
    pb_jps_state *state = PB_ALLOCATE(allocator, pb_jps_state, 1);
    if (!state)
        return NULL;
    state->allocator = allocator;
    state->corner_count = grid->corner_count;
    state->label_capacity = FIRST_LABELS;
    state->hop_capacity = grid->max_hops;
    state->weights = PB_ALLOCATE(allocator, pb_weight, grid->corner_count);
    state->arrivals = PB_ALLOCATE(allocator, uint8_t, grid->corner_count);
    state->labels = PB_ALLOCATE(allocator, pb_jps_label, FIRST_LABELS);
    state->hops = PB_ALLOCATE(allocator, pb_jps_hop, grid->max_hops);
    if (!state->weights || !state->arrivals || !state->labels || !state->hops) {
        pb_jps_free_state(state);
        return NULL;
    }
    for (uint32_t corner = 0; corner < grid->corner_count; corner++)
        state->weights[corner] = PB_WEIGHT_FAR;
    return state;
}

pb_status pb_jps_new_state(const pb_jps_grid *grid, void **opaque) {
    *opaque = pb_jps_state_in(grid, NULL);
    return *opaque ? PB_OK : PB_ERR_MEMORY;
}

void pb_jps_free_state(void *opaque) {
    pb_jps_state *state = (pb_jps_state *)opaque;
    if (!state)
        return;
    const pb_allocator *allocator = state->allocator;
    pb_deallocate(allocator, state->weights);
    pb_deallocate(allocator, state->arrivals);
    pb_deallocate(allocator, state->labels);
    pb_deallocate(allocator, state->hops);
    pb_deallocate(allocator, state->path);
    pb_deallocate(allocator, state);
}

void pb_jps_match_state(void *opaque, const void *opaque_model) {
    pb_jps_state *state = (pb_jps_state *)opaque;
    const pb_jps_state *model = (const pb_jps_state *)opaque_model;
    (void)PB_RESERVE_EXACT(state->labels, state->label_capacity, model->label_capacity);
    (void)PB_RESERVE_EXACT(state->path, state->path_capacity, model->path_capacity);
}

size_t pb_jps_state_bytes(const void *opaque) {
    const pb_jps_state *state = (const pb_jps_state *)opaque;
    return sizeof *state + state->corner_count * (sizeof *state->weights + 1) +
           state->label_capacity * sizeof *state->labels +
           state->hop_capacity * sizeof *state->hops + state->path_capacity * sizeof *state->path;
}

bool pb_jps_grow(pb_jps_search *search, size_t labels) {
    pb_jps_state *state = search->state;
    bool grown = labels <= UINT32_MAX / 2 &&
                 PB_RESERVE_IN(state->allocator, state->labels, state->label_capacity, labels);
    search->out_of_memory |= !grown;
    return grown;
}

static pb_weight estimate_of(const pb_jps_search *search, uint32_t index) {
    const pb_jps_label *label = &search->state->labels[index];
    return label->weight + pb_jps_distance(&search->rules, label->at, search->goal);
}

void pb_jps_move_window(pb_jps_search *search) {
    pb_jps_state *state = search->state;
    uint32_t beyond = state->heads[PB_JPS_BUCKETS];
    state->heads[PB_JPS_BUCKETS] = 0;
    search->bucket = 0;
    search->floor = UINT64_MAX;
    for (uint32_t label = beyond; label; label = state->labels[label].next) {
        pb_weight estimate = estimate_of(search, label);
        search->floor = estimate < search->floor ? estimate : search->floor;
    }
    while (beyond) {
        uint32_t label = beyond;
        beyond = state->labels[label].next;
        pb_jps_enqueue(search, label, estimate_of(search, label));
    }
}

/* The leg's tail is known to be clear. */
void pb_jps_walk_to_goal(pb_jps_search *search, uint32_t label) {
    const pb_map *map = search->grid->map;
    pb_jps_point from = search->state->labels[label].at;
    pb_jps_leg leg = pb_jps_leg_between(search->rules.style, from, search->goal);
    pb_site site = pb_jps_site(search->grid, from);
    uint32_t offset = pb_direction_offset(leg.lead, map->layout.width);
    for (uint32_t step = 0; step < leg.lead_steps; step++, site += offset) {
        if (!(map->directions[site] >> leg.lead & 1))
            return;
    }
    search->best = estimate_of(search, label);
    search->last = label;
}

static pb_jps_point point_of(const pb_map *map, pb_site site) {
    return (pb_jps_point){(int32_t)(site % map->layout.width), (int32_t)(site / map->layout.width)};
}

/* A bucket is no wider than the least that trading a diagonal for straight steps can change a
 * weight. In a wider one, corners would be improved and expanded again and again. */
static unsigned bucket_shift(const pb_jps_rules *rules) {
    pb_weight above = rules->diagonal - rules->straight, below = rules->straight - above;
    pb_weight least = above && below ? (above < below ? above : below) : rules->straight;
    return pb_highest_bit(least);
}

void pb_jps_begin(pb_jps_search *search, const pb_jps_grid *grid, pb_jps_state *state,
                  const pb_search_request *request) {
    pb_jps_point start = point_of(grid->map, request->from);
    pb_jps_point goal = point_of(grid->map, request->goals[0]);
    *search = (pb_jps_search){.grid = grid,
                              .request = request,
                              .state = state,
                              .rules = grid->rules,
                              .goal = goal,
                              .label_count = 1,
                              .floor = pb_jps_distance(&grid->rules, start, goal),
                              .shift = bucket_shift(&grid->rules),
                              .best = PB_WEIGHT_FAR};
    for (unsigned direction = 0; direction < 4; direction++)
        search->approach[direction] = pb_jps_clearance(grid, goal, pb_opposite(direction));
    state->labels[0] = (pb_jps_label){.at = start};
    if (request->from == request->goals[0]) {
        search->best = 0;
        return;
    }
    if (!pb_jps_spend(search, start))
        return;
    unsigned directions = pb_jps_departures(grid->rules.style, grid->map, request->from);
    pb_jps_try_goal(search, 0, directions);
    if (search->best == PB_WEIGHT_FAR)
        pb_jps_expand(search, 0, directions);
}

bool pb_jps_run(pb_jps_search *search, uint64_t most) {
    const pb_jps_grid *grid = search->grid;
    for (uint32_t index; most && !search->out_of_memory && (index = pb_jps_next(search)) != 0;
         most--) {
        const pb_jps_label *label = &search->state->labels[index];
        unsigned turns = pb_jps_turns(grid->rules.style, grid->map, pb_jps_site(grid, label->at),
                                      label->arrival);
        pb_jps_expand(search, index, turns);
    }
    return most || search->out_of_memory;
}

/* Writes the cells before `*end` on a run that leads to it. Returns the first. */
static pb_site *write_run(pb_site *end, uint32_t offset, uint32_t steps) {
    pb_site *first = end - steps, site = *end - steps * offset;
    for (uint32_t step = 0; step < steps; step++, site += offset)
        first[step] = site;
    return first;
}

static bool write_legs(const pb_jps_search *search, pb_search_result *result) {
    pb_jps_state *state = search->state;
    /* No step is lighter than a straight one, so this is room enough. */
    size_t room = (size_t)(search->best / search->rules.straight) + 1;
    if (!PB_RESERVE_IN(state->allocator, state->path, state->path_capacity, room))
        return false;
    uint32_t width = search->grid->map->layout.width;
    pb_site *first = state->path + room - 1;
    *first = search->request->goals[0];
    pb_jps_point to = search->goal;
    for (uint32_t label = search->last;; label = state->labels[label].parent) {
        pb_jps_leg leg = pb_jps_leg_between(search->rules.style, state->labels[label].at, to);
        first = write_run(first, pb_direction_offset(leg.tail, width), leg.tail_steps);
        first = write_run(first, pb_direction_offset(leg.lead, width), leg.lead_steps);
        to = state->labels[label].at;
        if (label == 0)
            break;
    }
    result->path = first;
    result->length = (uint32_t)(state->path + room - first);
    return true;
}

static void clear_labels(const pb_jps_search *search) {
    pb_jps_state *state = search->state;
    for (uint32_t label = 1; label < search->label_count; label++)
        state->weights[state->labels[label].corner] = PB_WEIGHT_FAR;
    for (uint32_t word = search->bucket / 64; word <= PB_JPS_BUCKETS / 64; word++) {
        for (uint64_t filled = state->filled[word]; filled; filled &= filled - 1)
            state->heads[word * 64 + pb_lowest_bit(filled)] = 0;
        state->filled[word] = 0;
    }
}

pb_status pb_jps_end(pb_jps_search *search, pb_search_result *result) {
    clear_labels(search);
    if (search->out_of_memory)
        return PB_ERR_MEMORY;
    *result = (pb_search_result){.outcome = search->over_budget ? PB_OVER_BUDGET : PB_NO_PATH,
                                 .expansions = search->expansions};
    if (search->over_budget || search->best == PB_WEIGHT_FAR)
        return PB_OK;
    result->outcome = PB_FOUND;
    result->goal = search->request->goals[0];
    result->weight = search->best;
    return !search->request->wants_path || write_legs(search, result) ? PB_OK : PB_ERR_MEMORY;
}
