/* The states that one search has met, each with its record, and the heap of those still open. */
#ifndef PB_SEARCH_STATES_STORE_H
#define PB_SEARCH_STATES_STORE_H

#include <pathbake/status.h>

#include "base/hash_table.h"
#include "base/heap.h"

#define PB_NO_STATE UINT32_MAX

typedef struct pb_state_record {
    double so_far, estimate;
    double last_cost; /* of the move from the parent */
    uint32_t parent, action;
    bool is_open;
} pb_state_record;

/* Set `state_size` and `max_bytes`, and zero the rest, for an empty store. */
typedef struct pb_state_store {
    size_t state_size;
    size_t max_bytes; /* also while it grows; lower it only after pb_state_store_free */
    /* One block, with room for `heap.capacity` states and as many entries. */
    char *states;
    pb_state_record *records;
    pb_hash_table table; /* its slots in use follow `count`, so a small search clears little */
    pb_heap heap;
    uint32_t count;
} pb_state_store;

/* Leaves the store empty and usable. */
void pb_state_store_free(pb_state_store *store);
size_t pb_state_store_bytes(const pb_state_store *store);

void pb_state_store_clear(pb_state_store *store);

/* Grows to room for `capacity` states, a power of two; the arrays may move. Returns PB_ERR_LIMIT or
 * PB_ERR_MEMORY, and then leaves it as it was. */
pb_status pb_state_store_reserve(pb_state_store *store, size_t capacity);

/* Gives the state's number, and makes room for one more entry in the heap. A new state takes the
 * next number, and its record is left to fill. Fails as pb_state_store_reserve does. */
pb_status pb_state_store_find(pb_state_store *store, const void *state, uint32_t *number);

static inline void *pb_stored_state(const pb_state_store *store, uint32_t number) {
    return store->states + number * store->state_size;
}

#endif
