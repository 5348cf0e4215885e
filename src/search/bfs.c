/* Breadth-first search, for maps whose moves all weigh the same. */
#include <stdlib.h>

#include "base/headings.h"
#include "search/nodes.h"

static const char *refusal(const pb_map *map) {
    bool seen = false;
    pb_weight common = 0;
    if (map->leaps)
        return pb_measures_refusal(map);
    if (map->terrain_count == 1 && !map->arc_count &&
        pb_lowest_price(&map->terrains[1]) == pb_highest_price(&map->terrains[1]))
        return NULL;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
            if (seen && move.weight != common)
                return "it needs every move to cost the same, and this map's moves do not";
            seen = true;
            common = move.weight;
        }
    }
    return NULL;
}

/* Leaves out the steps to reached cells, without a branch for each: they are hard to predict. */
static pb_move_cursor fresh_moves(const pb_map *map, const pb_nodes *nodes, pb_site site) {
    pb_move_cursor moves = pb_moves_from(map, site);
    unsigned fresh = 0;
    unsigned count = !map->directions ? 0 : map->rules.moves == PB_MOVES_4 ? 4 : PB_DIRECTIONS;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        if (direction == count)
            break;
        uint32_t allowed = -(moves.directions_left >> direction & 1);
        pb_site to = site + (pb_direction_offset(direction, map->layout.width) & allowed);
        fresh |= (unsigned)(pb_nodes_weight(nodes, to) > PB_WEIGHT_FAR) << direction;
    }
    moves.directions_left = fresh;
    return moves;
}

/* The queue borrows the room of the path, which is traced only afterwards. A goal is final as soon
 * as it is reached. */
static pb_search_result explore(const pb_map *map, pb_nodes *nodes,
                                const pb_search_request *request) {
    pb_site *queue = nodes->path;
    uint32_t expanded = 0, reached = 0;
    for (pb_site state = pb_first_state(&map->layout, request->from); state != PB_NO_SITE;
         state = pb_next_state(&map->layout, request->from, state)) {
        if (pb_nodes_is_goal(nodes, state))
            return (pb_search_result){.outcome = PB_FOUND, .goal = state};
        queue[reached++] = state;
    }
    while (expanded < reached) {
        if (expanded == request->max_expansions)
            return (pb_search_result){.outcome = PB_OVER_BUDGET, .expansions = expanded};
        pb_site site = queue[expanded++];
        pb_weight so_far = pb_nodes_weight(nodes, site);
        if (request->visited)
            request->visited[site] = 1;
        for (pb_move_cursor move = fresh_moves(map, nodes, site); pb_next_move(map, &move);) {
            if (pb_nodes_weight(nodes, move.to) <= PB_WEIGHT_FAR)
                continue;
            bool is_step = map->directions && move.number < PB_DIRECTIONS;
            pb_nodes_reach(nodes, move.to, so_far + move.weight, is_step ? move.number : PB_BY_ARC,
                           site);
            if (pb_nodes_is_goal(nodes, move.to))
                return (pb_search_result){
                    .outcome = PB_FOUND, .expansions = expanded, .goal = move.to};
            if (is_step)
                pb_nodes_prefetch(nodes, 2 * move.to - site);
            queue[reached++] = move.to;
        }
    }
    return (pb_search_result){.outcome = PB_NO_PATH, .expansions = expanded};
}

static pb_status search(const void *shared, void *state, const pb_search_request *request,
                        pb_search_result *result) {
    pb_nodes *kept = state;
    if (pb_nodes_begin(kept, request) != PB_OK)
        return PB_ERR_MEMORY;
    /* Copies, which no store can alias. */
    pb_map map = *(const pb_map *)shared;
    pb_nodes nodes = *kept;
    *result = explore(&map, &nodes, request);
    kept->heaviest = nodes.heaviest;
    pb_nodes_end(kept, request, result);
    return PB_OK;
}

/* All that workers share is the map itself. */
static pb_status prepare(pb_worker *worker, const pb_map *map, void **shared) {
    (void)worker;
    *shared = (void *)map;
    return PB_OK;
}

static void release(void *shared) {
    (void)shared;
}

static size_t shared_bytes(const void *shared) {
    (void)shared;
    return 0;
}

static pb_status new_state(const void *shared, void **state) {
    pb_nodes *nodes = malloc(sizeof *nodes);
    if (!nodes || pb_nodes_init(nodes, shared) != PB_OK) {
        free(nodes);
        return PB_ERR_MEMORY;
    }
    *state = nodes;
    return PB_OK;
}

static void free_state(void *state) {
    if (state)
        pb_nodes_free(state);
    free(state);
}

static size_t state_bytes(const void *state) {
    const pb_nodes *nodes = state;
    return sizeof *nodes + nodes->bytes;
}

const pb_method pb_method_bfs = {
    .takes_several_goals = true,
    .refusal = refusal,
    .prepare = prepare,
    .release = release,
    .new_state = new_state,
    .free_state = free_state,
    .search = search,
    .shared_bytes = shared_bytes,
    .state_bytes = state_bytes,
};
