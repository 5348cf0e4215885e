/* Folds a map's headings into one plane. */
#include "draw/headings.h"

#include <math.h>

pb_map pb_plane_of(const pb_map *map) {
    pb_map plane = *map;
    plane.layout.height = pb_layer_height(&map->layout);
    plane.layout.sites = plane.layout.width * plane.layout.height;
    plane.layout.layers = plane.layout.layer_gap = plane.layout.compass = 0;
    return plane;
}

void pb_lowest_by_cell(const pb_layout *layout, const double *values, double *lowest,
                       uint8_t *headings) {
    const size_t stride = pb_layer_stride(layout);
    for (size_t cell = 0; cell < (size_t)layout->width * pb_layer_height(layout); cell++) {
        lowest[cell] = values[cell];
        for (uint32_t heading = 1; heading < layout->layers; heading++) {
            if (values[heading * stride + cell] < lowest[cell] || isnan(lowest[cell])) {
                lowest[cell] = values[heading * stride + cell];
                headings[cell] = (uint8_t)heading;
            }
        }
    }
}

pb_site pb_next_cell(const pb_layout *layout, const pb_site *next, pb_site cell, uint8_t heading) {
    pb_site state = heading * pb_layer_stride(layout) + cell;
    for (uint32_t turns = 0; turns < layout->layers; turns++) {
        state = next[state];
        if (state == PB_NO_SITE || pb_site_cell(layout, state) != cell)
            break;
    }
    return state == PB_NO_SITE ? state : pb_site_cell(layout, state);
}
