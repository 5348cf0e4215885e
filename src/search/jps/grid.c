/* Lays a uniform grid out as strings of bits, and marks its jump points, corners and busy cells. */
#include "search/jps/grid.h"

#include "base/pages.h"

#define BLOCK 32
#define HUGE_PAGE ((size_t)2 << 20)

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The bits from one line of a plane to the next. */
static uint64_t stride_of(const pb_jps_grid *grid, unsigned plane) {
    return (uint64_t)(plane % 2 ? grid->planes[plane].per_x : grid->planes[plane].per_y);
}

/* Up to 32 cells, each 0 or 1, as bits. */
static uint32_t pack(const uint8_t *cells, size_t count) {
    uint32_t bits = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        bits |= (uint32_t)(pb_get64(cells + i) * UINT64_C(0x0102040810204080) >> 56) << i;
    for (; i < count; i++)
        bits |= (uint32_t)cells[i] << i;
    return bits;
}

static uint32_t reverse(uint32_t bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(bits);
}

/* Swaps the off-diagonal quarters of every square that is 2 * half bits wide. */
static inline void swap_quarters(uint32_t lines[BLOCK], unsigned half, uint32_t low) {
    for (unsigned square = 0; square < BLOCK; square += 2 * half) {
        for (unsigned i = square; i < square + half; i++) {
            uint32_t change = (lines[i] >> half ^ lines[i + half]) & low;
            lines[i] ^= change << half;
            lines[i + half] ^= change;
        }
    }
}

static void transpose(uint32_t lines[BLOCK]) {
    swap_quarters(lines, 16, 0x0000ffff);
    swap_quarters(lines, 8, 0x00ff00ff);
    swap_quarters(lines, 4, 0x0f0f0f0f);
    swap_quarters(lines, 2, 0x33333333);
    swap_quarters(lines, 1, 0x55555555);
}

static inline void set_bits(uint8_t *bits, uint64_t first, uint64_t values) {
    uint8_t *at = bits + first / 8;
    pb_put64(at, pb_get64(at) | values << first % 8);
}

/* Writes a block's lines to a plane and to its opposite. */
static void put_lines(const pb_jps_grid *grid, unsigned plane, pb_jps_point origin,
                      const uint32_t lines[BLOCK], size_t count) {
    uint8_t *open = grid->open;
    uint64_t forwards = pb_jps_bit_of(grid, plane, origin), stride = stride_of(grid, plane);
    uint64_t backwards = pb_jps_bit_of(grid, pb_opposite(plane), origin) - (BLOCK - 1);
    for (size_t i = 0; i < count; i++) {
        set_bits(open, forwards + i * stride, lines[i]);
        set_bits(open, backwards + i * stride, reverse(lines[i]));
    }
}

static void mark_open_cells(const pb_jps_grid *grid, pb_medium medium) {
    const uint8_t *water = grid->map->water;
    size_t width = grid->map->layout.width, height = grid->map->layout.height;
    for (size_t y = 0; y < height; y += BLOCK) {
        for (size_t x = 0; x < width; x += BLOCK) {
            size_t rows = smaller(height - y, BLOCK), columns = smaller(width - x, BLOCK);
            pb_jps_point origin = {(int32_t)x, (int32_t)y};
            uint32_t lines[BLOCK] = {0};
            for (size_t i = 0; i < rows; i++) {
                size_t first = (y + i) * width + x;
                uint32_t wet = water ? pack(water + first, columns) : 0;
                lines[i] = medium == PB_MEDIUM_WATER
                               ? wet
                               : pack(grid->map->terrain8 + first, columns) & ~wet;
            }
            put_lines(grid, PB_EAST, origin, lines, rows);
            transpose(lines);
            put_lines(grid, PB_SOUTH, origin, lines, columns);
        }
    }
}

/* Bits read 64 at a time from any bit on. A step back is an offset that wraps modulo 2^64. */
typedef struct view {
    const uint8_t *bytes;
    unsigned shift;
} view;

static inline view view_from(const uint8_t *bits, uint64_t first) {
    return (view){bits + first / 64 * 8, first % 64};
}

static inline uint64_t word_of(view from, size_t word) {
    const uint8_t *at = from.bytes + word * 8;
    return pb_get64(at) >> from.shift | pb_get64(at + 8) << 1 << (63 - from.shift);
}

/* Marks where a path that steps `ahead` bits at a time may turn, with the lines beside it `aside`
 * bits away: just past the end of a wall there, or just before the end if corners may be cut. */
