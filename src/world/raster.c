/* Rasterises a world, a row at a time. */
#include "world/raster.h"

#include <pathbake/world_file.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* THIN is walkable, but given up to a wall along the cell's left or upper side. */
enum { OPEN = PB_RASTER_OPEN, BLOCKED = PB_RASTER_BLOCKED, THIN = '|' };

/* Below a grid's own limit, since a few bytes can give a world any size. */
enum { MOST_CELLS = 1 << 28, LONGEST_SIDE = 1 << 20 };

typedef struct raster {
    const pb_world *world;
    size_t width, height;
    uint8_t *cells;
    int32_t *changes; /* along one row: in how many solids a cell is, less the cell before it */
} raster;

static size_t column(const raster *r, double x) {
    return (size_t)pb_greater(0, pb_lesser(x, (double)r->width));
}

static double x_at(const pb_world_edge *edge, double y) {
    if (y == edge->b.y)
        return edge->b.x;
    return edge->a.x + (edge->b.x - edge->a.x) * (y - edge->a.y) / (edge->b.y - edge->a.y);
}

static pb_box_walk walk_band(const raster *r, double top, double bottom) {
    return pb_walk_box(&r->world->tree, (pb_xy_box){{-INFINITY, top}, {INFINITY, bottom}});
}

/* Opens the cells whose centres are walkable. Beyond the bounds counts as a solid. */
static void fill_row(raster *r, size_t y) {
    double centre = (double)y + 0.5;
    memset(r->changes, 0, (r->width + 1) * sizeof *r->changes);
    pb_box_walk walk = walk_band(r, centre, centre);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &r->world->edges[i];
        bool ends_ground = edge->kind == PB_EDGE_BOUND ||
                           (!r->world->plan.outside_walkable && edge->right == PB_WORLD_OUTSIDE);
        int solid_on_left = edge->kind == PB_EDGE_OBSTACLE ? 1 : -ends_ground;
        if ((edge->a.y <= centre) != (edge->b.y <= centre))
            r->changes[column(r, ceil(x_at(edge, centre) - 0.5))] +=
                edge->a.y > edge->b.y ? solid_on_left : -solid_on_left;
    }
    uint8_t *row = r->cells + y * r->width;
    int32_t solids = 1;
    for (size_t x = 0; x < r->width; x++) {
        solids += r->changes[x];
        row[x] = solids ? BLOCKED : OPEN;
    }
}

/* The columns of the cells whose insides a wall meets in a row, or whose upper sides it follows. */
static void find_columns(const raster *r, const pb_world_edge *wall, double y, size_t span[2]) {
    double from = wall->a.x, to = wall->b.x;
    if (wall->a.y != wall->b.y) {
        from = x_at(wall, pb_greater(y, pb_lesser(wall->a.y, wall->b.y)));
        to = x_at(wall, pb_lesser(y + 1, pb_greater(wall->a.y, wall->b.y)));
    }
    span[0] = column(r, floor(pb_lesser(from, to)));
    span[1] = column(r, ceil(pb_greater(from, to)));
}

/* Blocks the cells that walls pass through or, with `thin`, those that they pass between. */
static void cut_row(raster *r, size_t y, bool thin) {
    uint8_t *row = r->cells + y * r->width;
    double top = (double)y;
    pb_box_walk walk = walk_band(r, top, top + 1);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *wall = &r->world->edges[i];
        bool on_top = wall->a.y == top && wall->b.y == top;
        bool inside =
            pb_greater(wall->a.y, wall->b.y) > top && pb_lesser(wall->a.y, wall->b.y) < top + 1;
        if (wall->kind == PB_EDGE_EXIT || !(on_top || inside))
            continue;
        size_t span[2];
        find_columns(r, wall, top, span);
        if (!thin && inside)
            memset(row + span[0], BLOCKED, span[1] - span[0]);
        size_t x = span[0];
        if (thin && x == span[1] && x > 0 && x < r->width && row[x] == OPEN &&
            row[x - 1] != BLOCKED)
            row[x] = THIN;
        for (; thin && on_top && y > 0 && x < span[1]; x++)
            if (row[x] == OPEN && (row - r->width)[x] != BLOCKED)
                row[x] = THIN;
    }
}

