/* Edited maps. A map never changes, so an edit makes a new one, which pb_flood_repair and
 * pb_solver_update move on to. Any number of threads may edit one map at once. */
#ifndef PATHBAKE_MAP_EDIT_H
#define PATHBAKE_MAP_EDIT_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On a grid, the cell `site` gets a new cost, as in pb_map_from_costs: 0, infinity and NaN block
 * it, PB_WATER makes it water, and any other cost makes it land. On a graph, one arc of this cost
 * takes the place of any from `site` to `to`, and a cost of infinity only removes them. */
typedef struct pb_edit {
    pb_site site;
    pb_site to; /* ignored on a grid */
    double cost;
} pb_edit;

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

#ifdef __cplusplus
}
#endif
#endif
