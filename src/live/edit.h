/* The stages of making and editing a live map.
 *
 * An edit first does all that can fail, and that changes no answer: it finds a terrain for each
 * cost and a link for each pair of sites, and then a scale that suits them. Only then does it set
 * cells and links, and finish. */
#ifndef PB_LIVE_EDIT_H
#define PB_LIVE_EDIT_H

#include "live/state.h"
#include "map/rules.h"

/* ---- costs.c ---- */

/* Drops the terrains that no cell has, if they have become many. */
void pb_live_drop_terrains(pb_live *live);

/* The code for a cost that is not negative, or is PB_WATER. False when out of memory. */
bool pb_live_code_for(pb_live *live, double cost, pb_cell_code *code);

/* Adds so many cells, or a link, to what an edit asks. */
void pb_live_demand_cells(const pb_live *live, pb_cell_code code, double count,
                          pb_live_demand *demand);
void pb_live_demand_link(const pb_live *live, const pb_live_link *link, double cost,
                         pb_live_demand *demand);

/* Changes the scale if the demand needs it. Returns PB_ERR_LIMIT. */
pb_status pb_live_meet_demand(pb_live *live, pb_live_demand demand, pb_error *error);

pb_weight pb_live_link_weight(const pb_live *live, const pb_live_link *link);

/* ---- cells.c ---- */

/* Sets a cell's own cost, and says whether that changed it. The agent sees nothing of that until
 * the area round the cell is refreshed. */
bool pb_live_set_cell(pb_live *live, pb_site site, pb_cell_code code);
void pb_live_refresh(pb_live *live, pb_area edited);

/* Notes that paths which pass a cell, or one beside it, may now be cheaper than the table's. */
void pb_live_note_lowered(pb_live *live, pb_site site);

/* ---- links.c ---- */

/* Finds the link, or adds it switched off. NULL when out of memory. It may move the others. */
pb_live_link *pb_live_link_for(pb_live *live, pb_site from, pb_site to);
void pb_live_price_link(pb_live *live, pb_live_link *link, double cost);

/* A large agent's link gives many moves. A map that lacks its origin knows only the moves. */
static inline bool pb_live_has_wide_links(const pb_live *live) {
    return live->map.rules.agent_size > 1 && !live->lacks_origin;
}

/* Enters such a link's moves, at their original cost. False when out of memory. */
bool pb_live_enter_wide_link(pb_live *live, pb_arc arc);

/* Reprices one that has been entered; or, with a `demand`, only adds to that what this would. */
void pb_live_price_wide_link(pb_live *live, pb_live_link *own, double cost, pb_live_demand *demand);

/* ---- edit.c ---- */

/* Fails with PB_ERR_ARGUMENT, for a cost that is negative. */
pb_status pb_live_refuse_cost(const pb_layout *layout, pb_site site, double cost, pb_error *error);

/* Returns PB_ERR_ARGUMENT if the rules can't price the terrains and the water of these counts. */
pb_status pb_live_check_water(const pb_live *live, bool has_water, bool is_mixed, pb_error *error);

/* Brings the heuristic, the choice of search and the flow fields up to date. */
void pb_live_finish_edit(pb_live *live);

/* ---- flow.c ---- */

/* Tells the flow fields, and the searches under way, that the moves out of a site have changed. */
void pb_live_disturb(pb_live *live, pb_site site);
void pb_live_repair_flows(pb_live *live);

/* ---- create.c ----
 *
 * A maker begins, sets `originals`, each link's `original`, and what is forbidden, and ends. */

/* Takes NULL for the defaults. Returns PB_ERR_ARGUMENT. */
pb_status pb_live_take_options(const pb_live_options *given, pb_live_options *options,
                               pb_error *error);

/* Returns PB_ERR_ARGUMENT for rules that live maps do not take, PB_ERR_LIMIT or PB_ERR_MEMORY. */
pb_status pb_live_begin(const pb_allocator *allocator, const pb_layout *layout,
                        const pb_rules *rules, pb_live **result, pb_error *error);

/* Forbids a step or an arc. Returns PB_ERR_ARGUMENT if there can be none, or PB_ERR_MEMORY. */
pb_status pb_live_forbid(pb_live *live, pb_query move, pb_error *error);

/* Enters one of the map's links, or else a graph's arc. False when out of memory. */
bool pb_live_enter_link(pb_live *live, pb_arc arc, bool is_link);

/* Destroys the map, and sets *live to NULL, if this or `status` is a failure. */
pb_status pb_live_end(pb_live **live, pb_status status, pb_error *error);

#endif
