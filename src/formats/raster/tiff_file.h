/* A TIFF through libtiff, whose bytes and errors go our way and not to files or to stderr. */
#ifndef PB_FORMATS_RASTER_TIFF_FILE_H
#define PB_FORMATS_RASTER_TIFF_FILE_H

#include <tiffio.h>

#include "base/output_file.h"
#include "base/span.h"

enum {
    PB_TAG_PIXEL_SCALE = 33550,
    PB_TAG_TIE_POINTS = 33922,
    PB_TAG_TRANSFORMATION = 34264,
    PB_TAG_KEY_DIRECTORY = 34735,
    PB_TAG_KEY_DOUBLES = 34736,
    PB_TAG_KEY_TEXT = 34737,
    PB_TAG_METADATA = 42112,
    PB_TAG_NO_DATA = 42113,
};

/* Starts as all zero but for `path`, and `content` or `output`. It must not move while open. */
typedef struct pb_tiff_file {
    const char *path;
    pb_span content;
    pb_output *output;
    TIFF *tiff;
    uint64_t position, written;
    pb_error failure; /* the first */
} pb_tiff_file;

/* `mode` is libtiff's. Close the file also on failure. */
pb_status pb_tiff_open(pb_tiff_file *file, const char *mode, pb_error *error);
void pb_tiff_close(pb_tiff_file *file);

/* Reports why a call of libtiff's failed. */
pb_status pb_tiff_fail(const pb_tiff_file *file, pb_error *error);

/* The values of one of the tags above; NULL, with a count of 0, unless they are of this type. */
const void *pb_tiff_values(const pb_tiff_file *file, uint32_t tag, TIFFDataType type,
                           uint32_t *count);

#endif
