/* Turns a grid's directions into the masks of its tiles, 64 bits at a time. */
#include "flood/tiling.h"

#include <string.h>

#include "flood/moves.h"

enum { LAST = PB_TILE_SIDE - 1 };

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* A tile's directions: a word for each row, and in it a byte for each cell. */
typedef struct square {
    uint64_t words[PB_TILE_SIDE];
} square;

static uint32_t tiles_in(uint32_t cells) {
    return (cells + LAST) / PB_TILE_SIDE;
}

pb_tiling pb_tiling_measure(const pb_layout *layout) {
    uint32_t across = tiles_in(layout->width) + 1;
    return (pb_tiling){.across = across, .count = across * (tiles_in(layout->height) + 2) + 1};
}

static size_t form_bytes(const pb_tiling *tiling) {
    return (tiling->count * sizeof(pb_tile_form) + 63) / 64 * 64;
}

size_t pb_tiling_bytes(const pb_tiling *tiling) {
    return form_bytes(tiling) + (PB_SHARED_SHAPES + (size_t)tiling->count) * sizeof(pb_tile_shape);
}

/* As pb_directions_into, for eight cells whose neighbours are all in bounds. */
static uint64_t directions_into_row(const pb_map *map, pb_site site) {
    uint64_t word = 0;
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        pb_site from = site + pb_direction_offset(direction, map->layout.width);
        word |= (pb_get64(map->directions + from) >> pb_opposite(direction) & EACH_BYTE)
                << direction;
    }
    return word;
}

static square read_square(const pb_spread *spread, uint32_t x, uint32_t y) {
    const pb_map *map = spread->map;
    uint32_t width = map->layout.width, height = map->layout.height;
    bool reverse = spread->backwards && (!map->symmetric || map->first_arc);
    bool inner = x + PB_TILE_SIDE + reverse <= width && y + PB_TILE_SIDE + reverse <= height &&
                 x >= reverse && y >= reverse;
    square cells = {{0}};
    pb_site site = y * width + x;
    if (inner) {
        for (unsigned i = 0; i < PB_TILE_SIDE; i++, site += width)
            cells.words[i] =
                reverse ? directions_into_row(map, site) : pb_get64(map->directions + site);
        return cells;
    }
    for (unsigned i = 0; i < PB_TILE_SIDE && y + i < height; i++, site += width) {
        for (unsigned k = 0; k < PB_TILE_SIDE && x + k < width; k++) {
            uint64_t byte = reverse ? pb_directions_into(map, site + k) : map->directions[site + k];
            cells.words[i] |= byte << 8 * k;
        }
    }
    return cells;
}

static inline void trade_bytes(square *cells, unsigned apart, uint64_t mask) {
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < PB_TILE_SIDE; i++) {
        if (i & apart)
            continue;
        uint64_t differing = (cells->words[i] >> 8 * apart ^ cells->words[i + apart]) & mask;
        cells->words[i] ^= differing << 8 * apart;
        cells->words[i + apart] ^= differing;
    }
}

static square transposed(square cells) {
    trade_bytes(&cells, 1, UINT64_C(0x00ff00ff00ff00ff));
    trade_bytes(&cells, 2, UINT64_C(0x0000ffff0000ffff));
    trade_bytes(&cells, 4, UINT64_C(0x00000000ffffffff));
    return cells;
}

static inline uint64_t trade_bits(uint64_t word, unsigned apart, uint64_t mask) {
    uint64_t differing = (word ^ word >> apart) & mask;
    return word ^ differing ^ differing << apart;
}

/* All ones in the byte of each direction that moves by `lanes` along a line. */
static inline uint64_t directions_moving(unsigned layout, int lanes) {
    uint64_t bytes = 0;
    _Pragma("GCC unroll 8") for (unsigned direction = 0; direction < PB_DIRECTIONS;
                                 direction++) if ((layout == PB_BY_ROWS
                                                       ? pb_direction_x(direction)
                                                       : pb_direction_y(direction)) == lanes)
        bytes |= UINT64_C(0xff) << 8 * direction;
    return bytes;
}

/* Turns each line from a byte for each cell into a byte for each direction. */
static inline void mask_lines(square lines, unsigned layout, pb_tile_shape *shape) {
    uint64_t level = directions_moving(layout, 0);
    uint64_t up = directions_moving(layout, 1) & ~EACH_BYTE;
    uint64_t down = directions_moving(layout, -1) & ~(EACH_BYTE << LAST);
    _Pragma("GCC unroll 1") for (unsigned i = 0; i < PB_TILE_SIDE; i++) {
        uint64_t word = trade_bits(lines.words[i], 7, UINT64_C(0x00aa00aa00aa00aa));
        word = trade_bits(word, 14, UINT64_C(0x0000cccc0000cccc));
        word = trade_bits(word, 28, UINT64_C(0x00000000f0f0f0f0));
        pb_put64(shape->steps[layout][i], (word & level) | (word << 1 & up) | (word >> 1 & down));
    }
}

static void make_shape(const square *cells, pb_tile_shape *shape) {
    mask_lines(*cells, PB_BY_ROWS, shape);
    mask_lines(transposed(*cells), PB_BY_COLUMNS, shape);
}

