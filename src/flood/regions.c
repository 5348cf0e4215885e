/* A visit reads and writes the tiles next to its own, so a worker holds a region only while no
 * other holds one that touches it. All that may write to a tile touch each other, and so take
 * turns.
 *
 * A region's queue is its holder's alone. Its neighbours leave keys in its inbox. */
#include "flood/regions.h"

#include "flood/tiles.h"
#include "kernels/vec.h"

enum { MIN_REGIONS = 40 };

typedef struct turn {
    pb_flood *flood;
    pb_hand *hand;
    uint32_t own, far; /* the regions that it holds; `far` is at the end of a link, or is `own` */
} turn;

typedef struct place {
    uint32_t region, tile; /* the tile within the region */
} place;

static uint32_t regions_in(uint32_t tiles) {
    return (tiles + PB_REGION_SIDE - 1) / PB_REGION_SIDE;
}

pb_wavefront pb_regions_measure(const pb_tiling *tiling) {
    uint32_t across = regions_in(tiling->across);
    uint32_t count = across * regions_in(tiling->count / tiling->across);
    if (count < MIN_REGIONS)
        return (pb_wavefront){0};
    unsigned hands = 1; /* a front crosses about as many regions as the map is wide */
    while (hands < PB_MAX_HANDS && hands * hands < count)
        hands++;
    return (pb_wavefront){.across = across, .count = count, .hands = hands};
}

static place place_of(const pb_flood *flood, uint32_t tile) {
    uint32_t across = flood->tiles.tiling.across, column = tile % across, row = tile / across;
    return (place){row / PB_REGION_SIDE * flood->wavefront.across + column / PB_REGION_SIDE,
                   row % PB_REGION_SIDE * PB_REGION_SIDE + column % PB_REGION_SIDE};
}

static uint64_t bit_of(uint32_t index) {
    return UINT64_C(1) << index % 64;
}

bool pb_region_is_free(const pb_wavefront *wavefront, uint32_t region, unsigned hand) {
    uint32_t across = wavefront->across, column = region % across;
    uint32_t left = column > 0, width = left + 1 + (column + 1 < across);
    for (uint32_t middle = region < across ? region : region - across;
         middle <= region + across && middle < wavefront->count; middle += across) {
        for (uint32_t i = 0; i < width; i++) {
            unsigned holder = atomic_load(&wavefront->regions[middle - left + i].holder);
            if (holder && holder != hand)
                return false;
        }
    }
    return true;
}

static void let_go(pb_wavefront *wavefront, uint32_t region) {
    atomic_store_explicit(&wavefront->regions[region].holder, 0, memory_order_release);
}

/* A worker shows itself and then looks again, so of two neighbours at least one sees the other. */
static bool hold(pb_wavefront *wavefront, uint32_t region, unsigned hand) {
    unsigned nobody = 0;
    if (!pb_region_is_free(wavefront, region, hand) ||
        !atomic_compare_exchange_strong(&wavefront->regions[region].holder, &nobody, hand))
        return false;
    if (pb_region_is_free(wavefront, region, hand))
        return true;
    let_go(wavefront, region);
    return false;
}

/* For the holder of the region or of one that touches it. */
static void post(pb_wavefront *wavefront, place to, pb_weight key) {
    pb_tile_region *region = &wavefront->regions[to.region];
    _Atomic uint64_t *posted = &region->posted[to.tile / 64];
    if (!(atomic_load(posted) & bit_of(to.tile)))
        atomic_fetch_or(posted, bit_of(to.tile));
    else if (region->inbox[to.tile] <= key)
        return;
    region->inbox[to.tile] = key;
    pb_weight floor = atomic_load(&region->floor);
    while (key < floor && !atomic_compare_exchange_weak(&region->floor, &floor, key)) {
    }
    if (floor == PB_WEIGHT_FAR) {
        atomic_fetch_add(&wavefront->pending, 1);
        atomic_fetch_or(&wavefront->has_work[to.region / 64], bit_of(to.region));
    }
}

static void post_tile(void *context, uint32_t tile, pb_weight key) {
    pb_flood *flood = context;
    post(&flood->wavefront, place_of(flood, tile), key);
}

static void read_inbox(pb_flood *flood, uint32_t index) {
    pb_tile_region *region = &flood->wavefront.regions[index];
    pb_bucket_queue *queue = &region->queue;
    if (!queue->nodes)
        pb_queue_init(queue, flood->queue.nodes,
                      flood->queue.heads + (index + 1) * PB_QUEUE_BUCKETS, 0);
    queue->shift = flood->queue.shift;
    if (pb_queue_is_empty(queue))
        queue->base =
            (atomic_load(&region->floor) >> queue->shift) / PB_NEAR_BUCKETS * PB_NEAR_BUCKETS;
    for (uint32_t word = 0; word < PB_REGION_TILES / 64; word++) {
        for (uint64_t bits = atomic_load(&region->posted[word]); bits; bits &= bits - 1) {
            uint32_t tile = word * 64 + pb_lowest_bit(bits);
            uint32_t row = region->row + tile / PB_REGION_SIDE;
            if (region->inbox[tile] >> queue->shift < queue->base)
                pb_queue_rewind(queue);
            pb_queue_offer(
                queue, row * flood->tiles.tiling.across + region->column + tile % PB_REGION_SIDE,
                region->inbox[tile]);
        }
        atomic_store_explicit(&region->posted[word], 0, memory_order_relaxed);
    }
}

PB_INLINE void prefetch_items(const void *items, size_t first, size_t item_size) {
    const char *start = (const char *)items + first * item_size;
    for (size_t at = 0; at <= PB_REGION_SIDE * item_size; at += PB_CACHE_LINE)
        __builtin_prefetch(start + at);
}

