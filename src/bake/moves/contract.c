/* Builds a region's graph from the nodes that its boundary did not settle.
 *
 * With only their useful moves left, the nodes outside the region form few and small cycles. They
 * are numbered so that a flood can price most of them in one pass, with no queue. */
#include "bake/moves/settle.h"
#include "engine/scratch.h"

/* What `number` holds for a node that has none. */
#define NOWHERE UINT32_MAX /* as a stand-in: the region can't be reached from here */
#define UNSEEN (UINT32_MAX - 1)

typedef struct frame {
    uint32_t node, arc, low;
} frame;

typedef struct contraction {
    pb_lane_arcs out;
    const uint32_t *source;
    const pb_verdict *verdicts;
    pb_region_graph *small;
    uint32_t numbered, written; /* nodes of the small graph with a number, and with their arcs */
    /* By old node. For one that stays, `number` is its new one. A settled node stands for the first
     * node that stays along its moves: `number` is that old node, and `offset` the cost to it. */
    uint32_t *number;
    pb_weight *offset;
    uint32_t *old_node; /* by new number */
    uint32_t *chain;    /* settled nodes on the way to their stand-in */
    uint32_t *open;     /* Tarjan's stack */
    uint32_t *place;    /* by old node: where it is on that stack, from 1; 0 if not yet reached */
    frame *frames;
} contraction;

static inline bool is_settled(const contraction *c, uint32_t node) {
    return pb_settling_moves(c->verdicts[node]) != 0;
}

static void find_stand_in(contraction *c, uint32_t node) {
    uint32_t depth = 0;
    while (is_settled(c, node) && c->number[node] == UNSEEN) {
        uint32_t moves = pb_settling_moves(c->verdicts[node]) & pb_useful_moves(c->verdicts[node]);
        if (!moves) {
            c->number[node] = NOWHERE;
            c->offset[node] = 0;
            break;
        }
        uint32_t arc = c->out.first[node];
        while (!(pb_arc_moves(c->out.arcs[arc]) & moves))
            arc++;
        c->offset[node] = pb_arc_cost(&c->out, arc);
        c->chain[depth++] = node;
        node = pb_arc_node(c->out.arcs[arc]);
    }
    uint32_t stand_in = is_settled(c, node) ? c->number[node] : node;
    pb_weight offset = is_settled(c, node) ? c->offset[node] : 0;
    while (depth--) {
        c->number[c->chain[depth]] = stand_in;
        offset = c->offset[c->chain[depth]] += offset;
    }
}

/* The old node that an arc leads to in the small graph, or NOWHERE if the arc is left out. Adds any
 * way through settled nodes to *cost. */
static inline uint32_t follow(contraction *c, uint32_t node, uint32_t arc, pb_weight *cost) {
    uint32_t head = pb_arc_node(c->out.arcs[arc]);
    if (!(pb_arc_moves(c->out.arcs[arc]) & pb_useful_moves(c->verdicts[node])))
        return NOWHERE;
    if (!is_settled(c, head))
        return head;
    if (c->number[head] == UNSEEN)
        find_stand_in(c, head);
    *cost += c->offset[head];
    return c->number[head] == node ? NOWHERE : c->number[head];
}

static inline void give_number(contraction *c, uint32_t node) {
    c->old_node[c->numbered] = node;
    c->number[node] = c->numbered++;
}

/* Adds an arc to those from `first` to `end`, and returns the new end. Of arcs to one head the
 * cheapest stays, and stands for all the moves that tie with it. */
static uint32_t merge_arc(pb_lane_arcs *arcs, uint32_t first, uint32_t end, uint32_t head,
                          uint32_t moves, pb_weight cost) {
    uint32_t at = first;
    while (at < end && pb_arc_node(arcs->arcs[at]) != head)
        at++;
    if (at == end || cost < pb_arc_cost(arcs, at))
        pb_set_arc(arcs, at, head, moves, cost);
    else if (cost == pb_arc_cost(arcs, at))
        arcs->arcs[at].link |= moves;
    return end + (at == end);
}

/* Writes the next node's arcs. In the core it numbers the heads that have no number; in the fringe
 * it gives up on meeting one. */
static inline bool write_arcs(contraction *c, uint32_t node, bool core) {
    pb_lane_arcs arcs = c->small->lanes.out;
    uint32_t first = arcs.first[c->written], end = first;
    bool may_repeat = false;
    for (uint32_t arc = c->out.first[node], last = c->out.first[node + 1]; arc < last; arc++) {
        pb_weight cost = pb_arc_cost(&c->out, arc);
        uint32_t head = follow(c, node, arc, &cost), moves = pb_arc_moves(c->out.arcs[arc]);
        if (head == NOWHERE)
            continue;
        if (c->number[head] == UNSEEN) {
            if (!core)
                return false;
            give_number(c, head);
        }
        may_repeat |= head != pb_arc_node(c->out.arcs[arc]);
        if (may_repeat)
            end = merge_arc(&arcs, first, end, c->number[head], moves, cost);
        else
            pb_set_arc(&arcs, end++, c->number[head], moves, cost);
    }
    c->small->source[c->written] = c->source[node];
    arcs.first[++c->written] = end;
    return true;
}

