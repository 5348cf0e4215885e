/* Makes a worker's state for the boundary hierarchy, and runs its lists and heaps. */
#include "search/bhpa/state.h"

#include <string.h>

#include "base/aligned.h"
#include "base/array.h"
#include "base/carve.h"

/* The most that a search can need. */
typedef struct needs {
    uint32_t levels, front;
    size_t floor_cells, labels;
} needs;

static void measure(const pb_bhpa_block *block, uint32_t level, needs *most) {
    if (pb_bhpa_front_size(block) > most->front)
        most->front = pb_bhpa_front_size(block);
    if (block->halves[0]) {
        measure(block->halves[0], level + 1, most);
        measure(block->halves[1], level + 1, most);
        return;
    }
    pb_bhpa_rect rect = block->rect;
    size_t cells = (size_t)(rect.right - rect.left + 1) * (rect.bottom - rect.top + 1);
    most->floor_cells = cells > most->floor_cells ? cells : most->floor_cells;
    most->levels = level >= most->levels ? level + 1 : most->levels;
}

static void carve_arrays(pb_bhpa_state *state, const needs *most) {
    pb_bhpa_crossing *crossing = &state->crossing;
    uint32_t tiles = state->bhpa->tile_count;
    size_t fronts = (size_t)most->levels * most->front;
    pb_carver from = {state->memory, 0};
    state->start.within = pb_carve(&from, fronts, sizeof(pb_weight));
    state->goal.within = pb_carve(&from, fronts, sizeof(pb_weight));
    state->estimates = pb_carve(&from, most->front, sizeof(pb_weight));
    state->cell_weights = pb_carve(&from, most->floor_cells, sizeof(pb_weight));
    state->cell_steps = pb_carve(&from, most->floor_cells, 1);
    state->cell_heap.entries = pb_carve(&from, most->floor_cells, sizeof(pb_site_entry));
    state->cell_heap.places = pb_carve(&from, most->floor_cells, sizeof(uint32_t));
    state->spreader.terms = pb_carve(&from, most->front, sizeof(pb_min_plus_term));
    state->spreader.lanes = pb_carve(&from, most->front, sizeof(uint32_t));
    state->rows = pb_carve(&from, most->front, sizeof(uint32_t));
    crossing->first_label = pb_carve(&from, tiles, sizeof(size_t));
    crossing->weights = pb_carve(&from, most->labels, sizeof(pb_weight));
    crossing->parents = pb_carve(&from, most->labels, sizeof(pb_bhpa_label));
    crossing->arrivals = pb_carve(&from, most->labels, 1);
    crossing->lowered = pb_carve(&from, most->front, sizeof(pb_weight));
    crossing->is_touched = pb_carve(&from, tiles, 1);
    crossing->touched_tiles = pb_carve(&from, tiles, sizeof(uint32_t));
    crossing->heap.entries = pb_carve(&from, tiles, sizeof(pb_site_entry));
    crossing->heap.places = pb_carve(&from, tiles, sizeof(uint32_t));
    state->bytes = from.used;
}

pb_status pb_bhpa_new_state(const void *shared, void **state) {
    const pb_bhpa *bhpa = shared;
    needs most = {0};
    for (uint32_t tile = 0; tile < bhpa->tile_count; tile++) {
        measure(bhpa->tiles[tile], 0, &most);
        most.labels += bhpa->tiles[tile]->across.columns;
    }
    *state = NULL;
    pb_bhpa_state *made = calloc(1, sizeof *made);
    if (!made)
        return PB_ERR_MEMORY;
    made->bhpa = bhpa;
    made->front_room = most.front;
    made->spreader.min_plus = bhpa->input.min_plus;
    made->goal.is_goal = true;
    made->cell_heap.newest_first = made->crossing.heap.newest_first = true;
    carve_arrays(made, &most);
    made->memory = pb_aligned_alloc(PB_MIN_PLUS_BYTES, made->bytes);
    if (!made->memory) {
        free(made);
        return PB_ERR_MEMORY;
    }
    memset(made->memory, 0, made->bytes);
    carve_arrays(made, &most);
    for (uint32_t tile = 1; tile < bhpa->tile_count; tile++)
        made->crossing.first_label[tile] =
            made->crossing.first_label[tile - 1] + bhpa->tiles[tile - 1]->across.columns;
    *state = made;
    return PB_OK;
}

void pb_bhpa_free_state(void *state) {
    pb_bhpa_state *old = state;
    if (!old)
        return;
    free(old->path.items);
    free(old->furthest.items);
    free(old->crossing.trail.items);
    pb_aligned_free(old->memory);
    free(old);
}

static void match_list(pb_bhpa_list *list, const pb_bhpa_list *model) {
    (void)PB_RESERVE_EXACT(list->items, list->capacity, model->capacity);
}

void pb_bhpa_match_state(void *state, const void *model) {
    pb_bhpa_state *own = state;
    const pb_bhpa_state *other = model;
    match_list(&own->path, &other->path);
    match_list(&own->furthest, &other->furthest);
    match_list(&own->crossing.trail, &other->crossing.trail);
}

size_t pb_bhpa_state_bytes(const void *state) {
    const pb_bhpa_state *s = state;
    return sizeof *s + s->bytes +
           (s->path.capacity + s->furthest.capacity + s->crossing.trail.capacity) *
               sizeof(uint32_t);
}

uint32_t *pb_bhpa_extend(pb_bhpa_state *state, pb_bhpa_list *list, size_t count) {
    if (!PB_RESERVE(list->items, list->capacity, list->count + count + 1)) {
        state->is_out_of_memory = true;
        return NULL;
    }
    list->count += count;
    return list->items + list->count - count;
}
