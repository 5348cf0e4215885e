/* The min-plus kernels, written once over the vector primitives. */
#include "kernels/min_plus.h"

enum { MAX_VECTORS = 8, TERMS_AT_ONCE = 16 };

/* Keeps a strip of `out` in registers while every term passes over it. */
PB_INLINE void lower_strip(char *out, size_t at, unsigned vectors, const pb_min_plus_term *terms,
                           size_t count, bool wide) {
    const size_t step = PB_VEC_BYTES(wide);
    pb_vec least[MAX_VECTORS];
    PB_EACH_VECTOR (v, vectors) {
        least[v] = pb_vload(out + at + v * step, wide);
    }
    for (size_t i = 0; i < count; i++) {
        const char *row = (const char *)terms[i].row + at;
        pb_vec weight = pb_vsplat(terms[i].weight, wide);
        PB_EACH_VECTOR (v, vectors) {
            pb_vec sum = pb_vadd(pb_vload(row + v * step, wide), weight, wide);
            least[v] = pb_vmin(least[v], sum, wide);
        }
    }
    PB_EACH_VECTOR (v, vectors) {
        pb_vstore(out + at + v * step, least[v], wide);
    }
}

PB_INLINE void lower_row(char *out, size_t bytes, const pb_min_plus_term *terms, size_t count,
                         bool wide) {
    const size_t step = PB_VEC_BYTES(wide);
    size_t at = 0;
    for (; bytes - at >= MAX_VECTORS * step; at += MAX_VECTORS * step)
        lower_strip(out, at, MAX_VECTORS, terms, count, wide);
    if (bytes - at >= 4 * step) {
        lower_strip(out, at, 4, terms, count, wide);
        at += 4 * step;
    }
    if (bytes - at >= 2 * step) {
        lower_strip(out, at, 2, terms, count, wide);
        at += 2 * step;
    }
    if (at < bytes)
        lower_strip(out, at, 1, terms, count, wide);
}

/* A few rows at a time, so that the prefetcher can follow them all. */
PB_INLINE void min_plus(char *out, size_t bytes, const pb_min_plus_term *terms, size_t count,
                        bool wide) {
    for (size_t done = 0; done < count; done += TERMS_AT_ONCE) {
        size_t left = count - done;
        lower_row(out, bytes, terms + done, left < TERMS_AT_ONCE ? left : TERMS_AT_ONCE, wide);
    }
}

static void min_plus_32(void *out, size_t bytes, const pb_min_plus_term *terms, size_t count) {
    min_plus(out, bytes, terms, count, false);
}

static void min_plus_64(void *out, size_t bytes, const pb_min_plus_term *terms, size_t count) {
    min_plus(out, bytes, terms, count, true);
}

/* Plain and signed, which compilers vectorise well. */
static void widen(uint64_t *restrict out, const uint32_t *restrict lanes, size_t count,
                  uint64_t base) {
    for (size_t i = 0; i < count; i++) {
        int64_t lane = lanes[i], old = (int64_t)out[i];
        int64_t sum = lane == PB_MIN_PLUS_FAR ? old : (int64_t)base + lane;
        out[i] = (uint64_t)(sum < old ? sum : old);
    }
}

const pb_min_plus_kernels PB_KERNEL(pb_min_plus) = {{min_plus_32, min_plus_64}, widen};
