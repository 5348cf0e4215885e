/* The weights of a flood on a grid, kept and spread by tiles. */
#ifndef PB_FLOOD_TILES_H
#define PB_FLOOD_TILES_H

#include <string.h>

#include "flood/state.h"

#define PB_MASKED_PRICES_BYTES (sizeof(uint64_t) * 2 * 256 * PB_TILE_SIDE)

enum { PB_CACHE_LINE = 64, PB_SLOTS_AHEAD = 4 };

static inline size_t pb_tile_bytes(bool wide) {
    return PB_TILE_CELLS * (wide ? sizeof(uint64_t) : sizeof(uint32_t));
}

static inline void *pb_tile_cells(const pb_tile_store *store, uint32_t tile, bool wide) {
    return store->cells + store->slots[tile] * pb_tile_bytes(wide);
}

static inline uint32_t pb_tile_of_site(const pb_flood *flood, pb_site site) {
    const pb_layout *layout = &flood->view.map->layout;
    return pb_tile_at(&flood->tiles.tiling, pb_site_x(layout, site), pb_site_y(layout, site));
}

static inline pb_weight pb_nearness_at(const void *cells, size_t index, bool wide) {
    return wide ? ((const uint64_t *)cells)[index] : ((const uint32_t *)cells)[index];
}

static inline void pb_set_nearness(void *cells, size_t index, pb_weight nearness, bool wide) {
    if (wide)
        ((uint64_t *)cells)[index] = nearness;
    else
        ((uint32_t *)cells)[index] = (uint32_t)nearness;
}

void pb_tiles_reserve(pb_tile_store *store, pb_slot_run *spare);

/* The cells of a tile, for writing. */
static inline void *pb_tile_claim(pb_tile_store *store, pb_slot_run *spare, uint32_t tile,
                                  bool wide) {
    if (!store->slots[tile]) {
        if (spare->next == spare->end)
            pb_tiles_reserve(store, spare);
        char *cells = store->cells + spare->next * pb_tile_bytes(wide);
        for (size_t at = 0; at < pb_tile_bytes(wide); at += PB_CACHE_LINE) {
            memset(cells + at, 0, PB_CACHE_LINE);
            __builtin_prefetch(cells + PB_SLOTS_AHEAD * pb_tile_bytes(wide) + at, 1);
        }
        store->owners[spare->next] = tile;
        store->slots[tile] = spare->next++;
    }
    return pb_tile_cells(store, tile, wide);
}

void pb_tiles_clear(pb_flood *flood);

/* Fits the kernels' rules to the flood's map and units, in 64 bits if `wide` or if a step needs
 * them. It keeps the weights, and never narrows them. */
void pb_tiles_configure(pb_flood *flood, bool wide);

pb_weight pb_tiles_weight(const pb_flood *flood, pb_site site);
void pb_tiles_set_weight(pb_flood *flood, pb_site site, pb_weight weight);

/* As pb_tiles_set_weight, for a weight that needs no widening. */
void pb_tiles_put_weight(pb_flood *flood, pb_slot_run *spare, pb_site site, pb_weight weight);

void pb_tiles_weights(const pb_flood *flood, pb_site first, size_t count, pb_weight *weights);
void pb_tiles_costs(const pb_flood *flood, double *costs);
size_t pb_tiles_reached(const pb_flood *flood);

/* Visits up to `visits` tiles from the flood's own queue. */
void pb_tiles_advance(pb_isa isa, pb_flood *flood, uint64_t visits);

/* Visits a region's tiles whose keys are below `limit`, until its mail is full or one saturates. It
 * touches only them and the tiles next to them. Returns the visits. */
uint32_t pb_tiles_advance_region(pb_isa isa, pb_flood *flood, pb_tile_region *region,
                                 pb_slot_run *spare, pb_weight limit);

/* Offers a site a weight within the cap. False if the offer must be made again later. */
typedef bool (*pb_lower_fn)(void *context, pb_site site, pb_weight weight);

/* Calls `lower` for the far ends of a tile's links, and returns whether it took them all. */
bool pb_tiles_follow_links(const pb_flood *flood, uint32_t tile, pb_lower_fn lower, void *context);

/* A pb_lower_fn for a flood's own queue. It may widen. */
bool pb_tiles_lower(void *flood, pb_site site, pb_weight weight);

/* A pb_offer_fn for a flood's own queue. */
void pb_tiles_offer(void *flood, uint32_t tile, pb_weight key);

#endif
