/* Lays a raster of heights on a grid. */
#include "formats/grid/elevation.h"

#include <inttypes.h>
#include <pathbake/placement.h>

#include "base/shared.h"
#include "formats/raster/crs.h"

pb_status pb_split_off_heights(pb_map_source *source, pb_map_source *heights, pb_error *error) {
    heights->layout = source->layout;
    heights->costs = source->costs;
    source->costs = (pb_list){0};
    source->legend[0] = 1;
    return pb_make_coded_cells(source) ? PB_OK : pb_fail_memory(error);
}

/* To a tenth of a cell, at every corner. */
static bool lie_alike(const pb_layout *one, const pb_layout *other) {
    bool alike = true;
    for (unsigned corner = 0; corner < 4; corner++) {
        pb_point at = {corner & 1 ? one->width : 0, corner & 2 ? one->height : 0, 0};
        pb_point there = pb_metres_to_grid(other, pb_grid_to_metres(one, at));
        alike &= fabs(there.x - at.x) < 0.1 && fabs(there.y - at.y) < 0.1;
    }
    return alike;
}

static void make_metres(const pb_map_source *heights, const pb_map_source *source) {
    double unit = pb_height_unit(source->heights ? source->crs : heights->crs);
    double *cells = heights->costs.items;
    for (size_t i = 0; unit > 0 && unit != 1 && i < heights->costs.count; i++)
        cells[i] *= unit;
    const pb_georeference *at = &heights->layout.georeference;
    if (unit == 0 && at->projection == PB_PROJECTION_PLANE && at->unit > 0 && at->unit < 1)
        pb_note_warning(source->reading,
                        "the elevation's coordinates are in feet, but it states no "
                        "unit of height, so its heights are taken as metres");
}

pb_status pb_fit_elevation(const char *path, const pb_read_options *options,
                           const pb_map_source *heights, pb_map_source *source, pb_error *error) {
    const pb_layout *own = &heights->layout;
    pb_layout *layout = &source->layout;
    if (layout->kind != PB_MAP_GRID || layout->layers)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "an `elevation` is for a grid of one floor");
    if (own->width != layout->width || own->height != layout->height)
        return pb_fail_at(error, PB_ERR_FORMAT, options->elevation_path, 0,
                          "the elevation has %" PRIu32 " x %" PRIu32
                          " cells, but the map has %" PRIu32 " x %" PRIu32 "; resample one of them",
                          own->width, own->height, layout->width, layout->height);
    if (pb_has_georeference(own) && pb_has_georeference(layout) && !lie_alike(own, layout))
        return pb_fail_at(error, PB_ERR_FORMAT, options->elevation_path, 0,
                          "the elevation lies elsewhere than the map; warp one onto the other");
    if (pb_has_georeference(own) && !pb_has_georeference(layout) &&
        layout->placement.cell_size == 0) {
        layout->georeference = own->georeference;
        layout->placement = own->placement;
        pb_retain(source->crs = heights->crs);
    }
    if (options->cell_size != 0 && options->in_metres)
        return pb_fail_at(
            error, PB_ERR_ARGUMENT, path, 0,
            "with `in_metres` the map gives its cells' size, so leave out `cell_size`");
    const double *cells = heights->costs.items;
    for (pb_site site = 0; site < heights->costs.count; site++)
        if (isinf(cells[site]))
            return pb_fail_at(error, PB_ERR_FORMAT, options->elevation_path, 0,
                              "cell %" PRIu32 ",%" PRIu32
                              " has an infinite height; write nan for none",
                              pb_site_x(own, site), pb_site_y(own, site));
    if (source->aspect == 0)
        source->aspect = heights->aspect;
    make_metres(heights, source);
    return PB_OK;
}

void pb_give_elevation(const pb_read_options *options, const pb_map_source *source,
                       pb_map_source *heights, pb_map_options *map_options) {
    double *cells = heights->costs.items, size = source->layout.placement.cell_size;
    map_options->elevation = cells;
    map_options->cell_size = options->cell_size != 0 || !cells ? options->cell_size : size;
    map_options->max_slope = options->max_slope;
    map_options->slope_cost = options->slope_cost;
    if (!cells || !options->in_metres)
        return;
    /* The costs are those of a cell's width already, so the heights are counted in widths too. */
    for (size_t i = 0; i < heights->costs.count; i++)
        cells[i] /= size;
    map_options->cell_size = 1;
}
