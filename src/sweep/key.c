/* Hashes what a sweep's records depend on, so that none from other inputs is taken for its own. */
#include <errno.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/folder.h"
#include "base/input_file.h"
#include "base/sized.h"
#include "formats/grid/costmap.h"
#include "formats/query/dynamic_scenario.h"
#include "influence/trek/trek.h"
#include "sweep/piece.h"

static uint64_t hash_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text ? text : "", text ? strlen(text) + 1 : 0, hash);
}

static pb_read_options read_options_of(const pb_sweep_options *options) {
    pb_read_options read;
    pb_read_options_default(&read, sizeof read);
    pb_copy_sized(&read, options->read);
    return read;
}

static uint64_t hash_reading(uint64_t hash, const pb_read_options *read) {
    const pb_rules *rules = &read->rules;
    const double numbers[] = {rules->moves,    rules->corners, rules->step_cost, rules->agent_size,
                              rules->diagonal, read->unknown,  read->in_metres,  read->up,
                              read->snap,      read->radius};
    const char *texts[] = {read->terrain, read->links_path, read->forbid_path, read->layer,
                           read->level};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        hash = hash_text(hash, texts[i]);
    const char *choices[] = {read->header, read->cost_column, read->direction_column,
                             read->directions};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i])
            hash = hash_text(hash + i, choices[i]);
    for (size_t i = 0; read->layers && i < read->layer_count; i++)
        hash = hash_text(hash, read->layers[i]);
    const char *marks[] = {read->solid, read->link_class, read->door_class};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (marks[i])
            hash = hash_text(~hash + i, marks[i]);
    hash += read->as_picture + 2 * (uint64_t)read->subdivide + 256 * (uint64_t)read->ids;
    if (read->units)
        hash = hash_text(hash, read->units);
    const double slopes[] = {read->cell_size, read->max_slope, read->slope_cost};
    if (read->elevation_path)
        hash = XXH3_64bits_withSeed(slopes, sizeof slopes, hash_text(hash, read->elevation_path));
    if (read->headings || read->turn_cost != 0)
        hash = XXH3_64bits_withSeed(&read->turn_cost, sizeof read->turn_cost, hash + 1);
    if (pb_tunes_costmap(read)) {
        const double costmap[] = {read->inflate, read->cost_scaling, read->cost_multiplier,
                                  read->speed_base, read->speed_multiplier};
        hash = hash_text(hash_text(hash, read->keepout_path), read->speed_path);
        hash = XXH3_64bits_withSeed(costmap, sizeof costmap, hash);
    }
    if (rules->aspect > 0 && rules->aspect != 1)
        hash = XXH3_64bits_withSeed(&rules->aspect, sizeof rules->aspect, hash);
    return XXH3_64bits_withSeed(numbers, sizeof numbers, hash);
}

static uint64_t hash_guidance(uint64_t hash, const pb_trek_options *given) {
    pb_trek_options trek;
    (void)pb_trek_options_take(&trek, given, NULL); /* the sweep has checked them */
    const double numbers[] = {trek.rule,      trek.heuristic,   trek.trail,  trek.threshold,
                              trek.amplitude, trek.sigma_steps, trek.spacing};
    if (trek.source_count)
        hash = XXH3_64bits_withSeed(trek.sources, trek.source_count * sizeof *trek.sources, hash);
    return XXH3_64bits_withSeed(numbers, sizeof numbers, hash);
}

