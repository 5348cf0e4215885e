/* Makes a worker's state for the boundary hierarchy, and runs its lists and heaps. */
#include "search/bhpa/state.h"

#include <string.h>

#include "base/aligned.h"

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

/* The next array of the state's memory. Without memory, it only counts the bytes. */
static void *carve(pb_bhpa_state *state, size_t count, size_t item_size) {
    size_t at = state->bytes;
    state->bytes += (count * item_size / PB_MIN_PLUS_BYTES + 1) * PB_MIN_PLUS_BYTES;
    return state->memory ? state->memory + at : NULL;
}

static void carve_arrays(pb_bhpa_state *state, const needs *most) {
    pb_bhpa_crossing *crossing = &state->crossing;
    uint32_t tiles = state->bhpa->tile_count;
    size_t fronts = (size_t)most->levels * most->front;
    state->bytes = 0;
    state->start.within = carve(state, fronts, sizeof(pb_weight));

    state->goal.within = carve(state, fronts, sizeof(pb_weight));
    state->estimates = carve(state, most->front, sizeof(pb_weight));
    state->cell_weights = carve(state, most->floor_cells, sizeof(pb_weight));
    state->cell_steps = carve(state, most->floor_cells, 1);
    state->cell_heap.entries = carve(state, most->floor_cells, sizeof(pb_bhpa_queued));
    state->cell_heap.places = carve(state, most->floor_cells, sizeof(uint32_t));
    state->spreader.terms = carve(state, most->front, sizeof(pb_min_plus_term));
    state->spreader.lanes = carve(state, most->front, sizeof(uint32_t));
    state->rows = carve(state, most->front, sizeof(uint32_t));
    crossing->first_label = carve(state, tiles, sizeof(size_t));
    crossing->weights = carve(state, most->labels, sizeof(pb_weight));
    crossing->parents = carve(state, most->labels, sizeof(pb_bhpa_label));
    crossing->arrivals = carve(state, most->labels, 1);
    crossing->lowered = carve(state, most->front, sizeof(pb_weight));
    crossing->is_touched = carve(state, tiles, 1);
    crossing->touched_tiles = carve(state, tiles, sizeof(uint32_t));
    crossing->heap.entries = carve(state, tiles, sizeof(pb_bhpa_queued));
    crossing->heap.places = carve(state, tiles, sizeof(uint32_t));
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
    made->spreader.min_plus = bhpa->ground.min_plus;
    made->goal.is_goal = true;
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
    list->items = pb_match_room(list->items, &list->capacity, model->capacity, sizeof *list->items);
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
    if (list->capacity - list->count < count || !list->items) {
        size_t capacity = 2 * (list->count + count) + 1024;
        uint32_t *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            state->is_out_of_memory = true;
            return NULL;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->count += count;
    return list->items + list->count - count;
}

static void put(pb_bhpa_heap *heap, uint32_t index, pb_bhpa_queued entry) {
    heap->entries[index] = entry;
    heap->places[entry.item] = index + 1;
}

void pb_bhpa_heap_offer(pb_bhpa_heap *heap, uint32_t item, pb_weight key) {
    uint32_t place = heap->places[item];
    if (place && heap->entries[place - 1].key <= key)
        return;
    uint32_t index = place ? place - 1 : heap->count++;
    for (; index > 0 && heap->entries[(index - 1) / 2].key >= key; index = (index - 1) / 2)
        put(heap, index, heap->entries[(index - 1) / 2]);
    put(heap, index, (pb_bhpa_queued){key, item});
}

pb_bhpa_queued pb_bhpa_heap_take(pb_bhpa_heap *heap) {
    pb_bhpa_queued least = heap->entries[0], last = heap->entries[--heap->count];
    uint32_t index = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * index + 1) {
        child += heap->entries[child + 1].key < heap->entries[child].key;
        if (heap->entries[child].key >= last.key)
            break;
        put(heap, index, heap->entries[child]);
        index = child;
    }
    put(heap, index, last);
    heap->places[least.item] = 0;
    return least;
}

void pb_bhpa_heap_clear(pb_bhpa_heap *heap) {
    while (heap->count > 0)
        heap->places[heap->entries[--heap->count].item] = 0;
}
