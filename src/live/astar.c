/* A* on a live map, in slices. While costs have only risen, the table's costs are its heuristic,
 * and it ends at the first site whose baked path is intact (Bono, Gerevini, Harabor and Stuckey,
 * 2019). */
#include "live/searcher.h"
#include "runtime/view.h"

#define NO_NODE UINT32_MAX

static inline uint32_t find_node(const pb_live_astar *astar, pb_site site) {
    uint32_t number = astar->numbers[site];
    return number < astar->count && astar->nodes[number].site == site ? number : NO_NODE;
}

static inline uint32_t add_node(pb_live_searcher *searcher, pb_site site, pb_weight bound) {
    pb_live_astar *astar = &searcher->astar;
    if (!PB_RESERVE_IN(&searcher->live->allocator, astar->nodes, astar->capacity,
                       astar->count + 1)) {
        searcher->out_of_memory = true;
        return NO_NODE;
    }
    pb_live_node node = {PB_WEIGHT_FAR, bound, site, 0, PB_DIRECTIONS, false};
    astar->nodes[astar->count] = node;
    return astar->numbers[site] = (uint32_t)astar->count++;
}

/* Follows first moves as far as a site whose bound is known, and gives bounds to all on the way. */
static uint32_t add_nodes_along_moves(pb_live_searcher *searcher, pb_site site) {
    const pb_live *live = searcher->live;
    pb_live_astar *astar = &searcher->astar;
    size_t first = astar->count;
    uint32_t known = NO_NODE;
    for (pb_site next; known == NO_NODE; site = next) {
        bool goes_on = pb_table_next(live->table, site, searcher->goal, &next) == PB_FOUND;
        known = add_node(searcher, site,
                         goes_on ? pb_live_baked_move_weight(live, site, next) : PB_WEIGHT_FAR);
        if (known == NO_NODE)
            return NO_NODE;
        known = goes_on ? find_node(astar, next) : known;
    }
    pb_weight bound = astar->nodes[known].bound;
    for (size_t number = astar->count; number-- > first;) {
        bound += astar->nodes[number].bound;
        astar->nodes[number].bound = bound = bound < PB_WEIGHT_FAR ? bound : PB_WEIGHT_FAR;
    }
    return (uint32_t)first;
}

/* NO_NODE when out of memory. */
static inline uint32_t node_for(pb_live_searcher *searcher, pb_site site) {
    const pb_live *live = searcher->live;
    const pb_live_astar *astar = &searcher->astar;
    uint32_t number = find_node(astar, site);
    if (number != NO_NODE)
        return number;
    if (astar->guide == PB_GUIDE_MOVES)
        return add_nodes_along_moves(searcher, site);
    return add_node(searcher, site,
                    astar->guide == PB_GUIDE_COSTS
                        ? pb_live_baked_weight(live, site, searcher->goal)
                        : pb_heuristic_bound(&live->heuristic, &astar->aim, site));
}

/* The searcher's path is a baked one, from a site with this bound, that an edit has broken. Paths
 * from other sites are likely to break there too, until the search is past that edit. */
static void postpone_retry(pb_live_searcher *searcher, pb_weight bound, uint32_t intact) {
    while (intact + 1 < searcher->length &&
           searcher->live->marks[searcher->path[intact]] & PB_MARK_DISTURBED)
        intact++;
    uint32_t past = node_for(searcher, searcher->path[intact]);
    pb_weight below = past == NO_NODE ? 0 : searcher->astar.nodes[past].bound + 1;
    searcher->astar.retry_below = below < bound ? below : bound;
}

static pb_live_guide choose_guide(const pb_live_searcher *searcher) {
    const pb_live *live = searcher->live;
    const pb_view *view = pb_view_of(live->table);
    pb_weight distance =
        pb_heuristic_between(&live->heuristic, searcher->query.from, searcher->goal);
    /* In the open, the distance is as good a guide as any. */
    if (pb_live_cost_of(live, distance) >= searcher->cost * 0.999999)
        return PB_GUIDE_DISTANCE;
    if (view->info.method == PB_TABLE_MOVES)
        return PB_GUIDE_MOVES;
    /* Without a label at each end, a cost takes as long as dozens of expansions. */
    return view->info.method == PB_TABLE_CUTS && view->as.cuts.all_labelled ? PB_GUIDE_COSTS
                                                                            : PB_GUIDE_DISTANCE;
}

