/* Fits a distance to a map, and routes it through the links that undercut it. */
#include "search/heuristic.h"

#include "map/layers/headings.h"

#define MAX_BOUND (PB_WEIGHT_FAR >> 1)
#define LATTICE 0x1p30 /* a graph's spots span this much */
/* Well above the rounding error of any distance on the lattice. */
#define LATTICE_SLACK 0x1p-16

static pb_weight lighter(pb_weight a, pb_weight b) {
    return a < b ? a : b;
}

static pb_box box_at(const pb_heuristic *heuristic, pb_site site) {
    pb_spot spot = pb_heuristic_spot(heuristic, site);
    return (pb_box){spot, spot};
}

/* Deals boxes out to at most PB_HEURISTIC_BOXES groups: one each if there are that few, and
 * otherwise by the tile of their common extent in which they lie. */
typedef struct grouping {
    uint32_t members, count;
    pb_box extent;
    uint8_t group_after[PB_HEURISTIC_BOXES]; /* by tile: its group plus 1, or 0 */
} grouping;

static void announce(grouping *groups, pb_box box) {
    if (groups->members++ == 0)
        groups->extent = box;
    pb_widen_box(&groups->extent, box);
}

static int64_t tile_along(int64_t at, int64_t low, int64_t high) {
    return (at - low) * PB_HEURISTIC_TILES / (high - low + 1);
}

/* Once all are announced. A new group takes the next number. */
static uint32_t group_of(grouping *groups, pb_box box) {
    if (groups->members <= PB_HEURISTIC_BOXES)
        return groups->count++;
    pb_box all = groups->extent;
    int64_t tile = tile_along(box.low.u, all.low.u, all.high.u) * PB_HEURISTIC_TILES +
                   tile_along(box.low.v, all.low.v, all.high.v);
    if (!groups->group_after[tile])
        groups->group_after[tile] = (uint8_t)++groups->count;
    return groups->group_after[tile] - 1u;
}

/* Goes through a map's arcs, from all zeroes. */
typedef struct arc_cursor {
    uint32_t next;
    pb_site site;
    pb_box tail, head;
    pb_weight weight;
} arc_cursor;

static bool next_arc(const pb_heuristic *heuristic, arc_cursor *arc) {
    const pb_map *map = heuristic->map;
    const pb_arc_list *list = heuristic->arcs;
    if (arc->next == (list ? list->count : map->arc_count))
        return false;
    while (!list && map->first_arc[arc->site + 1] <= arc->next)
        arc->site++;
    pb_weighted_arc next =
        list ? list->arc_at(list->owner, arc->next)
             : (pb_weighted_arc){arc->site, map->arc_head[arc->next], map->arc_weight[arc->next]};
    arc->tail = box_at(heuristic, next.from);
    arc->head = box_at(heuristic, next.to);
    arc->weight = next.weight;
    arc->next++;
    return true;
}

static bool next_shortcut(const pb_heuristic *heuristic, arc_cursor *arc) {
    while (next_arc(heuristic, arc))
        if (arc->weight < pb_heuristic_gap(heuristic, arc->tail, arc->head))
            return true;
    return false;
}

/* Shared boxes give weak bounds. If no shortcut saves more than half, a distance shrunk until none
 * is left does better. */
static bool shrink_to_shortcuts(pb_heuristic *heuristic) {
    double share = 1;
    for (arc_cursor arc = {0}; next_shortcut(heuristic, &arc);)
        share = fmin(share,
                     (double)arc.weight / (double)pb_heuristic_gap(heuristic, arc.tail, arc.head));
    share *= 1 - 0x1p-40; /* rounding must not favour the distance */
    pb_weight straight = (pb_weight)((double)heuristic->straight * share);
    if (share < 0.5 || straight == 0)
        return false;
    heuristic->straight = straight;
    heuristic->diagonal = lighter((pb_weight)((double)heuristic->diagonal * share), 2 * straight);
    return true;
}

static void find_shortcuts(pb_heuristic *heuristic) {
    grouping groups = {0};
    for (arc_cursor arc = {0}; next_shortcut(heuristic, &arc);)
        announce(&groups, arc.tail);
    if (groups.members > PB_HEURISTIC_BOXES && shrink_to_shortcuts(heuristic))
        return;
    for (arc_cursor arc = {0}; groups.members && next_shortcut(heuristic, &arc);) {
        uint32_t group = group_of(&groups, arc.tail);
        pb_shortcut *shortcut = &heuristic->shortcuts[group];
        if (group == heuristic->shortcut_count)
            *shortcut = (pb_shortcut){arc.tail, arc.head, arc.weight};
        pb_widen_box(&shortcut->tails, arc.tail);
        pb_widen_box(&shortcut->heads, arc.head);
        shortcut->weight = lighter(shortcut->weight, arc.weight);
        heuristic->shortcut_count = groups.count;
    }
}

/* A leap weighs less than a straight step and a diagonal one. False if no distance is left. */
static bool shrink_to_leaps(pb_heuristic *heuristic) {
    const pb_map *map = heuristic->map;
    double leap = floor(map->terrains[1].cost * map->surface->shortest_leap * map->scale);
    double share = fmin(1, leap / (double)(heuristic->straight + heuristic->diagonal));
    heuristic->straight = (pb_weight)((double)heuristic->straight * share);
    heuristic->diagonal =
        lighter((pb_weight)((double)heuristic->diagonal * share), 2 * heuristic->straight);
    return heuristic->straight > 0;
}

