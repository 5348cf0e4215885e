/* A* over the hybrid graph. A node is also linked straight from its parent's parent, and a link is
 * tested against the walls only when it leaves the queue, as in Lazy Theta* (Nash, Koenig and
 * Tovey, 2010). Costs are then near the taut lengths, which is what chooses between the way through
 * a building and the way around it. */
#include "world/hybrid/search.h"

/* Trades a little length for far fewer nodes, where many ways are nearly as good. */
#define HEURISTIC_WEIGHT 1.04

/* In how many squares one node may look through closed gaps. This keeps the work linear. */
enum { MOST_LOOKS = 6 };

/* A long search shares its time with one from the goal, which soon ends if the goal is walled in.
 */
enum { STEPS_BEFORE_PROBE = 1024, STEPS_PER_CHECK = 64 };

typedef struct link {
    uint32_t origin;
    uint32_t gap; /* the member whose gap it looks through, or NONE if it ends at its node */
} link;

/* In a square's list of the nodes that have been linked to its members. */
typedef struct past_sweep {
    uint32_t origin, earlier;
} past_sweep;

/* The point of a gap that the shortest line from `from` to `goal` would touch. */
static pb_xy best_crossing(const pb_xy gap[2], pb_xy from, pb_xy goal) {
    pb_xy along = pb_xy_sub(gap[1], gap[0]);
    pb_xy near = pb_xy_sub(from, gap[0]), far = pb_xy_sub(goal, gap[0]);
    double before = fabs(pb_xy_cross(along, near)), after = fabs(pb_xy_cross(along, far));
    double share = pb_xy_dot(along, near) * after + pb_xy_dot(along, far) * before;
    double whole = (before + after) * pb_xy_dot(along, along);
    return share <= 0 ? gap[0] : share >= whole ? gap[1] : pb_xy_step(gap[0], along, share / whole);
}

static void note_queued(pb_navigator *nav, pb_hybrid_node *node) {
    nav->queued += node->queued != nav->query;
    node->queued = nav->query;
}

static const pb_xy *gap_of(const pb_navigator *nav, uint32_t member) {
    return ((const pb_hybrid_member *)nav->graph.members.items)[member].gap;
}

/* Whether a front's links may skip nodes. The probe's don't: only whether it arrives matters. */
static bool cuts_corners(const pb_navigator *nav, const pb_hybrid_front *f) {
    return f->side == PB_HYBRID_START && nav->graph.hybrid->smooth;
}

/* A link through a gap is ranked by the best way through any of it. */
static void enqueue(pb_navigator *nav, pb_hybrid_front *f, link way, uint32_t target) {
    const pb_hybrid_node *from = pb_node_of(nav, way.origin);
    pb_hybrid_node *to = pb_node_of(nav, target);
    pb_xy goal = pb_node_of(nav, !f->side)->at, by = to->at;
    if (way.gap != PB_HYBRID_NONE)
        by = best_crossing(gap_of(nav, way.gap), from->at, goal);
    double rank = HEURISTIC_WEIGHT * pb_xy_distance(by, goal);
    if (f->side == PB_HYBRID_START)
        rank += from->cost + pb_xy_distance(from->at, by);
    note_queued(nav, to);
    pb_heap_entry entry = {pb_heap_key(rank), (uint32_t)f->links.count, target};
    if (pb_hybrid_append(&nav->graph, &f->links, &way, sizeof way) &&
        !pb_heap_push_growing(&f->queue, entry))
        nav->graph.failed = true;
}

static bool may_link(const pb_navigator *nav, const pb_hybrid_node *a, const pb_hybrid_node *b) {
    return pb_hybrid_grazes(nav->graph.hybrid, b, a->at) &&
           pb_hybrid_grazes(nav->graph.hybrid, a, b->at);
}

static bool in_gap(const pb_hybrid_node *node) {
    return node->kind == PB_HYBRID_GRID || node->kind == PB_HYBRID_EXIT;
}

/* Whether a line that grazes a corner node can pass through a gap. */
static bool faces(const pb_hybrid_node *corner, const pb_xy gap[2]) {
    int outside = 0;
    for (size_t i = 0; i < 4; i++)
        outside += pb_xy_dot(pb_xy_sub(gap[i / 2], corner->at), corner->normals[i % 2]) > 0;
    return outside % 4 != 0;
}

