/* One band of a TIFF's current image, of any sample type, in tiles or strips, as doubles. */
#ifndef PB_FORMATS_RASTER_TIFF_BAND_H
#define PB_FORMATS_RASTER_TIFF_BAND_H

#include "formats/raster/tiff_file.h"

typedef struct pb_tiff_image {
    uint32_t width, height;
    uint16_t bands, bits, format;
    bool planar;
} pb_tiff_image;

/* Refuses samples that are not real numbers. */
pb_status pb_describe_tiff(const pb_tiff_file *file, pb_tiff_image *image, pb_error *error);

/* Stores the band, which counts from 0, row by row; a block that the file leaves out has `absent`.
 * As a `mask`, it instead makes NaN of the values where it is 0. */
typedef struct pb_band_request {
    uint16_t band;
    bool mask;
    double absent;
    double *values;
} pb_band_request;

pb_status pb_read_tiff_band(const pb_tiff_file *file, const pb_tiff_image *image,
                            pb_band_request request, pb_error *error);

#endif
