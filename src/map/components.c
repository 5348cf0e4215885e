/* Finds a map's components: by union-find where every move has a reverse, and otherwise as in
 * Tarjan, "Depth-first search and linear graph algorithms" (1972), without recursion. */
#include "map/components.h"

#include <string.h>

#include "map/builder.h"
#include "map/sets.h"

/* Makes a set of each run of cells that steps to the west join. */
static void make_runs(const pb_map *map, uint32_t *restrict parent) {
    pb_site start = 0;
    for (pb_site site = 0, sites = map->layout.sites; site < sites; site++) {
        start = map->directions[site] & 1 << PB_WEST ? start : site;
        parent[site] = start | (pb_site_is_open(map, site) ? 0 : PB_NO_COMPONENT);
    }
}

/* The steps from a cell to the row above that join anything which other steps do not. */
static inline uint8_t needed_steps_up(uint8_t here, uint8_t west, uint8_t east, uint8_t north) {
    uint8_t north_then_west = here >> PB_NORTH & north >> PB_WEST & 1;
    uint8_t north_then_east = here >> PB_NORTH & north >> PB_EAST & 1;
    uint8_t west_then_north = here >> PB_WEST & west >> PB_NORTH & 1;
    uint8_t east_then_north = here >> PB_EAST & east >> PB_NORTH & 1;
    uint8_t needless = (uint8_t)((north_then_west & west_then_north) << PB_NORTH |
                                 (north_then_west | west_then_north) << PB_NORTH_WEST |
                                 (north_then_east | east_then_north) << PB_NORTH_EAST);
    return here & (uint8_t)~needless & PB_STEPS_UP;
}

static void unite_steps(uint32_t *parent, pb_site site, unsigned steps, uint32_t width) {
    for (; steps; steps &= steps - 1)
        pb_unite(parent, site, site + pb_direction_offset((unsigned)__builtin_ctz(steps), width));
}

/* Few steps are needed, so a pass that vectorises finds them first, a block at a time. */
static void unite_rows(const pb_map *map, uint32_t *parent) {
    enum { BLOCK = 1024 };
    const uint8_t *steps = map->directions;
    uint32_t width = map->layout.width;
    size_t last = map->layout.sites - 1;
    for (size_t first = width; first < last; first += BLOCK) {
        uint8_t needed[BLOCK] = {0};
        size_t count = last - first < BLOCK ? last - first : BLOCK;
        for (size_t i = 0, site = first; i < count; i++, site++)
            needed[i] =
                needed_steps_up(steps[site], steps[site - 1], steps[site + 1], steps[site - width]);
        for (size_t group = 0; group < count; group += sizeof(uint64_t)) {
            uint64_t any;
            memcpy(&any, needed + group, sizeof any);
            for (size_t i = group; any && i < group + sizeof any; i++)
                unite_steps(parent, (pb_site)(first + i), needed[i], width);
        }
    }
    if (last >= width) /* it has no cell after it to read */
        unite_steps(parent, (pb_site)last, steps[last] & PB_STEPS_UP, width);
}

uint32_t pb_label_by_steps(const pb_map *map, uint32_t *labels) {
    make_runs(map, labels);
    unite_rows(map, labels);
    return pb_number_sets(labels, map->layout.sites);
}

