/* Writes that go around the cache, for AVX2 and AVX-512. Include the vector primitives first. */
#ifndef PB_KERNELS_X86_STREAM_H
#define PB_KERNELS_X86_STREAM_H

#define PB_STREAMS

/* Copies 64 bytes to an address that is aligned to 64. */
PB_INLINE void pb_stream_line(char *to, const char *from) {
    _mm256_stream_si256((__m256i *)to, _mm256_loadu_si256((const __m256i *)from));
    _mm256_stream_si256((__m256i *)to + 1, _mm256_loadu_si256((const __m256i *)from + 1));
}

static inline void pb_stream_fence(void) {
    _mm_sfence();
}

#endif
