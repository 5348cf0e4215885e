/* Answers queries with an end of any heading, as the cheapest of those that they stand for. */
#include "base/headings.h"
#include "runtime/method.h"

enum { MOST_PAIRS = PB_MAX_HEADINGS * PB_MAX_HEADINGS, HEADED_AT_ONCE = 4 * MOST_PAIRS };

/* Lists the pairs of states, and returns how many. Within one cell, some need no turn at all. */
static size_t list_state_pairs(const pb_layout *layout, pb_query query, pb_query *pairs) {
    pb_site from = pb_first_state(layout, query.from), to = pb_first_state(layout, query.to);
    if (pb_stands_for(layout, query.from, to) || pb_stands_for(layout, query.to, from)) {
        pairs->from = pairs->to = from > to ? from : to;
        return 1;
    }
    const pb_site stride = pb_layer_stride(layout);
    const unsigned starts = from == query.from ? 1 : layout->layers;
    const unsigned goals = to == query.to ? 1 : layout->layers;
    for (unsigned start = 0; start < starts; start++) {
        for (unsigned goal = 0; goal < goals; goal++, pairs++) {
            pairs->from = from + start * stride;
            pairs->to = to + goal * stride;
        }
    }
    return (size_t)starts * goals;
}

static size_t cheapest_pair(const double *costs, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = costs[i] < costs[best] ? i : best;
    return best;
}

pb_query pb_choose_headings(const pb_view *view, pb_site from, pb_site to) {
    pb_query query = {from, to}, pairs[MOST_PAIRS];
    double costs[MOST_PAIRS];
    size_t count = list_state_pairs(&view->map.layout, query, pairs);
    if (count == 1)
        return pairs[0];
    pb_costs_between_states(view, pairs, count, costs);
    return pairs[cheapest_pair(costs, count)];
}

void pb_costs_with_headings(const pb_view *view, const pb_query *queries, size_t count,
                            double *costs) {
    pb_query pairs[HEADED_AT_ONCE];
    double found[HEADED_AT_ONCE];
    uint8_t counts[HEADED_AT_ONCE];
    for (size_t first = 0, taken = 0; first < count; first += taken) {
        size_t listed = 0;
        for (taken = 0; first + taken < count && listed + MOST_PAIRS <= HEADED_AT_ONCE; taken++) {
            counts[taken] = (uint8_t)list_state_pairs(&view->map.layout, queries[first + taken],
                                                      pairs + listed);
            listed += counts[taken];
        }
        pb_costs_between_states(view, pairs, listed, found);
        const double *own = found;
        for (size_t i = 0; i < taken; own += counts[i++])
            costs[first + i] = own[cheapest_pair(own, counts[i])];
    }
}
