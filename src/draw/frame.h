/* Where a map's sites lie in its picture. */
#ifndef PB_DRAW_FRAME_H
#define PB_DRAW_FRAME_H

#include "map/map.h"

/* Hexes whose centres are 1 apart lie in lines this far apart, and reach this far at a corner. */
#define PB_HEX_PITCH 0.8660254037844386
#define PB_HEX_RADIUS 0.5773502691896258

typedef struct pb_pixel {
    double x, y;
} pb_pixel;

typedef enum pb_frame_kind { PB_SQUARES, PB_HEXES, PB_NODES } pb_frame_kind;

typedef struct pb_frame {
    const pb_map *map;
    pb_frame_kind tiling;
    uint32_t width, height; /* in pixels */
    double scale;
    double spacing; /* pixels between neighbouring sites; a typical figure on a graph */
    double margin;
    pb_pixel corner; /* graphs: the coordinates of the top left */
    bool y_down;     /* graphs: north is up, but a mesh lies as in its own drawing */
    /* Hexes lie in straight lines, which are rows or columns; every other one is shifted. */
    bool in_columns;
    unsigned shifted_parity;
} pb_frame;

/* A scale of 0 is chosen to suit. Fails as pb_picture_create does. */
pb_status pb_frame_fit(const pb_map *map, double scale, pb_frame *frame, pb_error *error);

/* The same for a drawing, which has neither a map nor cells. */
pb_status pb_frame_fit_box(pb_pixel extent, double margin, double scale, pb_frame *frame,
                           pb_error *error);

/* Where a graph's coordinates lie. */
static inline pb_pixel pb_frame_place(const pb_frame *frame, double x, double y) {
    double down = frame->y_down ? y - frame->corner.y : frame->corner.y - y;
    return (pb_pixel){(x - frame->corner.x) * frame->scale + frame->margin,
                      down * frame->scale + frame->margin};
}

pb_pixel pb_frame_centre(const pb_frame *frame, pb_site site);

/* Whether cells are large enough for lines between them. */
static inline bool pb_frame_has_seams(const pb_frame *frame) {
    return frame->tiling != PB_NODES && frame->scale >= 8;
}

static inline double pb_clamp(double value, double least, double most) {
    return value < least ? least : value > most ? most : value;
}

#endif
