/* Turns a flood from a threat into the seeds of a flood that leads away from it. */
#include <pathbake/flow.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/pages.h"
#include "flood/flood.h"

enum { GRAIN = 1 << 15 };

typedef struct fleeing {
    const pb_flood *threat;
    const pb_map *map; /* of the one who flees */
    double factor;
    double *starts; /* by site; infinite for one that is no goal */
    bool *is_refuge;
    atomic_size_t refuges;
} fleeing;

static pb_status scale_costs(pb_worker *worker, size_t begin, size_t end, void *context) {
    const fleeing *job = context;
    const pb_flood_view *threat = pb_flood_view_of(job->threat);
    pb_weight *weights = pb_scratch(worker, end - begin, sizeof *weights);
    if (!weights)
        return PB_ERR_MEMORY;
    pb_flood_weights(job->threat, (pb_site)begin, end - begin, weights);
    for (pb_site site = (pb_site)begin; site < end; site++) {
        pb_weight weight = weights[site - begin];
        double cost =
            weight < PB_WEIGHT_FAR ? pb_flood_cost_of(&threat->units, weight) : threat->max_cost;
        bool is_goal = isfinite(cost) && pb_site_is_open(job->map, site);
        job->starts[site] = is_goal ? job->factor * cost : INFINITY;
        if (is_goal && isinf(job->starts[site]))
            return pb_worker_fail(worker, PB_ERR_LIMIT, "the flee factor is too large");
    }
    return pb_advance(worker, 0);
}

static bool gains(const fleeing *job, double start, pb_site to, pb_weight weight) {
    return (start - job->starts[to]) * job->map->scale > (double)(int64_t)weight;
}

/* A goal that gains by stepping to another changes nothing, and nearly all do. */
static bool is_refuge(const fleeing *job, pb_site site, unsigned *hint) {
    double start = job->starts[site];
    if (isinf(start))
        return false;
    /* Try first the direction that gained for the cell before: it mostly does again. */
    const pb_map *map = job->map;
    if (map->directions && map->directions[site] >> *hint & 1 &&
        gains(job, start, site + pb_direction_offset(*hint, map->layout.width),
              pb_grid_step_weight(map, site, *hint)))
        return false;
    for (pb_move_cursor move = pb_moves_from(job->map, site); pb_next_move(job->map, &move);) {
        if (gains(job, start, move.to, move.weight)) {
            *hint = move.number % PB_DIRECTIONS;
            return false;
        }
    }
    return true;
}

static pb_status mark_refuges(pb_worker *worker, size_t begin, size_t end, void *context) {
    fleeing *job = context;
    size_t count = 0;
    unsigned hint = 0;
    for (pb_site site = (pb_site)begin; site < end; site++) {
        job->is_refuge[site] = is_refuge(job, site, &hint);
        count += job->is_refuge[site];
    }
    atomic_fetch_add(&job->refuges, count);
    return pb_advance(worker, end - begin);
}

static pb_status find_refuges(pb_worker *worker, void *context) {
    const fleeing *job = context;
    size_t sites = job->map->layout.sites;
    pb_begin_stage(worker, "finding refuges", sites);
    pb_status status = pb_for(worker, sites, GRAIN, scale_costs, context);
    return status == PB_OK ? pb_for(worker, sites, GRAIN, mark_refuges, context) : status;
}

static pb_status plant_refuges(const fleeing *job, pb_flood *flee, pb_error *error) {
    pb_seed *seeds = calloc(job->refuges + 1, sizeof *seeds);
    if (!seeds)
        return pb_fail_memory(error);
    size_t count = 0;
    for (pb_site site = 0; site < job->map->layout.sites; site++)
        if (job->is_refuge[site])
            seeds[count++] = (pb_seed){site, job->starts[site]};
    pb_status status = pb_flood_start(flee, seeds, count, INFINITY, error);
    free(seeds);
    return status;
}

static const char *refusal(const pb_flood *flee, const pb_flood *threat, double factor) {
    if (!flee || !threat || flee == threat)
        return "fleeing needs two different floods";
    const pb_layout *own = &pb_flood_view_of(flee)->map->layout;
    const pb_layout *other = &pb_flood_view_of(threat)->map->layout;
    if (own->sites != other->sites || own->width != other->width)
        return "the two floods' maps differ in kind or size";
    if (pb_flood_view_of(flee)->direction != PB_FLOOD_TO_GOALS)
        return "the flood that flees must be one to goals";
    if (!pb_flood_is_done(threat))
        return "the threat's flood is not done";
    return factor < 0 && isfinite(factor) ? NULL : "the flee factor must be negative and finite";
}

pb_status pb_flood_start_fleeing(pb_engine *engine, pb_flood *flee, const pb_flood *threat,
                                 double factor, pb_error *error) {
    const char *reason = engine ? refusal(flee, threat, factor) : "the engine must not be NULL";
    if (reason)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s", reason);
    fleeing job = {.threat = threat, .map = pb_flood_view_of(flee)->map, .factor = factor};
    size_t sites = job.map->layout.sites, bytes = sites * (sizeof(double) + sizeof(bool));
    job.starts = pb_pages_alloc(bytes);
    if (!job.starts)
        return pb_fail_memory(error);
    job.is_refuge = (bool *)(job.starts + sites);
    pb_status status = pb_engine_run(engine, 0, find_refuges, &job, error);
    if (status == PB_OK)
        status = plant_refuges(&job, flee, error);
    pb_pages_free(job.starts, bytes);
    return status;
}
