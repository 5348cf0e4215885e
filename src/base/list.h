/* An array that grows with what a file really holds, whatever size its header claims. */
#ifndef PB_BASE_LIST_H
#define PB_BASE_LIST_H

#include <stdint.h>
#include <stdlib.h>

/* Starts as all zero. Its owner frees `items`, and always passes the same item size. */
typedef struct pb_list {
    void *items;
    size_t count, capacity;
} pb_list;

/* Adds `count` unset items and returns the first, or NULL when out of memory. */
static inline void *pb_list_extend(pb_list *list, size_t count, size_t item_size) {
    if (!list->items || count > list->capacity - list->count) {
        size_t most = SIZE_MAX / 4 / item_size;
        if (list->count > most || count > most)
            return NULL;
        size_t capacity = 2 * (list->count + count) + 16;
        void *items = realloc(list->items, capacity * item_size);
        if (!items)
            return NULL;
        list->items = items;
        list->capacity = capacity;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * item_size;
}

#endif
