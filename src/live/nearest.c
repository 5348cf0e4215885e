/* Finds the sites that bring the agent nearest to a goal, by looking in ever wider rings round it.
 * It needs no memory, and measures as search/nearest.h does. */
#include "live/searcher.h"
#include "runtime/method.h"

typedef struct ring_search {
    const pb_layout *layout;
    const pb_rules *rules;
    pb_query query;
    const pb_view *view;              /* or NULL; a site must be in reach by this table */
    const pb_live_searcher *searcher; /* or NULL */
    pb_site first;                    /* no site below it counts */
    pb_near_site best;
} ring_search;

static double node_coordinate(const ring_search *search, pb_site site, size_t axis) {
    size_t item = 2 * (size_t)site + axis;
    return search->searcher ? search->searcher->live->map.coordinates[item]
                            : pb_double_item(search->view, PB_SECTION_COORDINATES, item);
}

/* From the agent's footprint to the goal: steps on hexes, and otherwise the distance squared. */
static double gap_to_goal(const ring_search *search, pb_site site) {
    const pb_layout *layout = search->layout;
    const pb_rules *rules = search->rules;
    pb_site goal = search->query.to;
    if (layout->kind != PB_MAP_GRID) {
        double x = node_coordinate(search, site, 0) - node_coordinate(search, goal, 0);
        double y = node_coordinate(search, site, 1) - node_coordinate(search, goal, 1);
        return x * x + y * y;
    }
    /* A damaged table's agent may hang over the edge. */
    uint32_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    pb_area cell = {x, y, x + 1, y + 1},
            foot = pb_widen_area(layout, cell, 0, rules->agent_size - 1);
    int32_t left = (int32_t)x, right = (int32_t)foot.high_x - 1;
    int32_t top = (int32_t)y, bottom = (int32_t)foot.high_y - 1;
    pb_spot at = pb_cell_spot(rules->moves, (int32_t)pb_site_x(layout, goal),
                              (int32_t)pb_site_y(layout, goal));
    if (rules->moves < PB_MOVES_HEX_ODD_R) {
        double across = pb_range_gap(left, right, at.u, at.u);
        double down = pb_range_gap(top, bottom, at.v, at.v) * pb_step_length(rules, PB_STEP_DOWN);
        return across * across + down * down;
    }
    double gap = INFINITY;
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            pb_spot hex = pb_cell_spot(rules->moves, column, row);
            double u = (double)hex.u - at.u, v = (double)hex.v - at.v;
            gap = fmin(gap, fmax(fmax(fabs(u), fabs(v)), fabs(u + v)));
        }
    }
    return gap;
}

static bool may_be_reached(const ring_search *search, pb_site site) {
    const pb_live_searcher *searcher = search->searcher;
    pb_ends ends;
    if (searcher && searcher->has_flooded)
        return pb_region_has(&searcher->ahead, site);
    if (searcher && (!pb_site_is_open(&searcher->live->map, site) ||
                     pb_region_parts(&searcher->behind, site, search->query.from) ||
                     pb_region_parts(&searcher->ahead, search->query.from, site)))
        return false;
    return !search->view || pb_find_ends(search->view, search->query.from, site, &ends) == PB_FOUND;
}

static void consider_site(ring_search *search, pb_site site) {
    if (site == PB_NO_SITE || site < search->first || !may_be_reached(search, site))
        return;
    pb_near_site near = {site, gap_to_goal(search, site)};
    if (near.gap < search->best.gap || (near.gap == search->best.gap && site < search->best.site))
        search->best = near;
}

/* The cells of the grid that lie `radius` columns or rows from the goal, and no further. */
static void consider_ring(ring_search *search, int64_t radius) {
    const pb_layout *layout = search->layout;
    int64_t x = pb_site_x(layout, search->query.to), y = pb_site_y(layout, search->query.to);
    for (int64_t at = x > radius ? x - radius : 0; at <= x + radius && at < layout->width; at++) {
        consider_site(search, pb_cell_site(layout, at, y - radius));
        consider_site(search, pb_cell_site(layout, at, y + radius));
    }
    for (int64_t at = y > radius ? y - radius : 0; at <= y + radius && at < layout->height; at++) {
        consider_site(search, pb_cell_site(layout, x - radius, at));
        consider_site(search, pb_cell_site(layout, x + radius, at));
    }
}

static pb_near_site next_near_site(ring_search *search, pb_near_site last) {
    const pb_layout *layout = search->layout;
    search->first = last.site + 1;
    search->best.site = PB_NO_SITE;
    search->best.gap = last.site == PB_NO_SITE ? INFINITY : last.gap;
    for (pb_site site = search->first; layout->kind != PB_MAP_GRID && site < layout->sites; site++)
        consider_site(search, site);
    double side = fmin(1, pb_step_length(search->rules, PB_STEP_DOWN));
    for (uint32_t radius = 0; radius < layout->width || radius < layout->height; radius++) {
        double least = fmax(0, radius + 1.0 - search->rules->agent_size) * side;
        if ((search->rules->moves >= PB_MOVES_HEX_ODD_R ? least : least * least) > search->best.gap)
            break;
        consider_ring(search, radius);
    }
    return search->best;
}

pb_near_site pb_live_next_near_site(const pb_live_searcher *searcher, pb_near_site last) {
    const pb_live *live = searcher->live;
    const pb_view *view = live->table && !live->lowerings ? pb_view_of(live->table) : NULL;
    ring_search search = {
        &live->map.layout, &live->map.rules, searcher->query, view, searcher, 0, last};
    return next_near_site(&search, last);
}

pb_site pb_table_nearest(const pb_table *table, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(table);
    pb_outcome outcome = pb_table_reach(table, from, to);
    if (outcome == PB_OUT_OF_BOUNDS || outcome == PB_START_BLOCKED ||
        view->map.layout.sites > PB_MAX_SITES ||
        (view->map.layout.kind != PB_MAP_GRID && !view->sections[PB_SECTION_COORDINATES].count))
        return PB_NO_SITE;
    if (outcome == PB_FOUND)
        return to;
    pb_near_site near = {PB_NO_SITE, 0};
    ring_search search = {&view->map.layout, &view->map.rules, {from, to}, view, NULL, 0, near};
    pb_site nearest = PB_NO_SITE;
    for (double least = INFINITY; (near = next_near_site(&search, near)).site != PB_NO_SITE;) {
        double cost = pb_table_cost(table, from, near.site);
        nearest = cost < least ? near.site : nearest;
        least = fmin(least, cost);
    }
    return nearest;
}