static bool is_open(const raster *r, size_t x, size_t y) {
    return x < r->width && y < r->height && r->cells[y * r->width + x] == OPEN;
}

static bool is_lone(const raster *r, size_t x, size_t y) {
    return !is_open(r, x - 1, y) && !is_open(r, x + 1, y) && !is_open(r, x, y - 1) &&
           !is_open(r, x, y + 1);
}

/* Where open cells touch only at a corner, a wall may pass between them. If none does, a cell may
 * still be cut off in the tip of a sharp angle. */
static void part_diagonals(raster *r, size_t y) {
    uint8_t *row = r->cells + y * r->width, *above = row - r->width;
    for (size_t x = 1; x < r->width; x++) {
        bool falls = row[x] == OPEN;
        if (falls == (row[x - 1] == OPEN) || falls != (above[x - 1] == OPEN) ||
            falls == (above[x] == OPEN))
            continue;
        size_t upper = falls ? x - 1 : x, lower = falls ? x : x - 1;
        pb_xy corner = {(double)x, (double)y};
        if (is_lone(r, upper, y - 1))
            above[upper] = BLOCKED;
        else if (is_lone(r, lower, y) ||
                 !pb_world_is_clear(r->world, corner, corner, PB_WORLD_TOLERANCE))
            row[lower] = BLOCKED;
    }
}

pb_status pb_rasterise(const pb_world *world, pb_layout *layout, uint8_t **cells, pb_error *error) {
    *cells = NULL;
    double width = ceil(world->bounds.high.x), height = ceil(world->bounds.high.y);
    if (world->bounds.low.x < 0 || world->bounds.low.y < 0)
        return pb_fail(error, PB_ERR_LIMIT, "a raster starts at 0,0, but this world at %.10g,%.10g",
                       world->bounds.low.x, world->bounds.low.y);
    if (width * height > MOST_CELLS || pb_greater(width, height) > LONGEST_SIDE)
        return pb_fail(error, PB_ERR_LIMIT,
                       "a raster of %.0f x %.0f is past the limit of %d cells, and %d a side",
                       width, height, MOST_CELLS, LONGEST_SIDE);
    raster r = {.world = world, .width = (size_t)width, .height = (size_t)height};
    size_t count = r.width * r.height;
    *cells = r.cells = calloc(count, 1);
    r.changes = malloc((r.width + 1) * sizeof *r.changes);
    *layout = (pb_layout){.kind = PB_MAP_GRID,
                          .sites = (uint32_t)count,
                          .width = (uint32_t)width,
                          .height = (uint32_t)height};
    bool ok = r.cells && r.changes;
    for (size_t y = 0; ok && y < r.height; y++) {
        fill_row(&r, y);
        cut_row(&r, y, false);
        cut_row(&r, y, true);
    }
    for (size_t i = 0; ok && i < count; i++)
        r.cells[i] = r.cells[i] == OPEN ? OPEN : BLOCKED;
    for (size_t y = 1; ok && y < r.height; y++)
        part_diagonals(&r, y);
    free(r.changes);
    return ok ? PB_OK : pb_fail_memory(error);
}

pb_status pb_map_from_world(const pb_world *world, const pb_map_options *options, pb_map **map,
                            pb_error *error) {
    if (map)
        *map = NULL;
    if (!world || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the world and map must not be NULL");
    static const double legend[256] = {[OPEN] = 1};
    pb_layout layout = {0};
    uint8_t *cells;
    pb_status status = pb_rasterise(world, &layout, &cells, error);
    if (status == PB_OK)
        status =
            pb_map_from_symbols(layout.width, layout.height, cells, legend, options, map, error);
    free(cells);
    return status;
}