static const uint8_t shared_directions[PB_SHARED_SHAPES] = {0, 0x0f, 0xff};

/* PB_SHARED_SHAPES if there is none. */
static uint32_t shared_shape(const square *cells) {
    uint64_t differing = 0, first = cells->words[0];
    for (unsigned i = 1; i < PB_TILE_SIDE; i++)
        differing |= cells->words[i] ^ first;
    uint32_t shape = differing ? PB_SHARED_SHAPES : 0;
    while (shape < PB_SHARED_SHAPES && first != shared_directions[shape] * EACH_BYTE)
        shape++;
    return shape;
}

static uint8_t openness(const square *cells) {
    uint64_t everywhere = (cells->words[0] | PB_NORTHWARDS * EACH_BYTE) &
                          (cells->words[LAST] | PB_SOUTHWARDS * EACH_BYTE);
    for (unsigned i = 1; i < LAST; i++)
        everywhere &= cells->words[i];
    uint64_t missing = ~(everywhere | PB_WESTWARDS | (uint64_t)PB_EASTWARDS << 8 * LAST);
    return (
        uint8_t)((missing ? 0 : PB_TILE_OPEN_8) |
                 (missing & shared_directions[PB_OPEN_4_SHAPE] * EACH_BYTE ? 0 : PB_TILE_OPEN_4));
}

static uint8_t corners_of(const square *cells) {
    uint64_t top = cells->words[0], bottom = cells->words[LAST];
    return (uint8_t)((top & 1U << PB_NORTH_WEST) | (top >> 8 * LAST & 1U << PB_NORTH_EAST) |
                     (bottom & 1U << PB_SOUTH_WEST) | (bottom >> 8 * LAST & 1U << PB_SOUTH_EAST));
}

static void form_tile(pb_tiling *tiling, uint32_t tile, const square *cells) {
    pb_tile_form *form = &tiling->forms[tile];
    if (form->shape < PB_SHARED_SHAPES) { /* one with a shape of its own keeps it */
        uint32_t shared = shared_shape(cells);
        form->shape = shared < PB_SHARED_SHAPES ? shared : tiling->shape_count++;
    }
    if (form->shape >= PB_SHARED_SHAPES)
        make_shape(cells, &tiling->shapes[form->shape]);
    form->corners = corners_of(cells);
    form->flags = openness(cells);
}

static void mark_links(pb_tiling *tiling, const pb_spread *spread) {
    const pb_layout *layout = &spread->map->layout;
    for (pb_site site = 0; spread->first_link && site < layout->sites; site++)
        if (spread->first_link[site] != spread->first_link[site + 1])
            tiling->forms[pb_tile_at(tiling, pb_site_x(layout, site), pb_site_y(layout, site))]
                .flags |= PB_TILE_LINKED;
}

static bool is_empty(const square *cells) {
    uint64_t any = 0;
    for (unsigned i = 0; i < PB_TILE_SIDE; i++)
        any |= cells->words[i];
    return !any;
}

static void form_band(pb_tiling *tiling, const pb_spread *old, const pb_spread *spread,
                      uint32_t y) {
    for (uint32_t x = 0; x < spread->map->layout.width; x += PB_TILE_SIDE) {
        square cells = read_square(spread, x, y);
        if (old) {
            square before = read_square(old, x, y);
            if (memcmp(&before, &cells, sizeof cells) == 0)
                continue;
        }
        if (old || !is_empty(&cells))
            form_tile(tiling, pb_tile_at(tiling, x, y), &cells);
    }
}

void pb_tiling_build(pb_tiling *tiling, const pb_spread *spread, void *memory) {
    tiling->forms = memset(memory, 0, form_bytes(tiling));
    tiling->shapes = (pb_tile_shape *)((char *)memory + form_bytes(tiling));
    tiling->shape_count = PB_SHARED_SHAPES;
    for (unsigned shape = 0; shape < PB_SHARED_SHAPES; shape++) {
        square cells;
        memset(&cells, shared_directions[shape], sizeof cells);
        make_shape(&cells, &tiling->shapes[shape]);
    }
    for (uint32_t y = 0; y < spread->map->layout.height; y += PB_TILE_SIDE)
        form_band(tiling, NULL, spread, y);
    mark_links(tiling, spread);
}

/* Whether the steps differ in the band of tiles at row y, or in the rows that touch it. */
static bool band_differs(const pb_map *old, const pb_map *map, uint32_t y) {
    size_t width = map->layout.width, height = map->layout.height;
    size_t first = y ? y - 1 : 0, end = y + PB_TILE_SIDE < height ? y + PB_TILE_SIDE + 1 : height;
    return memcmp(old->directions + first * width, map->directions + first * width,
                  (end - first) * width) != 0;
}

void pb_tiling_refresh(pb_tiling *tiling, const pb_spread *old, const pb_spread *spread) {
    for (uint32_t y = 0; y < spread->map->layout.height; y += PB_TILE_SIDE)
        if (band_differs(old->map, spread->map, y))
            form_band(tiling, old, spread, y);
    for (uint32_t tile = 0; old->first_link && tile < tiling->count; tile++)
        tiling->forms[tile].flags &= (uint8_t)~PB_TILE_LINKED;
    mark_links(tiling, spread);
}
