/* Dijkstra's algorithm, A* (Hart, Nilsson and Raphael, 1968) and weighted A* (Pohl, 1970): one
 * loop, compiled for each kind of domain and each order of the queue. */
#include "base/heap.h"
#include "base/radix_queue.h"
#include "search/domain.h"
#include "search/turn_bound.h"

#define MAX_HEURISTIC_WEIGHT 0x1p64 /* at this, weights already do no more than break ties */

typedef struct shared_data {
    pb_domain domain;
    pb_heuristic heuristic;
    pb_turn_bound turns;
} shared_data;

typedef struct worker_state {
    pb_nodes nodes;
    pb_radix_queue queue;
    pb_heap heap; /* for INFLATED only */
} worker_state;

typedef enum order {
    BY_WEIGHT, /* Dijkstra's */
    BY_OCTILE, /* as BY_BOUND, where the bound is the octile distance to one cell */
    BY_TURNS,  /* likewise, where it is the distance and the turns to one goal */
    BY_BOUND,
    INFLATED,
} order;

/* A search under way. It works on copies of the state's parts, which no store can alias. */
typedef struct search {
    const shared_data *shared;
    const pb_aim *aim;
    pb_nodes nodes;
    pb_radix_queue queue;
    pb_heap *heap;
    double inflation;
    unsigned key_shift;
    uint64_t last_key; /* that came out of the queue */
    /* In A*, the last successor that ties with its parent is the next to be expanded, so it skips
     * the queue. */
    pb_site held; /* or PB_NO_SITE */
    bool out_of_memory;
    uint32_t goal_heading; /* for BY_TURNS */
} search;

static bool make_room(pb_heap *heap) {
    return PB_RESERVE(heap->entries, heap->capacity, heap->count + 1);
}

/* `cell` is the site's column and row, on a grid. */
PB_SPECIALISED pb_weight bound_at(const search *run, pb_domain_kind kind, order by, pb_site site,
                                  pb_spot cell) {
    if (by == BY_WEIGHT)
        return 0;
    if (by == BY_TURNS) {
        const pb_heuristic *heuristic = &run->shared->heuristic;
        const pb_box goal = run->aim->targets[0].box;
        const pb_spot spot = pb_heuristic_cell_spot(heuristic, cell.u, cell.v);
        return pb_heuristic_gap(heuristic, (pb_box){spot, spot}, goal) +
               pb_turn_bound_between(&run->shared->turns, spot,
                                     (uint32_t)cell.v / heuristic->layer_rows, goal.low,
                                     run->goal_heading);
    }
    return pb_domain_bound(&run->shared->heuristic, run->aim, kind, by == BY_OCTILE, site, cell);
}

/* Inflated keys may fall. Those that the radix queue has passed go to a heap, which stays small. */
PB_SPECIALISED void push_inflated(search *run, pb_site site, pb_weight weight, pb_weight bound) {
    double rest = (double)(int64_t)bound;
    uint64_t key = pb_heap_key((double)(int64_t)weight + run->inflation * rest);
    if (key > run->last_key)
        run->out_of_memory |= !pb_radix_queue_push(&run->queue, key, site);
    else if (make_room(run->heap))
        pb_heap_push(run->heap, (pb_heap_entry){key, pb_heap_tie(rest), site});
    else
        run->out_of_memory = true;
}

PB_SPECIALISED void push(search *run, order by, pb_site site, pb_weight weight, pb_weight bound) {
    if (by == INFLATED) {
        push_inflated(run, site, weight, bound);
        return;
    }
    uint64_t key = by == BY_WEIGHT ? weight >> run->key_shift : weight + bound;
    if (by != BY_WEIGHT && key == run->last_key) {
        pb_site displaced = run->held;
        run->held = site;
        if (displaced == PB_NO_SITE)
            return;
        site = displaced;
    }
    if (!pb_radix_queue_push(&run->queue, key, site))
        run->out_of_memory = true;
}

