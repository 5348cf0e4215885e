/* The open list of an influence-guided search, whose keys fall at each attractor and soar at each
 * repulsor. A window of buckets serves the keys near the least one in constant time, and the rest
 * wait in a heap until the window moves to them. Before the window come ranks, for sites that go
 * ahead of every key. Ranks are first in, first out, and the window's buckets last in, first out.
 */
#ifndef PB_INFLUENCE_TREK_OPEN_LIST_H
#define PB_INFLUENCE_TREK_OPEN_LIST_H

#include <pathbake/query.h>

#include "base/heap.h"
#include "kernels/vec.h"

enum {
    PB_OPEN_BUCKETS = 64 * 64 * 64,
    PB_OPEN_RANKS = 1 << 14,
    PB_OPEN_WINDOW = PB_OPEN_BUCKETS - PB_OPEN_RANKS,
};

/* A bucket is a ring of entries, and names the one before its first. */
typedef struct pb_open_entry {
    pb_site site;
    uint32_t next;
} pb_open_entry;

typedef struct pb_open_buckets {
    /* A bit for each bucket in use, and above those for each word that may not be 0. */
    uint64_t top, middle[64], bottom[64 * 64];
    uint32_t last[PB_OPEN_BUCKETS];
} pb_open_buckets;

typedef struct pb_open_list {
    pb_open_buckets *buckets;
    pb_open_entry *entries;
    uint32_t spare; /* the first of the unused entries; 0 if there is none */
    uint32_t capacity;
    uint32_t word;  /* no bottom word before it is in use */
    uint64_t floor; /* the window's first key */
    pb_heap beyond; /* keys past the window */
    bool out_of_memory;
} pb_open_list;

/* Returns PB_ERR_MEMORY. Free the list also then. */
pb_status pb_open_list_init(pb_open_list *list);
void pb_open_list_free(pb_open_list *list);
size_t pb_open_list_bytes(const pb_open_list *list);

/* Grows the list to the capacity of another, as far as there is memory. */
void pb_open_list_match(pb_open_list *list, const pb_open_list *model);

/* Takes time in proportion to what the list holds. */
void pb_open_list_clear(pb_open_list *list);

/* The slow parts of the calls below. */
bool pb_open_list_grow(pb_open_list *list);
void pb_open_list_push_outside(pb_open_list *list, uint64_t key, pb_site site);
bool pb_open_list_advance(pb_open_list *list);

PB_INLINE void pb_open_list_file(pb_open_list *list, uint32_t bucket, pb_site site, bool at_end) {
    if (!list->spare && !pb_open_list_grow(list))
        return;
    pb_open_buckets *buckets = list->buckets;
    pb_open_entry *entries = list->entries;
    uint32_t entry = list->spare, word = bucket / 64;
    uint64_t bits = buckets->bottom[word];
    /* Whether a bucket is in use is hard to predict, so this has no branch. */
    uint32_t in_use = -(uint32_t)(bits >> bucket % 64 & 1);
    uint32_t last = (buckets->last[bucket] & in_use) | (entry & ~in_use);
    list->spare = entries[entry].next;
    entries[entry] = (pb_open_entry){site, entry};
    entries[entry].next = entries[last].next;
    entries[last].next = entry;
    buckets->last[bucket] = at_end ? entry : last;
    buckets->bottom[word] = bits | UINT64_C(1) << bucket % 64;
    if (!bits) {
        buckets->middle[word / 64] |= UINT64_C(1) << word % 64;
        buckets->top |= UINT64_C(1) << word / 64;
    }
    list->word = word < list->word ? word : list->word;
}

/* These two set `out_of_memory` rather than fail. A rank is below PB_OPEN_RANKS. */
PB_INLINE void pb_open_list_push_ranked(pb_open_list *list, uint32_t rank, pb_site site) {
    pb_open_list_file(list, rank, site, true);
}

PB_INLINE void pb_open_list_push(pb_open_list *list, uint64_t key, pb_site site) {
    if (key - list->floor < PB_OPEN_WINDOW)
        pb_open_list_file(list, (uint32_t)(key - list->floor) + PB_OPEN_RANKS, site, false);
    else
        pb_open_list_push_outside(list, key, site);
}

/* Takes the first entry of a bucket that is in use. */
PB_INLINE pb_site pb_open_list_take(pb_open_list *list, uint32_t bucket) {
    pb_open_entry *entries = list->entries;
    uint32_t last = list->buckets->last[bucket], entry = entries[last].next;
    list->buckets->bottom[bucket / 64] ^= (uint64_t)(entry == last) << bucket % 64;
    entries[last].next = entries[entry].next;
    entries[entry].next = list->spare;
    list->spare = entry;
    return entries[entry].site;
}

/* Returns false if the list is empty. A rank's *key means nothing. */
PB_INLINE bool pb_open_list_pop(pb_open_list *list, uint64_t *key, pb_site *site) {
    if (!list->buckets->bottom[list->word] && !pb_open_list_advance(list))
        return false;
    uint32_t first = (uint32_t)__builtin_ctzll(list->buckets->bottom[list->word]);
    *key = list->floor + 64 * list->word + first - PB_OPEN_RANKS;
    *site = pb_open_list_take(list, 64 * list->word + first);
    return true;
}

#endif
