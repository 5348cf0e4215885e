/* A priority queue of sites for keys that may fall a little or rise by a lot. A window of buckets
 * serves the keys near the least one in constant time, and the rest wait in a heap until the window
 * moves to them. Before the window come ranks, for sites that go
 * ahead of every key. Ranks are first in, first out, and the window's buckets last in, first out.
 */
#ifndef PB_BASE_WINDOW_QUEUE_H
#define PB_BASE_WINDOW_QUEUE_H

#include <pathbake/query.h>

#include "base/heap.h"
#include "kernels/vec.h"

enum {
    PB_WINDOW_BUCKETS = 64 * 64 * 64,
    PB_WINDOW_RANKS = 1 << 14,
    PB_WINDOW_KEYS = PB_WINDOW_BUCKETS - PB_WINDOW_RANKS,
};

/* A bucket is a ring of entries, and names the one before its first. */
typedef struct pb_window_entry {
    pb_site site;
    uint32_t next;
} pb_window_entry;

typedef struct pb_window_buckets {
    /* A bit for each bucket in use, and above those for each word that may not be 0. */
    uint64_t top, middle[64], bottom[64 * 64];
    uint32_t last[PB_WINDOW_BUCKETS];
} pb_window_buckets;

typedef struct pb_window_queue {
    pb_window_buckets *buckets;
    pb_window_entry *entries;
    uint32_t spare; /* the first of the unused entries; 0 if there is none */
    uint32_t capacity;
    uint32_t word;  /* no bottom word before it is in use */
    uint64_t floor; /* the window's first key */
    pb_heap beyond; /* keys past the window */
    bool out_of_memory;
} pb_window_queue;

/* Returns PB_ERR_MEMORY. Free the queue also then. */
pb_status pb_window_queue_init(pb_window_queue *queue);
void pb_window_queue_free(pb_window_queue *queue);
size_t pb_window_queue_bytes(const pb_window_queue *queue);

/* Grows the queue to the capacity of another, as far as there is memory. */
void pb_window_queue_match(pb_window_queue *queue, const pb_window_queue *model);

/* Takes time in proportion to what the queue holds. */
void pb_window_queue_clear(pb_window_queue *queue);

/* The slow parts of the calls below. */
bool pb_window_queue_grow(pb_window_queue *queue);
void pb_window_queue_push_outside(pb_window_queue *queue, uint64_t key, pb_site site);
bool pb_window_queue_advance(pb_window_queue *queue);

PB_INLINE void pb_window_queue_file(pb_window_queue *queue, uint32_t bucket, pb_site site,
                                    bool at_end) {
    if (!queue->spare && !pb_window_queue_grow(queue))
        return;
    pb_window_buckets *buckets = queue->buckets;
    pb_window_entry *entries = queue->entries;
    uint32_t entry = queue->spare, word = bucket / 64;
    uint64_t bits = buckets->bottom[word];
    /* Whether a bucket is in use is hard to predict, so this has no branch. */
    uint32_t in_use = -(uint32_t)(bits >> bucket % 64 & 1);
    uint32_t last = (buckets->last[bucket] & in_use) | (entry & ~in_use);
    queue->spare = entries[entry].next;
    entries[entry] = (pb_window_entry){site, entry};
    entries[entry].next = entries[last].next;
    entries[last].next = entry;
    buckets->last[bucket] = at_end ? entry : last;
    buckets->bottom[word] = bits | UINT64_C(1) << bucket % 64;
    if (!bits) {
        buckets->middle[word / 64] |= UINT64_C(1) << word % 64;
        buckets->top |= UINT64_C(1) << word / 64;
    }
    queue->word = word < queue->word ? word : queue->word;
}

/* These two set `out_of_memory` rather than fail. A rank is below PB_WINDOW_RANKS. */
PB_INLINE void pb_window_queue_push_ranked(pb_window_queue *queue, uint32_t rank, pb_site site) {
    pb_window_queue_file(queue, rank, site, true);
}

PB_INLINE void pb_window_queue_push(pb_window_queue *queue, uint64_t key, pb_site site) {
    if (key - queue->floor < PB_WINDOW_KEYS)
        pb_window_queue_file(queue, (uint32_t)(key - queue->floor) + PB_WINDOW_RANKS, site, false);
    else
        pb_window_queue_push_outside(queue, key, site);
}

/* Takes the first entry of a bucket that is in use. */
PB_INLINE pb_site pb_window_queue_take(pb_window_queue *queue, uint32_t bucket) {
    pb_window_entry *entries = queue->entries;
    uint32_t last = queue->buckets->last[bucket], entry = entries[last].next;
    queue->buckets->bottom[bucket / 64] ^= (uint64_t)(entry == last) << bucket % 64;
    entries[last].next = entries[entry].next;
    entries[entry].next = queue->spare;
    queue->spare = entry;
    return entries[entry].site;
}

/* Returns false if the queue is empty. A rank's *key means nothing. */
PB_INLINE bool pb_window_queue_pop(pb_window_queue *queue, uint64_t *key, pb_site *site) {
    if (!queue->buckets->bottom[queue->word] && !pb_window_queue_advance(queue))
        return false;
    uint32_t first = (uint32_t)__builtin_ctzll(queue->buckets->bottom[queue->word]);
    *key = queue->floor + 64 * queue->word + first - PB_WINDOW_RANKS;
    *site = pb_window_queue_take(queue, 64 * queue->word + first);
    return true;
}

#endif
