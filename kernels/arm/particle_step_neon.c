/* The particle kernel for NEON. */
#include <string.h>

#include "kernels/arm/vec_neon.h"

PB_INLINE pb_vec widen(const uint8_t *headings) {
    uint32_t four;
    memcpy(&four, headings, sizeof four);
    return vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four))));
}

/* NEON's tables hold bytes, so each heading becomes the indices of its offset's four. */
PB_INLINE pb_vec offsets_of(const uint32_t *offsets, const uint8_t *headings) {
    pb_vec indices = vmlaq_n_u32(vdupq_n_u32(0x03020100), widen(headings), 0x04040404);
    return (pb_vec)vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)offsets), (uint8x16_t)indices);
}

#define PB_LOOK_UP(table, indices) vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)(indices))
#define PB_WIDEN widen
#define PB_OFFSETS offsets_of
#include "kernels/particle_step_template.h"
