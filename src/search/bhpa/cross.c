/* Searches from tile to tile, and along links. It is an A* whose nodes are whole tiles: a visit
 * carries every weight that has reached a tile across it at once. A tile is visited again if a
 * better weight reaches it later. */
#include <string.h>

#include "search/bhpa/state.h"

static void touch(pb_bhpa_state *state, uint32_t tile) {
    pb_bhpa_crossing *c = &state->crossing;
    if (c->is_touched[tile])
        return;
    c->is_touched[tile] = 1;
    c->touched_tiles[c->touched_count++] = tile;
    uint32_t count = state->bhpa->tiles[tile]->across.columns;
    pb_weight *weights = c->weights + c->first_label[tile];
    for (uint32_t i = 0; i < count; i++)
        weights[i] = PB_WEIGHT_FAR;
    memset(c->arrivals + c->first_label[tile], PB_BHPA_ACROSS, count);
}

typedef struct offer {
    pb_site site;
    pb_weight weight, estimate;
    pb_bhpa_label parent;
} offer;

static void offer_to_tile(pb_bhpa_state *state, uint32_t tile, const offer *o) {
    pb_bhpa_crossing *c = &state->crossing;
    const pb_bhpa_block *block = state->bhpa->tiles[tile];
    if (tile == o->parent.tile && block->boundary[o->parent.index] == o->site)
        return;
    touch(state, tile);
    size_t label =
        c->first_label[tile] + pb_bhpa_find(block->boundary, block->boundary_count, o->site);
    if (o->weight >= c->weights[label])
        return;
    c->weights[label] = o->weight;
    c->parents[label] = o->parent;
    c->arrivals[label] = PB_BHPA_WAITING;
    pb_site_heap_lower(&c->heap, tile, (int64_t)o->estimate);
}

/* Offers a weight to each tile that has the site in its boundary. */
static void arrive(pb_bhpa_state *state, pb_site site, pb_weight weight, pb_bhpa_label parent) {
    const pb_bhpa *bhpa = state->bhpa;
    offer o = {site, weight, pb_bhpa_estimate(state, &state->start, site, weight), parent};
    if (o.estimate >= state->best)
        return;
    uint32_t x = pb_site_x(&bhpa->input.map->layout, site);
    uint32_t y = pb_site_y(&bhpa->input.map->layout, site);
    uint32_t tile = pb_bhpa_tile_at(bhpa, x, y);
    pb_bhpa_rect rect = bhpa->tiles[tile]->rect;
    for (uint32_t up = 0; up <= (y == rect.top && y > 0); up++)
        for (uint32_t back = 0; back <= (x == rect.left && x > 0); back++)
            offer_to_tile(state, tile - up * bhpa->tile_columns - back, &o);
}

static void follow_links(pb_bhpa_state *state, pb_site site, pb_weight weight, pb_bhpa_label from) {
    const pb_map *map = state->bhpa->input.map;
    if (!map->first_arc)
        return;
    for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
        arrive(state, map->arc_head[arc], weight + map->arc_weight[arc], from);
}

/* Lists the cells that wait to be carried across a tile, and are still worth it. */
static uint32_t gather_entries(pb_bhpa_state *state, uint32_t tile) {
    pb_bhpa_crossing *c = &state->crossing;
    const pb_bhpa_block *block = state->bhpa->tiles[tile];
    const pb_weight *weights = c->weights + c->first_label[tile];
    uint8_t *arrivals = c->arrivals + c->first_label[tile];
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->boundary_count; i++) {
        if (arrivals[i] != PB_BHPA_WAITING)
            continue;
        arrivals[i] = PB_BHPA_ENTERED;
        pb_site site = block->boundary[i];
        if (pb_bhpa_estimate(state, &state->start, site, weights[i]) < state->best &&
            pb_bhpa_expand(state, &site))
            state->rows[count++] = i;
    }
    return count;
}

static void visit(pb_bhpa_state *state, uint32_t tile) {
    pb_bhpa_crossing *c = &state->crossing;
    const pb_bhpa_block *block = state->bhpa->tiles[tile];
    pb_weight *weights = c->weights + c->first_label[tile];
    uint32_t count = gather_entries(state, tile);
    memcpy(c->lowered, weights, block->across.columns * sizeof *weights);
    pb_bhpa_spread(&state->spreader, &block->across, state->rows, count, weights, 0,
                   block->across.columns, c->lowered);
    for (uint32_t i = 0; i < block->boundary_count; i++) {
        if (c->lowered[i] >= weights[i])
            continue;
        weights[i] = c->lowered[i];
        c->arrivals[c->first_label[tile] + i] = PB_BHPA_ACROSS;
        arrive(state, block->boundary[i], weights[i], (pb_bhpa_label){tile, i});
        follow_links(state, block->boundary[i], weights[i], (pb_bhpa_label){tile, i});
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entry = state->rows[i];
        follow_links(state, block->boundary[entry], weights[entry], (pb_bhpa_label){tile, entry});
    }
}

static void try_finishing(pb_bhpa_state *state, uint32_t *last_index) {
    const pb_bhpa_end *goal = &state->goal;
    const pb_weight *weights = state->crossing.weights + state->crossing.first_label[goal->tile];
    const pb_weight *to_goal = pb_bhpa_boundary_weights(state, goal, 0);
    for (uint32_t i = 0; i < goal->blocks[0]->boundary_count; i++) {
        if (weights[i] + to_goal[i] < state->best) {
            state->best = weights[i] + to_goal[i];
            *last_index = i;
        }
    }
}

uint32_t pb_bhpa_cross(pb_bhpa_state *state) {
    pb_bhpa_crossing *c = &state->crossing;
    while (c->touched_count > 0)
        c->is_touched[c->touched_tiles[--c->touched_count]] = 0;
    c->heap.count = 0;
    const pb_bhpa_block *first = state->start.blocks[0];
    const pb_weight *from_start = pb_bhpa_boundary_weights(state, &state->start, 0);
    for (uint32_t i = 0; i < first->boundary_count; i++)
        arrive(state, first->boundary[i], from_start[i], (pb_bhpa_label){PB_BHPA_NOWHERE, 0});
    uint32_t last_index = PB_BHPA_NOWHERE;
    while (c->heap.count > 0 && !state->is_over_budget) {
        pb_site_entry next = pb_site_heap_take(&c->heap, 0);
        if ((pb_weight)next.key >= state->best)
            break;
        visit(state, next.site);
        if (next.site == state->goal.tile)
            try_finishing(state, &last_index);
    }
    return last_index;
}
