/* The distance transform of Meijster, Roerdink and Hesselink (2000), in integers: first along the
 * columns, and then by the lower envelope of a parabola for each cell of a row. */
#include "map/clearance.h"

#include <stdlib.h>

typedef struct parabola {
    int64_t x, height;
    int64_t from; /* the first column where it is the lowest */
} parabola;

static void measure_columns(size_t width, size_t sites, uint32_t *cells) {
    for (size_t i = 0; i < sites; i++) {
        uint32_t above = i < width ? PB_MAX_CLEARANCE_CELLS : cells[i - width];
        cells[i] *= above + (above < PB_MAX_CLEARANCE_CELLS);
    }
    for (size_t i = sites - width; i-- > 0;)
        cells[i] = cells[i + width] + 1 < cells[i] ? cells[i + width] + 1 : cells[i];
}

static int64_t value_at(const parabola *p, int64_t x) {
    return (x - p->x) * (x - p->x) + p->height;
}

static void measure_row(int64_t width, uint32_t *row, parabola *envelope) {
    size_t count = 0;
    for (int64_t x = 0; x < width; x++) {
        parabola next = {x, (int64_t)row[x] * row[x], 0};
        while (count && value_at(&envelope[count - 1], envelope[count - 1].from) >
                            value_at(&next, envelope[count - 1].from))
            count--;
        if (count)
            next.from = 1 + (value_at(&next, 0) - value_at(&envelope[count - 1], 0)) /
                                (2 * (x - envelope[count - 1].x));
        if (next.from < width)
            envelope[count++] = next;
    }
    for (int64_t x = width; x-- > 0 && count;) {
        row[x] = (uint32_t)value_at(&envelope[count - 1], x);
        count -= x == envelope[count - 1].from;
    }
}

bool pb_square_clearances(uint32_t width, uint32_t height, uint32_t *cells) {
    parabola *envelope = calloc(width, sizeof *envelope);
    if (!envelope)
        return false;
    measure_columns(width, (size_t)width * height, cells);
    for (size_t y = 0; y < height; y++)
        measure_row(width, cells + y * width, envelope);
    free(envelope);
    return true;
}
