/* Numbers states through an open-addressed hash table. */
#include "search/states/store.h"

#include "base/pages.h"

enum { FIRST_CAPACITY = 16, MAX_CAPACITY = 1 << 30, SLOTS_PER_STATE = 2 };

static uint64_t block_bytes(const pb_state_store *store, uint64_t capacity) {
    return capacity * (store->state_size + sizeof(pb_state_record) + sizeof(pb_heap_entry) +
                       SLOTS_PER_STATE * sizeof(pb_hash_slot));
}

size_t pb_state_store_bytes(const pb_state_store *store) {
    return (size_t)block_bytes(store, store->heap.capacity);
}

void pb_state_store_free(pb_state_store *store) {
    pb_pages_free(store->states, pb_state_store_bytes(store));
    *store = (pb_state_store){.state_size = store->state_size, .max_bytes = store->max_bytes};
}

void pb_state_store_clear(pb_state_store *store) {
    store->count = 0;
    store->heap.count = store->table.slot_count = 0;
}

pb_status pb_state_store_reserve(pb_state_store *store, size_t capacity) {
    if (capacity <= store->heap.capacity)
        return PB_OK;
    if (capacity > MAX_CAPACITY)
        return PB_ERR_LIMIT;
    /* The old block, at most half the size, lives until it has been copied. */
    if (block_bytes(store, capacity + capacity / 2) > store->max_bytes)
        return PB_ERR_MEMORY;
    pb_state_store grown = *store;
    grown.heap.capacity = capacity;
    grown.states = pb_pages_alloc(pb_state_store_bytes(&grown));
    if (!grown.states)
        return PB_ERR_MEMORY;
    grown.records = (pb_state_record *)(grown.states + capacity * store->state_size);
    grown.heap.entries = (pb_heap_entry *)(grown.records + capacity);
    grown.table.slots = (pb_hash_slot *)(grown.heap.entries + capacity);
    if (store->count) {
        memcpy(grown.states, store->states, store->count * store->state_size);
        memcpy(grown.records, store->records, store->count * sizeof *store->records);
        memcpy(grown.heap.entries, store->heap.entries, store->heap.count * sizeof(pb_heap_entry));
        memcpy(grown.table.slots, store->table.slots, pb_hash_table_bytes(&store->table));
    }
    pb_state_store_free(store);
    *store = grown;
    return PB_OK;
}

/* Takes the state as a row of integers. */
static uint64_t hash_of(const pb_state_store *store, const char *state) {
    uint64_t hash = 0, word;
    size_t at = 0;
    for (; at + sizeof word <= store->state_size; at += sizeof word) {
        memcpy(&word, state + at, sizeof word);
        hash = pb_hash_integer(hash, word);
    }
    if (at == store->state_size)
        return hash;
    for (word = 0; at < store->state_size; at++)
        word = word << 8 | (uint8_t)state[at];
    return pb_hash_integer(hash, word);
}

static void double_slots(pb_state_store *store) {
    store->table.slot_count =
        (size_t)SLOTS_PER_STATE * (store->count ? 2 * store->count : FIRST_CAPACITY);
    memset(store->table.slots, 0, pb_hash_table_bytes(&store->table));
    for (uint32_t number = 0; number < store->count; number++)
        pb_hash_table_add(&store->table, hash_of(store, pb_stored_state(store, number)), number);
}

pb_status pb_state_store_find(pb_state_store *store, const void *state, uint32_t *number) {
    size_t capacity = store->heap.capacity;
    if (store->count == capacity || store->heap.count == capacity) {
        pb_status status = pb_state_store_reserve(store, capacity ? 2 * capacity : FIRST_CAPACITY);
        if (status != PB_OK)
            return status;
    }
    if ((size_t)store->count * SLOTS_PER_STATE == store->table.slot_count)
        double_slots(store);
    pb_lookup lookup = pb_hash_table_find(&store->table, hash_of(store, state));
    while (pb_lookup_next(&lookup)) {
        *number = lookup.item;
        if (!memcmp(pb_stored_state(store, *number), state, store->state_size))
            return PB_OK;
    }
    *number = store->count++;
    memcpy(pb_stored_state(store, *number), state, store->state_size);
    pb_lookup_add(&lookup, *number);
    return PB_OK;
}
