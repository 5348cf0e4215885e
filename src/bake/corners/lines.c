/* Makes the bitmaps in line order, and scans them. */
#include <stdlib.h>

#include "bake/corners/grid.h"

enum { MOST_PLANES = 8, PARTS = 8 };

typedef struct plane {
    const uint8_t *cells;
    unsigned bit;
    pb_line_order order;
    uint8_t *bits;
} plane;

static void gather_row(const plane *p, size_t part) {
    size_t bytes = p->order.length / 8;
    for (size_t i = bytes * part / PARTS; i < bytes * (part + 1) / PARTS; i++)
        p->bits[i] = (uint8_t)((pb_get64(p->cells + 8 * i) >> p->bit & PB_LOW_BITS) *
                                   UINT64_C(0x0102040810204080) >>
                               56);
}

/* Eight steps along eight lines at a time. */
static void gather_lines(const plane *p, size_t part) {
    size_t step = p->order.step, bytes = p->order.length / 8, blocks = (step + 7) / 8;
    size_t begin = blocks * part / PARTS * 8, end = blocks * (part + 1) / PARTS * 8;
    for (size_t i = 0; i < bytes; i++)
        for (size_t line = begin; line < end; line += 8) {
            uint64_t square = 0;
            for (size_t k = 0; k < 8; k++)
                square |= (pb_get64(p->cells + (8 * i + k) * step + line) >> p->bit & PB_LOW_BITS)
                          << k;
            for (size_t k = line; square && k < step; k++, square >>= 8)
                p->bits[k * bytes + i] = (uint8_t)square;
        }
}

static pb_status gather_part(pb_worker *worker, size_t index, size_t end, void *context) {
    (void)end;
    const plane *p = (const plane *)context + index / PARTS;
    (p->order.step == 1 ? gather_row : gather_lines)(p, index % PARTS);
    return pb_advance(worker, 0);
}

void pb_number_runs(pb_corner_grid *grid) {
    uint8_t *to = grid->sections[PB_CORNER_RUNS].bytes;
    const uint8_t *starts = grid->run_starts;
    size_t words = grid->sections[PB_CORNER_RUNS].size / PB_RUN_WORD_BYTES;
    uint32_t runs = 0;
    for (uint64_t i = 0; i < words; i++, to += PB_RUN_WORD_BYTES) {
        uint64_t word = pb_get64(starts + 8 * i);
        pb_put64(to, word);
        pb_put32(to + 8, runs);
        runs += pb_count_bits((uint32_t)word) + pb_count_bits((uint32_t)(word >> 32));
    }
    grid->run_count = runs;
}

pb_status pb_make_lines(pb_worker *worker, pb_corner_grid *grid) {
    pb_leg_grid *legs = &grid->legs;
    unsigned orders = pb_lead_orders(legs);
    uint64_t tail_words[3] = {0}, lead_words[3] = {0};
    for (unsigned i = 0; i < orders; i++) {
        tail_words[i + 1] = tail_words[i] + pb_order_words(legs->tails[i]);
        lead_words[i + 1] = lead_words[i] + pb_order_words(legs->leads[i]);
    }
    uint8_t *steps = pb_new_corner_section(grid, PB_CORNER_STEPS, tail_words[orders] * 8);
    uint8_t *runs =
        pb_new_corner_section(grid, PB_CORNER_RUNS, lead_words[orders] * PB_RUN_WORD_BYTES);
    uint8_t *starts = grid->run_starts = calloc((size_t)lead_words[orders] + 1, 8);
    if (!steps || !runs || !starts)
        return PB_ERR_MEMORY;
    plane planes[MOST_PLANES];
    size_t count = 0;
    for (unsigned i = 0; i < orders; i++) {
        planes[count++] = (plane){grid->steps, i, legs->tails[i], steps + tail_words[i] * 8};
        planes[count++] =
            (plane){grid->marks, PB_MARK_RUN + i, legs->leads[i], starts + lead_words[i] * 8};
        legs->tails[i].bits = steps + tail_words[i] * 8;
        legs->leads[i].bits = runs + lead_words[i] * PB_RUN_WORD_BYTES;
    }
    for (unsigned direction = 0; direction < 4; direction++) {
        pb_line_order order = legs->tails[direction % 2];
        if (!(grid->halts[direction] = calloc((size_t)pb_order_words(order), 8)))
            return PB_ERR_MEMORY;
        planes[count++] = (plane){grid->marks, direction, order, grid->halts[direction]};
    }
    return pb_for(worker, count * PARTS, 1, gather_part, planes);
}

uint32_t pb_steps_to_halt(const pb_corner_grid *grid, pb_site site, unsigned direction,
                          uint32_t limit) {
    if (!(grid->steps[site] >> direction & 1))
        return 0;
    const uint8_t *halts = grid->halts[direction];
    uint64_t start = pb_line_position(&grid->legs.tails[direction & 1], site);
    for (uint32_t steps = 1; steps <= limit;) {
        uint64_t position = direction < 2 ? start + steps : start - steps;
        uint64_t word = pb_get64(halts + position / 64 * 8);
        unsigned bit = position % 64;
        if (direction < 2 ? word >> bit : word << (63 - bit))
            return steps + (uint32_t)(direction < 2 ? __builtin_ctzll(word >> bit)
                                                    : __builtin_clzll(word << (63 - bit)));
        steps += direction < 2 ? 64 - bit : bit + 1;
    }
    return limit + 1;
}
