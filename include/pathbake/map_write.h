/* Maps to files. The extension, in any letter case, names the format:
 *
 *     .csv .npy   a grid's costs, exactly, with inf for a blocked cell
 *     .tif .asc   the same as a GeoTIFF, or to 10 digits as an ESRI raster, where the grid lies
 *     .map        a grid's open and blocked cells, and the symbols of a map that had them
 *     .png        the same in white and black
 *     .gr         any map's moves as a DIMACS graph, and its coordinates in a .co file beside it
 *
 * A grid is written as its agent sees it: a cell where that does not fit is blocked. */
#ifndef PATHBAKE_MAP_WRITE_H
#define PATHBAKE_MAP_WRITE_H

#include <pathbake/engine.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_write_options {
    size_t size;
    /* For .gr: 0, the default, writes weights in map units, fractions included. Anything else
     * multiplies them and rounds to nearest, for the tools that read only whole weights. */
    double scale;
} pb_write_options;

PB_API void pb_write_options_default(pb_write_options *options, size_t size);

/* What a map has and its file does not: bits of a set. */
typedef enum pb_loss {
    PB_LOST_COSTS = 1,      /* the open cells' costs, which are not all 1 */
    PB_LOST_RULES = 2,      /* rules of movement other than the defaults */
    PB_LOST_LINKS = 4,      /* a grid's links */
    PB_LOST_FORBIDDEN = 8,  /* a grid's forbidden moves */
    PB_LOST_PLACEMENT = 16, /* where the grid lies in the world */
    PB_LOST_NUMBERS = 32,   /* a graph's own numbers for its nodes, which now count from 1 */
    PB_LOST_FRACTIONS = 64, /* the scale left fractions, which were rounded */
    PB_LOST_WATER = 128,    /* water, which is written as blocked */
    PB_LOST_CRS = 256,      /* a raster's coordinate system */
    PB_LOST_DOORS = 512,
} pb_loss;

/* A sentence for people, without a full stop; NULL for anything but one of those bits. */
PB_API const char *pb_loss_text(pb_loss loss);

typedef struct pb_write_report {
    size_t size;
    uint32_t lost;    /* pb_loss bits */
    bool coordinates; /* a .co file was written too */
    bool fractions;   /* the .gr has weights that are not whole */
    uint64_t arcs;    /* in the .gr, where a grid's open cells are nodes from 1, row by row */
} pb_write_report;

/* Replaces a file only once the new one is whole. The engine shows progress and cancels. `options`
 * and `report` may be NULL.
 *
 * Returns PB_ERR_ARGUMENT for another extension, a graph in a grid's format, a .gr without a node
 * or a bad scale; PB_ERR_PATH, also if an old .co would pass for the coordinates of a graph that
 * has none; PB_ERR_LIMIT, PB_ERR_SYSTEM, PB_ERR_MEMORY or PB_ERR_CANCELLED. */
PB_API pb_status pb_map_write(pb_engine *engine, const pb_map *map, const char *path,
                              const pb_write_options *options, pb_write_report *report,
                              pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
