/* Plain grids, from maps and back. */
#include "sweep/plain_grid.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "map/map.h"

void pb_change_grid(pb_plain_grid *grid, const pb_grid_change *change) {
    const double *cost = change->costs;
    for (size_t y = change->y; y < change->y + change->height; y++)
        for (size_t x = change->x; x < change->x + change->width; x++)
            grid->open[y * grid->width + x] = *cost++ > 0;
}

pb_plain_grid pb_copy_plain_grid(const pb_plain_grid *grid) {
    pb_plain_grid copy = *grid;
    size_t sites = (size_t)grid->width * grid->height;
    if ((copy.open = malloc(sites)))
        memcpy(copy.open, grid->open, sites);
    return copy;
}

unsigned pb_plain_step(const pb_plain_grid *grid, pb_site from, pb_site to) {
    const uint32_t width = grid->width, sites = width * grid->height;
    if (from >= sites || to >= sites)
        return 0;
    int64_t across = (int64_t)(to % width) - from % width,
            down = (int64_t)(to / width) - from / width;
    if (llabs(across) > 1 || llabs(down) > 1)
        return 0;
    const uint8_t *open = grid->open;
    bool is_clear = open[from] && open[to] && open[from + across] && open[to - across];
    return is_clear ? (unsigned)((across != 0) + (down != 0)) : 0;
}

/* Sets the unit by the first move that it sees. */
static bool moves_plainly(const pb_map *map, pb_plain_grid *grid, pb_site site) {
    unsigned legal = 0;
    const int64_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    for (int near = 0; near < 9; near++)
        legal += pb_plain_step(grid, site,
                               pb_cell_site(&map->layout, x + near % 3 - 1, y + near / 3 - 1)) > 0;
    unsigned moves = 0;
    for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move); moves++) {
        unsigned step = pb_plain_step(grid, site, move.to);
        double unit = (double)move.weight / map->scale / (step == 2 ? M_SQRT2 : 1);
        grid->unit = grid->unit > 0 ? grid->unit : unit;
        if (!step || fabs(unit - grid->unit) > 5e-7 * unit)
            return false;
    }
    return moves == legal;
}

pb_status pb_plain_grid_of_map(const pb_map *map, pb_plain_grid *grid, pb_error *error) {
    const pb_layout *layout = &map->layout;
    *grid = (pb_plain_grid){layout->width, layout->height, NULL, 0};
    if (layout->kind != PB_MAP_GRID || layout->layers || map->arc_count ||
        map->rules.moves != PB_MOVES_8)
        return PB_OK;
    if (!(grid->open = malloc(layout->sites)))
        return pb_fail_memory(error);
    for (pb_site site = 0; site < layout->sites; site++)
        grid->open[site] = pb_medium_at(map, site) == PB_MEDIUM_LAND;
    for (pb_site site = 0; site < layout->sites; site++) {
        if (grid->open[site] && !moves_plainly(map, grid, site)) {
            free(grid->open);
            grid->open = NULL;
            break;
        }
    }
    return PB_OK;
}

pb_status pb_map_of_plain_grid(const pb_plain_grid *grid, pb_map **map, pb_error *error) {
    static const double legend[256] = {0, 1};
    return pb_map_from_symbols(grid->width, grid->height, grid->open, legend, NULL, map, error);
}
