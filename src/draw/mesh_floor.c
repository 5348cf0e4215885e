/* Fills a mesh's faces in the colours of their nodes, and outlines its walls. */
#include "draw/mesh_floor.h"

typedef struct layer {
    double height;
    uint32_t triangle;
} layer;

static int compare_layers(const void *first, const void *second) {
    const layer *a = first, *b = second;
    return a->height != b->height ? (a->height > b->height) - (a->height < b->height)
                                  : (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static pb_pixel pixel_of(const pb_frame *frame, const pb_mesh_view *view, pb_point plan) {
    pb_pixel at = pb_floor_coordinates(view, plan);
    return pb_frame_place(frame, at.x, at.y);
}

static void fill_box(pb_scene *scene, const pb_mesh_view *view) {
    pb_pixel low = pixel_of(scene->frame, view, view->low),
             high = pixel_of(scene->frame, view, view->high);
    pb_pen_begin_fill(&scene->pen, PB_SOLID);
    pb_pen_move(&scene->pen, low);
    pb_pen_line(&scene->pen, (pb_pixel){high.x, low.y});
    pb_pen_line(&scene->pen, high);
    pb_pen_line(&scene->pen, (pb_pixel){low.x, high.y});
}

/* From the bottom up, so that a floor covers those below it. */
static void fill_faces(pb_scene *scene, const pb_mesh_view *view) {
    layer *layers = calloc(view->triangle_count, sizeof *layers);
    if (!layers) {
        scene->pen.failed = true;
        return;
    }
    for (uint32_t i = 0; i < view->triangle_count; i++)
        layers[i] = (layer){pb_triangle_centre(view, i).z, i};
    qsort(layers, view->triangle_count, sizeof *layers, compare_layers);
    pb_colour last = 0;
    for (uint32_t i = 0; i < view->triangle_count; i++) {
        uint32_t triangle = layers[i].triangle;
        pb_colour colour = scene->colours[pb_triangle_item(view, triangle, PB_TRIANGLE_FACE)];
        if (i == 0 || colour != last)
            pb_pen_begin_fill(&scene->pen, colour == PB_NODE ? PB_FLOOR : colour);
        last = colour;
        for (unsigned k = 0; k < 3; k++)
            (k ? pb_pen_line : pb_pen_move)(
                &scene->pen, pixel_of(scene->frame, view, pb_side_plan(view, 4 * triangle + k)));
    }
    free(layers);
}

static void outline_walls(pb_scene *scene, const pb_mesh_view *view) {
    pb_pen_begin(&scene->pen, PB_INK, 1.4, 1);
    for (pb_side side = 0; side / 4 < view->triangle_count; side++) {
        if (!pb_is_side(view, side) || pb_side_across(view, side) != PB_WALL)
            continue;
        pb_pen_move(&scene->pen, pixel_of(scene->frame, view, pb_side_plan(view, side)));
        pb_pen_line(&scene->pen,
                    pixel_of(scene->frame, view, pb_side_plan(view, pb_next_side(side))));
    }
}

void pb_draw_mesh_floor(pb_scene *scene) {
    const pb_mesh_view *view = pb_mesh_sites_view(scene->frame->map->layout.mesh);
    fill_box(scene, view);
    fill_faces(scene, view);
    outline_walls(scene, view);
}