/* Returns the start's bound. */
static pb_weight begin_astar(pb_live_searcher *searcher, pb_site from, pb_site goal,
                             pb_live_guide guide) {
    pb_live_astar *astar = &searcher->astar;
    astar->count = 0;
    astar->retry_below = 0;
    astar->goal = goal;
    astar->guide = guide;
    pb_heuristic_aim(&searcher->live->heuristic, &goal, 1, &astar->aim);
    astar->is_plain = guide == PB_GUIDE_DISTANCE && astar->aim.count == 1 &&
                      searcher->live->heuristic.metric == PB_METRIC_OCTILE &&
                      !pb_sides_are_priced(&searcher->live->map.rules);
    uint32_t start = add_node(searcher, goal, 0) == NO_NODE ? NO_NODE : node_for(searcher, from);
    if (start == NO_NODE)
        return 0;
    pb_weight bound = astar->nodes[start].bound;
    astar->nodes[start].weight = 0;
    astar->nodes[start].parent = start;
    astar->queue = pb_radix_queue_emptied(astar->queue, bound);
    astar->key = bound;
    astar->held = start;
    return bound;
}

void pb_live_astar_start(pb_live_searcher *searcher, uint32_t intact) {
    pb_live_guide guide = intact ? choose_guide(searcher) : PB_GUIDE_DISTANCE;
    searcher->astar.limit = PB_WEIGHT_FAR;
    searcher->astar.first = searcher->astar.last = 0;
    pb_weight bound = begin_astar(searcher, searcher->query.from, searcher->goal, guide);
    if (guide != PB_GUIDE_DISTANCE && !searcher->out_of_memory)
        postpone_retry(searcher, bound, intact);
}

void pb_live_astar_start_within(pb_live_searcher *searcher, uint32_t first, uint32_t last,
                                pb_weight limit) {
    searcher->astar.limit = limit;
    searcher->astar.first = first;
    searcher->astar.last = last;
    begin_astar(searcher, searcher->path[first], searcher->path[last], PB_GUIDE_DISTANCE);
}

/* Puts the way to a node into the searcher's path, which has that node at index `last`. */
static void trace_back(pb_live_searcher *searcher, uint32_t end) {
    const pb_live_astar *astar = &searcher->astar;
    const pb_live_node *nodes = astar->nodes;
    uint32_t place = astar->first, rest = searcher->length - astar->last;
    for (uint32_t number = end; nodes[number].parent != number; number = nodes[number].parent)
        place++;
    if (!pb_live_reserve_path(searcher, (size_t)place + rest))
        return;
    memmove(searcher->path + place, searcher->path + astar->last, rest * sizeof *searcher->path);
    searcher->length = place + rest;
    if (astar->limit == PB_WEIGHT_FAR)
        searcher->cost = pb_live_cost_of(searcher->live, nodes[end].weight + nodes[end].bound);
    for (uint32_t number = end; place > astar->first; number = nodes[number].parent)
        searcher->path[--place] = nodes[nodes[number].parent].site;
}

static bool ends_at(pb_live_searcher *searcher, const pb_live_node *node) {
    if (searcher->astar.limit < PB_WEIGHT_FAR)
        return node->site == searcher->astar.goal;
    if (node->site == searcher->goal && pb_live_reserve_path(searcher, 1)) {
        searcher->path[0] = node->site;
        searcher->length = 1;
        return true;
    }
    uint32_t intact = 0;
    if (node->bound >= searcher->astar.retry_below ||
        pb_live_baked_path(searcher, node->site, &intact) != PB_FOUND)
        return false;
    if (intact < searcher->length)
        postpone_retry(searcher, node->bound, intact);
    return intact == searcher->length;
}

/* Amid one terrain, the steps that search/pruning.h keeps: those that a jump would take. */
static inline unsigned steps_worth_trying(const pb_live *live, const pb_live_node *node,
                                          unsigned steps) {
    if (node->arrival == PB_DIRECTIONS)
        return steps;
    if (steps == UINT8_MAX && live->can_prune) {
        const uint32_t *here = live->map.terrain32 + node->site;
        const uint32_t *above = here - live->map.layout.width,
                       *below = here + live->map.layout.width;
        uint32_t own = *here;
        if (!((above[-1] ^ own) | (above[0] ^ own) | (above[1] ^ own) | (here[-1] ^ own) |
              (here[1] ^ own) | (below[-1] ^ own) | (below[0] ^ own) | (below[1] ^ own))) {
            unsigned ahead = 1U << node->arrival;
            return ahead | ahead >> 4 | pb_jps_rotate(ahead >> 4, 1);
        }
    }
    return steps & ~(1U << pb_opposite(node->arrival));
}