static bool is_closed(const pb_navigator *nav, const pb_hybrid_front *f,
                      const pb_hybrid_node *node) {
    return node->closed[f->side] == nav->query;
}

/* Links a node to the members of a square. One that `looks` has links to gaps whose nodes are
 * closed too, since it may see what lies beyond them when their own parents don't. */
static void sweep(pb_navigator *nav, pb_hybrid_front *f, uint32_t origin, uint32_t square_index,
                  bool looks) {
    pb_hybrid_range range = pb_hybrid_members(&nav->graph, square_index);
    const pb_hybrid_member *members = nav->graph.members.items;
    const pb_hybrid_node *from = pb_node_of(nav, origin), *goal = pb_node_of(nav, !f->side);
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        const pb_hybrid_node *to = pb_node_of(nav, members[i].node);
        bool by_gap = cuts_corners(nav, f) && in_gap(to) && !in_gap(from);
        if (is_closed(nav, f, to) && !(by_gap && looks))
            continue;
        if (may_link(nav, from, to) || (by_gap && faces(from, members[i].gap)))
            enqueue(nav, f, (link){origin, by_gap ? i : PB_HYBRID_NONE}, members[i].node);
    }
    const pb_hybrid_square *square = pb_hybrid_square_at(&nav->graph, square_index);
    if (in_gap(from) && square->zone == goal->zone && pb_xy_box_holds(&square->extent, goal->at))
        enqueue(nav, f, (link){origin, PB_HYBRID_NONE}, !f->side);
}

static void sweep_once(pb_navigator *nav, pb_hybrid_front *f, uint32_t origin,
                       uint32_t square_index) {
    pb_hybrid_square *square = pb_hybrid_square_at(&nav->graph, square_index);
    const past_sweep *sweeps = nav->sweeps.items;
    past_sweep added = {origin,
                        square->swept_in == nav->query ? square->last_sweep : PB_HYBRID_NONE};
    for (uint32_t i = added.earlier; i != PB_HYBRID_NONE; i = sweeps[i].earlier)
        if (sweeps[i].origin == origin)
            return;
    if (!pb_hybrid_append(&nav->graph, &nav->sweeps, &added, sizeof added))
        return;
    square->swept_in = nav->query;
    square->last_sweep = (uint32_t)nav->sweeps.count - 1;
    pb_hybrid_node *from = pb_node_of(nav, origin);
    sweep(nav, f, origin, square_index, !in_gap(from) && from->sweeps++ < MOST_LOOKS);
}

/* Links `origin` into the squares at a point in the zones of node `index`. */
static void sweep_around(pb_navigator *nav, pb_hybrid_front *f, uint32_t origin, uint32_t index,
                         pb_xy at) {
    const pb_hybrid *hybrid = nav->graph.hybrid;
    pb_hybrid_node *node = pb_node_of(nav, index);
    uint32_t zone = node->zone, beyond = node->beyond;
    bool is_exit = node->kind == PB_HYBRID_EXIT;
    if (zone == PB_ZONE_UNKNOWN)
        pb_world_locate(hybrid->world, at, &zone);
    pb_xy_box around = pb_xy_box_around(at, at, 4 * hybrid->slack);
    nav->squares.count = 0;
    pb_hybrid_find_squares(&nav->graph, zone, around, &nav->squares);
    if (is_exit)
        pb_hybrid_find_squares(&nav->graph, beyond, around, &nav->squares);
    const uint32_t *squares = nav->squares.items;
    for (size_t i = 0; i < nav->squares.count; i++)
        if (cuts_corners(nav, f))
            sweep_once(nav, f, origin, squares[i]);
        else
            sweep(nav, f, origin, squares[i], false);
}

static void expand(pb_navigator *nav, pb_hybrid_front *f, uint32_t index) {
    const pb_hybrid_node node = *pb_node_of(nav, index);
    link way = {index, PB_HYBRID_NONE};
    if (node.follows)
        enqueue(nav, f, way, index - 1);
    if (node.leads)
        enqueue(nav, f, way, index + 1);
    /* The goal may be in plain sight from far away. */
    if (!in_gap(&node) && may_link(nav, &node, pb_node_of(nav, !f->side)))
        enqueue(nav, f, way, !f->side);
    if (cuts_corners(nav, f) && in_gap(&node))
        sweep_around(nav, f, node.parent, index, node.at);
    sweep_around(nav, f, index, index, node.at);
}

