/* Aligned blocks from the heap. Windows has no aligned_alloc, and frees such blocks its own way. */
#ifndef PB_BASE_ALIGNED_H
#define PB_BASE_ALIGNED_H

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#define pb_aligned_alloc(alignment, bytes) _aligned_malloc(bytes, alignment)
#define pb_aligned_free(block) _aligned_free(block)
#else
#define pb_aligned_alloc(alignment, bytes) aligned_alloc(alignment, bytes)
#define pb_aligned_free(block) free(block)
#endif

#endif
