/* The steering kernels, in the compiler's vector notation (Reynolds, "Flocks, herds, and schools",
 * 1987). Include an instruction set's primitives, and define PB_SQRT, first. */
#include <math.h>
#include <string.h>

#include "kernels/sense.h"

/* A wider block would span more candidates, which undoes the gain from wider vectors. */
#define BYTES (PB_VEC_BYTES(false) < 4 * PB_SENSE_BLOCK ? PB_VEC_BYTES(false) : 4 * PB_SENSE_BLOCK)

typedef float floats __attribute__((vector_size(BYTES)));
typedef int32_t masks __attribute__((vector_size(BYTES)));

#define WHERE(mask, v) ((floats)((mask) & (masks)(v)))

/* Keeps the push finite as two agents meet. */
#define SOFTENING 1e-3F
#define STIFFNESS 0.25F /* of the push, for a radius of 1 */
#define JITTER 0.02F    /* parts agents that are in the very same place */
#define EASING 0.5F     /* how far pressure weakens the other urges */

PB_INLINE floats load(const float *from) {
    floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

PB_INLINE void store(float *to, floats v) {
    memcpy(to, &v, sizeof v);
}

static void sense(const pb_sights *sights, size_t first, const pb_sense_run runs[PB_SENSE_RUNS],
                  float sight, pb_senses *senses) {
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

PB_INLINE floats at_least(floats v, float least) {
    masks above = v > least;
    return (floats)((above & (masks)v) | (~above & (masks)(least - (floats){0})));
}

/* From -1 to 1, by sixteen bits of the dice. */
PB_INLINE floats noise(masks dice) {
    return __builtin_convertvector((dice & 0xffff) - 0x8000, floats) * 0x1p-15F;
}

static void turn(const pb_urge_weights *weights, const pb_senses *senses, pb_strides *strides) {
    for (size_t lane = 0; lane < PB_SENSE_BLOCK; lane += BYTES / sizeof(float)) {
        floats way_x = load(strides->way_x + lane), way_y = load(strides->way_y + lane);
        floats radius = load(strides->radius + lane), longest = load(strides->longest + lane);
        floats head_x = load(strides->heading_x + lane), head_y = load(strides->heading_y + lane);
        floats unit = 1 / at_least(PB_SQRT(head_x * head_x + head_y * head_y), 1e-6F);
        head_x *= unit;
        head_y *= unit;

        floats seen = load(senses->seen + lane), share = 1 / at_least(seen, 1);
        floats theirs = share * weights->alignment / load(strides->speed + lane);
        floats own = WHERE(seen > 0, weights->alignment / longest);
        floats middle = share * (weights->cohesion / weights->sight);
        floats walls = weights->avoidance / (0.5F - radius);
        floats aside_x = load(senses->velocity_x + lane) * theirs - way_x * own +
                         load(senses->offset_x + lane) * middle +
                         load(strides->field_x + lane) * walls;
        floats aside_y = load(senses->velocity_y + lane) * theirs - way_y * own +
                         load(senses->offset_y + lane) * middle +
                         load(strides->field_y + lane) * walls;
        floats against = at_least(-(aside_x * head_x + aside_y * head_y), 0);
        floats ahead = 1 + against * load(strides->bound + lane);

        masks dice;
        memcpy(&dice, strides->dice + lane, sizeof dice);
        floats stiffness = STIFFNESS / radius;
        floats apart_x = load(senses->push_x + lane) * stiffness + noise(dice) * JITTER;
        floats apart_y = load(senses->push_y + lane) * stiffness + noise(dice >> 16) * JITTER;
        floats drive = 1 / (1 + EASING * weights->separation * load(senses->pressure + lane));
        floats want_x = apart_x * weights->separation + (head_x * ahead + aside_x) * drive;
        floats want_y = apart_y * weights->separation + (head_y * ahead + aside_y) * drive;

        floats fit = longest / at_least(PB_SQRT(want_x * want_x + want_y * want_y), 1);
        way_x += (want_x * fit - way_x) * weights->agility;
        way_y += (want_y * fit - way_y) * weights->agility;
        fit = 1 / at_least(PB_SQRT(way_x * way_x + way_y * way_y) / longest, 1);
        store(strides->way_x + lane, way_x * fit);
        store(strides->way_y + lane, way_y * fit);
    }
}

const pb_sense_kernels PB_KERNEL(pb_sense) = {sense, turn};
