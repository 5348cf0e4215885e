/* Pulls a path taut: each loose turn gives way to the corners that a string would catch on. */
#include "world/hybrid/graph.h"

enum { MOST_PASSES = 64 };

typedef struct turn {
    pb_xy from, at, to;
    double sign; /* 1 for a turn to the left, or -1 */
} turn;

static pb_xy place(const pb_hybrid_graph *graph, uint32_t node) {
    return pb_hybrid_node_at(graph, node)->at;
}

static bool is_within(const turn *t, pb_xy point, double slack) {
    return t->sign * pb_xy_side(t->from, t->at, point) >= -slack * pb_xy_distance(t->from, t->at) &&
           t->sign * pb_xy_side(t->at, t->to, point) >= -slack * pb_xy_distance(t->at, t->to) &&
           t->sign * pb_xy_side(t->to, t->from, point) > 0;
}

/* Lists the corner nodes in the turn's triangle, some of them twice. */
static void list_inside(pb_hybrid_graph *graph, const turn *t, pb_list *inside) {
    const pb_hybrid *hybrid = graph->hybrid;
    double margin = hybrid->bulge * pb_xy_distance(t->from, t->to);
    double depth = sqrt(pb_xy_gap2(t->from, t->to, t->at));
    inside->count = 0;
    pb_box_walk walk = pb_walk_segment(&hybrid->world->tree, t->from, t->to, depth + hybrid->bulge);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &hybrid->world->edges[i];
        for (int end = 0; end < 2 && edge->kind != PB_EDGE_EXIT; end++) {
            pb_xy pivot = end ? edge->b : edge->a;
            if (!pb_hybrid_wraps(t->from, t->at, t->to, pivot) ||
                t->sign * pb_xy_side(t->from, t->to, pivot) > margin)
                continue;
            pb_hybrid_range nodes = pb_hybrid_corner(graph, pivot);
            for (uint32_t n = nodes.first; n < nodes.first + nodes.count; n++)
                if (is_within(t, place(graph, n), hybrid->slack))
                    pb_hybrid_append(graph, inside, &n, sizeof n);
        }
    }
}

/* Appends the hull of the nodes inside. False if that is blocked, or no shorter than the turn. */
static bool append_hull(pb_hybrid_graph *graph, const turn *t, pb_list *inside, pb_list *path) {
    uint32_t *nodes = inside->items;
    double gain = pb_xy_distance(t->from, t->at) + pb_xy_distance(t->at, t->to);
    for (pb_xy at = t->from;;) {
        size_t best = SIZE_MAX;
        pb_xy next = t->to;
        for (size_t i = 0; i < inside->count; i++)
            if (t->sign * pb_xy_side(at, next, place(graph, nodes[i])) < 0) {
                best = i;
                next = place(graph, nodes[i]);
            }
        gain -= pb_xy_distance(at, next);
        if (gain <= graph->hybrid->slack || !pb_hybrid_sees(graph->hybrid, at, next))
            return false;
        if (best == SIZE_MAX)
            return true;
        pb_hybrid_append(graph, path, &nodes[best], sizeof *nodes);
        nodes[best] = nodes[--inside->count];
        at = next;
    }
}

/* Appends `node` to the path, or what replaces it on the way to `next`. True if it was replaced. */
static bool tighten(pb_hybrid_graph *graph, uint32_t node, uint32_t next, pb_list *path,
                    pb_list *inside) {
    const pb_hybrid *hybrid = graph->hybrid;
    size_t kept = path->count;
    const pb_hybrid_node *bend = pb_hybrid_node_at(graph, node);
    turn t = {place(graph, ((uint32_t *)path->items)[kept - 1]), bend->at, place(graph, next), 1};
    if (pb_hybrid_sees(hybrid, t.from, t.to))
        return true;
    bool taut = bend->kind == PB_HYBRID_CORNER &&
                pb_hybrid_wraps(t.from, t.at, t.to, bend->pivot) &&
                pb_hybrid_grazes(hybrid, bend, t.from) && pb_hybrid_grazes(hybrid, bend, t.to);
    if (!taut) {
        t.sign = pb_xy_side(t.from, t.at, t.to) > 0 ? 1 : -1;
        list_inside(graph, &t, inside);
        if (append_hull(graph, &t, inside, path))
            return true;
    }
    path->count = kept;
    pb_hybrid_append(graph, path, &node, sizeof node);
    return false;
}

void pb_hybrid_smooth(pb_hybrid_graph *graph, pb_list *path, pb_list *spare, pb_list *inside) {
    bool changed = true;
    for (int pass = 0; changed && pass < MOST_PASSES && !graph->failed; pass++) {
        const uint32_t *nodes = path->items;
        changed = false;
        spare->count = 0;
        pb_hybrid_append(graph, spare, nodes, sizeof *nodes);
        for (size_t i = 1; i + 1 < path->count && !graph->failed; i++)
            changed |= tighten(graph, nodes[i], nodes[i + 1], spare, inside);
        pb_hybrid_append(graph, spare, &nodes[path->count - 1], sizeof *nodes);
        pb_list old = *path;
        *path = *spare;
        *spare = old;
    }
}
