/* Prices a bridge, as a rule without making the edited map.
 *
 * Opening cells changes only the moves between a few nearby sites. The journey reaches one of them
 * as it did before, and leaves the last as it did before, so only the part between needs a search.
 */
#include <math.h>

#include "base/error.h"
#include "flood/blockers/bridging.h"
#include "flood/flood.h"
#include "map/directions.h"

/* A search that labels more than one site in LOCAL_SHARE gives way to a flood, which is quicker. */
enum { LOCAL_SHARE = 256, LEAST_LIMIT = 256 };

pb_status pb_flood_begin(const pb_map *map, pb_flood_direction direction, const pb_seed *seeds,
                         size_t seed_count, pb_flood **flood, pb_error *error) {
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = direction;
    pb_status status = pb_flood_create(map, &options, flood, error);
    return status == PB_OK ? pb_flood_start(*flood, seeds, seed_count, INFINITY, error) : status;
}

void pb_list_sort_sites(pb_list *list) {
    pb_site *sites = list->items;
    if (list->count < 2)
        return;
    qsort(sites, list->count, sizeof *sites, pb_compare_sites);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (sites[i] != sites[kept - 1])
            sites[kept++] = sites[i];
    list->count = kept;
}

size_t pb_first_link(const pb_bridging *b, pb_site site) {
    size_t low = 0, high = b->links.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (((const pb_arc *)b->links.items)[middle].from < site)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool pb_bridge_cover(const pb_bridging *b, pb_site position, uint32_t most, pb_bridge *bridge) {
    const pb_layout *layout = &b->map->layout;
    uint32_t size = b->origin->agent_size;
    if (size > layout->width - pb_site_x(layout, position) ||
        size > layout->height - pb_site_y(layout, position))
        return false;
    for (uint32_t i = 0; i < size * size; i++) {
        pb_site cell = position + i / size * layout->width + i % size;
        if (pb_origin_cell_cost(b->origin, b->map, cell) > 0 ||
            pb_has_site(bridge->cells, bridge->cell_count, cell))
            continue;
        if (bridge->cell_count >= most)
            return false;
        uint32_t place = bridge->cell_count++;
        for (; place > 0 && bridge->cells[place - 1] > cell; place--)
            bridge->cells[place] = bridge->cells[place - 1];
        bridge->cells[place] = cell;
    }
    return true;
}

double pb_bridged_cost(const pb_bridging *b, pb_site site) {
    double cost = pb_origin_cell_cost(b->origin, b->map, site);
    return cost > 0 ? cost : b->options.bridge_cost;
}

double pb_step_cost_of(const pb_rules *rules, unsigned direction, double from, double to,
                       double side, double other_side) {
    bool diagonal = pb_is_diagonal(direction) && rules->moves == PB_MOVES_8;
    double length = pb_step_length(rules, pb_step_kind(direction));
    if (rules->step_cost == PB_STEP_ENTER)
        return length * to;
    if (diagonal && pb_sides_are_priced(rules))
        return length * (from + to + side + other_side) / (2 + (side > 0) + (other_side > 0));
    return length * (from + to) / 2;
}

/* Lists the positions that the bridge opens to the agent. */
static bool list_opened(pb_bridging *b, pb_bridge bridge) {
    const pb_layout *layout = &b->map->layout;
    b->opened.count = 0;
    for (uint32_t i = 0; i < bridge.cell_count; i++) {
        uint32_t x = pb_site_x(layout, bridge.cells[i]), y = pb_site_y(layout, bridge.cells[i]);
        for (uint32_t up = 0; up < b->origin->agent_size && up <= y; up++) {
            for (uint32_t back = 0; back < b->origin->agent_size && back <= x; back++) {
                pb_site position = bridge.cells[i] - up * layout->width - back;
                if (pb_bridge_cover(b, position, 0, &bridge) &&
                    !pb_list_add_site(&b->opened, position))
                    return false;
            }
        }
    }
    pb_list_sort_sites(&b->opened);
    return true;
}

static bool is_opened(const pb_bridging *b, pb_site site) {
    return pb_has_site(b->opened.items, b->opened.count, site);
}

/* Lists both ends of every move that the bridge may add or reprice. */
static bool list_nearby(pb_bridging *b) {
    b->nearby.count = 0;
    for (size_t i = 0; i < b->opened.count; i++) {
        pb_site *block = pb_list_extend(&b->nearby, PB_BLOCK_CELLS, sizeof *block);
        if (!block)
            return false;
        b->nearby.count -= PB_BLOCK_CELLS -
                           pb_block_around(&b->map->layout, ((pb_site *)b->opened.items)[i], block);
    }
    for (size_t i = 0; i < b->closed_links.count; i++) {
        const pb_arc *link = (const pb_arc *)b->closed_links.items + i;
        if ((is_opened(b, link->from) || is_opened(b, link->to)) &&
            !(pb_list_add_site(&b->nearby, link->from) && pb_list_add_site(&b->nearby, link->to)))
            return false;
    }
    return true;
}

/* A position's cost with the bridge open; 0 if it is blocked or out of bounds. */
static double seen_cost(const pb_bridging *b, pb_site site) {
    if (site == PB_NO_SITE)
        return 0;
    if (pb_terrain_at(b->map, site))
        return pb_cost_at(b->map, site);
    return is_opened(b, site) ? pb_bridged_cost(b, site) : 0;
}

/* Sets the cost of the step in each direction with the bridge open, and returns which are legal. */
static unsigned price_steps(const pb_bridging *b, pb_site site, double costs[PB_DIRECTIONS]) {
    enum { ROW = 3, CENTRE = 4 };
    const pb_map *map = b->map;
    uint32_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    double block[PB_BLOCK_CELLS];
    bool open[PB_BLOCK_CELLS];
    for (int64_t i = 0; i < PB_BLOCK_CELLS; i++) {
        block[i] = seen_cost(b, pb_cell_site(&map->layout, x + i % ROW - 1, y + i / ROW - 1));
        open[i] = block[i] > 0;
    }
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        int across = pb_direction_x(direction), down = ROW * pb_direction_y(direction);
        costs[direction] =
            pb_step_cost_of(&map->rules, direction, block[CENTRE], block[CENTRE + across + down],
                            block[CENTRE + across], block[CENTRE + down]);
    }
    return pb_origin_allowed_steps(b->origin, &map->layout, site,
                                   pb_steps_among(&map->rules, x, y, open));
}

