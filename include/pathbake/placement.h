/* Metres and cells, on a grid whose layout has a placement, as a ROS map and its table do. On a
 * raster with a georeference, "metres" stands for its own coordinates, which may be feet or
 * degrees. These need no library. In the world y points up; on the grid, row 0 is the top. */
#ifndef PATHBAKE_PLACEMENT_H
#define PATHBAKE_PLACEMENT_H

#include <pathbake/point.h>
#include <pathbake/query.h>

static inline bool pb_has_georeference(const pb_layout *layout) {
    return layout->georeference.transform[0] != 0 || layout->georeference.transform[1] != 0;
}

/* From metres to columns and rows, where cell x,y covers x to x + 1; and back. */
static inline pb_point pb_metres_to_grid(const pb_layout *layout, pb_point metres) {
    if (pb_has_georeference(layout)) {
        const double *t = layout->georeference.transform;
        double east = metres.x - t[2], north = metres.y - t[5], area = t[0] * t[4] - t[1] * t[3];
        pb_point cell = {(east * t[4] - north * t[1]) / area, (north * t[0] - east * t[3]) / area,
                         0};
        return cell;
    }
    const pb_placement *at = &layout->placement;
    double x = metres.x - at->origin_x, y = metres.y - at->origin_y;
    pb_point point = {(x * at->cos_yaw + y * at->sin_yaw) / at->cell_size,
                      pb_layer_height(layout) - (y * at->cos_yaw - x * at->sin_yaw) / at->cell_size,
                      0};
    return point;
}

static inline pb_point pb_grid_to_metres(const pb_layout *layout, pb_point point) {
    if (pb_has_georeference(layout)) {
        const double *t = layout->georeference.transform;
        pb_point place = {t[2] + (t[0] * point.x + t[1] * point.y),
                          t[5] + (t[3] * point.x + t[4] * point.y), 0};
        return place;
    }
    const pb_placement *at = &layout->placement;
    double x = point.x * at->cell_size, y = (pb_layer_height(layout) - point.y) * at->cell_size;
    pb_point metres = {at->origin_x + (x * at->cos_yaw - y * at->sin_yaw),
                       at->origin_y + (x * at->sin_yaw + y * at->cos_yaw), 0};
    return metres;
}

/* From the middle of the cell that names an agent to the agent's centre, in cells each way. */
static inline double pb_centre_offset(const pb_layout *layout) {
    return layout->agent_size > 1 ? (layout->agent_size - 1) / 2.0 : 0;
}

/* The layout whose places are single cells, as those of edits and walls are. */
static inline pb_layout pb_layout_of_cells(const pb_layout *layout) {
    pb_layout cells = *layout;
    cells.agent_size = 1;
    return cells;
}

/* The site, in the first layer, of an agent whose centre is nearest to a point; PB_NO_SITE off the
 * map, or without a placement. A cell owns its left edge and, as in ROS, its bottom; or
 * on a raster, as in GDAL, its top. Where a large agent would hang over the top or left edge, it is
 * the last site, where such an agent never fits either. */
static inline pb_site pb_metres_site(const pb_layout *layout, pb_point metres) {
    const double slack = 1e-6; /* of a cell: in binary, 0.15 / 0.05 falls just short of 3 */
    const bool raster = pb_has_georeference(layout);
    if (!raster && !(layout->placement.cell_size > 0))
        return PB_NO_SITE;
    pb_point point = pb_metres_to_grid(layout, metres);
    const uint32_t height = pb_layer_height(layout);
    double right = point.x + slack, up = height - point.y + (raster ? -slack : slack);
    if (!(right >= 0 && right < layout->width && up >= 0 && up < height))
        return PB_NO_SITE;
    right -= pb_centre_offset(layout);
    up += pb_centre_offset(layout);
    if (right < 0 || up >= height)
        return height * layout->width - 1;
    return (height - 1 - (uint32_t)up) * layout->width + (uint32_t)right;
}

/* The centre of an agent at a point of the grid, such as one of a curve. */
static inline pb_point pb_agent_metres(const pb_layout *layout, pb_point point) {
    point.x += pb_centre_offset(layout);
    point.y += pb_centre_offset(layout);
    return pb_grid_to_metres(layout, point);
}

/* The centre of the agent at a site. */
static inline pb_point pb_site_metres(const pb_layout *layout, pb_site site) {
    pb_site cell = pb_site_cell(layout, site);
    pb_point middle = {pb_site_x(layout, cell) + 0.5, pb_site_y(layout, cell) + 0.5, 0};
    return pb_agent_metres(layout, middle);
}

#endif
