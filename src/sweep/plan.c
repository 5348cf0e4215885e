/* Finds a sweep's maps and scenarios, and pairs each scenario with its map. */
#include "base/folder.h"
#include "base/path.h"
#include "formats/query/dynamic_scenario.h"
#include "formats/query/scenario.h"
#include "sweep/sweep.h"

typedef struct found_file {
    const char *path;
    pb_file_id id;
    bool named; /* by the caller, rather than found in a folder */
} found_file;

typedef struct planner {
    pb_sweep *sweep;
    pb_list maps, scenarios, folders; /* of found_file */
} planner;

/* A folder being listed. Its prefix is empty or ends in a slash. */
typedef struct listing {
    planner *plan;
    const char *prefix;
    const found_file *map; /* if only this map's scenarios are wanted */
} listing;

/* The functions here return PB_ERR_MEMORY without a message. Any other trouble becomes a job. */

const char *pb_sweep_keep(pb_sweep *sweep, const char *start, size_t start_size, const char *end) {
    size_t end_size = strlen(end) + 1;
    char *text = malloc(start_size + end_size);
    char **slot = text ? pb_list_extend(&sweep->strings, 1, sizeof *slot) : NULL;
    if (!slot) {
        free(text);
        return NULL;
    }
    memcpy(text, start, start_size);
    memcpy(text + start_size, end, end_size);
    return *slot = text;
}

static pb_status add_job(pb_sweep *sweep, const char *map, const char *scenario,
                         const pb_error *trouble) {
    const char *message = trouble ? pb_sweep_keep(sweep, "", 0, trouble->message) : "";
    pb_sweep_job *job = message ? pb_list_extend(&sweep->jobs, 1, sizeof *job) : NULL;
    if (!job)
        return PB_ERR_MEMORY;
    *job = (pb_sweep_job){map, scenario,       trouble ? trouble->status : PB_OK, message, 0,
                          0,   map == scenario};
    return PB_OK;
}

static found_file *find_file(const pb_list *files, pb_file_id id) {
    for (size_t i = 0; i < files->count; i++)
        if (pb_same_file(((found_file *)files->items)[i].id, id))
            return (found_file *)files->items + i;
    return NULL;
}

static pb_status add_file(pb_list *files, found_file file) {
    if (find_file(files, file.id))
        return PB_OK;
    found_file *slot = pb_list_extend(files, 1, sizeof *slot);
    if (!slot)
        return PB_ERR_MEMORY;
    *slot = file;
    return PB_OK;
}

static pb_status add_path(planner *plan, const char *path, bool named);

static pb_status add_entry(const char *name, void *context) {
    const listing *folder = context;
    const char *path =
        pb_sweep_keep(folder->plan->sweep, folder->prefix, strlen(folder->prefix), name);
    return path ? add_path(folder->plan, path, false) : PB_ERR_MEMORY;
}

static pb_status add_folder(planner *plan, found_file folder) {
    /* Links may lead to a folder twice, or round in a loop. */
    if (find_file(&plan->folders, folder.id))
        return PB_OK;
    size_t size = strlen(folder.path);
    const char *prefix =
        pb_sweep_keep(plan->sweep, folder.path, size, folder.path[size - 1] == '/' ? "" : "/");
    if (!prefix || add_file(&plan->folders, folder) != PB_OK)
        return PB_ERR_MEMORY;
    pb_error trouble;
    pb_status status =
        pb_list_folder(folder.path, add_entry, &(listing){plan, prefix, NULL}, &trouble);
    if (status == PB_OK || status == PB_ERR_MEMORY)
        return status;
    return add_job(plan->sweep, folder.path, "", &trouble);
}

/* A .csv, .json, .npy or .png in a folder may as well hold queries, results or tiles' art, and a
 * .pgm is most often the image of the .yaml beside it. */
static bool is_surely_a_map(const char *path) {
    static const char *const extensions[] = {".map", ".asc",  ".gr",  ".tmx",
                                             ".tmj", ".ldtk", ".yaml"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (pb_has_extension(path, extensions[i]))
            return true;
    return false;
}

static pb_status add_path(planner *plan, const char *path, bool named) {
    found_file file = {path, pb_identify_file(path), named};
    if (file.id.kind == PB_FILE_FOLDER)
        return add_folder(plan, file);
    if (!named && file.id.kind == PB_FILE_OTHER)
        return PB_OK;
    if (pb_has_extension(path, ".scen"))
        return add_file(&plan->scenarios, file);
    if (named || is_surely_a_map(path))
        return add_file(&plan->maps, file);
    return PB_OK;
}

enum { NAME_SIZE = 512 };

/* The names that a scenario's map may have, likeliest first. Any may be empty. */
typedef struct map_names {
    char names[4][NAME_SIZE];
} map_names;

/* The length of `stem` without a MAPF ending, such as -random-1 or -even-25. */
static size_t without_mapf_ending(const char *stem, size_t size) {
    static const char *const endings[] = {"-random-", "-even-"};
    size_t end = size;
    while (end > 0 && pb_is_digit(stem[end - 1]))
        end--;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        size_t ending = strlen(endings[i]);
        if (end < size && end > ending && memcmp(stem + end - ending, endings[i], ending) == 0)
            return end - ending;
    }
    return size;
}

static pb_status guess_names(const char *scenario, map_names *guesses, pb_error *trouble) {
    const char *stem = pb_last_name(scenario);
    size_t size = strlen(stem) - strlen(".scen");
    snprintf(guesses->names[0], NAME_SIZE, "%.*s", (int)size, stem);
    snprintf(guesses->names[2], NAME_SIZE, "%.*s.map", (int)size, stem);
    snprintf(guesses->names[3], NAME_SIZE, "%.*s.map", (int)without_mapf_ending(stem, size), stem);
    return pb_scenario_map_name(scenario, guesses->names[1], NAME_SIZE, trouble);
}

