/* A world's plan as it grows, for the generators and the reader. */
#ifndef PB_WORLD_DRAFT_H
#define PB_WORLD_DRAFT_H

#include "base/list.h"
#include "world/world.h"

typedef enum pb_draft_kind { PB_DRAFT_AREA, PB_DRAFT_OBSTACLE } pb_draft_kind;

/* Starts as all zero. Running out of memory sets `failed`, which finishing reports. Names are
 * borrowed until then. */
typedef struct pb_world_draft {
    pb_xy_box bounds;
    bool outside_solid, failed;
    pb_list corners[2], shapes[2]; /* by pb_draft_kind */
    size_t shaped[2];              /* corners that belong to a shape already */
    pb_list exits;
} pb_world_draft;

void pb_draft_corner(pb_world_draft *draft, pb_draft_kind kind, pb_xy corner);
/* Makes a shape of the corners of that kind since the last one. */
void pb_draft_shape(pb_world_draft *draft, pb_draft_kind kind, const char *name);
void pb_draft_box(pb_world_draft *draft, pb_draft_kind kind, pb_xy_box box);
void pb_draft_exit(pb_world_draft *draft, pb_xy from, pb_xy to, const char *name);

/* Makes the world if `status` is PB_OK, and frees the draft in any case. */
pb_status pb_draft_finish(pb_world_draft *draft, pb_status status, pb_world **world,
                          pb_error *error);

#endif
