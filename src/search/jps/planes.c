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
    grid->bytes = 2 * all_planes + one_plane;
    grid->open = PB_ALLOCATE(allocator, uint8_t, grid->bytes);
    if (!grid->open)
        return false;
    grid->jumps = grid->open + all_planes;
    for (unsigned i = 0; i < 4; i++)
        grid->busy[i] = grid->jumps + all_planes;
    memset(grid->busy[0], UINT8_MAX, one_plane);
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
    unsigned sides = 0xaU >> (plane & 1) & 0xf;
    bool cuts = grid->rules.style == PB_JPS_CUTTING;
    for (pb_jps_point first = low; first.y < high.y; first.y++) {
        uint64_t bit = pb_jps_bit_of(grid, plane, first);
        pb_site site = pb_jps_site(grid, first);
        for (int32_t x = low.x; x < high.x; x++, site++, bit += across) {
            unsigned steps = directions[site], entered = steps >> pb_opposite(plane) & 1;
            /* A wall at the side ends just before the cell, or just after it if corners may be cut.
             */
            unsigned turns = cuts ? directions[site + (steps >> plane & 1) * ahead] & ~steps
                                  : steps & ~(unsigned)directions[site - entered * ahead];
            put_plane_bit(open, bit, entered);
            put_plane_bit(jumps, bit, entered & ((turns & sides) != 0));
        }
    }
}

void pb_jps_grid_refresh(const pb_jps_grid *grid, pb_jps_point low, pb_jps_point high) {
    refresh_plane(grid, PB_EAST, low, high);
    refresh_plane(grid, PB_SOUTH, low, high);
    refresh_plane(grid, PB_WEST, low, high);
    refresh_plane(grid, PB_NORTH, low, high);
}
