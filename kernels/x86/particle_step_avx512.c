/* The particle kernel for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#define PB_LOOK_UP(table, indices)                                                                 \
    _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(table))), indices)
#define PB_WIDEN(headings) _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(headings)))
#define PB_OFFSETS(offsets, headings)                                                              \
    _mm512_permutexvar_epi32(PB_WIDEN(headings),                                                   \
                             _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)(offsets))))
#include "kernels/particle_step_template.h"
