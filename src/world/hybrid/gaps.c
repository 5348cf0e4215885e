/* Finds the gaps that the agent fits through, in an exit or a square's side, and puts nodes there.
 */
#include "world/hybrid/graph.h"

typedef struct line {
    pb_xy a, b, heading;
    double length;
    const pb_world_edge *exit; /* NULL on a square's side */
    uint32_t zone;
} line;

static pb_interval join(pb_interval a, pb_interval b) {
    return b.from > b.to ? a : (pb_interval){pb_lesser(a.from, b.from), pb_greater(a.to, b.to)};
}

static pb_interval near_point(const line *l, pb_xy point, double reach) {
    pb_xy offset = pb_xy_sub(point, l->a);
    double along = pb_xy_dot(offset, l->heading), aside = pb_xy_cross(offset, l->heading);
    if (fabs(aside) >= reach)
        return (pb_interval){INFINITY, -INFINITY};
    double half = sqrt(reach * reach - aside * aside);
    return (pb_interval){along - half, along + half};
}

static pb_interval near_edge(const line *l, const pb_world_edge *edge, double reach) {
    pb_xy way = pb_xy_heading(edge->a, edge->b), offset = pb_xy_sub(l->a, edge->a);
    pb_interval beside =
        pb_interval_clip((pb_interval){-INFINITY, INFINITY}, pb_xy_cross(way, offset),
                         pb_xy_cross(way, l->heading), -reach, reach);
    beside = pb_interval_clip(beside, pb_xy_dot(way, offset), pb_xy_dot(way, l->heading), 0,
                              pb_xy_distance(edge->a, edge->b));
    return join(join(near_point(l, edge->a, reach), near_point(l, edge->b, reach)), beside);
}

static int compare_intervals(const void *first, const void *second) {
    const pb_interval *a = first, *b = second;
    return (a->from > b->from) - (a->from < b->from);
}

/* Exits cut a square's side too, so that each of its gaps lies in one zone. */
static void list_blocked(pb_hybrid_graph *graph, const line *l) {
    const pb_hybrid *hybrid = graph->hybrid;
    graph->blocked.count = 0;
    pb_box_walk walk = pb_walk_segment(&hybrid->world->tree, l->a, l->b, hybrid->radius);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &hybrid->world->edges[i];
        bool is_exit = edge->kind == PB_EDGE_EXIT;
        if (is_exit && l->exit)
            continue;
        pb_interval near = near_edge(l, edge, is_exit ? hybrid->slack : hybrid->reach);
        if (near.from <= near.to && near.to >= 0 && near.from <= l->length)
            pb_hybrid_append(graph, &graph->blocked, &near, sizeof near);
    }
    if (graph->blocked.count > 1)
        qsort(graph->blocked.items, graph->blocked.count, sizeof(pb_interval), compare_intervals);
}

static void add_member(pb_hybrid_graph *graph, const line *l, pb_xy at, pb_xy from, pb_xy to) {
    pb_hybrid_node node = {.at = at,
                           .zone = l->zone,
                           .beyond = l->exit ? l->exit->right : l->zone,
                           .kind = l->exit ? PB_HYBRID_EXIT : PB_HYBRID_GRID};
    pb_hybrid_range *made = pb_hybrid_look_up(graph, (pb_hybrid_key){at, node.kind, l->zone});
    if (made && made->first == PB_HYBRID_NONE) {
        uint32_t zone;
        *made = (pb_hybrid_range){(uint32_t)graph->nodes.count, 0};
        if (l->exit || (pb_world_locate(graph->hybrid->world, at, &zone) && zone == l->zone))
            made->count = pb_hybrid_append(graph, &graph->nodes, &node, sizeof node);
    }
    if (made && made->count)
        pb_hybrid_append(graph, &graph->members, &(pb_hybrid_member){made->first, {from, to}},
                         sizeof(pb_hybrid_member));
}

static void add_gap(pb_hybrid_graph *graph, const line *l, pb_interval gap) {
    bool at_start = gap.from<0, at_end = gap.to> l->length;
    pb_xy from = at_start ? l->a : pb_xy_step(l->a, l->heading, gap.from);
    pb_xy to = at_end ? l->b : pb_xy_step(l->a, l->heading, gap.to);
    pb_xy middle = pb_xy_mix(from, to, 0.5);
    if (l->exit || (!at_start && !at_end)) {
        add_member(graph, l, middle, from, to);
        return;
    }
    if (at_start)
        add_member(graph, l, from, from, at_end ? middle : to);
    if (at_end)
        add_member(graph, l, to, at_start ? middle : from, to);
}

static void add_gaps(pb_hybrid_graph *graph, line l) {
    l.length = pb_xy_distance(l.a, l.b);
    if (l.length == 0)
        return;
    l.heading = pb_xy_heading(l.a, l.b);
    list_blocked(graph, &l);
    const pb_interval *blocked = graph->blocked.items;
    double free_from = -INFINITY;
    for (size_t i = 0; i <= graph->blocked.count; i++) {
        pb_interval next =
            i < graph->blocked.count ? blocked[i] : (pb_interval){INFINITY, INFINITY};
        if (pb_greater(free_from, 0) < pb_lesser(next.from, l.length))
            add_gap(graph, &l, (pb_interval){free_from, next.from});
        free_from = pb_greater(free_from, next.to);
    }
}

void pb_hybrid_add_exit(pb_hybrid_graph *graph, const pb_world_edge *exit, pb_xy a, pb_xy b) {
    add_gaps(graph, (line){.a = a, .b = b, .exit = exit, .zone = exit->left});
}

void pb_hybrid_add_side(pb_hybrid_graph *graph, uint32_t zone, pb_xy a, pb_xy b) {
    add_gaps(graph, (line){.a = a, .b = b, .zone = zone});
}
