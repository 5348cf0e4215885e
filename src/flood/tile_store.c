/* Keeps a grid's weights in tiles of 32-bit cells, or 64-bit ones once those are too few. */
#include "flood/tiles.h"

enum { STEPS_PER_RANK = 4 }; /* at most; tiles whose keys are closer than that go in any order */

enum { READ_AHEAD = 24 }; /* tiles */
enum { SLOTS_PER_LINE = PB_CACHE_LINE / sizeof(uint32_t) };

void pb_tiles_reserve(pb_tile_store *store, pb_slot_run *spare) {
    spare->next = atomic_fetch_add_explicit(&store->slot_count, spare->size, memory_order_relaxed);
    spare->end = spare->next + spare->size;
    memset(store->owners + spare->next, 0, spare->size * sizeof *store->owners);
}

/* In place, from the last slot down, as each moves up over ones that have moved already. */
static void widen(pb_tile_store *store) {
    for (size_t slot = store->slot_count; slot-- > 0;) {
        if (slot && !store->owners[slot])
            continue;
        uint32_t narrow[PB_TILE_CELLS];
        uint64_t wide[PB_TILE_CELLS];
        memcpy(narrow, store->cells + slot * sizeof narrow, sizeof narrow);
        for (unsigned i = 0; i < PB_TILE_CELLS; i++)
            wide[i] = narrow[i] ? narrow[i] + (PB_TILE_FAR(true) - PB_TILE_FAR(false)) : 0;
        memcpy(store->cells + slot * sizeof wide, wide, sizeof wide);
    }
    store->wide = true;
}

static void mask_prices(pb_tile_store *store, const pb_weight prices[2]) {
    pb_weight far = PB_TILE_FAR(store->wide);
    if (store->prices_far == far && memcmp(store->prices, prices, sizeof store->prices) == 0)
        return;
    store->prices_far = far;
    memcpy(store->prices, prices, sizeof store->prices);
    size_t index = 0;
    for (unsigned kind = 0; kind < 2; kind++)
        for (unsigned mask = 0; mask <= UINT8_MAX; mask++)
            for (unsigned lane = 0; lane < PB_TILE_SIDE; lane++)
                pb_set_nearness(store->masked_prices, index++,
                                mask >> lane & 1 ? prices[kind] : far, store->wide);
}

static bool is_uniform(const pb_map *map) {
    return map->terrain_count == 1 && pb_cells_are_square(&map->rules);
}

/* A shortest path across an open tile keeps to one sweep's fan, unless it pays to zigzag. */
static uint8_t plain_flag(const pb_map *map) {
    if (!is_uniform(map))
        return 0;
    if (map->rules.moves == PB_MOVES_4)
        return PB_TILE_OPEN_4;
    return map->terrains[1].price[1] >= map->terrains[1].price[0] ? PB_TILE_OPEN_8 : 0;
}

void pb_tiles_configure(pb_flood *flood, bool wide) {
    pb_tile_store *store = &flood->tiles;
    const pb_map *map = flood->view.map;
    const pb_flood_units *units = &flood->view.units;
    pb_weight heaviest = flood->range.heaviest_step * units->multiplier;
    if (!store->wide && (wide || heaviest >= PB_NARROW_STEP_LIMIT))
        widen(store);

    pb_weight prices[2] = {0, 0};
    for (unsigned kind = 0; kind < 2 && is_uniform(map); kind++)
        prices[kind] = map->terrains[1].price[kind] * units->multiplier;
    mask_prices(store, prices);
    store->plain_flag = plain_flag(map);
    store->open_shape = map->rules.moves == PB_MOVES_4 ? PB_OPEN_4_SHAPE : PB_OPEN_8_SHAPE;

    /* No step from a cell within the limit is lost to overflow. */
    pb_weight highest = PB_TILE_FAR(store->wide) - 1;
    pb_weight limit = store->wide ? highest : highest - heaviest;
    store->rules = (pb_tile_rules){
        .grid = {map->layout.width, map->layout.height, map->rules, map->terrains,
                 map->terrain_count, map->terrain8, map->terrain32, map->surface},
        .backwards = flood->view.direction == PB_FLOOD_TO_GOALS,
        .multiplier = units->multiplier,
        .masked_prices = store->masked_prices,
        .cap = units->cap < highest ? units->cap : highest,
        .limit = units->cap < limit ? units->cap : limit,
    };
}

void pb_tiles_clear(pb_flood *flood) {
    pb_tile_store *store = &flood->tiles;
    uint32_t count = store->slot_count;
    if (count > store->tiling.count / SLOTS_PER_LINE)
        memset(store->slots, 0, store->tiling.count * sizeof *store->slots);
    else
        for (uint32_t slot = 1; slot < count; slot++)
            store->slots[store->owners[slot]] = 0;
    store->slot_count = 1;
    store->wide = false;
    memset(store->cells, 0, pb_tile_bytes(false));
    flood->spare = (pb_slot_run){.size = PB_SLOT_RUN};
    flood->wavefront.is_set_up = false;
    pb_tiles_configure(flood, false);
    double rank = (double)(flood->range.usual_step * flood->view.units.multiplier) * STEPS_PER_RANK;
    flood->queue.shift = (unsigned)ilogb(fmin(rank, 0x1p50));
}

static unsigned cell_index(uint32_t x, uint32_t y) {
    return y % PB_TILE_SIDE * PB_TILE_SIDE + x % PB_TILE_SIDE;
}

static inline pb_weight weight_of(pb_weight nearness, bool wide) {
    return nearness ? PB_TILE_FAR(wide) - nearness : PB_WEIGHT_FAR;
}

