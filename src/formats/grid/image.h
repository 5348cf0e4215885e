/* Pictures in shades of grey, from PNG, BMP and Netpbm files. */
#ifndef PB_FORMATS_GRID_IMAGE_H
#define PB_FORMATS_GRID_IMAGE_H

#include "formats/map_source.h"

#define PB_MAX_PIXELS (UINT64_C(1) << 28)

typedef struct pb_image {
    uint32_t width, height;
    uint16_t white;
    uint16_t *greys;  /* row by row from the top; from 0 to `white` */
    uint8_t *opacity; /* NULL if the file has no transparency */
} pb_image;

/* Tells the format by the content, and notes it. Free the image also on failure. */
pb_status pb_read_image(pb_text *file, pb_image *image, pb_reading *reading, pb_error *error);
void pb_image_free(pb_image *image);

/* Writes a PNG of 8-bit greys to memory, which the caller frees. */
pb_status pb_encode_grey_png(const uint8_t *greys, uint32_t width, uint32_t height, void **bytes,
                             size_t *size, pb_error *error);

/* For the decoders, whose messages have only the cause. */

typedef pb_status pb_image_decoder(pb_span bytes, pb_image *image, pb_reading *reading,
                                   pb_error *error);
pb_image_decoder pb_decode_png, pb_decode_bmp, pb_decode_netpbm;

/* Allocates the pixels, unless they are too many, or more than `room`: the most that a file of this
 * size could hold. */
pb_status pb_image_reserve(pb_image *image, uint64_t width, uint64_t height, uint64_t room,
                           bool transparent, pb_error *error);

/* A colour's brightness to the eye (Rec. 601), as Nav2 has it too. */
static inline uint16_t pb_image_grey(uint32_t red, uint32_t green, uint32_t blue) {
    return (uint16_t)((299 * red + 587 * green + 114 * blue + 500) / 1000);
}

/* Fails if a ROS map beside the picture names it, and has other cells than `picture`. */
pb_status pb_check_robot_picture(const char *path, const pb_image *image,
                                 const pb_map_source *picture, pb_error *error);

#endif
