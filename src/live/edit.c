/* Checks each edit of a live map, and takes it through the stages in edit.h. */
#include "live/edit.h"

#include <inttypes.h>
#include <stdio.h>

#include "map/layers/layers.h"

/* An edit while it can still fail. */
typedef struct edit_plan {
    pb_live *live;
    pb_error *error;
    pb_live_demand demand;
    bool has_water, is_mixed;
    uint32_t terrain; /* that all open cells share, unless it `is_mixed`; or 0 */
    double last_cost; /* which saves most cells a look-up */
    pb_cell_code last_code;
} edit_plan;

static edit_plan plan_edit(pb_live *live, pb_error *error) {
    pb_live_drop_terrains(live);
    edit_plan plan = {live,
                      error,
                      {0, 0},
                      live->has_had_water,
                      live->costs.used > 1,
                      live->costs.used ? live->costs.cheapest : 0,
                      0,
                      0};
    return plan;
}

/* It can't fail for a cost that has been planned. */
static bool look_up_code(edit_plan *plan, double cost) {
    if (cost == plan->last_cost)
        return true;
    plan->last_cost = cost;
    return pb_live_code_for(plan->live, cost, &plan->last_code);
}

static pb_status fail_without_origin(pb_error *error) {
    return pb_fail(error, PB_ERR_ARGUMENT,
                   "the table was baked by a release that kept too little of its map for this "
                   "edit; bake it again");
}

static pb_status plan_cell(edit_plan *plan, pb_site site, pb_cell_code code) {
    const pb_live *live = plan->live;
    if (live->lacks_origin && (live->map.rules.agent_size > 1 || (code && !live->originals[site])))
        return fail_without_origin(plan->error);
    if (!code || code == live->cells[site])
        return PB_OK;
    pb_live_demand_cells(live, code, 1, &plan->demand);
    plan->has_water |= code & 1;
    plan->is_mixed |= plan->terrain && plan->terrain != code / 2;
    plan->terrain = code / 2;
    return PB_OK;
}

pb_status pb_live_refuse_cost(const pb_layout *layout, pb_site site, double cost, pb_error *error) {
    return pb_fail(error, PB_ERR_ARGUMENT, "cell %s can't have the negative cost %g",
                   pb_name_cell(layout, site).text, cost);
}

static bool is_place(const pb_layout *layout, pb_site site) {
    return site < layout->sites && !pb_site_is_in_gap(layout, site);
}

static pb_status plan_cost(edit_plan *plan, pb_site site, double cost) {
    const pb_layout *layout = &plan->live->map.layout;
    if (!is_place(layout, site))
        return pb_fail(plan->error, PB_ERR_ARGUMENT, "it lies outside the map");
    if (cost < 0 && cost != PB_WATER)
        return pb_live_refuse_cost(layout, site, cost, plan->error);
    if (!look_up_code(plan, cost))
        return pb_fail_memory(plan->error);
    return plan_cell(plan, site, plan->last_code);
}

pb_status pb_live_check_water(const pb_live *live, bool has_water, bool is_mixed, pb_error *error) {
    return has_water && is_mixed ? pb_check_mixed_water(&live->map.rules, error) : PB_OK;
}

static pb_status approve(const edit_plan *plan) {
    pb_status status =
        pb_live_check_water(plan->live, plan->has_water, plan->is_mixed, plan->error);
    return status == PB_OK ? pb_live_meet_demand(plan->live, plan->demand, plan->error) : status;
}

static pb_weighted_arc link_as_arc(const void *live, uint32_t index) {
    const pb_live_link *link = &((const pb_live *)live)->links[index + 1];
    pb_weighted_arc arc = {link->ends[0], link->ends[1], link->weight};
    return arc;
}

static void find_cheapest(pb_live *live) {
    pb_live_costs *costs = &live->costs;
    const pb_terrain *terrains = live->map.terrains;
    costs->cheapest = 0;
    for (uint32_t index = 1; index <= live->map.terrain_count; index++)
        if (costs->uses[index] &&
            (!costs->cheapest || terrains[index].cost < terrains[costs->cheapest].cost))
            costs->cheapest = index;
    live->heuristic_is_stale = true;
}

static void choose_search(pb_live *live) {
    /* Bounds and jumps take every cell for the cheapest terrain, which must be at index 1. */
    pb_map outline = live->map;
    if (live->costs.cheapest)
        outline.terrains += live->costs.cheapest - 1;
    outline.terrain_count = live->costs.used != 0;
    outline.arc_count = live->links_on;
    if (live->heuristic_is_stale || live->was_rescaled) {
        pb_arc_list links = {live, live->link_count, link_as_arc};
        pb_heuristic_fit(&live->heuristic, &outline, &links);
        live->heuristic.map = &live->map;
        live->refitted = live->revision + 1;
    }
    pb_jps_rules rules = pb_jps_rules_of(&outline);
    live->can_jump = live->jumps.open && !live->forbidden &&
                     rules.style == live->jumps.rules.style && !pb_jps_rules_refusal(&outline);
    if (live->can_jump)
        live->jumps.rules = rules;
}

