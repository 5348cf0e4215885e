/* Walks the paths that a file of results holds, as its rows are read. */
#ifndef PB_SOLVE_PATH_CHECK_H
#define PB_SOLVE_PATH_CHECK_H

#include <pathbake/live.h>
#include <pathbake/map.h>
#include <pathbake/query_file.h>

#include "solve/router.h"

/* What the paths lie on: the first of these four that is not NULL. */
typedef struct pb_path_check {
    const pb_layout *layout;
    const pb_router_plan *router;
    const pb_live *live;
    const pb_map *map;
    const pb_table *table;
    pb_map *map_of_table; /* starts as NULL; the owner destroys it */
} pb_path_check;

/* If the file has paths, makes the reader set each row's `path_fault`. The check must then outlive
 * the reader; rows may be read on any thread. Fails as pb_map_from_table does. */
pb_status pb_path_check_start(pb_path_check *check, pb_query_reader *reader, pb_error *error);

#endif
