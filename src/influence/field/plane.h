/* Where a map's sites lie in the plane, and how to reach those near a source. */
#ifndef PB_INFLUENCE_FIELD_PLANE_H
#define PB_INFLUENCE_FIELD_PLANE_H

#include "kernels/stamp.h"

/* Columns and rows of a grid, each from the first to before the end. On a graph, the rows are its
 * strips, and there is one column. An empty box is all zero. */
typedef struct pb_extent {
    uint32_t left, right, top, bottom;
} pb_extent;

typedef struct pb_plane {
    const pb_stamp_kernels *kernels;
    uint32_t sites, columns, rows;
    pb_moves moves;

    /* A square grid is one lattice, and a hex grid two: its even lines and its odd ones. Each has
     * the other's lines at infinity. A graph has none. */
    unsigned lattices;
    double *column_x[2], *row_y[2];

    /* A graph's nodes, cut by y into strips of `strip_size`, each sorted by x. */
    uint32_t strip_size;
    double *node_x, *node_y;
    pb_site *node_site;
    double *strip_top, *strip_bottom; /* the least and greatest y of each */

    double *block; /* holds all the doubles above */
} pb_plane;

/* The most that pb_plane_init allocates. */
size_t pb_plane_bytes(const pb_map *map);

/* Free the plane also on failure. Returns PB_ERR_ARGUMENT for a graph without coordinates. */
pb_status pb_plane_init(pb_plane *plane, const pb_map *map, pb_isa isa, pb_error *error);
void pb_plane_free(pb_plane *plane);

/* Puts the stamp at a source's x,y, and returns a box that holds every site within its reach. */
pb_extent pb_plane_place(const pb_plane *plane, double x, double y, pb_stamp *stamp);

/* Adds a stamp to a box of a grid. `sums` is that of the box's top left cell. */
void pb_plane_add_to_cells(const pb_plane *plane, const pb_stamp *stamp, double capacity,
                           pb_extent box, double *sums, size_t pitch);

/* The number of nodes in a graph's strip. They start at strip * strip_size. */
static inline size_t pb_plane_strip_nodes(const pb_plane *plane, size_t strip) {
    size_t left = plane->sites - strip * plane->strip_size;
    return left < plane->strip_size ? left : plane->strip_size;
}

/* Adds a stamp to a graph's strip. `sums` is by site, or else by place within the strip. */
void pb_plane_add_to_strip(const pb_plane *plane, const pb_stamp *stamp, double capacity,
                           size_t strip, double *sums, bool by_site);

/* Adds a stamp to its whole box, on any map. `sums` is by site. */
void pb_plane_add(const pb_plane *plane, const pb_stamp *stamp, double capacity, pb_extent box,
                  double *sums);

#endif