static bool label(pb_bridging *b, pb_site site, double cost) {
    if (!(cost < b->labels[site]))
        return true;
    if (isinf(b->labels[site]) && !pb_list_add_site(&b->labelled, site))
        return false;
    b->labels[site] = cost;
    return pb_heap_push_growing(&b->heap, (pb_heap_entry){pb_heap_key(cost), site, site});
}

static bool offer(pb_bridging *b, pb_site site, double cost) {
    return cost >= b->start.costs[site] || label(b, site, cost);
}

static bool expand(pb_bridging *b, pb_site site) {
    double costs[PB_DIRECTIONS], here = b->labels[site];
    for (unsigned left = price_steps(b, site, costs); left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        pb_site to = site + pb_direction_offset(direction, b->map->layout.width);
        if (!offer(b, to, here + costs[direction]))
            return false;
    }
    const pb_arc *links = b->links.items;
    for (size_t i = pb_first_link(b, site); i < b->links.count && links[i].from == site; i++)
        if (seen_cost(b, links[i].to) > 0 && !offer(b, links[i].to, here + links[i].cost))
            return false;
    return true;
}

/* The next site to settle, or PB_NO_SITE. */
static pb_site pop(pb_bridging *b) {
    while (b->heap.count) {
        pb_heap_entry next = pb_heap_pop(&b->heap);
        if (next.key == pb_heap_key(b->labels[next.item]))
            return next.item;
    }
    return PB_NO_SITE;
}

static void clear_labels(pb_bridging *b) {
    for (size_t i = 0; i < b->labelled.count; i++)
        b->labels[((pb_site *)b->labelled.items)[i]] = INFINITY;
    b->labelled.count = b->heap.count = 0;
}

/* Drops the nearby sites that are still blocked. */
static bool survey(pb_bridging *b, const pb_bridge *bridge) {
    if (!list_opened(b, *bridge) || !list_nearby(b))
        return false;
    pb_site *nearby = b->nearby.items;
    size_t kept = 0;
    for (size_t i = 0; i < b->nearby.count; i++)
        if (seen_cost(b, nearby[i]) > 0)
            nearby[kept++] = nearby[i];
    b->nearby.count = kept;
    return true;
}

static double least_nearby(const pb_bridging *b, const double *costs) {
    double least = INFINITY;
    for (size_t i = 0; i < b->nearby.count; i++)
        least = fmin(least, costs[((pb_site *)b->nearby.items)[i]]);
    return least;
}

bool pb_bridge_bound(pb_bridging *b, pb_bridge *bridge) {
    if (!survey(b, bridge))
        return false;
    bridge->cost = least_nearby(b, b->start.costs) + least_nearby(b, b->finish.costs);
    return true;
}

