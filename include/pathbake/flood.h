/* Floods: the cost between every site and the nearest of some seeds, on any map.
 *
 * Create a flood once, then start and run it as often as you like. Any number of threads may read a
 * flood at once, but a call that takes it without `const` needs it alone. */
#ifndef PATHBAKE_FLOOD_H
#define PATHBAKE_FLOOD_H

#include <pathbake/engine.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_flood pb_flood;

/* The two differ where moves are one-way, or cost more one way than the other. */
typedef enum pb_flood_direction {
    PB_FLOOD_TO_GOALS = 0,     /* the cost from each site to the nearest seed */
    PB_FLOOD_FROM_SOURCES = 1, /* the cost from the nearest seed to each site */
} pb_flood_direction;

/* A goal or a source. It takes the lower of its start value and the way through another seed. */
typedef struct pb_seed {
    pb_site site;
    double start; /* in map units: finite, and perhaps negative */
} pb_seed;

typedef struct pb_flood_options {
    size_t size;
    pb_flood_direction direction;
    /* The seeds that the flood's memory has room for; 64 by default. A start with more allocates.
     */
    size_t seed_capacity;
    /* Another flood of the same map and direction, or NULL. The new flood then borrows what that
     * one worked out about the map, so that one must outlive it and stay on that map. */
    const pb_flood *share;
    /* Memory for the flood to live in, of any alignment and content, or NULL to allocate it. It
     * must hold pb_flood_memory bytes, and stays yours to free after pb_flood_destroy. */
    void *memory;
    size_t memory_size;
} pb_flood_options;

PB_API void pb_flood_options_default(pb_flood_options *options, size_t size);

/* The most bytes that a flood of this map can need. NULL options are the defaults. A flood touches
 * only the part that it uses, which on a grid is commonly half or less. */
PB_API size_t pb_flood_memory(const pb_map *map, const pb_flood_options *options);

/* Makes a flood that has reached nothing. The map must outlive it. NULL options are the defaults.
 * Returns PB_ERR_ARGUMENT naming the bad option, or PB_ERR_MEMORY, with *flood NULL. */
PB_API pb_status pb_flood_create(const pb_map *map, const pb_flood_options *options,
                                 pb_flood **flood, pb_error *error);

PB_API void pb_flood_destroy(pb_flood *flood); /* takes NULL too */

/* Forgets the last flood, in time proportional to what it reached, and plants a copy of the seeds.
 * Sites that cost more than `max_cost` stay unreached and untouched; pass INFINITY for no cap. The
 * cap is inclusive, and allows for the rounding of the map's steps.
 *
 * Returns PB_ERR_ARGUMENT naming a seed that is out of bounds, blocked or not finite, or for a cap
 * that is NaN; PB_ERR_LIMIT if the start values lie too far apart to be summed in 62 bits; or
 * PB_ERR_MEMORY. A failure leaves the flood as it was. */
PB_API pb_status pb_flood_start(pb_flood *flood, const pb_seed *seeds, size_t seed_count,
                                double max_cost, pb_error *error);

/* Runs the flood to its end, on all the engine's threads if it is large enough to gain by them.
 * Returns PB_ERR_CANCELLED, after which it can be read and run on, or as pb_engine_run. */
PB_API pb_status pb_flood_run(pb_engine *engine, pb_flood *flood, pb_error *error);

/* As pb_flood_run for `count` distinct floods, side by side. */
PB_API pb_status pb_flood_run_many(pb_engine *engine, pb_flood *const *floods, size_t count,
                                   pb_error *error);

/* Does about `budget` sites' worth of work on the calling thread, and some if the budget is above
 * 0. A grid works in tiles of 64 cells, and may need to visit one several times. The engine only
 * chooses the instruction set, and may be NULL for the fastest. Returns whether the flood is done.
 *
 * Until it is done, each finite cost is that of a real path, and can only fall. The same starts and
 * budgets give the same costs on every engine and CPU. */
PB_API bool pb_flood_advance(const pb_engine *engine, pb_flood *flood, uint64_t budget);

PB_API bool pb_flood_is_done(const pb_flood *flood);

/* Every site whose true cost is below this has that cost already. Infinite once done. */
PB_API double pb_flood_frontier(const pb_flood *flood);

/* In map units. Infinite for a site that is out of bounds, blocked, unreached or past the cap. */
PB_API double pb_flood_cost(const pb_flood *flood, pb_site site);

/* Writes the cost of each of the map's sites. */
PB_API void pb_flood_costs(const pb_flood *flood, double *costs);

/* How many sites have a finite cost. It takes time in proportion to them. */
PB_API size_t pb_flood_reached(const pb_flood *flood);

#ifdef __cplusplus
}
#endif
#endif
