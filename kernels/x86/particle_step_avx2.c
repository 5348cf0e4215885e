/* The particle kernel for AVX2. */
#include "kernels/x86/vec_avx2.h"

#define PB_LOOK_UP(table, indices)                                                                 \
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(table))),       \
                        indices)
#define PB_WIDEN(headings) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(headings)))
#define PB_OFFSETS(offsets, headings)                                                              \
    _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)(offsets)), PB_WIDEN(headings))
#include "kernels/particle_step_template.h"
