/* The neighbour kernel, in the compiler's vector notation. Include an instruction set first. */
#include <string.h>

#include "kernels/sense.h"

/* A wider block would span more candidates, which undoes the gain from wider vectors. */
#define BYTES (PB_VEC_BYTES(false) < 4 * PB_SENSE_BLOCK ? PB_VEC_BYTES(false) : 4 * PB_SENSE_BLOCK)

typedef float floats __attribute__((vector_size(BYTES)));
typedef int32_t masks __attribute__((vector_size(BYTES)));

#define WHERE(mask, v) ((floats)((mask) & (masks)(v)))

/* Keeps the push finite as two agents meet. */
#define SOFTENING 1e-3F

PB_INLINE floats load(const float *from) {
    floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

PB_INLINE void store(float *to, floats v) {
    memcpy(to, &v, sizeof v);
}

void PB_KERNEL(pb_sense)(const pb_sights *sights, size_t first,
                         const pb_sense_run runs[PB_SENSE_RUNS], float sight, pb_senses *senses) {
    const floats zero = {0};
    for (size_t lane = 0; lane < PB_SENSE_BLOCK; lane += BYTES / sizeof(float)) {
        floats x = load(sights->x + first + lane), y = load(sights->y + first + lane);
        floats space = load(sights->space + first + lane);
        floats push_x = zero, push_y = zero, pressure = zero;
        floats offset_x = zero, offset_y = zero, velocity_x = zero, velocity_y = zero;
        masks seen = {0};
        for (const pb_sense_run *run = runs; run < runs + PB_SENSE_RUNS; run++) {
            for (size_t other = run->begin; other < run->end; other += run->stride) {
                floats dx = sights->x[other] - x, dy = sights->y[other] - y;
                floats squared = dx * dx + dy * dy, reach = sights->space[other] + space;
                masks in_sight = (squared < sight * sight) & (squared > 0);
                floats closeness = reach * reach / (squared + SOFTENING) - 1;
                closeness = WHERE(in_sight & (closeness > 0), closeness);
                push_x -= dx * closeness;
                push_y -= dy * closeness;
                pressure += closeness;
                seen -= in_sight;
                offset_x += WHERE(in_sight, dx);
                offset_y += WHERE(in_sight, dy);
                velocity_x += WHERE(in_sight, sights->velocity_x[other] - zero);
                velocity_y += WHERE(in_sight, sights->velocity_y[other] - zero);
            }
        }
        store(senses->push_x + lane, push_x);
        store(senses->push_y + lane, push_y);
        store(senses->pressure + lane, pressure);
        store(senses->seen + lane, __builtin_convertvector(seen, floats));
        store(senses->offset_x + lane, offset_x);
        store(senses->offset_y + lane, offset_y);
        store(senses->velocity_x + lane, velocity_x);
        store(senses->velocity_y + lane, velocity_y);
    }
}
