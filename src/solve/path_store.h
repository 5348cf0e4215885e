/* The memory that a batch's paths go to. All workers share it, so how much of it a batch needs does
 * not depend on who solves what. It grows by segments, and no path ever moves. */
#ifndef PB_SOLVE_PATH_STORE_H
#define PB_SOLVE_PATH_STORE_H

#include <pathbake/query.h>
#include <stdatomic.h>

#include "base/threads.h"

enum {
    PB_STORE_SEGMENTS = 24,
    PB_STORE_PIECE = 1 << 19, /* words; see pb_path_store_settle */
};

typedef struct pb_path_store {
    _Atomic(pb_site *) segments[PB_STORE_SEGMENTS]; /* each twice the one before */
    pb_mutex growing;
    uint64_t limit; /* in 32-bit words, as are the rest; a site is one */
    uint64_t peak;
    _Atomic uint64_t position, claimed, largest_claim;
    _Atomic uint64_t metered; /* what pb_meter_memory has been told */
} pb_path_store;

void pb_path_store_init(pb_path_store *store);
void pb_path_store_free(pb_path_store *store);

/* Between batches: commits the store's first page, a huge one where the system has them. Clearing
 * that takes as long as a table takes for a hundred paths. False if there is no memory. */
bool pb_path_store_open(pb_path_store *store);

/* Drops every path. Claims will fail once they come to more than `limit` words. */
void pb_path_store_reset(pb_path_store *store, uint64_t limit);

/* Room for `count` words, from any thread. NULL past the limit, or if there is no memory. While
 * every count is even, the room is aligned for doubles. */
pb_site *pb_path_store_claim(pb_path_store *store, size_t count);

static inline bool pb_path_store_is_full(const pb_path_store *store) {
    return store->claimed > store->limit;
}

/* After a batch, reserves addresses so that its claims would fit again in any order, and however
 * they were grouped into claims of up to PB_STORE_PIECE. */
void pb_path_store_settle(pb_path_store *store);

/* The most that it has held. Addresses that were never touched don't count. */
size_t pb_path_store_bytes(const pb_path_store *store);

#endif