PB_SPECIALISED bool pop(search *run, order by, pb_site *site) {
    if (by == INFLATED && run->heap->count) {
        *site = pb_heap_pop(run->heap).item;
        return true;
    }
    if (by == BY_WEIGHT || by == INFLATED || run->held == PB_NO_SITE)
        return pb_radix_queue_pop(&run->queue, &run->last_key, site);
    *site = run->held;
    run->held = PB_NO_SITE;
    return true;
}

/* Weighted A* keeps its bound without reopening (Likhachev, Gordon and Thrun, 2003). In the other
 * orders a closed site can't improve. */
PB_SPECIALISED bool improves(const search *run, order by, pb_site site, pb_weight weight) {
    pb_weight known = pb_nodes_weight(&run->nodes, site);
    return weight < known &&
           (by != INFLATED || known > PB_WEIGHT_FAR || !(run->nodes.arrivals[site] & PB_CLOSED));
}

PB_SPECIALISED void relax_steps(search *run, pb_domain_kind kind, order by, pb_site site,
                                const pb_steps *steps) {
    const pb_domain *domain = &run->shared->domain;
    pb_weight so_far = pb_nodes_weight(&run->nodes, site);
    pb_spot cell = pb_domain_cell(domain, site);
    for (unsigned left = steps->directions; left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        pb_site to = site + domain->offsets[direction];
        pb_weight weight = so_far + steps->weights[direction];
        if (!improves(run, by, to, weight))
            continue;
        pb_nodes_prefetch(&run->nodes, to + domain->offsets[direction]);
        pb_spot next = {cell.u + pb_direction_x(direction), cell.v + pb_direction_y(direction)};
        pb_nodes_reach(&run->nodes, to, weight, direction % PB_DIRECTIONS, site);
        push(run, by, to, weight, bound_at(run, kind, by, to, next));
    }
}

PB_SPECIALISED void relax_leaps(search *run, pb_domain_kind kind, order by, pb_site site) {
    const pb_domain *domain = &run->shared->domain;
    const pb_map *map = &domain->map;
    if (kind != PB_DOMAIN_TERRAIN || !map->leaps)
        return;
    pb_weight so_far = pb_nodes_weight(&run->nodes, site);
    for (unsigned left = map->leaps[site]; left; left &= left - 1) {
        unsigned leap = PB_DIRECTIONS + (unsigned)__builtin_ctz(left);
        pb_site to = site + pb_direction_offset(leap, map->layout.width);
        if (!improves(run, by, to, so_far + domain->lightest))
            continue;
        pb_weight weight = so_far + map->surface->weigh(map->surface, site, leap);
        if (!improves(run, by, to, weight))
            continue;
        pb_nodes_reach(&run->nodes, to, weight, PB_BY_ARC, site);
        push(run, by, to, weight, bound_at(run, kind, by, to, pb_domain_cell(domain, to)));
    }
}

PB_SPECIALISED void relax_arcs(search *run, pb_domain_kind kind, order by, pb_site site) {
    const pb_domain *domain = &run->shared->domain;
    const pb_map *map = &domain->map;
    if (kind == PB_DOMAIN_UNIFORM || !map->arc_count)
        return;
    pb_weight so_far = pb_nodes_weight(&run->nodes, site);
    for (uint32_t arc = map->first_arc[site], end = map->first_arc[site + 1]; arc < end; arc++) {
        pb_site to = map->arc_head[arc];
        pb_weight weight = so_far + map->arc_weight[arc];
        if (!improves(run, by, to, weight))
            continue;
        pb_nodes_reach(&run->nodes, to, weight, PB_BY_ARC, site);
        push(run, by, to, weight, bound_at(run, kind, by, to, pb_domain_cell(domain, to)));
    }
}

/* Queues each heading of a start that has any, and takes the first to expand. */
PB_SPECIALISED pb_site queue_starts(search *run, pb_domain_kind kind, order by, pb_site from) {
    const pb_domain *domain = &run->shared->domain;
    pb_site first = pb_first_state(&domain->map.layout, from);
    for (pb_site state = first; state != PB_NO_SITE;
         state = pb_next_state(&domain->map.layout, from, state))
        push(run, by, state, 0, bound_at(run, kind, by, state, pb_domain_cell(domain, state)));
    pop(run, by, &first);
    return first;
}

