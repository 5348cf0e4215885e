/* Finds the sites that bring the agent nearest to a goal, by looking in ever wider rings round it.
 * It needs no memory, and measures as search/nearest.h does. */
#include "live/searcher.h"
#include "map/layers/layers.h"
#include "runtime/method.h"

typedef struct ring_search {
    const pb_layout *layout;
    const pb_rules *rules;
    pb_query query;
    const pb_view *view;              /* or NULL; a site must be in reach by this table */
    const pb_live_searcher *searcher; /* or NULL */
    pb_site first;                    /* no site below it counts */
    pb_near_site best;
    pb_site centre;   /* of the rings: the goal, or the cell above or below it on another floor */
    double floor_gap; /* to that floor */
} ring_search;

static double node_coordinate(const ring_search *search, pb_site site, size_t axis) {
    size_t item = 2 * (size_t)site + axis;
    return search->searcher ? search->searcher->live->map.coordinates[item]
                            : pb_double_item(search->view, PB_SECTION_COORDINATES, item);
}

/* From the agent's footprint to the centre: steps on hexes, and otherwise the distance squared. */
static double gap_to_centre(const ring_search *search, pb_site site) {
    const pb_layout *layout = search->layout;
    const pb_rules *rules = search->rules;
    pb_site goal = search->centre;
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

/* For a cell, or PB_NO_SITE, of the floor that starts at site `first`. */
static void consider_site(ring_search *search, pb_site first, pb_site cell) {
    pb_site site = first + cell;
    if (cell == PB_NO_SITE || site < search->first || !may_be_reached(search, site))
        return;
    pb_near_site near = {site, search->floor_gap + gap_to_centre(search, site)};
    if (near.gap < search->best.gap || (near.gap == search->best.gap && site < search->best.site))
        search->best = near;
}

/* The cells of the centre's floor that lie `radius` columns or rows from x,y, and no further. */
static void consider_ring(ring_search *search, int64_t x, int64_t y, int64_t radius) {
    const pb_layout *layout = search->layout;
    pb_layout plane = *layout;
    plane.height = pb_layer_height(layout);
    pb_site first = search->centre - (pb_site)(y * plane.width + x);
    for (int64_t at = x > radius ? x - radius : 0; at <= x + radius && at < plane.width; at++) {
        consider_site(search, first, pb_cell_site(&plane, at, y - radius));
        consider_site(search, first, pb_cell_site(&plane, at, y + radius));
    }
    for (int64_t at = y > radius ? y - radius : 0; at <= y + radius && at < plane.height; at++) {
        consider_site(search, first, pb_cell_site(&plane, x - radius, at));
        consider_site(search, first, pb_cell_site(&plane, x + radius, at));
    }
}

/* For the floor that lies so many past the goal's, if there is one. */
static void consider_floor(ring_search *search, int32_t apart) {
    const pb_layout *layout = search->layout;
    int32_t layer = pb_site_layer(layout, search->query.to) + apart;
    if (apart && (layer < 0 || layer >= layout->layers))
        return;
    search->centre = search->query.to + (pb_site)apart * pb_layer_stride(layout);
    search->floor_gap = abs(apart) * pb_floor_gap(layout, search->rules);
    double side = fmin(1, pb_step_length(search->rules, PB_STEP_DOWN));
    pb_site cell = pb_site_cell(layout, search->centre);
    uint32_t x = pb_site_x(layout, cell), y = pb_site_y(layout, cell);
    uint32_t rows = pb_layer_height(layout) + layout->layer_gap;
    for (uint32_t radius = 0; radius < layout->width || radius < rows; radius++) {
        double least = fmax(0, radius + 1.0 - search->rules->agent_size) * side;
        least *= search->rules->moves >= PB_MOVES_HEX_ODD_R ? 1 : least;
        if (search->floor_gap + least > search->best.gap)
            break;
        consider_ring(search, x, y, radius);
    }
}

static pb_near_site next_near_site(ring_search *search, pb_near_site last) {
    const pb_layout *layout = search->layout;
    search->first = last.site + 1;
    search->best.site = PB_NO_SITE;
    search->best.gap = last.site == PB_NO_SITE ? INFINITY : last.gap;
    search->centre = search->query.to;
    if (layout->kind != PB_MAP_GRID) {
        for (pb_site site = search->first; site < layout->sites; site++)
            consider_site(search, 0, site);
        return search->best;
    }
    consider_floor(search, 0);
    for (int32_t apart = 1; apart < layout->layers; apart++) {
        consider_floor(search, -apart);
        consider_floor(search, apart);
    }
    return search->best;
}

pb_near_site pb_live_next_near_site(const pb_live_searcher *searcher, pb_near_site last) {
    const pb_live *live = searcher->live;
    const pb_view *view = live->table && !live->lowerings ? pb_view_of(live->table) : NULL;
    ring_search search = {
        &live->map.layout, &live->map.rules, searcher->query, view, searcher, 0, last, 0, 0};
    return next_near_site(&search, last);
}

pb_site pb_table_nearest(const pb_table *table, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(table);
    pb_outcome outcome = pb_table_reach(table, from, to);
    if (outcome == PB_OUT_OF_BOUNDS || outcome == PB_START_BLOCKED ||
        view->map.layout.sites > PB_MAX_SITES || view->map.layout.compass ||
        (view->map.layout.kind != PB_MAP_GRID && !view->sections[PB_SECTION_COORDINATES].count))
        return PB_NO_SITE;
    if (outcome == PB_FOUND)
        return to;
    pb_near_site near = {PB_NO_SITE, 0};
    ring_search search = {
        &view->map.layout, &view->map.rules, {from, to}, view, NULL, 0, near, 0, 0};
    pb_site nearest = PB_NO_SITE;
    for (double least = INFINITY; (near = next_near_site(&search, near)).site != PB_NO_SITE;) {
        double cost = pb_table_cost(table, from, near.site);
        nearest = cost < least ? near.site : nearest;
        least = fmin(least, cost);
    }
    return nearest;
}