/* Whether a search that has come to `cost` can still lower a nearby site's label. */
static bool may_lower_nearby(const pb_bridging *b, double cost) {
    for (size_t i = 0; i < b->nearby.count; i++)
        if (b->labels[((pb_site *)b->nearby.items)[i]] > cost)
            return true;
    return false;
}

/* The cost is exact, unless the bridge makes an old move dearer; then it is a lower bound. */
static bool price_locally(pb_bridging *b, double *best, bool *too_far) {
    const pb_site *nearby = b->nearby.items;
    bool done = true;
    for (size_t i = 0; done && i < b->nearby.count; i++)
        done = label(b, nearby[i], b->start.costs[nearby[i]]);
    double least_left = least_nearby(b, b->finish.costs);
    for (pb_site site; done && (site = pop(b)) != PB_NO_SITE;) {
        if (b->labels[site] + least_left >= *best || !may_lower_nearby(b, b->labels[site]))
            break;
        *too_far = b->labelled.count > LEAST_LIMIT + b->map->nodes / LOCAL_SHARE;
        if (*too_far)
            break;
        *best = fmin(*best, b->labels[site] + b->finish.costs[site]);
        done = expand(b, site);
    }
    for (size_t i = 0; i < b->nearby.count; i++)
        *best = fmin(*best, b->labels[nearby[i]] + b->finish.costs[nearby[i]]);
    clear_labels(b);
    return done;
}

/* Under mean4, a dear cell that opens beside a diagonal raises its mean. */
static bool raises_a_step(const pb_bridging *b) {
    const pb_map *map = b->map;
    for (size_t i = 0; pb_sides_are_priced(&map->rules) && i < b->nearby.count; i++) {
        pb_site site = ((pb_site *)b->nearby.items)[i];
        double costs[PB_DIRECTIONS];
        price_steps(b, site, costs);
        for (unsigned direction = PB_SOUTH_EAST; direction < PB_DIRECTIONS; direction++)
            if (map->directions[site] >> direction & 1 &&
                costs[direction] * map->scale * (1 - PB_BRIDGE_NOISE) >
                    (double)pb_grid_step_weight(map, site, direction))
                return true;
    }
    return false;
}

static pb_status price_by_flood(pb_worker *worker, const pb_bridging *b, const pb_map *opened,
                                pb_bridge *bridge, pb_error *error) {
    pb_seed *seeds = calloc(b->start.seed_count + 1, sizeof *seeds);
    if (!seeds)
        return pb_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < b->start.seed_count; i++)
        if (pb_site_is_open(opened, b->start.seeds[i].site))
            seeds[count++] = b->start.seeds[i];
    pb_flood *flood;
    pb_status status = pb_flood_begin(opened, PB_FLOOD_FROM_SOURCES, seeds, count, &flood, error);
    if (status == PB_OK)
        status = pb_flood_finish(worker, flood);
    bridge->cost = b->wanted;
    for (size_t i = 0; status == PB_OK && i < b->finish.seed_count; i++) {
        const pb_seed *goal = &b->finish.seeds[i];
        bridge->cost = fmin(bridge->cost, pb_flood_cost(flood, goal->site) + goal->start);
    }
    pb_flood_destroy(flood);
    free(seeds);
    return status;
}

static pb_status price_by_opening(pb_worker *worker, const pb_bridging *b, pb_bridge *bridge) {
    pb_edit edits[PB_MAX_BRIDGE_CELLS];
    for (uint32_t i = 0; i < bridge->cell_count; i++)
        edits[i] = (pb_edit){.site = bridge->cells[i], .cost = b->options.bridge_cost};
    pb_map *opened;
    pb_error error = {0};
    pb_status status = pb_map_edit(b->map, edits, bridge->cell_count, &opened, &error);
    if (status == PB_OK)
        status = price_by_flood(worker, b, opened, bridge, &error);
    pb_map_destroy(opened);
    return error.status == PB_OK ? status : pb_worker_fail(worker, status, error.message);
}

pb_status pb_bridge_price(pb_worker *worker, pb_bridging *b, pb_bridge *bridge) {
    bridge->cost = b->wanted;
    bool too_far = false;
    if (!survey(b, bridge) || !price_locally(b, &bridge->cost, &too_far))
        return PB_ERR_MEMORY;
    if (too_far || (bridge->cost < b->wanted && raises_a_step(b)))
        return price_by_opening(worker, b, bridge);
    return PB_OK;
}
