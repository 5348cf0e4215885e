/* Places a grid's planes of bits, and keeps them up to date for a map that is edited in place. */
#include "base/allocator.h"
#include "search/jps/grid.h"

size_t pb_jps_place_planes(pb_jps_grid *grid, pb_jps_span spans[4]) {
    int64_t width = grid->map->layout.width, height = grid->map->layout.height, at = 0;
    for (unsigned plane = 0; plane < 4; plane++) {
        int64_t length = plane % 2 ? height : width, lines = plane % 2 ? width : height;
        int64_t stride = length + 1, margin = (stride / 64 + 3) * 64;
        int64_t along = plane < 2 ? 1 : -1;
        at += margin;
        grid->planes[plane] = (pb_jps_plane){.origin = plane < 2 ? at : at + length - 1,
                                             .per_x = plane % 2 ? stride : along,
                                             .per_y = plane % 2 ? along : stride};
        int64_t words = lines * stride / 64 + 1;
        spans[plane] = (pb_jps_span){(uint64_t)at, (size_t)words};
        at += words * 64 + margin;
    }
    return (size_t)(at / 8);
}

bool pb_jps_grid_init_blocked(pb_jps_grid *grid, const pb_map *map, pb_jps_rules rules,
                              const pb_allocator *allocator) {
    pb_jps_span spans[4];
    memset(grid, 0, sizeof *grid);
    grid->map = map;
    grid->rules = rules;
    size_t all_planes = pb_jps_place_planes(grid, spans);
    size_t one_plane = (size_t)(spans[PB_SOUTH].first / 8);
    grid->bytes = 2 * all_planes + 4 * one_plane + map->layout.sites;
    grid->open = PB_ALLOCATE(allocator, uint8_t, grid->bytes);
    if (!grid->open)
        return false;
    grid->jumps = grid->open + all_planes;
    for (unsigned i = 0; i < 4; i++)
        grid->busy[i] = grid->jumps + all_planes + i * one_plane;
    memset(grid->busy[0], UINT8_MAX, 4 * one_plane);
    grid->hits = grid->busy[3] + one_plane;
    grid->corner_count = map->layout.sites;
    /* Four legs at most branch off in each row. */
    grid->max_hops = map->layout.height < UINT32_MAX / 8 ? 4 * map->layout.height + 9 : UINT32_MAX;
    return true;
}

static inline void put_plane_bit(uint8_t *bits, uint64_t bit, unsigned value) {
    bits[bit / 8] = (uint8_t)((bits[bit / 8] & ~(1U << bit % 8)) | value << bit % 8);
}

/* A cell is open in a plane if a step that way enters it. Straight steps all have a reverse. */
PB_SPECIALISED void refresh_plane(const pb_jps_grid *grid, unsigned plane, pb_jps_point low,
                                  pb_jps_point high) {
    const uint8_t *directions = grid->map->directions;
    uint8_t *open = grid->open, *jumps = grid->jumps;
    uint32_t ahead = pb_direction_offset(plane, grid->map->layout.width);
    uint64_t across = (uint64_t)grid->planes[plane].per_x;
    unsigned sides = 0xaU >> (plane & 1) & 0xf, before = 1U << (plane + 3) % 4;
    bool cuts = grid->rules.style == PB_JPS_CUTTING;
    for (pb_jps_point first = low; first.y < high.y; first.y++) {
        uint64_t bit = pb_jps_bit_of(grid, plane, first);
        pb_site site = pb_jps_site(grid, first);
        for (int32_t x = low.x; x < high.x; x++, site++, bit += across) {
            unsigned steps = directions[site], entered = steps >> pb_opposite(plane) & 1;
            /* A wall at the side has just ended; or if corners may be cut, a diagonal passes it. */
            unsigned passing = (steps >> 4 & before) | pb_jps_rotate(steps >> 4 & 1U << plane, 1);
            unsigned turns =
                cuts ? passing & ~steps : steps & ~(unsigned)directions[site - entered * ahead];
            put_plane_bit(open, bit, entered);
            put_plane_bit(jumps, bit, entered & ((turns & sides) != 0));
        }
    }
}

