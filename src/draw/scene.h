/* A picture reduced to what PNG and SVG both draw: coloured cells, strokes and a legend. */
#ifndef PB_DRAW_SCENE_H
#define PB_DRAW_SCENE_H

#include <pathbake/query_file.h>

#include "base/list.h"
#include "base/number.h"
#include "draw/colour.h"
#include "draw/frame.h"

/* Lines with round ends, which are painted as one shape. A line of no length is a disc. A stroke
 * of no width instead fills the polygons that its lines make. */
typedef struct pb_stroke {
    pb_colour colour;
    double width, opacity;
    size_t first, count; /* of the pen's vertices */
} pb_stroke;

typedef struct pb_vertex {
    float x, y;
    bool joined; /* to the one before */
} pb_vertex;

/* Collects strokes. It starts as all zero, and `failed` tells at the end if memory ran out. */
typedef struct pb_pen {
    pb_list strokes, vertices;
    bool failed;
} pb_pen;

void pb_pen_begin(pb_pen *pen, pb_colour colour, double width, double opacity);
static inline void pb_pen_begin_fill(pb_pen *pen, pb_colour colour) {
    pb_pen_begin(pen, colour, 0, 1);
}
void pb_pen_move(pb_pen *pen, pb_pixel to);
void pb_pen_line(pb_pen *pen, pb_pixel to);
void pb_pen_curve(pb_pen *pen, pb_pixel from, pb_pixel control, pb_pixel to); /* quadratic */
void pb_pen_dot(pb_pen *pen, pb_pixel at);
void pb_pen_free(pb_pen *pen);

/* Writes a number as a line of figures `height` tall, centred above `base`. */
void pb_pen_figures(pb_pen *pen, const char *text, pb_pixel base, double height);

enum { PB_CROWD = 24 }; /* more paths or marks than this are drawn finer */

enum { PB_LEGEND_HEIGHT = 56, PB_LEGEND_LEAST_WIDTH = 320, PB_MOST_TICKS = 12 };

typedef struct pb_legend {
    const pb_colour *ramp; /* NULL without a legend */
    double least, most;
    uint32_t left, top, width, height; /* the bar */
    double text_base;
    unsigned tick_count;
    struct {
        double x;
        char text[PB_COST_TEXT_SIZE];
    } ticks[PB_MOST_TICKS];
} pb_legend;

/* Sets the ramp and range to suit the finite values of the open sites, and lays the legend out
 * below the frame. Without such values the ramp is NULL. */
void pb_legend_fit(pb_legend *legend, const pb_frame *frame, const double *values);

pb_colour pb_legend_colour(const pb_legend *legend, double value);

typedef struct pb_scene {
    uint32_t width, height;
    const pb_frame *frame;
    const pb_colour *colours; /* by site */
    const pb_legend *legend;
    pb_pen pen;
} pb_scene;

#endif
