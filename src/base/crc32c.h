/* CRC-32C (Castagnoli). The runtime may use libc alone, so it carries its own. */
#ifndef PB_BASE_CRC32C_H
#define PB_BASE_CRC32C_H

#include <stddef.h>
#include <stdint.h>

/* Extends `crc`, which starts at 0, over more bytes. */
uint32_t pb_crc32c(uint32_t crc, const void *bytes, size_t size);

/* The same without the CPU's help. */
uint32_t pb_crc32c_portable(uint32_t crc, const void *bytes, size_t size);

/* The CRC of two pieces end to end, from each piece's own. */
uint32_t pb_crc32c_join(uint32_t first, uint32_t second, uint64_t second_size);

#endif
