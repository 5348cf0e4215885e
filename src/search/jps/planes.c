/* Places a grid's planes of bits, and keeps them up to date for a map that is edited in place. */
#include "base/allocator.h"
#include "search/jps/grid.h"

enum { FAR_WALL = 3 * PB_JPS_WORD_BITS };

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

/* The cell's distance along a ray to the wall that ends it; or FAR_WALL, if the ray finds a jump
 * point or is that long. So no edit changes a cell from further than that. */
PB_SPECIALISED unsigned steps_to_wall(const pb_jps_grid *grid, unsigned plane, pb_jps_point cell) {
    uint64_t next = pb_jps_bit_of(grid, plane, cell) + 1;
    for (unsigned steps = 0; steps < FAR_WALL; steps += PB_JPS_WORD_BITS) {
        uint64_t walls = ~pb_jps_load(grid->open, next + steps) & PB_JPS_WORD_MASK;
        if (pb_jps_load(grid->jumps, next + steps) & (walls ^ (walls - 1)) & PB_JPS_WORD_MASK)
            break;
        if (walls)
            return steps + pb_lowest_bit(walls);
    }
    return FAR_WALL;
}

/* Says whether that changed it. */
static inline bool put_hit(const pb_jps_grid *grid, unsigned plane, pb_jps_point cell, bool hit) {
    uint8_t *hits = &grid->hits[pb_jps_site(grid, cell)], old = *hits;
    *hits = (uint8_t)((old & ~(1U << plane)) | (unsigned)hit << plane);
    return *hits != old;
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

/* In the area, and then against the rays until a wall or a jump point hides it. */
PB_SPECIALISED void refresh_hits(const pb_jps_grid *grid, unsigned plane, pb_jps_point low,
                                 pb_jps_point high) {
    for (pb_jps_point cell = low; cell.y < high.y; cell.y++)
        for (cell.x = low.x; cell.x < high.x; cell.x++)
            put_hit(grid, plane, cell, steps_to_wall(grid, plane, cell) == FAR_WALL);
    pb_jps_point step = {pb_direction_x(plane), pb_direction_y(plane)};
    for (int32_t line = 0; line < (step.x ? high.y - low.y : high.x - low.x); line++) {
        pb_jps_point cell = {step.x > 0 ? low.x - 1
                             : step.x   ? high.x
                                        : low.x + line,
                             step.y > 0 ? low.y - 1
                             : step.y   ? high.y
                                        : low.y + line};
        if (pb_cell_site(&grid->map->layout, cell.x, cell.y) == PB_NO_SITE)
            return;
        for (unsigned steps = steps_to_wall(grid, plane, cell);;
             steps++, cell.x -= step.x, cell.y -= step.y) {
            if (put_hit(grid, plane, cell, steps >= FAR_WALL))
                refresh_busy(grid, cell);
            else if (steps >= FAR_WALL)
                break;
            uint64_t bit = pb_jps_bit_of(grid, plane, cell);
            if ((~pb_jps_load(grid->open, bit) | pb_jps_load(grid->jumps, bit)) & 1)
                break;
        }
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