static bool find_symmetric(const pb_map *map, pb_components *components) {
    uint32_t *parent = components->strong;
    if (map->directions) {
        make_runs(map, parent);
        unite_rows(map, parent);
    } else {
        pb_make_singletons(parent, map->layout.sites);
    }
    /* A leap joins no more than the steps beside it do, unless they are too steep. */
    for (pb_site site = 0; map->leaps && map->measures->heights && site < map->layout.sites; site++)
        unite_steps(parent, site, (unsigned)map->leaps[site] << PB_DIRECTIONS, map->layout.width);
    for (pb_site site = 0; map->first_arc && site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
            pb_unite(parent, site, map->arc_head[arc]);
    uint32_t count = pb_number_sets(parent, map->layout.sites);
    components->strong_count = components->weak_count = count;
    components->weak_of_strong = pb_map_array(count, sizeof(uint32_t));
    if (!components->weak_of_strong)
        return false;
    pb_make_singletons(components->weak_of_strong, count);
    return true;
}

/* While a site waits for its component, its label is this plus its place among those waiting. So
 * labels rise in the order of discovery, and lie above every component's number. */
#define WAITING PB_MAX_SITES

typedef struct frame {
    pb_site site;
    uint32_t next_move; /* the number of the first move not yet followed */
    uint32_t lowest;    /* label of a waiting site that it is known to reach */
} frame;

typedef struct search {
    const pb_map *map;
    pb_components *components;
    frame *frames;
    pb_site *waiting;
    uint32_t depth, waiting_count;
} search;

static void enter(search *s, pb_site site) {
    uint32_t label = WAITING + s->waiting_count;
    s->components->strong[site] = label;
    s->waiting[s->waiting_count++] = site;
    s->frames[s->depth++] = (frame){site, 0, label};
}

static void leave(search *s) {
    uint32_t *labels = s->components->strong;
    const frame *top = &s->frames[--s->depth];
    if (top->lowest == labels[top->site]) {
        while (WAITING + s->waiting_count > top->lowest)
            labels[s->waiting[--s->waiting_count]] = s->components->strong_count;
        s->components->strong_count++;
    } else if (top->lowest < top[-1].lowest) {
        s->frames[s->depth - 1].lowest = top->lowest;
    }
}

/* A frame keeps only a move's number, since the search can be as deep as the map is large. */
static pb_move_cursor resume(const pb_map *map, const frame *top) {
    pb_move_cursor move = pb_moves_from(map, top->site);
    uint32_t steps = map->directions ? pb_grid_move_count(map) : 0;
    if (top->next_move < steps) {
        move.directions_left &= ~0u << top->next_move;
    } else {
        move.directions_left = 0;
        move.arc += top->next_move - steps;
    }
    return move;
}

/* Goes down to the top frame's next unseen neighbour, or back up if it has none. */
static void advance(search *s) {
    frame *top = &s->frames[s->depth - 1];
    for (pb_move_cursor move = resume(s->map, top); pb_next_move(s->map, &move);) {
        uint32_t label = s->components->strong[move.to];
        if (label == PB_NO_COMPONENT) {
            top->next_move = move.number + 1;
            enter(s, move.to);
            return;
        }
        if (label >= WAITING && label < top->lowest)
            top->lowest = label;
    }
    leave(s);
}

static bool find_strong(const pb_map *map, pb_components *components) {
    search s = {.map = map, .components = components};
    s.frames = pb_map_array(map->nodes, sizeof *s.frames);
    s.waiting = pb_map_array(map->nodes, sizeof *s.waiting);
    bool allocated = s.frames && s.waiting;
    memset(components->strong, 0xff, map->layout.sites * sizeof *components->strong);
    for (pb_site site = 0; allocated && site < map->layout.sites; site++) {
        if (components->strong[site] == PB_NO_COMPONENT && pb_site_is_open(map, site))
            enter(&s, site);
        while (s.depth > 0)
            advance(&s);
    }
    free(s.frames);
    free(s.waiting);
    return allocated;
}

static bool find_weak(const pb_map *map, pb_components *components) {
    const uint32_t *strong = components->strong;
    uint32_t *parent = pb_map_array(components->strong_count, sizeof *parent);
    if (!parent)
        return false;
    pb_make_singletons(parent, components->strong_count);
    for (pb_site site = 0; components->strong_count > 1 && site < map->layout.sites; site++)
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            if (strong[site] != strong[move.to])
                pb_unite(parent, strong[site], strong[move.to]);
    components->weak_count = pb_number_sets(parent, components->strong_count);
    components->weak_of_strong = parent;
    return true;
}

pb_status pb_components_find(const pb_map *map, pb_components *components, pb_error *error) {
    *components = (pb_components){.strong = pb_map_array(map->layout.sites, sizeof(uint32_t))};
    bool two_way = map->symmetric || (map->surface && map->surface->is_two_way && !map->arc_count);
    if (components->strong &&
        (two_way ? find_symmetric(map, components)
                 : find_strong(map, components) && find_weak(map, components)))
        return PB_OK;
    pb_components_free(components);
    return pb_fail_memory(error);
}

void pb_components_free(pb_components *components) {
    free(components->strong);
    free(components->weak_of_strong);
    *components = (pb_components){0};
}
