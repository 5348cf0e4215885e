/* The box round a region of a grid, and the headings that lead into it. */
#ifndef PB_BAKE_MOVES_CELL_BOX_H
#define PB_BAKE_MOVES_CELL_BOX_H

#include "bake/moves/graph.h"
#include "kernels/heading.h"

typedef struct pb_cell_box {
    int left, right, top, bottom;
} pb_cell_box;

static inline pb_cell_box pb_cell_box_of(const pb_small_cell *cells, uint32_t count) {
    pb_cell_box box = {cells->x, cells->x, cells->y, cells->y};
    for (const pb_small_cell *cell = cells; cell < cells + count; cell++) {
        box.left = cell->x < box.left ? cell->x : box.left;
        box.right = cell->x > box.right ? cell->x : box.right;
        box.top = cell->y < box.top ? cell->y : box.top;
        box.bottom = cell->y > box.bottom ? cell->y : box.bottom;
    }
    return box;
}

/* Offsets from `low` to `high` that stand for all of them: the ends, and those round 0. */
static inline unsigned pb_representative_offsets(int low, int high, int16_t offsets[5]) {
    unsigned count = 0;
    offsets[count++] = (int16_t)low;
    if (low < 1 && high > -1)
        for (int offset = -1; offset <= 1; offset++)
            if (offset > low && offset < high)
                offsets[count++] = (int16_t)offset;
    offsets[count++] = (int16_t)high;
    return count;
}

/* Whether the heading to every cell in the box is one of `moves`. Within a quadrant the heading
 * changes only across the diagonal, so the corners of the box's part in each quadrant decide. */
static inline bool pb_headings_are_among(const pb_cell_box *box, pb_small_cell source,
                                         uint32_t moves) {
    /* Most sources see the whole box in one quadrant, with the diagonal open. */
    uint32_t diagonal = source.directions &
                        ((pb_mask_if(box->left > source.x) & PB_EASTWARD) |
                         (pb_mask_if(box->right < source.x) & PB_WESTWARD)) &
                        ((pb_mask_if(box->top > source.y) & PB_SOUTHWARD) |
                         (pb_mask_if(box->bottom < source.y) & PB_NORTHWARD));
    if (diagonal)
        return diagonal & moves;
    int16_t xs[5], ys[5];
    unsigned columns = pb_representative_offsets(box->left - source.x, box->right - source.x, xs),
             rows = pb_representative_offsets(box->top - source.y, box->bottom - source.y, ys);
    for (unsigned column = 0; column < columns; column++)
        for (unsigned row = 0; row < rows; row++)
            if (!(pb_heading(source.directions, xs[column], ys[row]) & moves) &&
                (xs[column] || ys[row]))
                return false;
    return true;
}

#endif
