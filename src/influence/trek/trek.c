/* Works out what influence-guided search needs to know of a map. */
#include "influence/trek/trek.h"

#include <pathbake/query_file.h>

#include "base/error.h"
#include "base/number.h"
#include "base/pages.h"
#include "base/sized.h"
#include "engine/state.h"
#include "influence/field/source_rules.h"
#include "map/step.h"

enum {
    SAMPLES = 1023,      /* of moves, to find a typical one */
    BYTES_PER_SITE = 56, /* about the most that is held while preparing */
};

const char *pb_trail_name(pb_trail trail) {
    static const char *const names[] = {"shortest", "mst", "none"};
    return (unsigned)trail < sizeof names / sizeof *names ? names[trail] : NULL;
}

void pb_trek_options_default(pb_trek_options *options, size_t size) {
    static const pb_trek_options defaults = {.size = sizeof defaults,
                                             .heuristic = true,
                                             .threshold = 0.1,
                                             .amplitude = 1,
                                             .sigma_steps = 1.5,
                                             .spacing = 25};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status refuse_number(const char *name, double value, const char *expected,
                               pb_error *error) {
    char text[PB_COST_TEXT_SIZE];
    pb_format_cost(value, text);
    return pb_fail(error, PB_ERR_ARGUMENT, "%s is %s; expected %s", name, text, expected);
}

pb_status pb_trek_options_take(pb_trek_options *options, const pb_trek_options *given,
                               pb_error *error) {
    pb_trek_options_default(options, sizeof *options);
    pb_copy_sized(options, given);
    if ((unsigned)options->rule > PB_TREK_CAN)
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no rule number %d", (int)options->rule);
    if (!pb_trail_name(options->trail))
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no trail number %d", (int)options->trail);
    if (options->source_count && !options->sources)
        return pb_fail(error, PB_ERR_ARGUMENT, "the sources must not be NULL");
    pb_field_options field = {.size = sizeof field, .threshold = options->threshold};
    pb_field_scale scale;
    pb_status status =
        pb_field_scale_choose(&field, options->sources, options->source_count, &scale, error);
    if (status != PB_OK || options->trail == PB_TRAIL_NONE)
        return status;
    if (!(options->amplitude > options->threshold && options->amplitude <= PB_SOURCE_MOST))
        return refuse_number("the amplitude", options->amplitude,
                             "a number above the threshold, up to 1e100", error);
    const char *expected = pb_source_number_fault(PB_SOURCE_SIGMA, options->sigma_steps);
    if (expected)
        return refuse_number("sigma", options->sigma_steps, expected, error);
    return options->spacing ? PB_OK : refuse_number("the spacing", 0, "1 or more", error);
}

const char *pb_trek_refusal(const pb_map *map) {
    if (map->layout.layers)
        return "a field lies in one plane, and the map has floors or headings";
    if (map->layout.kind == PB_MAP_GRID || map->coordinates)
        return pb_measures_refusal(map);
    return "the graph has no coordinates to measure a field by; a .gr file takes them from a .co "
           "file of the same name";
}

typedef struct sample {
    double values[SAMPLES];
    size_t count;
} sample;

static void add_if_positive(sample *taken, double value) {
    if (value > 0 && value <= PB_SOURCE_MOST)
        taken->values[taken->count++] = value;
}

static int compare_values(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* An empty sample gives 1. */
static double median(sample *taken) {
    qsort(taken->values, taken->count, sizeof *taken->values, compare_values);
    return taken->count ? taken->values[taken->count / 2] : 1;
}

/* Takes the medians of evenly spaced arcs, or of open cells. */
static void measure_steps(pb_trek *trek, const pb_map *map) {
    sample lengths = {.count = 0}, weights = {.count = 0};
    bool is_grid = map->layout.kind == PB_MAP_GRID;
    uint64_t stride = (is_grid ? map->nodes : map->arc_count) / SAMPLES + 1, open = 0, arc = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        if (is_grid && pb_site_is_open(map, site) && open++ % stride == 0)
            add_if_positive(
                &weights, map->surface ? round(pb_cost_at(map, site) * map->scale)
                                       : (double)map->terrains[pb_terrain_at(map, site)].price[0]);
        for (; !is_grid && arc < map->first_arc[site + 1]; arc += stride) {
            const double *tail = &map->coordinates[2 * (size_t)site];
            const double *head = &map->coordinates[2 * (size_t)map->arc_head[arc]];
            double x = head[0] - tail[0], y = head[1] - tail[1];
            add_if_positive(&lengths, sqrt(x * x + y * y));
            add_if_positive(&weights, (double)map->arc_weight[arc]);
        }
    }
    trek->step = median(&lengths);
    trek->unit = (pb_weight)median(&weights);
}

/* A key is a path's weight plus a bound on another's. A power of two keeps keys that tie tied. */
static pb_weight choose_toll(const pb_map *map) {
    double above_keys = 2 * pb_path_weight_bound(map);
    pb_weight toll = 1;
    while ((double)toll <= above_keys && toll < PB_WEIGHT_FAR / 2)
        toll *= 2;
    return toll;
}

typedef struct builder {
    pb_trek *trek;
    const pb_trek_options *options;
    pb_edges edges;
} builder;

static pb_status prepare_trails(pb_worker *worker, void *context) {
    const builder *job = context;
    pb_trek *trek = job->trek;
    if (trek->options.trail == PB_TRAIL_SHORTEST)
        return pb_method_astar.prepare(worker, &trek->domain.map, &trek->astar);
    if (trek->options.trail == PB_TRAIL_NONE)
        return PB_OK;
    trek->tree = calloc(trek->domain.map.layout.sites, sizeof *trek->tree);
    return trek->tree ? pb_tree_grow(worker, &job->edges, trek->tree) : PB_ERR_MEMORY;
}

static pb_status prepare_field(pb_worker *worker, void *context) {
    const builder *job = context;
    pb_trek *trek = job->trek;
    pb_edges edges = job->edges;
    if (edges.map.layout.kind == PB_MAP_GRID) { /* a link does not make two rooms one */
        edges.map.first_arc = NULL;
        edges.reverse = (pb_reverse_arcs){0};
    }
    pb_status status = PB_OK;
    if (trek->options.trail != PB_TRAIL_NONE) {
        status = pb_regions_find(worker, &edges, &trek->plan);
        if (status == PB_OK)
            status = pb_doors_find(worker, &edges, &trek->plan);
    }
    if (status != PB_OK)
        return status;
    pb_error error;
    status =
        pb_trek_sum_field(worker, trek, job->options->sources, job->options->source_count, &error);
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

static pb_status fill(pb_worker *worker, const pb_map *map, builder *job) {
    pb_trek *trek = job->trek;
    if (pb_domain_init(&trek->domain, map) != PB_OK)
        return PB_ERR_MEMORY;
    if (trek->options.heuristic)
        pb_heuristic_init(&trek->heuristic, &trek->domain.map);
    measure_steps(trek, map);
    trek->toll = choose_toll(map);
    void *reverse = NULL;
    if (!map->symmetric) {
        reverse = malloc(pb_reverse_arcs_bytes(map) + 1);
        if (!reverse)
            return PB_ERR_MEMORY;
        job->edges.reverse = pb_reverse_arcs_build(map, reverse);
    }
    pb_status status = pb_fork(worker, prepare_field, job, prepare_trails, job);
    free(reverse);
    return status;
}

pb_status pb_trek_build(pb_worker *worker, const pb_map *map, const pb_trek_options *options,
                        pb_trek **trek) {
    size_t limit = pb_engine_max_memory(worker->engine);
    size_t each = options->trail == PB_TRAIL_NONE ? sizeof(double) : BYTES_PER_SITE;
    size_t needed = each * map->layout.sites + pb_plane_bytes(map) +
                    (map->symmetric ? 0 : pb_reverse_arcs_bytes(map));
    if (limit && needed > limit) {
        pb_error error;
        pb_set_error(&error, PB_ERR_MEMORY,
                     "the field and doors need %zu bytes, but the memory limit is %zu", needed,
                     limit);
        return pb_worker_fail(worker, PB_ERR_MEMORY, error.message);
    }
    builder job = {calloc(1, sizeof(pb_trek)), options, {.map = *map}};
    if (!job.trek)
        return PB_ERR_MEMORY;
    job.trek->options = *options;
    job.trek->options.sources = NULL;
    pb_status status = fill(worker, map, &job);
    if (status == PB_OK)
        *trek = job.trek;
    else
        pb_trek_destroy(job.trek);
    return status;
}

typedef struct creation {
    const pb_map *map;
    pb_trek_options options;
    pb_trek *trek;
} creation;

static pb_status create_task(pb_worker *worker, void *context) {
    creation *job = context;
    return pb_trek_build(worker, job->map, &job->options, &job->trek);
}

pb_status pb_trek_create(pb_engine *engine, const pb_map *map, const pb_trek_options *options,
                         pb_trek **trek, pb_error *error) {
    if (trek)
        *trek = NULL;
    if (!engine || !map || !trek)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, map and trek must not be NULL");
    if (pb_trek_refusal(map))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s", pb_trek_refusal(map));
    creation job = {.map = map};
    pb_status status = pb_trek_options_take(&job.options, options, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, 0, create_task, &job, error);
    if (status == PB_OK)
        *trek = job.trek;
    else
        pb_trek_destroy(job.trek);
    return status;
}

void pb_trek_destroy(pb_trek *trek) {
    if (!trek)
        return;
    pb_floor_plan_free(&trek->plan);
    free(trek->tree);
    free(trek->kinds);
    if (trek->astar)
        pb_method_astar.release(trek->astar);
    pb_plane_free(&trek->plane);
    pb_pages_free(trek->values, pb_trek_field_bytes(trek));
    free(trek);
}

size_t pb_trek_bytes(const pb_trek *trek) {
    const pb_floor_plan *plan = &trek->plan;
    size_t each = (trek->kinds != NULL) + (plan->region_of ? 2 * sizeof(uint32_t) : 0) +
                  (trek->tree ? sizeof *trek->tree : 0);
    return sizeof *trek + each * trek->domain.map.layout.sites + pb_trek_field_bytes(trek) +
           pb_plane_bytes(&trek->domain.map) + plan->doors.capacity * sizeof(pb_doorway) +
           plan->door_sites.capacity * sizeof(pb_site) +
           (trek->astar ? pb_method_astar.shared_bytes(trek->astar) : 0);
}

void pb_trek_describe(const pb_trek *trek, pb_trek_info *info) {
    pb_trek_info whole = {.size = sizeof whole,
                          .regions = trek->plan.region_count,
                          .doors = (uint32_t)trek->plan.doors.count,
                          .step = trek->step,
                          .sigma = trek->step * trek->options.sigma_steps,
                          .threshold = trek->options.threshold,
                          .memory_bytes = pb_trek_bytes(trek)};
    pb_copy_sized(info, &whole);
}

const uint32_t *pb_trek_regions(const pb_trek *trek) {
    return trek->plan.region_of;
}

const pb_doorway *pb_trek_door(const pb_trek *trek, uint32_t index) {
    return index < trek->plan.doors.count ? (const pb_doorway *)trek->plan.doors.items + index
                                          : NULL;
}
