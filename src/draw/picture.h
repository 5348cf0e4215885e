/* What a picture holds, and the steps from there to a file. */
#ifndef PB_DRAW_PICTURE_H
#define PB_DRAW_PICTURE_H

#include <pathbake/draw.h>

#include "draw/scene.h"
#include "text/printer.h"

typedef struct pb_curve_vertex {
    pb_pixel at;
    bool is_start;
} pb_curve_vertex;

struct pb_picture {
    pb_frame frame;
    pb_colour *colours; /* by site */
    bool *visited;      /* by site */
    bool has_values, has_links;
    pb_legend legend;
    pb_site *next;      /* by site; NULL without arrows */
    pb_list path_sites; /* each path, then PB_NO_SITE */
    size_t path_count;
    pb_list curve_lines;              /* of pb_curve_vertex */
    pb_list marks[PB_MARK_TRAIL + 1]; /* sites, by pb_mark */
};

/* Turns the layers into strokes. The caller frees the scene's pen, also on PB_ERR_MEMORY. */
pb_status pb_compose(const pb_picture *picture, pb_scene *scene, pb_error *error);

/* Every site as its colour << 32 | itself, sorted, for the caller to free. NULL without memory. */
uint64_t *pb_sites_by_colour(const pb_scene *scene);

/* Paints a grid's cells into the top left of `pixels`, which has `stride` of them in a row. */
void pb_paint_cells(const pb_frame *frame, const pb_colour *colours, pb_colour *pixels,
                    size_t stride);

/* Sets *bytes, for the caller to free. Returns PB_ERR_MEMORY. */
pb_status pb_encode_png(const pb_colour *pixels, uint32_t width, uint32_t height, uint8_t **bytes,
                        size_t *size, pb_error *error);

void pb_print_base64(pb_printer *printer, const uint8_t *bytes, size_t size);

/* As pb_picture_save. */
pb_status pb_scene_save(const pb_scene *scene, const char *path, pb_error *error);

/* Both leave any failure in the printer. */
void pb_print_png(pb_printer *printer, const pb_scene *scene);
void pb_print_svg(pb_printer *printer, const pb_scene *scene);

#endif
