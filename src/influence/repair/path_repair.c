/* Repairs a path in two passes: one bridges its broken stretches, and one takes the short cuts that
 * edits have opened. Each copies the old path to the new, and cuts out loops as it goes. */
#include <inttypes.h>
#include <pathbake/path_repair.h>

#include "base/error.h"
#include "base/sized.h"
#include "influence/repair/detour.h"
#include "map/step.h"
#include "search/method.h"

/* A search starts this many sites before a break and ends as many after it. Each failure multiplies
 * that, so a long way round also leaves the path early, and the last try outweighs the others. */
enum { FIRST_MARGIN = 2, WIDENING = 4, EXPANSIONS_PER_SITE = 24 };

/* A site of the old path. */
typedef struct stop {
    pb_site site;
    uint32_t retry_to; /* a short cut may lead from here to that stop, if it is a later one */
    pb_weight so_far;
} stop;

struct pb_repairer {
    const pb_map *map;
    uint32_t sites;
    double dearest_path; /* above the weight of any, so that a repulsor can outweigh it */
    pb_detour detour;
    pb_list excused;   /* of sites */
    pb_list old;       /* of stop */
    pb_list path;      /* of sites */
    uint64_t *on_path; /* a bit for each site */

    /* Of the repair under way. */
    uint64_t max_expansions;
    uint32_t stretches;
    pb_outcome outcome;
};

void pb_repair_request_default(pb_repair_request *request, size_t size) {
    const pb_repair_request defaults = {.size = sizeof defaults, .reach = 32, .threshold = 0.1};
    pb_fill_defaults(request, size, &defaults);
}

static void take_map(pb_repairer *repairer, const pb_map *map) {
    repairer->map = map;
    repairer->dearest_path = pb_path_weight_bound(map) + 1;
    pb_heuristic_init(&repairer->detour.heuristic, map);
}

pb_status pb_repairer_create(const pb_map *map, pb_repairer **repairer, pb_error *error) {
    if (repairer)
        *repairer = NULL;
    if (!map || !repairer)
        return pb_fail(error, PB_ERR_ARGUMENT, "the map and repairer must not be NULL");
    pb_repairer *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    made->sites = map->layout.sites;
    made->on_path = calloc(map->layout.sites / 64 + 1, sizeof *made->on_path);
    made->detour.nodes = calloc(map->layout.sites, sizeof *made->detour.nodes);
    made->detour.excused = calloc(map->layout.sites, sizeof *made->detour.excused);
    if (!made->on_path || !made->detour.nodes || !made->detour.excused) {
        pb_repairer_destroy(made);
        return pb_fail_memory(error);
    }
    take_map(made, map);
    *repairer = made;
    return PB_OK;
}

void pb_repairer_destroy(pb_repairer *repairer) {
    if (!repairer)
        return;
    free(repairer->detour.nodes);
    free(repairer->detour.excused);
    free(repairer->detour.open.entries);
    free(repairer->detour.path.items);
    free(repairer->excused.items);
    free(repairer->old.items);
    free(repairer->path.items);
    free(repairer->on_path);
    free(repairer);
}

pb_status pb_repairer_update(pb_repairer *repairer, const pb_map *edited, pb_error *error) {
    if (!repairer || !edited)
        return pb_fail(error, PB_ERR_ARGUMENT, "the repairer and map must not be NULL");
    if (edited->layout.sites != repairer->sites)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the edited map has %" PRIu32 " sites, but the repairer's has %" PRIu32,
                       edited->layout.sites, repairer->sites);
    take_map(repairer, edited);
    return PB_OK;
}

/* Drops what follows a site on the new path, or all of it if the site is not there. */
static void cut_back_to(pb_repairer *repairer, pb_site site) {
    const pb_site *path = repairer->path.items;
    while (repairer->path.count && path[repairer->path.count - 1] != site) {
        pb_site last = path[--repairer->path.count];
        repairer->on_path[last / 64] &= ~(UINT64_C(1) << last % 64);
    }
}

