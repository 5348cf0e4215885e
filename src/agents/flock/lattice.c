/* Works out the shape of a grid's cells, and where their walls are. */
#include "agents/flock/lattice.h"

#include <inttypes.h>
#include <pathbake/flock.h>

#include "base/error.h"

#define HEX_PITCH 0.8660254F

pb_status pb_lattice_of(const pb_map *map, pb_lattice *lattice, pb_error *error) {
    const pb_layout *layout = &map->layout;
    if (layout->kind != PB_MAP_GRID)
        return pb_fail(error, PB_ERR_ARGUMENT, "steering needs a grid, and this map is a graph");
    if (layout->width > PB_MAX_FLOCK_SIDE || layout->height > PB_MAX_FLOCK_SIDE)
        return pb_fail(error, PB_ERR_LIMIT,
                       "the map is %" PRIu32 " x %" PRIu32 ", and steering takes sides up to %d",
                       layout->width, layout->height, PB_MAX_FLOCK_SIDE);
    pb_moves moves = map->rules.moves;
    bool in_rows = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_EVEN_R;
    bool in_columns = moves == PB_MOVES_HEX_ODD_Q || moves == PB_MOVES_HEX_EVEN_Q;
    *lattice = (pb_lattice){.map = map,
                            .pitch = {in_columns ? HEX_PITCH : 1, in_rows ? HEX_PITCH : 1},
                            .parity = {in_columns, in_rows},
                            .corners = in_rows || in_columns ? 0 : 0xf0};
    lattice->box = (pb_vector){1 / lattice->pitch.x, 1 / lattice->pitch.y};
    lattice->shapes[moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q].shift =
        (pb_vector){in_rows ? 0.5F : 0, in_columns ? 0.5F : 0};
    for (uint16_t parity = 0; parity < 2; parity++) {
        pb_cell_shape *shape = &lattice->shapes[parity];
        for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
            pb_grid_cell beside = pb_cell_beside((pb_grid_cell){parity, parity}, direction);
            pb_vector step = {(float)pb_direction_x(direction) * lattice->pitch.x,
                              (float)pb_direction_y(direction) * lattice->pitch.y};
            step = pb_vector_add(
                step, pb_vector_add(pb_shape_of(lattice, beside)->shift, shape->shift, -1), 1);
            shape->steps[direction] = step;
            shape->faces |= (unsigned)(pb_vector_dot(step, step) < 1.5F) << direction;
        }
    }
    return PB_OK;
}

static bool can_turn(const pb_map *map, pb_site site, unsigned first, unsigned second) {
    return map->directions[site] >> first & 1 &&
           map->directions[site + pb_direction_offset(first, map->layout.width)] >> second & 1;
}

uint8_t pb_lattice_walls(const pb_lattice *lattice, pb_grid_cell cell) {
    const pb_map *map = lattice->map;
    pb_site site = pb_site_of(lattice, cell);
    unsigned walls = pb_shape_of(lattice, cell)->faces & ~(unsigned)map->directions[site];
    for (unsigned side = 0; lattice->corners && side < 4; side++) {
        unsigned other = (side + 1) % 4;
        if (!can_turn(map, site, side, other) || !can_turn(map, site, other, side))
            walls |= 1U << (PB_SOUTH_EAST + side);
    }
    return (uint8_t)walls;
}
