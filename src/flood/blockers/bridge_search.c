/* Finds bridges of several cells: a Dijkstra from the start that may walk into walls, and settles a
 * site again whenever it gets there through fewer of them. */
#include <math.h>

#include "flood/blockers/bridging.h"
#include "map/directions.h"

enum { SITES_PER_CHECK = 1 << 14 };

/* `spare` is 1 more than the cells that a way has left, and 0 if there is no such way. */
typedef struct visit {
    float offered_cost; /* of the last way that went into the heap */
    uint8_t offered_spare;
    uint8_t spare; /* the most of any way that was settled */
} visit;

typedef struct explorer {
    const pb_bridging *b;
    pb_list prefixes; /* pb_bridge: the walls on some way. A heap entry's `tie` is its index */
    pb_heap heap;
    visit *visits; /* by site */
    pb_list *found;
} explorer;

static const pb_bridge *prefix_at(const explorer *e, uint32_t prefix) {
    return (const pb_bridge *)e->prefixes.items + prefix;
}

static uint8_t spare_after(const explorer *e, const pb_bridge *walls) {
    return (uint8_t)(e->b->options.bridge_length + 1 - walls->cell_count);
}

static bool is_beaten(const explorer *e, pb_site site, const pb_bridge *walls, double cost) {
    const visit *seen = &e->visits[site];
    uint8_t spare = spare_after(e, walls);
    return spare <= seen->spare ||
           (spare <= seen->offered_spare && (float)cost >= seen->offered_cost);
}

/* Goes on to `site`, through any walls there. `prefix` holds the walls passed so far. */
static bool enter(explorer *e, uint32_t prefix, pb_site site, double cost) {
    const pb_bridging *b = e->b;
    bool open = pb_site_is_open(b->map, site);
    bool is_full = prefix_at(e, prefix)->cell_count == b->options.bridge_length;
    if (cost >= b->wanted || (open && (!prefix || is_full || cost >= b->start.costs[site])) ||
        is_beaten(e, site, prefix_at(e, prefix), cost))
        return true;
    if (!open) {
        pb_bridge walls = *prefix_at(e, prefix);
        if (!pb_bridge_cover(b, site, b->options.bridge_length, &walls) ||
            is_beaten(e, site, &walls, cost))
            return true;
        prefix = (uint32_t)e->prefixes.count;
        if (prefix == UINT32_MAX || !pb_list_add_bridge(&e->prefixes, &walls))
            return false;
    }
    e->visits[site].offered_cost = (float)cost;
    e->visits[site].offered_spare = spare_after(e, prefix_at(e, prefix));
    return pb_heap_push_growing(&e->heap, (pb_heap_entry){pb_heap_key(cost), prefix, site});
}

/* The steps from a site if it and the cell that each enters were open. */
static unsigned possible_steps(const pb_bridging *b, pb_site site) {
    enum { ROW = 3, CENTRE = 4 };
    const pb_map *map = b->map;
    uint32_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    if (map->directions[site] == UINT8_MAX)
        return UINT8_MAX;
    bool inside[PB_BLOCK_CELLS], open[PB_BLOCK_CELLS];
    for (int64_t i = 0; i < PB_BLOCK_CELLS; i++) {
        pb_site cell = pb_cell_site(&map->layout, x + i % ROW - 1, y + i / ROW - 1);
        bool is_side = i % 2;
        inside[i] = cell != PB_NO_SITE;
        open[i] = is_side ? pb_map_is_open(map, cell) : inside[i];
    }
    unsigned straight = (1U << PB_SOUTH_EAST) - 1;
    unsigned steps = pb_steps_among(&map->rules, x, y, open) |
                     (pb_steps_among(&map->rules, x, y, inside) & straight);
    return pb_origin_allowed_steps(b->origin, &map->layout, site, (uint8_t)steps);
}

/* A way that leaves a wall for an open cell that leads to the finish is a bridge. */
static bool propose(explorer *e, uint32_t prefix, pb_site site, double cost) {
    pb_bridge bridge = *prefix_at(e, prefix);
    bridge.cost = cost + e->b->finish.costs[site];
    return bridge.cell_count < 2 || !(bridge.cost < e->b->wanted) ||
           pb_list_add_bridge(e->found, &bridge);
}

static bool move(explorer *e, uint32_t prefix, pb_site from, pb_site to, double cost) {
    const pb_map *map = e->b->map;
    if (!pb_site_is_open(map, from) && pb_site_is_open(map, to) && !propose(e, prefix, to, cost))
        return false;
    return enter(e, prefix, to, cost);
}

static bool expand(explorer *e, uint32_t prefix, pb_site site, double cost) {
    const pb_bridging *b = e->b;
    double here = pb_bridged_cost(b, site);
    for (unsigned left = possible_steps(b, site); left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        pb_site to = site + pb_direction_offset(direction, b->map->layout.width);
        double step =
            pb_step_cost_of(&b->map->rules, direction, here, pb_bridged_cost(b, to), 0, 0);
        if (!move(e, prefix, site, to, cost + step))
            return false;
    }
    const pb_arc *links = b->links.items;
    for (size_t i = pb_first_link(b, site); i < b->links.count && links[i].from == site; i++)
        if (!move(e, prefix, site, links[i].to, cost + links[i].cost))
            return false;
    return true;
}

/* The ways through no wall are known already, so the search begins where they meet one. */
static bool set_out(explorer *e) {
    const pb_bridging *b = e->b;
    if (!pb_list_add_bridge(&e->prefixes, &(pb_bridge){0}))
        return false;
    for (pb_site site = 0; site < b->map->layout.sites; site++) {
        double cost = b->start.costs[site];
        if (cost < b->wanted &&
            !(pb_site_is_open(b->map, site) ? expand(e, 0, site, cost) : enter(e, 0, site, cost)))
            return false;
    }
    return true;
}

pb_status pb_bridges_explore(pb_worker *worker, const pb_bridging *b, pb_list *bridges) {
    explorer e = {.b = b, .visits = calloc(b->map->layout.sites, sizeof(visit)), .found = bridges};
    bool done = e.visits && set_out(&e);
    pb_status status = PB_OK;
    for (size_t pops = 1; done && status == PB_OK && e.heap.count; pops++) {
        if (pops % SITES_PER_CHECK == 0)
            status = pb_advance(worker, 0);
        pb_heap_entry next = pb_heap_pop(&e.heap);
        uint8_t spare = spare_after(&e, prefix_at(&e, next.tie));
        if (spare <= e.visits[next.item].spare)
            continue;
        e.visits[next.item].spare = spare;
        double cost;
        memcpy(&cost, &next.key, sizeof cost);
        done = (pb_site_is_open(b->map, next.item) || propose(&e, next.tie, next.item, cost)) &&
               expand(&e, next.tie, next.item, cost);
    }
    free(e.visits);
    free(e.prefixes.items);
    free(e.heap.entries);
    return done ? status : PB_ERR_MEMORY;
}
