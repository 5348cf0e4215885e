/* What the reader of each map format gives: the map as its file has it, before any rules. */
#ifndef PB_FORMATS_MAP_SOURCE_H
#define PB_FORMATS_MAP_SOURCE_H

#include <math.h>
#include <pathbake/map_file.h>

#include "formats/graph/arc_columns.h"
#include "formats/reading.h"
#include "text/tree.h"

/* Starts as all zero but for `reading`. Its owner frees it, also after a reader fails. */
typedef struct pb_map_source {
    pb_reading *reading; /* borrowed */
    pb_column_choice columns;
    pb_layout layout;
    pb_moves moves;  /* the layout of a map of hexes; else 0 */
    double aspect;   /* of cells whose sides the file gives; else 0 */
    bool coded;      /* the symbols are the reader's own codes, and mean nothing to the user */
    bool heights;    /* set beforehand: `costs` are to be heights, of any sign, with NaN for none */
    pb_list symbols; /* uint8_t: a grid of symbols... */
    double legend[256];
    pb_list costs; /* double: ...or of costs */
    pb_list arcs;  /* pb_arc */
    pb_list links; /* pb_arc: a grid's own */
    pb_list doors; /* pb_door, which owns its name and cells */
    double *coordinates;
    struct pb_shared_bytes *ids, *crs; /* as in pb_map */
} pb_map_source;

typedef pb_status pb_map_reader(pb_text *text, const pb_read_options *options,
                                pb_map_source *source, pb_error *error);

pb_map_reader pb_read_moving_ai, pb_read_csv_grid, pb_read_esri_grid, pb_read_dimacs;
pb_map_reader pb_read_geotiff, pb_read_mesh_graph;
pb_map_reader pb_read_csv_map; /* a cost grid or an edge list */
pb_map_reader pb_read_npy_grid, pb_read_picture, pb_read_ros_map, pb_read_editor_map;

/* A Moving AI map's header and rows, which need not end the file. `terrain` may be NULL. */
pb_status pb_read_moving_ai_cells(pb_text *text, const char *terrain, pb_map_source *source,
                                  pb_error *error);

typedef pb_status pb_tree_map_reader(const pb_tree *tree, const pb_read_options *options,
                                     pb_map_source *source, pb_error *error);

pb_tree_map_reader pb_read_tiled, pb_read_tiled_world, pb_read_ldtk, pb_read_world_raster;

/* NULL, or a sentence on one of the given options that only the level editors' maps take. */
const char *pb_editor_option(const pb_read_options *options);

void pb_map_source_free(pb_map_source *source);

/* Sets the layout to a grid, unless it is empty or too large. Allocates nothing. */
pb_status pb_set_grid_size(const pb_text *text, int64_t width, int64_t height,
                           pb_map_source *source, pb_error *error);

/* These make room for all cells of a grid whose size is set, or return NULL. */
uint8_t *pb_make_coded_cells(pb_map_source *source);
double *pb_make_cost_cells(pb_map_source *source);

/* A raster's cells are often floats printed in full, beside a header that is printed short. The
 * largest float or double is even printed too short to be read back. Large integers stay apart. */
static inline bool pb_is_no_data(double value, double no_data) {
    if (value == no_data || !(fabs(value - no_data) < 1e-5 * fabs(no_data)))
        return value == no_data;
    if (fabs(no_data) > 1e38)
        return true;
    bool integers = fabs(no_data) < 0x1p53 && no_data == floor(no_data) && value == floor(value);
    return (integers ? value : (float)value) == (float)no_data;
}

/* Appends a cell to a cost grid whose width is set. It is blocked if `word` is empty, or equals
 * `no_data`, which is NaN if there is no such value. */
pb_status pb_add_cost_cell(pb_text *text, pb_span word, double no_data, pb_map_source *source,
                           pb_error *error);

/* Reads an arc's cost: finite, 0 or more, and exact in a double if it is whole. */
pb_status pb_read_arc_cost(pb_text *text, pb_span word, double *cost, pb_error *error);

#endif