pb_weight pb_tiles_weight(const pb_flood *flood, pb_site site) {
    const pb_tile_store *store = &flood->tiles;
    const pb_layout *layout = &flood->view.map->layout;
    uint32_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    const void *cells = pb_tile_cells(store, pb_tile_at(&store->tiling, x, y), store->wide);
    return weight_of(pb_nearness_at(cells, cell_index(x, y), store->wide), store->wide);
}

void pb_tiles_set_weight(pb_flood *flood, pb_site site, pb_weight weight) {
    if (weight <= flood->view.units.cap && weight > flood->tiles.rules.limit)
        pb_tiles_configure(flood, true);
    pb_tiles_put_weight(flood, &flood->spare, site, weight);
}

void pb_tiles_put_weight(pb_flood *flood, pb_slot_run *spare, pb_site site, pb_weight weight) {
    pb_tile_store *store = &flood->tiles;
    bool reached = weight <= flood->view.units.cap;
    const pb_layout *layout = &flood->view.map->layout;
    uint32_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    uint32_t tile = pb_tile_at(&store->tiling, x, y);
    if (reached || store->slots[tile])
        pb_set_nearness(pb_tile_claim(store, spare, tile, store->wide), cell_index(x, y),
                        reached ? PB_TILE_FAR(store->wide) - weight : 0, store->wide);
}

/* Tiles that follow each other in a row lie far apart, so load the same line of a later one. */
static inline void read_ahead(const pb_tile_store *store, uint32_t tile, uint32_t y, bool wide) {
    if (tile + READ_AHEAD < store->tiling.count)
        __builtin_prefetch((const char *)pb_tile_cells(store, tile + READ_AHEAD, wide) +
                           y % PB_TILE_SIDE * (pb_tile_bytes(wide) / PB_TILE_SIDE));
}

static inline void read_weights(const pb_tile_store *store, uint32_t x, uint32_t y, size_t count,
                                bool wide, pb_weight *restrict weights) {
    const void *cells = pb_tile_cells(store, pb_tile_at(&store->tiling, x, y), wide);
    size_t first = cell_index(x, y);
    read_ahead(store, pb_tile_at(&store->tiling, x, y), y, wide);
    for (size_t i = 0; i < count; i++)
        weights[i] = weight_of(pb_nearness_at(cells, first + i, wide), wide);
}

void pb_tiles_weights(const pb_flood *flood, pb_site first, size_t count, pb_weight *weights) {
    const pb_tile_store *store = &flood->tiles;
    const pb_layout *layout = &flood->view.map->layout;
    uint32_t x = pb_site_x(layout, first), y = pb_site_y(layout, first);
    while (count) {
        uint32_t run = PB_TILE_SIDE - x % PB_TILE_SIDE;
        run = run < layout->width - x ? run : layout->width - x;
        run = run < count ? run : (uint32_t)count;
        if (run == PB_TILE_SIDE && !store->wide)
            read_weights(store, x, y, PB_TILE_SIDE, false, weights);
        else
            read_weights(store, x, y, run, store->wide, weights);
        weights += run;
        count -= run;
        x += run;
        if (x == layout->width) {
            x = 0;
            y++;
        }
    }
}

/* As pb_flood_cost_of, in a form that vectorises: adding infinity takes the place of a branch. */
static void narrow_costs(const uint32_t *line, pb_flood_units units, double *restrict costs) {
    _Pragma("GCC unroll 1") for (unsigned i = 0; i < PB_TILE_SIDE; i++) {
        float unreached = line[i] ? 0 : INFINITY;
        costs[i] = units.offset + (INT32_MAX - (int32_t)line[i]) / units.scale + unreached;
    }
}

static void row_costs(const pb_flood *flood, uint32_t y, double *costs) {
    const pb_tile_store *store = &flood->tiles;
    uint32_t width = flood->view.map->layout.width, x = 0;
    uint32_t tile = pb_tile_at(&store->tiling, 0, y);
    for (; !store->wide && x + PB_TILE_SIDE <= width; x += PB_TILE_SIDE) {
        read_ahead(store, tile, y, false);
        const uint32_t *cells = pb_tile_cells(store, tile++, false);
        narrow_costs(cells + cell_index(0, y), flood->view.units, costs + x);
    }
    for (const pb_flood_units units = flood->view.units; x + PB_TILE_SIDE <= width;
         x += PB_TILE_SIDE) {
        read_ahead(store, tile, y, true);
        const uint64_t *cells = pb_tile_cells(store, tile++, true);
        for (unsigned i = 0; i < PB_TILE_SIDE; i++)
            costs[x + i] = pb_flood_cost_of(&units, PB_WEIGHT_FAR - cells[cell_index(i, y)]);
    }
    for (; x < width; x++) {
        const void *cells = pb_tile_cells(store, pb_tile_at(&store->tiling, x, y), store->wide);
        pb_weight nearness = pb_nearness_at(cells, cell_index(x, y), store->wide);
        costs[x] = pb_flood_cost_of(&flood->view.units, weight_of(nearness, store->wide));
    }
}

void pb_tiles_costs(const pb_flood *flood, double *costs) {
    const pb_layout *layout = &flood->view.map->layout;
    for (uint32_t y = 0; y < layout->height; y++)
        row_costs(flood, y, costs + (size_t)y * layout->width);
}

size_t pb_tiles_reached(const pb_flood *flood) {
    const pb_tile_store *store = &flood->tiles;
    size_t reached = 0;
    for (size_t slot = 1, count = store->slot_count; slot < count; slot++)
        for (size_t i = 0; i < PB_TILE_CELLS && store->owners[slot]; i++)
            reached += pb_nearness_at(store->cells, slot * PB_TILE_CELLS + i, store->wide) != 0;
    return reached;
}
