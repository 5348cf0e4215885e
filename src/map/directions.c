/* Works out the directions in which each cell of a grid may step. */
#include "map/directions.h"

#include <string.h>

#include "map/builder.h"

/* Which cells of row y are in a medium; none below the grid. */
static void load_row(const pb_map *map, size_t y, pb_medium medium, uint8_t *restrict row) {
    size_t width = map->layout.width;
    if (y == map->layout.height) {
        memset(row, 0, width);
        return;
    }
    if (map->terrain8) {
        for (size_t x = 0; x < width; x++)
            row[x] = pb_mask_of(map->terrain8[y * width + x] != 0);
    } else {
        for (size_t x = 0; x < width; x++)
            row[x] = pb_mask_of(map->terrain32[y * width + x] != 0);
    }
    const uint8_t *water = map->water;
    for (size_t x = 0; water && x < width; x++)
        row[x] &= pb_mask_of(water[y * width + x] == (medium == PB_MEDIUM_WATER));
}

static void keep_neighbours(uint8_t *restrict directions, size_t width, pb_moves moves, size_t y) {
    const uint8_t allowed[2] = {pb_neighbours(moves, 0, y), pb_neighbours(moves, 1, y)};
    for (size_t x = 0; x + 1 < width; x += 2) {
        directions[x] &= allowed[0];
        directions[x + 1] &= allowed[1];
    }
    if (width % 2)
        directions[width - 1] &= allowed[0];
}

/* Adds the steps within one medium. */
static bool direct_medium(const pb_map *map, pb_medium medium) {
    size_t width = map->layout.width, stride = width + 2;
    uint8_t *rows = calloc(3, stride);
    if (!rows)
        return false;
    pb_corners corners = pb_corner_rule(&map->rules);
    load_row(map, 0, medium, rows + stride + 1);
    for (size_t y = 0; y < map->layout.height; y++) {
        uint8_t *below = rows + (y + 2) % 3 * stride, *directions = map->directions + y * width;
        load_row(map, y + 1, medium, below + 1);
        pb_direct_row(rows + y % 3 * stride, rows + (y + 1) % 3 * stride, below, width, corners,
                      directions);
        keep_neighbours(directions, width, map->rules.moves, y);
    }
    free(rows);
    return true;
}

static bool direct_cells(const pb_map *map) {
    memset(map->directions, 0, map->layout.sites);
    return direct_medium(map, PB_MEDIUM_LAND) &&
           (!map->water || direct_medium(map, PB_MEDIUM_WATER));
}

uint8_t pb_cell_steps(const pb_map *map, pb_site site) {
    uint32_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    bool open[PB_BLOCK_CELLS];
    for (int64_t i = 0; i < PB_BLOCK_CELLS; i++) {
        pb_site cell = pb_cell_site(&map->layout, x + i % 3 - 1, y + i / 3 - 1);
        open[i] =
            pb_map_is_open(map, cell) && pb_site_is_water(map, cell) == pb_site_is_water(map, site);
    }
    return pb_steps_among(&map->rules, x, y, open);
}

size_t pb_block_around(const pb_layout *layout, pb_site site, pb_site block[PB_BLOCK_CELLS]) {
    uint32_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    size_t count = 0;
    for (int64_t i = 0; i < PB_BLOCK_CELLS; i++) {
        block[count] = pb_cell_site(layout, x + i % 3 - 1, y + i / 3 - 1);
        count += block[count] != PB_NO_SITE;
    }
    return count;
}

uint8_t *pb_grid_every_step(const pb_map *map) {
    pb_map whole = *map;
    whole.directions = malloc(map->layout.sites);
    if (whole.directions && direct_cells(&whole))
        return whole.directions;
    free(whole.directions);
    return NULL;
}

pb_status pb_grid_has_every_step(const pb_map *map, bool *has_every_step) {
    uint8_t *steps = pb_grid_every_step(map);
    pb_status status = steps ? PB_OK : PB_ERR_MEMORY;
    *has_every_step = steps && !memcmp(steps, map->directions, map->layout.sites);
    free(steps);
    return status;
}

pb_status pb_builder_directions(pb_map_builder *builder) {
    pb_map *map = builder->map;
    map->directions = malloc(map->layout.sites);
    if (!map->directions || !direct_cells(map))
        return pb_fail_memory(builder->error);
    for (size_t i = 0; i < builder->options.forbidden_count; i++) {
        pb_query move = builder->options.forbidden[i];
        unsigned direction = 0;
        pb_status status = pb_direction_of_move(&map->layout, move, &direction, builder->error);
        if (status != PB_OK) {
            builder->fault = (pb_map_fault){PB_FAULT_FORBIDDEN, i};
            return status;
        }
        map->directions[move.from] &= (uint8_t) ~(1u << direction);
    }
    return PB_OK;
}
