/* Lays out a grid's layers. */
#include "map/layers/layers.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"

pb_status pb_stack_layers(pb_layout *layout, uint32_t layers, uint8_t gap, pb_error *error) {
    uint64_t rows = ((uint64_t)layout->height + gap) * (uint16_t)layers;
    if (layers > UINT16_MAX || rows > PB_MAX_SITES / layout->width)
        return pb_fail(error, PB_ERR_LIMIT,
                       "%" PRIu32 " layers of %" PRIu32 "x%" PRIu32
                       " are past the limits of %d layers and %" PRIu32 " cells",
                       layers, layout->width, layout->height, UINT16_MAX, PB_MAX_SITES);
    layout->height = (uint32_t)rows;
    layout->sites = layout->width * layout->height;
    layout->layers = (uint16_t)layers;
    layout->layer_gap = gap;
    return PB_OK;
}

pb_status pb_stack_floors(pb_layout *layout, uint32_t floors, pb_error *error) {
    /* Each floor starts on an even row, so that its hexes are shifted as the first floor's are. */
    return pb_stack_layers(layout, floors, layout->height % 2 ? 1 : 2, error);
}

pb_cell_text pb_name_cell(const pb_layout *layout, pb_site site) {
    pb_cell_text name;
    int used = snprintf(name.text, sizeof name.text, "%" PRIu32 ",%" PRIu32,
                        pb_site_x(layout, site), pb_site_y(layout, pb_site_cell(layout, site)));
    if (layout->layers && !layout->compass)
        snprintf(name.text + used, sizeof name.text - (size_t)used, ",%" PRId32,
                 pb_site_layer(layout, site));
    return name;
}

pb_status pb_refuse_layers(const pb_layout *layout, const char *work, pb_error *error) {
    if (!layout->layers)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "%s can't take a map with %s", work,
                   layout->compass ? "headings (`turn_cost`)" : "floors");
}
