/* Adds vertices and segments to a PSLG. */
#include "mesh/build/pslg.h"

#include <string.h>

void pb_pslg_clear(pb_pslg *pslg) {
    free(pslg->vertices.items);
    free(pslg->segments.items);
    free(pslg->slots);
    *pslg = (pb_pslg){.worker = pslg->worker, .most = pslg->most};
}

static void *append(pb_pslg *pslg, pb_list *list, size_t item_size) {
    if (pslg->status != PB_OK)
        return NULL;
    void *item = list->count < pslg->most ? pb_list_extend(list, 1, item_size) : NULL;
    if (!item)
        pslg->status = list->count < pslg->most ? PB_ERR_MEMORY : PB_ERR_LIMIT;
    return item;
}

/* The slot that holds the vertex, or the empty one where it belongs. */
static uint32_t *find_slot(const pb_pslg *pslg, pb_lattice_point vertex) {
    const pb_lattice_point *vertices = pslg->vertices.items;
    uint64_t hash = (uint32_t)vertex.x * UINT64_C(0x9e3779b97f4a7c15) ^
                    (uint32_t)vertex.y * UINT64_C(0xbf58476d1ce4e5b9);
    size_t slot = (size_t)(hash >> (64 - pslg->slot_bits));
    while (pslg->slots[slot] != PB_NO_INDEX &&
           !pb_lattice_equal(vertices[pslg->slots[slot]], vertex))
        slot = (slot + 1) & (((size_t)1 << pslg->slot_bits) - 1);
    return &pslg->slots[slot];
}

static bool grow_slots(pb_pslg *pslg) {
    unsigned bits = pslg->slots ? pslg->slot_bits + 2 : 8;
    uint32_t *slots = malloc(sizeof *slots << bits);
    if (!slots)
        return false;
    free(pslg->slots);
    pslg->slots = memset(slots, 0xff, sizeof *slots << bits);
    pslg->slot_bits = bits;
    const pb_lattice_point *vertices = pslg->vertices.items;
    for (uint32_t i = 0; i < pslg->vertices.count; i++)
        *find_slot(pslg, vertices[i]) = i;
    return true;
}

uint32_t pb_pslg_add_vertex(pb_pslg *pslg, pb_lattice_point vertex) {
    bool crowded = !pslg->slots || (2 * pslg->vertices.count) >> pslg->slot_bits;
    if (pslg->status == PB_OK && crowded && !grow_slots(pslg))
        pslg->status = PB_ERR_MEMORY;
    if (pslg->status != PB_OK)
        return 0;
    uint32_t *slot = find_slot(pslg, vertex);
    if (*slot == PB_NO_INDEX) {
        pb_lattice_point *added = append(pslg, &pslg->vertices, sizeof *added);
        if (!added)
            return 0;
        *added = vertex;
        *slot = (uint32_t)pslg->vertices.count - 1;
    }
    return *slot;
}

void pb_pslg_add_segment(pb_pslg *pslg, uint32_t from, uint32_t to, int32_t winding) {
    pb_pslg_segment *added = from == to ? NULL : append(pslg, &pslg->segments, sizeof *added);
    if (added)
        *added = (pb_pslg_segment){from, to, winding};
}

void pb_pslg_add_loop(pb_pslg *pslg, const pb_lattice_point *vertices, size_t count) {
    uint32_t from = count ? pb_pslg_add_vertex(pslg, vertices[count - 1]) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t to = pb_pslg_add_vertex(pslg, vertices[i]);
        pb_pslg_add_segment(pslg, from, to, 1);
        from = to;
    }
}
