/* A binary heap for keys that may fall as well as rise. Its owner provides the room. */
#ifndef PB_BASE_HEAP_H
#define PB_BASE_HEAP_H

#include "base/array.h"

typedef struct pb_heap_entry {
    uint64_t key;
    uint32_t tie; /* the lower goes first among equal keys */
    uint32_t item;
} pb_heap_entry;

typedef struct pb_heap {
    pb_heap_entry *entries;
    size_t count, capacity;
} pb_heap;

/* A key that orders as a number of +0 or more does. */
static inline uint64_t pb_heap_key(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The same, to 20 significant bits. */
static inline uint32_t pb_heap_tie(double value) {
    return (uint32_t)(pb_heap_key(value) >> 32);
}

static inline bool pb_heap_precedes(const pb_heap_entry *a, const pb_heap_entry *b) {
    return (a->key < b->key) | ((a->key == b->key) & (a->tie < b->tie));
}

/* Puts an entry in a vacant place, or above it. */
static inline void pb_heap_raise(pb_heap *heap, size_t place, pb_heap_entry entry) {
    for (; place > 0 && pb_heap_precedes(&entry, &heap->entries[(place - 1) / 2]);
         place = (place - 1) / 2)
        heap->entries[place] = heap->entries[(place - 1) / 2];
    heap->entries[place] = entry;
}

/* `count` must be below `capacity`. */
static inline void pb_heap_push(pb_heap *heap, pb_heap_entry entry) {
    pb_heap_raise(heap, heap->count++, entry);
}

/* For a heap that starts as all zero, and whose owner frees `entries`. False when out of memory. */
static inline bool pb_heap_push_growing(pb_heap *heap, pb_heap_entry entry) {
    if (!PB_RESERVE(heap->entries, heap->capacity, heap->count + 1))
        return false;
    pb_heap_push(heap, entry);
    return true;
}

/* `count` must be above 0. The hole sinks all the way, which needs no unpredictable branch. */
static inline pb_heap_entry pb_heap_pop(pb_heap *heap) {
    pb_heap_entry *entries = heap->entries, first = entries[0];
    size_t count = --heap->count, hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child +=
            (size_t)(child + 1 < count) & pb_heap_precedes(&entries[child + 1], &entries[child]);
        entries[hole] = entries[child];
        hole = child;
    }
    pb_heap_raise(heap, hole, entries[count]);
    return first;
}

#endif
