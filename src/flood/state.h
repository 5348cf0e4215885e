/* What a flood holds. */
#ifndef PB_FLOOD_STATE_H
#define PB_FLOOD_STATE_H

#include <stdatomic.h>

#include "base/bucket_queue.h"
#include "flood/headings/axes.h"
#include "flood/tiling.h"
#include "flood/units.h"

/* A graph's weights. */
typedef struct pb_node_store {
    pb_weight *nearness; /* by node: PB_WEIGHT_FAR less the weight, so that zero is unreached */
    uint8_t *is_touched;
    pb_site *touched;
    size_t touched_count;
} pb_node_store;

static inline void pb_node_store_set(pb_node_store *nodes, pb_site node, pb_weight nearness) {
    if (!nodes->is_touched[node])
        nodes->touched[nodes->touched_count++] = node;
    nodes->is_touched[node] = true;
    nodes->nearness[node] = nearness;
}

/* A grid's weights. A tile takes the next free slot when it is first reached. Until then it has
 * slot 0, whose cells are always unreached. */
typedef struct pb_tile_store {
    pb_tiling tiling;
    pb_tile_rules rules;
    bool wide;
    uint8_t plain_flag;  /* the flag of the tiles that one sweep each way settles, or 0 */
    uint32_t open_shape; /* the shape that has every step of the kernel */
    uint32_t *slots;     /* by tile */
    uint32_t *owners;    /* by slot: its tile, or 0 if it is spare and its cells hold anything */
    char *cells;         /* by slot */
    void *masked_prices;
    pb_weight prices[2]; /* that masked_prices holds */
    pb_weight prices_far;
    char gap[64]; /* a cache line, as threads write the count while all read the rest */
    _Atomic uint32_t slot_count;
} pb_tile_store;

/* Slots that one thread may hand out. */
typedef struct pb_slot_run {
    uint32_t next, end, size;
} pb_slot_run;

enum {
    PB_SLOT_RUN = 16,
    PB_HAND_SLOT_RUN = 256, /* long, since the CPU loads ahead only along one stretch of memory */
    PB_MAX_HANDS = 64,
    PB_REGION_SIDE = 16, /* in tiles */
    PB_REGION_TILES = PB_REGION_SIDE * PB_REGION_SIDE,
    PB_REGION_MAIL = 96,
};

/* A tile that a region can't queue itself. A key of PB_WEIGHT_FAR asks to follow its links. */
typedef struct pb_tile_mail {
    pb_weight key;
    uint32_t tile;
} pb_tile_mail;

/* A square of tiles that one worker floods at a time. It starts as zeroes. */
typedef struct pb_tile_region {
    _Alignas(64) atomic_uint holder;
    _Atomic pb_weight floor;                       /* when it is due; PB_WEIGHT_FAR without work */
    _Atomic uint64_t posted[PB_REGION_TILES / 64]; /* a bit for each key in the inbox */

    _Alignas(64) pb_bucket_queue queue;
    uint32_t column, row; /* of its first tile */
    uint32_t mail_count;
    pb_tile_mail mail[PB_REGION_MAIL];
    pb_weight inbox[PB_REGION_TILES];
} pb_tile_region;

typedef struct pb_wavefront {
    uint32_t across, count; /* of regions; 0 if the map is too small to gain by them */
    unsigned hands;         /* the most workers that may share it */
    pb_tile_region *regions;
    pb_slot_run *spares;        /* by hand */
    _Atomic uint64_t *has_work; /* a bit for each region */
    bool is_set_up;             /* since the flood was cleared */
    atomic_bool saturated;      /* the cells must widen */
    char gap[64];
    _Atomic uint32_t pending; /* regions with work */
} pb_wavefront;

struct pb_flood {
    pb_flood_view view;
    pb_weight_range range;
    pb_bucket_queue queue; /* of a graph's nodes or a grid's tiles */

    pb_node_store nodes;
    pb_axis_store axes;    /* these two are for a map with headings */
    uint8_t *uphill_steps; /* by site: the directions in which weight spreads */
    pb_tile_store tiles;
    pb_slot_run spare;
    pb_wavefront wavefront;
    bool borrows_tiling;

    pb_seed *seeds;
    size_t seed_capacity;

    /* What it must free; each may be NULL. */
    void *block, *own_seeds, *own_reverse, *own_tiling;
    size_t block_bytes;
};

/* A leap may pass over a tile's border by two cells, so a grid with leaps is flooded as a graph is.
 */
static inline bool pb_floods_by_tiles(const pb_map *map) {
    return map->layout.kind == PB_MAP_GRID && !map->leaps && !map->layout.compass;
}

static inline bool pb_flood_is_tiled(const pb_flood *flood) {
    return pb_floods_by_tiles(flood->view.map);
}

static inline pb_spread pb_spread_of(const pb_flood_view *view) {
    bool backwards = view->direction == PB_FLOOD_TO_GOALS;
    return (pb_spread){view->map, backwards,
                       backwards ? view->reverse.first : view->map->first_arc};
}

/* Makes every site unreached, and readies the flood for its present map and units. */
void pb_flood_clear(pb_flood *flood);

#endif