/* A turn is too short for the visits' own loading ahead, so this asks for the whole index. */
PB_INLINE void prefetch_region(const pb_flood *flood, const pb_tile_region *region) {
    const pb_tile_store *store = &flood->tiles;
    size_t across = store->tiling.across, tile = region->row * across + region->column;
    for (int row = 0; row < PB_REGION_SIDE && tile + PB_REGION_SIDE < store->tiling.count; row++) {
        prefetch_items(store->slots, tile, sizeof *store->slots);
        prefetch_items(store->tiling.forms, tile, sizeof *store->tiling.forms);
        prefetch_items(flood->queue.nodes, tile, sizeof *flood->queue.nodes);
        tile += across;
    }
}

/* For its holder. */
static void set_floor(pb_wavefront *wavefront, uint32_t region, pb_weight floor) {
    atomic_store_explicit(&wavefront->regions[region].floor, floor, memory_order_relaxed);
    if (floor == PB_WEIGHT_FAR) {
        atomic_fetch_and(&wavefront->has_work[region / 64], ~bit_of(region));
        atomic_fetch_sub(&wavefront->pending, 1);
    }
}

static bool reach_for(turn *t, uint32_t region) {
    if (region == t->own || region == t->far)
        return true;
    if (t->far != t->own)
        let_go(&t->flood->wavefront, t->far);
    t->far = hold(&t->flood->wavefront, region, t->hand->number) ? region : t->own;
    return t->far == region;
}

static bool lower_far_end(void *context, pb_site site, pb_weight weight) {
    turn *t = context;
    pb_flood *flood = t->flood;
    place to = place_of(flood, pb_tile_of_site(flood, site));
    if (!reach_for(t, to.region))
        return false;
    if (weight >= pb_tiles_weight(flood, site))
        return true;
    if (weight > flood->tiles.rules.limit) {
        atomic_store(&flood->wavefront.saturated, true);
        return false;
    }
    pb_tiles_put_weight(flood, &t->hand->spare, site, weight);
    post(&flood->wavefront, to, weight);
    return true;
}

/* Tiles whose links end where another worker is stay in the mail, for a later turn. */
static void send_mail(turn *t, pb_tile_region *region) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < region->mail_count; i++) {
        pb_tile_mail mail = region->mail[i];
        if (mail.key != PB_WEIGHT_FAR)
            post_tile(t->flood, mail.tile, mail.key);
        else if (!pb_tiles_follow_links(t->flood, mail.tile, lower_far_end, t))
            region->mail[kept++] = mail;
    }
    region->mail_count = kept;
    if (t->far != t->own)
        let_go(&t->flood->wavefront, t->far);
}

void pb_region_take_turn(pb_flood *flood, uint32_t index, pb_hand *hand, pb_weight limit) {
    pb_wavefront *wavefront = &flood->wavefront;
    pb_tile_region *region = &wavefront->regions[index];
    if (!hold(wavefront, index, hand->number))
        return;
    if (atomic_load(&region->floor) < limit) {
        prefetch_region(flood, region);
        read_inbox(flood, index);
        hand->visits += pb_tiles_advance_region(hand->isa, flood, region, &hand->spare, limit);
        hand->turns++;
        send_mail(&(turn){flood, hand, index, index}, region);
        read_inbox(flood, index); /* of links within it */
        pb_weight floor = pb_queue_floor(&region->queue);
        pb_weight retry = limit < PB_WEIGHT_FAR ? limit : PB_WEIGHT_FAR - 1;
        set_floor(wavefront, index, region->mail_count ? retry : floor);
    }
    let_go(wavefront, index);
}

uint32_t pb_regions_list(const pb_wavefront *wavefront, uint32_t *listed) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < wavefront->count; first += 64)
        for (uint64_t bits = atomic_load(&wavefront->has_work[first / 64]); bits; bits &= bits - 1)
            listed[count++] = first + pb_lowest_bit(bits);
    return count;
}

static void set_up(pb_wavefront *wavefront) {
    for (uint32_t i = 0; i < wavefront->count; i++) {
        pb_tile_region *region = &wavefront->regions[i];
        region->column = i % wavefront->across * PB_REGION_SIDE;
        region->row = i / wavefront->across * PB_REGION_SIDE;
        atomic_store_explicit(&region->floor, PB_WEIGHT_FAR, memory_order_relaxed);
    }
    for (unsigned i = 0; i < wavefront->hands; i++)
        wavefront->spares[i] = (pb_slot_run){.size = PB_HAND_SLOT_RUN};
    wavefront->is_set_up = true;
}

void pb_regions_scatter(pb_flood *flood) {
    if (!flood->wavefront.is_set_up)
        set_up(&flood->wavefront);
    pb_queue_drain(&flood->queue, post_tile, flood);
}

void pb_regions_gather(pb_flood *flood) {
    pb_wavefront *wavefront = &flood->wavefront;
    if (atomic_exchange(&wavefront->saturated, false))
        pb_tiles_configure(flood, true);
    if (!atomic_load(&wavefront->pending))
        return;
    /* A tile has one node, so it must leave its region's queue before a link can queue it here. */
    for (uint32_t i = 0; i < wavefront->count; i++) {
        if (atomic_load(&wavefront->regions[i].floor) == PB_WEIGHT_FAR)
            continue;
        read_inbox(flood, i);
        pb_queue_drain(&wavefront->regions[i].queue, pb_tiles_offer, flood);
        set_floor(wavefront, i, PB_WEIGHT_FAR);
    }
    for (pb_tile_region *region = wavefront->regions;
         region < wavefront->regions + wavefront->count; region++)
        while (region->mail_count)
            pb_tiles_follow_links(flood, region->mail[--region->mail_count].tile, pb_tiles_lower,
                                  flood);
}
