/* Keeps a live map's links, or a graph's arcs, in lists by tail and by head. */
#include "live/edit.h"

pb_live_link *pb_live_link_for(pb_live *live, pb_site from, pb_site to) {
    uint32_t index = pb_live_find_link(live, from, to);
    if (index)
        return &live->links[index];
    for (unsigned end = 0; end < 2; end++) {
        if (!live->first_link[end])
            live->first_link[end] = PB_ALLOCATE(&live->allocator, uint32_t, live->map.layout.sites);
        if (!live->first_link[end])
            return NULL;
    }
    if (live->link_count >= UINT32_MAX - 2 ||
        !PB_RESERVE_IN(&live->allocator, live->links, live->link_capacity,
                       (size_t)live->link_count + 2))
        return NULL;
    index = ++live->link_count;
    pb_live_link link = {
        PB_WEIGHT_FAR, {from, to}, {live->first_link[0][from], live->first_link[1][to]},
        INFINITY,      INFINITY,   PB_WEIGHT_FAR,
        INFINITY,      false};
    live->links[index] = link;
    live->first_link[0][from] = live->first_link[1][to] = index;
    return &live->links[index];
}

static void mark_links(pb_live *live, pb_site tail) {
    live->marks[tail] &= (uint8_t)~PB_MARK_LINKS;
    for (uint32_t at = live->first_link[0][tail]; at; at = live->links[at].next[0])
        if (live->links[at].cost != live->links[at].original)
            live->marks[tail] |= PB_MARK_LINKS;
}

/* Whether a link is so light that bounds must be fitted to it. */
static bool undercuts_heuristic(const pb_heuristic *heuristic, const pb_live_link *link) {
    pb_spot tail = pb_heuristic_spot(heuristic, link->ends[0]);
    pb_spot head = pb_heuristic_spot(heuristic, link->ends[1]);
    pb_box tails = {tail, tail}, heads = {head, head};
    pb_weight gap = pb_heuristic_gap(heuristic, tails, heads);
    return gap && link->weight <= gap + gap / 1024 + 1; /* a graph's gaps are rounded */
}

void pb_live_price_link(pb_live *live, pb_live_link *link, double cost) {
    double old = link->cost;
    if (cost == old || link->ends[0] == link->ends[1])
        return;
    live->has_changed = true;
    link->cost = cost;
    link->weight = pb_live_link_weight(live, link);
    live->links_on += (uint32_t)((cost < INFINITY) - (old < INFINITY));
    if (live->flows)
        pb_live_disturb_flows(live, link->ends[0]);
    if (!live->heuristic_is_stale) /* a grid's bounds sharpen again when a shortcut goes */
        live->heuristic_is_stale = cost < old ? undercuts_heuristic(&live->heuristic, link)
                                              : live->heuristic.shortcut_count > 0;
    if (!live->revision)
        return;
    live->changes += (size_t)((cost != link->original) - (old != link->original));
    live->lowerings -= old < link->original;
    if (cost < link->original)
        pb_live_note_lowered(live, link->ends[0]);
    mark_links(live, link->ends[0]);
}

double pb_live_link_cost(const pb_live *live, pb_site from, pb_site to) {
    uint32_t link = from < live->map.layout.sites ? pb_live_find_link(live, from, to) : 0;
    return link ? live->links[link].cost : INFINITY;
}
