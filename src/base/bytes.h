/* Little-endian numbers at any alignment, which compilers turn into one load or store; and bits. */
#ifndef PB_BASE_BYTES_H
#define PB_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint32_t pb_get32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t pb_get64(const uint8_t *at) {
    return pb_get32(at) | (uint64_t)pb_get32(at + 4) << 32;
}

static inline double pb_get_double(const uint8_t *at) {
    uint64_t bits = pb_get64(at);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void pb_put32(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
    at[2] = (uint8_t)(value >> 16);
    at[3] = (uint8_t)(value >> 24);
}

static inline void pb_put64(uint8_t *at, uint64_t value) {
    pb_put32(at, (uint32_t)value);
    pb_put32(at + 4, (uint32_t)(value >> 32));
}

static inline void pb_put_double(uint8_t *at, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    pb_put64(at, bits);
}

/* A number of 1, 2, 4 or 8 bytes. */
static inline uint64_t pb_get_sized(const uint8_t *at, unsigned width) {
    return width == 4   ? pb_get32(at)
           : width == 8 ? pb_get64(at)
           : width == 2 ? (uint32_t)(at[0] | at[1] << 8)
                        : at[0];
}

static inline void pb_put_sized(uint8_t *at, unsigned width, uint64_t value) {
    if (width == 4)
        pb_put32(at, (uint32_t)value);
    else if (width == 8)
        pb_put64(at, value);
    else
        for (unsigned byte = 0; byte < width; byte++)
            at[byte] = (uint8_t)(value >> 8 * byte);
}

/* For baseline x86-64, gcc makes its builtin a call. It knows this form, and clang does not. */
static inline uint32_t pb_count_bits(uint32_t bits) {
#ifdef __clang__
    return (uint32_t)__builtin_popcount(bits);
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#endif
}

#endif
