/* A hash of bytes: XXH3, or another in a build without xxHash. No table may depend on which. */
#ifndef PB_BASE_HASH_H
#define PB_BASE_HASH_H

#ifdef PB_WITHOUT_XXHASH
#include "base/crc32c.h"
#include "base/random.h"
#else
#define XXH_INLINE_ALL
#include <xxhash.h>
#endif

static inline uint64_t pb_hash_more(uint64_t hash, const void *bytes, size_t size) {
#ifdef PB_WITHOUT_XXHASH
    /* A CRC alone is linear, which would crowd the keys of a regular pattern together. */
    hash += (uint64_t)size << 32 | pb_crc32c(0, bytes, size);
    return pb_random_next(&hash);
#else
    return XXH3_64bits_withSeed(bytes, size, hash);
#endif
}

static inline uint64_t pb_hash_bytes(const void *bytes, size_t size) {
    return pb_hash_more(0, bytes, size);
}

#endif
