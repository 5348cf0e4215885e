/* The two loops over labels, whose lanes are little-endian weights of 2, 4 or 8 bytes.
 *
 * Each is compiled for one `width`, and with `modern` only inside a PB_MODERN function. */
#ifndef PB_RUNTIME_CUTS_LANES_H
#define PB_RUNTIME_CUTS_LANES_H

#include <stdbool.h>

#include "base/bytes.h"
#include "base/compiler.h"
#include "runtime/cuts/format.h"

PB_SPECIALISED uint64_t pb_get_lane(const uint8_t *lanes, size_t index, unsigned width) {
    return pb_get_sized(lanes + index * width, width);
}

/* Byte by byte, gcc would store a choice between two weights slowly. */
PB_SPECIALISED void pb_put_lane(uint8_t *lanes, size_t index, uint64_t weight, unsigned width) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(lanes + index * width, &weight, width);
#else
    pb_put_sized(lanes + index * width, width, weight);
#endif
}

PB_SPECIALISED void pb_clear_lanes(uint8_t *lanes, size_t count, unsigned width) {
    for (size_t i = 0; i < count; i++)
        pb_put_lane(lanes, i, pb_no_path_lane(width), width);
}

#ifdef PB_MODERN
#include <immintrin.h>

enum { PB_VECTOR_BYTES = 32 };

PB_MODERN static inline __m256i pb_load_lanes(const uint8_t *lanes) {
    return _mm256_loadu_si256((const __m256i *)(const void *)lanes);
}

PB_MODERN static inline __m256i pb_add_lanes(__m256i a, __m256i b, unsigned width) {
    return width == 2   ? _mm256_add_epi16(a, b)
           : width == 4 ? _mm256_add_epi32(a, b)
                        : _mm256_add_epi64(a, b);
}

PB_MODERN static inline __m256i pb_least_lanes(__m256i a, __m256i b, unsigned width) {
    return width == 2   ? _mm256_min_epu16(a, b)
           : width == 4 ? _mm256_min_epu32(a, b)
                        : _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b));
}

PB_MODERN static inline __m256i pb_splat_lane(uint64_t weight, unsigned width) {
    return width == 2   ? _mm256_set1_epi16((short)weight)
           : width == 4 ? _mm256_set1_epi32((int)weight)
                        : _mm256_set1_epi64x((long long)weight);
}

/* A loop of varying length is mispredicted, so it takes several vectors a turn. Those past the end
 * repeat the last one, which does no harm to a minimum. */
PB_MODERN static inline uint64_t pb_least_sum_by_vectors(const uint8_t *a, const uint8_t *b,
                                                         size_t bytes, unsigned width,
                                                         unsigned at_once) {
    const __m256i none = pb_splat_lane(pb_no_path_lane(width), width);
    const __m256i index = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x1716151413121110, 0x1f1e1d1c1b1a1918);
    const size_t first = PB_COIN_TOSS(bytes < PB_VECTOR_BYTES) ? bytes : (size_t)PB_VECTOR_BYTES;
    const size_t last = bytes - first;
    __m256i least = pb_least_lanes(
        none, pb_add_lanes(pb_load_lanes(a + last), pb_load_lanes(b + last), width), width);
    size_t next = 0;
    do {
        for (unsigned i = 0; i < at_once; i++, next += PB_VECTOR_BYTES) {
            const size_t at = i && PB_COIN_TOSS(next > last) ? last : next;
            least = pb_least_lanes(
                least, pb_add_lanes(pb_load_lanes(a + at), pb_load_lanes(b + at), width), width);
        }
    } while (next < last);
    least =
        _mm256_blendv_epi8(none, least, _mm256_cmpgt_epi8(_mm256_set1_epi8((char)first), index));
    least = pb_least_lanes(least, _mm256_permute2x128_si256(least, least, 1), width);
    if (width == 2)
        return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(_mm256_castsi256_si128(least)));
    least = pb_least_lanes(least, _mm256_shuffle_epi32(least, 0x4e), width);
    if (width == 8)
        return (uint64_t)_mm_cvtsi128_si64(_mm256_castsi256_si128(least));
    least = pb_least_lanes(least, _mm256_shuffle_epi32(least, 1), width);
    return (uint32_t)_mm_cvtsi128_si32(_mm256_castsi256_si128(least));
}

PB_MODERN static inline __m256i pb_lowered_vector(const uint8_t *lanes, const uint8_t *label,
                                                  __m256i weights, unsigned width) {
    return pb_least_lanes(pb_load_lanes(lanes), pb_add_lanes(pb_load_lanes(label), weights, width),
                          width);
}

/* The last vector overlaps the one before. It is loaded first, so as not to wait for that store. */
PB_MODERN static inline void pb_lower_by_vectors(uint8_t *lanes, const uint8_t *label,
                                                 uint64_t weight, size_t bytes, unsigned width) {
    const __m256i weights = pb_splat_lane(weight, width);
    const size_t end = bytes - PB_VECTOR_BYTES;
    const __m256i last = pb_lowered_vector(lanes + end, label + end, weights, width);
    for (size_t at = 0; at < end; at += PB_VECTOR_BYTES)
        _mm256_storeu_si256((__m256i *)(void *)(lanes + at),
                            pb_lowered_vector(lanes + at, label + at, weights, width));
    _mm256_storeu_si256((__m256i *)(void *)(lanes + end), last);
}
#endif

/* The least a[i] + b[i], or no path. It may read PB_LABEL_SLACK bytes past each. */
PB_SPECIALISED uint64_t pb_least_sum(const uint8_t *a, const uint8_t *b, size_t count,
                                     unsigned width, bool modern, bool in_batch) {
#ifdef PB_MODERN
    if (modern)
        return pb_least_sum_by_vectors(a, b, count * width, width, in_batch ? 4 : 2);
#endif
    (void)modern;
    (void)in_batch;
    uint64_t least = pb_no_path_lane(width);
    for (size_t i = 0; i < count; i++) {
        uint64_t sum = pb_get_lane(a, i, width) + pb_get_lane(b, i, width);
        least = sum < least ? sum : least;
    }
    return least;
}

/* Lowers each lanes[i] to weight + label[i]. */
PB_SPECIALISED void pb_lower_lanes(uint8_t *lanes, const uint8_t *label, uint64_t weight,
                                   size_t count, unsigned width, bool modern) {
#ifdef PB_MODERN
    if (modern && count * width >= PB_VECTOR_BYTES) {
        pb_lower_by_vectors(lanes, label, weight, count * width, width);
        return;
    }
#endif
    (void)modern;
    for (size_t i = 0; i < count; i++) {
        uint64_t old = pb_get_lane(lanes, i, width), sum = weight + pb_get_lane(label, i, width);
        pb_put_lane(lanes, i, sum < old ? sum : old, width);
    }
}

#endif
