/* Decodes and encodes PNG, through libpng. Samples are taken as stored, without gamma. */
#include <png.h>

#include "formats/grid/image.h"
#include "text/unpack.h"

typedef struct png_reader {
    png_structp png;
    png_infop info;
    pb_span rest;
    uint8_t *row;
    size_t allowance; /* the bytes that libpng may yet take for this row */
    bool out_of_memory;
    pb_image *image;
    pb_reading *reading;
    pb_error *error;
} png_reader;

static void on_error(png_structp png, png_const_charp message) {
    png_reader *reader = png_get_error_ptr(png);
    pb_set_error(reader->error, PB_ERR_FORMAT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    void *bytes = malloc(size);
    ((png_reader *)png_get_mem_ptr(png))->out_of_memory |= !bytes;
    return bytes;
}

static void release(png_structp png, png_voidp bytes) {
    (void)png;
    free(bytes);
}

static void take_bytes(png_structp png, png_bytep bytes, size_t size) {
    png_reader *reader = png_get_io_ptr(png);
    if (size > reader->rest.size)
        png_error(png, "the file is cut short");
    if (size > reader->allowance)
        png_error(png, "the data unpacks to more than the picture's size calls for");
    reader->allowance -= size;
    memcpy(bytes, reader->rest.bytes, size);
    reader->rest = pb_span_after(reader->rest, size);
}

static uint32_t sample_at(const uint8_t *pixel, unsigned channel) {
    return (uint32_t)pixel[2 * channel] << 8 | pixel[2 * channel + 1];
}

/* With the last row, libpng would unpack all the data that is left, however much that gives. So a
 * row may take only what it would need in the smallest chunks, and one buffer of libpng's more. */
static void read_row(png_reader *reader) {
    enum { SMALLEST_CHUNK = 13, SLACK = 1 << 17 };
    size_t bytes = png_get_rowbytes(reader->png, reader->info);
    reader->allowance = bytes < SIZE_MAX / 16 ? SMALLEST_CHUNK * bytes + SLACK : SIZE_MAX;
    png_read_row(reader->png, reader->row, NULL);
    reader->allowance = SIZE_MAX;
}

/* Reads every pixel, or those of one pass of an interlaced picture. */
static void read_pass(png_reader *reader, bool interlaced, int pass) {
    pb_image *image = reader->image;
    unsigned channels = png_get_channels(reader->png, reader->info);
    uint32_t left = interlaced ? (uint32_t)PNG_PASS_START_COL(pass) : 0;
    uint32_t top = interlaced ? (uint32_t)PNG_PASS_START_ROW(pass) : 0;
    uint32_t across = interlaced ? (uint32_t)PNG_PASS_COL_OFFSET(pass) : 1;
    uint32_t down = interlaced ? (uint32_t)PNG_PASS_ROW_OFFSET(pass) : 1;
    for (size_t y = top; y < image->height && left < image->width; y += down) {
        read_row(reader);
        const uint8_t *pixel = reader->row;
        for (size_t x = left; x < image->width; x += across, pixel += 2 * channels) {
            size_t at = y * image->width + x;
            image->greys[at] =
                channels < 3
                    ? (uint16_t)sample_at(pixel, 0)
                    : pb_image_grey(sample_at(pixel, 0), sample_at(pixel, 1), sample_at(pixel, 2));
            if (image->opacity)
                image->opacity[at] = pixel[2 * (channels - 1)];
        }
    }
}

static pb_status read_pixels(png_reader *reader) {
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_read_fn(png, reader, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours have a better message */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* texts can be huge */
    png_read_info(png, info);
    unsigned type = png_get_color_type(png, info), depth = png_get_bit_depth(png, info);
    bool transparent = (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    const char *colours = type & PNG_COLOR_MASK_COLOR ? "colour" : "grey";
    pb_note(reader->reading, "pixels", "PNG, %u-bit %s%s", depth,
            type == PNG_COLOR_TYPE_PALETTE ? "palette" : colours,
            transparent ? " with transparency" : "");
    uint64_t room = (uint64_t)reader->rest.size * 8 * PB_DEFLATE_BEST_RATIO /
                    (depth * png_get_channels(png, info));
    pb_status status =
        pb_image_reserve(reader->image, png_get_image_width(png, info),
                         png_get_image_height(png, info), room, transparent, reader->error);
    if (status != PB_OK)
        return status;
    reader->image->white = UINT16_MAX;
    png_set_expand_16(png);
    png_read_update_info(png, info);
    reader->row = malloc(png_get_rowbytes(png, info));
    if (!reader->row)
        return pb_fail_memory(reader->error);
    bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        read_pass(reader, interlaced, pass);
    png_read_end(png, NULL);
    return PB_OK;
}

/* libpng jumps back here on an error, so this function has no variables to lose. */
static pb_status read_or_jump(png_reader *reader) {
    if (setjmp(png_jmpbuf(reader->png)))
        return reader->out_of_memory ? pb_fail_memory(reader->error) : PB_ERR_FORMAT;
    return read_pixels(reader);
}

pb_status pb_decode_png(pb_span bytes, pb_image *image, pb_reading *reading, pb_error *error) {
    png_reader reader = {
        .rest = bytes, .allowance = SIZE_MAX, .image = image, .reading = reading, .error = error};
    reader.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning,
                                          &reader, allocate, release);
    reader.info = png_create_info_struct(reader.png);
    if (!reader.info) {
        png_destroy_read_struct(&reader.png, NULL, NULL);
        return pb_fail_memory(error);
    }
    pb_status status = read_or_jump(&reader);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    free(reader.row);
    return status;
}

pb_status pb_encode_grey_png(const uint8_t *greys, uint32_t width, uint32_t height, void **bytes,
                             size_t *size, pb_error *error) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_GRAY};
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    *bytes = malloc(room);
    if (!*bytes)
        return pb_fail_memory(error);
    if (!png_image_write_to_memory(&image, *bytes, &room, 0, greys, 0, NULL))
        return pb_fail(error, PB_ERR_LIMIT, "cannot encode the grid as a PNG: %s", image.message);
    *size = room;
    return PB_OK;
}
