/* A binary heap that holds each site at most once, so that its memory is fixed. */
#ifndef PB_BASE_SITE_HEAP_H
#define PB_BASE_SITE_HEAP_H

#include <pathbake/query.h>

typedef struct pb_site_entry {
    int64_t key;
    pb_site site;
} pb_site_entry;

/* Both arrays have room for every site. A place counts only if its entry names the site back, so
 * setting `count` to 0 empties the heap, and heaps with no site in common may share `places`. */
typedef struct pb_site_heap {
    pb_site_entry *entries;
    uint32_t *places;
    uint32_t count;
    bool newest_first; /* an entry rises above those with the same key */
} pb_site_heap;

static inline bool pb_site_heap_has(const pb_site_heap *heap, pb_site site) {
    return heap->places[site] < heap->count && heap->entries[heap->places[site]].site == site;
}

static inline void pb_site_heap_put(pb_site_heap *heap, uint32_t place, pb_site_entry entry) {
    heap->entries[place] = entry;
    heap->places[entry.site] = place;
}

/* Puts an entry in a vacant place, or above it. */
static inline void pb_site_heap_raise(pb_site_heap *heap, uint32_t place, pb_site_entry entry) {
    int64_t key = entry.key - heap->newest_first;
    for (; place > 0 && key < heap->entries[(place - 1) / 2].key; place = (place - 1) / 2)
        pb_site_heap_put(heap, place, heap->entries[(place - 1) / 2]);
    pb_site_heap_put(heap, place, entry);
}

/* Adds a site, or gives it a key no higher than it had. */
static inline void pb_site_heap_offer(pb_site_heap *heap, pb_site site, int64_t key) {
    uint32_t place = pb_site_heap_has(heap, site) ? heap->places[site] : heap->count++;
    pb_site_heap_raise(heap, place, (pb_site_entry){key, site});
}

/* Adds a site, or lowers its key if that is higher. */
static inline void pb_site_heap_lower(pb_site_heap *heap, pb_site site, int64_t key) {
    if (!pb_site_heap_has(heap, site) || key < heap->entries[heap->places[site]].key)
        pb_site_heap_offer(heap, site, key);
}

/* Takes out the entry at a place; the lowest is at 0. */
static inline pb_site_entry pb_site_heap_take(pb_site_heap *heap, uint32_t hole) {
    pb_site_entry *entries = heap->entries, taken = entries[hole];
    uint32_t count = --heap->count;
    if (hole == count)
        return taken;
    for (uint32_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += (uint32_t)(child + 1 < count) & (entries[child + 1].key < entries[child].key);
        pb_site_heap_put(heap, hole, entries[child]);
        hole = child;
    }
    pb_site_heap_raise(heap, hole, entries[count]);
    return taken;
}

#endif
