/* Divides one block of memory into arrays. Run the same calls twice: first with no block, to learn
 * its size, and then with it. */
#ifndef PB_BASE_CARVE_H
#define PB_BASE_CARVE_H

#include <stddef.h>
#include <stdint.h>

enum { PB_CARVE_ALIGNMENT = 64 }; /* of each array, from the block's start */

typedef struct pb_carver {
    char *block; /* NULL to measure */
    size_t used; /* SIZE_MAX if no block could be that large */
} pb_carver;

/* The next array, or NULL while measuring. */
static inline void *pb_carve(pb_carver *from, size_t count, size_t item_size) {
    size_t start = from->used, bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > SIZE_MAX / 4 ||
        start > SIZE_MAX / 4)
        from->used = SIZE_MAX;
    else
        from->used += (bytes + PB_CARVE_ALIGNMENT - 1) / PB_CARVE_ALIGNMENT * PB_CARVE_ALIGNMENT;
    return from->block ? from->block + start : NULL;
}

#endif
