/* Writes arrays with a value for each site, without the rows that lie between layers. */
#include "cli/site_arrays.h"

#include <math.h>

#include "formats/raster/raster_writer.h"
#include "matrix/names.h"

enum { VALUES_AT_ONCE = 1 << 16, COSTS_AT_ONCE = 1 << 10 }; /* between looks for a signal */

static bool holds_lowest_costs(const char *path, const pb_layout *layout) {
    return layout->compass &&
           (pb_cli_has_extension(path, ".csv") || pb_cli_has_extension(path, ".asc"));
}

bool pb_is_site_array(const char *path) {
    return pb_cli_has_extension(path, ".csv") || pb_cli_has_extension(path, ".npy") ||
           pb_is_raster_path(path);
}

pb_status pb_site_array_open(const char *path, pb_dtype type, const pb_map *map, size_t planes,
                             pb_array_writer **writer, pb_error *error) {
    const pb_layout *layout = pb_map_layout(map);
    bool grid = layout->kind == PB_MAP_GRID, csv = pb_cli_has_extension(path, ".csv");
    if (holds_lowest_costs(path, layout) && type != PB_DTYPE_F64)
        return pb_cli_refuse(error, "%s: the file holds one grid, so headings need a .npy", path);
    size_t layers = layout->layers && !holds_lowest_costs(path, layout) ? layout->layers : 1;
    if (pb_is_raster_path(path))
        return pb_array_writer_open_raster(path, type, map, (planes ? planes : 1) * layers, writer,
                                           error);
    uint64_t shape[4], rows = pb_layer_height(layout);
    size_t dimensions = 0;
    if (planes)
        shape[dimensions++] = planes;
    if (layout->layers && !csv)
        shape[dimensions++] = layout->layers;
    if (grid)
        shape[dimensions++] =
            csv && layout->layers && !layout->compass ? rows * layout->layers : rows;
    shape[dimensions++] = grid ? layout->width : layout->sites;
    return pb_array_writer_open(path, type, shape, dimensions, writer, error);
}

static pb_status append_lowest(pb_array_writer *writer, const pb_layout *layout,
                               const double *costs, size_t count, pb_error *error) {
    double lowest[COSTS_AT_ONCE];
    for (size_t i = 0, stride = pb_layer_stride(layout); i < count; i++) {
        lowest[i] = costs[i];
        for (size_t layer = 1; layer < layout->layers; layer++)
            lowest[i] = fmin(lowest[i], costs[layer * stride + i]);
    }
    return pb_array_writer_append(writer, lowest, count, error);
}

pb_status pb_site_array_append(pb_array_writer *writer, const char *path, pb_dtype type,
                               const pb_layout *layout, const void *values, pb_error *error) {
    bool lowest = holds_lowest_costs(path, layout);
    size_t stride = pb_layer_stride(layout), most = lowest ? COSTS_AT_ONCE : VALUES_AT_ONCE;
    size_t cells = stride - (size_t)layout->layer_gap * layout->width;
    pb_status status = PB_OK;
    for (size_t layer = 0; layer < (lowest ? stride : layout->sites); layer += stride) {
        for (size_t done = 0; status == PB_OK && done < cells; done += most) {
            size_t count = cells - done < most ? cells - done : most;
            const void *part = (const char *)values + (layer + done) * pb_dtype_size(type);
            status = pb_cli_interrupted() ? PB_ERR_CANCELLED
                     : lowest             ? append_lowest(writer, layout, part, count, error)
                                          : pb_array_writer_append(writer, part, count, error);
        }
    }
    return status;
}