PB_SPECIALISED pb_search_result explore(search *run, pb_domain_kind kind, order by,
                                        const pb_search_request *request) {
    const pb_domain *domain = &run->shared->domain;
    uint64_t expansions = 0, budget = request->max_expansions;
    uint8_t *visited = request->visited;
    pb_steps steps = {0};
    if (kind == PB_DOMAIN_UNIFORM)
        pb_steps_price_flat(&steps, &domain->map.terrains[1]);
    pb_site site = request->from;
    if (kind == PB_DOMAIN_TERRAIN && site >= domain->map.layout.sites)
        site = queue_starts(run, kind, by, site);
    do {
        unsigned arrival = run->nodes.arrivals[site];
        if (arrival & PB_CLOSED)
            continue;
        if (pb_nodes_is_goal(&run->nodes, site))
            return (pb_search_result){.outcome = PB_FOUND, .expansions = expansions, .goal = site};
        if (expansions == budget)
            return (pb_search_result){.outcome = PB_OVER_BUDGET, .expansions = expansions};
        expansions++;
        run->nodes.arrivals[site] = (uint8_t)(arrival | PB_CLOSED);
        if (visited)
            visited[site] = 1;
        /* Pruning relies on true weights, which an inflated order does not give. */
        pb_steps_from(&steps, domain, kind, &run->nodes, site,
                      by == INFLATED ? PB_AT_START : arrival);
        relax_steps(run, kind, by, site, &steps);
        relax_leaps(run, kind, by, site);
        relax_arcs(run, kind, by, site);
    } while (!run->out_of_memory && pop(run, by, &site));
    return (pb_search_result){.outcome = PB_NO_PATH, .expansions = expansions};
}

PB_SPECIALISED pb_status search_as(pb_domain_kind kind, order by, const shared_data *shared,
                                   worker_state *state, const pb_aim *aim,
                                   const pb_search_request *request, pb_search_result *result) {
    if (pb_nodes_begin(&state->nodes, request) != PB_OK)
        return PB_ERR_MEMORY;
    state->heap.count = 0;
    search run = {shared, aim, state->nodes, state->queue, &state->heap, .held = PB_NO_SITE};
    if (by == INFLATED)
        run.inflation = fmin(request->heuristic_weight, MAX_HEURISTIC_WEIGHT);
    /* Sites less than a move apart in weight can't improve each other, so they may share a key
     * (Dinitz, 1978). But only exact keys tell which of several goals is the nearest. */
    if (request->goal_count == 1 && request->goals[0] < shared->domain.map.layout.sites)
        run.key_shift = 63 - (unsigned)__builtin_clzll(shared->domain.lightest | 1);
    pb_spot start = pb_domain_cell(&shared->domain, request->from);
    if (by == BY_TURNS)
        run.goal_heading = request->goals[0] / pb_layer_stride(&shared->domain.map.layout);
    if (by != INFLATED && request->from < shared->domain.map.layout.sites)
        run.last_key = bound_at(&run, kind, by, request->from, start);
    run.queue = pb_radix_queue_emptied(run.queue, run.last_key);

    *result = explore(&run, kind, by, request);
    state->nodes.heaviest = run.nodes.heaviest;
    state->queue = run.queue;
    pb_nodes_end(&state->nodes, request, result);
    return run.out_of_memory ? PB_ERR_MEMORY : PB_OK;
}

PB_SPECIALISED pb_status search_by(order by, const shared_data *shared, worker_state *state,
                                   const pb_aim *aim, const pb_search_request *request,
                                   pb_search_result *result) {
    if (shared->domain.kind == PB_DOMAIN_UNIFORM)
        return search_as(PB_DOMAIN_UNIFORM, by, shared, state, aim, request, result);
    if (shared->domain.kind == PB_DOMAIN_TERRAIN || by == BY_OCTILE)
        return search_as(PB_DOMAIN_TERRAIN, by, shared, state, aim, request, result);
    return search_as(PB_DOMAIN_GRAPH, by, shared, state, aim, request, result);
}

