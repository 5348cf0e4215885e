/* Works out the directions in which each cell of a grid may step. */
#include "map/directions.h"

#include <inttypes.h>
#include <string.h>

#include "map/draft.h"

enum {
    STRAIGHT = 1 << PB_EAST | 1 << PB_SOUTH | 1 << PB_WEST | 1 << PB_NORTH,
    LEANING_EAST = STRAIGHT | 1 << PB_NORTH_EAST | 1 << PB_SOUTH_EAST,
    LEANING_WEST = STRAIGHT | 1 << PB_NORTH_WEST | 1 << PB_SOUTH_WEST,
    LEANING_SOUTH = STRAIGHT | 1 << PB_SOUTH_EAST | 1 << PB_SOUTH_WEST,
    LEANING_NORTH = STRAIGHT | 1 << PB_NORTH_EAST | 1 << PB_NORTH_WEST,
};

/* The directions of a cell's neighbours: by set of moves, the row's parity and the column's. */
static const uint8_t neighbours[][2][2] = {
    [PB_MOVES_8] = {{UINT8_MAX, UINT8_MAX}, {UINT8_MAX, UINT8_MAX}},
    [PB_MOVES_4] = {{STRAIGHT, STRAIGHT}, {STRAIGHT, STRAIGHT}},
    [PB_MOVES_HEX_ODD_R] = {{LEANING_WEST, LEANING_WEST}, {LEANING_EAST, LEANING_EAST}},
    [PB_MOVES_HEX_EVEN_R] = {{LEANING_EAST, LEANING_EAST}, {LEANING_WEST, LEANING_WEST}},
    [PB_MOVES_HEX_ODD_Q] = {{LEANING_NORTH, LEANING_SOUTH}, {LEANING_NORTH, LEANING_SOUTH}},
    [PB_MOVES_HEX_EVEN_Q] = {{LEANING_SOUTH, LEANING_NORTH}, {LEANING_SOUTH, LEANING_NORTH}},
};

/* The row passes work on masks, all ones for true, so that they have no branch and vectorise. */
static inline uint8_t mask_of(bool condition) {
    return condition ? UINT8_MAX : 0;
}

/* Which cells of row y are in a medium; none below the grid. */
static void load_row(const pb_map *map, size_t y, pb_medium medium, uint8_t *restrict row) {
    size_t width = map->layout.width;
    if (y == map->layout.height) {
        memset(row, 0, width);
        return;
    }
    if (map->terrain8) {
        for (size_t x = 0; x < width; x++)
            row[x] = mask_of(map->terrain8[y * width + x] != 0);
    } else {
        for (size_t x = 0; x < width; x++)
            row[x] = mask_of(map->terrain32[y * width + x] != 0);
    }
    const uint8_t *water = map->water;
    for (size_t x = 0; water && x < width; x++)
        row[x] &= mask_of(water[y * width + x] == (medium == PB_MEDIUM_WATER));
}

static inline uint8_t passes_corner(uint8_t side, uint8_t other, uint8_t one, uint8_t always) {
    return (side & other) | ((side | other) & one) | always;
}

/* Each of the three rows has a blocked cell before and after it, so column x is at x + 1. */
static void direct_row(const uint8_t *above, const uint8_t *here, const uint8_t *below,
                       size_t width, pb_corners corners, uint8_t *restrict directions) {
    uint8_t one = mask_of(corners == PB_CORNERS_ONE);
    uint8_t always = mask_of(corners == PB_CORNERS_ALWAYS);
    for (size_t x = 0; x < width; x++) {
        uint8_t east = here[x + 2], south = below[x + 1], west = here[x], north = above[x + 1];
        uint8_t steps = (east & 1 << PB_EAST) | (south & 1 << PB_SOUTH) | (west & 1 << PB_WEST) |
                        (north & 1 << PB_NORTH);
        steps |= below[x + 2] & passes_corner(south, east, one, always) & 1 << PB_SOUTH_EAST;
        steps |= below[x] & passes_corner(south, west, one, always) & 1 << PB_SOUTH_WEST;
        steps |= above[x] & passes_corner(north, west, one, always) & 1 << PB_NORTH_WEST;
        steps |= above[x + 2] & passes_corner(north, east, one, always) & 1 << PB_NORTH_EAST;
        directions[x] |= steps & here[x + 1];
    }
}

