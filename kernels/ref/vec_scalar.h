/* The scalar reference for the vector primitives: one lane to a vector, in plain C. */
#ifndef PB_KERNELS_REF_VEC_SCALAR_H
#define PB_KERNELS_REF_VEC_SCALAR_H

#include "kernels/vec.h"

#define PB_KERNEL(name) name##_scalar
#define PB_VEC_BYTES(wide) ((wide) ? 8U : 4U)

/* Sixty-four lanes don't fit in registers, so unrolling would only swell the code. */
#undef PB_EACH_VECTOR
#define PB_EACH_VECTOR(index, count) for (unsigned(index) = 0; (index) < (count); (index)++)

typedef uint64_t pb_vec;

PB_INLINE pb_vec pb_vload(const void *from, bool wide) {
    return wide ? *(const uint64_t *)from : *(const uint32_t *)from;
}

PB_INLINE void pb_vstore(void *to, pb_vec v, bool wide) {
    if (wide)
        *(uint64_t *)to = v;
    else
        *(uint32_t *)to = (uint32_t)v;
}

PB_INLINE pb_vec pb_vsplat(uint64_t value, bool wide) {
    return wide ? value : (uint32_t)value;
}

PB_INLINE pb_vec pb_vadd(pb_vec a, pb_vec b, bool wide) {
    return pb_vsplat(a + b, wide);
}

PB_INLINE pb_vec pb_vmin(pb_vec a, pb_vec b, bool wide) {
    return pb_vsplat(a < b ? a : b, wide);
}

PB_INLINE pb_vec pb_vdiffer(pb_vec seen, pb_vec a, pb_vec b) {
    return seen | (a ^ b);
}

PB_INLINE bool pb_vany(pb_vec v) {
    return v != 0;
}

PB_INLINE pb_vec pb_vmark(pb_vec marks, pb_vec a, pb_vec b, pb_vec bits, bool wide) {
    return marks | (bits & pb_vsplat(-(uint64_t)(a == b), wide));
}

PB_INLINE void pb_vstore_bytes(uint8_t *to, const pb_vec *v, bool wide) {
    (void)wide;
    for (unsigned lane = 0; lane < 16; lane++)
        to[lane] = (uint8_t)v[lane];
}

#endif