void pb_live_finish_edit(pb_live *live) {
    if (!live->has_changed && !live->was_rescaled)
        return;
    if (live->costs.cheapest && !live->costs.uses[live->costs.cheapest])
        find_cheapest(live);
    choose_search(live);
    if (live->flows)
        pb_live_repair_flows(live);
    live->revision++;
    live->has_changed = live->was_rescaled = live->heuristic_is_stale = false;
}

uint32_t pb_live_revision(const pb_live *live) {
    return (uint32_t)live->revision;
}

pb_status pb_live_area(const pb_live *live, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                       pb_area *area, pb_error *error) {
    const pb_layout *layout = &live->map.layout;
    pb_area wanted = {x, y, x + width, y + height};
    *area = wanted;
    if (!pb_live_is_grid(live))
        return pb_fail(error, PB_ERR_ARGUMENT, "a graph has no cells");
    uint32_t rows = pb_layer_height(layout);
    uint32_t row = layout->layers && y < layout->height ? y % (rows + layout->layer_gap) : y;
    if ((uint64_t)x + width > layout->width || (uint64_t)row + height > rows)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the %" PRIu32 "x%" PRIu32 " cells at %" PRIu32 ",%" PRIu32
                       " do not lie on %s of %" PRIu32 "x%" PRIu32,
                       width, height, x, row, layout->layers ? "a floor" : "the grid",
                       layout->width, rows);
    return PB_OK;
}

/* Cell i of the rectangle gets costs[i * stride], or without `costs` its original cost. */
static pb_status edit_rectangle(pb_live *live, uint32_t x, uint32_t y, uint32_t width,
                                uint32_t height, const double *costs, size_t stride,
                                pb_error *error) {
    pb_area area;
    pb_status status = pb_live_area(live, x, y, width, height, &area, error);
    if (status != PB_OK)
        return status;
    edit_plan plan = plan_edit(live, error);
    uint32_t across = live->map.layout.width;
    size_t index = 0;
    for (pb_site first = y * across + x; first < area.high_y * across + x; first += across)
        for (pb_site site = first; site < first + width && status == PB_OK; site++, index += stride)
            status = costs ? plan_cost(&plan, site, costs[index])
                           : plan_cell(&plan, site, live->originals[site]);
    if (status == PB_OK)
        status = approve(&plan);
    if (status != PB_OK)
        return status;

    index = 0;
    for (pb_site first = y * across + x; first < area.high_y * across + x; first += across)
        for (pb_site site = first; site < first + width; site++, index += stride)
            pb_live_set_cell(live, site,
                             costs && look_up_code(&plan, costs[index]) ? plan.last_code
                                                                        : live->originals[site]);
    if (live->has_changed)
        pb_live_refresh(live, area);
    pb_live_finish_edit(live);
    return PB_OK;
}

pb_status pb_live_fill(pb_live *live, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                       double cost, pb_error *error) {
    return edit_rectangle(live, x, y, width, height, &cost, 0, error);
}

pb_status pb_live_patch(pb_live *live, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                        const double *costs, pb_error *error) {
    if (!costs && width && height)
        return pb_fail(error, PB_ERR_ARGUMENT, "the costs are NULL");
    return edit_rectangle(live, x, y, width, height, costs, 1, error);
}

pb_status pb_live_restore(pb_live *live, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                          pb_error *error) {
    return edit_rectangle(live, x, y, width, height, NULL, 0, error);
}

/* What an edit of a graph leaves of a cost. */
static double edited_arc_cost(const pb_live_link *link, double cost) {
    return link->forbidden || link->ceiling < cost ? link->ceiling : cost;
}

static pb_status plan_link(edit_plan *plan, const pb_edit *edit, bool overrides) {
    pb_live *live = plan->live;
    if (!is_place(&live->map.layout, edit->site) || !is_place(&live->map.layout, edit->to))
        return pb_fail(plan->error, PB_ERR_ARGUMENT, "it lies outside the map");
    if (!(edit->cost >= 0))
        return pb_fail(plan->error, PB_ERR_ARGUMENT, "its cost must be 0 or more, not %g",
                       edit->cost);
    if (live->lacks_origin && !overrides && edit->cost < INFINITY) {
        uint32_t known = pb_live_find_link(live, edit->site, edit->to);
        if (!known || live->links[known].original == INFINITY)
            return fail_without_origin(plan->error);
    }
    pb_live_link *link = pb_live_link_for(live, edit->site, edit->to);
    if (!link)
        return pb_fail_memory(plan->error);
    if (pb_live_has_wide_links(live)) {
        pb_arc off = {edit->site, edit->to, INFINITY};
        if (!pb_live_enter_wide_link(live, off))
            return pb_fail_memory(plan->error);
        pb_live_price_wide_link(live, pb_live_link_for(live, off.from, off.to), edit->cost,
                                &plan->demand);
        return PB_OK;
    }
    pb_live_demand_link(live, link, overrides ? edit->cost : edited_arc_cost(link, edit->cost),
                        &plan->demand);
    return PB_OK;
}

