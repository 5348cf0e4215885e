/* What passes between a leader and its members, over whatever carries their messages. */
#ifndef PB_ENGINE_LINK_H
#define PB_ENGINE_LINK_H

#include <pathbake/status.h>

typedef struct pb_piece_range {
    uint32_t first, count;
} pb_piece_range;

/* A member's way to its leader. Calls come from any of the engine's threads, but one at a time. A
 * failure that one returns ends the member's work. */
typedef struct pb_leader_link {
    size_t size;
    pb_status (*ask)(unsigned threads, pb_piece_range *range, void *context, pb_error *error);
    pb_status (*deliver)(const void *bytes, size_t size, void *context, pb_error *error);
    void *context;
} pb_leader_link;

#endif
