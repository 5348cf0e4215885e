/* Keeps a live map's links, or a graph's arcs, in lists by tail and by head. */
#include "live/edit.h"
#include "map/stances.h"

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
        INFINITY,      false,      INFINITY};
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
    pb_live_disturb(live, link->ends[0]);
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

bool pb_live_enter_wide_link(pb_live *live, pb_arc arc) {
    pb_link_ways ways =
        pb_ways_of_link(&live->map.layout, live->map.rules.agent_size, arc.from, arc.to);
    for (uint64_t i = 0; i < ways.count; i++) {
        pb_query move = pb_link_way(&ways, i);
        pb_live_link *link = pb_live_link_for(live, move.from, move.to);
        if (!link)
            return false;
        if (move.from != move.to && arc.cost < link->original)
            link->original = arc.cost;
    }
    pb_live_link *own = pb_live_link_for(live, arc.from, arc.to);
    if (own && ways.count && arc.cost < own->given)
        own->given = arc.cost;
    return own != NULL;
}

/* Gives a link's moves its cost: if `raises` all of them, and else those that cost more. With a
 * `demand`, it only adds to that. */
static void price_ways(pb_live *live, const pb_live_link *own, double cost, bool raises,
                       pb_live_demand *demand) {
    pb_link_ways ways =
        pb_ways_of_link(&live->map.layout, live->map.rules.agent_size, own->ends[0], own->ends[1]);
    for (uint64_t i = 0; i < ways.count; i++) {
        pb_query move = pb_link_way(&ways, i);
        pb_live_link *link = &live->links[pb_live_find_link(live, move.from, move.to)];
        if (demand)
            pb_live_demand_link(live, link, cost, demand);
        else if (raises || cost < link->cost)
            pb_live_price_link(live, link, cost);
    }
}

static bool share_a_stance(const pb_live *live, pb_site a, pb_site b) {
    const pb_layout *layout = &live->map.layout;
    int64_t across = (int64_t)pb_site_x(layout, a) - pb_site_x(layout, b);
    int64_t down = (int64_t)pb_site_y(layout, a) - pb_site_y(layout, b);
    int64_t size = live->map.rules.agent_size;
    return -size < across && across < size && -size < down && down < size;
}

void pb_live_price_wide_link(pb_live *live, pb_live_link *own, double cost,
                             pb_live_demand *demand) {
    bool raises = cost > own->given;
    if (cost == own->given || own->ends[0] == own->ends[1])
        return;
    price_ways(live, own, cost, raises, demand);
    /* The links beside it may share some of its moves, and now be the cheapest for those. */
    for (uint32_t index = 1; raises && index <= live->link_count; index++) {
        const pb_live_link *other = &live->links[index];
        if (other->given < cost && other != own &&
            share_a_stance(live, own->ends[0], other->ends[0]) &&
            share_a_stance(live, own->ends[1], other->ends[1]))
            price_ways(live, other, other->given, false, demand);
    }
    if (!demand) {
        own->given = cost;
        live->has_changed = true;
    }
}

double pb_live_link_cost(const pb_live *live, pb_site from, pb_site to) {
    uint32_t link = from < live->map.layout.sites ? pb_live_find_link(live, from, to) : 0;
    if (!link)
        return INFINITY;
    return pb_live_has_wide_links(live) ? live->links[link].given : live->links[link].cost;
}
