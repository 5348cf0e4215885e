/* Runs a flood in bands of keys, as in delta-stepping (Meyer and Sanders, 2003).
 *
 * Each region of tiles has its own queue. Regions take turns in four colours, so that those that
 * run together share no tile, and post what they owe to others for delivery between turns. */
#include "flood/wavefront.h"

#include "flood/tiles.h"

enum {
    MIN_REGIONS = 40,
    MIN_RANGE = 256, /* in steps: a cap that is nearer leaves too little to share */
    COLOURS = 4,
    /* A band is kept between these many of the queue's ranks: wide enough to be worth forking, and
     * otherwise narrow, as a region that runs ahead of its neighbours does work in vain. */
    MIN_BAND = 16,
    MAX_BAND = 1024,
    VISITS_PER_REGION = 64,
    MIN_FORKED_VISITS = 256, /* in a round */
};

typedef struct wave {
    pb_flood *flood;
    uint32_t listed_count, due_count;
    pb_weight limit;
    uint64_t visits, turns; /* in this round */
    bool forks;
} wave;

static uint32_t regions_in(uint32_t tiles) {
    return (tiles + PB_REGION_SIDE - 1) / PB_REGION_SIDE;
}

pb_wavefront pb_wavefront_measure(const pb_tiling *tiling) {
    uint32_t across = regions_in(tiling->across);
    uint32_t count = across * regions_in(tiling->count / tiling->across);
    return (pb_wavefront){.across = across, .count = count < MIN_REGIONS ? 0 : count};
}

bool pb_wavefront_pays(const pb_flood *flood) {
    const pb_flood_view *view = &flood->view;
    pb_weight range = view->units.cap / view->units.multiplier / flood->range.usual_step;
    return flood->wavefront.count && (range >= MIN_RANGE || view->seed_count >= MIN_RANGE);
}

static void set_up(pb_flood *flood) {
    pb_wavefront *wavefront = &flood->wavefront;
    for (uint32_t i = 0; i < wavefront->count; i++) {
        pb_tile_region *region = &wavefront->regions[i];
        pb_queue_init(&region->queue, flood->queue.nodes,
                      flood->queue.heads + (i + 1) * PB_QUEUE_BUCKETS, flood->queue.shift);
        region->spare = (pb_slot_run){0, 0};
        region->column = i % wavefront->across * PB_REGION_SIDE;
        region->row = i / wavefront->across * PB_REGION_SIDE;
        region->floor = PB_WEIGHT_FAR;
        region->is_listed = false;
        region->mail_count = 0;
    }
    wavefront->is_set_up = true;
}

static void queue_in_region(void *context, uint32_t tile, pb_weight key) {
    wave *w = context;
    pb_wavefront *wavefront = &w->flood->wavefront;
    uint32_t across = w->flood->tiles.tiling.across;
    uint32_t index =
        tile / across / PB_REGION_SIDE * wavefront->across + tile % across / PB_REGION_SIDE;
    pb_tile_region *region = &wavefront->regions[index];
    if (!region->is_listed) {
        /* In the map's order, so that a thread gets much the same regions turn after turn. */
        uint32_t at = w->listed_count++;
        for (; at > 0 && wavefront->listed[at - 1] > index; at--)
            wavefront->listed[at] = wavefront->listed[at - 1];
        wavefront->listed[at] = index;
        pb_queue_rewind(&region->queue);
    }
    region->is_listed = true;
    region->floor = key < region->floor ? key : region->floor;
    pb_queue_offer(&region->queue, tile, key);
}

static void deliver(wave *w, pb_tile_region *region) {
    if (region->saturated)
        pb_tiles_configure(w->flood, true);
    for (uint32_t i = 0; i < region->mail_count; i++) {
        pb_tile_mail mail = region->mail[i];
        if (mail.key == PB_WEIGHT_FAR)
            pb_tiles_follow_links(w->flood, mail.tile, queue_in_region, w);
        else
            queue_in_region(w, mail.tile, mail.key);
    }
    region->mail_count = 0;
    w->visits += region->visits;
}