uint64_t pb_sweep_options_key(const pb_engine *engine, const pb_sweep_options *options) {
    const uint64_t numbers[] = {options->random_queries, options->seed, options->limit,
                                options->verify_all};
    uint64_t hash =
        hash_text(XXH3_64bits(numbers, sizeof numbers), "0.1.0"); /* the first release */
    for (size_t i = 0; i < options->algorithm_count; i++)
        hash = hash_text(hash, options->algorithms[i]);
    for (size_t i = 0; i < options->entry_count; i++)
        hash = hash_text(hash, options->entries[i]);
    /* The defaults add nothing, so that a checkpoint of the first layout is still taken up. */
    const double passes[] = {options->repeats, options->warm_ups,
                             options->entry_count ? options->max_excess : 0};
    if (options->repeats != 1 || options->warm_ups != 1 || options->entry_count)
        hash = XXH3_64bits_withSeed(passes, sizeof passes, hash);
    if (options->baseline)
        hash = hash_text(hash, options->baseline);
    unsigned own = pb_engine_threads(engine);
    hash = options->thread_count
               ? XXH3_64bits_withSeed(options->threads, options->thread_count * sizeof own, hash)
               : XXH3_64bits_withSeed(&own, sizeof own, hash);
    pb_read_options read = read_options_of(options);
    return hash_guidance(hash_reading(hash, &read), options->trek);
}

uint64_t pb_sweep_release_key(void) {
    return hash_text(0, PB_VERSION) << 1;
}

/* One that can't be read counts as its name alone. Returns false when out of memory. */
static bool hash_file(uint64_t *hash, const char *path) {
    *hash = hash_text(*hash, path);
    if (pb_identify_file(path).kind != PB_FILE_REGULAR)
        return true;
    FILE *file = pb_open_input(path);
    if (!file)
        return errno != ENOMEM;
    char block[1 << 14];
    size_t size;
    do {
        size = fread(block, 1, sizeof block, file);
        *hash = XXH3_64bits_withSeed(block, size, *hash);
    } while (size == sizeof block);
    fclose(file);
    return true;
}

static bool hash_patches(uint64_t *hash, const char *path) {
    pb_dynamic_scenario scenario;
    pb_status status = pb_read_dynamic_scenario(path, &scenario, NULL);
    const pb_list *costs = &scenario.costs, *patches = &scenario.patches;
    *hash = XXH3_64bits_withSeed(costs->items, costs->count * sizeof(double), *hash);
    *hash = XXH3_64bits_withSeed(patches->items, patches->count * sizeof(pb_scenario_patch), *hash);
    pb_dynamic_scenario_free(&scenario);
    return status != PB_ERR_MEMORY;
}

static bool is_stream(const char *path) {
    return path && pb_identify_file(path).kind == PB_FILE_OTHER;
}

pb_status pb_sweep_job_key(const pb_engine *engine, const pb_sweep_options *options,
                           const pb_sweep_job *job, uint64_t *key, pb_error *error) {
    *key = PB_KEY_UNKNOWN;
    pb_read_options read = read_options_of(options);
    if (is_stream(job->map) || is_stream(job->scenario) || is_stream(read.links_path) ||
        is_stream(read.forbid_path))
        return PB_OK;
    /* Only reading a map tells which other files it takes in. One that is bad has no reading. */
    pb_map *map;
    pb_reading *reading;
    if (pb_map_read_noted(job->map, &read, &map, &reading, NULL) == PB_ERR_MEMORY)
        return pb_fail(error, PB_ERR_MEMORY, "%s: out of memory", job->map);
    pb_map_destroy(map);
    uint64_t hash = pb_sweep_options_key(engine, options);
    bool hashed = hash_file(&hash, job->scenario) && hash_file(&hash, job->map);
    for (size_t i = 1; hashed && pb_reading_file(reading, i); i++)
        hashed = hash_file(&hash, pb_reading_file(reading, i));
    pb_reading_destroy(reading);
    for (size_t i = 0; hashed && i < options->entry_count; i++)
        hashed = hash_file(&hash, options->entries[i]);
    if (hashed && job->is_dynamic)
        hashed = hash_patches(&hash, job->scenario);
    if (!hashed)
        return pb_fail(error, PB_ERR_MEMORY, "%s: out of memory", job->map);
    *key = (hash | 1) ^ pb_sweep_release_key();
    return PB_OK;
}
