/* A line of a tile: eight lanes, in as many parts as the instruction set's vectors need.
 *
 * The set's header gives `pb_part` of PB_PART_LANES unsigned lanes, on which C's operators work,
 * and the pb_part_ primitives. Those that compare do so as if the lanes were signed. */
#ifndef PB_KERNELS_TILE_LINE_H
#define PB_KERNELS_TILE_LINE_H

#include <stddef.h>

#include "kernels/tile_flood.h"

enum { PB_PARTS = PB_TILE_SIDE / PB_PART_LANES };

typedef struct pb_line {
    pb_part part[PB_PARTS];
} pb_line;

/* A loop that stays one, as its body is long. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `index` */
#define PB_EACH_ROLLED(index, count)                                                               \
    _Pragma("GCC unroll 1") for (unsigned index = 0; (index) < (count); (index)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Unrolling pays only if a tile can stay in registers. */
#if PB_PART_LANES >= (PB_TILE_WIDE ? 8 : 4)
#define PB_EACH_LINE(index, count) PB_EACH_VECTOR (index, count)
#else
#define PB_EACH_LINE(index, count) PB_EACH_ROLLED (index, count)
#endif

/* A loop over single lanes is left for the compiler to vectorise as it can. */
#if PB_PART_LANES > 1
#define PB_EACH_PART(index) PB_EACH_VECTOR (index, PB_PARTS)
#else
#define PB_EACH_PART(index) PB_EACH_ROLLED (index, PB_PARTS)
#endif

PB_INLINE pb_line pb_line_splat(pb_weight value) {
    pb_line line;
    PB_EACH_PART (p)
        line.part[p] = (pb_part){0} + (pb_lane)value;
    return line;
}

/* Line `index` of those at `from`, which is aligned to a line. */
PB_INLINE pb_line pb_line_load(const void *from, size_t index) {
    pb_line line;
    PB_EACH_PART (p)
        line.part[p] = ((const pb_part *)from)[index * PB_PARTS + p];
    return line;
}

PB_INLINE void pb_line_store(void *to, size_t index, pb_line line) {
    PB_EACH_PART (p)
        ((pb_part *)to)[index * PB_PARTS + p] = line.part[p];
}

/* Takes lane i from where from[i] points. */
PB_INLINE pb_line pb_line_gather(const void *const from[PB_TILE_SIDE]) {
    pb_line line;
    PB_EACH_PART (p)
        line.part[p] = pb_part_gather(from + (size_t)p * PB_PART_LANES);
    return line;
}

/* Lane i of line k becomes pairs[i][k], which must fit. */
PB_INLINE void pb_lines_gather_pairs(const uint64_t *const pairs[PB_TILE_SIDE], pb_line lines[2]) {
    PB_EACH_PART (p)
        pb_parts_gather_pairs(pairs + (size_t)p * PB_PART_LANES, &lines[0].part[p],
                              &lines[1].part[p]);
}

PB_INLINE pb_line pb_line_add(pb_line a, pb_line b) {
    PB_EACH_PART (p)
        a.part[p] += b.part[p];
    return a;
}

PB_INLINE pb_line pb_line_subtract(pb_line a, pb_line b) {
    PB_EACH_PART (p)
        a.part[p] -= b.part[p];
    return a;
}

PB_INLINE pb_line pb_line_times(pb_line a, pb_weight factor) {
    PB_EACH_PART (p)
        a.part[p] *= (pb_lane)factor;
    return a;
}

PB_INLINE pb_line pb_line_divide(pb_line a, pb_lane divisor) {
    PB_EACH_PART (p)
        a.part[p] /= divisor;
    return a;
}

PB_INLINE pb_line pb_line_and(pb_line a, pb_line b) {
    PB_EACH_PART (p)
        a.part[p] &= b.part[p];
    return a;
}

PB_INLINE pb_line pb_line_or(pb_line a, pb_line b) {
    PB_EACH_PART (p)
        a.part[p] |= b.part[p];
    return a;
}

PB_INLINE pb_line pb_line_select(pb_line mask, pb_line if_set, pb_line if_clear) {
    PB_EACH_PART (p)
        mask.part[p] = (mask.part[p] & if_set.part[p]) | (~mask.part[p] & if_clear.part[p]);
    return mask;
}

PB_INLINE pb_line pb_line_max(pb_line a, pb_line b) {
    PB_EACH_PART (p)
        a.part[p] = pb_part_max(a.part[p], b.part[p]);
    return a;
}

/* All ones where a is above b. */
PB_INLINE pb_line pb_line_above(pb_line a, pb_line b) {
    PB_EACH_PART (p)
        a.part[p] = pb_part_above(a.part[p], b.part[p]);
    return a;
}

PB_INLINE bool pb_line_any(pb_line mask) {
    pb_part any = {0};
    PB_EACH_PART (p)
        any |= mask.part[p];
    return pb_part_any(any);
}

/* Lane i goes to lane i + 1, and the last to the first. */
PB_INLINE pb_line pb_line_up(pb_line line) {
    pb_line moved;
    PB_EACH_PART (p)
        moved.part[p] = pb_part_up(line.part[(p + PB_PARTS - 1) % PB_PARTS], line.part[p]);
    return moved;
}

PB_INLINE pb_line pb_line_down(pb_line line) {
    pb_line moved;
    PB_EACH_PART (p)
        moved.part[p] = pb_part_down(line.part[p], line.part[(p + 1) % PB_PARTS]);
    return moved;
}

PB_INLINE void pb_lines_transpose(const pb_line *from, pb_line *to) {
    PB_EACH_LINE (down, PB_PARTS) {
        PB_EACH_PART (across) {
            pb_part square[PB_PART_LANES];
            PB_EACH_VECTOR (i, PB_PART_LANES)
                square[i] = from[down * PB_PART_LANES + i].part[across];
            pb_parts_transpose(square);
            PB_EACH_VECTOR (i, PB_PART_LANES)
                to[across * PB_PART_LANES + i].part[down] = square[i];
        }
    }
}

#endif
