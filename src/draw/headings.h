/* A map with headings is drawn as one plane. These turn what is given by state into that. */
#ifndef PB_DRAW_HEADINGS_H
#define PB_DRAW_HEADINGS_H

#include "map/map.h"

/* The first layer alone. It borrows the map's arrays, so its turns lead past its own sites. */
pb_map pb_plane_of(const pb_map *map);

/* Each cell's lowest value, and the heading that has it. */
void pb_lowest_by_cell(const pb_layout *layout, const double *values, double *lowest,
                       uint8_t *headings);

/* The cell to which `next` leads from a cell's heading, once it has turned. */
pb_site pb_next_cell(const pb_layout *layout, const pb_site *next, pb_site cell, uint8_t heading);

#endif
