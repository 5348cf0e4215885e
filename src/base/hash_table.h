/* An open-addressed table that finds an item's number from its hash. The owner keeps the items, in
 * an array of its own, and compares them:
 *
 *     if (!pb_hash_table_reserve(&table, count + 1))
 *         return out_of_memory;
 *     pb_lookup lookup = pb_hash_table_find(&table, hash);
 *     while (pb_lookup_next(&lookup))
 *         if (same(items[lookup.item], wanted))
 *             return lookup.item;
 *     pb_lookup_add(&lookup, count);
 */
#ifndef PB_BASE_HASH_TABLE_H
#define PB_BASE_HASH_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/random.h"

typedef struct pb_hash_slot {
    uint32_t hash;
    uint32_t item_after; /* the item's number plus 1; 0 if vacant */
} pb_hash_slot;

/* Starts as all zero, and its owner frees `slots`. Or the owner provides zeroed slots, as many as
 * pb_hash_slots_for says, and never reserves. */
typedef struct pb_hash_table {
    pb_hash_slot *slots;
    size_t slot_count; /* a power of two */
} pb_hash_table;

typedef struct pb_lookup {
    pb_hash_table table;
    size_t slot; /* before masking */
    uint32_t hash, item;
} pb_lookup;

/* Hashes a key of one or more integers: start with a `hash` of 0. */
static inline uint64_t pb_hash_integer(uint64_t hash, uint64_t key) {
    hash += key;
    return pb_random_next(&hash);
}

/* The same for a number, with -0 as 0. */
static inline uint64_t pb_hash_double(uint64_t hash, double key) {
    uint64_t bits;
    key += 0.0;
    memcpy(&bits, &key, sizeof bits);
    return pb_hash_integer(hash, bits);
}

size_t pb_hash_slots_for(size_t items);
bool pb_hash_table_grow(pb_hash_table *table, size_t items);

/* Makes room for so many items in all. False when out of memory. */
static inline bool pb_hash_table_reserve(pb_hash_table *table, size_t items) {
    return items < table->slot_count / 2 || pb_hash_table_grow(table, items);
}

static inline size_t pb_hash_table_bytes(const pb_hash_table *table) {
    return table->slot_count * sizeof *table->slots;
}

/* The table must have slots. The low 32 bits of the hash count. */
static inline pb_lookup pb_hash_table_find(const pb_hash_table *table, uint64_t hash) {
    return (pb_lookup){*table, (size_t)(uint32_t)hash - 1, (uint32_t)hash, 0};
}

static inline pb_hash_slot *pb_lookup_slot(const pb_lookup *lookup) {
    return &lookup->table.slots[lookup->slot & (lookup->table.slot_count - 1)];
}

/* Sets `item` to the next that has the hash. False if there is no more. */
static inline bool pb_lookup_next(pb_lookup *lookup) {
    pb_hash_slot slot;
    do {
        lookup->slot++;
        slot = *pb_lookup_slot(lookup);
    } while (slot.item_after && slot.hash != lookup->hash);
    lookup->item = slot.item_after - 1;
    return slot.item_after != 0;
}

/* Enters an item, which is below UINT32_MAX, once pb_lookup_next has returned false. */
static inline void pb_lookup_add(const pb_lookup *lookup, uint32_t item) {
    *pb_lookup_slot(lookup) = (pb_hash_slot){lookup->hash, item + 1};
}

/* Enters an item that is known to be new. */
static inline void pb_hash_table_add(const pb_hash_table *table, uint64_t hash, uint32_t item) {
    pb_lookup lookup = pb_hash_table_find(table, hash);
    while (pb_lookup_next(&lookup))
        continue;
    pb_lookup_add(&lookup, item);
}

#endif
