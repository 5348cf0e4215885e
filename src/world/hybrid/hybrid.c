/* The hybrid navigator as a router's method: starts each query, and writes its results. */
#include "world/hybrid/search.h"

pb_hybrid pb_hybrid_settle(const pb_world *world, const pb_router_options *options,
                           size_t max_bytes) {
    const pb_xy_box *bounds = &world->bounds;
    double extent = pb_greater(pb_greater(-bounds->low.x, -bounds->low.y),
                               pb_greater(bounds->high.x, bounds->high.y));
    /* An agent of no radius keeps a tiny clearance from walls, so that it is always on one side. */
    double least = pb_greater(1e-4, 1e-11 * extent), slack = pb_greater(1e-9, 1e-14 * extent);
    double radius = pb_greater(options->radius, least);
    bool thin = radius == least;
    /* Turns of up to 120 or 46 degrees; the bulge is a little over 1 / cos of half of that. */
    return (pb_hybrid){.world = world,
                       .radius = radius,
                       .slack = slack,
                       .reach = radius - slack,
                       .bulge = radius * (thin ? 2.01 : 1.1),
                       .turn_cos = thin ? -0.5 : 0.69,
                       .thin = options->radius == 0,
                       .smooth = options->smooth,
                       .max_bytes = max_bytes};
}

static bool write_path(pb_navigator *nav, pb_route_job *job) {
    pb_hybrid_graph *graph = &nav->graph;
    nav->path.count = 0;
    for (uint32_t at = PB_HYBRID_GOAL; at != PB_HYBRID_NONE; at = pb_node_of(nav, at)->parent)
        pb_hybrid_append(graph, &nav->path, &at, sizeof at);
    if (graph->hybrid->smooth)
        pb_hybrid_smooth(graph, &nav->path, &nav->spare, &nav->inside);
    if (graph->failed || !pb_point_list_reserve(job->path, nav->path.count))
        return false;
    job->route.outcome = PB_FOUND;
    job->route.length = 0;
    const pb_xy ends[] = {pb_xy_of(job->query.from), pb_xy_of(job->query.to)};
    pb_xy last = ends[PB_HYBRID_START];
    for (size_t i = nav->path.count; i-- > 0;) {
        uint32_t node = ((const uint32_t *)nav->path.items)[i];
        pb_xy at = node <= PB_HYBRID_GOAL ? ends[node] : pb_node_of(nav, node)->at;
        job->route.length += pb_xy_distance(last, at);
        if (!job->path->count || !pb_xy_equal(last, at))
            job->path->points[job->path->count++] = pb_xy_point(at);
        last = at;
    }
    return true;
}

