/* Seeded random influence sources, for property tests. */
#ifndef TESTS_SUPPORT_SAMPLE_SOURCES_H
#define TESTS_SUPPORT_SAMPLE_SOURCES_H

#include <pathbake/field.h>

#include "support/random.h"

static inline double random_between(uint64_t *state, double least, double most) {
    return least + (double)(random_next(state) >> 11) * 0x1p-53 * (most - least);
}

/* Of any sign and falloff, on the map or a little off it. Some are below the default threshold. */
static inline pb_source sample_source(uint64_t *state, double width, double height,
                                      double most_sigma) {
    pb_source source = {.falloff = (pb_falloff)random_below(state, 3)};
    source.x = random_between(state, -5, width + 5);
    source.y = random_between(state, -5, height + 5);
    source.amplitude = random_between(state, -3, 3);
    source.sigma = random_between(state, 0.1, most_sigma);
    return source;
}

#endif
