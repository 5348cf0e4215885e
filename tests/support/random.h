/* Seeded random numbers for tests: the library's own, and a biased coin. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>

#include "base/random.h"

static inline uint64_t random_next(uint64_t *state) {
    return pb_random_next(state);
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    return pb_random_below(state, bound);
}

static inline bool random_chance(uint64_t *state, unsigned percent) {
    return random_below(state, 100) < percent;
}

#endif
