/* Decides whether a map suits corner labels, and finds its corners and jump points. */
#include "bake/corners/grid.h"

#include "base/array.h"
#include "engine/scratch.h"
#include "map/directions.h"
#include "map/step.h"

enum { TILE = 16, STRAIGHTS = 0xf };

static bool steps_are_two_way(const pb_map *map) {
    if (map->symmetric && !map->arc_count)
        return true;
    unsigned lacking = 0;
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        size_t offset =
            (size_t)(ptrdiff_t)(int32_t)pb_direction_offset(direction, map->layout.width);
        if (pb_direction_y(direction) * 2 + pb_direction_x(direction) < 0)
            continue;
        for (size_t site = 0; site + offset < map->layout.sites; site++)
            lacking |= map->directions[site] >> direction ^
                       map->directions[site + offset] >> pb_opposite(direction);
    }
    return !(lacking & 1);
}

static bool has_two_steps(const pb_map *map, pb_site site, unsigned first, unsigned second) {
    return map->directions[site] >> first & 1 &&
           map->directions[site + pb_direction_offset(first, map->layout.width)] >> second & 1;
}

/* Whether two straight steps can stand in for every diagonal one. */
static bool diagonals_are_spare(const pb_map *map) {
    for (pb_site site = 0; site < map->layout.sites; site++)
        for (unsigned way = PB_EAST; way <= PB_SOUTH; way++)
            if (map->directions[site] >> (PB_SOUTH_EAST + way) & 1 &&
                !has_two_steps(map, site, way, way + 1) && !has_two_steps(map, site, way + 1, way))
                return false;
    return true;
}

/* The method needs each link to weigh something, and a diagonal step to weigh more than a straight
 * one. Where they don't, all weights are multiplied by more than a path has such moves, and those
 * get 1 more. That also keeps a walk from step to step out of loops that cost nothing. */
static bool break_ties(pb_corner_grid *grid) {
    const pb_map *map = grid->map;
    bool level = grid->legs.diagonal == grid->legs.straight;
    grid->divisor = level ? (pb_weight)map->nodes + 1 : 1;
    for (uint32_t arc = 0; arc < map->arc_count && !level; arc++)
        grid->divisor += map->arc_weight[arc] == 0;
    grid->legs.straight *= grid->divisor;
    grid->legs.diagonal = grid->legs.diagonal * grid->divisor + level;
    return (pb_path_weight_bound(map) + 1) * (double)grid->divisor < (double)PB_WEIGHT_FAR / 8;
}

const char *pb_corner_grid_start(const pb_map *map, pb_corner_grid *grid) {
    *grid = (pb_corner_grid){.map = map};
    if (map->layout.kind != PB_MAP_GRID)
        return "the map is not a grid";
    if (map->layout.compass)
        return "the agent has a heading";
    if (map->rules.moves != PB_MOVES_8 && map->rules.moves != PB_MOVES_4)
        return "the cells are hexes";
    if (map->measures)
        return pb_measures_refusal(map);
    if (!pb_cells_are_square(&map->rules))
        return "the cells are not square";
    if (map->terrain_count > 1)
        return "the open cells differ in cost";
    if (!steps_are_two_way(map))
        return "some steps are forbidden in one direction only";
    pb_weight straight = map->terrain_count ? map->terrains[1].price[0] : 1;
    pb_weight diagonal = map->terrain_count ? map->terrains[1].price[1] : 2;
    if (map->rules.moves == PB_MOVES_8 && diagonal < straight)
        return "a diagonal step is shorter than a straight one";
    bool diagonals =
        map->rules.moves == PB_MOVES_8 && (diagonal < 2 * straight || !diagonals_are_spare(map));
    if (diagonals && diagonal > 2 * straight)
        return "a diagonal step is longer than two straight ones, and may pass between two walls";
    if (!pb_lay_out_legs(&grid->legs, map->layout.width, map->layout.height, diagonals))
        return "the grid has too many cells";
    grid->legs.straight = straight;
    grid->legs.diagonal = diagonals ? diagonal : 2 * straight;
    return break_ties(grid) ? NULL : "the costs of links and steps lie too far apart";
}

/* The steps of eight cells in a row, a byte each, and of their neighbours by straight direction. */
typedef struct cells {
    uint64_t own, beside[4];
} cells;