/* A step's weight is a mean of prices, so it is never below the cheapest terrain's. */
static void fit_grid(pb_heuristic *heuristic) {
    const pb_map *map = heuristic->map;
    const pb_weight *price = map->terrains[1].price;
    pb_weight most = MAX_BOUND / 2 / ((pb_weight)map->layout.width + map->layout.height);
    bool is_square = map->rules.moves == PB_MOVES_8 || map->rules.moves == PB_MOVES_4;
    heuristic->metric = is_square ? PB_METRIC_OCTILE : PB_METRIC_HEX;
    /* A zigzag of short diagonals beats straight steps, and two straight steps a long diagonal. */
    heuristic->straight = lighter(pb_lowest_price(&map->terrains[1]), most);
    heuristic->diagonal = 2 * heuristic->straight;
    if (map->rules.moves == PB_MOVES_8)
        heuristic->diagonal = lighter(heuristic->diagonal, price[PB_STEP_DIAGONAL]);
    if (map->layout.compass)
        heuristic->layer_rows = map->layout.height / map->layout.layers;
    if (map->leaps && !shrink_to_leaps(heuristic))
        heuristic->metric = PB_METRIC_NONE;
    else if (!map->layout.compass || pb_has_links_beside_turns(map))
        find_shortcuts(heuristic);
}

static void fit_graph(pb_heuristic *heuristic) {
    const pb_map *map = heuristic->map;
    double span = 0;
    for (size_t axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t node = 0; node < map->nodes; node++) {
            low = fmin(low, map->coordinates[2 * node + axis]);
            high = fmax(high, map->coordinates[2 * node + axis]);
        }
        heuristic->origin[axis] = low;
        span = fmax(span, high - low);
    }
    if (!isnormal(span) || !isnormal(LATTICE / span))
        return;
    heuristic->zoom = LATTICE / span;
    heuristic->metric = PB_METRIC_EUCLID;
    heuristic->rate = (double)MAX_BOUND / (2 * LATTICE);
    for (arc_cursor arc = {0}; next_arc(heuristic, &arc);) {
        double u = arc.tail.low.u - arc.head.low.u, v = arc.tail.low.v - arc.head.low.v;
        double length = sqrt(u * u + v * v);
        if (length > 0)
            heuristic->rate = fmin(heuristic->rate, (double)arc.weight / (length + LATTICE_SLACK));
    }
    if (heuristic->rate == 0)
        heuristic->metric = PB_METRIC_NONE;
}

void pb_heuristic_init(pb_heuristic *heuristic, const pb_map *map) {
    pb_heuristic_fit(heuristic, map, NULL);
}

void pb_heuristic_fit(pb_heuristic *heuristic, const pb_map *map, const pb_arc_list *arcs) {
    *heuristic = (pb_heuristic){.map = map, .arcs = arcs, .metric = PB_METRIC_NONE};
    if (map->layout.kind == PB_MAP_GRID && map->terrain_count)
        fit_grid(heuristic);
    else if (map->coordinates)
        fit_graph(heuristic);
    heuristic->arcs = NULL;
}

static void aim_at_goals(const pb_heuristic *heuristic, const pb_site *goals, uint32_t goal_count,
                         pb_aim *aim) {
    grouping groups = {0};
    for (uint32_t i = 0; i < goal_count; i++)
        announce(&groups, box_at(heuristic, goals[i]));
    aim->count = 0;
    for (uint32_t i = 0; i < goal_count; i++) {
        pb_box goal = box_at(heuristic, goals[i]);
        uint32_t group = group_of(&groups, goal);
        if (group == aim->count) {
            aim->targets[group].box = goal;
            aim->targets[aim->count++].rest = 0;
        }
        pb_widen_box(&aim->targets[group].box, goal);
    }
}

/* Dijkstra's algorithm over the shortcuts, back from the goals. One that does not help is left
 * out, so that it costs the search nothing. */
static void aim_through_shortcuts(const pb_heuristic *heuristic, pb_aim *aim) {
    const pb_shortcut *shortcuts = heuristic->shortcuts;
    uint32_t count = heuristic->shortcut_count;
    pb_weight rest[PB_HEURISTIC_BOXES];
    bool settled[PB_HEURISTIC_BOXES] = {false};
    for (uint32_t i = 0; i < count; i++)
        rest[i] = shortcuts[i].weight + pb_heuristic_bound_from(heuristic, aim, shortcuts[i].heads);
    for (uint32_t round = 0; round < count; round++) {
        uint32_t best = count;
        for (uint32_t i = 0; i < count; i++)
            if (!settled[i] && (best == count || rest[i] < rest[best]))
                best = i;
        settled[best] = true;
        pb_box tails = shortcuts[best].tails;
        bool is_spot = tails.low.u == tails.high.u && tails.low.v == tails.high.v;
        if (is_spot && pb_heuristic_bound_from(heuristic, aim, tails) <= rest[best])
            continue;
        aim->targets[aim->count].box = tails;
        aim->targets[aim->count++].rest = rest[best];
        for (uint32_t i = 0; i < count; i++)
            rest[i] = lighter(rest[i], shortcuts[i].weight + rest[best] +
                                           pb_heuristic_gap(heuristic, shortcuts[i].heads, tails));
    }
}

void pb_heuristic_aim(const pb_heuristic *heuristic, const pb_site *goals, uint32_t goal_count,
                      pb_aim *aim) {
    aim_at_goals(heuristic, goals, goal_count, aim);
    aim_through_shortcuts(heuristic, aim);
}

pb_weight pb_heuristic_between(const pb_heuristic *heuristic, pb_site from, pb_site to) {
    pb_aim aim;
    pb_heuristic_aim(heuristic, &to, 1, &aim);
    return pb_heuristic_bound(heuristic, &aim, from);
}
