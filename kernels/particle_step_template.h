/* The particle kernel for any vector width. It chooses directions with a byte for each particle,
 * and widens them only to add them to the sites. The including file defines:
 *
 *     PB_LOOK_UP(table, indices)       bytes of a 16-byte table, by a vector of indices below 16
 *     PB_OFFSETS(offsets, headings)    a vector of offsets for the headings in memory; any value
 *                                      for PB_NO_HEADING
 *     PB_WIDEN(headings)               those headings, in 32-bit lanes */
#include <string.h>

#include "kernels/particle_step.h"

enum { LANES = PB_VEC_BYTES(false), SITE_LANES = LANES / sizeof(pb_site) };

typedef uint8_t bytes __attribute__((vector_size(LANES)));
typedef int8_t small __attribute__((vector_size(LANES))); /* signed bytes compare faster */
typedef uint16_t pairs __attribute__((vector_size(LANES)));
typedef uint32_t words __attribute__((vector_size(LANES)));
typedef int32_t small_words __attribute__((vector_size(LANES)));

PB_INLINE bytes look_up(const uint8_t table[16], bytes indices) {
    return (bytes)PB_LOOK_UP(table, (pb_vec)indices);
}

PB_INLINE bytes or_else(bytes first, bytes second) {
    return first | (second & (bytes)(first == 0));
}

/* Both bounds must be above 0. */
PB_INLINE bytes narrow_ways(const pb_particle_step *step, bytes ways, bytes headings, bytes luck) {
    static const uint8_t ahead[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    static const uint8_t back[16] = {4, 8, 1, 2, 64, 128, 16, 32};
    bytes straight =
        look_up(ahead, headings) & (bytes)(luck <= (uint8_t)(step->straight_below - 1));
    bytes barred = look_up(back, headings) & (bytes)(luck <= (uint8_t)(step->onward_below - 1));
    bytes spare = ways;
    for (unsigned cleared = 1; cleared < PB_ROOMY_WAYS; cleared++)
        spare &= spare - 1;
    return or_else(or_else(ways & straight & ~(bytes)(spare == 0), ways & ~barred), ways);
}

/* `even` and `odd` hold the random bits of the particles in even and odd lanes. */
PB_INLINE bytes pick_directions(bytes ways, pairs even, pairs odd) {
    static const uint8_t bit_count[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    /* No bit gives 4, in the high half, which makes PB_NO_HEADING. */
    static const uint8_t lowest_bit[16] = {4, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0};
    bytes low = ways & 15, high = (bytes)((pairs)ways >> 4) & 15;
    bytes in_low = look_up(bit_count, low);
    pairs counts = (pairs)(in_low + look_up(bit_count, high));
    bytes skip =
        (bytes)(((even >> 3) * (counts & 0xff) >> 13) | ((odd >> 3) * (counts >> 8) >> 13 << 8));

    bytes is_low = (bytes)((small)in_low > (small)skip);
    bytes half = (low & is_low) | (high & ~is_low);
    skip -= in_low & ~is_low;
    /* A comparison that holds is -1, so each of these clears the lowest bit, or nothing. */
    half &= half + (bytes)((small)skip > 0);
    half &= half + (bytes)((small)skip > 1);
    half &= half + (bytes)((small)skip > 2);
    return look_up(lowest_bit, half) + (~is_low & 4);
}

PB_INLINE void choose_headings(const pb_particle_step *step, uint32_t first, bool has_momentum) {
    static const uint32_t fours[16] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};
    words even, odd;
    memcpy(&even, fours, sizeof even);
    even += first;
    odd = even + 1;
    PB_SCRAMBLE(even, step->key);
    PB_SCRAMBLE(odd, step->key);

    bytes ways, headings;
    memcpy(&ways, step->ways + first, sizeof ways);
    if (has_momentum) {
        memcpy(&headings, step->headings + first, sizeof headings);
        bytes luck = (bytes)(((pairs)even & 0xff) | (pairs)odd << 8);
        ways = narrow_ways(step, ways, headings, luck);
    }
    headings = pick_directions(ways, (pairs)even, (pairs)odd);
    memcpy(step->headings + first, &headings, sizeof headings);
}

PB_INLINE void move_sites(const pb_particle_step *step, uint32_t first) {
    PB_EACH_VECTOR (part, LANES / SITE_LANES) {
        size_t at = (size_t)first + part * SITE_LANES;
        words sites, moving = (words)((small_words)PB_WIDEN(step->headings + at) < PB_NO_HEADING);
        memcpy(&sites, step->sites + at, sizeof sites);
        sites += (words)PB_OFFSETS(step->offsets, step->headings + at) & moving;
        memcpy(step->sites + at, &sites, sizeof sites);
    }
}

/* Plain loads: a gather instruction is slower on many CPUs, and would fetch four bytes for one. */
PB_INLINE void read_cells(const pb_particle_step *step, uint32_t first) {
    const pb_site *sites = step->sites + first;
    uint8_t *ways = step->ways + first;
    for (unsigned first_lane = 0; first_lane < LANES; first_lane += 16) {
        PB_EACH_VECTOR (lane, 16)
            ways[first_lane + lane] = step->cells[sites[first_lane + lane]];
    }
}

/* Reading cells lags behind, so that its cache misses overlap the next vectors' arithmetic. */
PB_INLINE void step_vectors(const pb_particle_step *step, uint32_t begin, uint32_t end,
                            bool has_momentum) {
    enum { LAG = 2 * LANES };
    for (uint32_t at = begin; at < end + LAG; at += LANES) {
        if (at < end)
            choose_headings(step, at, has_momentum);
        if (at >= begin + LANES && at < end + LANES)
            move_sites(step, at - LANES);
        if (at >= begin + LAG)
            read_cells(step, at - LAG);
    }
}

void PB_KERNEL(pb_step_particles)(const pb_particle_step *shared, uint32_t begin, uint32_t end) {
    const pb_particle_step step = *shared; /* a copy, which stores of bytes cannot alias */
    uint32_t tail = end - (end - begin) % LANES;
    if (step.straight_below)
        step_vectors(&step, begin, tail, true);
    else
        step_vectors(&step, begin, tail, false);
    pb_step_particles_scalar(shared, tail, end);
}
