/* Drawings of what has no cells, such as meshes and worlds, as seen from above.
 *
 * Shapes lie over one another in the order of their kinds, whatever order they are added in. As
 * with a pb_picture, every call copies what it is given, a drawing belongs to one thread at a time,
 * and the same calls give the same bytes. */
#ifndef PATHBAKE_DRAWING_H
#define PATHBAKE_DRAWING_H

#include <pathbake/draw.h>
#include <pathbake/mesh.h>
#include <pathbake/mesh_table.h>
#include <pathbake/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_drawing pb_drawing;

/* Starts a drawing of the box from `low` to `high`, all solid. x goes right; if it is flat, y goes
 * down, as on a grid. The options, which may be NULL, give the pixels in a unit. Fails as
 * pb_picture_create does. */
PB_API pb_status pb_drawing_create(pb_point low, pb_point high, pb_up up,
                                   const pb_picture_options *options, pb_drawing **drawing,
                                   pb_error *error);

PB_API void pb_drawing_destroy(pb_drawing *drawing); /* takes NULL too */

typedef enum pb_shape_kind {
    PB_SHAPE_FLOOR = 0,  /* a polygon; higher floors are darker, and hide lower ones */
    PB_SHAPE_ROOM = 1,   /* a polygon of tinted floor */
    PB_SHAPE_SOLID = 2,  /* a polygon */
    PB_SHAPE_SEAM = 3,   /* a faint line through the points */
    PB_SHAPE_WALL = 4,   /* a line */
    PB_SHAPE_EXIT = 5,   /* a line */
    PB_SHAPE_CLOSED = 6, /* a blue dot at each point */
    PB_SHAPE_OPEN = 7,   /* an amber dot at each */
    PB_SHAPE_PATH = 8,   /* a line; paths take their colours in turn */
    PB_SHAPE_START = 9,  /* a green disc at each point */
    PB_SHAPE_GOAL = 10,  /* a red ring at each */
} pb_shape_kind;

/* The calls that add return PB_ERR_MEMORY, and this one PB_ERR_ARGUMENT for an unknown kind. */
PB_API pb_status pb_drawing_add(pb_drawing *drawing, pb_shape_kind kind, const pb_point *points,
                                size_t count, pb_error *error);

/* These add the faces as floors, tinted if they cost over 1, with their seams, walls and links. */
PB_API pb_status pb_drawing_add_mesh(pb_drawing *drawing, const pb_mesh *mesh, pb_error *error);
PB_API pb_status pb_drawing_add_mesh_table(pb_drawing *drawing, const pb_mesh_table *table,
                                           pb_error *error);

/* Adds the walkable ground, with its walls and exits. */
PB_API pb_status pb_drawing_add_world(pb_drawing *drawing, const pb_world *world, pb_error *error);

/* As pb_picture_save. */
PB_API pb_status pb_drawing_save(const pb_drawing *drawing, const char *path, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
