/* Searches a floor block of the boundary hierarchy cell by cell. */
#include "search/bhpa/state.h"

/* A rectangle's cells, numbered row by row. */
typedef struct patch {
    const pb_map *map;
    pb_bhpa_rect rect;
    uint32_t width;
} patch;

static patch patch_of(const pb_bhpa_state *state, pb_bhpa_rect rect) {
    return (patch){state->bhpa->input.map, rect, rect.right - rect.left + 1};
}

static uint32_t cell_at(const patch *p, pb_site site) {
    const pb_layout *layout = &p->map->layout;
    return (pb_site_y(layout, site) - p->rect.top) * p->width + pb_site_x(layout, site) -
           p->rect.left;
}

static void begin_at(pb_bhpa_state *state, const patch *p, pb_site site) {
    uint32_t cells = p->width * (p->rect.bottom - p->rect.top + 1);
    pb_weight *weights = state->cell_weights;
    for (uint32_t cell = 0; cell < cells; cell++)
        weights[cell] = PB_WEIGHT_FAR;
    weights[cell_at(p, site)] = 0;
    state->cell_heap.count = 0;
}

/* A bit for each direction in which a step stays inside. */
static unsigned inward_directions(pb_bhpa_rect rect, uint32_t x, uint32_t y) {
    enum {
        EAST = 1 << PB_EAST | 1 << PB_SOUTH_EAST | 1 << PB_NORTH_EAST,
        WEST = 1 << PB_WEST | 1 << PB_SOUTH_WEST | 1 << PB_NORTH_WEST,
        SOUTH = 1 << PB_SOUTH | 1 << PB_SOUTH_EAST | 1 << PB_SOUTH_WEST,
        NORTH = 1 << PB_NORTH | 1 << PB_NORTH_EAST | 1 << PB_NORTH_WEST,
    };
    return 0xffU ^ ((x == rect.right ? EAST : 0U) | (x == rect.left ? WEST : 0U) |
                    (y == rect.bottom ? SOUTH : 0U) | (y == rect.top ? NORTH : 0U));
}

/* The weight of the step from a neighbour back to a site, or PB_WEIGHT_FAR. */
static pb_weight step_back(const pb_map *map, pb_site site, unsigned direction) {
    pb_site neighbour = site + pb_direction_offset(direction, map->layout.width);
    unsigned back = pb_opposite(direction);
    return map->directions[neighbour] >> back & 1 ? pb_grid_step_weight(map, neighbour, back)
                                                  : PB_WEIGHT_FAR;
}

/* Those of the directions in which the lightest of steps would be an improvement. */
static unsigned hopeful_directions(const pb_bhpa_state *state, const patch *p, uint32_t cell,
                                   unsigned directions) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    const pb_weight *weights = state->cell_weights;
    const pb_weight least[2] = {weights[cell] + heuristic->straight,
                                weights[cell] + (heuristic->metric == PB_METRIC_OCTILE
                                                     ? heuristic->diagonal
                                                     : heuristic->straight)};
    unsigned hopeful = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        uint32_t offset = pb_direction_offset(direction, p->width) * (directions >> direction & 1);
        hopeful |= (unsigned)(weights[cell + offset] > least[pb_is_diagonal(direction)])
                   << direction;
    }
    return hopeful;
}

/* A leaf is so small that going over some cells twice is quicker than keeping a heap. */
typedef struct frontier {
    pb_site_heap *heap; /* or NULL */
    uint8_t ring[UINT8_MAX + 1], is_queued[UINT8_MAX + 1];
    uint8_t head, tail;
} frontier;

static void frontier_add(frontier *f, uint32_t cell, pb_weight weight) {
    if (f->heap) {
        pb_site_heap_lower(f->heap, cell, (int64_t)weight);
        return;
    }
    f->ring[f->tail] = (uint8_t)cell;
    f->tail = (uint8_t)(f->tail + !f->is_queued[cell]);
    f->is_queued[cell] = 1;
}

static uint32_t frontier_take(frontier *f) {
    if (f->heap)
        return f->heap->count ? pb_site_heap_take(f->heap, 0).site : PB_BHPA_NOWHERE;
    if (f->head == f->tail)
        return PB_BHPA_NOWHERE;
    f->is_queued[f->ring[f->head]] = 0;
    return f->ring[f->head++];
}

