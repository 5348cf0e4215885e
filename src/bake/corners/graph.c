/* Finds each corner's neighbours by scanning the tails of the legs that leave it. */
#include "bake/corners/graph.h"

#include "base/array.h"
#include "engine/scratch.h"

enum { GROUP = 32 }; /* corners to a task */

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
    uint8_t *starts, *ends;
} joining;

static void add_head(heads *found, uint32_t corner) {
    if (PB_RESERVE(found->corners, found->capacity, found->count + 1))
        found->corners[found->count++] = corner;
    else
        found->lacks_memory = true;
}

/* Finds the legs in one leading direction with one tail. */
typedef struct sweep {
    const pb_corner_grid *grid;
    unsigned lead, tail, slope;
    uint32_t limit; /* of a tail: a longer one has as short a way through a corner */
} sweep;

static bool is_tangent(const sweep *s, pb_site site) {
    return s->grid->arrivals[site] && s->grid->turns[s->grid->corner_at[site]].slopes & s->slope;
}

/* Returns the first tangent corner on the tail from a cell, or PB_NO_SITE. */
static pb_site scan_tail(sweep *s, pb_site site) {
    uint32_t offset = pb_direction_offset(s->tail, s->grid->legs.width);
    for (uint32_t done = 0; done < s->limit;) {
        uint32_t steps = pb_steps_to_halt(s->grid, site, s->tail, s->limit - done);
        if (steps > s->limit - done)
            break;
        site += steps * offset;
        done += steps;
        if (!steps) {
            s->limit = done;
        } else if (is_tangent(s, site)) {
            s->limit = done - 1;
            return site;
        }
    }
    return PB_NO_SITE;
}

/* Of the two sweeps that share a diagonal, only one takes the corner on it. */
static void run_sweep(sweep *s, pb_site from, bool takes_lead, heads *found) {
    const pb_corner_grid *grid = s->grid;
    uint32_t offset = pb_direction_offset(s->lead, grid->legs.width);
    scan_tail(s, from);
    for (pb_site at = from; grid->steps[at] >> s->lead & 1 && (s->limit || takes_lead);) {
        at += offset;
        if (is_tangent(s, at)) {
            if (takes_lead)
                add_head(found, grid->corner_at[at]);
            return;
        }
        pb_site end = scan_tail(s, at);
        if (end != PB_NO_SITE)
            add_head(found, grid->corner_at[end]);
    }
}

static void find_neighbours(const pb_corner_grid *grid, pb_site from, heads *found) {
    for (unsigned direction = 0; direction < 4; direction++) {
        pb_site end = from + pb_steps_to_halt(grid, from, direction, INT32_MAX) *
                                 pb_direction_offset(direction, grid->legs.width);
        if (end != from && grid->arrivals[end])
            add_head(found, grid->corner_at[end]);
    }
    for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
        unsigned slope = 1U << quadrant % 2;
        if (!(grid->turns[grid->corner_at[from]].slopes & slope))
            continue;
        for (unsigned hand = 0; hand < 2; hand++) {
            unsigned tail = (quadrant + hand) % 4, other = (quadrant + !hand) % 4;
            if (grid->legs.diagonals)
                run_sweep(&(sweep){grid, PB_SOUTH_EAST + quadrant, tail, slope, INT32_MAX}, from,
                          hand, found);
            else if (tail % 2 == 0)
                run_sweep(&(sweep){grid, other, tail, slope, INT32_MAX}, from, false, found);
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
        pb_site site = pb_site_of_cell(&j->grid->legs, j->grid->corners[corner]);
        size_t before = found.count;
        find_neighbours(j->grid, site, &found);
        j->first[corner + 1] = (uint32_t)(found.count - before) + link_count(j->grid->map, site);
    }
    j->groups[begin / GROUP] = found;
    return found.lacks_memory ? PB_ERR_MEMORY : pb_advance(worker, 0);
}

/* A leg's steps may come in any order, so each of its two directions is a way to start and end. */
static void store_leg(const joining *j, uint32_t arc, uint32_t from, uint32_t to) {
    const pb_corner_grid *grid = j->grid;
    pb_leg leg = pb_leg_between(grid->legs.diagonals, grid->corners[from], grid->corners[to]);
    const uint8_t *detours = grid->turns[to].detours;
    j->head[arc] = to;
    j->weight[arc] = pb_leg_weight(&grid->legs, grid->corners[from], grid->corners[to]);
    j->starts[arc] =
        (uint8_t)((leg.lead_steps != 0) << leg.lead | (leg.tail_steps != 0) << leg.tail);
    j->ends[arc] =
        (leg.lead_steps ? detours[leg.lead] : 0) | (leg.tail_steps ? detours[leg.tail] : 0);
}

static pb_status store_group(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const joining *j = context;
    const pb_corner_grid *grid = j->grid;
    const uint32_t *found = j->groups[begin / GROUP].corners;
    for (size_t corner = begin; corner < end; corner++) {
        pb_site site = pb_site_of_cell(&grid->legs, grid->corners[corner]);
        uint32_t arc = j->first[corner], links = link_count(grid->map, site);
        for (; arc < j->first[corner + 1] - links; arc++)
            store_leg(j, arc, (uint32_t)corner, *found++);
        for (uint32_t i = 0; i < links; i++, arc++) {
            uint32_t link = grid->map->first_arc[site] + i;
            j->head[arc] = grid->corner_at[grid->map->arc_head[link]];
            j->starts[arc] = j->ends[arc] = 0;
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
    size_t arcs = j->first[corners];
    if (!pb_array_resize(&j->weight, arcs, sizeof *j->weight + sizeof *j->head + 2))
        return PB_ERR_MEMORY;
    j->head = (uint32_t *)(j->weight + arcs);
    j->starts = (uint8_t *)(j->head + arcs);
    j->ends = j->starts + arcs;
    return pb_for(worker, corners, GROUP, store_group, j);
}

pb_status pb_join_corners(pb_worker *worker, const pb_corner_grid *grid, pb_corner_graph *graph) {
    graph->block = NULL;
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
    *graph = (pb_corner_graph){{grid->corner_count, j.first, j.head, j.weight, grid->map->symmetric,
                                j.starts, j.ends, 0, false, NULL, NULL},
                               j.weight};
    return status;
}
