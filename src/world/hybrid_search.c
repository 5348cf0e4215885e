/* A* over the hybrid graph. A node is also linked straight from its parent's parent, and a link is
 * tested against the walls only when it leaves the queue, as in Lazy Theta* (Nash, Koenig and
 * Tovey, 2010). Costs are then near the taut lengths, which is what chooses between the way through
 * a building and the way around it. */
#include "base/heap.h"
#include "world/hybrid_graph.h"

/* Trades a little length for far fewer nodes, where many ways are nearly as good. */
#define HEURISTIC_WEIGHT 1.04

/* A long search shares its time with one from the goal, which soon ends if the goal is walled in.
 */
enum { STEPS_BEFORE_PROBE = 256, STEPS_PER_PROBE = 8, STEPS_PER_CHECK = 64 };

typedef struct front {
    unsigned side; /* the node that it starts from */
    pb_heap queue; /* an entry's item is a node, and its tie the index of the link's origin */
    pb_list origins;
    uint64_t expanded;
    enum { SEARCHING, ARRIVED, EXHAUSTED } state;
} front;

typedef struct navigator {
    pb_hybrid_graph graph;
    uint32_t query; /* counts from 1 since the graph was cleared */
    uint64_t queued; /* nodes, in this query */
    front fronts[2];
    pb_list squares, path, spare, inside;
} navigator;

pb_hybrid pb_hybrid_settle(const pb_world *world, const pb_router_options *options,
                           size_t max_bytes) {
    const pb_xy_box *bounds = &world->bounds;
    double extent = pb_greater(pb_greater(-bounds->low.x, -bounds->low.y),
                               pb_greater(bounds->high.x, bounds->high.y));
    double hair = pb_greater(1e-4, 1e-11 * extent), slack = pb_greater(1e-9, 1e-14 * extent);
    double radius = pb_greater(options->radius, hair);
    bool thin = radius == hair;
    /* Turns of up to 120 or 46 degrees; the bulge is a little over 1 / cos of half of that. */
    return (pb_hybrid){.world = world,
                       .hair = hair,
                       .radius = radius,
                       .slack = slack,
                       .reach = radius - slack,
                       .bulge = radius * (thin ? 2.01 : 1.1),
                       .turn_cos = thin ? -0.5 : 0.69,
                       .smooth = options->smooth,
                       .max_bytes = max_bytes};
}

static pb_hybrid_node *node_at(const navigator *nav, uint32_t index) {
    return pb_hybrid_node_at(&nav->graph, index);
}

/* The point of a gap that the shortest line from `from` to `goal` would touch. */
static pb_xy best_crossing(const pb_xy gap[2], pb_xy from, pb_xy goal) {
    pb_xy along = pb_xy_sub(gap[1], gap[0]);
    pb_xy near = pb_xy_sub(from, gap[0]), far = pb_xy_sub(goal, gap[0]);
    double before = fabs(pb_xy_cross(along, near)), after = fabs(pb_xy_cross(along, far));
    double share = pb_xy_dot(along, near) * after + pb_xy_dot(along, far) * before;
    double whole = (before + after) * pb_xy_dot(along, along);
    return share <= 0 ? gap[0] : share >= whole ? gap[1] : pb_xy_step(gap[0], along, share / whole);
}

static void note_queued(navigator *nav, pb_hybrid_node *node) {
    nav->queued += node->queued != nav->query;
    node->queued = nav->query;
}

/* A node in a gap is ranked by the best way through all of the gap. The probe heads straight for
 * its target, since only whether it arrives matters. */
static void link(navigator *nav, front *f, uint32_t origin, uint32_t target, const pb_xy *gap) {
    const pb_hybrid *hybrid = nav->graph.hybrid;
    const pb_hybrid_node *from = node_at(nav, origin);
    pb_hybrid_node *to = node_at(nav, target);
    pb_xy goal = node_at(nav, !f->side)->at;
    pb_xy by = gap && hybrid->smooth ? best_crossing(gap, from->at, goal) : to->at;
    double rank = HEURISTIC_WEIGHT * pb_xy_distance(by, goal);
    if (f->side == PB_HYBRID_START)
        rank += from->cost + pb_xy_distance(from->at, by);
    note_queued(nav, to);
    pb_heap_entry entry = {pb_heap_key(rank), (uint32_t)f->origins.count, target};
    if (pb_hybrid_append(&nav->graph, &f->origins, &origin, sizeof origin) &&
        !pb_heap_push_growing(&f->queue, entry))
        nav->graph.failed = true;
}

static bool may_link(const navigator *nav, const pb_hybrid_node *a, const pb_hybrid_node *b) {
    return pb_hybrid_grazes(nav->graph.hybrid, b, a->at) &&
           pb_hybrid_grazes(nav->graph.hybrid, a, b->at);
}