static void flood(pb_bhpa_state *state, const pb_bhpa_end *end) {
    const patch p = patch_of(state, end->blocks[end->floor]->rect);
    const pb_map map = *p.map; /* a copy, which no store can alias */
    const bool backwards = end->is_goal && !map.symmetric;
    pb_weight *weights = state->cell_weights;
    frontier f = {.heap = pb_bhpa_fits(p.rect, PB_BHPA_LEAF_SIDE) ? NULL : &state->cell_heap};
    begin_at(state, &p, end->site);
    frontier_add(&f, cell_at(&p, end->site), 0);
    for (uint32_t cell; (cell = frontier_take(&f)) != PB_BHPA_NOWHERE;) {
        uint32_t x = p.rect.left + cell % p.width, y = p.rect.top + cell / p.width;
        pb_site site = y * map.layout.width + x;
        if (!pb_bhpa_expand(state, &site))
            return;
        const pb_weight here = weights[cell];
        unsigned left = hopeful_directions(state, &p, cell, inward_directions(p.rect, x, y));
        for (left &= backwards ? 0xffU : map.directions[site]; left; left &= left - 1) {
            unsigned direction = (unsigned)__builtin_ctz(left);
            uint32_t next = cell + pb_direction_offset(direction, p.width);
            pb_weight weight = here + (backwards ? step_back(&map, site, direction)
                                                 : pb_grid_step_weight(&map, site, direction));
            if (weight < weights[next]) {
                weights[next] = weight;
                frontier_add(&f, next, weight);
            }
        }
    }
}

pb_weight pb_bhpa_floor_weight(const pb_bhpa_state *state, const pb_bhpa_end *end, pb_site site) {
    const pb_bhpa_block *block = end->blocks[end->floor];
    const patch p = patch_of(state, block->rect);
    if (!block->even_steps[0])
        return state->cell_weights[cell_at(&p, site)];
    uint32_t across = (uint32_t)abs((int32_t)(pb_site_x(&p.map->layout, site) - end->x));
    uint32_t down = (uint32_t)abs((int32_t)(pb_site_y(&p.map->layout, site) - end->y));
    uint32_t both = across < down ? across : down;
    return block->even_steps[0] * (across + down - 2 * both) + block->even_steps[1] * both;
}

void pb_bhpa_flood_floor(pb_bhpa_state *state, const pb_bhpa_end *end) {
    const pb_bhpa_block *block = end->blocks[end->floor];
    if (!block->even_steps[0])
        flood(state, end);
    pb_weight *boundary = pb_bhpa_boundary_weights(state, end, end->floor);
    for (uint32_t i = 0; i < block->boundary_count; i++)
        boundary[i] = pb_bhpa_floor_weight(state, end, block->boundary[i]);
}

static pb_box box_at(const pb_heuristic *heuristic, uint32_t x, uint32_t y) {
    pb_spot spot = pb_heuristic_cell_spot(heuristic, (int32_t)x, (int32_t)y);
    return (pb_box){spot, spot};
}

static void add_steps(pb_bhpa_state *state, const patch *p, pb_bhpa_leg leg) {
    const uint8_t *steps = state->cell_steps;
    uint32_t first = cell_at(p, leg.from), last = cell_at(p, leg.to), length = 0;
    for (uint32_t cell = last; cell != first; cell -= pb_direction_offset(steps[cell], p->width))
        length++;
    pb_site *sites = pb_bhpa_extend(state, &state->path, length);
    pb_site site = leg.to;
    for (uint32_t cell = last; sites && length > 0;) {
        sites[--length] = site;
        site -= pb_direction_offset(steps[cell], p->map->layout.width);
        cell -= pb_direction_offset(steps[cell], p->width);
    }
}

/* A*, which knows the weight that it is looking for. */
bool pb_bhpa_refine_cells(pb_bhpa_state *state, pb_bhpa_rect rect, pb_bhpa_leg leg) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    const patch p = patch_of(state, rect);
    const pb_layout *layout = &p.map->layout;
    const pb_box goal = box_at(heuristic, pb_site_x(layout, leg.to), pb_site_y(layout, leg.to));
    const uint32_t last = cell_at(&p, leg.to);
    pb_weight *weights = state->cell_weights;
    begin_at(state, &p, leg.from);
    pb_site_heap_lower(&state->cell_heap, cell_at(&p, leg.from), 0);
    while (weights[last] != leg.weight) {
        if (state->cell_heap.count == 0)
            return false;
        uint32_t cell = pb_site_heap_take(&state->cell_heap, 0).site;
        uint32_t x = rect.left + cell % p.width, y = rect.top + cell / p.width;
        pb_site site = y * layout->width + x;
        for (unsigned left = inward_directions(rect, x, y) & p.map->directions[site]; left;
             left &= left - 1) {
            unsigned direction = (unsigned)__builtin_ctz(left);
            uint32_t next = cell + pb_direction_offset(direction, p.width);
            pb_weight weight = weights[cell] + pb_grid_step_weight(p.map, site, direction);
            if (weight >= weights[next])
                continue;
            pb_box here = box_at(heuristic, x + (uint32_t)pb_direction_x(direction),
                                 y + (uint32_t)pb_direction_y(direction));
            pb_weight estimate = weight + pb_heuristic_gap(heuristic, here, goal);
            if (estimate > leg.weight)
                continue;
            weights[next] = weight;
            state->cell_steps[next] = (uint8_t)direction;
            pb_site_heap_lower(&state->cell_heap, next, (int64_t)estimate);
        }
    }
    add_steps(state, &p, leg);
    return true;
}
