/* Vector primitives for AVX2. */
#ifndef PB_KERNELS_X86_VEC_AVX2_H
#define PB_KERNELS_X86_VEC_AVX2_H

#include <immintrin.h>

#include "kernels/vec.h"

#define PB_KERNEL(name) name##_avx2
#define PB_VEC_BYTES(wide) 32U

typedef __m256i pb_vec;

PB_INLINE pb_vec pb_vload(const void *from, bool wide) {
    (void)wide;
    return _mm256_load_si256(from);
}

PB_INLINE void pb_vstore(void *to, pb_vec v, bool wide) {
    (void)wide;
    _mm256_store_si256(to, v);
}

PB_INLINE pb_vec pb_vsplat(uint64_t value, bool wide) {
    return wide ? _mm256_set1_epi64x((long long)value) : _mm256_set1_epi32((int)value);
}

PB_INLINE pb_vec pb_vadd(pb_vec a, pb_vec b, bool wide) {
    return wide ? _mm256_add_epi64(a, b) : _mm256_add_epi32(a, b);
}

/* Wide costs stay below 2^63, so the signed comparison serves. */
PB_INLINE pb_vec pb_vmin(pb_vec a, pb_vec b, bool wide) {
    return wide ? _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b)) : _mm256_min_epu32(a, b);
}

PB_INLINE pb_vec pb_vdiffer(pb_vec seen, pb_vec a, pb_vec b) {
    return _mm256_or_si256(seen, _mm256_xor_si256(a, b));
}

PB_INLINE bool pb_vany(pb_vec v) {
    return !_mm256_testz_si256(v, v);
}

PB_INLINE pb_vec pb_vmark(pb_vec marks, pb_vec a, pb_vec b, pb_vec bits, bool wide) {
    pb_vec equal = wide ? _mm256_cmpeq_epi64(a, b) : _mm256_cmpeq_epi32(a, b);
    return _mm256_or_si256(marks, _mm256_and_si256(equal, bits));
}

/* Halves the width of two vectors' small values. Packing works within 128-bit halves, so the
 * quarters need putting back in order. */
PB_INLINE pb_vec pb_pack_in_order(pb_vec a, pb_vec b) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(a, b), 0xd8);
}

PB_INLINE void pb_vstore_bytes(uint8_t *to, const pb_vec *v, bool wide) {
    pb_vec words =
        wide ? pb_pack_in_order(pb_pack_in_order(v[0], v[1]), pb_pack_in_order(v[2], v[3]))
             : pb_pack_in_order(v[0], v[1]);
    __m128i bytes =
        _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    _mm_store_si128((__m128i *)to, bytes);
}

#endif
