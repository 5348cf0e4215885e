/* A growable array with its count. */
#ifndef PB_BASE_LIST_H
#define PB_BASE_LIST_H

#include "base/array.h"

/* Starts as all zero. Its owner frees `items`, and always passes the same item size. */
typedef struct pb_list {
    void *items;
    size_t count, capacity;
} pb_list;

/* Adds `count` unset items and returns the first, or NULL when out of memory. */
static inline void *pb_list_extend(pb_list *list, size_t count, size_t item_size) {
    /* Even for no items there must be an address to return. */
    if (count > SIZE_MAX / 4 || !pb_array_reserve(&list->items, &list->capacity,
                                                  list->count + count + !list->items, item_size))
        return NULL;
    list->count += count;
    return (char *)list->items + (list->count - count) * item_size;
}

#endif
