/* Reads one map of a sweep, with its scenario's queries or random ones. */
#include "sweep/workload.h"

#include "base/sized.h"
#include "map/components.h"
#include "search/method.h"

static pb_status read_rows(const char *path, const pb_layout *layout, pb_list *rows,
                           pb_error *error) {
    enum { ROWS_AT_ONCE = 1024 };
    pb_query_reader *reader;
    pb_status status = pb_query_reader_open(path, layout, &reader, error);
    for (size_t count = ROWS_AT_ONCE; status == PB_OK && count == ROWS_AT_ONCE;) {
        pb_query_row *room = pb_list_extend(rows, ROWS_AT_ONCE, sizeof *room);
        if (!room) {
            status = pb_fail_memory(error);
            break;
        }
        status = pb_query_reader_read(reader, room, ROWS_AT_ONCE, &count, error);
        rows->count -= ROWS_AT_ONCE - count;
    }
    pb_query_reader_close(reader);
    return status;
}

static pb_status make_room(pb_sweep_workload *workload, uint64_t count, pb_error *error) {
    workload->count = (size_t)count;
    if (workload->count != count)
        return pb_fail_memory(error);
    workload->queries = calloc(workload->count, sizeof *workload->queries);
    workload->shortest = calloc(workload->count, sizeof *workload->shortest);
    if (!workload->queries || !workload->shortest)
        return pb_fail_memory(error);
    for (size_t i = 0; i < workload->count; i++)
        workload->shortest[i] = PB_WEIGHT_UNKNOWN;
    return PB_OK;
}

/* Keeps `limit` evenly spaced ones of the workload's rows, or with 0 all. */
static pb_status take_rows(pb_sweep_workload *workload, const char *path, size_t rows,
                           uint64_t limit, pb_error *error) {
    if (rows == 0)
        return pb_fail(error, PB_ERR_FORMAT, "%s: the scenario has no rows", path);
    pb_status status = make_room(workload, limit && limit < rows ? limit : rows, error);
    for (size_t i = 0; status == PB_OK && i < workload->count; i++) {
        uint64_t kept = (uint64_t)i * rows / workload->count;
        workload->rows[i] = workload->rows[kept];
        workload->queries[i] = workload->rows[i].query;
        if (workload->changes_before)
            workload->changes_before[i] = workload->changes_before[kept];
    }
    return status;
}

static pb_status take_scenario(pb_sweep_workload *workload, const char *path, uint64_t limit,
                               pb_error *error) {
    pb_list rows = {0};
    pb_status status = read_rows(path, &workload->map->layout, &rows, error);
    workload->rows = rows.items;
    return status == PB_OK ? take_rows(workload, path, rows.count, limit, error) : status;
}

static pb_status take_dynamic(pb_sweep_workload *workload, const char *path, uint64_t limit,
                              pb_error *error) {
    pb_dynamic_scenario *scenario = &workload->scenario;
    pb_status status = pb_read_dynamic_scenario(path, scenario, error);
    if (status != PB_OK)
        return status;
    size_t commands = scenario->commands.count, rows = 0, changes = 0;
    workload->rows = calloc(commands + 1, sizeof *workload->rows);
    workload->changes = calloc(commands + 1, sizeof *workload->changes);
    workload->changes_before = calloc(commands + 1, sizeof *workload->changes_before);
    uint8_t *open = malloc(scenario->layout.sites);
    workload->grid = (pb_plain_grid){scenario->layout.width, scenario->layout.height, open, 1};
    if (!workload->rows || !workload->changes || !workload->changes_before || !open)
        return pb_fail_memory(error);
    memset(open, 1, scenario->layout.sites);
    double *costs = scenario->costs.items;
    for (size_t i = 0; i < scenario->costs.count; i++)
        costs[i] = costs[i] == 1; /* the competition has no water */
    for (size_t i = 0; i < commands; i++) {
        const pb_dynamic_command *command = (pb_dynamic_command *)scenario->commands.items + i;
        if (command->patch == PB_NO_PATCH) {
            workload->changes_before[rows] = changes;
            workload->rows[rows++] = command->row;
            continue;
        }
        const pb_scenario_patch *patch =
            (pb_scenario_patch *)scenario->patches.items + command->patch;
        pb_grid_change change = {command->x,    command->y,     patch->width,
                                 patch->height, command->patch, costs + patch->first_cost};
        if (rows)
            workload->changes[changes++] = change;
        else
            pb_change_grid(&workload->grid, &change);
    }
    status = take_rows(workload, path, rows, limit, error);
    return status == PB_OK ? pb_map_of_plain_grid(&workload->grid, &workload->map, error) : status;
}

/* The high half of a 64-bit linear congruential generator, with Knuth's constants. */
static uint32_t draw_below(uint64_t *state, uint32_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * bound >> 32);
}

/* Draws each start from all open sites, and its goal from the start's strong component, so that
 * every query has a path to find. */
