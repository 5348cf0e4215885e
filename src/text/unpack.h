/* Decompression to a size that is known beforehand. */
#ifndef PB_TEXT_UNPACK_H
#define PB_TEXT_UNPACK_H

#include <pathbake/status.h>

/* `method` is "zlib", "gzip" or "zstd". The data must give exactly `size` bytes, and is never
 * unpacked further. Both sizes are below 2^32. The message has only the cause. */
pb_status pb_unpack(const char *method, const void *packed, size_t packed_size, void *bytes,
                    size_t size, pb_error *error);

/* The most bytes that one packed byte can stand for. */
enum { PB_DEFLATE_BEST_RATIO = 1032, PB_ZSTD_BEST_RATIO = 32768 };

#endif