static pb_status advance_regions(pb_worker *worker, size_t begin, size_t end, void *context) {
    const wave *w = context;
    const pb_wavefront *wavefront = &w->flood->wavefront;
    for (size_t i = begin; i < end; i++)
        pb_tiles_advance_region(pb_worker_isa(worker), w->flood,
                                &wavefront->regions[wavefront->due[i]], w->limit);
    return PB_OK;
}

static unsigned colour_of(const pb_tile_region *region) {
    return region->row / PB_REGION_SIDE % 2 * 2 + region->column / PB_REGION_SIDE % 2;
}

static pb_status take_turn(pb_worker *worker, wave *w, unsigned colour) {
    const pb_wavefront *wavefront = &w->flood->wavefront;
    w->due_count = 0;
    for (uint32_t i = 0; i < w->listed_count; i++) {
        pb_tile_region *region = &wavefront->regions[wavefront->listed[i]];
        if (colour_of(region) == colour && region->floor < w->limit) {
            wavefront->due[w->due_count++] = wavefront->listed[i];
            region->visits = 0;
            region->saturated = false;
        }
    }
    pb_status status = w->forks && w->due_count > 1
                           ? pb_for(worker, w->due_count, 1, advance_regions, w)
                           : advance_regions(worker, 0, w->due_count, w);
    for (uint32_t i = 0; i < w->due_count; i++)
        deliver(w, &wavefront->regions[wavefront->due[i]]);
    w->turns += w->due_count;
    return status;
}

/* Drops the idle regions from the list, and returns the lowest key of the others. */
static pb_weight prune(wave *w) {
    const pb_wavefront *wavefront = &w->flood->wavefront;
    pb_weight lowest = PB_WEIGHT_FAR;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < w->listed_count; i++) {
        pb_tile_region *region = &wavefront->regions[wavefront->listed[i]];
        region->is_listed = region->floor != PB_WEIGHT_FAR;
        if (region->is_listed)
            wavefront->listed[kept++] = wavefront->listed[i];
        lowest = region->floor < lowest ? region->floor : lowest;
    }
    w->listed_count = kept;
    return lowest;
}

static pb_weight next_band(const wave *w, pb_weight band) {
    if (w->visits < w->turns * VISITS_PER_REGION / 2)
        return band < MAX_BAND ? band * 2 : band;
    return w->visits > w->turns * VISITS_PER_REGION * 2 && band > MIN_BAND ? band / 2 : band;
}

pb_status pb_wavefront_run(pb_worker *worker, pb_flood *flood) {
    if (!flood->wavefront.is_set_up)
        set_up(flood);
    wave w = {.flood = flood};
    pb_queue_drain(&flood->queue, queue_in_region, &w);
    pb_status status = PB_OK;
    pb_weight band = MIN_BAND;
    for (pb_weight lowest; status == PB_OK && (lowest = prune(&w)) != PB_WEIGHT_FAR;) {
        w.limit = lowest + (band << flood->queue.shift);
        w.limit = w.limit < PB_WEIGHT_FAR ? w.limit : PB_WEIGHT_FAR;
        w.visits = w.turns = 0;
        for (unsigned colour = 0; colour < COLOURS && status == PB_OK; colour++)
            status = take_turn(worker, &w, colour);
        w.forks = w.visits >= MIN_FORKED_VISITS;
        band = next_band(&w, band);
        if (status == PB_OK)
            status = pb_advance(worker, 0);
    }
    for (uint32_t i = 0; i < w.listed_count; i++) { /* left by a cancelled run */
        pb_tile_region *region = &flood->wavefront.regions[flood->wavefront.listed[i]];
        pb_queue_drain(&region->queue, pb_tiles_offer, flood);
        region->floor = PB_WEIGHT_FAR;
        region->is_listed = false;
    }
    return status;
}
