/* Makes the map of a raster in memory, priced by the true lengths of its steps. */
#include <pathbake/raster.h>

#include "base/sized.h"
#include "map/builder.h"
#include "map/georeference.h"

pb_status pb_raster_layout(uint32_t width, uint32_t height, const pb_georeference *georeference,
                           pb_layout *layout, pb_error *error) {
    if (!georeference || !layout)
        return pb_fail(error, PB_ERR_ARGUMENT, "the georeference and layout must not be NULL");
    pb_rules rules = pb_default_rules();
    pb_status status = pb_grid_layout(width, height, &rules, layout, error);
    if (status != PB_OK)
        return status;
    layout->georeference = *georeference;
    layout->in_metres = 1;
    if (pb_steps_vary(layout))
        layout->georeference.unit = 1;
    return pb_place_raster(layout, error);
}

/* NULL for none, or when out of memory. */
static double *scaled(const double *values, size_t count, double factor, bool only_positive) {
    double *copy = values ? malloc(count * sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = only_positive && !(values[i] > 0) ? values[i] : values[i] * factor;
    return copy;
}

pb_status pb_map_from_raster(uint32_t width, uint32_t height, const double *costs,
                             const pb_georeference *georeference, const pb_map_options *options,
                             pb_map **map, pb_error *error) {
    if (!costs || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the costs and map must not be NULL");
    *map = NULL;
    pb_map_options own;
    pb_map_options_default(&own, sizeof own);
    pb_copy_sized(&own, options);
    if (!pb_cells_are_square(&own.rules) || own.row_lengths || own.cell_size != 0)
        return pb_fail(
            error, PB_ERR_ARGUMENT,
            "the transform gives the cells' size, so leave out `aspect` and `cell_size`");
    pb_layout layout;
    pb_status status = pb_raster_layout(width, height, georeference, &layout, error);
    if (status != PB_OK)
        return status;

    /* A map's unit of length is a cell's width, for heights too. */
    const double size = layout.placement.cell_size;
    double *prices = scaled(costs, layout.sites, size, true);
    double *heights = scaled(own.elevation, layout.sites, 1 / size, false);
    double *lengths = pb_steps_vary(&layout) ? pb_row_lengths(&layout) : NULL;
    bool whole = prices && !own.elevation == !heights && pb_steps_vary(&layout) == !!lengths;
    own.elevation = heights;
    own.cell_size = heights != NULL;
    own.row_lengths = lengths;
    own.rules.aspect = lengths ? 1 : pb_transform_aspect(georeference->transform);
    if (whole)
        status = pb_map_from_costs(width, height, prices, &own, map, error);
    else
        status = pb_fail_memory(error);
    if (status == PB_OK) {
        (*map)->layout.georeference = layout.georeference;
        (*map)->layout.placement = layout.placement;
        (*map)->layout.in_metres = 1;
    }
    free(prices);
    free(heights);
    free(lengths);
    return status;
}