pb_status pb_live_set_link(pb_live *live, pb_site from, pb_site to, double cost, pb_error *error) {
    edit_plan plan = plan_edit(live, error);
    pb_edit edit = {from, to, cost};
    pb_status status = plan_link(&plan, &edit, true);
    if (status == PB_OK)
        status = approve(&plan);
    if (status != PB_OK) {
        pb_prefix_error(error, "the link");
        return status;
    }
    if (pb_live_has_wide_links(live))
        pb_live_price_wide_link(live, pb_live_link_for(live, from, to), cost, NULL);
    else
        pb_live_price_link(live, pb_live_link_for(live, from, to), cost);
    pb_live_finish_edit(live);
    return PB_OK;
}

static void edit_cell(pb_live *live, pb_site site, pb_cell_code code) {
    uint32_t x = pb_site_x(&live->map.layout, site), y = pb_site_y(&live->map.layout, site);
    pb_area cell = {x, y, x + 1, y + 1};
    if (pb_live_set_cell(live, site, code))
        pb_live_refresh(live, cell);
}

static void apply_edit(edit_plan *plan, const pb_edit *edit) {
    pb_live *live = plan->live;
    if (!pb_live_is_grid(live)) {
        pb_live_link *link = pb_live_link_for(live, edit->site, edit->to);
        pb_live_price_link(live, link, edited_arc_cost(link, edit->cost));
    } else if (look_up_code(plan, edit->cost)) {
        edit_cell(live, edit->site, plan->last_code);
    }
}

pb_status pb_live_edit(pb_live *live, const pb_edit *edits, size_t count, pb_error *error) {
    if (count && !edits)
        return pb_fail(error, PB_ERR_ARGUMENT, "the edits are NULL");
    edit_plan plan = plan_edit(live, error);
    for (size_t i = 0; i < count; i++) {
        pb_status status = pb_live_is_grid(live) ? plan_cost(&plan, edits[i].site, edits[i].cost)
                                                 : plan_link(&plan, &edits[i], false);
        if (status != PB_OK) {
            pb_prefix_error(error, "edit %" PRIu64, (uint64_t)i);
            return status;
        }
    }
    pb_status status = approve(&plan);
    for (size_t i = 0; i < count && status == PB_OK; i++)
        apply_edit(&plan, &edits[i]);
    pb_live_finish_edit(live);
    return status;
}

static bool door_has(const pb_door *door, pb_site site) {
    size_t at = 0;
    while (at < door->cell_count && door->cells[at] < site)
        at++;
    return at < door->cell_count && door->cells[at] == site;
}

/* What a cell of a door becomes as that door opens. */
static pb_cell_code opened_code(const pb_live *live, pb_site site) {
    for (size_t other = 0; other < live->doors.count; other++)
        if (live->is_shut[other] && door_has(&live->doors.items[other], site))
            return 0;
    return live->originals[site];
}

pb_status pb_live_set_door(pb_live *live, const char *name, bool shut, pb_error *error) {
    size_t index = 0;
    pb_status status = pb_find_door(&live->doors, name, &index, error);
    if (status != PB_OK)
        return status;
    const pb_door *door = &live->doors.items[index];
    edit_plan plan = plan_edit(live, error);
    for (size_t i = 0; !shut && status == PB_OK && i < door->cell_count; i++)
        status = plan_cell(&plan, door->cells[i], live->originals[door->cells[i]]);
    if (status == PB_OK)
        status = approve(&plan);
    if (status != PB_OK)
        return status;
    live->is_shut[index] = shut;
    for (size_t i = 0; i < door->cell_count; i++)
        edit_cell(live, door->cells[i], shut ? 0 : opened_code(live, door->cells[i]));
    pb_live_finish_edit(live);
    return PB_OK;
}

const pb_door *pb_live_door(const pb_live *live, size_t index) {
    return index < live->doors.count ? &live->doors.items[index] : NULL;
}

bool pb_live_door_is_shut(const pb_live *live, const char *name) {
    size_t index = 0;
    return pb_find_door(&live->doors, name, &index, NULL) == PB_OK && live->is_shut[index];
}