static void mark_jump_points(const pb_jps_grid *grid, pb_jps_span plane, uint64_t ahead,
                             uint64_t aside, uint8_t *restrict jumps) {
    uint64_t gap = plane.first + (grid->rules.style == PB_JPS_CUTTING ? ahead : 0);
    view here = view_from(grid->open, plane.first);
    view left = view_from(grid->open, gap - aside);
    view left_wall = view_from(grid->open, gap - aside - ahead);
    view right = view_from(grid->open, gap + aside);
    view right_wall = view_from(grid->open, gap + aside - ahead);
    view before = view_from(grid->open, gap - ahead);
    for (size_t word = 0; word < plane.words; word++) {
        uint64_t turns = (word_of(left, word) & ~word_of(left_wall, word)) |
                         (word_of(right, word) & ~word_of(right_wall, word));
        pb_put64(jumps + plane.first / 8 + word * 8,
                 turns & word_of(here, word) & word_of(before, word));
    }
}

static void number_corners(pb_jps_grid *grid, pb_jps_span east, uint8_t *const jumps[4]) {
    uint32_t count = 0;
    for (size_t rank = east.first / 32; rank < grid->rank_count; rank++) {
        uint32_t corners = 0;
        for (unsigned direction = 0; direction < 4; direction++)
            corners |= pb_get32(jumps[direction] + rank * 4);
        grid->ranks[rank] = (pb_jps_rank){corners, count};
        count += corners ? pb_count_bits(corners) : 0;
    }
    grid->corner_count = count;
}

/* Spreads marks over open cells, `step` bits at a time, towards higher bits or lower ones. */
static inline void spread(const uint8_t *open, pb_jps_span plane, uint64_t step, bool upwards,
                          uint8_t *marks) {
    view behind = view_from(marks, upwards ? plane.first - step : plane.first + step);
    for (size_t i = 0; i < plane.words; i++) {
        size_t word = upwards ? i : plane.words - 1 - i, byte = plane.first / 8 + word * 8;
        uint64_t passable = pb_get64(open + byte);
        uint64_t marked = pb_get64(marks + byte) | (word_of(behind, word) & passable);
        for (uint64_t reach = step; marked && reach < 64; reach *= 2) {
            marked |= passable & (upwards ? marked << reach : marked >> reach);
            passable &= upwards ? passable << reach : passable >> reach;
        }
        pb_put64(marks + byte, marked);
    }
}

/* On entry, busy[i] holds the jump points of straight direction i. */
static void mark_busy_cells(const pb_jps_grid *grid, pb_jps_span east) {
    const uint8_t *open = grid->open;
    uint8_t *busy[4] = {grid->busy[0], grid->busy[1], grid->busy[2], grid->busy[3]};
    uint64_t stride = stride_of(grid, PB_EAST);
    spread(open, east, 1, false, busy[PB_EAST]);
    spread(open, east, stride, false, busy[PB_SOUTH]);
    spread(open, east, 1, true, busy[PB_WEST]);
    spread(open, east, stride, true, busy[PB_NORTH]);

    uint64_t steps[4] = {1, stride, UINT64_MAX, -stride};
    view straight[4], diagonal[4];
    for (unsigned i = 0; i < 4; i++) {
        straight[i] = view_from(open, east.first + steps[i]);
        diagonal[i] = view_from(open, east.first + steps[i] + steps[(i + 1) % 4]);
    }
    bool four = grid->rules.style == PB_JPS_FOUR;
    for (size_t word = 0; word < east.words; word++) {
        size_t byte = east.first / 8 + word * 8;
        const pb_jps_rank *ranks = grid->ranks + byte / 4;
        uint64_t corners = ranks[0].corners | (uint64_t)ranks[1].corners << 32;
        uint64_t hits[4], walls[4];
        for (unsigned i = 0; i < 4; i++) {
            hits[i] = pb_get64(busy[i] + byte);
            walls[i] = ~word_of(straight[i], word);
        }
        for (unsigned i = 0; i < 4; i++) {
            unsigned next = (i + 1) % 4;
            uint64_t by_style =
                four ? hits[PB_EAST] | hits[PB_WEST]
                     : hits[i] | hits[next] | walls[next] | ~word_of(diagonal[i], word);
            pb_put64(busy[i] + byte, corners | walls[i] | by_style);
        }
    }
}

/* Every plane ends in a blocked margin, so each section has its ends. */
static void find_ends(const pb_jps_grid *grid, size_t words) {
    pb_jps_ends next = {0};
    for (size_t word = words; word--;) {
        uint64_t walls = ~pb_get64(grid->open + word * 8), first = (uint64_t)word * 64;
        uint64_t stops = walls | pb_get64(grid->jumps + word * 8);
        if (walls)
            next.wall = first + (uint64_t)__builtin_ctzll(walls);
        if (stops)
            next.stop = first + (uint64_t)__builtin_ctzll(stops);
        grid->ends[first / PB_JPS_SECTION] = next;
    }
}

