/* Runs one influence-guided query: finds its trail, places its sources, and searches. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/sized.h"
#include "influence/trek/trek.h"

static size_t pruned_bytes(const pb_trek *trek) {
    return ((size_t)trek->domain.map.nodes + 1) * sizeof(pb_pruned);
}

static bool equip(pb_trekker *trekker, const pb_trek *trek) {
    size_t sites = trek->domain.map.layout.sites;
    trekker->trek = trek;
    if (trek->kinds) {
        uint8_t *block = calloc(sites + 2 * pb_trek_margin(trek), 1);
        if (!block)
            return false;
        trekker->kinds = memcpy(block + pb_trek_margin(trek), trek->kinds, sites);
        trekker->pruned = pb_pages_alloc_sparse(pruned_bytes(trek));
        if (!trekker->pruned)
            return false;
    }
    trekker->changes = pb_pages_alloc_sparse(pb_trek_field_bytes(trek));
    trekker->door_is_off = calloc(trek->plan.doors.count + 1, sizeof(bool));
    return trekker->changes && trekker->door_is_off &&
           pb_nodes_init(&trekker->nodes, &trek->domain.map) == PB_OK &&
           pb_window_queue_init(&trekker->open) == PB_OK &&
           (!trek->astar || pb_method_astar.new_state(trek->astar, &trekker->astar) == PB_OK);
}

pb_status pb_trekker_create(const pb_trek *trek, pb_trekker **trekker, pb_error *error) {
    if (!trek || !trekker)
        return pb_fail(error, PB_ERR_ARGUMENT, "the trek and trekker must not be NULL");
    *trekker = calloc(1, sizeof **trekker);
    if (*trekker && equip(*trekker, trek))
        return PB_OK;
    pb_trekker_destroy(*trekker);
    *trekker = NULL;
    return pb_fail_memory(error);
}

void pb_trekker_destroy(pb_trekker *trekker) {
    if (!trekker)
        return;
    pb_nodes_free(&trekker->nodes);
    pb_window_queue_free(&trekker->open);
    pb_method_astar.free_state(trekker->astar);
    free(trekker->trail.items);
    pb_pages_free(trekker->changes, pb_trek_field_bytes(trekker->trek));
    free(trekker->placed.items);
    free(trekker->door_is_off);
    if (trekker->kinds)
        free(trekker->kinds - pb_trek_margin(trekker->trek));
    pb_pages_free(trekker->pruned, pruned_bytes(trekker->trek));
    free(trekker);
}

/* The sites may be the trekker's own last trail or path. */
static pb_status copy_trail(pb_trekker *trekker, const pb_site *sites, uint32_t length) {
    trekker->trail.count = 0;
    pb_site *copy = pb_list_extend(&trekker->trail, length, sizeof *copy);
    if (copy)
        memmove(copy, sites, length * sizeof *copy);
    return copy ? PB_OK : PB_ERR_MEMORY;
}

/* Sets the trekker's trail, and the result's outcome to PB_FOUND unless that settles the query. */
static pb_status find_trail(pb_trekker *trekker, const pb_search_request *request,
                            const pb_trek_query *extras, pb_search_result *result) {
    const pb_trek *trek = trekker->trek;
    *result = (pb_search_result){.outcome = PB_FOUND};
    if (extras->trail_length)
        return copy_trail(trekker, extras->trail, extras->trail_length);
    trekker->trail.count = 0;
    if (trek->tree) {
        pb_status status =
            pb_tree_path(trek->tree, request->from, request->goals[0], &trekker->trail);
        result->outcome = trekker->trail.count ? PB_FOUND : PB_NO_PATH;
        return status;
    }
    if (!trek->astar)
        return PB_OK;
    pb_search_request exact = *request;
    exact.wants_path = true;
    exact.max_expansions = UINT64_MAX;
    exact.visited = NULL;
    pb_search_result shortest;
    double start = pb_now();
    pb_status status = pb_method_astar.search(trek->astar, trekker->astar, &exact, &shortest);
    result->trail_seconds = pb_now() - start;
    if (status != PB_OK)
        return status;
    result->outcome = shortest.outcome;
    return shortest.outcome == PB_FOUND ? copy_trail(trekker, shortest.path, shortest.length)
                                        : PB_OK;
}

static pb_status run(pb_trekker *trekker, const pb_search_request *request,
                     const pb_trek_query *extras, pb_search_result *result, pb_trek_result *account,
                     pb_error *error) {
    pb_trekker_reset_field(trekker);
    if (find_trail(trekker, request, extras, result) != PB_OK)
        return pb_fail_memory(error);
    account->trail = trekker->trail.items;
    account->trail_length = (uint32_t)trekker->trail.count;
    account->trail_seconds = result->trail_seconds;
    if (pb_trekker_lay_trail(trekker, account) != PB_OK)
        return pb_fail_memory(error);
    pb_status status =
        pb_trekker_add_sources(trekker, extras->sources, extras->source_count, error);
    if (status != PB_OK || result->outcome != PB_FOUND)
        return status;
    pb_trekker_sort_cells(trekker);
    if (pb_trekker_explore(trekker, request, result) != PB_OK)
        return pb_fail_memory(error);
    result->trail_seconds = account->trail_seconds;
    return PB_OK;
}

