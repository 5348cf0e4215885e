/* The reference for the particle kernel, in plain C. */
#include "kernels/particle_step.h"

/* A particle's 16 random bits. Particles two apart share a scrambled counter. */
static unsigned draw(uint64_t key, uint32_t particle) {
    uint32_t bits = particle & ~2U;
    PB_SCRAMBLE(bits, key);
    return particle & 2 ? bits >> 16 : bits & 0xffff;
}

static unsigned narrow_ways(const pb_particle_step *step, unsigned ways, unsigned heading,
                            unsigned luck) {
    unsigned ahead = ways & 1U << heading, not_back = ways & ~(1U << pb_opposite(heading));
    if (luck < step->straight_below && ahead && __builtin_popcount(ways) >= PB_ROOMY_WAYS)
        return ahead;
    return luck < step->onward_below && not_back ? not_back : ways;
}

static unsigned pick_direction(unsigned ways, unsigned bits) {
    uint8_t directions[PB_DIRECTIONS + 1];
    unsigned count = 0;
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        directions[count] = (uint8_t)direction;
        count += ways >> direction & 1;
    }
    directions[count] = PB_NO_HEADING;
    return directions[(bits >> 3) * count >> 13];
}

void pb_step_particles_scalar(const pb_particle_step *step, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        unsigned bits = draw(step->key, i);
        unsigned ways = narrow_ways(step, step->ways[i], step->headings[i], bits & 0xff);
        unsigned heading = pick_direction(ways, bits);
        if (heading != PB_NO_HEADING)
            step->sites[i] += step->offsets[heading];
        step->headings[i] = (uint8_t)heading;
        step->ways[i] = step->cells[step->sites[i]];
    }
}