/* The last node that ties with its parent is the next to be expanded, so it skips the queue. */
static inline void offer_node(pb_live_searcher *searcher, uint32_t number, pb_weight weight,
                              uint32_t parent, unsigned arrival) {
    pb_live_astar *astar = &searcher->astar;
    pb_live_node *node = &astar->nodes[number];
    uint64_t key = weight + node->bound;
    if (weight >= node->weight || node->is_closed || key > astar->limit)
        return;
    node->weight = weight;
    node->parent = parent;
    node->arrival = (uint8_t)arrival;
    if (key <= astar->key) { /* a new cost may round to just below a baked one */
        uint32_t displaced = astar->held;
        astar->held = number;
        number = displaced;
        key = astar->key;
    }
    if (number != NO_NODE && !pb_radix_queue_push(&astar->queue, key, number))
        searcher->out_of_memory = true;
}

/* The usual case, in which neither a step's weight nor a bound takes a call or a division. */
static inline void take_plain_steps(pb_live_searcher *searcher, uint32_t parent,
                                    const pb_live_node *from, unsigned steps) {
    const pb_live *live = searcher->live;
    const pb_map *map = &live->map;
    pb_live_astar *astar = &searcher->astar;
    pb_spot goal = astar->aim.targets[0].box.low;
    int32_t dx = (int32_t)pb_site_x(&map->layout, from->site) - goal.u;
    int32_t dy = (int32_t)pb_site_y(&map->layout, from->site) - goal.v;
    const pb_weight *here = map->terrains[map->terrain32[from->site]].price;
    for (; steps; steps &= steps - 1) {
        unsigned direction = pb_lowest_bit(steps), kind = pb_step_kind(direction);
        pb_site site = from->site + live->offsets[direction];
        uint32_t number = find_node(astar, site);
        if (number == NO_NODE)
            number = add_node(searcher, site,
                              pb_heuristic_octile(&live->heuristic, dx + pb_direction_x(direction),
                                                  dy + pb_direction_y(direction)));
        if (number == NO_NODE)
            return;
        pb_weight there = map->terrains[map->terrain32[site]].price[kind];
        pb_weight step = map->rules.step_cost == PB_STEP_ENTER ? there : (here[kind] + there) / 2;
        offer_node(searcher, number, from->weight + step, parent, direction);
    }
}

static inline void expand_node(pb_live_searcher *searcher, uint32_t number,
                               const pb_live_node *from) {
    const pb_live *live = searcher->live;
    pb_live_move move = pb_live_moves(live, from->site, false);
    if (searcher->astar.limit == PB_WEIGHT_FAR) /* among ties, pruning would lead into dead ends */
        move.steps_left = steps_worth_trying(live, from, move.steps_left);
    if (searcher->astar.is_plain) {
        take_plain_steps(searcher, number, from, move.steps_left);
        move.steps_left = 0;
    }
    while (pb_live_next_move(live, &move)) {
        uint32_t next = node_for(searcher, move.other);
        if (next == NO_NODE)
            return;
        if (!searcher->astar.nodes[next].is_closed)
            offer_node(searcher, next, from->weight + pb_live_weight_of(live, &move), number,
                       move.direction);
    }
}

pb_outcome pb_live_astar_run(pb_live_searcher *searcher, uint64_t most) {
    pb_live_astar *astar = &searcher->astar;
    while (most && !searcher->out_of_memory) {
        uint32_t number = astar->held;
        astar->held = NO_NODE;
        if (number == NO_NODE && !pb_radix_queue_pop(&astar->queue, &astar->key, &number))
            return PB_NO_PATH;
        pb_live_node node = astar->nodes[number]; /* a copy, since nodes may move */
        if (node.is_closed)
            continue;
        astar->nodes[number].is_closed = true;
        most--;
        searcher->expansions++;
        if (ends_at(searcher, &node)) {
            trace_back(searcher, number);
            return PB_FOUND;
        }
        expand_node(searcher, number, &node);
    }
    return PB_OVER_BUDGET;
}

bool pb_live_astar_is_undisturbed(const pb_live_searcher *searcher) {
    const pb_live *live = searcher->live;
    const pb_live_astar *astar = &searcher->astar;
    if (live->disturbances - searcher->disturbances > PB_KEPT_DISTURBANCES ||
        live->refitted > searcher->revision ||
        (astar->guide != PB_GUIDE_DISTANCE && live->lowerings))
        return false;
    for (uint64_t i = searcher->disturbances; i < live->disturbances; i++) {
        pb_site site = live->disturbed[i % PB_KEPT_DISTURBANCES];
        uint32_t number = find_node(astar, site);
        if (site == astar->goal ||
            (number != NO_NODE && astar->nodes[number].weight < PB_WEIGHT_FAR))
            return false;
    }
    return true;
}
