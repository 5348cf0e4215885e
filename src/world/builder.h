/* A world's plan as it grows, for the generators and the reader. */
#ifndef PB_WORLD_BUILDER_H
#define PB_WORLD_BUILDER_H

#include "base/list.h"
#include "world/world.h"

typedef enum pb_world_part { PB_PART_AREA, PB_PART_OBSTACLE } pb_world_part;

/* Starts as all zero. Running out of memory sets `failed`, which finishing reports. Names are
 * borrowed until then. */
typedef struct pb_world_builder {
    pb_xy_box bounds;
    bool outside_solid, failed;
    pb_list corners[2], shapes[2]; /* by pb_world_part */
    size_t shaped[2];              /* corners that belong to a shape already */
    pb_list exits;
} pb_world_builder;

void pb_world_add_corner(pb_world_builder *builder, pb_world_part kind, pb_xy corner);
/* Makes a shape of the corners of that kind since the last one. */
void pb_world_add_shape(pb_world_builder *builder, pb_world_part kind, const char *name);
void pb_world_add_box(pb_world_builder *builder, pb_world_part kind, pb_xy_box box);
void pb_world_add_exit(pb_world_builder *builder, pb_xy from, pb_xy to, const char *name);

/* Makes the world if `status` is PB_OK, and frees the builder in any case. */
pb_status pb_world_builder_finish(pb_world_builder *builder, pb_status status, pb_world **world,
                                  pb_error *error);

#endif