/* Adds a site to the new path, or goes back to it if it is there already. */
static pb_status append(pb_repairer *repairer, pb_site site) {
    if (repairer->on_path[site / 64] >> site % 64 & 1) {
        cut_back_to(repairer, site);
        return PB_OK;
    }
    pb_site *slot = pb_list_extend(&repairer->path, 1, sizeof *slot);
    if (!slot)
        return PB_ERR_MEMORY;
    *slot = site;
    repairer->on_path[site / 64] |= UINT64_C(1) << site % 64;
    return PB_OK;
}

static pb_status append_detour(pb_repairer *repairer) {
    const pb_site *sites = repairer->detour.path.items;
    pb_status status = PB_OK;
    for (size_t i = repairer->detour.path.count; status == PB_OK && i-- > 0;)
        status = append(repairer, sites[i]);
    repairer->stretches++;
    return status;
}

/* Makes `sites` the old path, and empties the new one. */
static pb_status begin_pass(pb_repairer *repairer, const pb_site *sites, size_t length) {
    repairer->old.count = 0;
    stop *old = pb_list_extend(&repairer->old, length, sizeof *old);
    if (!old)
        return PB_ERR_MEMORY;
    pb_weight sum = 0;
    for (size_t i = 0; i < length; i++) {
        pb_weight move = i ? pb_move_weight(repairer->map, sites[i - 1], sites[i]) : PB_WEIGHT_FAR;
        if (move < PB_WEIGHT_FAR - sum)
            sum += move;
        old[i] = (stop){sites[i], 0, sum};
    }
    cut_back_to(repairer, PB_NO_SITE);
    return PB_OK;
}

static uint64_t expansions_left(const pb_repairer *repairer) {
    return repairer->max_expansions - repairer->detour.expansions;
}

/* The first stop from `at` on that is fit to end a search; the last one always is. */
static size_t next_sound(const pb_repairer *repairer, size_t at) {
    const stop *old = repairer->old.items;
    size_t last = repairer->old.count - 1;
    while (at < last && (!pb_site_is_open(repairer->map, old[at].site) ||
                         pb_detour_repels(&repairer->detour, old[at].site)))
        at++;
    return at < last ? at : last;
}

/* Leads the new path past the break at stop *at, and moves that on to where it rejoins the old. */
static pb_status bridge(pb_repairer *repairer, size_t *at) {
    const stop *old = repairer->old.items;
    const pb_site *path = repairer->path.items;
    size_t before = repairer->path.count - 1, after = next_sound(repairer, *at);
    for (size_t margin = FIRST_MARGIN;; margin *= WIDENING) {
        size_t from = before > margin ? before - margin : 0;
        size_t to = next_sound(repairer, after + margin);
        bool is_whole = from == 0 && to == repairer->old.count - 1;
        uint64_t span = before - from + to - *at + 1, left = expansions_left(repairer);
        uint64_t budget = is_whole ? left : span * (EXPANSIONS_PER_SITE + span / 2);
        pb_status status = pb_detour_search(&repairer->detour, (pb_query){path[from], old[to].site},
                                            budget < left ? budget : left, &repairer->outcome);
        if (status != PB_OK)
            return status;
        if (repairer->outcome == PB_FOUND) {
            *at = to;
            return append_detour(repairer);
        }
        if (is_whole || (repairer->outcome == PB_OVER_BUDGET && budget >= left))
            return PB_OK;
    }
}

static pb_status bridge_breaks(pb_repairer *repairer) {
    const stop *old = repairer->old.items;
    pb_status status = append(repairer, old[0].site);
    for (size_t at = 1;
         status == PB_OK && repairer->outcome == PB_FOUND && at < repairer->old.count; at++) {
        bool is_sound = pb_has_move(repairer->map, old[at - 1].site, old[at].site) &&
                        !pb_detour_repels(&repairer->detour, old[at].site);
        status = is_sound ? append(repairer, old[at].site) : bridge(repairer, &at);
    }
    return status;
}

