/* Sorts a flock into its spatial grid, in parallel: by strip with a counting sort, and then each
 * strip by column with a radix sort. Both are stable, so the order is the same on any number of
 * threads. Empty bins take no memory or time. */
#include "agents/flock/flock.h"
#include "engine/scratch.h"

enum { LEAST_SHARE = 2048, LEAST_DIGIT_BITS = 4, MOST_DIGIT_BITS = 12, FETCH_AHEAD = 24 };

typedef struct binning {
    pb_flock *flock;
    size_t share_size;
} binning;

static uint32_t *tallies_of(const binning *job, size_t first_slot) {
    return job->flock->tallies + first_slot / job->share_size * (job->flock->strips + 1);
}

static pb_status count_share(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    pb_flock *flock = ((const binning *)context)->flock;
    uint32_t *tallies = tallies_of(context, begin);
    memset(tallies, 0, (flock->strips + 1) * sizeof *tallies);
    for (size_t slot = begin; slot < end; slot++)
        tallies[flock->bins[slot].strip]++;
    return PB_OK;
}

/* Turns each tally into the place of that share's first entry in that strip. */
static void place_shares(const binning *job) {
    pb_flock *flock = job->flock;
    size_t shares = (flock->slot_count + job->share_size - 1) / job->share_size;
    uint32_t placed = 0;
    for (size_t strip = 0, row = flock->strips + 1; strip < row; strip++) {
        flock->strip_starts[strip] = placed;
        for (size_t share = 0; share < shares; share++) {
            uint32_t count = flock->tallies[share * row + strip];
            flock->tallies[share * row + strip] = placed;
            placed += count;
        }
    }
}

static pb_status deal_share(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    pb_flock *flock = ((const binning *)context)->flock;
    uint32_t *places = tallies_of(context, begin);
    for (size_t slot = begin; slot < end; slot++) {
        pb_bin bin = flock->bins[slot];
        if (bin.strip == flock->strips)
            flock->resting[flock->bodies[slot].number] = flock->bodies[slot];
        else
            flock->entries[places[bin.strip]++] = (pb_bin_entry){bin.column, (uint32_t)slot};
    }
    return PB_OK;
}

/* Digits are about as many as the entries, so that counting them is never most of the work. */
static void sort_columns(pb_bin_entry *entries, pb_bin_entry *spare, size_t count, unsigned bits) {
    unsigned widest = LEAST_DIGIT_BITS;
    while (widest < MOST_DIGIT_BITS && (size_t)1 << widest < 4 * count)
        widest++;
    unsigned passes = (bits + widest - 1) / widest, width = (bits + passes - 1) / passes;
    uint32_t places[1 << MOST_DIGIT_BITS], mask = (UINT32_C(1) << width) - 1;
    for (unsigned shift = 0; shift < bits; shift += width) {
        memset(places, 0, sizeof *places << width);
        for (size_t i = 0; i < count; i++) {
            spare[i] = entries[i];
            places[entries[i].column >> shift & mask]++;
        }
        for (uint32_t digit = 0, placed = 0; digit <= mask; digit++) {
            uint32_t tally = places[digit];
            places[digit] = placed;
            placed += tally;
        }
        for (size_t i = 0; i < count; i++)
            entries[places[spare[i].column >> shift & mask]++] = spare[i];
    }
}

static void gather(pb_flock *flock, size_t begin, size_t end) {
    const pb_sights sights = flock->sights;
    for (size_t slot = begin; slot < end; slot++) {
        if (slot + FETCH_AHEAD < end)
            __builtin_prefetch(&flock->bodies[flock->entries[slot + FETCH_AHEAD].slot].cell);
        const pb_body *body = &flock->bodies[flock->entries[slot].slot];
        pb_vector place = pb_body_place(flock, body);
        flock->spare_bodies[slot] = *body;
        sights.x[slot] = place.x;
        sights.y[slot] = place.y;
        sights.velocity_x[slot] = body->velocity.x;
        sights.velocity_y[slot] = body->velocity.y;
        sights.space[slot] = body->radius * PB_PERSONAL_SPACE;
    }
}

static pb_status sort_strips(pb_worker *worker, size_t begin, size_t end, void *context) {
    pb_flock *flock = context;
    for (size_t strip = begin, mark = pb_scratch_mark(worker); strip < end; strip++) {
        size_t first = flock->strip_starts[strip], count = flock->strip_starts[strip + 1] - first;
        if (count > 1) {
            pb_bin_entry *spare = PB_TAKE(worker, pb_bin_entry, count);
            if (!spare)
                return PB_ERR_MEMORY;
            sort_columns(flock->entries + first, spare, count, flock->column_bits);
            pb_scratch_rewind(worker, mark);
        }
        gather(flock, first, first + count);
    }
    return PB_OK;
}

pb_status pb_flock_bin(pb_worker *worker, pb_flock *flock) {
    size_t even_share = flock->slot_count / PB_MOST_SHARES + 1;
    binning job = {flock, even_share < LEAST_SHARE ? LEAST_SHARE : even_share};
    pb_status status = pb_for(worker, flock->slot_count, job.share_size, count_share, &job);
    if (status != PB_OK)
        return status;
    place_shares(&job);
    status = pb_for(worker, flock->slot_count, job.share_size, deal_share, &job);
    if (status == PB_OK)
        status = pb_for(worker, flock->strips, pb_strip_grain(flock), sort_strips, flock);
    if (status != PB_OK)
        return status;
    pb_body *sorted = flock->spare_bodies;
    flock->spare_bodies = flock->bodies;
    flock->bodies = sorted;
    flock->slot_count = flock->strip_starts[flock->strips];
    flock->knows_slots = false;
    return PB_OK;
}
