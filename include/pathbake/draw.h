/* Pictures of a map, with what was found on it, as PNG or SVG.
 *
 * A picture starts as the map's terrain. Regions, values and visited sites colour it in the order
 * in which they are added; over them always come arrows, links, paths and marks. Every call copies
 * what it is given, and a call that fails leaves the picture as it was. A picture belongs to one
 * thread at a time. The same calls give the same bytes. */
#ifndef PATHBAKE_DRAW_H
#define PATHBAKE_DRAW_H

#include <pathbake/curve.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_PICTURE_SIDE 16384 /* pixels, without the legend */

typedef struct pb_picture pb_picture;

typedef struct pb_picture_options {
    size_t size;
    /* Pixels from one cell's centre to the next, or in one unit of a graph's coordinates. It may be
     * below 1. 0 chooses a scale that suits a screen. */
    double scale;
} pb_picture_options;

PB_API void pb_picture_options_default(pb_picture_options *options, size_t size);

/* The map must outlive the picture. Takes NULL for the default options; *picture is NULL on
 * failure. Returns PB_ERR_ARGUMENT for a bad scale or a graph without coordinates, PB_ERR_LIMIT if
 * a side would pass PB_MAX_PICTURE_SIDE, or PB_ERR_MEMORY. */
PB_API pb_status pb_picture_create(const pb_map *map, const pb_picture_options *options,
                                   pb_picture **picture, pb_error *error);

PB_API void pb_picture_destroy(pb_picture *picture); /* takes NULL too */

/* The calls that add a layer return PB_ERR_ARGUMENT for a site out of bounds, or PB_ERR_MEMORY. */

/* Colours the open sites by `values`, which has one for each site, and adds a legend. A site whose
 * value is infinite or NaN stays as it was. If any value is negative, the colours diverge from 0.
 * A picture takes one such layer: a second is PB_ERR_ARGUMENT. */
PB_API pb_status pb_picture_add_values(pb_picture *picture, const double *values, pb_error *error);

/* `next` holds, for each site, the site to go to, or itself or PB_NO_SITE for no arrow. Where cells
 * are too small for an arrow each, evenly spaced ones are drawn. Replaces any earlier arrows. */
PB_API pb_status pb_picture_add_arrows(pb_picture *picture, const pb_site *next, pb_error *error);

/* Joins the sites with lines. They need not be neighbours, so a smoothed path will do. Paths take
 * their colours in turn. */
PB_API pb_status pb_picture_add_path(pb_picture *picture, const pb_site *sites, size_t count,
                                     pb_error *error);

typedef enum pb_mark {
    PB_MARK_START = 0, /* a green disc */
    PB_MARK_GOAL = 1,  /* a red ring */
    PB_MARK_DOOR = 2,  /* a small dark red dot, under the paths */
    PB_MARK_TRAIL = 3, /* a small violet dot, under the paths */
} pb_mark;

PB_API pb_status pb_picture_add_mark(pb_picture *picture, pb_site site, pb_mark mark,
                                     pb_error *error);

/* Writes a .png or .svg, and replaces the file only once the new one is whole. Returns
 * PB_ERR_ARGUMENT for another extension, PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
PB_API pb_status pb_picture_save(const pb_picture *picture, const char *path, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