static cells cells_at(const pb_corner_grid *grid, size_t site) {
    const uint8_t *at = grid->steps + site;
    size_t width = grid->legs.width;
    return (cells){
        pb_get64(at),
        {pb_get64(at + 1), pb_get64(at + width), pb_get64(at - 1), pb_get64(at - width)}};
}

/* 1 in each byte that has a step. */
static inline uint64_t has(uint64_t steps, unsigned direction) {
    return steps >> direction & PB_LOW_BITS;
}

static inline uint64_t any_in_bytes(uint64_t bytes) {
    return (((bytes & PB_LOW_BITS * 0x7f) + PB_LOW_BITS * 0x7f) | bytes) >> 7 & PB_LOW_BITS;
}

static inline unsigned diagonal_between(unsigned a, unsigned b) {
    return PB_SOUTH_EAST + (b == (a + 1) % 4 ? a : b);
}

/* The turns after an arrival that no shorter way, or one that leads earlier, does without. */
PB_SPECIALISED uint64_t forced_exits(const cells *c, unsigned arrival, bool diagonals) {
    uint64_t unavoidable = 0;
    for (unsigned hand = 0; hand < 2; hand++) {
        if (pb_is_diagonal(arrival)) {
            unsigned on = (arrival + hand) % 4, back = pb_opposite((arrival + !hand) % 4);
            uint64_t entered = has(c->beside[back], pb_opposite(on));
            unavoidable |= (entered ^ PB_LOW_BITS) << back;
            unavoidable |= ((entered & has(c->beside[back], on)) ^ PB_LOW_BITS)
                           << diagonal_between(on, back);
            continue;
        }
        unsigned side = (arrival + 1 + 2 * hand) % 4, back = pb_opposite(arrival);
        uint64_t sidestep = has(c->beside[back], side);
        if (!diagonals) {
            unavoidable |= ((sidestep & has(c->beside[side], back)) ^ PB_LOW_BITS) << side;
            continue;
        }
        uint64_t slant = has(c->beside[back], diagonal_between(arrival, side));
        unavoidable |= (slant ^ PB_LOW_BITS) << side;
        unavoidable |= ((slant & has(c->beside[side], arrival)) ^ PB_LOW_BITS)
                       << diagonal_between(arrival, side);
        unavoidable |= (sidestep ^ PB_LOW_BITS) << diagonal_between(back, side);
    }
    return unavoidable & c->own & has(c->own, pb_opposite(arrival)) * UINT8_MAX;
}

PB_SPECIALISED uint64_t arrival_bits(const cells *c, unsigned arrival, bool diagonals) {
    return any_in_bytes(forced_exits(c, arrival, diagonals)) << arrival;
}

static uint64_t forcing_arrivals(const cells *c, bool diagonals) {
    if (!diagonals)
        return arrival_bits(c, PB_EAST, false) | arrival_bits(c, PB_WEST, false);
    return arrival_bits(c, PB_EAST, true) | arrival_bits(c, PB_SOUTH, true) |
           arrival_bits(c, PB_WEST, true) | arrival_bits(c, PB_NORTH, true) |
           arrival_bits(c, PB_SOUTH_EAST, true) | arrival_bits(c, PB_SOUTH_WEST, true) |
           arrival_bits(c, PB_NORTH_WEST, true) | arrival_bits(c, PB_NORTH_EAST, true);
}

static uint64_t marks_of(uint64_t steps, uint64_t arrivals, bool diagonals) {
    uint64_t used = any_in_bytes(steps | arrivals);
    uint64_t starts = (used & ~has(steps, diagonals ? PB_NORTH_WEST : PB_NORTH)) |
                      (used & ~has(steps, PB_NORTH_EAST)) << 1;
    return ((~steps | any_in_bytes(arrivals) * STRAIGHTS) & PB_LOW_BITS * STRAIGHTS) |
           starts << PB_MARK_RUN;
}

static pb_status copy_steps(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_corner_grid *grid = context;
    uint8_t *restrict steps = grid->steps, kept = grid->legs.diagonals ? UINT8_MAX : STRAIGHTS;
    const uint8_t *directions = grid->map->directions;
    for (size_t site = begin; site < end; site++)
        steps[site] = directions[site] & kept;
    memset(grid->arrivals + begin, 0, end - begin);
    const uint32_t *first_arc = grid->map->first_arc;
    for (size_t site = begin; site < end && first_arc; site++)
        if (first_arc[site] < first_arc[site + 1])
            grid->arrivals[site] = PB_ANY_ARRIVAL;
    return PB_OK;
}

