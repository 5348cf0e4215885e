/* CSV files of links and of forbidden moves. */
#ifndef PB_FORMATS_QUERY_MOVE_LIST_H
#define PB_FORMATS_QUERY_MOVE_LIST_H

#include <pathbake/map.h>

#include "base/list.h"

/* Starts as all zero. Its owner frees it, also after a read fails. */
typedef struct pb_move_list {
    pb_list moves; /* pb_arc for links, and pb_query for forbidden moves */
    pb_list lines; /* uint64_t: where each one was written */
} pb_move_list;

/* Reads links if `priced`, and otherwise forbidden moves. A NULL path gives none. */
pb_status pb_read_move_list(const char *path, const pb_layout *layout, bool priced,
                            pb_move_list *list, pb_error *error);

void pb_move_list_free(pb_move_list *list);

#endif
