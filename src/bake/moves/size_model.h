/* Guesses the size of a table of first moves from the shape of its map, in one pass. */
#ifndef PB_BAKE_MOVES_SIZE_MODEL_H
#define PB_BAKE_MOVES_SIZE_MODEL_H

#include "map/map.h"

#define PB_LEAST_MOVE_BYTES 8.3 /* for each node */

/* Sets the table's size, to within a factor of about two if it is a few megabytes, and the time of
 * a whole path. */
pb_status pb_guess_moves(const pb_map *map, double *bytes, double *path_seconds, pb_error *error);

/* The sizes of breadth-first levels. A node of high degree makes a large one, as it makes large
 * rows. */
typedef struct pb_map_widths {
    double usual; /* of the level that a typical node is in */
    uint32_t widest, searches;
} pb_map_widths;

pb_status pb_measure_widths(const pb_map *map, pb_map_widths *widths, pb_error *error);

#endif
