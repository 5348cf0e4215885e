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
    const pb_layout *layout; /* of the sites that it is given */
    pb_map plane;            /* with headings, what the frame shows in the map's place */
    uint8_t *headings;       /* then, by cell: that of its lowest value */
    pb_colour *colours;      /* by site */
    bool *visited;           /* by site */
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

/* Tints each open site by its number in `regions`, such as pb_trek_regions gives. */
pb_status pb_picture_add_regions(pb_picture *picture, const uint32_t *regions, pb_error *error);

/* Tints the sites whose byte in `visited` is not 0, as pb_solve_traced gives them. A site that is
 * tinted already stays as it is. */
pb_status pb_picture_add_visited(pb_picture *picture, const uint8_t *visited, pb_error *error);

/* Shows a grid's links as curved arrows. A graph's arcs are always shown. */
pb_status pb_picture_add_links(pb_picture *picture, pb_error *error);

/* Draws a curve on the same map in dark green, over the paths and without its links. */
pb_status pb_picture_add_curve(pb_picture *picture, const pb_curve *curve, pb_error *error);

/* Saving in steps, so that a bad path fails before the work, and several files land together. */
typedef struct pb_picture_writer pb_picture_writer;

/* Each of these fails as pb_picture_save does. *writer is NULL on failure. */
pb_status pb_picture_writer_open(const char *path, pb_picture_writer **writer, pb_error *error);

/* Takes one picture: a second is PB_ERR_ARGUMENT. */
pb_status pb_picture_writer_write(pb_picture_writer *writer, const pb_picture *picture,
                                  pb_error *error);

/* Puts the file in place; PB_ERR_ARGUMENT if it has no picture. Frees `writer`, also on failure. */
pb_status pb_picture_writer_commit(pb_picture_writer *writer, pb_error *error);

/* Frees `writer` and leaves nothing behind. Takes NULL too. */
void pb_picture_writer_discard(pb_picture_writer *writer);

#endif
