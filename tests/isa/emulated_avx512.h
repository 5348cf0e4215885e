/* Stands in for <immintrin.h>, so that the AVX-512 kernels run on any CPU: SIMDe, and plain C for
 * the intrinsics that Debian's SIMDe lacks. */
#ifndef TESTS_ISA_EMULATED_AVX512_H
#define TESTS_ISA_EMULATED_AVX512_H

#define PB_EMULATED_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <string.h>

static inline simde__m128i emulated_low_bytes(simde__m512i v, size_t lane_bytes) {
    uint8_t from[64], to[16] = {0};
    memcpy(from, &v, sizeof from);
    for (size_t lane = 0; lane < sizeof from / lane_bytes; lane++)
        to[lane] = from[lane * lane_bytes];
    return simde_mm_loadu_si128((const simde__m128i *)to);
}

static inline simde__m512i emulated_widen_bytes(simde__m128i v) {
    uint8_t from[16];
    uint32_t to[16];
    memcpy(from, &v, sizeof from);
    for (size_t lane = 0; lane < 16; lane++)
        to[lane] = from[lane];
    return simde_mm512_loadu_si512(to);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#undef _mm512_cvtepi32_epi8
#define _mm512_cvtepi32_epi8(v) emulated_low_bytes(v, 4)
#undef _mm512_cvtepi64_epi8
#define _mm512_cvtepi64_epi8(v) emulated_low_bytes(v, 8)
#undef _mm512_cvtepu8_epi32
#define _mm512_cvtepu8_epi32(v) emulated_widen_bytes(v)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
