/* The orders that a leaf's targets may take in the rows.
 *
 * A row changes symbol along lines on the map, and in one leaf most rows' lines run the same way.
 * A scan to and fro in that direction crosses each of them once. */
#ifndef PB_BAKE_MOVES_SCANS_H
#define PB_BAKE_MOVES_SCANS_H

#include "bake/moves/graph.h"

/* The ranks' own order; then rows, columns and both diagonals, each from either end. */
enum { PB_SCANS = 9 };

typedef struct pb_scan {
    uint8_t targets[PB_LEAF_NODES];
} pb_scan;

_Static_assert(PB_LEAF_NODES <= UINT8_MAX + 1, "a leaf's targets are numbered by a byte");

/* Returns how many there are: only the first if `cells` is NULL. */
unsigned pb_list_scans(const pb_small_cell *cells, uint32_t count, pb_scan scans[PB_SCANS]);

#endif
