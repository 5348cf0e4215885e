/* Bytes that several owners share, each of which calls pb_release. */
#ifndef PB_BASE_SHARED_BYTES_H
#define PB_BASE_SHARED_BYTES_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/shared.h"

typedef struct pb_shared_bytes {
    pb_shared shared;
    size_t size;
    uint8_t bytes[];
} pb_shared_bytes;

/* A copy of `bytes`, or zeros if that is NULL. NULL when out of memory. */
static inline pb_shared_bytes *pb_share_bytes(const void *bytes, size_t size) {
    pb_shared_bytes *made = calloc(1, sizeof *made + size);
    if (!made)
        return NULL;
    pb_shared_init(&made->shared, free);
    made->size = size;
    if (bytes)
        memcpy(made->bytes, bytes, size);
    return made;
}

#endif
