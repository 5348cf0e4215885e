/* Lays a flood out in one block of memory. */
#include <stdlib.h>

#include "base/carve.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/sized.h"
#include "flood/headings/states.h"
#include "flood/regions.h"
#include "flood/tiles.h"

enum { MOST_COMMITTED = 16 << 20 };

static const pb_flood_options defaults = {.size = sizeof defaults, .seed_capacity = 64};

void pb_flood_options_default(pb_flood_options *options, size_t size) {
    pb_fill_defaults(options, size, &defaults);
}

/* A block of our own is zero already, and writing to it would commit its pages. */
static void *carve_zeroes(pb_carver *from, size_t count, size_t item_size, const pb_flood *flood) {
    void *part = pb_carve(from, count, item_size);
    return part && !flood->block ? memset(part, 0, count * item_size) : part;
}

static void lay_out_queue(pb_carver *from, uint32_t items, size_t queues, pb_flood *flood) {
    flood->queue.nodes =
        carve_zeroes(from, items + queues * PB_QUEUE_BUCKETS, sizeof(pb_queue_node), flood);
    flood->queue.heads = items;
}

static void lay_out_nodes(pb_carver *from, uint32_t count, pb_flood *flood) {
    lay_out_queue(from, count, 1, flood);
    flood->nodes.nearness = carve_zeroes(from, count, sizeof(pb_weight), flood);
    flood->nodes.touched = pb_carve(from, count, sizeof(pb_site));
    flood->nodes.is_touched = carve_zeroes(from, count, 1, flood);
}

/* The cells come last, as the second half of them is seldom touched. */
static void lay_out_tiles(pb_carver *from, pb_flood *flood) {
    pb_tile_store *store = &flood->tiles;
    pb_wavefront *wavefront = &flood->wavefront;
    *wavefront = pb_regions_measure(&store->tiling);
    size_t queues = (size_t)wavefront->count + 1;
    size_t slots = store->tiling.count + PB_SLOT_RUN + PB_SLOTS_AHEAD +
                   (size_t)wavefront->hands * PB_HAND_SLOT_RUN;
    lay_out_queue(from, store->tiling.count, queues, flood);
    wavefront->regions = carve_zeroes(from, wavefront->count, sizeof(pb_tile_region), flood);
    wavefront->spares = pb_carve(from, wavefront->hands, sizeof(pb_slot_run));
    wavefront->has_work = carve_zeroes(from, (wavefront->count + 63) / 64, sizeof(uint64_t), flood);
    store->masked_prices = pb_carve(from, PB_MASKED_PRICES_BYTES, 1);
    store->slots = carve_zeroes(from, store->tiling.count, sizeof(uint32_t), flood);
    store->owners = pb_carve(from, slots, sizeof(uint32_t));
    store->cells = pb_carve(from, slots, pb_tile_bytes(true));
}

/* The room for what depends only on the map, and can be shared. */
typedef struct map_room {
    void *reverse, *tiling;
} map_room;

static map_room lay_out(pb_carver *from, const pb_map *map, const pb_flood_options *options,
                        pb_flood *flood) {
    map_room room = {0};
    pb_carve(from, 1, sizeof *flood);
    room.reverse = pb_carve(from, options->share ? 0 : pb_reverse_arcs_bytes(map), 1);
    if (map->layout.compass) {
        flood->uphill_steps = pb_carve(from, options->share ? 0 : map->layout.sites, 1);
        pb_axes_lay_out(from, map, options->share != NULL, flood);
        lay_out_nodes(from, map->layout.sites, flood);
    } else if (pb_floods_by_tiles(map)) {
        flood->tiles.tiling = pb_tiling_measure(&map->layout);
        room.tiling = pb_carve(from, options->share ? 0 : pb_tiling_bytes(&flood->tiles.tiling), 1);
        lay_out_tiles(from, flood);
    } else {
        lay_out_nodes(from, map->layout.sites, flood);
    }
    flood->view.seeds = flood->seeds = pb_carve(from, options->seed_capacity, sizeof(pb_seed));
    return room;
}

