/* Arrays from a caller's allocator. NULL, or one that is all zero, stands for the C library's. */
#ifndef PB_BASE_ALLOCATOR_H
#define PB_BASE_ALLOCATOR_H

#include <pathbake/allocator.h>

#include "base/array.h"

static inline bool pb_is_own_allocator(const pb_allocator *from) {
    return from && from->allocate;
}

/* Zeroed, and NULL only on failure, even for a count of 0. */
static inline void *pb_allocate(const pb_allocator *from, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    size_t bytes = count ? count * item_size : 1;
    if (!pb_is_own_allocator(from))
        return calloc(bytes, 1);
    void *block = from->allocate(from->context, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

/* Takes NULL too. */
static inline void pb_deallocate(const pb_allocator *from, void *block) {
    if (!pb_is_own_allocator(from))
        free(block);
    else if (block)
        from->release(from->context, block);
}

#define PB_ALLOCATE(from, type, count) ((type *)pb_allocate(from, count, sizeof(type)))

/* As PB_RESIZE for an array that grows from `old_count` items, and as PB_RESERVE. */
#define PB_GROW_IN(from, items, old_count, count)                                                  \
    pb_array_grow_in(from, &(items), old_count, count, sizeof *(items))
#define PB_RESERVE_IN(from, items, capacity, needed)                                               \
    ((needed) <= (capacity) ||                                                                     \
     pb_array_reserve_in(from, &(items), &(capacity), needed, sizeof *(items)))

static inline bool pb_array_grow_in(const pb_allocator *from, void *pointer, size_t old_count,
                                    size_t count, size_t item_size) {
    if (!pb_is_own_allocator(from))
        return pb_array_resize(pointer, count, item_size);
    void *old, *items = pb_allocate(from, count, item_size);
    if (!items)
        return false;
    memcpy(&old, pointer, sizeof old);
    if (old)
        memcpy(items, old, old_count * item_size);
    pb_deallocate(from, old);
    memcpy(pointer, &items, sizeof items);
    return true;
}

static inline bool pb_array_reserve_in(const pb_allocator *from, void *pointer, size_t *capacity,
                                       size_t needed, size_t item_size) {
    if (needed > SIZE_MAX / 4 || !pb_array_grow_in(from, pointer, *capacity, 2 * needed, item_size))
        return false;
    *capacity = 2 * needed;
    return true;
}

#endif
