/* Hands out room for paths by moving one shared position through segments of doubling size. */
#include "solve/path_store.h"

#include "base/memory_meter.h"
#include "base/pages.h"

#define FIRST_SEGMENT (UINT64_C(4) * PB_STORE_PIECE)

static uint64_t segment_size(unsigned segment) {
    return FIRST_SEGMENT << segment;
}

static uint64_t segment_start(unsigned segment) {
    return segment_size(segment) - FIRST_SEGMENT;
}

void pb_path_store_init(pb_path_store *store) {
    *store = (pb_path_store){.limit = 0};
    pb_mutex_init(&store->growing);
}

void pb_path_store_free(pb_path_store *store) {
    for (unsigned segment = 0; segment < PB_STORE_SEGMENTS; segment++)
        pb_pages_unreserve(store->segments[segment], segment_size(segment) * sizeof(pb_site));
    pb_meter_memory(-(ptrdiff_t)(store->metered * sizeof(pb_site)));
    pb_mutex_destroy(&store->growing);
}

void pb_path_store_reset(pb_path_store *store, uint64_t limit) {
    store->limit = limit;
    store->position = 0;
    store->claimed = 0;
    store->largest_claim = PB_STORE_PIECE;
}

static pb_site *open_segment(pb_path_store *store, unsigned segment) {
    pb_site *sites = store->segments[segment];
    if (sites || segment_size(segment) > SIZE_MAX / sizeof *sites)
        return sites;
    pb_mutex_lock(&store->growing);
    if (!store->segments[segment])
        store->segments[segment] = pb_pages_reserve(segment_size(segment) * sizeof *sites);
    pb_mutex_unlock(&store->growing);
    return store->segments[segment];
}

/* Accounts for the pages before a position, in whole huge ones. */
static bool meter(pb_path_store *store, uint64_t end) {
    if (end <= store->metered)
        return true;
    const uint64_t step = PB_HUGE_PAGE / sizeof(pb_site);
    pb_mutex_lock(&store->growing);
    uint64_t more = end > store->metered ? (end - store->metered + step - 1) / step * step : 0;
    bool allowed = pb_meter_memory((ptrdiff_t)(more * sizeof(pb_site)));
    store->metered += allowed ? more : 0;
    pb_mutex_unlock(&store->growing);
    return allowed;
}

bool pb_path_store_open(pb_path_store *store) {
    pb_site *sites = meter(store, 1) ? open_segment(store, 0) : NULL;
    if (sites)
        pb_pages_commit(sites, 1);
    return sites != NULL;
}

pb_site *pb_path_store_claim(pb_path_store *store, size_t count) {
    if (atomic_fetch_add(&store->claimed, count) + count > store->limit)
        return NULL;
    uint64_t largest = store->largest_claim;
    while (count > largest && !atomic_compare_exchange_weak(&store->largest_claim, &largest, count))
        continue;

    uint64_t position = store->position, start;
    unsigned segment = 0;
    do {
        for (;; segment++) {
            if (segment == PB_STORE_SEGMENTS)
                return NULL;
            start = position > segment_start(segment) ? position : segment_start(segment);
            if (start + count <= segment_start(segment + 1))
                break;
        }
    } while (!atomic_compare_exchange_weak(&store->position, &position, start + count));
    pb_site *sites = meter(store, start + count) ? open_segment(store, segment) : NULL;
    return sites ? sites + (start - segment_start(segment)) : NULL;
}

void pb_path_store_settle(pb_path_store *store) {
    uint64_t left = pb_path_store_is_full(store) ? store->limit : store->claimed;
    store->peak = left > store->peak ? left : store->peak;
    /* A claim that does not fit leaves the end of a segment unused. */
    for (unsigned segment = 0; left && segment < PB_STORE_SEGMENTS; segment++) {
        uint64_t size = segment_size(segment), waste = store->largest_claim;
        uint64_t sure = size > waste ? size - waste : 0;
        if (!open_segment(store, segment))
            return;
        left -= sure < left ? sure : left;
    }
}

size_t pb_path_store_bytes(const pb_path_store *store) {
    return (size_t)store->peak * sizeof(pb_site);
}