static void study_map(pb_flood *flood, const pb_flood *share, map_room room) {
    const pb_map *map = flood->view.map;
    flood->range = share ? share->range : pb_weight_range_of(map);
    flood->view.reverse = share ? share->view.reverse : pb_reverse_arcs_build(map, room.reverse);
    flood->borrows_tiling = share != NULL;
    if (share) {
        flood->tiles.tiling = share->tiles.tiling;
        flood->axes.plan = share->axes.plan;
        flood->uphill_steps = share->uphill_steps;
    } else if (map->layout.compass) {
        pb_states_study(flood);
    } else if (pb_flood_is_tiled(flood)) {
        pb_spread spread = pb_spread_of(&flood->view);
        pb_tiling_build(&flood->tiles.tiling, &spread, room.tiling);
    }
}

size_t pb_flood_memory(const pb_map *map, const pb_flood_options *given) {
    pb_flood_options options = defaults;
    pb_copy_sized(&options, given);
    pb_carver measure = {.used = PB_CARVE_ALIGNMENT};
    lay_out(&measure, map, &options, &(pb_flood){0});
    return measure.used;
}

static pb_status check_options(const pb_map *map, const pb_flood_options *options, size_t bytes,
                               pb_error *error) {
    if (options->direction != PB_FLOOD_TO_GOALS && options->direction != PB_FLOOD_FROM_SOURCES)
        return pb_fail(error, PB_ERR_ARGUMENT, "%d is no direction of a flood",
                       (int)options->direction);
    const pb_flood *share = options->share;
    if (share && (share->view.map != map || share->view.direction != options->direction))
        return pb_fail(error, PB_ERR_ARGUMENT, "the flood to share with has another %s",
                       share->view.map != map ? "map" : "direction");
    if (options->memory && options->memory_size < bytes)
        return pb_fail(error, PB_ERR_ARGUMENT, "the flood needs %zu bytes, but was given %zu",
                       bytes, options->memory_size);
    return PB_OK;
}

/* Page faults would make the first flood take twice as long as the next. On a very large map, where
 * a capped flood may never use the pages, they are left for later. */
static void commit_tiles(const pb_flood *flood) {
    const pb_tile_store *store = &flood->tiles;
    size_t open = (size_t)flood->view.map->nodes / PB_TILE_CELLS * 3 / 2;
    size_t cells = (open < store->tiling.count ? open : store->tiling.count) * pb_tile_bytes(false);
    size_t bytes = (size_t)(store->cells - (char *)flood->queue.nodes) + cells;
    if (bytes <= MOST_COMMITTED)
        pb_pages_commit(flood->queue.nodes, bytes);
}

pb_status pb_flood_create(const pb_map *map, const pb_flood_options *given, pb_flood **flood,
                          pb_error *error) {
    *flood = NULL;
    pb_flood_options options = defaults;
    pb_copy_sized(&options, given);
    size_t bytes = pb_flood_memory(map, &options);
    pb_status status = check_options(map, &options, bytes, error);
    if (status != PB_OK)
        return status;
    char *block = options.memory ? options.memory : pb_pages_alloc(bytes);
    if (!block)
        return pb_fail_memory(error);

    pb_carver from = {block + (0 - (uintptr_t)block) % PB_CARVE_ALIGNMENT, 0};
    pb_flood *made = (pb_flood *)from.block;
    *made = (pb_flood){
        .view = {.map = map,
                 .direction = options.direction,
                 .units = {0, map->scale, 1, PB_WEIGHT_FAR - 1},
                 .max_cost = INFINITY},
        .seed_capacity = options.seed_capacity,
        .block = options.memory ? NULL : block,
        .block_bytes = bytes,
    };
    study_map(made, options.share, lay_out(&from, map, &options, made));
    if (pb_flood_is_tiled(made))
        commit_tiles(made);
    pb_queue_init(&made->queue, made->queue.nodes, made->queue.heads, 0);
    pb_flood_clear(made);
    *flood = made;
    return PB_OK;
}

void pb_flood_destroy(pb_flood *flood) {
    if (!flood)
        return;
    free(flood->own_seeds);
    free(flood->own_reverse);
    pb_pages_free(flood->own_tiling, pb_tiling_bytes(&flood->tiles.tiling));
    pb_pages_free(flood->block, flood->block_bytes);
}
