/* Adds vertices and segments to a PSLG. */
#include "mesh/build/pslg.h"

void pb_pslg_clear(pb_pslg *pslg) {
    free(pslg->vertices.items);
    free(pslg->segments.items);
    free(pslg->vertex_table.slots);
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

uint32_t pb_pslg_add_vertex(pb_pslg *pslg, pb_lattice_point vertex) {
    uint32_t count = (uint32_t)pslg->vertices.count;
    if (pslg->status == PB_OK && !pb_hash_table_reserve(&pslg->vertex_table, (size_t)count + 1))
        pslg->status = PB_ERR_MEMORY;
    if (pslg->status != PB_OK)
        return 0;
    uint64_t key = (uint64_t)(uint32_t)vertex.x << 32 | (uint32_t)vertex.y;
    pb_lookup lookup = pb_hash_table_find(&pslg->vertex_table, pb_hash_integer(0, key));
    while (pb_lookup_next(&lookup))
        if (pb_lattice_equal(((const pb_lattice_point *)pslg->vertices.items)[lookup.item], vertex))
            return lookup.item;
    pb_lattice_point *added = append(pslg, &pslg->vertices, sizeof *added);
    if (!added)
        return 0;
    *added = vertex;
    pb_lookup_add(&lookup, count);
    return count;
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