/* Links a node, and its `parent` unless that is NONE, to a member. */
static void offer(navigator *nav, front *f, uint32_t index, uint32_t parent,
                  const pb_hybrid_member *member) {
    const pb_hybrid_node *node = node_at(nav, index), *to = node_at(nav, member->node);
    if (to->closed[f->side] == nav->query)
        return;
    const pb_xy *gap =
        to->kind == PB_HYBRID_GRID || to->kind == PB_HYBRID_EXIT ? member->gap : NULL;
    if (parent != PB_HYBRID_NONE && may_link(nav, node_at(nav, parent), to) &&
        !(node->kind == PB_HYBRID_CORNER &&
          pb_hybrid_wraps(node_at(nav, parent)->at, node->at, to->at, node->pivot)))
        link(nav, f, parent, member->node, gap);
    if (may_link(nav, node, to))
        link(nav, f, index, member->node, gap);
}

static void expand_in_square(navigator *nav, front *f, uint32_t index, uint32_t square_index) {
    pb_hybrid_range members = pb_hybrid_members(&nav->graph, square_index);
    pb_hybrid_square *square = pb_hybrid_square_at(&nav->graph, square_index);
    const pb_hybrid_node *node = node_at(nav, index), *goal = node_at(nav, !f->side);
    uint32_t parent = PB_HYBRID_NONE;
    if (f->side == PB_HYBRID_START && nav->graph.hybrid->smooth &&
        (square->swept_in != nav->query || square->swept_from != node->parent)) {
        parent = node->parent;
        square->swept_in = nav->query;
        square->swept_from = node->kind == PB_HYBRID_CORNER || !index ? index : parent;
    }
    const pb_hybrid_member *all = nav->graph.members.items;
    for (uint32_t i = 0; i < members.count; i++)
        offer(nav, f, index, parent, &all[members.first + i]);
    if (square->zone == goal->zones[0] && pb_xy_box_holds(&square->ground, goal->at))
        offer(nav, f, index, parent, &(pb_hybrid_member){.node = !f->side});
}

static void expand(navigator *nav, front *f, uint32_t index) {
    const pb_hybrid *hybrid = nav->graph.hybrid;
    const pb_hybrid_node node = *node_at(nav, index);
    if (node.follows)
        link(nav, f, index, index - 1, NULL);
    if (node.leads)
        link(nav, f, index, index + 1, NULL);
    /* The goal may be in plain sight from far away. */
    if ((node.kind == PB_HYBRID_CORNER || node.kind == PB_HYBRID_END) &&
        may_link(nav, &node, node_at(nav, !f->side)))
        link(nav, f, index, !f->side, NULL);
    uint32_t zone = node.zones[0];
    if (zone == PB_ZONE_UNKNOWN)
        pb_world_locate(hybrid->world, node.at, &zone);
    pb_xy_box around = pb_xy_box_around(node.at, node.at, hybrid->slack);
    nav->squares.count = 0;
    pb_hybrid_find_squares(&nav->graph, zone, around, &nav->squares);
    if (node.kind == PB_HYBRID_EXIT)
        pb_hybrid_find_squares(&nav->graph, node.zones[1], around, &nav->squares);
    for (size_t i = 0; i < nav->squares.count; i++)
        expand_in_square(nav, f, index, ((const uint32_t *)nav->squares.items)[i]);
}

static uint32_t origin_of(const front *f, pb_heap_entry entry) {
    return ((const uint32_t *)f->origins.items)[entry.tie];
}

static bool leads_on(const navigator *nav, const front *f, pb_heap_entry entry) {
    const pb_hybrid_node *to = node_at(nav, entry.item);
    return to->closed[f->side] != nav->query &&
           pb_hybrid_sees(nav->graph.hybrid, node_at(nav, origin_of(f, entry))->at, to->at);
}

/* Expands one node. */
static void step(navigator *nav, front *f) {
    while (f->queue.count) {
        pb_heap_entry entry = pb_heap_pop(&f->queue);
        if (!leads_on(nav, f, entry))
            continue;
        pb_hybrid_node *node = node_at(nav, entry.item);
        node->closed[f->side] = nav->query;
        if (f->side == PB_HYBRID_START) {
            node->parent = origin_of(f, entry);
            const pb_hybrid_node *parent = node_at(nav, node->parent);
            node->cost = parent->cost + pb_xy_distance(parent->at, node->at);
        }
        f->expanded++;
        if (entry.item == !f->side)
            f->state = ARRIVED;
        else
            expand(nav, f, entry.item);
        return;
    }
    f->state = EXHAUSTED;
}

static void begin_front(navigator *nav, front *f) {
    pb_hybrid_node *node = node_at(nav, f->side);
    node->closed[f->side] = nav->query;
    note_queued(nav, node);
    f->expanded = 1;
    expand(nav, f, f->side);
}

