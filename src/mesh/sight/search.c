/* A* over a mesh's visibility graph. */
#include "mesh/sight/search.h"

#include "base/heap.h"

#define NO_NODE UINT32_MAX

enum { NODES_PER_CHECK = 1024 };

/* Valid only if `search` is the number of the current search. */
typedef struct node_state {
    double cost, to_goal; /* the latter is infinite unless the goal sees the node */
    uint32_t parent;
    bool closed;
    uint64_t search;
} node_state;

struct pb_sight_search {
    const pb_sight_graph *graph;
    double least_rate; /* of all area costs */
    node_state *states;
    uint32_t *path; /* from the goal's end */
    uint32_t path_count;
    pb_heap queue;
    uint64_t number;
    pb_mesh_place from, to;
    double longest_estimate;
};

pb_sight_search *pb_sight_search_create(const pb_sight_graph *graph) {
    pb_sight_search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->graph = graph;
    search->least_rate = INFINITY;
    for (uint32_t triangle = 0; triangle < graph->view->triangle_count; triangle++)
        search->least_rate = fmin(search->least_rate, pb_area_cost(&graph->sight, triangle));
    search->states = calloc((size_t)graph->sight.node_count + 1, sizeof *search->states);
    search->path = calloc((size_t)graph->sight.node_count + 1, sizeof *search->path);
    if (search->states && search->path)
        return search;
    pb_sight_search_destroy(search);
    return NULL;
}

void pb_sight_search_destroy(pb_sight_search *search) {
    if (!search)
        return;
    free(search->states);
    free(search->path);
    free(search->queue.entries);
    free(search);
}

size_t pb_sight_search_bytes(const pb_sight_graph *graph) {
    return graph->sight.node_count *
           (sizeof(node_state) + sizeof(uint32_t) + 2 * sizeof(pb_heap_entry));
}

static node_state *state_of(pb_sight_search *search, uint32_t node) {
    node_state *state = &search->states[node];
    if (state->search != search->number)
        *state = (node_state){INFINITY, INFINITY, NO_NODE, false, search->number};
    return state;
}

static double least_walk(const pb_sight_search *search, uint32_t node, pb_point to) {
    return search->least_rate *
           sqrt(pb_plan_distance_squared(pb_node_plan(&search->graph->sight, node), to));
}

/* A path beats the straight line only by a link that is cheaper than its length. So none that does
 * costs less than the cheapest of those with the walk from its end. */
static double cap_for_links(const pb_sight_search *search) {
    const pb_mesh_sight *sight = &search->graph->sight;
    double cap = INFINITY;
    for (uint32_t link = 0; link < sight->link_count; link++) {
        double cost = pb_link_cost(sight, link);
        if (cost < least_walk(search, 2 * link, pb_node_plan(sight, 2 * link + 1)))
            cap = fmin(cap, cost + least_walk(search, 2 * link + 1, search->to.point));
    }
    return cap;
}

static bool relax(pb_sight_search *search, uint32_t node, uint32_t parent, double cost) {
    node_state *state = state_of(search, node);
    if (state->closed || !(cost < state->cost))
        return true;
    state->cost = cost;
    state->parent = parent;
    double rest = least_walk(search, node, search->to.point);
    rest = rest < search->longest_estimate ? rest : search->longest_estimate;
    return pb_heap_push_growing(&search->queue,
                                (pb_heap_entry){pb_heap_key(cost + rest), node, node});
}