/* Links a link's origin to what lies beyond its gap. */
static void look_through(pb_navigator *nav, pb_hybrid_front *f, link way, uint32_t index) {
    const pb_xy *gap = gap_of(nav, way.gap);
    pb_xy from = pb_node_of(nav, way.origin)->at;
    pb_xy by = best_crossing(gap, from, pb_node_of(nav, PB_HYBRID_GOAL)->at);
    by = pb_xy_mix(by, pb_xy_mix(gap[0], gap[1], 0.5), 0.1); /* off the wall at its end */
    if (pb_hybrid_sees(nav->graph.hybrid, from, by))
        sweep_around(nav, f, way.origin, index, by);
}

/* The wall that last hid a node is likely to hide it again. */
static bool sees_node(const pb_hybrid *hybrid, pb_xy from, pb_hybrid_node *node) {
    return !pb_world_find_wall(hybrid->world, from, node->at, hybrid->reach, &node->hidden_by);
}

/* Expands one node. */
static void step(pb_navigator *nav, pb_hybrid_front *f) {
    while (f->queue.count) {
        pb_heap_entry entry = pb_heap_pop(&f->queue);
        link way = ((const link *)f->links.items)[entry.tie];
        pb_hybrid_node *node = pb_node_of(nav, entry.item);
        const pb_hybrid_node *origin = pb_node_of(nav, way.origin);
        if (way.gap != PB_HYBRID_NONE) {
            if (!is_closed(nav, f, node) && may_link(nav, origin, node))
                enqueue(nav, f, (link){way.origin, PB_HYBRID_NONE}, entry.item);
            look_through(nav, f, way, entry.item);
            continue;
        }
        if (is_closed(nav, f, node) || !sees_node(nav->graph.hybrid, origin->at, node))
            continue;
        node->closed[f->side] = nav->query;
        if (f->side == PB_HYBRID_START) {
            node->sweeps = 0;
            node->parent = way.origin;
            node->cost = origin->cost + pb_xy_distance(origin->at, node->at);
        }
        f->expanded++;
        if (entry.item == !f->side)
            f->state = PB_FRONT_ARRIVED;
        else
            expand(nav, f, entry.item);
        return;
    }
    f->state = PB_FRONT_EXHAUSTED;
}

static void begin_front(pb_navigator *nav, pb_hybrid_front *f) {
    pb_hybrid_node *node = pb_node_of(nav, f->side);
    node->closed[f->side] = nav->query;
    note_queued(nav, node);
    f->expanded = 1;
    expand(nav, f, f->side);
}

static pb_status check_budget(const pb_navigator *nav, const pb_route_job *job) {
    size_t bytes = pb_hybrid_graph_bytes(&nav->graph), most = nav->graph.hybrid->max_bytes;
    for (const pb_hybrid_front *f = nav->fronts; f < nav->fronts + 2; f++)
        bytes += f->queue.count * sizeof(pb_heap_entry) + f->links.count * sizeof(link);
    if (most && bytes > most)
        return PB_ERR_MEMORY;
    return job->worker ? pb_advance(job->worker, 0) : PB_OK;
}

pb_status pb_hybrid_search(pb_navigator *nav, const pb_route_job *job) {
    pb_hybrid_front *ahead = &nav->fronts[PB_HYBRID_START], *probe = &nav->fronts[PB_HYBRID_GOAL];
    pb_status status = PB_OK;
    begin_front(nav, ahead);
    while (status == PB_OK && !nav->graph.failed && ahead->state == PB_FRONT_SEARCHING &&
           probe->state != PB_FRONT_EXHAUSTED) {
        if (ahead->expanded == STEPS_BEFORE_PROBE && !probe->expanded)
            begin_front(nav, probe);
        bool probes = probe->expanded && probe->state == PB_FRONT_SEARCHING &&
                      probe->links.count < ahead->links.count;
        step(nav, probes ? probe : ahead);
        if ((ahead->expanded + probe->expanded) % STEPS_PER_CHECK == 0)
            status = check_budget(nav, job);
    }
    return status;
}