static pb_status search_dijkstra(const void *shared, void *state, const pb_search_request *request,
                                 pb_search_result *result) {
    return search_by(BY_WEIGHT, shared, state, NULL, request, result);
}

static pb_status search_astar(const void *shared, void *state, const pb_search_request *request,
                              pb_search_result *result) {
    const pb_heuristic *heuristic = &((const shared_data *)shared)->heuristic;
    if (heuristic->metric == PB_METRIC_NONE)
        return search_dijkstra(shared, state, request, result);
    pb_aim aim;
    pb_heuristic_aim(heuristic, request->goals, request->goal_count, &aim);
    if (request->heuristic_weight > 1)
        return search_by(INFLATED, shared, state, &aim, request, result);
    if (((const shared_data *)shared)->turns.weight && request->goal_count == 1 && aim.count == 1)
        return search_as(PB_DOMAIN_TERRAIN, BY_TURNS, shared, state, &aim, request, result);
    if (heuristic->metric == PB_METRIC_OCTILE && !heuristic->layer_rows &&
        request->goal_count == 1 && aim.count == 1)
        return search_by(BY_OCTILE, shared, state, &aim, request, result);
    return search_by(BY_BOUND, shared, state, &aim, request, result);
}

static const char *refusal(const pb_map *map) {
    (void)map;
    return NULL;
}

static pb_status prepare_dijkstra(pb_worker *worker, const pb_map *map, void **result) {
    (void)worker;
    shared_data *shared = calloc(1, sizeof *shared);
    if (!shared || pb_domain_init(&shared->domain, map) != PB_OK) {
        free(shared);
        return PB_ERR_MEMORY;
    }
    *result = shared;
    return PB_OK;
}

static pb_status prepare_astar(pb_worker *worker, const pb_map *map, void **result) {
    pb_status status = prepare_dijkstra(worker, map, result);
    if (status == PB_OK) {
        shared_data *shared = *result;
        pb_heuristic_init(&shared->heuristic, &shared->domain.map);
        pb_turn_bound_init(&shared->turns, map);
    }
    return status;
}

static void free_state(void *opaque) {
    worker_state *state = opaque;
    if (!state)
        return;
    pb_nodes_free(&state->nodes);
    pb_radix_queue_free(&state->queue);
    free(state->heap.entries);
    free(state);
}

static pb_status new_state(const void *shared, void **result) {
    worker_state *state = calloc(1, sizeof *state);
    if (!state ||
        pb_nodes_init(&state->nodes, &((const shared_data *)shared)->domain.map) != PB_OK ||
        pb_radix_queue_init(&state->queue) != PB_OK) {
        free_state(state);
        return PB_ERR_MEMORY;
    }
    *result = state;
    return PB_OK;
}

static void match_state(void *opaque, const void *opaque_model) {
    worker_state *state = opaque;
    const worker_state *model = opaque_model;
    pb_radix_queue_match(&state->queue, &model->queue);
    (void)PB_RESERVE_EXACT(state->heap.entries, state->heap.capacity, model->heap.capacity);
}

static size_t shared_bytes(const void *shared) {
    (void)shared;
    return sizeof(shared_data);
}

static size_t state_bytes(const void *opaque) {
    const worker_state *state = opaque;
    return sizeof *state + state->nodes.bytes + pb_radix_queue_bytes(&state->queue) +
           state->heap.capacity * sizeof *state->heap.entries;
}

const pb_method pb_method_dijkstra = {
    .takes_several_goals = true,
    .refusal = refusal,
    .prepare = prepare_dijkstra,
    .release = free,
    .new_state = new_state,
    .free_state = free_state,
    .match_state = match_state,
    .search = search_dijkstra,
    .shared_bytes = shared_bytes,
    .state_bytes = state_bytes,
};

const pb_method pb_method_astar = {
    .takes_several_goals = true,
    .takes_weights = true,
    .refusal = refusal,
    .prepare = prepare_astar,
    .release = free,
    .new_state = new_state,
    .free_state = free_state,
    .match_state = match_state,
    .search = search_astar,
    .shared_bytes = shared_bytes,
    .state_bytes = state_bytes,
};