/* Expands nodes until none can beat *best. Sets *last to the last node of the best path. */
static pb_status expand_nodes(pb_sight_search *search, pb_route_job *job, double *best,
                              uint32_t *last) {
    const pb_sight_graph *graph = search->graph;
    pb_sightings start;
    search->queue.count = 0;
    pb_sightings_start(&start, graph->view, &graph->sight, search->from);
    while (pb_sightings_next(&start))
        for (uint32_t i = 0; i < start.count; i++)
            if (!relax(search, start.seen[i] / 4, NO_NODE,
                       pb_sighting_cost(&start, start.seen[i] / 4)))
                return PB_ERR_MEMORY;
    pb_status status = PB_OK;
    while (status == PB_OK && search->queue.count > 0 &&
           search->queue.entries[0].key < pb_heap_key(*best)) {
        uint32_t node = pb_heap_pop(&search->queue).item;
        node_state *state = &search->states[node];
        if (state->closed)
            continue;
        state->closed = true;
        if (state->cost + state->to_goal < *best) {
            *best = state->cost + state->to_goal;
            *last = node;
        }
        for (uint32_t i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++)
            if (!relax(search, graph->arcs[i].head, node, state->cost + graph->arcs[i].cost))
                return PB_ERR_MEMORY;
        if (++job->route.nodes % NODES_PER_CHECK == 0 && job->worker)
            status = pb_advance(job->worker, 0);
    }
    return status;
}

static bool list_nodes(const pb_sight_search *search, pb_route_job *job) {
    const pb_sight_graph *graph = search->graph;
    for (uint32_t node = 0; node < graph->sight.node_count; node++) {
        const node_state *state = &search->states[node];
        pb_point point = pb_node_place(graph->view, &graph->sight, node).point;
        if (state->search == search->number && state->cost < INFINITY &&
            !pb_point_list_add(state->closed ? job->closed : job->open,
                               pb_from_plan(graph->view->up, point)))
            return false;
    }
    return true;
}

pb_status pb_sight_search_run(pb_sight_search *search, const pb_mesh_place ends[2],
                              pb_route_job *job) {
    const pb_sight_graph *graph = search->graph;
    search->number++;
    search->from = ends[0];
    search->to = ends[1];
    search->longest_estimate = cap_for_links(search);
    pb_sightings goal;
    for (pb_sightings_start(&goal, graph->view, &graph->sight, ends[1]); pb_sightings_next(&goal);)
        for (uint32_t i = 0; i < goal.count; i++)
            state_of(search, goal.seen[i] / 4)->to_goal = pb_sighting_cost(&goal, goal.seen[i] / 4);
    double best = pb_straight_cost(graph->view, &graph->sight, ends[0], ends[1]);
    uint32_t node = NO_NODE;
    pb_status status = expand_nodes(search, job, &best, &node);
    job->route.outcome = best < INFINITY ? PB_FOUND : PB_NO_PATH;
    for (search->path_count = 0; node != NO_NODE; node = search->states[node].parent)
        search->path[search->path_count++] = node;
    return status == PB_OK && job->closed && !list_nodes(search, job) ? PB_ERR_MEMORY : status;
}

pb_answer pb_sight_search_path(const pb_sight_search *search, pb_point *points, size_t capacity) {
    pb_node_path path = pb_node_path_start(search->graph->view, &search->graph->sight, search->from,
                                           points, capacity);
    for (uint32_t i = search->path_count; i-- > 0;)
        pb_node_path_add(&path, search->path[i]);
    return pb_node_path_end(&path, search->to);
}

pb_status pb_sight_search_flood(pb_sight_search *search, pb_mesh_place from) {
    search->number++;
    search->from = search->to = from;
    search->longest_estimate = 0;
    double best = INFINITY;
    uint32_t last;
    return expand_nodes(search, &(pb_route_job){0}, &best, &last);
}

double pb_sight_search_cost(const pb_sight_search *search, pb_mesh_place to) {
    const pb_sight_graph *graph = search->graph;
    double best = pb_straight_cost(graph->view, &graph->sight, search->from, to);
    pb_sightings goal;
    for (pb_sightings_start(&goal, graph->view, &graph->sight, to); pb_sightings_next(&goal);)
        for (uint32_t i = 0; i < goal.count; i++) {
            const node_state *state = &search->states[goal.seen[i] / 4];
            if (state->search == search->number)
                best = fmin(best, state->cost + pb_sighting_cost(&goal, goal.seen[i] / 4));
        }
    return best;
}
