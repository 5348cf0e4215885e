/* The memory of the hybrid navigator's graph, and the hash table that keeps its parts unique. */
#include "world/hybrid/graph.h"

void pb_hybrid_graph_clear(pb_hybrid_graph *graph) {
    void *blocks[] = {graph->nodes.items,   graph->squares.items,    graph->members.items,
                      graph->made.items,    graph->made_table.slots, graph->neighbours.items,
                      graph->blocked.items, graph->pinches.items,    graph->pivots.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    *graph = (pb_hybrid_graph){.hybrid = graph->hybrid};
}

size_t pb_hybrid_graph_bytes(const pb_hybrid_graph *graph) {
    return graph->nodes.capacity * sizeof(pb_hybrid_node) +
           graph->squares.capacity * sizeof(pb_hybrid_square) +
           graph->members.capacity * sizeof(pb_hybrid_member) +
           graph->made.capacity * sizeof(pb_hybrid_entry) + pb_hash_table_bytes(&graph->made_table);
}

pb_hybrid_range *pb_hybrid_look_up(pb_hybrid_graph *graph, pb_hybrid_key key) {
    size_t count = graph->made.count;
    graph->failed = graph->failed || !pb_hash_table_reserve(&graph->made_table, count + 1);
    if (graph->failed)
        return NULL;
    uint64_t hash = pb_hash_double(pb_hash_double(key.zone, key.at.x) + key.kind, key.at.y);
    pb_lookup lookup = pb_hash_table_find(&graph->made_table, hash);
    while (pb_lookup_next(&lookup)) {
        pb_hybrid_entry *entry = (pb_hybrid_entry *)graph->made.items + lookup.item;
        if (pb_xy_equal(entry->key.at, key.at) && entry->key.kind == key.kind &&
            entry->key.zone == key.zone)
            return &entry->value;
    }
    pb_hybrid_entry added = {key, {PB_HYBRID_NONE, PB_HYBRID_NONE}};
    if (!pb_hybrid_append(graph, &graph->made, &added, sizeof added))
        return NULL;
    pb_lookup_add(&lookup, (uint32_t)count);
    return &((pb_hybrid_entry *)graph->made.items)[count].value;
}
