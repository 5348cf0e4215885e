/* Carrying a flood over to an edited map. */
#ifndef PATHBAKE_FLOOD_REPAIR_H
#define PATHBAKE_FLOOD_REPAIR_H

#include <pathbake/flood.h>
#include <pathbake/map_edit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_repair_report {
    size_t size;
    /* Sites whose cost was worked out again. After a restart, all that the flood reaches. */
    uint64_t touched;
    /* It flooded afresh: the edit changed the map's scale or so much that this was quicker, or the
     * flood was not done. */
    bool restarted;
} pb_repair_report;

/* Moves the flood on to a map of the same layout, and gives it the costs that a fresh flood would
 * have there. It compares the two maps, so any number of edits may lie between them. A seed that is
 * blocked is left out until it opens again. The old map must be alive for the call, and may go
 * after it. `report` may be NULL.
 *
 * Returns PB_ERR_ARGUMENT for another layout, PB_ERR_LIMIT or PB_ERR_MEMORY, and then the flood is
 * as it was; or PB_ERR_CANCELLED, and then it is on the edited map, for pb_flood_run to finish. */
PB_API pb_status pb_flood_repair(pb_engine *engine, pb_flood *flood, const pb_map *edited,
                                 pb_repair_report *report, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
