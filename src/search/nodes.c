/* Holds a search's node records, and traces its path through them. */
#include "search/nodes.h"

#include "base/headings.h"
#include "base/pages.h"

/* All arrays lie in one block, the widest first. */
static uint64_t goal_words(const pb_map *map) {
    return map->layout.sites / 64 + 1;
}

static uint64_t parent_count(const pb_map *map) {
    return map->arc_count || map->leaps ? map->layout.sites : 0;
}

static uint64_t block_bytes(const pb_map *map) {
    return (map->layout.sites + goal_words(map)) * sizeof(uint64_t) +
           (parent_count(map) + map->nodes) * sizeof(pb_site) + map->layout.sites;
}

pb_status pb_nodes_init(pb_nodes *nodes, const pb_map *map) {
    *nodes = (pb_nodes){.map = map, .bytes = (size_t)block_bytes(map)};
    if (block_bytes(map) <= SIZE_MAX / 2)
        nodes->marks = pb_pages_alloc_sparse(nodes->bytes);
    if (!nodes->marks)
        return PB_ERR_MEMORY;
    nodes->goal_bits = nodes->marks + map->layout.sites;
    nodes->path = (pb_site *)(nodes->goal_bits + goal_words(map));
    nodes->parents = parent_count(map) ? nodes->path + map->nodes : NULL;
    nodes->arrivals = (uint8_t *)(nodes->path + map->nodes + parent_count(map));
    return PB_OK;
}

void pb_nodes_free(pb_nodes *nodes) {
    pb_pages_free(nodes->marks, nodes->bytes);
}

static void flag_goals(const pb_nodes *nodes, const pb_search_request *request, bool flagged) {
    const pb_layout *layout = &nodes->map->layout;
    for (const pb_site *goal = request->goals; goal < request->goals + request->goal_count;
         goal++) {
        for (pb_site state = pb_first_state(layout, *goal); state != PB_NO_SITE;
             state = pb_next_state(layout, *goal, state)) {
            uint64_t *word = &nodes->goal_bits[state / 64];
            *word = flagged ? *word | UINT64_C(1) << state % 64 : 0;
        }
    }
}

pb_status pb_nodes_begin(pb_nodes *nodes, const pb_search_request *request) {
    if (nodes->base + nodes->heaviest >= PB_MAX_BASE) {
        /* Clearing in place would commit every page. */
        pb_nodes cleared;
        if (pb_nodes_init(&cleared, nodes->map) != PB_OK)
            return PB_ERR_MEMORY;
        pb_nodes_free(nodes);
        *nodes = cleared;
    }
    nodes->base += nodes->heaviest + 1;
    nodes->heaviest = 0;
    const pb_layout *layout = &nodes->map->layout;
    for (pb_site state = pb_first_state(layout, request->from); state != PB_NO_SITE;
         state = pb_next_state(layout, request->from, state))
        pb_nodes_reach(nodes, state, 0, PB_AT_START, PB_NO_SITE);
    flag_goals(nodes, request, true);
    return PB_OK;
}

static void trace_path(const pb_nodes *nodes, pb_search_result *result) {
    uint32_t offsets[PB_DIRECTIONS];
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        offsets[direction] = pb_direction_offset(direction, nodes->map->layout.width);
    pb_site *end = nodes->path + nodes->map->nodes, *first = end;
    for (pb_site site = result->goal;;) {
        *--first = site;
        unsigned arrival = nodes->arrivals[site] & (PB_CLOSED - 1u);
        if (arrival == PB_AT_START)
            break;
        site = arrival < PB_DIRECTIONS ? site - offsets[arrival] : nodes->parents[site];
    }
    result->path = first;
    result->length = (uint32_t)(end - first);
}

void pb_nodes_end(pb_nodes *nodes, const pb_search_request *request, pb_search_result *result) {
    flag_goals(nodes, request, false);
    if (result->outcome != PB_FOUND)
        return;
    result->weight = pb_nodes_weight(nodes, result->goal);
    if (request->wants_path)
        trace_path(nodes, result);
}
