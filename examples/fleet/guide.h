/* What a fleet asks of pathbake: how far robots are from their goals. */
#ifndef FLEET_GUIDE_H
#define FLEET_GUIDE_H

#include <pathbake/map.h>

typedef struct guide guide;

/* For a map with 4 moves, whose table is written to `path`. NULL on failure. */
guide *guide_open(const pb_map *map, const char *path, pb_error *error);
void guide_close(guide *own);

/* With headings, each query starts with one, and ends with any. */
void guide_costs(guide *own, const pb_query *queries, size_t count, double *costs);

#endif
