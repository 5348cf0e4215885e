/* The exact Euclidean distance from each cell of a grid to the nearest wall. */
#ifndef PB_MAP_CLEARANCE_H
#define PB_MAP_CLEARANCE_H

#include <stdbool.h>
#include <stdint.h>

#define PB_MAX_CLEARANCE_CELLS 65535

/* `cells` has 0 for a wall and 1 elsewhere. Each becomes its squared distance, between centres, or
 * that of PB_MAX_CLEARANCE_CELLS if it is farther. False when out of memory. */
bool pb_square_clearances(uint32_t width, uint32_t height, uint32_t *cells);

#endif
