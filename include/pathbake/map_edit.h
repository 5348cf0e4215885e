/* Edited maps. A map never changes, so an edit makes a new one, which pb_flood_repair and
 * pb_solver_update move on to. Any number of threads may edit one map at once. */
#ifndef PATHBAKE_MAP_EDIT_H
#define PATHBAKE_MAP_EDIT_H

#include <pathbake/live.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes the map that the makers would give from the edited cells or arcs, with the same options.
 * Of two edits of one cell or arc, the later counts. Forbidden moves stay forbidden. Links stay
 * too, and one whose end is blocked is left out until that cell opens again. Cells keep their
 * symbols.
 *
 * A map from a table takes edits as the map that was baked does. If the table has no FORB section,
 * it lacks what that needs: an edit for a large agent, or one that opens a cell or adds an arc, is
 * refused until it is baked again.
 *
 * The two maps share nothing. *edited is NULL on failure. Returns PB_ERR_ARGUMENT naming the bad
 * edit, or PB_ERR_LIMIT or PB_ERR_MEMORY as the makers do. */
PB_API pb_status pb_map_edit(const pb_map *map, const pb_edit *edits, size_t count, pb_map **edited,
                             pb_error *error);

/* A live map that starts as this map, and shares nothing with it. It has no table, so it always
 * searches. Returns as pb_live_from_costs does. */
PB_API pb_status pb_live_from_map(const pb_map *map, const pb_live_options *options, pb_live **live,
                                  pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