static pb_status draw_queries(pb_sweep_workload *workload, const pb_components *components,
                              uint64_t seed, pb_error *error) {
    const pb_map *map = workload->map;
    pb_site *sites = calloc(map->nodes, sizeof *sites); /* by component */
    uint32_t *first = calloc((size_t)components->strong_count + 1, sizeof *first);
    bool has_room = sites && first;
    if (has_room) {
        for (pb_site site = 0; site < map->layout.sites; site++)
            if (components->strong[site] != PB_NO_COMPONENT)
                first[components->strong[site]]++;
        for (uint32_t i = 0; i < components->strong_count; i++)
            first[i + 1] += first[i];
        for (pb_site site = 0; site < map->layout.sites; site++)
            if (components->strong[site] != PB_NO_COMPONENT)
                sites[--first[components->strong[site]]] = site;
        for (size_t i = 0; i < workload->count; i++) {
            pb_site from = sites[draw_below(&seed, map->nodes)];
            const uint32_t *range = first + components->strong[from];
            workload->queries[i] =
                (pb_query){from, sites[range[0] + draw_below(&seed, range[1] - range[0])]};
        }
    }
    free(sites);
    free(first);
    if (!has_room)
        return pb_fail_memory(error);
    return PB_OK;
}

static pb_status take_random(pb_sweep_workload *workload, const char *path,
                             const pb_sweep_options *options, pb_error *error) {
    if (workload->map->nodes == 0)
        return pb_fail(error, PB_ERR_FORMAT, "%s: the map has no open place to query", path);
    pb_components components;
    pb_status status = make_room(workload, options->random_queries, error);
    if (status == PB_OK)
        status = pb_components_find(workload->map, &components, error);
    if (status != PB_OK)
        return status;
    status = draw_queries(workload, &components, options->seed, error);
    pb_components_free(&components);
    return status;
}

/* A scenario's lengths are for the default rules. */
static bool has_default_rules(const pb_read_options *given) {
    pb_read_options usual, read;
    pb_read_options_default(&usual, sizeof usual);
    read = usual;
    pb_copy_sized(&read, given);
    return read.rules.moves == usual.rules.moves && read.rules.corners == usual.rules.corners &&
           read.rules.step_cost == usual.rules.step_cost &&
           read.rules.agent_size == usual.rules.agent_size &&
           read.rules.diagonal == usual.rules.diagonal &&
           (read.rules.aspect == 0 || read.rules.aspect == 1) && !read.terrain &&
           !read.elevation_path && !read.links_path && !read.forbid_path && !read.headings &&
           read.turn_cost == 0 && read.inflate == 0 && !read.keepout_path && !read.speed_path;
}

/* Each map in metres has a frame of its own. */
static pb_status take_guidance(pb_sweep_workload *workload, const pb_trek_options *given,
                               pb_error *error) {
    pb_trek_options *trek = &workload->trek;
    pb_trek_options_default(trek, sizeof *trek);
    pb_copy_sized(trek, given);
    if (!trek->source_count)
        return PB_OK;
    size_t bytes = trek->source_count * sizeof *trek->sources;
    if (!(workload->sources = malloc(bytes)))
        return pb_fail_memory(error);
    trek->sources = memcpy(workload->sources, trek->sources, bytes);
    pb_sources_to_cells(pb_map_layout(workload->map), workload->sources, trek->source_count);
    return PB_OK;
}

pb_status pb_sweep_workload_load(const pb_sweep_job *job, const pb_sweep_options *options,
                                 pb_sweep_workload *workload, pb_error *error) {
    *workload =
        (pb_sweep_workload){.rows_apply = *job->scenario && has_default_rules(options->read)};
    workload->rows_suffice = workload->rows_apply && !options->verify_all;
    if (job->is_dynamic && !workload->rows_apply)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s: a dynamic scenario takes only the default rules of movement", job->map);
    if (job->is_dynamic)
        return take_dynamic(workload, job->scenario, options->limit, error);
    pb_status status = pb_map_read(job->map, options->read, &workload->map, error);
    if (status == PB_OK)
        status = take_guidance(workload, options->trek, error);
    if (status != PB_OK)
        return status;
    status = *job->scenario ? take_scenario(workload, job->scenario, options->limit, error)
                            : take_random(workload, job->map, options, error);
    return status == PB_OK ? pb_verifier_create(workload->map, &workload->verifier, error) : status;
}

pb_status pb_sweep_workload_find_grid(pb_sweep_workload *workload, pb_error *error) {
    if (workload->grid.open)
        return PB_OK;
    for (size_t i = 0; workload->map->water && i < workload->count; i++) {
        pb_query query = workload->queries[i];
        if (pb_plain_outcome(workload->map, query) == PB_FOUND &&
            pb_site_is_water(workload->map, query.from) &&
            pb_site_is_water(workload->map, query.to))
            return PB_OK;
    }
    return pb_plain_grid_of_map(workload->map, &workload->grid, error);
}

void pb_sweep_workload_free(pb_sweep_workload *workload) {
    pb_dynamic_scenario_free(&workload->scenario);
    free(workload->grid.open);
    free(workload->changes);
    free(workload->changes_before);
    pb_verifier_destroy(workload->verifier);
    pb_map_destroy(workload->map);
    free(workload->sources);
    free(workload->queries);
    free(workload->rows);
    free(workload->shortest);
}
