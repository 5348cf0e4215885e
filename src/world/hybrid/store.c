/* The memory of the hybrid navigator's graph, and the hash table that keeps its parts unique. */
#include "base/heap.h"
#include "base/random.h"
#include "world/hybrid/graph.h"

void pb_hybrid_graph_clear(pb_hybrid_graph *graph) {
    void *blocks[] = {graph->nodes.items,   graph->squares.items,    graph->members.items,
                      graph->slots,         graph->neighbours.items, graph->blocked.items,
                      graph->pinches.items, graph->pivots.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    *graph = (pb_hybrid_graph){.hybrid = graph->hybrid};
}

size_t pb_hybrid_graph_bytes(const pb_hybrid_graph *graph) {
    return graph->nodes.capacity * sizeof(pb_hybrid_node) +
           graph->squares.capacity * sizeof(pb_hybrid_square) +
           graph->members.capacity * sizeof(pb_hybrid_member) +
           graph->slot_count * sizeof(pb_hybrid_slot);
}

static pb_hybrid_slot *find_slot(pb_hybrid_slot *slots, size_t count, pb_hybrid_key key) {
    /* Adding 0 turns -0 into +0. */
    uint64_t state = pb_heap_key(key.at.x + 0.0) + key.zone;
    state = pb_random_next(&state) + pb_heap_key(key.at.y + 0.0) + key.kind;
    for (uint64_t at = pb_random_next(&state);; at++) {
        pb_hybrid_slot *slot = &slots[at & (count - 1)];
        if (slot->value.first == PB_HYBRID_NONE ||
            (pb_xy_equal(slot->key.at, key.at) && slot->key.kind == key.kind &&
             slot->key.zone == key.zone))
            return slot;
    }
}

static bool grow(pb_hybrid_graph *graph) {
    size_t count = graph->slot_count ? 4 * graph->slot_count : 256;
    pb_hybrid_slot *slots = malloc(count * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0xff, count * sizeof *slots);
    for (size_t i = 0; i < graph->slot_count; i++)
        if (graph->slots[i].value.first != PB_HYBRID_NONE)
            *find_slot(slots, count, graph->slots[i].key) = graph->slots[i];
    free(graph->slots);
    graph->slots = slots;
    graph->slot_count = count;
    return true;
}

pb_hybrid_range *pb_hybrid_look_up(pb_hybrid_graph *graph, pb_hybrid_key key) {
    if (graph->failed || (4 * graph->slots_used >= 3 * graph->slot_count && !grow(graph))) {
        graph->failed = true;
        return NULL;
    }
    pb_hybrid_slot *slot = find_slot(graph->slots, graph->slot_count, key);
    graph->slots_used += slot->value.first == PB_HYBRID_NONE;
    slot->key = key;
    return &slot->value;
}