/* Notes the stretch within `reach` of a changed site that has the most to gain by passing it. */
static void note_short_cut(pb_repairer *repairer, pb_site changed, double reach) {
    const pb_heuristic *heuristic = &repairer->detour.heuristic;
    stop *old = repairer->old.items;
    pb_aim aim;
    pb_heuristic_aim(heuristic, &changed, 1, &aim);
    size_t entry = 0, best_entry = 0, best_exit = 0;
    double least_to_changed = INFINITY, best_gain = 0;
    for (size_t i = 0; i < repairer->old.count; i++) {
        double gap = (double)pb_heuristic_bound(heuristic, &aim, old[i].site);
        if (gap > reach)
            continue;
        double gain = (double)old[i].so_far - least_to_changed - gap;
        if (gain > best_gain) {
            best_gain = gain;
            best_entry = entry;
            best_exit = i;
        }
        if ((double)old[i].so_far + gap <= least_to_changed) {
            least_to_changed = (double)old[i].so_far + gap;
            entry = i;
        }
    }
    if (best_exit > old[best_entry].retry_to)
        old[best_entry].retry_to = (uint32_t)best_exit;
}

/* Adds the stops after `from` up to `to`, or a lighter way between them. */
static pb_status retry_stretch(pb_repairer *repairer, size_t from, size_t to) {
    const stop *old = repairer->old.items;
    pb_detour *detour = &repairer->detour;
    pb_weight weight = 0;
    for (size_t i = from + 1; i <= to; i++)
        weight = pb_detour_extend(detour, weight, old[i].so_far - old[i - 1].so_far, old[i].site);
    pb_outcome outcome;
    pb_status status = pb_detour_search(detour, (pb_query){old[from].site, old[to].site},
                                        expansions_left(repairer), &outcome);
    if (status == PB_OK && outcome == PB_FOUND && detour->nodes[old[to].site].weight < weight)
        return append_detour(repairer);
    for (size_t i = from + 1; status == PB_OK && i <= to; i++)
        status = append(repairer, old[i].site);
    return status;
}

static bool only_blocks(const pb_map *map, const pb_edit *edit) {
    return !isfinite(edit->cost) || (edit->cost == 0 && map->layout.kind == PB_MAP_GRID);
}

static pb_status take_short_cuts(pb_repairer *repairer, const pb_repair_request *request) {
    size_t first = 0;
    while (first < request->edit_count && only_blocks(repairer->map, &request->edits[first]))
        first++;
    if (first == request->edit_count)
        return PB_OK;
    pb_status status = begin_pass(repairer, repairer->path.items, repairer->path.count);
    if (status != PB_OK)
        return status;
    const stop *old = repairer->old.items;
    size_t moves = repairer->old.count - 1;
    double step =
        old[moves].so_far ? (double)old[moves].so_far / (double)moves : repairer->map->scale;
    for (size_t i = first; i < request->edit_count; i++) {
        const pb_edit *edit = &request->edits[i];
        if (!only_blocks(repairer->map, edit))
            note_short_cut(repairer, edit->site, step * request->reach);
    }
    for (size_t at = 0; status == PB_OK && at < repairer->old.count;) {
        size_t to = old[at].retry_to;
        for (size_t i = at; i < to; i++) /* stretches that overlap are searched as one */
            to = old[i].retry_to > to ? old[i].retry_to : to;
        status = append(repairer, old[at].site);
        if (status == PB_OK && to > at)
            status = retry_stretch(repairer, at, to);
        at = to > at ? to : at + 1;
    }
    return status;
}

