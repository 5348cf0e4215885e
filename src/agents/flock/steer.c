/* Takes each strip of the spatial grid in blocks: finds a block's candidates in that strip and the
 * two beside it, senses them, and moves the block. */
#include "agents/flock/flock.h"

enum {
    BODIES_PER_TASK = 128 * PB_SENSE_BLOCK,
    /* Past this many to a column, only a sample is sensed, so a heap takes no quadratic time. */
    MOST_IN_COLUMN = 8,
    LEAP = 32,
};

typedef struct strip_job {
    pb_flock *flock;
    uint32_t strip;
} strip_job;

/* The entries of a strip that are in sight of a block. It only ever slides forward. */
typedef struct window {
    uint32_t begin, end, strip_end;
} window;

/* The first entry from `from` on whose column is at least `column`, or `end`. It is commonly a few
 * on, and bisecting those takes no branch. */
static inline uint32_t seek(const pb_bin_entry *entries, uint32_t from, uint32_t end,
                            uint32_t column) {
    while (end - from >= LEAP && entries[from + LEAP - 1].column < column)
        from += LEAP;
    if (end - from < LEAP) {
        while (from < end && entries[from].column < column)
            from++;
        return from;
    }
    for (uint32_t step = LEAP / 2; step; step /= 2)
        from += step * (entries[from + step - 1].column < column);
    return from;
}

static window open_window(const pb_flock *flock, uint32_t strip, uint32_t column) {
    uint32_t low = flock->strip_starts[strip], strip_end = flock->strip_starts[strip + 1];
    for (uint32_t high = strip_end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (flock->entries[middle].column + PB_COLUMNS_IN_SIGHT < column)
            low = middle + 1;
        else
            high = middle;
    }
    return (window){low, low, strip_end};
}

static pb_sense_run slide(window *view, const pb_bin_entry *entries, uint32_t first_column,
                          uint32_t last_column) {
    uint32_t least = first_column > PB_COLUMNS_IN_SIGHT ? first_column - PB_COLUMNS_IN_SIGHT : 0;
    uint32_t begin = view->begin = seek(entries, view->begin, view->strip_end, least);
    uint32_t end = view->end =
        seek(entries, view->end, view->strip_end, last_column + PB_COLUMNS_IN_SIGHT + 1);
    uint32_t most = (last_column - first_column + 2 * PB_COLUMNS_IN_SIGHT + 1) * MOST_IN_COLUMN;
    return (pb_sense_run){begin, end, end - begin > most ? (end - begin) / most + 1 : 1};
}

/* `begin` and `end` count from the strip's start. */
static pb_status steer_blocks(pb_worker *worker, size_t begin, size_t end, void *context) {
    const strip_job *job = context;
    pb_flock *flock = job->flock;
    const pb_sense_kernels *kernels = pb_sense_for(pb_worker_isa(worker));
    const pb_bin_entry *entries = flock->entries;
    begin += flock->strip_starts[job->strip];
    end += flock->strip_starts[job->strip];
    window views[PB_SENSE_RUNS];
    for (uint32_t i = 0; i < PB_SENSE_RUNS; i++)
        views[i] = open_window(flock, (job->strip + flock->strips + i - 1) % flock->strips,
                               entries[begin].column);
    uint32_t arrivals = 0;
    for (size_t first = begin; first < end; first += PB_SENSE_BLOCK) {
        size_t count = end - first < PB_SENSE_BLOCK ? end - first : PB_SENSE_BLOCK;
        pb_sense_run runs[PB_SENSE_RUNS];
        for (size_t i = 0; i < PB_SENSE_RUNS; i++)
            runs[i] =
                slide(&views[i], entries, entries[first].column, entries[first + count - 1].column);
        pb_senses senses;
        kernels->sense(&flock->sights, first, runs, flock->weights.sight, &senses);
        arrivals += pb_flock_move(flock, kernels, flock->bodies + first, count, &senses);
        for (size_t slot = first; slot < first + count; slot++)
            flock->bins[slot] = pb_body_bin(flock, &flock->bodies[slot]);
    }
    if (arrivals)
        atomic_fetch_add_explicit(&flock->arrived, arrivals, memory_order_relaxed);
    return pb_advance(worker, end - begin);
}

static pb_status steer_strips(pb_worker *worker, size_t begin, size_t end, void *context) {
    pb_flock *flock = context;
    pb_status status = PB_OK;
    for (size_t strip = begin; status == PB_OK && strip < end; strip++) {
        strip_job job = {flock, (uint32_t)strip};
        size_t count = flock->strip_starts[strip + 1] - flock->strip_starts[strip];
        if (count)
            status = pb_for(worker, count, BODIES_PER_TASK, steer_blocks, &job);
    }
    return status;
}

pb_status pb_flock_steer(pb_worker *worker, pb_flock *flock) {
    pb_status status = pb_for(worker, flock->strips, pb_strip_grain(flock), steer_strips, flock);
    /* The bodies that were skipped have changed slots since their bins were written. */
    for (size_t slot = 0; status != PB_OK && slot < flock->slot_count; slot++)
        flock->bins[slot] = pb_body_bin(flock, &flock->bodies[slot]);
    return status;
}
