/* Measures a raster's cells: on a plane, or on the WGS 84 ellipsoid. */
#include "map/georeference.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/series.h"

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3
#define DEGREE 0.017453292519943295
#define LEAST_COSINE 1e-6 /* so that a row on a pole still has a length */

static double length_of(double x, double y) {
    return y == 0 ? fabs(x) : x == 0 ? fabs(y) : sqrt(x * x + y * y);
}

bool pb_is_transform(const double t[6]) {
    return isfinite(t[2]) && isfinite(t[5]) && isnormal(t[0] * t[4] - t[1] * t[3]) &&
           isnormal(pb_transform_aspect(t));
}

/* Sides that differ by less than costs are rounded to are the same side, printed twice. */
double pb_transform_aspect(const double t[6]) {
    double aspect = length_of(t[1], t[4]) / length_of(t[0], t[3]);
    return fabs(aspect - 1) < 1e-7 ? 1 : aspect;
}

void pb_ground_steps(const pb_layout *layout, uint32_t row, double *east, double *south) {
    const pb_georeference *at = &layout->georeference;
    const double *t = at->transform;
    if (!pb_steps_vary(layout)) {
        *east = length_of(t[0], t[3]) * at->unit;
        *south = *east * pb_transform_aspect(t);
        return;
    }
    double y = t[5] + t[4] * (row + 0.5), cosine, sine, longitude, latitude; /* of a cell's sides */
    if (at->projection == PB_PROJECTION_DEGREES) {
        pb_cosine_and_sine(y * DEGREE, &cosine, &sine);
        longitude = fabs(t[0]) * DEGREE;
        latitude = fabs(t[4]) * DEGREE;
    } else {
        double growth = pb_exponential(fabs(y) / EQUATOR_RADIUS);
        cosine = 2 / (growth + 1 / growth);
        longitude = fabs(t[0]) / EQUATOR_RADIUS;
        latitude = fabs(t[4]) / EQUATOR_RADIUS * cosine;
    }
    double squeeze = 1 - ECCENTRICITY_SQUARED * (1 - cosine * cosine);
    double across = EQUATOR_RADIUS / sqrt(squeeze); /* the radius of the prime vertical */
    *east = across * fmax(cosine, LEAST_COSINE) * longitude;
    *south = across * (1 - ECCENTRICITY_SQUARED) / squeeze * latitude;
}

double *pb_row_lengths(const pb_layout *layout) {
    double *lengths = calloc(layout->height, 2 * sizeof *lengths);
    for (uint32_t row = 0; lengths && row < layout->height; row++) {
        double east, south;
        pb_ground_steps(layout, row, &east, &south);
        lengths[2 * (size_t)row] = east / layout->placement.cell_size;
        lengths[2 * (size_t)row + 1] = south / layout->placement.cell_size;
    }
    return lengths;
}

static const char *why_unmeasured(const pb_layout *layout) {
    const pb_georeference *at = &layout->georeference;
    const double *t = at->transform;
    if (!pb_is_transform(t))
        return "the transform is not finite, or gives the cells no area";
    if (at->projection == PB_PROJECTION_UNKNOWN || at->projection > PB_PROJECTION_WEB_MERCATOR)
        return "it is not known what the raster's coordinates measure";
    if (fabs(t[0] * t[1] + t[3] * t[4]) > 1e-7 * fabs(t[0] * t[4] - t[1] * t[3]))
        return "the raster's cells are sheared; warp it to rectangles";
    if (!pb_steps_vary(layout))
        return NULL;
    if (t[1] != 0 || t[3] != 0)
        return "the raster's rows do not follow the parallels; warp it to north up";
    double first = t[5] + t[4] / 2, last = t[5] + t[4] * (pb_layer_height(layout) - 0.5);
    double pole = at->projection == PB_PROJECTION_DEGREES ? 90 + 1e-6 : 8 * EQUATOR_RADIUS;
    return fmax(fabs(first), fabs(last)) > pole ? "the raster reaches past a pole" : NULL;
}

pb_status pb_place_raster(pb_layout *layout, pb_error *error) {
    const char *cause = why_unmeasured(layout);
    if (cause)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s", cause);
    const double *t = layout->georeference.transform;
    double east, south, side = length_of(t[0], t[3]);
    pb_ground_steps(layout, pb_layer_height(layout) / 2, &east, &south);
    pb_point corner = pb_grid_to_metres(layout, (pb_point){0, pb_layer_height(layout), 0});
    if (!(east > 0 && isnormal(east) && isnormal(south) && isfinite(corner.x + corner.y)))
        return pb_fail(error, PB_ERR_ARGUMENT, "the raster's cells have no finite size above 0");
    layout->placement = (pb_placement){east, corner.x, corner.y, t[0] / side, t[3] / side};
    return PB_OK;
}

pb_georeference pb_georeference_of(const pb_layout *layout) {
    const pb_placement *at = &layout->placement;
    if (pb_has_georeference(layout) || at->cell_size == 0)
        return layout->georeference;
    pb_point top = pb_grid_to_metres(layout, (pb_point){0, 0, 0});
    double along = at->cell_size * at->cos_yaw, aside = at->cell_size * at->sin_yaw;
    return (pb_georeference){
        {along, aside, top.x, aside, -along, top.y}, 1, PB_PROJECTION_PLANE, 0};
}
