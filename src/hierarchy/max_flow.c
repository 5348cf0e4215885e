/* Finds paths one at a time, by a depth-first search that heads along the order. A search that
 * fails leaves its marks, since no later path can open a way out of them. */
#include "hierarchy/max_flow.h"

#include "engine/scratch.h"

enum { VISITS_AT_ONCE = 1 << 18 }; /* between looks for a cancellation */

typedef struct pb_max_flow_visit {
    uint32_t node;
    uint32_t parent; /* among the visits */
} visit;

bool pb_max_flow_start(pb_worker *worker, pb_max_flow *flow) {
    const uint32_t nodes = flow->graph->nodes;
    flow->reached = PB_TAKE(worker, uint8_t, nodes + 1);
    flow->visits = PB_TAKE(worker, visit, nodes + 1);
    flow->stack = PB_TAKE(worker, uint32_t, nodes + 1);
    for (unsigned end = 0; end < 2; end++) {
        uint32_t *towards = flow->towards[end] = PB_TAKE(worker, uint32_t, nodes);
        if (!towards)
            return false;
        const uint32_t *rank = flow->rank, terminals = flow->terminals[end], last = flow->count - 1;
        for (uint32_t node = 0; node < nodes; node++)
            towards[node] = (end ? last - rank[node] : rank[node]) < terminals ? nodes : node;
    }
    return flow->reached && flow->visits && flow->stack;
}

static uint32_t terminal_at(const pb_max_flow *flow, unsigned end, uint32_t index) {
    return flow->order[end ? flow->count - 1 - index : index];
}

/* Sends a path along the visits that led to `last`, rerouting the paths that it meets. */
static void add_path(pb_max_flow *flow, unsigned end, uint32_t last) {
    uint32_t *back = flow->towards[end], *on = flow->towards[!end];
    for (uint32_t entered = flow->visits[last].node; last;) {
        last = flow->visits[last].parent;
        uint32_t node = flow->visits[last].node, next = on[node];
        back[entered] = node;
        on[node] = entered;
        entered = next;
    }
    flow->paths++;
}

/* A visit stands for leaving a node. To step onto a path is to take over its rest, and so to leave
 * from the node before. Returns the number of visits. */
static uint32_t search_from(pb_max_flow *flow, unsigned end, uint32_t terminal) {
    const uint32_t *first = flow->graph->first, *list = flow->graph->list, *rank = flow->rank;
    const uint32_t *back = flow->towards[end], *on = flow->towards[!end];
    const uint32_t outside = flow->graph->nodes, flip = 0 - end;
    uint32_t *stack = flow->stack, height = 1, count = 1;
    uint8_t *reached = flow->reached;
    visit *visits = flow->visits;
    visits[stack[0] = 0] = (visit){terminal, 0};
    reached[terminal] = 1;
    while (height) {
        const uint32_t at = stack[--height], node = visits[at].node, old = count;
        uint32_t next = back[node];
        /* Without branches, which would be mispredicted about once a node. */
        for (uint32_t edge = first[node], last = first[node + 1];; next = back[list[edge++]]) {
            visits[count] = (visit){next, at};
            count += !reached[next];
            reached[next] = 1;
            if (edge == last)
                break;
        }
        if (count == old)
            continue;
        uint64_t furthest = 0;
        for (uint32_t i = old; i < count; i++) {
            uint64_t key = (uint64_t)(rank[visits[i].node] ^ flip) << 32 | i;
            furthest = key > furthest ? key : furthest;
            stack[height++] = i;
        }
        const uint32_t best = (uint32_t)furthest;
        if (on[visits[best].node] == outside) {
            add_path(flow, end, best);
            for (uint32_t i = 0; i < count; i++)
                reached[visits[i].node] = 0;
            break;
        }
        stack[height - (count - best)] = count - 1;
        stack[height - 1] = best;
    }
    return count;
}

pb_status pb_max_flow_cut(pb_worker *worker, pb_max_flow *flow, unsigned end, double most_paths,
                          uint32_t *near) {
    const uint32_t nodes = flow->graph->nodes;
    memset(flow->reached, 0, nodes);
    flow->reached[nodes] = 1;
    *near = flow->inner[end];
    size_t visits = 0;
    for (uint32_t i = flow->inner[end]; i < flow->terminals[end]; i++) {
        const uint32_t terminal = terminal_at(flow, end, i), paths = flow->paths;
        if (flow->towards[!end][terminal] != terminal)
            continue;
        uint32_t count = search_from(flow, end, terminal);
        *near += flow->paths == paths ? count : 0;
        if (flow->paths > most_paths)
            return PB_ERR_LIMIT;
        if ((visits += count) >= VISITS_AT_ONCE) {
            visits = 0;
            pb_status status = pb_advance(worker, 0);
            if (status != PB_OK)
                return status;
        }
    }
    return PB_OK;
}

/* The nodes reached on a path are its first ones. */
void pb_max_flow_part(const pb_max_flow *flow, unsigned end, uint8_t *restrict part) {
    const uint32_t *on = flow->towards[!end], *rank = flow->rank;
    const uint32_t nodes = flow->graph->nodes, inner = flow->inner[end], last = flow->count - 1;
    const uint8_t *reached = flow->reached;
    for (uint32_t node = 0; node < nodes; node++)
        part[node] = (uint8_t)(PB_SECOND_HALF -
                               (reached[node] | ((end ? last - rank[node] : rank[node]) < inner)));
    for (uint32_t i = flow->inner[end]; i < flow->terminals[end]; i++) {
        uint32_t node = terminal_at(flow, end, i);
        if (on[node] == node)
            continue;
        while (flow->reached[node])
            node = on[node];
        part[node] = PB_SEPARATOR;
    }
}
