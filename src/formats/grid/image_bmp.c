/* Decodes BMP, through stb_image. That takes a short file for black pixels, and lacks the run
 * lengths in which ImageMagick's family saves greys, so both are dealt with here. */
#include <errno.h>

#include "base/bytes.h"
#include "formats/grid/image.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

/* Byte offsets in the file. */
enum { PIXELS_AT = 10, HEADER_SIZE = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, CODING = 30 };
enum { FRONT_BYTES = 54, RUNS_OF_BYTES = 1, LONGEST_RUN = 255 };
enum { END_OF_ROW, END_OF_PICTURE, SKIP }; /* what follows a count of 0; else a count of literals */

static size_t row_bytes(uint64_t width, unsigned bits) {
    return (size_t)((width * bits + 31) / 32 * 4);
}

/* `rows` starts as zeroes. False if the runs are cut short or leave the picture. */
static bool expand_runs(const uint8_t *at, const uint8_t *end, const pb_image *image,
                        uint8_t *rows) {
    size_t stride = row_bytes(image->width, 8), x = 0, y = 0;
    while (end - at >= 2 && y < image->height) {
        size_t run = *at++, code = *at++;
        size_t count = run ? run : code, extra = run ? 0 : (code + 1) / 2 * 2;
        if (!run && code == END_OF_PICTURE)
            return true;
        if (extra > (size_t)(end - at) || ((run || code > SKIP) && x + count > stride))
            return false;
        if (run || code > SKIP) {
            for (size_t i = 0; i < count; i++)
                rows[y * stride + x++] = run ? (uint8_t)code : at[i];
        } else {
            x = code == SKIP ? x + at[0] : 0;
            y += code == SKIP ? at[1] : 1;
        }
        at += extra;
    }
    return y >= image->height;
}

static pb_status decode_plain(const uint8_t *bytes, size_t size, pb_image *image, pb_error *error) {
    int width, height, channels;
    errno = 0;
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels && errno == ENOMEM)
        return pb_fail_memory(error);
    if (!pixels)
        return pb_fail(error, PB_ERR_FORMAT,
                       "this BMP is damaged, or of a kind that is not supported; save it as PNG");
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const uint8_t *pixel = pixels + 4 * i;
        image->greys[i] = pb_image_grey(pixel[0], pixel[1], pixel[2]);
        image->opacity[i] = pixel[3];
    }
    stbi_image_free(pixels);
    return PB_OK;
}

static pb_status decode_runs(const uint8_t *bytes, size_t size, size_t front, pb_image *image,
                             pb_error *error) {
    size_t plain_size = front + row_bytes(image->width, 8) * image->height;
    uint8_t *plain = plain_size <= INT_MAX ? calloc(plain_size, 1) : NULL;
    if (!plain)
        return pb_fail_memory(error);
    memcpy(plain, bytes, front);
    pb_put32(plain + CODING, 0);
    pb_status status = PB_OK;
    if (!expand_runs(bytes + front, bytes + size, image, plain + front))
        status = pb_fail(error, PB_ERR_FORMAT, "bad BMP: its runs do not fill the picture");
    if (status == PB_OK)
        status = decode_plain(plain, plain_size, image, error);
    free(plain);
    return status;
}

pb_status pb_decode_bmp(pb_span file, pb_image *image, pb_reading *reading, pb_error *error) {
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    size_t front = file.size < FRONT_BYTES ? 0 : pb_get32(bytes + PIXELS_AT);
    if (front < FRONT_BYTES || front > file.size ||
        pb_get32(bytes + HEADER_SIZE) < FRONT_BYTES - HEADER_SIZE)
        return pb_fail(error, PB_ERR_FORMAT, "bad BMP: its header is cut short");
    uint64_t width = pb_get32(bytes + WIDTH);
    uint64_t height = (uint64_t)llabs((int32_t)pb_get32(bytes + HEIGHT)); /* negative: top down */
    unsigned bits = pb_get32(bytes + BITS) & UINT16_MAX;
    bool runs = pb_get32(bytes + CODING) == RUNS_OF_BYTES && bits == 8;
    pb_note(reading, "pixels", "BMP, %u-bit", bits);
    uint64_t rest = file.size - front, stride = row_bytes(width, bits);
    uint64_t room = runs ? rest * LONGEST_RUN : stride ? rest / stride * width : 0;
    pb_status status = pb_image_reserve(image, width, height, room, true, error);
    if (status != PB_OK)
        return status;
    image->white = UINT8_MAX;
    return runs ? decode_runs(bytes, file.size, front, image, error)
                : decode_plain(bytes, file.size, image, error);
}