static void mark_all(pb_jps_grid *grid, const pb_jps_span spans[4], pb_medium medium) {
    mark_open_cells(grid, medium);
    uint64_t stride = stride_of(grid, PB_EAST), steps[4] = {1, stride, UINT64_MAX, -stride};
    for (unsigned i = 0; i < 4; i++) {
        mark_jump_points(grid, spans[i], 1, stride_of(grid, i), grid->jumps);
        mark_jump_points(grid, spans[PB_EAST], steps[i], steps[(i + 1) % 4], grid->busy[i]);
    }
    number_corners(grid, spans[PB_EAST], grid->busy);
    mark_busy_cells(grid, spans[PB_EAST]);
}

/* Adds the marks of the water, which has the same layout, to those of the land. */
static void merge_marks(pb_jps_grid *land, const pb_jps_grid *water, pb_jps_span east) {
    for (size_t byte = east.first / 8; byte < east.first / 8 + east.words * 8; byte++)
        for (unsigned i = 0; i < 4; i++)
            land->busy[i][byte] = (land->busy[i][byte] & land->open[byte]) |
                                  (water->busy[i][byte] & water->open[byte]);
    uint64_t dry_before = 0, wet_before = 0;
    for (size_t byte = 0; byte < (size_t)(land->jumps - land->open); byte += 8) {
        uint64_t dry = pb_get64(land->open + byte), wet = pb_get64(water->open + byte);
        uint64_t open = (dry & ~(wet << 1 | wet_before)) | (wet & ~(dry << 1 | dry_before));
        pb_put64(land->open + byte, open);
        pb_put64(land->jumps + byte,
                 (pb_get64(land->jumps + byte) | pb_get64(water->jumps + byte)) & open);
        dry_before = dry >> 63;
        wet_before = wet >> 63;
    }
    land->corner_count += water->corner_count;
    for (size_t rank = 0; rank < land->rank_count; rank++) {
        land->ranks[rank].corners |= water->ranks[rank].corners;
        land->ranks[rank].before += water->ranks[rank].before;
    }
}

/* Allocates the grid, and marks one medium as if the other were walls. */
static pb_status lay_out(pb_jps_grid *grid, const pb_map *map, pb_medium medium,
                         pb_jps_span spans[4]) {
    *grid = (pb_jps_grid){.map = map, .rules = pb_jps_rules_of(map)};
    size_t all_planes = pb_jps_place_planes(grid, spans), one_plane = spans[PB_SOUTH].first / 8;
    grid->rank_count = spans[PB_EAST].first / 32 + spans[PB_EAST].words * 2;
    bool long_lines = map->layout.width > PB_JPS_SECTION || map->layout.height > PB_JPS_SECTION;
    size_t sections = long_lines ? all_planes / (PB_JPS_SECTION / 8) + 1 : 0;
    grid->bytes = 2 * all_planes + 4 * one_plane + grid->rank_count * sizeof *grid->ranks +
                  sections * sizeof *grid->ends;
    /* A huge page costs less than the faults on the small ones that would make up most of it. */
    if (grid->bytes > HUGE_PAGE / 2 && grid->bytes < HUGE_PAGE)
        grid->bytes = HUGE_PAGE;
    grid->open = pb_pages_alloc(grid->bytes);
    if (!grid->open)
        return PB_ERR_MEMORY;
    grid->jumps = grid->open + all_planes;
    for (unsigned i = 0; i < 4; i++)
        grid->busy[i] = grid->jumps + all_planes + i * one_plane;
    grid->ranks = (pb_jps_rank *)(grid->busy[3] + one_plane);
    grid->ends = long_lines ? (pb_jps_ends *)(grid->ranks + grid->rank_count) : NULL;
    mark_all(grid, spans, medium);
    return PB_OK;
}

pb_status pb_jps_grid_init(pb_jps_grid *grid, const pb_map *map) {
    pb_jps_span spans[4];
    if (lay_out(grid, map, PB_MEDIUM_LAND, spans) != PB_OK)
        return PB_ERR_MEMORY;
    if (map->water) {
        pb_jps_grid water;
        if (lay_out(&water, map, PB_MEDIUM_WATER, spans) != PB_OK) {
            pb_jps_grid_free(grid);
            grid->open = NULL;
            return PB_ERR_MEMORY;
        }
        merge_marks(grid, &water, spans[PB_EAST]);
        pb_jps_grid_free(&water);
    }
    if (grid->ends)
        find_ends(grid, (size_t)(grid->jumps - grid->open) / 8);
    /* One leg at most leads to each corner, and four at most branch off in each row. A scan writes
     * a hop before it knows whether to keep it. */
    grid->max_hops = (uint32_t)smaller(grid->corner_count, 4 * (size_t)map->layout.height + 8) + 1;
    return PB_OK;
}

void pb_jps_grid_free(pb_jps_grid *grid) {
    pb_pages_free(grid->open, grid->bytes);
}
