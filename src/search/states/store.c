/* Numbers states through an open-addressed hash table. */
#include "search/states/store.h"

#include "base/pages.h"
#include "base/random.h"

enum { FIRST_CAPACITY = 16, MAX_CAPACITY = 1 << 30, SLOTS_PER_STATE = 2 };

static uint64_t block_bytes(const pb_state_store *store, uint64_t capacity) {
    return capacity * (store->state_size + sizeof(pb_state_record) + sizeof(pb_heap_entry) +
                       SLOTS_PER_STATE * sizeof(pb_state_slot));
}

size_t pb_state_store_bytes(const pb_state_store *store) {
    return (size_t)block_bytes(store, store->heap.capacity);
}

void pb_state_store_free(pb_state_store *store) {
    pb_pages_free(store->states, pb_state_store_bytes(store));
    *store = (pb_state_store){.state_size = store->state_size, .max_bytes = store->max_bytes};
}

void pb_state_store_clear(pb_state_store *store) {
    store->count = store->slot_count = 0;
    store->heap.count = 0;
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
    grown.slots = (pb_state_slot *)(grown.heap.entries + capacity);
    if (store->count) {
        memcpy(grown.states, store->states, store->count * store->state_size);
        memcpy(grown.records, store->records, store->count * sizeof *store->records);
        memcpy(grown.heap.entries, store->heap.entries, store->heap.count * sizeof(pb_heap_entry));
        memcpy(grown.slots, store->slots, store->slot_count * sizeof *store->slots);
    }
    pb_state_store_free(store);
    *store = grown;
    return PB_OK;
}

static uint32_t hash_of(const pb_state_store *store, const void *state) {
    const unsigned char *bytes = state;
    uint64_t hash = 0, word;
    size_t left = store->state_size;
    for (; left > sizeof word; left -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        word ^= hash;
        hash = pb_random_next(&word);
    }
    if (left == sizeof word)
        memcpy(&word, bytes, sizeof word);
    else
        for (word = 0; left--;)
            word = word << 8 | bytes[left];
    word ^= hash;
    return (uint32_t)pb_random_next(&word);
}

/* The state's slot, or the vacant one that it would take. */
static pb_state_slot *slot_for(const pb_state_store *store, const void *state, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        pb_state_slot *slot = &store->slots[at & (store->slot_count - 1)];
        if (!slot->number_after ||
            (slot->hash == hash &&
             !memcmp(pb_stored_state(store, slot->number_after - 1), state, store->state_size)))
            return slot;
    }
}

static void double_slots(pb_state_store *store) {
    store->slot_count = SLOTS_PER_STATE * (store->count ? 2 * store->count : FIRST_CAPACITY);
    memset(store->slots, 0, store->slot_count * sizeof *store->slots);
    for (uint32_t number = 0; number < store->count; number++) {
        const void *state = pb_stored_state(store, number);
        uint32_t hash = hash_of(store, state);
        *slot_for(store, state, hash) = (pb_state_slot){hash, number + 1};
    }
}

pb_status pb_state_store_find(pb_state_store *store, const void *state, uint32_t *number) {
    size_t capacity = store->heap.capacity;
    if (store->count == capacity || store->heap.count == capacity) {
        pb_status status = pb_state_store_reserve(store, capacity ? 2 * capacity : FIRST_CAPACITY);
        if (status != PB_OK)
            return status;
    }
    if (store->count * SLOTS_PER_STATE == store->slot_count)
        double_slots(store);
    uint32_t hash = hash_of(store, state);
    pb_state_slot *slot = slot_for(store, state, hash);
    if (!slot->number_after) {
        memcpy(pb_stored_state(store, store->count), state, store->state_size);
        *slot = (pb_state_slot){hash, ++store->count};
    }
    *number = slot->number_after - 1;
    return PB_OK;
}