/* Works out whether a cell's ray finds a jump point, from the next cell's. Says if that changed. */
PB_SPECIALISED bool refresh_hit(const pb_jps_grid *grid, unsigned plane, pb_jps_point cell) {
    pb_site site = pb_jps_site(grid, cell);
    uint64_t next = pb_jps_bit_of(grid, plane, cell) + 1;
    unsigned goes = grid->map->directions[site] >> plane & 1, old = grid->hits[site];
    unsigned ahead = grid->hits[site + goes * pb_direction_offset(plane, grid->map->layout.width)];
    unsigned hit = goes & (grid->jumps[next / 8] >> next % 8 | ahead >> plane);
    grid->hits[site] = (uint8_t)((old & ~(1U << plane)) | hit << plane);
    return grid->hits[site] != old;
}

static inline void refresh_busy(const pb_jps_grid *grid, pb_jps_point cell) {
    pb_site site = pb_jps_site(grid, cell);
    uint64_t bit = pb_jps_bit_of(grid, PB_EAST, cell);
    unsigned hits = grid->hits[site], busy = hits | pb_jps_rotate(hits, 3), all_steps = UINT8_MAX;
    if (grid->rules.style == PB_JPS_FOUR) {
        busy = hits & (1U << PB_EAST | 1U << PB_WEST) ? 0xf : 0;
        all_steps = 0xf;
    }
    busy = (grid->map->directions[site] & all_steps) == all_steps ? busy : 0xf;
    for (unsigned lead = 0; lead < 4; lead++)
        put_plane_bit(grid->busy[lead], bit, busy >> lead & 1);
}

/* Goes against the rays: through the area, and then out of it for as long as they change. */
PB_SPECIALISED void refresh_hits(const pb_jps_grid *grid, unsigned plane, pb_jps_point low,
                                 pb_jps_point high) {
    const pb_layout *layout = &grid->map->layout;
    pb_jps_point step = {pb_direction_x(plane), pb_direction_y(plane)};
    for (int32_t row = 0; row < high.y - low.y; row++) {
        for (int32_t column = 0; column < high.x - low.x; column++) {
            pb_jps_point cell = {step.x > 0 ? high.x - 1 - column : low.x + column,
                                 step.y > 0 ? high.y - 1 - row : low.y + row};
            refresh_hit(grid, plane, cell);
        }
    }
    for (int32_t line = 0; line < (step.x ? high.y - low.y : high.x - low.x); line++) {
        pb_jps_point cell = {step.x > 0 ? low.x - 1
                             : step.x   ? high.x
                                        : low.x + line,
                             step.y > 0 ? low.y - 1
                             : step.y   ? high.y
                                        : low.y + line};
        for (; pb_cell_site(layout, cell.x, cell.y) != PB_NO_SITE && refresh_hit(grid, plane, cell);
             cell.x -= step.x, cell.y -= step.y)
            refresh_busy(grid, cell);
    }
}

void pb_jps_grid_refresh(const pb_jps_grid *grid, pb_jps_point low, pb_jps_point high) {
    refresh_plane(grid, PB_EAST, low, high);
    refresh_plane(grid, PB_SOUTH, low, high);
    refresh_plane(grid, PB_WEST, low, high);
    refresh_plane(grid, PB_NORTH, low, high);
    refresh_hits(grid, PB_EAST, low, high);
    refresh_hits(grid, PB_SOUTH, low, high);
    refresh_hits(grid, PB_WEST, low, high);
    refresh_hits(grid, PB_NORTH, low, high);
    for (pb_jps_point cell = low; cell.y < high.y; cell.y++)
        for (cell.x = low.x; cell.x < high.x; cell.x++)
            refresh_busy(grid, cell);
}
