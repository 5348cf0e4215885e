/* Jump point search over precomputed jumps. Only the start scans the grid. */
#include "search/jps/graph.h"
#include "search/jps/search.h"
#include "search/method.h"

static pb_status prepare(pb_worker *worker, const pb_map *map, void **shared) {
    pb_jps_graph *graph = NULL;
    pb_status status = pb_jps_graph_create(worker, map, &graph);
    *shared = graph;
    return status;
}

static void release(void *shared) {
    pb_jps_graph_destroy(shared);
}

static pb_status new_state(const void *shared, void **state) {
    const pb_jps_graph *graph = shared;
    return pb_jps_new_state(&graph->grid, state);
}

static pb_status find_path(const void *shared, void *state, const pb_search_request *request,
                           pb_search_result *result) {
    const pb_jps_graph *graph = shared;
    pb_jps_search search;
    pb_jps_begin(&search, &graph->grid, state, request);
    pb_jps_box goal = pb_jps_box_at(graph, search.goal);
    for (uint32_t index; (index = pb_jps_next(&search)) != 0;) {
        pb_jps_label from = search.state->labels[index];
        size_t node = (size_t)from.corner * PB_DIRECTIONS + from.arrival;
        const pb_jps_edge *edge = graph->edges + graph->first_edge[node];
        const pb_jps_edge *end = graph->edges + graph->first_edge[node + 1];
        pb_jps_try_goal(&search, index, graph->turns[node]);
        if (!pb_jps_reserve(&search, (size_t)(end - edge)))
            break;
        for (; edge < end; edge++) {
            if (!pb_jps_box_holds(edge->box, goal))
                continue;
            pb_weight weight = from.weight + pb_jps_distance(&search.rules, from.at, edge->to);
            if (pb_jps_offer(&search, index, weight, edge->to, edge->node / PB_DIRECTIONS,
                             edge->node % PB_DIRECTIONS))
                __builtin_prefetch(graph->edges + graph->first_edge[edge->node]);
        }
    }
    return pb_jps_end(&search, result);
}

static size_t shared_bytes(const void *shared) {
    const pb_jps_graph *graph = shared;
    return graph->bytes;
}

const pb_method pb_method_jps_plus = {
    .refusal = pb_jps_refusal,
    .prepare = prepare,
    .release = release,
    .new_state = new_state,
    .free_state = pb_jps_free_state,
    .match_state = pb_jps_match_state,
    .search = find_path,
    .shared_bytes = shared_bytes,
    .state_bytes = pb_jps_state_bytes,
};