/* Leaves map->path NULL if none of the names is a file in the scenario's folder. */
static pb_status look_beside(pb_sweep *sweep, const char *scenario, const map_names *guesses,
                             found_file *map) {
    *map = (found_file){0};
    for (size_t i = 0; !map->path && i < sizeof guesses->names / NAME_SIZE; i++) {
        const char *path = pb_sweep_keep(
            sweep, scenario, (size_t)(pb_last_name(scenario) - scenario), guesses->names[i]);
        if (!path)
            return PB_ERR_MEMORY;
        pb_file_id id = pb_identify_file(path);
        if (id.kind == PB_FILE_REGULAR)
            *map = (found_file){path, id, false};
    }
    return PB_OK;
}

/* Returns how many of the sweep's maps have the likeliest name that any has. */
static size_t look_among(const pb_list *maps, const map_names *guesses, found_file *map) {
    size_t matches = 0;
    for (size_t i = 0; !matches && i < sizeof guesses->names / NAME_SIZE; i++) {
        for (size_t m = 0; m < maps->count; m++) {
            const found_file *file = (const found_file *)maps->items + m;
            if (strcmp(pb_last_name(file->path), guesses->names[i]) == 0) {
                *map = *file;
                matches++;
            }
        }
    }
    return matches;
}

static pb_status pair_scenario(planner *plan, const char *scenario) {
    bool is_dynamic;
    if (pb_scenario_is_dynamic(scenario, &is_dynamic) != PB_OK)
        return PB_ERR_MEMORY;
    if (is_dynamic)
        return add_job(plan->sweep, scenario, scenario, NULL);
    map_names guesses;
    pb_error trouble;
    if (guess_names(scenario, &guesses, &trouble) != PB_OK)
        return add_job(plan->sweep, "", scenario, &trouble);
    found_file map;
    if (look_beside(plan->sweep, scenario, &guesses, &map) != PB_OK)
        return PB_ERR_MEMORY;
    size_t matches = map.path ? 1 : look_among(&plan->maps, &guesses, &map);
    if (matches == 1) {
        const found_file *known = find_file(&plan->maps, map.id);
        return add_job(plan->sweep, known ? known->path : map.path, scenario, NULL);
    }
    pb_set_error(&trouble, PB_ERR_PATH,
                 "%s: its map %s is not beside it, and the sweep has %s of that name", scenario,
                 guesses.names[guesses.names[1][0] ? 1 : 0], matches ? "several" : "none");
    return add_job(plan->sweep, "", scenario, &trouble);
}

static pb_status pair_if_beside(const char *name, void *context) {
    const listing *folder = context;
    pb_sweep *sweep = folder->plan->sweep;
    if (!pb_has_extension(name, ".scen"))
        return PB_OK;
    const char *scenario = pb_sweep_keep(sweep, folder->prefix, strlen(folder->prefix), name);
    if (!scenario)
        return PB_ERR_MEMORY;
    if (pb_identify_file(scenario).kind != PB_FILE_REGULAR)
        return PB_OK;
    /* If it can't be read, its own name may still tie it to the map, whose job will report that. */
    map_names guesses;
    (void)guess_names(scenario, &guesses, NULL);
    found_file map;
    pb_status status = look_beside(sweep, scenario, &guesses, &map);
    if (status == PB_OK && pb_same_file(map.id, folder->map->id))
        return add_job(sweep, folder->map->path, scenario, NULL);
    return status;
}

static bool has_job(const pb_sweep *sweep, const char *map) {
    for (size_t i = 0; i < sweep->jobs.count; i++)
        if (((const pb_sweep_job *)sweep->jobs.items)[i].map == map)
            return true;
    return false;
}

/* A map that was named without a scenario takes those beside it, and failing that, random queries.
 */
static pb_status give_queries(planner *plan, const found_file *map) {
    if (map->named && !has_job(plan->sweep, map->path)) {
        const char *prefix = pb_sweep_keep(plan->sweep, map->path,
                                           (size_t)(pb_last_name(map->path) - map->path), "");
        if (!prefix || pb_list_folder(*prefix ? prefix : ".", pair_if_beside,
                                      &(listing){plan, prefix, map}, NULL) == PB_ERR_MEMORY)
            return PB_ERR_MEMORY;
    }
    return has_job(plan->sweep, map->path) ? PB_OK : add_job(plan->sweep, map->path, "", NULL);
}

static int compare_jobs(const void *a, const void *b) {
    const pb_sweep_job *first = a, *second = b;
    int order = strcmp(first->map, second->map);
    return order ? order : strcmp(first->scenario, second->scenario);
}

pb_status pb_sweep_plan(pb_sweep *sweep, const char *const *paths, size_t path_count,
                        pb_error *error) {
    planner plan = {.sweep = sweep};
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < path_count; i++) {
        const char *path = pb_sweep_keep(sweep, "", 0, paths[i]);
        status = path ? add_path(&plan, path, true) : PB_ERR_MEMORY;
    }
    for (size_t i = 0; status == PB_OK && i < plan.scenarios.count; i++)
        status = pair_scenario(&plan, ((found_file *)plan.scenarios.items)[i].path);
    for (size_t i = 0; status == PB_OK && i < plan.maps.count; i++)
        status = give_queries(&plan, (found_file *)plan.maps.items + i);
    free(plan.maps.items);
    free(plan.scenarios.items);
    free(plan.folders.items);
    if (status != PB_OK)
        return pb_fail_memory(error);
    if (sweep->jobs.count)
        qsort(sweep->jobs.items, sweep->jobs.count, sizeof(pb_sweep_job), compare_jobs);
    return PB_OK;
}
