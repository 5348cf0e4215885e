/* Grows an array that lives in the heap. Each macro takes the array's typed pointer, which may be
 * NULL, and moves it. When memory runs out, it gives false and leaves the array as it was. */
#ifndef PB_BASE_ARRAY_H
#define PB_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

/* Makes it exactly `count` items long. */
#define PB_RESIZE(items, count) pb_array_resize(&(items), count, sizeof *(items))

/* Makes room for `needed` items, and some to spare. `capacity` is a size_t. */
#define PB_RESERVE(items, capacity, needed)                                                        \
    pb_array_reserve(&(items), &(capacity), needed, sizeof *(items))

/* The same, with none to spare. */
#define PB_RESERVE_EXACT(items, capacity, needed)                                                  \
    pb_array_reserve_exact(&(items), &(capacity), needed, sizeof *(items))

/* In these, `pointer` is the address of the array's pointer, whatever its type. */
static inline bool pb_array_resize(void *pointer, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size)
        return false;
    void *items;
    memcpy(&items, pointer, sizeof items);
    items = realloc(items, count ? count * item_size : 1);
    if (items)
        memcpy(pointer, &items, sizeof items);
    return items != NULL;
}

static inline bool pb_array_reserve_exact(void *pointer, size_t *capacity, size_t needed,
                                          size_t item_size) {
    if (needed <= *capacity)
        return true;
    if (!pb_array_resize(pointer, needed, item_size))
        return false;
    *capacity = needed;
    return true;
}

static inline bool pb_array_reserve(void *pointer, size_t *capacity, size_t needed,
                                    size_t item_size) {
    if (PB_LIKELY(needed <= *capacity))
        return true;
    /* Spare room counts against a memory limit, and a large block moves without being copied. */
    size_t spare = needed < ((size_t)8 << 20) / item_size ? needed + 16 : needed / 8;
    return needed <= SIZE_MAX / 2 &&
           pb_array_reserve_exact(pointer, capacity, needed + spare, item_size);
}

#endif
