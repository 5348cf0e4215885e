/* Local repair of a path, after its map is edited or a repulsor appears on it.
 *
 * Only the ends of each broken stretch are searched between, and they are moved apart if that
 * fails. The result is a legal path without loops whenever the map has one, but need not be the
 * shortest. Works on grids, hexes and graphs. */
#ifndef PATHBAKE_PATH_REPAIR_H
#define PATHBAKE_PATH_REPAIR_H

#include <pathbake/map_edit.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread's room for repairs: about 17 bytes a site, touched only where its searches go. */
typedef struct pb_repairer pb_repairer;

/* The map must last until the repairer is destroyed or moved on. Returns PB_ERR_MEMORY, with
 * *repairer NULL. */
PB_API pb_status pb_repairer_create(const pb_map *map, pb_repairer **repairer, pb_error *error);

PB_API void pb_repairer_destroy(pb_repairer *repairer); /* takes NULL too */

/* Moves on to an edited map. Returns PB_ERR_ARGUMENT if it has another number of sites. */
PB_API pb_status pb_repairer_update(pb_repairer *repairer, const pb_map *edited, pb_error *error);

typedef struct pb_repair_request {
    size_t size;
    const pb_site *path; /* every step, with both ends; it may be this repairer's last result */
    uint32_t length;
    /* Blocked cells and closed arcs are found on the path itself. Give the edits as well to profit
     * from what has opened or changed its cost, within `reach` of the path's mean steps; 32. */
    uint32_t reach;
    const pb_edit *edits;
    size_t edit_count;
    /* NULL, or a value for each site, such as pb_field_values. A site at `threshold` or above
     * repels, and is entered only where there is no other way. The last stretch to a goal that
     * itself repels is left as it is. */
    const double *field;
    double threshold;        /* above 0; 0.1 by default */
    uint64_t max_expansions; /* 0 for no limit */
    uint8_t *visited;        /* NULL, or by site: set to 1 where a node is expanded */
} pb_repair_request;

PB_API void pb_repair_request_default(pb_repair_request *request, size_t size);

/* Set `size`. */
typedef struct pb_repair_result {
    size_t size;
    pb_answer answer;
    const pb_site *path; /* as many sites as the answer's length; lasts until the next repair */
    uint32_t stretches;  /* that were replaced */
    uint32_t repelling;  /* sites after the start that still repel, but for that last stretch */
    uint64_t expansions;
} pb_repair_result;

/* No path is an answer, not a failure. Returns PB_ERR_ARGUMENT naming a bad value, or
 * PB_ERR_MEMORY; the repairer stays usable. */
PB_API pb_status pb_repair_path(pb_repairer *repairer, const pb_repair_request *request,
                                pb_repair_result *result, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