static int compare_points(const void *first, const void *second) {
    const pb_point *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* Sorts the nodes, whose indices depend on earlier queries. */
static bool write_trace(pb_navigator *nav, pb_route_job *job) {
    for (uint32_t i = 0; i < nav->graph.nodes.count; i++) {
        const pb_hybrid_node *node = pb_node_of(nav, i);
        bool closed = node->closed[0] == nav->query || node->closed[1] == nav->query;
        if (node->queued == nav->query &&
            !pb_point_list_add(closed ? job->closed : job->open, pb_xy_point(node->at)))
            return false;
    }
    pb_point_list *lists[] = {job->closed, job->open};
    for (size_t i = 0; i < 2; i++)
        if (lists[i]->count)
            qsort(lists[i]->points, lists[i]->count, sizeof(pb_point), compare_points);
    return true;
}

/* An agent of no radius may stand on the bounds, since they have only one side. It is searched from
 * just inside them, which is too near for the path from its own place to cross a wall. */
static pb_xy off_the_bounds(const pb_hybrid *hybrid, pb_xy at) {
    if (!hybrid->thin)
        return at;
    pb_xy low = hybrid->world->bounds.low, high = hybrid->world->bounds.high;
    return (pb_xy){pb_greater(low.x + hybrid->radius, pb_lesser(at.x, high.x - hybrid->radius)),
                   pb_greater(low.y + hybrid->radius, pb_lesser(at.y, high.y - hybrid->radius))};
}

bool pb_hybrid_is_clear(const void *shared, pb_point from, pb_point to) {
    const pb_hybrid *hybrid = shared;
    pb_xy a = pb_xy_of(from), b = pb_xy_of(to);
    return pb_xy_box_holds(&hybrid->world->bounds, a) &&
           pb_xy_box_holds(&hybrid->world->bounds, b) &&
           pb_hybrid_sees(hybrid, off_the_bounds(hybrid, a), off_the_bounds(hybrid, b));
}

/* Makes the start and the goal, or says why they can't be. */
static pb_outcome begin_query(pb_navigator *nav, const pb_route_query *query) {
    pb_hybrid_graph *graph = &nav->graph;
    const pb_hybrid *hybrid = graph->hybrid;
    pb_xy ends[] = {pb_xy_of(query->from), pb_xy_of(query->to)};
    if (!pb_xy_box_holds(&hybrid->world->bounds, ends[0]) ||
        !pb_xy_box_holds(&hybrid->world->bounds, ends[1]))
        return PB_OUT_OF_BOUNDS;
    size_t kept = pb_hybrid_graph_bytes(graph);
    if (graph->failed || nav->query == UINT32_MAX || kept > PB_HYBRID_KEPT_BYTES ||
        (hybrid->max_bytes && kept > hybrid->max_bytes / 4)) {
        pb_hybrid_graph_clear(graph);
        nav->query = 0;
    }
    nav->query++;
    nav->queued = nav->sweeps.count = 0;
    for (unsigned side = 0; side < 2; side++) {
        pb_hybrid_node node = {.at = off_the_bounds(hybrid, ends[side]),
                               .kind = PB_HYBRID_END,
                               .parent = PB_HYBRID_NONE};
        if (!pb_world_locate(hybrid->world, node.at, &node.zone) ||
            !pb_hybrid_sees(hybrid, node.at, node.at))
            return side == PB_HYBRID_START ? PB_START_BLOCKED : PB_GOAL_BLOCKED;
        if (side < graph->nodes.count)
            *pb_node_of(nav, side) = node;
        else
            pb_hybrid_append(graph, &graph->nodes, &node, sizeof node);
        pb_hybrid_front *f = &nav->fronts[side];
        f->side = side;
        f->queue.count = f->links.count = 0;
        f->expanded = 0;
        f->state = PB_FRONT_SEARCHING;
    }
    return PB_NO_PATH;
}

static pb_status find(void *state, pb_route_job *job) {
    pb_navigator *nav = state;
    job->route.outcome = begin_query(nav, &job->query);
    if (job->route.outcome != PB_NO_PATH)
        return PB_OK;
    pb_status status = nav->graph.failed ? PB_ERR_MEMORY : pb_hybrid_search(nav, job);
    if (status != PB_OK)
        return status;
    job->route.nodes = nav->queued;
    bool ok = !nav->graph.failed && (!job->closed || write_trace(nav, job)) &&
              (nav->fronts[PB_HYBRID_START].state != PB_FRONT_ARRIVED || write_path(nav, job));
    return ok ? PB_OK : PB_ERR_MEMORY;
}

static void *open_navigator(const void *shared) {
    pb_navigator *nav = calloc(1, sizeof *nav);
    if (nav)
        nav->graph.hybrid = shared;
    return nav;
}

static void close_navigator(void *state) {
    pb_navigator *nav = state;
    pb_hybrid_graph_clear(&nav->graph);
    for (pb_hybrid_front *f = nav->fronts; f < nav->fronts + 2; f++) {
        free(f->queue.entries);
        free(f->links.items);
    }
    free(nav->sweeps.items);
    free(nav->squares.items);
    free(nav->path.items);
    free(nav->spare.items);
    free(nav->inside.items);
    free(nav);
}

const pb_route_method pb_hybrid_method = {"hybrid", open_navigator, close_navigator, find, free};
