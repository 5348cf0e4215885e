/* Paths as GeoJSON (RFC 7946), on a grid that lies somewhere in the world. */
#ifndef PB_FORMATS_QUERY_GEOJSON_H
#define PB_FORMATS_QUERY_GEOJSON_H

#include <pathbake/query.h>

#include "text/writer.h"

#define PB_GEOJSON_END "]}\n"

/* Returns PB_ERR_ARGUMENT unless the layout's sites have coordinates. */
pb_status pb_check_geojson(const char *path, const pb_layout *layout, pb_error *error);

/* What comes before the features. */
void pb_begin_geojson(pb_printer *printer, const pb_layout *layout);

/* A feature's line through its cells' centres, or null without a path. */
void pb_json_geometry(pb_json *json, const pb_layout *layout, const pb_site *path, uint32_t length);

#endif
