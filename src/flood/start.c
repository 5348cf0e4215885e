/* Starts a flood from its seeds, and carries one over to other seeds or an edited map. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/headings.h"
#include "base/pages.h"
#include "flood/tiles.h"
#include "map/layers/layers.h"

static pb_status check_seed(const pb_map *map, const pb_seed *seed, pb_error *error) {
    const pb_layout *layout = &map->layout;
    const pb_site site = pb_first_state(layout, seed->site);
    if (site >= layout->sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "it is outside the map");
    if (!pb_site_is_open(map, site))
        return pb_fail(error, PB_ERR_ARGUMENT, "cell %s is blocked",
                       pb_name_cell(layout, site).text);
    if (!isfinite(seed->start))
        return pb_fail(error, PB_ERR_ARGUMENT, "its start value must be finite, not %g",
                       seed->start);
    return PB_OK;
}

static pb_status check_seeds(const pb_flood_view *view, const pb_seed *seeds, size_t count,
                             pb_error *error) {
    for (size_t i = 0; i < count; i++) {
        pb_status status = check_seed(view->map, &seeds[i], error);
        if (status != PB_OK) {
            pb_prefix_error(error, "%s %zu",
                            view->direction == PB_FLOOD_TO_GOALS ? "goal" : "source", i);
            return status;
        }
    }
    return PB_OK;
}

/* `seeds` may be the flood's own. */
static pb_status copy_seeds(pb_flood *flood, const pb_seed *seeds, size_t count, pb_error *error) {
    if (count > flood->seed_capacity) {
        pb_seed *room = malloc(count * sizeof *room);
        if (!room)
            return pb_fail_memory(error);
        free(flood->own_seeds);
        flood->own_seeds = flood->seeds = room;
        flood->seed_capacity = count;
    }
    if (count)
        memmove(flood->seeds, seeds, count * sizeof *seeds);
    flood->view.seeds = flood->seeds;
    flood->view.seed_count = count;
    return PB_OK;
}

/* Checks and records the seeds, and chooses the units that suit them. */
static pb_status take_seeds(pb_flood *flood, const pb_seed *seeds, size_t count, double max_cost,
                            pb_flood_units *units, pb_error *error) {
    pb_status status = check_seeds(&flood->view, seeds, count, error);
    if (status == PB_OK)
        status = pb_flood_units_choose(flood->view.map, &flood->range, seeds, count, max_cost,
                                       units, error);
    return status == PB_OK ? copy_seeds(flood, seeds, count, error) : status;
}

static void restart(pb_flood *flood, const pb_flood_units *units) {
    const pb_layout *layout = &flood->view.map->layout;
    flood->view.units = *units;
    pb_flood_clear(flood);
    for (size_t i = 0; i < flood->view.seed_count; i++) {
        const pb_seed *seed = &flood->seeds[i];
        pb_weight weight = pb_flood_seed_weight(&flood->view, seed);
        for (pb_site state = pb_first_state(layout, seed->site); state != PB_NO_SITE;
             state = pb_next_state(layout, seed->site, state))
            pb_flood_lower(flood, state, weight);
    }
}

pb_status pb_flood_start(pb_flood *flood, const pb_seed *seeds, size_t seed_count, double max_cost,
                         pb_error *error) {
    if (isnan(max_cost))
        return pb_fail(error, PB_ERR_ARGUMENT, "the cost cap is not a number");
    pb_flood_units units;
    pb_status status = take_seeds(flood, seeds, seed_count, max_cost, &units, error);
    if (status != PB_OK)
        return status;
    flood->view.max_cost = max_cost;
    restart(flood, &units);
    return PB_OK;
}

static bool same_units(const pb_flood_units *a, const pb_flood_units *b) {
    return a->offset == b->offset && a->scale == b->scale && a->multiplier == b->multiplier &&
           a->cap == b->cap;
}

pb_status pb_flood_replace_seeds(pb_flood *flood, const pb_seed *seeds, size_t seed_count,
                                 bool *restarted, pb_error *error) {
    *restarted = false;
    pb_flood_units units;
    pb_status status = take_seeds(flood, seeds, seed_count, flood->view.max_cost, &units, error);
    if (status != PB_OK)
        return status;
    *restarted = !same_units(&units, &flood->view.units);
    if (*restarted)
        restart(flood, &units);
    return PB_OK;
}

/* Brings what depends only on the map up to date. Fails before it changes anything. */
static pb_status adopt_map(pb_flood *flood, const pb_map *map, pb_error *error) {
    bool needs_tiling = flood->borrows_tiling && pb_flood_is_tiled(flood);
    pb_tiling *tiling = &flood->tiles.tiling;
    void *reverse = map->first_arc ? malloc(pb_reverse_arcs_bytes(map)) : NULL;
    if (map->first_arc && !reverse)
        return pb_fail_memory(error);
    if (needs_tiling)
        flood->own_tiling = pb_pages_alloc(pb_tiling_bytes(tiling));
    if (needs_tiling && !flood->own_tiling) {
        free(reverse);
        return pb_fail_memory(error);
    }

    pb_spread old = pb_spread_of(&flood->view);
    flood->view.map = map;
    flood->view.reverse = pb_reverse_arcs_build(map, reverse);
    pb_spread spread = pb_spread_of(&flood->view);
    if (needs_tiling)
        pb_tiling_build(tiling, &spread, flood->own_tiling);
    else if (pb_flood_is_tiled(flood))
        pb_tiling_refresh(tiling, &old, &spread);
    flood->borrows_tiling = false;
    free(flood->own_reverse);
    flood->own_reverse = reverse;
    return PB_OK;
}

pb_status pb_flood_move_to(pb_flood *flood, const pb_map *map, bool *restarted, pb_error *error) {
    *restarted = false;
    pb_flood_view *view = &flood->view;
    const pb_layout *old = &view->map->layout, *new = &map->layout;
    if (old->compass || new->compass)
        return pb_refuse_layers(old->compass ? old : new, "a repair", error);
    if (old->kind != new->kind || old->sites != new->sites || old->width != new->width)
        return pb_fail(error, PB_ERR_ARGUMENT, "the edited map has another size or kind");
    if (!map->leaps != !view->map->leaps)
        return pb_fail(error, PB_ERR_ARGUMENT, "only one of the two maps has 16 `moves`");
    pb_weight_range range = pb_weight_range_of(map);
    pb_flood_units units;
    pb_status status = pb_flood_units_choose(map, &range, view->seeds, view->seed_count,
                                             view->max_cost, &units, error);
    if (status == PB_OK)
        status = adopt_map(flood, map, error);
    if (status != PB_OK)
        return status;
    flood->range = range;
    *restarted = !same_units(&units, &view->units);
    if (*restarted)
        restart(flood, &units);
    else if (pb_flood_is_tiled(flood))
        pb_tiles_configure(flood, false);
    return PB_OK;
}
