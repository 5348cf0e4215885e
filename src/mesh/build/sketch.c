/* Adds dots and strokes to a sketch. */
#include "mesh/build/sketch.h"

#include <string.h>

void pb_sketch_clear(pb_sketch *sketch) {
    free(sketch->dots.items);
    free(sketch->strokes.items);
    free(sketch->slots);
    *sketch = (pb_sketch){.worker = sketch->worker, .most = sketch->most};
}

static void *append(pb_sketch *sketch, pb_list *list, size_t item_size) {
    if (sketch->status != PB_OK)
        return NULL;
    void *item = list->count < sketch->most ? pb_list_extend(list, 1, item_size) : NULL;
    if (!item)
        sketch->status = list->count < sketch->most ? PB_ERR_MEMORY : PB_ERR_LIMIT;
    return item;
}

/* The slot that holds the dot, or the empty one where it belongs. */
static uint32_t *find_slot(const pb_sketch *sketch, pb_dot dot) {
    const pb_dot *dots = sketch->dots.items;
    uint64_t hash = (uint32_t)dot.x * UINT64_C(0x9e3779b97f4a7c15) ^
                    (uint32_t)dot.y * UINT64_C(0xbf58476d1ce4e5b9);
    size_t slot = (size_t)(hash >> (64 - sketch->slot_bits));
    while (sketch->slots[slot] != PB_NO_INDEX && !pb_same_dot(dots[sketch->slots[slot]], dot))
        slot = (slot + 1) & (((size_t)1 << sketch->slot_bits) - 1);
    return &sketch->slots[slot];
}

static bool grow_slots(pb_sketch *sketch) {
    unsigned bits = sketch->slots ? sketch->slot_bits + 2 : 8;
    uint32_t *slots = malloc(sizeof *slots << bits);
    if (!slots)
        return false;
    free(sketch->slots);
    sketch->slots = memset(slots, 0xff, sizeof *slots << bits);
    sketch->slot_bits = bits;
    const pb_dot *dots = sketch->dots.items;
    for (uint32_t i = 0; i < sketch->dots.count; i++)
        *find_slot(sketch, dots[i]) = i;
    return true;
}

uint32_t pb_sketch_dot(pb_sketch *sketch, pb_dot dot) {
    bool crowded = !sketch->slots || (2 * sketch->dots.count) >> sketch->slot_bits;
    if (sketch->status == PB_OK && crowded && !grow_slots(sketch))
        sketch->status = PB_ERR_MEMORY;
    if (sketch->status != PB_OK)
        return 0;
    uint32_t *slot = find_slot(sketch, dot);
    if (*slot == PB_NO_INDEX) {
        pb_dot *added = append(sketch, &sketch->dots, sizeof *added);
        if (!added)
            return 0;
        *added = dot;
        *slot = (uint32_t)sketch->dots.count - 1;
    }
    return *slot;
}

void pb_sketch_stroke(pb_sketch *sketch, uint32_t from, uint32_t to, int32_t winding) {
    pb_stroke *added = from == to ? NULL : append(sketch, &sketch->strokes, sizeof *added);
    if (added)
        *added = (pb_stroke){from, to, winding};
}

void pb_sketch_loop(pb_sketch *sketch, const pb_dot *dots, size_t count) {
    uint32_t from = count ? pb_sketch_dot(sketch, dots[count - 1]) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t to = pb_sketch_dot(sketch, dots[i]);
        pb_sketch_stroke(sketch, from, to, 1);
        from = to;
    }
}
