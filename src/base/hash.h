/* A hash for tables in memory. It differs between builds, so no result may depend on it. */
#ifndef PB_BASE_HASH_H
#define PB_BASE_HASH_H

#include "base/crc32c.h"

#ifndef PB_WITHOUT_XXHASH
#define XXH_INLINE_ALL
#include <xxhash.h>
#endif

static inline uint64_t pb_hash_bytes(const void *bytes, size_t size) {
#ifdef PB_WITHOUT_XXHASH
    /* A CRC is linear, which would crowd the keys of a regular pattern together. */
    uint64_t spread = pb_crc32c(0, bytes, size) * UINT64_C(0x9e3779b97f4a7c15);
    return spread ^ spread >> 32;
#else
    return XXH3_64bits(bytes, size);
#endif
}

#endif