static pb_status check_request(const pb_map *map, const pb_repair_request *request,
                               pb_error *error) {
    if (!request->path || !request->length || (request->edit_count && !request->edits))
        return pb_fail(error, PB_ERR_ARGUMENT, "the path must not be empty, nor the edits NULL");
    if (!(request->threshold > 0))
        return pb_fail(error, PB_ERR_ARGUMENT, "the threshold is %g; expected a positive number",
                       request->threshold);
    for (size_t i = 0; i < request->edit_count; i++)
        if (request->edits[i].site >= map->layout.sites)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "edit %zu has site %" PRIu32 ", but the map has %" PRIu32 " sites", i,
                           request->edits[i].site, map->layout.sites);
    return pb_check_path_sites(map, request->path, request->length, error);
}

static void summarise(const pb_repairer *repairer, pb_repair_result *result) {
    const pb_site *path = repairer->path.items;
    pb_weight weight = 0;
    for (size_t i = 1; i < repairer->path.count; i++) {
        weight += pb_move_weight(repairer->map, path[i - 1], path[i]);
        result->repelling += pb_detour_repels(&repairer->detour, path[i]);
    }
    result->answer = (pb_answer){(double)weight / repairer->map->scale,
                                 (uint32_t)repairer->path.count, PB_FOUND};
    result->path = path;
    result->stretches = repairer->stretches;
}

/* A search would try all the rest of the map before it entered a repulsor that covers the goal, so
 * the path's own way in is excused while the passes run. */
static pb_status run_passes(pb_repairer *repairer, const pb_repair_request *request,
                            pb_repair_result *result) {
    pb_detour *detour = &repairer->detour;
    const stop *old = repairer->old.items;
    pb_list *excused = &repairer->excused;
    pb_status status = PB_OK;
    for (size_t i = repairer->old.count; i-- > 0 && pb_detour_repels(detour, old[i].site);) {
        pb_site *slot = pb_list_extend(excused, 1, sizeof *slot);
        if (!slot) {
            status = PB_ERR_MEMORY;
            break;
        }
        *slot = old[i].site;
        detour->excused[*slot] = true;
    }
    if (status == PB_OK)
        status = bridge_breaks(repairer);
    if (status == PB_OK && repairer->outcome == PB_FOUND)
        status = take_short_cuts(repairer, request);
    if (status == PB_OK && repairer->outcome == PB_FOUND)
        summarise(repairer, result);
    while (excused->count)
        detour->excused[((pb_site *)excused->items)[--excused->count]] = false;
    return status;
}

pb_status pb_repair_path(pb_repairer *repairer, const pb_repair_request *request,
                         pb_repair_result *result, pb_error *error) {
    if (!repairer || !request || !result)
        return pb_fail(error, PB_ERR_ARGUMENT, "the repairer, request and result must not be NULL");
    const pb_map *map = repairer->map;
    pb_repair_request asked;
    pb_repair_request_default(&asked, sizeof asked);
    pb_copy_sized(&asked, request);
    pb_status status = check_request(map, &asked, error);
    if (status != PB_OK)
        return status;
    repairer->outcome =
        pb_plain_outcome(map, (pb_query){asked.path[0], asked.path[asked.length - 1]});
    repairer->max_expansions = asked.max_expansions ? asked.max_expansions : UINT64_MAX;
    repairer->stretches = 0;
    if (begin_pass(repairer, asked.path, asked.length) != PB_OK)
        return pb_fail_memory(error);
    pb_detour *detour = &repairer->detour;
    detour->field = asked.field;
    detour->threshold = asked.threshold;
    detour->repulsion = repairer->dearest_path / asked.threshold;
    detour->visited = asked.visited;
    detour->expansions = 0;
    pb_repair_result whole = {.size = sizeof whole, .answer.cost = INFINITY};
    if (repairer->outcome == PB_FOUND && run_passes(repairer, &asked, &whole) != PB_OK)
        return pb_fail_memory(error);
    whole.answer.outcome = repairer->outcome;
    whole.expansions = detour->expansions;
    pb_copy_sized(result, &whole);
    return PB_OK;
}
