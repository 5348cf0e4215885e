/* Vector primitives for NEON, on AArch64. */
#ifndef PB_KERNELS_ARM_VEC_NEON_H
#define PB_KERNELS_ARM_VEC_NEON_H

#include <arm_neon.h>

#include "kernels/vec.h"

#define PB_KERNEL(name) name##_neon
#define PB_VEC_BYTES(wide) 16U

typedef uint32x4_t pb_vec;

PB_INLINE uint64x2_t pb_as_wide(pb_vec v) {
    return vreinterpretq_u64_u32(v);
}

PB_INLINE pb_vec pb_from_wide(uint64x2_t v) {
    return vreinterpretq_u32_u64(v);
}

PB_INLINE pb_vec pb_vload(const void *from, bool wide) {
    (void)wide;
    return vld1q_u32(from);
}

PB_INLINE void pb_vstore(void *to, pb_vec v, bool wide) {
    (void)wide;
    vst1q_u32(to, v);
}

PB_INLINE pb_vec pb_vsplat(uint64_t value, bool wide) {
    return wide ? pb_from_wide(vdupq_n_u64(value)) : vdupq_n_u32((uint32_t)value);
}

PB_INLINE pb_vec pb_vadd(pb_vec a, pb_vec b, bool wide) {
    return wide ? pb_from_wide(vaddq_u64(pb_as_wide(a), pb_as_wide(b))) : vaddq_u32(a, b);
}

PB_INLINE pb_vec pb_vmin(pb_vec a, pb_vec b, bool wide) {
    return wide ? vbslq_u32(pb_from_wide(vcgtq_u64(pb_as_wide(a), pb_as_wide(b))), b, a)
                : vminq_u32(a, b);
}

PB_INLINE pb_vec pb_vdiffer(pb_vec seen, pb_vec a, pb_vec b) {
    return vorrq_u32(seen, veorq_u32(a, b));
}

PB_INLINE bool pb_vany(pb_vec v) {
    return vmaxvq_u32(v) != 0;
}

PB_INLINE pb_vec pb_vmark(pb_vec marks, pb_vec a, pb_vec b, pb_vec bits, bool wide) {
    pb_vec equal = wide ? pb_from_wide(vceqq_u64(pb_as_wide(a), pb_as_wide(b))) : vceqq_u32(a, b);
    return vorrq_u32(marks, vandq_u32(equal, bits));
}

/* Lanes 4 * at to 4 * at + 3, as 16-bit values with zeros between them. */
PB_INLINE uint16x8_t pb_four_lanes(const pb_vec *v, unsigned at, bool wide) {
    return vreinterpretq_u16_u32(wide ? vuzp1q_u32(v[2 * at], v[2 * at + 1]) : v[at]);
}

PB_INLINE void pb_vstore_bytes(uint8_t *to, const pb_vec *v, bool wide) {
    uint16x8_t low = vuzp1q_u16(pb_four_lanes(v, 0, wide), pb_four_lanes(v, 1, wide));
    uint16x8_t high = vuzp1q_u16(pb_four_lanes(v, 2, wide), pb_four_lanes(v, 3, wide));
    vst1q_u8(to, vuzp1q_u8(vreinterpretq_u8_u16(low), vreinterpretq_u8_u16(high)));
}

#endif
