/* Finds each corner's neighbours by scanning the tails of the legs that leave it. */
#include "bake/corners/graph.h"

#include "base/array.h"
#include "engine/scratch.h"

enum { GROUP = 64 }; /* corners to a task */

typedef struct heads {
    uint32_t *corners;
    size_t count, capacity;
    bool lacks_memory;
} heads;

typedef struct joining {
    const pb_corner_grid *grid;
    heads *groups;
    uint32_t *first, *head;
    pb_weight *weight;
} joining;

static void add_head(heads *found, uint32_t corner) {
    if (PB_RESERVE(found->corners, found->capacity, found->count + 1))
        found->corners[found->count++] = corner;
    else
        found->lacks_memory = true;
}

/* The straight steps to the next corner or wall, or else more than `limit`. */
static uint32_t steps_to_halt(const pb_corner_grid *grid, pb_site site, unsigned direction,
                              uint32_t limit) {
    if (!(grid->steps[site] >> direction & 1))
        return 0;
    const uint8_t *halts = grid->halts[direction];
    uint64_t start = pb_line_position(&grid->legs.tails[direction & 1], site);
    for (uint32_t steps = 1; steps <= limit;) {
        uint64_t position = direction < 2 ? start + steps : start - steps;
        uint64_t word = pb_get64(halts + position / 64 * 8);
        unsigned bit = position % 64;
        if (direction < 2 ? word >> bit : word << (63 - bit))
            return steps + (uint32_t)(direction < 2 ? __builtin_ctzll(word >> bit)
                                                    : __builtin_clzll(word << (63 - bit)));
        steps += direction < 2 ? 64 - bit : bit + 1;
    }
    return limit + 1;
}

/* Adds the corner that a tail ends at, if any. Returns how long the tails after this one may be:
 * a longer one would have a way through a corner that is as short. */
static uint32_t scan_tail(const pb_corner_grid *grid, pb_site site, unsigned direction,
                          uint32_t limit, heads *found) {
    uint32_t steps = steps_to_halt(grid, site, direction, limit);
    if (steps > limit)
        return limit;
    pb_site end = site + steps * pb_direction_offset(direction, grid->legs.width);
    if (!steps || !grid->arrivals[end])
        return steps;
    add_head(found, grid->corner_at[end]);
    return steps - 1;
}

static void find_neighbours(const pb_corner_grid *grid, pb_site from, heads *found) {
    bool diagonals = grid->legs.diagonals;
    uint32_t limits[4] = {0};
    for (unsigned tail = 0; tail < 4; tail += diagonals ? 1 : 2)
        limits[tail] = scan_tail(grid, from, tail, INT32_MAX, found);
    for (unsigned i = 0; i < (diagonals ? 4 : 2); i++) {
        unsigned lead = diagonals ? PB_SOUTH_EAST + i : PB_SOUTH + 2 * i;
        unsigned tails[2] = {diagonals ? i : PB_EAST, diagonals ? (i + 1) % 4 : PB_WEST};
        uint32_t left[2] = {limits[tails[0]], limits[tails[1]]};
        uint32_t offset = pb_direction_offset(lead, grid->legs.width);
        for (pb_site at = from; grid->steps[at] >> lead & 1;) {
            at += offset;
            if (grid->arrivals[at]) {
                add_head(found, grid->corner_at[at]);
                break;
            }
            for (size_t k = 0; k < 2; k++)
                if (left[k])
                    left[k] = scan_tail(grid, at, tails[k], left[k], found);
        }
    }
}

static uint32_t link_count(const pb_map *map, pb_site site) {
    return map->first_arc ? map->first_arc[site + 1] - map->first_arc[site] : 0;
}

static pb_status scan_group(pb_worker *worker, size_t begin, size_t end, void *context) {
    const joining *j = context;
    heads found = {0};
    for (size_t corner = begin; corner < end; corner++) {
        pb_site site = pb_site_of_xy(&j->grid->legs, j->grid->corners[corner]);
        size_t before = found.count;
        find_neighbours(j->grid, site, &found);
        j->first[corner + 1] = (uint32_t)(found.count - before) + link_count(j->grid->map, site);
    }
    j->groups[begin / GROUP] = found;
    return found.lacks_memory ? PB_ERR_MEMORY : pb_advance(worker, 0);
}

static pb_status store_group(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const joining *j = context;
    const pb_corner_grid *grid = j->grid;
    const uint32_t *found = j->groups[begin / GROUP].corners;
    for (size_t corner = begin; corner < end; corner++) {
        pb_site site = pb_site_of_xy(&grid->legs, grid->corners[corner]);
        uint32_t arc = j->first[corner], links = link_count(grid->map, site);
        for (; arc < j->first[corner + 1] - links; arc++) {
            j->head[arc] = *found++;
            j->weight[arc] =
                pb_leg_weight(&grid->legs, grid->corners[corner], grid->corners[j->head[arc]]);
        }
        for (uint32_t i = 0; i < links; i++, arc++) {
            uint32_t link = grid->map->first_arc[site] + i;
            j->head[arc] = grid->corner_at[grid->map->arc_head[link]];
            j->weight[arc] = pb_corner_link_weight(grid, link);
        }
    }
    return PB_OK;
}

static pb_status store_arcs(pb_worker *worker, joining *j) {
    uint32_t corners = j->grid->corner_count;
    for (uint32_t corner = 0; corner < corners; corner++)
        if (__builtin_add_overflow(j->first[corner], j->first[corner + 1], &j->first[corner + 1]))
            return pb_worker_fail(worker, PB_ERR_LIMIT, "the map has too many corners for a table");
    j->head = PB_TAKE(worker, uint32_t, j->first[corners]);
    j->weight = PB_TAKE(worker, pb_weight, j->first[corners]);
    return j->head && j->weight ? pb_for(worker, corners, GROUP, store_group, j) : PB_ERR_MEMORY;
}

pb_status pb_join_corners(pb_worker *worker, const pb_corner_grid *grid, pb_hub_graph *graph) {
    size_t corners = grid->corner_count, groups = corners / GROUP + 1;
    joining j = {.grid = grid,
                 .groups = PB_TAKE_ZEROED(worker, heads, groups),
                 .first = PB_TAKE_ZEROED(worker, uint32_t, corners + 1)};
    if (!j.groups || !j.first)
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, corners, GROUP, scan_group, &j);
    if (status == PB_OK)
        status = store_arcs(worker, &j);
    for (size_t i = 0; i < groups; i++)
        free(j.groups[i].corners);
    *graph = (pb_hub_graph){grid->corner_count, j.first, j.head, j.weight, grid->map->symmetric};
    return status;
}
