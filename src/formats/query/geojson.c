/* Writes the parts of a GeoJSON file that are not a result's own fields. */
#include "formats/query/geojson.h"

#include <inttypes.h>
#include <pathbake/placement.h>

#include "formats/query/places.h"

enum { WGS84 = 4326 };

pb_status pb_check_geojson(const char *path, const pb_layout *layout, pb_error *error) {
    if (pb_has_georeference(layout) || layout->placement.cell_size > 0)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                      "GeoJSON needs a raster that has a georeference, or a ROS map");
}

/* The standard now has only WGS 84, but GDAL, QGIS and PostGIS still read the member for others. */
void pb_begin_geojson(pb_printer *printer, const pb_layout *layout) {
    uint32_t code = layout->georeference.epsg;
    pb_print(printer, "{\"type\":\"FeatureCollection\",");
    if (code && code != WGS84)
        pb_printf(
            printer,
            "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"urn:ogc:def:crs:EPSG::%" PRIu32
            "\"}},",
            code);
    pb_print(printer, "\"features\":[\n");
}

void pb_json_geometry(pb_json *json, const pb_layout *layout, const pb_site *path,
                      uint32_t length) {
    if (!length) {
        pb_json_null(json, "geometry");
        return;
    }
    pb_layout world = *layout;
    world.in_metres = 1;
    pb_json_begin_object(json, "geometry");
    pb_json_word(json, "type", "LineString");
    pb_json_begin_array(json, "coordinates");
    for (uint32_t step = 0; step < length || step < 2; step++) { /* a line has two ends */
        pb_place centre = pb_site_place(&world, path[step < length ? step : 0]);
        char *out = pb_json_begin_value(json, NULL);
        *out++ = '[';
        out = pb_put_metres(out, centre.x);
        *out++ = ',';
        out = pb_put_metres(out, centre.y);
        *out++ = ']';
        pb_json_end_value(json, out);
    }
    pb_json_end_array(json);
    pb_json_end_object(json);
}
