/* Lays out a grid's layers, and makes maps of floors. */
#include "map/layers/layers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "map/map.h"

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

pb_status pb_refuse_layers(const pb_layout *layout, const char *work, pb_error *error) {
    if (!layout->layers)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "%s can't take a map with %s", work,
                   layout->compass ? "headings (`turn_cost`)" : "floors");
}

pb_status pb_floors_layout(uint32_t width, uint32_t height, uint32_t floors, pb_layout *layout,
                           pb_error *error) {
    if (!width || !height || !floors)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%" PRIu32 " floors of %" PRIu32 "x%" PRIu32 " have no cells", floors, width,
                       height);
    *layout = (pb_layout){.kind = PB_MAP_GRID, .width = width, .height = height};
    /* Each floor starts on an even row, so that its hexes are shifted as the first floor's are. */
    return pb_stack_layers(layout, floors, height % 2 ? 1 : 2, error);
}

pb_status pb_map_from_floors(uint32_t width, uint32_t height, uint32_t floors, const double *costs,
                             const pb_map_options *options, pb_map **map, pb_error *error) {
    if (map)
        *map = NULL;
    if (!costs || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the costs and map must not be NULL");
    pb_layout layout;
    pb_status status = pb_floors_layout(width, height, floors, &layout, error);
    if (status != PB_OK)
        return status;
    double *tall = calloc(layout.sites, sizeof *tall);
    if (!tall)
        return pb_fail_memory(error);
    size_t cells = (size_t)width * height;
    for (size_t floor = 0; floor < floors; floor++)
        memcpy(tall + floor * pb_layer_stride(&layout), costs + floor * cells,
               cells * sizeof *tall);
    status = pb_map_from_costs(width, layout.height, tall, options, map, error);
    free(tall);
    if (status == PB_OK) {
        layout.agent_size = (*map)->layout.agent_size;
        (*map)->layout = layout;
    }
    return status;
}
