/* Arc lists for the baker's graphs. */
#include "bake/moves/graph.h"

#include "engine/scratch.h"

static pb_status take_list(pb_worker *worker, size_t arcs, bool high, pb_lane_arcs *list) {
    list->arcs = PB_TAKE(worker, pb_lane_arc, arcs);
    list->cost_high = high ? PB_TAKE(worker, uint32_t, arcs) : NULL;
    return list->arcs && (list->cost_high || !high) ? PB_OK : PB_ERR_MEMORY;
}

pb_status pb_take_arcs(pb_worker *worker, uint32_t nodes, size_t arcs, bool high,
                       pb_lane_arcs *list) {
    list->first = PB_TAKE(worker, uint32_t, nodes + 2);
    return list->first ? take_list(worker, arcs, high, list) : PB_ERR_MEMORY;
}

/* Moves *begin and *end on from the core, or from a knot, to the next knot. */
static bool next_knot(const pb_lane_graph *graph, uint32_t *begin, uint32_t *end) {
    for (*begin = *end; *begin < graph->nodes; ++*begin) {
        *end = graph->knot_end[*begin - graph->core];
        if (*end)
            return true;
    }
    return false;
}

pb_status pb_add_in_arcs(pb_worker *worker, pb_lane_graph *graph) {
    const pb_lane_arcs out = graph->out;
    pb_lane_arcs in = {.first = PB_TAKE_ZEROED(worker, uint32_t, (size_t)graph->nodes + 2)};
    if (!in.first)
        return PB_ERR_MEMORY;

    uint32_t begin = 0, end = graph->core;
    do {
        for (uint32_t arc = out.first[begin], last = out.first[end]; arc < last; arc++)
            in.first[pb_arc_node(out.arcs[arc]) + 2] += pb_arc_node(out.arcs[arc]) >= begin;
    } while (next_knot(graph, &begin, &end));
    for (uint32_t node = 0; node < graph->nodes; node++)
        in.first[node + 2] += in.first[node + 1];
    if (take_list(worker, in.first[graph->nodes + 1], out.cost_high, &in) != PB_OK)
        return PB_ERR_MEMORY;

    begin = 0;
    end = graph->core;
    do {
        for (uint32_t node = begin; node < end; node++)
            for (uint32_t arc = out.first[node], last = out.first[node + 1]; arc < last; arc++) {
                uint32_t head = pb_arc_node(out.arcs[arc]);
                if (head >= begin)
                    pb_set_arc(&in, in.first[head + 1]++, node, 0, pb_arc_cost(&out, arc));
            }
    } while (next_knot(graph, &begin, &end));
    graph->in = in;
    return PB_OK;
}
