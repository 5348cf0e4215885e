/* A world as the library sees it: edges that know the areas on their sides. */
#ifndef PB_WORLD_WORLD_H
#define PB_WORLD_WORLD_H

#include <pathbake/world.h>

#include "base/box_tree.h"

#define PB_WORLD_MOST_SHIFT (3 * PB_WORLD_TOLERANCE) /* of a side, by welding and then cutting */

typedef enum pb_edge_kind {
    PB_EDGE_WALL,
    PB_EDGE_OBSTACLE,
    PB_EDGE_BOUND,
    PB_EDGE_EXIT
} pb_edge_kind;

typedef struct pb_world_edge {
    pb_xy a, b;
    /* Walls and exits: an area, and another or PB_WORLD_OUTSIDE. An obstacle is `left` of its own
     * edges. */
    uint32_t left, right;
    pb_edge_kind kind;
} pb_world_edge;

struct pb_world {
    pb_world_plan plan;
    void *storage; /* of all that the plan points to */
    pb_xy_box bounds;
    pb_world_edge *edges; /* the exits come last */
    uint32_t edge_count, wall_count;
    pb_box_tree tree;       /* of the edges */
    pb_box_tree shape_tree; /* of the areas, and then the obstacles */
};

/* How messages name a shape, such as: area 3 ("kitchen"). */
typedef struct pb_world_label {
    char text[128];
} pb_world_label;

pb_world_label pb_world_label_of(const char *kind, size_t index, const char *name);

/* Twice the area, and positive if the inside is to the left of the sides. */
double pb_shape_turning(const pb_world_shape *shape);
pb_xy_box pb_shape_box(const pb_world_shape *shape);
bool pb_shape_holds(const pb_world_shape *shape, pb_xy point);

/* Makes the edges and their tree from the plan, and refuses shapes and exits that don't fit. */
pb_status pb_world_join_edges(pb_world *world, pb_error *error);
pb_status pb_world_check_overlaps(const pb_world *world, pb_error *error);
pb_status pb_world_fail_overlap(const pb_world_plan *plan, uint32_t first, uint32_t second,
                                pb_xy near, pb_error *error);

/* Whether a point is on walkable ground, however near a wall. Sets *area in any case. */
bool pb_world_locate(const pb_world *world, pb_xy point, uint32_t *area);

/* Whether no wall comes nearer than `reach` to segment a-b, or crosses it. */
bool pb_world_is_clear(const pb_world *world, pb_xy a, pb_xy b, double reach);

/* Whether some wall does. *wall is a hint, which may have any value, and is set to the wall found.
 */
bool pb_world_find_wall(const pb_world *world, pb_xy a, pb_xy b, double reach, uint32_t *wall);

#endif
