/* Finds components on several workers: in each band of a grid's rows apart, and then across the
 * seams. Sets are numbered by their least sites, so the bands leave no trace. */
#include "base/array.h"
#include "engine/idle.h"
#include "map/builder.h"
#include "map/components.h"
#include "map/sets.h"

enum { LEAST_BAND_SITES = 1 << 14, MOST_BANDS = 64 };

/* Whatever other workers do meanwhile, an item's ancestor stays one. */
static uint32_t find_shared_root(uint32_t *parent, uint32_t item) {
    for (uint32_t up; (up = __atomic_load_n(&parent[item], __ATOMIC_RELAXED)) != item;) {
        const uint32_t next = __atomic_load_n(&parent[up], __ATOMIC_RELAXED);
        if (next != up)
            __atomic_store_n(&parent[item], next, __ATOMIC_RELAXED);
        item = next;
    }
    return item;
}

static void unite_shared(uint32_t *parent, uint32_t a, uint32_t b) {
    while ((a = find_shared_root(parent, a)) != (b = find_shared_root(parent, b))) {
        uint32_t high = a > b ? a : b;
        if (__atomic_compare_exchange_n(&parent[high], &high, a > b ? b : a, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return;
    }
}

typedef struct banding {
    const pb_map *map;
    pb_components *components;
    size_t band_sites;
    uint32_t first_set[MOST_BANDS + 1]; /* by band */
    uint32_t *sets;
} banding;

static pb_status label_band(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    banding *job = context;
    pb_map band = *job->map;
    band.layout.sites = (uint32_t)(end - begin);
    band.directions += begin;
    if (band.terrain8)
        band.terrain8 += begin;
    else
        band.terrain32 += begin;
    job->first_set[begin / job->band_sites + 1] =
        pb_label_by_steps(&band, job->components->strong + begin);
    return PB_OK;
}

static pb_status join_to_band_above(pb_worker *worker, size_t seam, size_t band, void *context) {
    (void)worker, (void)seam;
    const banding *job = context;
    const uint32_t *labels = job->components->strong, width = job->map->layout.width;
    uint32_t last_below = PB_NO_COMPONENT, last_above = PB_NO_COMPONENT;
    for (pb_site site = (pb_site)(band * job->band_sites), end = site + width; site < end; site++)
        for (unsigned steps = job->map->directions[site] & PB_STEPS_UP; steps; steps &= steps - 1) {
            uint32_t above =
                labels[site + pb_direction_offset((unsigned)__builtin_ctz(steps), width)];
            if (labels[site] != last_below || above != last_above)
                unite_shared(job->sets, job->first_set[band] + labels[site],
                             job->first_set[band - 1] + above);
            last_below = labels[site];
            last_above = above;
        }
    return PB_OK;
}

static pb_status relabel_band(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const banding *job = context;
    const uint32_t *sets = job->sets + job->first_set[begin / job->band_sites];
    uint32_t *labels = job->components->strong;
    for (size_t site = begin; site < end; site++)
        if (labels[site] != PB_NO_COMPONENT)
            labels[site] = sets[labels[site]];
    return PB_OK;
}

static pb_status find_by_bands(pb_worker *worker, banding *job) {
    size_t sites = job->map->layout.sites, bands = (sites - 1) / job->band_sites + 1;
    pb_components *components = job->components;
    components->strong = pb_map_array(sites, sizeof *components->strong);
    pb_status status = components->strong ? pb_for(worker, sites, job->band_sites, label_band, job)
                                          : PB_ERR_MEMORY;
    if (status != PB_OK)
        return status;
    for (size_t band = 0; band < bands; band++)
        job->first_set[band + 1] += job->first_set[band];
    uint32_t *sets = pb_map_array(job->first_set[bands], sizeof *sets);
    if (!(components->weak_of_strong = job->sets = sets))
        return PB_ERR_MEMORY;
    pb_make_singletons(sets, job->first_set[bands]);
    if ((status = pb_for(worker, bands - 1, 1, join_to_band_above, job)) != PB_OK)
        return status;
    components->strong_count = components->weak_count = pb_number_sets(sets, job->first_set[bands]);
    status = pb_for(worker, sites, job->band_sites, relabel_band, job);
    pb_make_singletons(components->weak_of_strong, components->strong_count);
    return status;
}

typedef struct uniting {
    const pb_map *map;
    uint32_t *parent;
} uniting;

static pb_status start_sets(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    uint32_t *parent = ((const uniting *)context)->parent;
    for (size_t site = begin; site < end; site++)
        parent[site] = (uint32_t)site;
    return PB_OK;
}

static pb_status unite_arcs(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const uniting job = *(const uniting *)context;
    for (pb_site site = (pb_site)begin; site < end; site++)
        for (uint32_t arc = job.map->first_arc[site]; arc < job.map->first_arc[site + 1]; arc++)
            if (job.map->arc_head[arc] < site)
                unite_shared(job.parent, site, job.map->arc_head[arc]);
    return PB_OK;
}

/* A graph has no seams, so all workers unite the same sets. */
static pb_status find_in_graph(pb_worker *worker, const pb_map *map, pb_components *components) {
    enum { SITES_AT_ONCE = 4096 };
    const uint32_t sites = map->layout.sites;
    uniting job = {map, NULL};
    if (!PB_RESIZE(job.parent, sites))
        return PB_ERR_MEMORY;
    components->strong = job.parent;
    pb_status status = pb_for(worker, sites, SITES_AT_ONCE, start_sets, &job);
    if (status == PB_OK)
        status = pb_for(worker, sites, SITES_AT_ONCE, unite_arcs, &job);
    if (status != PB_OK)
        return status;
    components->strong_count = components->weak_count = pb_number_sets(job.parent, sites);
    components->weak_of_strong = pb_map_array(components->strong_count, sizeof(uint32_t));
    if (!components->weak_of_strong)
        return PB_ERR_MEMORY;
    pb_make_singletons(components->weak_of_strong, components->strong_count);
    return PB_OK;
}

static size_t band_sites_of(const pb_layout *layout) {
    size_t rows = layout->sites / layout->width / MOST_BANDS + 1;
    if (rows * layout->width < LEAST_BAND_SITES)
        rows = LEAST_BAND_SITES / layout->width + 1;
    return rows * layout->width;
}

pb_status pb_components_find_on(pb_worker *worker, const pb_map *map, pb_components *components) {
    const pb_layout *layout = &map->layout;
    if (!map->symmetric || (map->directions ? map->arc_count : !map->arc_count) ||
        layout->sites < 4 * LEAST_BAND_SITES || !pb_has_idle_workers(worker, 1, 1))
        return pb_components_find(map, components, NULL);
    *components = (pb_components){0};
    pb_status status = !map->directions
                           ? find_in_graph(worker, map, components)
                           : find_by_bands(worker, &(banding){.map = map,
                                                              .components = components,
                                                              .band_sites = band_sites_of(layout)});
    if (status != PB_OK)
        pb_components_free(components);
    return status;
}
