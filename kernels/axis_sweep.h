/* Spreads weight through a block of cells, for an agent that has four headings and pays to turn.
 *
 * The two headings along one axis are kept together, in lines that lie across that axis, so that
 * a step is from one whole line to the next. A lane holds a nearness: the higher, the lighter, and
 * 0 for unreached. */
#ifndef PB_KERNELS_AXIS_SWEEP_H
#define PB_KERNELS_AXIS_SWEEP_H

#include <pathbake/engine.h>

enum { PB_AXIS_SIDE = 16, PB_NO_STEP = UINT16_MAX };

typedef struct pb_axis_line {
    _Alignas(32) uint16_t lanes[PB_AXIS_SIDE];
} pb_axis_line;

/* Way 0 takes its weight from the line before, and way 1 from the line after. */
typedef struct pb_axis_block {
    pb_axis_line ways[2][PB_AXIS_SIDE];
} pb_axis_block;

/* The highest nearness that others now have to gain, or 0. */
typedef struct pb_axis_news {
    uint16_t across; /* of this block's own cells, which the other axis turns from */
    uint16_t before, after;
    uint16_t faintest; /* the lowest of any cell's better heading, less 1; 0 wraps round */
} pb_axis_news;

/* Settles `own`, given the same cells along the other axis. `steps` has the weight of the step that
 * each lane takes its weight by. The blocks before and after `own` and `steps` are their
 * neighbours along the axis. Twice `turn` must fit a lane. */
typedef pb_axis_news pb_axis_sweep_fn(pb_axis_block *own, const pb_axis_block *steps,
                                      const pb_axis_block *across, uint16_t turn);

pb_axis_sweep_fn pb_axis_sweep_scalar, pb_axis_sweep_avx2;

/* `isa` must be available, and not PB_ISA_AUTO. */
static inline pb_axis_sweep_fn *pb_axis_sweep_for(pb_isa isa) {
#if defined(__x86_64__)
    if (isa == PB_ISA_AVX2 || isa == PB_ISA_AVX512)
        return pb_axis_sweep_avx2;
#endif
    (void)isa;
    return pb_axis_sweep_scalar;
}

#endif
