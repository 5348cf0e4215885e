/* Lays a uniform grid out as strings of bits, and marks its jump points and corners. */
#include "search/jps_grid.h"

#include <stdlib.h>

#define BLOCK 32

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The bits from one line of a plane to the next. */
static uint64_t stride_of(const pb_jps_grid *grid, unsigned plane) {
    return (uint64_t)(plane % 2 ? grid->planes[plane].per_x : grid->planes[plane].per_y);
}

/* Places the planes, with blocked margins that a look at the lines beside stays within. Plane i has
 * the bits from begin[i] to end[i]. Returns the bytes that they take together. */
static size_t place_planes(pb_jps_grid *grid, uint64_t begin[4], uint64_t end[4]) {
    int64_t width = grid->map->layout.width, height = grid->map->layout.height, at = 0;
    for (unsigned plane = 0; plane < 4; plane++) {
        int64_t length = plane % 2 ? height : width, lines = plane % 2 ? width : height;
        int64_t stride = length + 1, margin = (stride / 64 + 3) * 64;
        int64_t along = plane < 2 ? 1 : -1;
        at += margin;
        grid->planes[plane] = (pb_jps_plane){.origin = plane < 2 ? at : at + length - 1,
                                             .per_x = plane % 2 ? stride : along,
                                             .per_y = plane % 2 ? along : stride};
        begin[plane] = (uint64_t)at;
        at += (lines * stride / 64 + 1) * 64;
        end[plane] = (uint64_t)at;
        at += margin;
    }
    return (size_t)(at / 8);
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

static void mark_open_cells(const pb_jps_grid *grid) {
    size_t width = grid->map->layout.width, height = grid->map->layout.height;
    for (size_t y = 0; y < height; y += BLOCK) {
        for (size_t x = 0; x < width; x += BLOCK) {
            size_t rows = smaller(height - y, BLOCK), columns = smaller(width - x, BLOCK);
            pb_jps_point origin = {(int32_t)x, (int32_t)y};
            uint32_t lines[BLOCK] = {0};
            for (size_t i = 0; i < rows; i++)
                lines[i] = pack(grid->map->terrain8 + (y + i) * width + x, columns);
            put_lines(grid, PB_EAST, origin, lines, rows);
            transpose(lines);
            put_lines(grid, PB_SOUTH, origin, lines, columns);
        }
    }
}

/* The cells from bit `at` on where a path may turn towards the cell `aside` bits away, after a step
 * of `ahead` bits: just past the end of a wall on that side, or just before it if corners may be
 * cut. Offsets are modulo 2^64. */
static inline uint64_t turning_cells(const uint8_t *open, bool cutting, uint64_t at, uint64_t ahead,
                                     uint64_t aside) {
    uint64_t gap = at + aside + (cutting ? ahead : 0);
    return pb_jps_load(open, at) & pb_jps_load(open, at - (cutting ? 0 : ahead)) &
           pb_jps_load(open, gap) & ~pb_jps_load(open, gap - ahead);
}

static inline uint64_t jump_points(const uint8_t *open, bool cutting, uint64_t at, uint64_t ahead,
                                   uint64_t aside) {
    return turning_cells(open, cutting, at, ahead, aside) |
           turning_cells(open, cutting, at, ahead, -aside);
}

static void mark_jump_points(const pb_jps_grid *grid, unsigned plane, uint64_t begin,
                             uint64_t end) {
    bool cutting = grid->rules.style == PB_JPS_CUTTING;
    const uint8_t *open = grid->open;
    uint8_t *jumps = grid->jumps;
    uint64_t stride = stride_of(grid, plane);
    for (uint64_t at = begin; at < end; at += PB_JPS_WORD_BITS)
        pb_put64(jumps + at / 8, jump_points(open, cutting, at, 1, stride) & PB_JPS_WORD_MASK);
}

static void number_corners(pb_jps_grid *grid, uint64_t begin, uint64_t end) {
    bool cutting = grid->rules.style == PB_JPS_CUTTING;
    const uint8_t *open = grid->open;
    uint64_t stride = stride_of(grid, PB_EAST);
    uint32_t count = 0;
    for (uint64_t at = begin; at < end; at += 32) {
        uint64_t corners =
            pb_jps_load(grid->jumps, at) | jump_points(open, cutting, at, UINT64_MAX, stride);
        /* Otherwise each vertical jump point is a horizontal one too. */
        if (cutting)
            corners |=
                jump_points(open, true, at, stride, 1) | jump_points(open, true, at, -stride, 1);
        grid->ranks[at / 32] = (pb_jps_rank){(uint32_t)corners, count};
        count += pb_count_bits((uint32_t)corners);
    }
    grid->corner_count = count;
}

pb_status pb_jps_grid_init(pb_jps_grid *grid, const pb_map *map) {
    *grid = (pb_jps_grid){.map = map, .rules = pb_jps_rules_of(map)};
    uint64_t begin[4], end[4];
    size_t plane_bytes = place_planes(grid, begin, end);
    grid->rank_count = (size_t)(end[PB_EAST] / 32);
    grid->bytes = 2 * plane_bytes + grid->rank_count * sizeof *grid->ranks;
    grid->open = calloc(plane_bytes, 1);
    grid->jumps = calloc(plane_bytes, 1);
    grid->ranks = calloc(grid->rank_count, sizeof *grid->ranks);
    if (!grid->open || !grid->jumps || !grid->ranks) {
        pb_jps_grid_free(grid);
        return PB_ERR_MEMORY;
    }
    mark_open_cells(grid);
    for (unsigned plane = 0; plane < 4; plane++)
        mark_jump_points(grid, plane, begin[plane], end[plane]);
    number_corners(grid, begin[PB_EAST], end[PB_EAST]);
    /* One leg at most leads to each corner, and four at most branch off in each row. A scan writes
     * a hop before it knows whether to keep it. */
    grid->max_hops = (uint32_t)smaller(grid->corner_count, 4 * (size_t)map->layout.height + 8) + 1;
    return PB_OK;
}

void pb_jps_grid_free(pb_jps_grid *grid) {
    free(grid->open);
    free(grid->jumps);
    free(grid->ranks);
}
