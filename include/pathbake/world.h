/* Worlds: flat places made of polygons rather than cells.
 *
 * An area (a room, a corridor, a cave) is a simple polygon, convex or not. Its sides are walls of
 * no thickness, except where an exit opens them. Areas may touch, but not overlap. What no area
 * covers is the outside, which is walkable or solid as a whole. An obstacle is a solid polygon,
 * indoors or out, and may overlap anything. Nothing is walkable beyond the bounds.
 *
 * A world never changes once made, so any number of threads may share it. Every z is ignored. */
#ifndef PATHBAKE_WORLD_H
#define PATHBAKE_WORLD_H

#include <pathbake/point.h>
#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_WORLD_MAX_COORDINATE 1e9
#define PB_WORLD_MAX_CORNERS (UINT32_C(1) << 22) /* of all shapes, with two for each exit */
/* Areas' corners this near to each other, or to a wall, are joined to it. */
#define PB_WORLD_TOLERANCE 0.001
#define PB_WORLD_OUTSIDE UINT32_MAX /* in place of an area's index */

typedef struct pb_world pb_world;

/* Three or more corners, in either direction. Its sides must not cross or touch. */
typedef struct pb_world_shape {
    const pb_point *corners;
    size_t corner_count;
    const char *name; /* for messages and files, or NULL */
} pb_world_shape;

/* A stretch of wall that is removed, from the areas on both of its sides. An end that misses the
 * wall by up to a fiftieth of the exit's width is moved onto it. */
typedef struct pb_world_exit {
    pb_point from, to;
    const char *name; /* or NULL */
} pb_world_exit;

typedef struct pb_world_plan {
    size_t size;
    pb_point low, high; /* the bounds, which must hold every area */
    bool outside_walkable;
    const pb_world_shape *areas;
    size_t area_count;
    const pb_world_exit *exits;
    size_t exit_count;
    const pb_world_shape *obstacles;
    size_t obstacle_count;
} pb_world_plan;

typedef struct pb_world_wall {
    pb_point from, to;
} pb_world_wall;

/* No shapes and no bounds yet, and a walkable outside. */
PB_API void pb_world_plan_default(pb_world_plan *plan, size_t size);

/* Copies the plan. Sets *world to NULL on failure. Returns PB_ERR_ARGUMENT naming the area, exit or
 * obstacle and its fault; PB_ERR_LIMIT; or PB_ERR_MEMORY. */
PB_API pb_status pb_world_create(const pb_world_plan *plan, pb_world **world, pb_error *error);

PB_API void pb_world_destroy(pb_world *world); /* takes NULL too */

/* The world's copy of its plan, valid as long as the world. */
PB_API const pb_world_plan *pb_world_get_plan(const pb_world *world);

/* The walls are all that an agent can't cross: what exits leave of the areas' sides, the obstacles'
 * sides, and the four sides of the bounds if the outside is walkable. Both sides of a wall may be
 * walkable. Areas' walls are listed once, and meet each other only at ends that are exactly equal.
 * Those of obstacles and bounds may cross or overlap any other. */
PB_API size_t pb_world_wall_count(const pb_world *world);
PB_API pb_world_wall pb_world_wall_at(const pb_world *world, size_t index);

/* The index of the area that holds a point, or PB_WORLD_OUTSIDE. Obstacles don't count. */
PB_API uint32_t pb_world_area_at(const pb_world *world, pb_point point);

/* Whether an agent can stand there: on walkable ground, and `radius` or more from every wall. With
 * a radius of 0, a point exactly on a wall counts as on one of its sides. */
PB_API bool pb_world_is_walkable(const pb_world *world, pb_point point, double radius);

#ifdef __cplusplus
}
#endif
#endif