static pb_status check_query(const pb_trek *trek, const pb_trek_query *query, pb_error *error) {
    const pb_map *map = &trek->domain.map;
    if ((query->source_count && !query->sources) || (query->trail_length && !query->trail))
        return pb_fail(error, PB_ERR_ARGUMENT, "the sources and trail must not be NULL");
    if (query->trail_length && trek->options.trail == PB_TRAIL_NONE)
        return pb_fail(error, PB_ERR_ARGUMENT, "a trek made with PB_TRAIL_NONE takes no trail");
    if (query->trail_length > map->nodes)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the trail has %" PRIu32 " sites, but only %" PRIu32 " are open",
                       query->trail_length, map->nodes);
    for (uint32_t i = 0; i < query->trail_length; i++)
        if (query->trail[i] >= map->layout.sites)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "the trail has site %" PRIu32 " at index %" PRIu32
                           ", but the map has %" PRIu32 " sites",
                           query->trail[i], i, map->layout.sites);
    return PB_OK;
}

pb_status pb_trekker_search(pb_trekker *trekker, const pb_trek_query *query, pb_trek_result *result,
                            pb_error *error) {
    if (!trekker || !query || !result)
        return pb_fail(error, PB_ERR_ARGUMENT, "the trekker, query and result must not be NULL");
    const pb_map *map = &trekker->trek->domain.map;
    pb_trek_query asked = {.size = sizeof asked};
    pb_copy_sized(&asked, query);
    pb_search_request request = {
        .from = asked.from,
        .goals = &asked.to,
        .goal_count = 1,
        .heuristic_weight = 1,
        .max_expansions = asked.max_expansions ? asked.max_expansions : UINT64_MAX,
        .visited = asked.visited,
    };
    pb_search_result found = {.outcome = pb_plain_outcome(map, (pb_query){asked.from, asked.to})};
    pb_trek_result whole = {.size = sizeof whole};
    pb_status status = check_query(trekker->trek, &asked, error);
    if (status == PB_OK && found.outcome == PB_FOUND)
        status = run(trekker, &request, &asked, &found, &whole, error);
    else
        pb_trekker_reset_field(trekker);
    if (status != PB_OK)
        return status;
    double cost = found.outcome == PB_FOUND ? (double)found.weight / map->scale : INFINITY;
    whole.answer = (pb_answer){cost, found.length, found.outcome};
    whole.path = found.path;
    whole.held = found.held;
    whole.expansions = found.expansions;
    pb_copy_sized(result, &whole);
    return PB_OK;
}

/* The same, as a method for the solver. */

static pb_status prepare(pb_worker *worker, const pb_map *map, const pb_trek_options *options,
                         void **shared) {
    pb_trek *trek = NULL;
    pb_status status = pb_trek_build(worker, map, options, &trek);
    *shared = trek;
    return status;
}

static void release(void *shared) {
    pb_trek_destroy(shared);
}

static pb_status new_state(const void *shared, void **state) {
    pb_trekker *trekker = NULL;
    pb_status status = pb_trekker_create(shared, &trekker, NULL);
    *state = trekker;
    return status;
}

static void free_state(void *state) {
    pb_trekker_destroy(state);
}

static void match_list(pb_list *list, const pb_list *model, size_t item_size) {
    (void)pb_array_reserve_exact(&list->items, &list->capacity, model->capacity, item_size);
}

static void match_state(void *state, const void *opaque_model) {
    pb_trekker *trekker = state;
    const pb_trekker *model = opaque_model;
    pb_window_queue_match(&trekker->open, &model->open);
    match_list(&trekker->trail, &model->trail, sizeof(pb_site));
    match_list(&trekker->placed, &model->placed, sizeof(pb_placed));
    if (trekker->astar)
        pb_method_astar.match_state(trekker->astar, model->astar);
}

static pb_status search(const void *shared, void *state, const pb_search_request *request,
                        pb_search_result *result) {
    (void)shared;
    return run(state, request, &(pb_trek_query){0}, result, &(pb_trek_result){0}, NULL);
}

static size_t shared_bytes(const void *shared) {
    return pb_trek_bytes(shared);
}

static size_t state_bytes(const void *state) {
    const pb_trekker *trekker = state;
    const pb_trek *trek = trekker->trek;
    return sizeof *trekker +
           (trek->kinds ? trek->domain.map.layout.sites + pruned_bytes(trek) : 0) +
           trekker->nodes.bytes + pb_window_queue_bytes(&trekker->open) +
           (trekker->astar ? pb_method_astar.state_bytes(trekker->astar) : 0) +
           trekker->trail.capacity * sizeof(pb_site) + pb_trek_field_bytes(trek) +
           trekker->placed.capacity * sizeof(pb_placed) + trek->plan.doors.count;
}

const pb_method pb_method_trek = {
    .refusal = pb_trek_refusal,
    .prepare_guided = prepare,
    .release = release,
    .new_state = new_state,
    .free_state = free_state,
    .match_state = match_state,
    .search = search,
    .shared_bytes = shared_bytes,
    .state_bytes = state_bytes,
};
