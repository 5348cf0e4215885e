/* Picks a picture's decoder, and reads a picture as a grid: light is open, and dark is blocked. */
#include "formats/grid/image.h"

#include <inttypes.h>
#include <math.h>

#include "formats/map_source.h"
#include "text/whole_file.h"

#define IMAGE_BYTES ((size_t)1 << 30)

pb_status pb_image_reserve(pb_image *image, uint64_t width, uint64_t height, uint64_t room,
                           bool transparent, pb_error *error) {
    if (!width || !height)
        return pb_fail(error, PB_ERR_FORMAT, "the picture has no pixels");
    if (width > PB_MAX_PIXELS / height)
        return pb_fail(error, PB_ERR_LIMIT,
                       "a picture of %" PRIu64 " x %" PRIu64 " is past the limit of %" PRIu64
                       " pixels",
                       width, height, PB_MAX_PIXELS);
    if (width * height > room)
        return pb_fail(error, PB_ERR_FORMAT,
                       "the file is too short for a picture of %" PRIu64 " x %" PRIu64, width,
                       height);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    image->greys = calloc((size_t)(width * height), sizeof *image->greys);
    image->opacity = transparent ? calloc((size_t)(width * height), 1) : NULL;
    return image->greys && (image->opacity || !transparent) ? PB_OK : pb_fail_memory(error);
}

void pb_image_free(pb_image *image) {
    free(image->greys);
    free(image->opacity);
}

pb_status pb_read_image(pb_text *file, pb_image *image, pb_reading *reading, pb_error *error) {
    pb_list content = {0};
    pb_status status = pb_read_all_bytes(file, IMAGE_BYTES, &content, error);
    if (status == PB_OK) {
        pb_span bytes = {content.items, content.count};
        pb_image_decoder *decode = pb_span_starts(bytes, "\x89PNG") ? pb_decode_png
                                   : pb_span_starts(bytes, "BM")    ? pb_decode_bmp
                                                                    : pb_decode_netpbm;
        status = decode(bytes, image, reading, error);
        if (status != PB_OK)
            pb_locate_error(error, file->path, 0);
    }
    free(content.items);
    return status;
}

/* What is transparent is seen against white, as on a page. */
static pb_status mark_light(const char *path, const pb_image *image, const pb_read_options *options,
                            pb_map_source *source, pb_error *error) {
    uint8_t *open = pb_make_coded_cells(source);
    if (!open)
        return pb_fail_memory(error);
    source->legend[1] = 1;
    size_t transparent = 0;
    for (size_t i = 0; i < source->layout.sites; i++) {
        uint32_t opacity = image->opacity ? image->opacity[i] : UINT8_MAX;
        uint32_t darkness = (uint32_t)(image->white - image->greys[i]) * opacity;
        open[i] = 2 * darkness <= (uint32_t)image->white * UINT8_MAX;
        transparent += opacity < UINT8_MAX;
    }
    if (transparent)
        pb_note_number(source->reading, "transparent", (double)transparent);
    if (transparent && !memchr(open, 0, source->layout.sites) && !options->as_picture)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "no pixel is dark, and transparency may be what marks the walls; paint "
                          "them black, or set `as_picture` to leave every cell open");
    return PB_OK;
}

/* What is wholly transparent has no height. */
static pb_status take_heights(const pb_image *image, pb_map_source *source, pb_error *error) {
    double *heights = pb_make_cost_cells(source);
    for (size_t i = 0; heights && i < source->layout.sites; i++)
        heights[i] = image->opacity && !image->opacity[i] ? NAN : (double)image->greys[i];
    return heights ? PB_OK : pb_fail_memory(error);
}

pb_status pb_read_picture(pb_text *text, const pb_read_options *options, pb_map_source *source,
                          pb_error *error) {
    pb_image image = {0};
    pb_status status = pb_read_image(text, &image, source->reading, error);
    if (status == PB_OK)
        status = pb_set_grid_size(text, image.width, image.height, source, error);
    if (status == PB_OK)
        status = source->heights ? take_heights(&image, source, error)
                                 : mark_light(text->path, &image, options, source, error);
    if (status == PB_OK && !options->as_picture && !source->heights)
        status = pb_check_robot_picture(text->path, &image, source, error);
    pb_image_free(&image);
    return status;
}
