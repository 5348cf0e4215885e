/* Lists the triangles that touch each cell of a grid over a mesh's plan, for locating points. */
#include <stdlib.h>

#include "mesh/layout.h"

/* Cells grow until the lists are this short in all, as long thin triangles would fill them. */
enum { MOST_ENTRIES_PER_TRIANGLE = 12 };

/* The columns that a triangle touches between two heights in the plan. False if there are none. */
static bool row_span(const pb_mesh_view *view, const pb_point corners[3], double bottom, double top,
                     uint32_t span[2]) {
    double least = INFINITY, most = -INFINITY, slack = pb_mesh_tolerance(view);
    for (unsigned k = 0; k < 3; k++) {
        pb_point a = corners[k], b = corners[k == 2 ? 0 : k + 1];
        if ((a.y < bottom - slack && b.y < bottom - slack) ||
            (a.y > top + slack && b.y > top + slack))
            continue;
        double ends[2] = {a.x, b.x};
        if (a.y != b.y) {
            ends[0] = pb_point_between(a, b, (bottom - slack - a.y) / (b.y - a.y)).x;
            ends[1] = pb_point_between(a, b, (top + slack - a.y) / (b.y - a.y)).x;
        }
        for (unsigned i = 0; i < 2; i++) {
            least = ends[i] < least ? ends[i] : least;
            most = ends[i] > most ? ends[i] : most;
        }
    }
    const pb_mesh_cells *cells = &view->cells;
    span[0] = pb_cell_index(cells, least - slack - cells->x, cells->columns);
    span[1] = pb_cell_index(cells, most + slack - cells->x, cells->columns);
    return least <= most;
}

/* Adds 1 to `next` for each cell of each triangle, and if there are `entries`, first puts the
 * triangle at that place. Returns false, at once, if they come to more than `limit`. */
static bool sweep(const pb_mesh_view *view, uint32_t *next, uint8_t *entries, uint64_t limit) {
    const pb_mesh_cells *cells = &view->cells;
    uint64_t total = 0;
    for (uint32_t triangle = 0; triangle < view->triangle_count && total <= limit; triangle++) {
        pb_point corners[3];
        uint32_t first_row = UINT32_MAX, last_row = 0, span[2];
        for (unsigned k = 0; k < 3; k++) {
            corners[k] = pb_side_plan(view, 4 * triangle + k);
            uint32_t row = pb_cell_index(cells, corners[k].y - cells->y, cells->rows);
            first_row = row < first_row ? row : first_row;
            last_row = row > last_row ? row : last_row;
        }
        for (uint32_t row = first_row; row <= last_row; row++) {
            if (!row_span(view, corners, cells->y + row / cells->per_unit,
                          cells->y + (row + 1) / cells->per_unit, span))
                continue;
            uint32_t *cell = next + (size_t)row * cells->columns;
            for (uint32_t column = span[0]; column <= span[1]; column++, total++) {
                if (entries)
                    pb_put32(entries + (size_t)cell[column] * 4, triangle);
                cell[column]++;
            }
        }
    }
    return total <= limit;
}

/* Sizes the cells, and returns how many triangles each has; NULL if there is no memory. */
static uint32_t *count_entries(pb_mesh_view *view) {
    double width = view->high.x - view->low.x, height = view->high.y - view->low.y;
    double wanted = view->triangle_count + 1;
    double side = fmax(sqrt(width * height / wanted), fmax(width, height) / wanted);
    for (side = fmax(side, 0x1p-500);; side *= 2) {
        pb_mesh_cells *cells = &view->cells;
        *cells = (pb_mesh_cells){.x = view->low.x,
                                 .y = view->low.y,
                                 .per_unit = 1 / side,
                                 .columns = (uint32_t)(width / side) + 1,
                                 .rows = (uint32_t)(height / side) + 1};
        uint32_t *counts = calloc((size_t)cells->columns * cells->rows, sizeof *counts);
        if (!counts ||
            sweep(view, counts, NULL, (uint64_t)view->triangle_count * MOST_ENTRIES_PER_TRIANGLE))
            return counts;
        free(counts);
    }
}

bool pb_mesh_layout_add_cells(pb_mesh_layout *layout) {
    pb_mesh_cells *cells = &layout->view.cells;
    uint32_t *next = count_entries(&layout->view);
    size_t count = (size_t)cells->columns * cells->rows;
    cells->first = layout->cell_first = next ? calloc(count + 1, 4) : NULL;
    if (cells->first) {
        for (size_t cell = 0; cell < count; cell++) {
            uint32_t first = cells->entries;
            cells->entries += next[cell];
            next[cell] = first;
            pb_put32(layout->cell_first + (cell + 1) * 4, cells->entries);
        }
        cells->triangles = layout->cell_triangles = calloc((size_t)cells->entries + 1, 4);
    }
    if (cells->triangles)
        sweep(&layout->view, next, layout->cell_triangles, UINT64_MAX);
    free(next);
    return cells->triangles != NULL;
}
