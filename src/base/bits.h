/* Where a word's lowest and highest set bits are, on any compiler. The word must not be 0. */
#ifndef PB_BASE_BITS_H
#define PB_BASE_BITS_H

#include <stdint.h>

#if defined(__GNUC__) && !defined(__TINYC__)

static inline unsigned pb_lowest_bit(uint64_t word) {
    return (unsigned)__builtin_ctzll(word);
}

static inline unsigned pb_highest_bit(uint64_t word) {
    return 63U ^ (unsigned)__builtin_clzll(word);
}

#elif defined(_MSC_VER) && defined(_WIN64)
#include <intrin.h>

static inline unsigned pb_lowest_bit(uint64_t word) {
    unsigned long place;
    _BitScanForward64(&place, word);
    return (unsigned)place;
}

static inline unsigned pb_highest_bit(uint64_t word) {
    unsigned long place;
    _BitScanReverse64(&place, word);
    return (unsigned)place;
}

#else

static inline unsigned pb_highest_bit(uint64_t word) {
    unsigned place = 0;
    for (unsigned half = 32; half; half /= 2)
        place += word >> (place + half) ? half : 0;
    return place;
}

static inline unsigned pb_lowest_bit(uint64_t word) {
    return pb_highest_bit(word & (0 - word));
}

#endif
#endif