/* `begin` is a multiple of 8. */
static pb_status find_arrivals(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_corner_grid *grid = context;
    bool diagonals = grid->legs.diagonals;
    for (size_t site = begin; site < end; site += 8) {
        cells c = cells_at(grid, site);
        uint64_t arrivals = pb_get64(grid->arrivals + site);
        if (c.own && ~(c.own & c.beside[0] & c.beside[1] & c.beside[2] & c.beside[3]))
            arrivals |= forcing_arrivals(&c, diagonals);
        pb_put64(grid->arrivals + site, arrivals);
        pb_put64(grid->marks + site, marks_of(c.own, arrivals, diagonals));
    }
    return pb_advance(worker, 0);
}

/* Corners are numbered tile by tile, along a Z-shaped curve. */
typedef struct tile {
    uint32_t corners, jump_points; /* how many it has, and later the numbers of the next */
} tile;

typedef struct tiling {
    pb_corner_grid *grid;
    tile *tiles;
    uint32_t across, down;
    bool counted;
} tiling;

static uint8_t slopes_of(unsigned arrival, unsigned exits, bool diagonals) {
    for (unsigned side = PB_SOUTH; side <= PB_NORTH && !diagonals; side += 2)
        exits |= (exits >> side & 1) << diagonal_between(arrival, side);
    return (exits >> PB_SOUTH_EAST | exits >> PB_NORTH_WEST) & 3;
}

/* The exits that are no longer than another way round the corner's cell. */
static unsigned gentle_exits(const pb_leg_grid *legs, unsigned arrival) {
    if (legs->diagonal == 2 * legs->straight)
        return ~(1U << pb_opposite(arrival));
    return 1U << arrival |
           (pb_is_diagonal(arrival)
                ? 1U << arrival % 4 | 1U << (arrival + 1) % 4
                : 1U << (PB_SOUTH_EAST + arrival) | 1U << (PB_SOUTH_EAST + (arrival + 3) % 4));
}

static void add_corner(pb_corner_grid *grid, pb_leg_cell at, tile *next) {
    pb_site site = pb_site_of_cell(&grid->legs, at);
    uint32_t corner = next->corners++;
    grid->corners[corner] = at;
    grid->corner_at[site] = corner;
    grid->first_jump[corner] = next->jump_points;
    bool diagonals = grid->legs.diagonals, ends_link = grid->arrivals[site] == PB_ANY_ARRIVAL;
    if (ends_link)
        grid->jump_points[next->jump_points++] =
            (pb_jump_point){corner, PB_ANY_ARRIVAL, UINT8_MAX, 0, 0};
    cells c = cells_at(grid, site);
    pb_corner_turns turns = {.slopes = ends_link ? 3 : 0};
    for (unsigned arrival = 0; arrival < PB_DIRECTIONS; arrival++) {
        bool stops = grid->arrivals[site] >> arrival & 1;
        unsigned exits = stops ? (uint8_t)forced_exits(&c, arrival, diagonals) : 0;
        turns.detours[arrival] = (uint8_t) ~(exits | gentle_exits(&grid->legs, arrival));
        if (!stops || ends_link)
            continue;
        exits |= (pb_is_diagonal(arrival) ? gentle_exits(&grid->legs, arrival) : 1U << arrival) &
                 (uint8_t)c.own;
        turns.slopes |= slopes_of(arrival, exits, diagonals);
        grid->jump_points[next->jump_points++] =
            (pb_jump_point){corner, (uint8_t)(1U << arrival), (uint8_t)exits, 0, 0};
    }
    grid->turns[corner] = turns;
}

static pb_status visit_tiles(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const tiling *t = context;
    pb_corner_grid *grid = t->grid;
    size_t width = grid->legs.width;
    for (size_t y = begin; y < end; y++) {
        const uint8_t *row = grid->arrivals + y * width;
        for (size_t first = 0; first < width; first += 8)
            for (uint64_t left = any_in_bytes(pb_get64(row + first)); left; left &= left - 1) {
                size_t x = first + (size_t)__builtin_ctzll(left) / 8;
                if (x >= width)
                    break;
                tile *own = &t->tiles[y / TILE * t->across + x / TILE];
                if (t->counted) {
                    add_corner(grid, (pb_leg_cell){(int32_t)x, (int32_t)y}, own);
                } else {
                    own->corners++;
                    own->jump_points += pb_jump_points_of(row[x]);
                }
            }
    }
    return PB_OK;
}