static void keep_neighbours(uint8_t *restrict directions, size_t width, const uint8_t allowed[2]) {
    for (size_t x = 0; x + 1 < width; x += 2) {
        directions[x] &= allowed[0];
        directions[x + 1] &= allowed[1];
    }
    if (width % 2)
        directions[width - 1] &= allowed[0];
}

static pb_corners corner_rule(const pb_rules *rules) {
    return rules->moves == PB_MOVES_8 ? rules->corners : PB_CORNERS_ALWAYS;
}

/* Adds the steps within one medium. */
static bool direct_medium(const pb_map *map, pb_medium medium) {
    size_t width = map->layout.width, stride = width + 2;
    uint8_t *rows = calloc(3, stride);
    if (!rows)
        return false;
    pb_corners corners = corner_rule(&map->rules);
    load_row(map, 0, medium, rows + stride + 1);
    for (size_t y = 0; y < map->layout.height; y++) {
        uint8_t *below = rows + (y + 2) % 3 * stride, *directions = map->directions + y * width;
        load_row(map, y + 1, medium, below + 1);
        direct_row(rows + y % 3 * stride, rows + (y + 1) % 3 * stride, below, width, corners,
                   directions);
        keep_neighbours(directions, width, neighbours[map->rules.moves][y % 2]);
    }
    free(rows);
    return true;
}

static bool direct_cells(const pb_map *map) {
    memset(map->directions, 0, map->layout.sites);
    return direct_medium(map, PB_MEDIUM_LAND) &&
           (!map->water || direct_medium(map, PB_MEDIUM_WATER));
}

uint8_t pb_steps_among(const pb_rules *rules, uint32_t x, uint32_t y,
                       const bool open[PB_BLOCK_CELLS]) {
    uint8_t rows[PB_BLOCK_CELLS], steps = 0;
    for (size_t i = 0; i < PB_BLOCK_CELLS; i++)
        rows[i] = mask_of(open[i]);
    direct_row(rows, rows + 3, rows + 6, 1, corner_rule(rules), &steps);
    return steps & neighbours[rules->moves][y % 2][x % 2];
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

static pb_status forbid(pb_map *map, pb_query move, pb_error *error) {
    const pb_layout *layout = &map->layout;
    if (move.from >= layout->sites || move.to >= layout->sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "it %s outside the map",
                       move.from >= layout->sites ? "starts" : "ends");
    int64_t x = pb_site_x(layout, move.from), y = pb_site_y(layout, move.from);
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        if (move.to ==
            pb_cell_site(layout, x + pb_direction_x(direction), y + pb_direction_y(direction))) {
            map->directions[move.from] &= (uint8_t) ~(1u << direction);
            return PB_OK;
        }
    }
    return pb_fail(error, PB_ERR_ARGUMENT,
                   "cells %" PRId64 ",%" PRId64 " and %" PRIu32 ",%" PRIu32 " are not neighbours",
                   x, y, pb_site_x(layout, move.to), pb_site_y(layout, move.to));
}

pb_status pb_draft_directions(pb_draft *draft) {
    pb_map *map = draft->map;
    map->directions = malloc(map->layout.sites);
    if (!map->directions || !direct_cells(map))
        return pb_fail_memory(draft->error);
    for (size_t i = 0; i < draft->options.forbidden_count; i++) {
        pb_status status = forbid(map, draft->options.forbidden[i], draft->error);
        if (status != PB_OK) {
            draft->fault = (pb_map_fault){PB_FAULT_FORBIDDEN, i};
            return status;
        }
    }
    return PB_OK;
}
