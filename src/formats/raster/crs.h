/* A raster's coordinate system, kept as GeoTIFF's keys so that it can be written back whole.
 *
 * A map's `crs` has the three counts of pb_geokeys and a 0, as 4-byte numbers, and then the
 * doubles, the directory, and the text with its NUL. */
#ifndef PB_FORMATS_RASTER_CRS_H
#define PB_FORMATS_RASTER_CRS_H

#include "base/shared_bytes.h"
#include "formats/map_source.h"

typedef struct pb_geokeys {
    const uint16_t *directory; /* a header of four, and then four for each key */
    const double *doubles;
    const char *text;
    uint32_t directory_count, double_count, text_size;
} pb_geokeys;

/* NULL when out of memory. The copy says that a pixel is an area, as our transforms do. */
pb_shared_bytes *pb_pack_geokeys(const pb_geokeys *keys);

/* All zero if `crs` is NULL or damaged. */
pb_geokeys pb_unpack_geokeys(const pb_shared_bytes *crs);

enum { PB_GEOKEY_ROOM = 24 };

/* The keys for a map that has only a code and a unit. They point into both arguments. */
pb_geokeys pb_geokeys_of(const pb_georeference *at, uint16_t room[PB_GEOKEY_ROOM]);

bool pb_pixel_is_point(const pb_geokeys *keys);

/* The metres in a unit of height, or 0 if `crs` does not say. */
double pb_height_unit(const pb_shared_bytes *crs);

/* Sets the source's `crs` from the .prj beside `path`, if there is one. */
pb_status pb_read_prj(const char *path, pb_map_source *source, pb_error *error);

/* Gives a grid this transform, and works out its placement and aspect from that, its `crs` and the
 * options. Fails only if the options ask for lengths that can't be known. */
pb_status pb_locate_raster(const char *path, const double transform[6],
                           const pb_read_options *options, pb_map_source *source, pb_error *error);

#endif
