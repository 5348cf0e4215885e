/* Draws a mesh's faces under its graph. */
#ifndef PB_DRAW_MESH_FLOOR_H
#define PB_DRAW_MESH_FLOOR_H

#include "draw/scene.h"
#include "mesh/graph.h"

/* A point of the mesh's plan, in the coordinates of its graph. */
static inline pb_pixel pb_floor_coordinates(const pb_mesh_view *view, pb_point plan) {
    return view->up == PB_UP_Y ? (pb_pixel){plan.y, plan.x} : (pb_pixel){plan.x, plan.y};
}

/* The scene's map must be a mesh's graph. */
void pb_draw_mesh_floor(pb_scene *scene);

#endif
