/* Makes maps of floors. */
#include <pathbake/layers.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "map/layers/layers.h"
#include "map/make.h"

pb_status pb_floors_layout(uint32_t width, uint32_t height, uint32_t floors, pb_layout *layout,
                           pb_error *error) {
    if (!width || !height || !floors)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%" PRIu32 " floors of %" PRIu32 "x%" PRIu32 " have no cells", floors, width,
                       height);
    *layout = (pb_layout){.kind = PB_MAP_GRID, .width = width, .height = height};
    return pb_stack_floors(layout, floors, error);
}

pb_status pb_map_from_floors(uint32_t width, uint32_t height, uint32_t floors, const double *costs,
                             const pb_map_options *options, pb_map **map, pb_error *error) {
    if (map)
        *map = NULL;
    if (!costs || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the costs and map must not be NULL");
    pb_map_options given;
    pb_map_options_default(&given, sizeof given);
    pb_copy_sized(&given, options);
    if (given.elevation || given.row_lengths)
        return pb_fail(error, PB_ERR_ARGUMENT, "floors can't have an `elevation` or `row_lengths`");
    if (given.headings || given.turn_cost != 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "`turn_cost` can't take a map with floors");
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
    pb_map_fault fault;
    status = pb_make_from_costs(&layout, tall, options, map, &fault, error);
    free(tall);
    return pb_name_fault(status, &fault, error);
}
