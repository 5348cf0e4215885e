/* Runs a flood in bands of keys, as in delta-stepping (Meyer and Sanders, 2003), but without its
 * barriers.
 *
 * Each worker makes rounds of the regions that have work, from a place of its own, and takes those
 * that are free and due. So it keeps to much the same regions, and takes over from a slower worker.
 * What another worker holds sets no pace: the flood goes round it, and is corrected afterwards. */
#include "flood/wavefront.h"

#include "base/clock.h"
#include "base/threads.h"
#include "engine/scratch.h"
#include "flood/regions.h"

#define SPIN_SECONDS 50e-6
#define NAP_SECONDS 200e-6

enum {
    MIN_RANGE = 256, /* in steps: a cap that is nearer leaves too little to share */
    /* A band is kept between these many of the queue's ranks: wide enough to be worth a turn, and
     * otherwise narrow, as a region that runs ahead of its neighbours does work in vain. */
    MIN_BAND = 64,
    MAX_BAND = 1024,
    VISITS_PER_TURN = 32,
    TURNS_PER_BAND = 32,
    DUE_PART = 4, /* of a band above the lowest key, within which a region is due */
    PAUSES_PER_LOOK = 64,
};

typedef struct wave {
    pb_flood *flood;
    atomic_uint arrivals;
    pb_event ended[PB_MAX_HANDS];
} wave;

/* One worker's part in a wave. */
typedef struct rounds {
    pb_worker *worker;
    pb_flood *flood;
    pb_hand hand; /* whose counts are since the band was set */
    uint32_t *listed;
    pb_weight band;
} rounds;

bool pb_wavefront_pays(const pb_flood *flood) {
    const pb_flood_view *view = &flood->view;
    pb_weight range = view->units.cap / view->units.multiplier / flood->range.usual_step;
    return flood->wavefront.count && (range >= MIN_RANGE || view->seed_count >= MIN_RANGE);
}

static pb_weight capped(pb_weight key) {
    return key < PB_WEIGHT_FAR ? key : PB_WEIGHT_FAR;
}

static pb_weight floor_of(const pb_wavefront *wavefront, uint32_t region) {
    return atomic_load_explicit(&wavefront->regions[region].floor, memory_order_relaxed);
}

static pb_weight lowest_free(const rounds *r, uint32_t count) {
    const pb_wavefront *wavefront = &r->flood->wavefront;
    pb_weight lowest = PB_WEIGHT_FAR;
    for (uint32_t i = 0; i < count; i++) {
        pb_weight floor = floor_of(wavefront, r->listed[i]);
        if (floor < lowest && pb_region_is_free(wavefront, r->listed[i], r->hand.number))
            lowest = floor;
    }
    return lowest;
}

/* Workers set out in pairs, back to back: from the list's end, its middle, its quarters... */
static uint32_t place_in_round(const rounds *r, uint32_t step, uint32_t count) {
    uint32_t start = 0, part = count;
    for (unsigned pair = (r->hand.number - 1) / 2; pair; pair /= 2) {
        part /= 2;
        start += pair % 2 * part;
    }
    return (r->hand.number % 2 ? start + step : start + count - 1 - step) % count;
}

static void adjust_band(rounds *r) {
    if (r->hand.turns < TURNS_PER_BAND)
        return;
    if (r->hand.visits < r->hand.turns * VISITS_PER_TURN / 2 && r->band < MAX_BAND)
        r->band *= 2;
    else if (r->hand.visits > r->hand.turns * VISITS_PER_TURN * 2 && r->band > MIN_BAND)
        r->band /= 2;
    r->hand.visits = r->hand.turns = 0;
}

static bool goes_on(const rounds *r) {
    const pb_wavefront *wavefront = &r->flood->wavefront;
    return atomic_load(&wavefront->pending) && !atomic_load(&wavefront->saturated) &&
           pb_advance(r->worker, 0) == PB_OK;
}

/* False if it visited no tile. */
static bool make_round(rounds *r) {
    const pb_wavefront *wavefront = &r->flood->wavefront;
    uint32_t count = pb_regions_list(wavefront, r->listed);
    pb_weight lowest = lowest_free(r, count);
    if (lowest == PB_WEIGHT_FAR)
        return false;
    pb_weight width = r->band << r->flood->queue.shift;
    pb_weight due = capped(lowest + width / DUE_PART);
    uint64_t before = r->hand.visits;
    for (uint32_t step = 0; step < count; step++) {
        uint32_t region = r->listed[place_in_round(r, step, count)];
        pb_weight floor = floor_of(wavefront, region);
        if (floor >= due)
            continue;
        if (!goes_on(r))
            break;
        pb_region_take_turn(r->flood, region, &r->hand, capped(floor + width));
    }
    bool visited = r->hand.visits > before;
    adjust_band(r);
    return visited;
}

static pb_status lend_hand(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)begin, (void)end;
    wave *w = context;
    rounds r = {.worker = worker, .flood = w->flood, .band = MIN_BAND};
    if (!goes_on(&r))
        return PB_OK;
    unsigned index = atomic_fetch_add(&w->arrivals, 1);
    pb_slot_run *spare = &w->flood->wavefront.spares[index];
    r.hand = (pb_hand){.number = index + 1, .isa = pb_worker_isa(worker), .spare = *spare};
    r.listed = PB_TAKE(worker, uint32_t, w->flood->wavefront.count);
    if (!r.listed)
        return PB_ERR_MEMORY;
    for (double idle_since = 0; goes_on(&r);) {
        if (make_round(&r)) {
            idle_since = 0;
        } else if (idle_since == 0) {
            idle_since = pb_now();
        } else if (pb_now() - idle_since > SPIN_SECONDS) {
            pb_event_wait(&w->ended[index], NAP_SECONDS);
        } else {
            for (int i = 0; i < PAUSES_PER_LOOK; i++)
                pb_spin_pause();
        }
    }
    *spare = r.hand.spare;
    for (unsigned i = 0, arrivals = atomic_load(&w->arrivals); i < arrivals; i++)
        pb_event_raise(&w->ended[i]);
    return PB_OK;
}

/* Ends early, with work left in the flood's queue, if the cells must widen. */
static pb_status run_wave(pb_worker *worker, pb_flood *flood) {
    wave w = {.flood = flood};
    unsigned hands = flood->wavefront.hands;
    for (unsigned i = 0; i < hands; i++)
        pb_event_init(&w.ended[i]);
    pb_regions_scatter(flood);
    pb_status status = pb_for(worker, hands, 1, lend_hand, &w);
    pb_regions_gather(flood);
    for (unsigned i = 0; i < hands; i++)
        pb_event_destroy(&w.ended[i]);
    return status;
}

pb_status pb_wavefront_run(pb_worker *worker, pb_flood *flood) {
    pb_status status = PB_OK;
    while (status == PB_OK && !pb_flood_is_done(flood))
        status = run_wave(worker, flood);
    return status;
}