/* Numbers and writes one strong component: the open nodes from `bottom` to `top`. */
static void write_knot(contraction *c, uint32_t bottom, uint32_t top) {
    pb_lane_graph *graph = &c->small->lanes;
    if (top - bottom > 1)
        graph->knot_end[c->numbered - graph->core] = c->numbered + top - bottom;
    for (uint32_t at = bottom; at < top; at++)
        give_number(c, c->open[at]);
    while (c->written < c->numbered)
        write_arcs(c, c->old_node[c->written], true);
}

/* Tarjan's algorithm, which finishes each strong component after all that it reaches. */
static void write_reachable(contraction *c, uint32_t start) {
    uint32_t depth = 0, top = 0;
    for (uint32_t entering = start; entering != NOWHERE || depth;) {
        if (entering != NOWHERE) {
            c->open[top++] = entering;
            c->place[entering] = top;
            c->frames[depth++] = (frame){entering, c->out.first[entering], top};
            entering = NOWHERE;
        }
        frame *here = &c->frames[depth - 1];
        while (entering == NOWHERE && here->arc < c->out.first[here->node + 1]) {
            pb_weight unused = 0;
            uint32_t head = follow(c, here->node, here->arc++, &unused);
            if (head == NOWHERE || c->number[head] != UNSEEN)
                continue;
            if (!c->place[head])
                entering = head;
            else if (c->place[head] < here->low)
                here->low = c->place[head];
        }
        if (entering != NOWHERE)
            continue;
        depth--;
        if (here->low == c->place[here->node]) {
            write_knot(c, here->low - 1, top);
            top = here->low - 1;
        } else if (here->low < here[-1].low) {
            here[-1].low = here->low;
        }
    }
}

static void write_graph(contraction *c, uint32_t base, const uint32_t *staying) {
    pb_lane_graph *graph = &c->small->lanes;
    graph->out.first[0] = 0;
    for (uint32_t node = base; node < base + c->small->end - c->small->begin; node++)
        give_number(c, node);
    while (c->written < c->numbered)
        write_arcs(c, c->old_node[c->written], true);
    graph->core = c->numbered;

    /* The old order is mostly right already, so most nodes need no search. */
    for (uint32_t at = 0; at < graph->nodes; at++) {
        if (c->number[staying[at]] != UNSEEN)
            continue;
        if (write_arcs(c, staying[at], false))
            give_number(c, staying[at]);
        else
            write_reachable(c, staying[at]);
    }
}

pb_status pb_contract(pb_worker *worker, const pb_root_graph *root, const pb_region_graph *graph,
                      const pb_region *region, const pb_verdict *verdicts, pb_region_graph *small) {
    const pb_lane_graph *old = &graph->lanes;
    uint32_t nodes = 0, arcs = 0;
    for (uint32_t node = 0; node < old->nodes; node++) {
        uint32_t stays = pb_settling_moves(verdicts[node]) == 0;
        nodes += stays;
        uint32_t degree = old->out.first[node + 1] - old->out.first[node],
                 useful = pb_count_bits(pb_useful_moves(verdicts[node]));
        arcs += stays * (useful < degree ? useful : degree);
    }
    *small = (pb_region_graph){.lanes.nodes = nodes,
                               .begin = region->begin,
                               .end = region->end,
                               .source = PB_TAKE(worker, uint32_t, nodes)};
    small->lanes.knot_end = PB_TAKE_ZEROED(worker, uint32_t, nodes - (region->end - region->begin));
    if (!small->source || !small->lanes.knot_end ||
        pb_take_arcs(worker, nodes, arcs, root->wide, &small->lanes.out) != PB_OK)
        return PB_ERR_MEMORY;

    size_t mark = pb_scratch_mark(worker);
    uint32_t *staying = PB_TAKE(worker, uint32_t, nodes + 1);
    contraction c = {.out = old->out,
                     .source = graph->source,
                     .verdicts = verdicts,
                     .small = small,
                     .number = PB_TAKE(worker, uint32_t, old->nodes),
                     .offset = PB_TAKE(worker, pb_weight, old->nodes),
                     .old_node = PB_TAKE(worker, uint32_t, nodes),
                     .chain = PB_TAKE(worker, uint32_t, old->nodes - nodes),
                     .open = PB_TAKE(worker, uint32_t, nodes),
                     .place = PB_TAKE_ZEROED(worker, uint32_t, old->nodes),
                     .frames = PB_TAKE(worker, frame, nodes)};
    if (!staying || !c.number || !c.offset || !c.old_node || !c.chain || !c.open || !c.place ||
        !c.frames)
        return PB_ERR_MEMORY;
    for (uint32_t node = 0, found = 0; node < old->nodes; node++) {
        c.number[node] = UNSEEN;
        staying[found] = node;
        found += pb_settling_moves(verdicts[node]) == 0;
    }
    write_graph(&c, region->begin - graph->begin, staying);
    pb_scratch_rewind(worker, mark);
    return pb_add_in_arcs(worker, &small->lanes);
}
