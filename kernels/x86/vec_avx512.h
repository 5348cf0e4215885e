/* Vector primitives for AVX-512. */
#ifndef PB_KERNELS_X86_VEC_AVX512_H
#define PB_KERNELS_X86_VEC_AVX512_H

#ifndef PB_EMULATED_AVX512 /* the tests supply the intrinsics where the CPU lacks them */
#include <immintrin.h>
#endif

#include "kernels/vec.h"

#define PB_KERNEL(name) name##_avx512
#define PB_VEC_BYTES(wide) 64U

typedef __m512i pb_vec;

PB_INLINE pb_vec pb_vload(const void *from, bool wide) {
    (void)wide;
    return _mm512_load_si512(from);
}

PB_INLINE void pb_vstore(void *to, pb_vec v, bool wide) {
    (void)wide;
    _mm512_store_si512(to, v);
}

PB_INLINE pb_vec pb_vsplat(uint64_t value, bool wide) {
    return wide ? _mm512_set1_epi64((long long)value) : _mm512_set1_epi32((int)value);
}

PB_INLINE pb_vec pb_vadd(pb_vec a, pb_vec b, bool wide) {
    return wide ? _mm512_add_epi64(a, b) : _mm512_add_epi32(a, b);
}

PB_INLINE pb_vec pb_vmin(pb_vec a, pb_vec b, bool wide) {
    return wide ? _mm512_min_epu64(a, b) : _mm512_min_epu32(a, b);
}

PB_INLINE pb_vec pb_vdiffer(pb_vec seen, pb_vec a, pb_vec b) {
    return _mm512_or_si512(seen, _mm512_xor_si512(a, b));
}

PB_INLINE bool pb_vany(pb_vec v) {
    return _mm512_test_epi32_mask(v, v) != 0;
}

PB_INLINE pb_vec pb_vmark(pb_vec marks, pb_vec a, pb_vec b, pb_vec bits, bool wide) {
    return wide ? _mm512_mask_or_epi64(marks, _mm512_cmpeq_epi64_mask(a, b), marks, bits)
                : _mm512_mask_or_epi32(marks, _mm512_cmpeq_epi32_mask(a, b), marks, bits);
}

PB_INLINE void pb_vstore_bytes(uint8_t *to, const pb_vec *v, bool wide) {
    __m128i bytes = wide
                        ? _mm_unpacklo_epi64(_mm512_cvtepi64_epi8(v[0]), _mm512_cvtepi64_epi8(v[1]))
                        : _mm512_cvtepi32_epi8(v[0]);
    _mm_store_si128((__m128i *)to, bytes);
}

#endif