static pb_status check_budget(const navigator *nav, const pb_route_job *job) {
    size_t bytes = pb_hybrid_graph_bytes(&nav->graph), most = nav->graph.hybrid->max_bytes;
    for (const front *f = nav->fronts; f < nav->fronts + 2; f++)
        bytes += f->queue.count * sizeof(pb_heap_entry) + f->origins.count * sizeof(uint32_t);
    if (most && bytes > most)
        return PB_ERR_MEMORY;
    return job->worker ? pb_advance(job->worker, 0) : PB_OK;
}

static pb_status search(navigator *nav, const pb_route_job *job) {
    front *ahead = &nav->fronts[PB_HYBRID_START], *probe = &nav->fronts[PB_HYBRID_GOAL];
    pb_status status = PB_OK;
    begin_front(nav, ahead);
    while (status == PB_OK && !nav->graph.failed && ahead->state == SEARCHING &&
           probe->state != EXHAUSTED) {
        step(nav, ahead);
        if (ahead->expanded == STEPS_BEFORE_PROBE && !probe->expanded)
            begin_front(nav, probe);
        if (probe->expanded && probe->state == SEARCHING && ahead->expanded % STEPS_PER_PROBE == 0)
            step(nav, probe);
        if (ahead->expanded % STEPS_PER_CHECK == 0)
            status = check_budget(nav, job);
    }
    return status;
}

static bool write_path(navigator *nav, pb_route_job *job) {
    pb_hybrid_graph *graph = &nav->graph;
    nav->path.count = 0;
    for (uint32_t at = PB_HYBRID_GOAL; at != PB_HYBRID_NONE; at = node_at(nav, at)->parent)
        pb_hybrid_append(graph, &nav->path, &at, sizeof at);
    if (graph->hybrid->smooth)
        pb_hybrid_smooth(graph, &nav->path, &nav->spare, &nav->inside);
    if (graph->failed || !pb_point_list_reserve(job->path, nav->path.count))
        return false;
    job->route.outcome = PB_FOUND;
    job->route.length = 0;
    pb_xy last = node_at(nav, PB_HYBRID_START)->at;
    for (size_t i = nav->path.count; i-- > 0;) {
        pb_xy at = node_at(nav, ((const uint32_t *)nav->path.items)[i])->at;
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
static bool write_trace(navigator *nav, pb_route_job *job) {
    for (uint32_t i = 0; i < nav->graph.nodes.count; i++) {
        const pb_hybrid_node *node = node_at(nav, i);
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

/* Makes the start and the goal, or says why they can't be. */
static pb_outcome begin_query(navigator *nav, const pb_route_query *query) {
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
    nav->queued = 0;
    for (unsigned side = 0; side < 2; side++) {
        pb_hybrid_node node = {.at = ends[side], .kind = PB_HYBRID_END, .parent = PB_HYBRID_NONE};
        if (!pb_world_locate(hybrid->world, node.at, &node.zones[0]) ||
            !pb_hybrid_sees(hybrid, node.at, node.at))
            return side == PB_HYBRID_START ? PB_START_BLOCKED : PB_GOAL_BLOCKED;
        if (side < graph->nodes.count)
            *node_at(nav, side) = node;
        else
            pb_hybrid_append(graph, &graph->nodes, &node, sizeof node);
        front *f = &nav->fronts[side];
        f->side = side;
        f->queue.count = f->origins.count = 0;
        f->expanded = 0;
        f->state = SEARCHING;
    }
    return PB_NO_PATH;
}

static pb_status find(void *state, pb_route_job *job) {
    navigator *nav = state;
    job->route.outcome = begin_query(nav, &job->query);
    if (job->route.outcome != PB_NO_PATH)
        return PB_OK;
    pb_status status = nav->graph.failed ? PB_ERR_MEMORY : search(nav, job);
    if (status != PB_OK)
        return status;
    job->route.nodes = nav->queued;
    bool ok = !nav->graph.failed && (!job->closed || write_trace(nav, job)) &&
              (nav->fronts[PB_HYBRID_START].state != ARRIVED || write_path(nav, job));
    return ok ? PB_OK : PB_ERR_MEMORY;
}

static void *open_navigator(const void *shared) {
    navigator *nav = calloc(1, sizeof *nav);
    if (nav)
        nav->graph.hybrid = shared;
    return nav;
}

static void close_navigator(void *state) {
    navigator *nav = state;
    pb_hybrid_graph_clear(&nav->graph);
    for (front *f = nav->fronts; f < nav->fronts + 2; f++) {
        free(f->queue.entries);
        free(f->origins.items);
    }
    free(nav->squares.items);
    free(nav->path.items);
    free(nav->spare.items);
    free(nav->inside.items);
    free(nav);
}

const pb_route_method pb_hybrid_method = {"hybrid", open_navigator, close_navigator, find, free};
