/* A priority queue of sites for keys that never fall below the last one popped: a radix heap
 * (Ahuja, Mehlhorn, Orlin and Tarjan, 1990) with digits of six bits.
 *
 * An entry waits at the level of the highest digit in which its key differs from `floor`, so each
 * bucket of level 0 holds one key. It needs no tuning to the scale or the spread of the keys. Among
 * equal keys, one pushed since that key was first popped comes out first. */
#ifndef PB_BASE_RADIX_QUEUE_H
#define PB_BASE_RADIX_QUEUE_H

#include <pathbake/allocator.h>
#include <pathbake/query.h>

#include "base/bits.h"

enum { PB_RADIX_BITS = 6, PB_RADIX = 1 << PB_RADIX_BITS, PB_RADIX_LEVELS = 11 };

typedef struct pb_radix_entry {
    uint64_t key;
    pb_site site;
    uint32_t next; /* in its bucket or among the spares; 0 ends a list */
} pb_radix_entry;

typedef struct pb_radix_buckets {
    uint64_t occupied[PB_RADIX_LEVELS]; /* a bit for each bucket */
    uint32_t first[PB_RADIX_LEVELS][PB_RADIX];
    uint64_t least[PB_RADIX_LEVELS][PB_RADIX]; /* key; UINT64_MAX if empty */
    const pb_allocator *allocator;
} pb_radix_buckets;

/* Small, so that a search can work on a copy in registers. */
typedef struct pb_radix_queue {
    uint64_t floor;
    pb_radix_entry *entries;
    pb_radix_buckets *buckets;
    uint32_t spare;
    uint32_t capacity;
} pb_radix_queue;

/* Returns PB_ERR_MEMORY, and then leaves nothing to free. */
pb_status pb_radix_queue_init(pb_radix_queue *queue);
pb_status pb_radix_queue_init_in(pb_radix_queue *queue, const pb_allocator *allocator);
void pb_radix_queue_free(pb_radix_queue *queue);
size_t pb_radix_queue_bytes(const pb_radix_queue *queue);

/* Grows the queue to the capacity of another, as far as there is memory. */
void pb_radix_queue_match(pb_radix_queue *queue, const pb_radix_queue *model);

/* These two pass the queue by value, so that a caller's copy can stay in registers. This one
 * returns it empty, for keys from `floor` up. */
pb_radix_queue pb_radix_queue_emptied(pb_radix_queue queue, uint64_t floor);

/* Returns the queue with more room, or as it was if there is no memory. */
pb_radix_queue pb_radix_queue_grown(pb_radix_queue queue);

static inline void pb_radix_queue_file(pb_radix_queue *queue, uint32_t entry, uint64_t key) {
    pb_radix_buckets *buckets = queue->buckets;
    unsigned level = pb_highest_bit((key ^ queue->floor) | 1) / PB_RADIX_BITS;
    unsigned digit = (key >> level * PB_RADIX_BITS) % PB_RADIX;
    uint64_t least = buckets->least[level][digit];
    buckets->least[level][digit] = key < least ? key : least;
    buckets->occupied[level] |= UINT64_C(1) << digit;
    queue->entries[entry].next = buckets->first[level][digit];
    buckets->first[level][digit] = entry;
}

/* Returns false if there is no memory. */
static inline bool pb_radix_queue_push(pb_radix_queue *queue, uint64_t key, pb_site site) {
    if (!queue->spare) {
        *queue = pb_radix_queue_grown(*queue);
        if (!queue->spare)
            return false;
    }
    uint32_t entry = queue->spare;
    queue->spare = queue->entries[entry].next;
    queue->entries[entry].key = key;
    queue->entries[entry].site = site;
    pb_radix_queue_file(queue, entry, key);
    return true;
}

/* Spreads the lowest bucket over the levels below it. Returns false if there is none. */
static inline bool pb_radix_queue_refill(pb_radix_queue *queue) {
    pb_radix_buckets *buckets = queue->buckets;
    unsigned level = 1;
    while (!buckets->occupied[level])
        if (++level == PB_RADIX_LEVELS)
            return false;
    unsigned digit = pb_lowest_bit(buckets->occupied[level]);
    uint32_t entry = buckets->first[level][digit];
    queue->floor = buckets->least[level][digit];
    buckets->occupied[level] &= buckets->occupied[level] - 1;
    buckets->first[level][digit] = 0;
    buckets->least[level][digit] = UINT64_MAX;
    while (entry) {
        uint32_t next = queue->entries[entry].next;
        pb_radix_queue_file(queue, entry, queue->entries[entry].key);
        entry = next;
    }
    return true;
}

/* Returns false if the queue is empty. */
static inline bool pb_radix_queue_pop(pb_radix_queue *queue, uint64_t *key, pb_site *site) {
    pb_radix_buckets *buckets = queue->buckets;
    if (!buckets->occupied[0] && !pb_radix_queue_refill(queue))
        return false;
    unsigned digit = pb_lowest_bit(buckets->occupied[0]);
    uint32_t entry = buckets->first[0][digit], next = queue->entries[entry].next;
    buckets->first[0][digit] = next;
    buckets->occupied[0] ^= (uint64_t)(next == 0) << digit;
    queue->entries[entry].next = queue->spare;
    queue->spare = entry;
    *key = queue->entries[entry].key;
    *site = queue->entries[entry].site;
    return true;
}

#endif