static void number_tiles(const tiling *t, uint32_t x, uint32_t y, uint32_t side, uint64_t sums[2]) {
    if (x >= t->across || y >= t->down)
        return;
    if (side > 1) {
        for (unsigned quarter = 0; quarter < 4; quarter++)
            number_tiles(t, x + quarter % 2 * side / 2, y + quarter / 2 * side / 2, side / 2, sums);
        return;
    }
    tile *own = &t->tiles[(size_t)y * t->across + x], counts = *own;
    *own = (tile){(uint32_t)sums[0], (uint32_t)sums[1]};
    sums[0] += counts.corners;
    sums[1] += counts.jump_points;
}

pb_status pb_number_corners(pb_worker *worker, pb_corner_grid *grid) {
    tiling t = {grid, NULL, grid->legs.width / TILE + 1, grid->legs.height / TILE + 1, false};
    size_t rows = TILE * (1 + (size_t)1024 / grid->legs.width);
    if (!(t.tiles = PB_TAKE_ZEROED(worker, tile, (size_t)t.across * t.down)))
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, grid->legs.height, rows, visit_tiles, &t);
    if (status != PB_OK)
        return status;
    uint64_t sums[2] = {0};
    uint32_t side = 1;
    while (side < t.across || side < t.down)
        side *= 2;
    number_tiles(&t, 0, 0, side, sums);
    if (sums[1] >= 1 << 27)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the map has too many corners for a table");
    grid->corner_count = (uint32_t)sums[0];
    grid->jump_count = (uint32_t)sums[1];
    if (!PB_RESIZE(grid->corners, sums[0]) || !PB_RESIZE(grid->first_jump, sums[0] + 1) ||
        !PB_RESIZE(grid->jump_points, sums[1]) || !PB_RESIZE(grid->turns, sums[0]) ||
        !PB_RESIZE(grid->corner_at, grid->map->layout.sites))
        return PB_ERR_MEMORY;
    grid->first_jump[grid->corner_count] = grid->jump_count;
    t.counted = true;
    return pb_for(worker, grid->legs.height, rows, visit_tiles, &t);
}

pb_status pb_mark_corners(pb_worker *worker, pb_corner_grid *grid) {
    const pb_map *map = grid->map;
    /* Lines are read up to nine steps past their ends. */
    size_t sites = map->layout.sites, margin = 9 * ((size_t)map->layout.width + 1) + 64;
    if (!(grid->block = malloc(3 * (sites + margin) + margin)))
        return PB_ERR_MEMORY;
    grid->steps = grid->block + margin;
    grid->arrivals = grid->steps + sites + margin;
    grid->marks = grid->arrivals + sites + margin;
    for (size_t i = 0; i < 4; i++)
        memset(grid->block + i * (sites + margin), 0, margin);
    pb_status status = pb_for(worker, sites, 1 << 14, copy_steps, grid);
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        grid->arrivals[map->arc_head[arc]] = PB_ANY_ARRIVAL;
    return status == PB_OK ? pb_for(worker, sites, 1 << 14, find_arrivals, grid) : status;
}

uint8_t *pb_new_corner_section(pb_corner_grid *grid, pb_corner_section id, uint64_t size) {
    grid->sections[id] =
        (pb_corner_bytes){size < SIZE_MAX ? calloc((size_t)size + 1, 1) : NULL, (size_t)size};
    return grid->sections[id].bytes;
}

uint8_t *pb_raw_corner_section(pb_corner_grid *grid, pb_corner_section id, uint64_t size) {
    grid->sections[id] =
        (pb_corner_bytes){size < SIZE_MAX ? malloc((size_t)size + 1) : NULL, (size_t)size};
    return grid->sections[id].bytes;
}

void pb_corner_grid_trim(pb_corner_grid *grid) {
    free(grid->block);
    free(grid->corners);
    free(grid->corner_at);
    free(grid->first_jump);
    free(grid->jump_points);
    free(grid->turns);
    for (size_t i = 0; i < 4; i++)
        free(grid->halts[i]);
    free(grid->run_starts);
    grid->block = NULL;
}

void pb_corner_grid_free(pb_corner_grid *grid) {
    if (grid->block)
        pb_corner_grid_trim(grid);
    for (size_t i = 0; i < PB_CORNER_SECTIONS; i++)
        free(grid->sections[i].bytes);
}
