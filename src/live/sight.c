/* Lines of sight and smoothing on live maps and plain tables, and the check of an older path. */
#include "live/searcher.h"
#include "search/smooth.h"

static double usable_link_cost(const pb_projection *surface, pb_site from, pb_site to) {
    const pb_live *live = (const pb_live *)surface->owner;
    uint32_t link = pb_live_find_link(live, from, to);
    return link ? pb_live_cost_of(live, live->links[link].weight) : INFINITY;
}

static pb_projection live_surface(const pb_live *live) {
    pb_projection surface = pb_projection_of_map(&live->map);
    surface.is_uniform = live->costs.used == 1;
    surface.link_cost = live->links_on ? usable_link_cost : NULL;
    surface.owner = live;
    return surface;
}

double pb_live_smooth(const pb_live *live, pb_site *path, uint32_t *length) {
    pb_projection surface = live_surface(live);
    return pb_smooth_on(&surface, path, length);
}

double pb_live_line_cost(const pb_live *live, pb_site from, pb_site to) {
    if (pb_smooth_refusal(&live->map) || !pb_live_is_open(live, from) || !pb_live_is_open(live, to))
        return INFINITY;
    return pb_line_cost(&live->map, from, to);
}

static pb_spot spot_of_cell(const pb_map *map, pb_site site) {
    return pb_cell_spot(map->rules.moves, (int32_t)pb_site_x(&map->layout, site),
                        (int32_t)pb_site_y(&map->layout, site));
}

/* The cell beside this one that lies at a spot, or PB_NO_SITE. */
static pb_site neighbour_at(const pb_map *map, pb_site site, pb_spot spot) {
    int64_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    for (unsigned way = 0; way < PB_DIRECTIONS; way++) {
        int64_t column = x + pb_direction_x(way), row = y + pb_direction_y(way);
        pb_spot next = pb_cell_spot(map->rules.moves, (int32_t)column, (int32_t)row);
        if (next.u == spot.u && next.v == spot.v && column >= 0 && row >= 0)
            return pb_cell_site(&map->layout, column, row);
    }
    return PB_NO_SITE;
}

/* The weight of the moves, all with one heading, between two cells; or PB_WEIGHT_FAR. A link
 * between cells that touch counts as a step. */
static pb_weight straight_run_weight(const pb_live *live, pb_site from, pb_site to) {
    pb_spot at = spot_of_cell(&live->map, from), end = spot_of_cell(&live->map, to);
    int32_t u = end.u - at.u, v = end.v - at.v;
    pb_weight weight = u && v && abs(u) != abs(v) ? PB_WEIGHT_FAR : 0;
    while (from != to && weight < PB_WEIGHT_FAR) {
        at.u += (u > 0) - (u < 0);
        at.v += (v > 0) - (v < 0);
        pb_site next = neighbour_at(&live->map, from, at);
        weight += pb_live_move_weight(live, from, next);
        from = next;
    }
    return weight;
}

/* Between two open sites. */
static double checked_leg_cost(const pb_live *live, pb_site from, pb_site to, unsigned flags) {
    double cost = from == to ? 0 : pb_live_cost_of(live, pb_live_move_weight(live, from, to));
    if (flags & PB_LIVE_SMOOTH)
        return fmin(cost, pb_live_line_cost(live, from, to));
    if (flags & PB_LIVE_TURNS && pb_live_is_grid(live))
        return fmin(cost, pb_live_cost_of(live, straight_run_weight(live, from, to)));
    return cost;
}

size_t pb_live_check_path(const pb_live *live, const pb_site *sites, size_t count, unsigned flags,
                          double *cost) {
    double sum = 0;
    size_t good = 0;
    for (; good < count && pb_live_is_open(live, sites[good]); good++) {
        double leg = good ? checked_leg_cost(live, sites[good - 1], sites[good], flags) : 0;
        if (leg == INFINITY)
            break;
        sum += leg;
    }
    if (cost)
        *cost = sum;
    return good;
}

static bool table_has_lines(const pb_view *view) {
    return view->reader && view->map.layout.kind == PB_MAP_GRID &&
           view->map.rules.moves == PB_MOVES_8 && !view->measured && !view->map.layout.compass &&
           view->map.layout.sites <= PB_MAX_SITES;
}

double pb_table_line_cost(const pb_table *table, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(table);
    if (!table_has_lines(view) || pb_cell_node(view, from) == PB_NO_NODE ||
        pb_cell_node(view, to) == PB_NO_NODE)
        return INFINITY;
    pb_projection surface = pb_projection_of_table(view);
    return pb_line_cost_on(&surface, from, to);
}

double pb_table_smooth(const pb_table *table, pb_site *sites, uint32_t *length) {
    const pb_view *view = pb_view_of(table);
    if (!table_has_lines(view) || !*length)
        return INFINITY;
    for (uint32_t i = 0; i < *length; i++)
        if (pb_cell_node(view, sites[i]) == PB_NO_NODE)
            return INFINITY;
    pb_projection surface = pb_projection_of_table(view);
    return pb_legs_cost(&surface, sites, *length - 1) < INFINITY
               ? pb_smooth_on(&surface, sites, length)
               : INFINITY;
}
