/* Unpacks a TIFF's blocks, and converts their samples. */
#include "formats/raster/tiff_band.h"

#include <math.h>
#include <stdlib.h>

#include "formats/grid/half.h"
#include "text/text.h"

enum { SPARE_BLOCK_SAMPLES = 1 << 22 }; /* by which a tile may overhang the whole image */

pb_status pb_describe_tiff(const pb_tiff_file *file, pb_tiff_image *image, pb_error *error) {
    TIFF *tiff = file->tiff;
    uint16_t planar = 0, photometric = 0, compression = 0;
    *image = (pb_tiff_image){0};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &image->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &image->height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &image->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &image->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &image->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    image->planar = planar == PLANARCONFIG_SEPARATE;
    unsigned bits = image->bits;
    bool known = image->format == SAMPLEFORMAT_IEEEFP ? bits == 16 || bits == 32 || bits == 64
                                                      : (bits >= 1 && bits <= 32) || bits == 64;
    if (!known || image->format > SAMPLEFORMAT_VOID)
        return pb_fail_at(error, PB_ERR_FORMAT, file->path, 0,
                          "the samples are %s of %u bits; convert them to 32-bit floats",
                          image->format > SAMPLEFORMAT_VOID ? "complex numbers" : "numbers", bits);
    if (photometric == PHOTOMETRIC_YCBCR || compression == COMPRESSION_OJPEG)
        return pb_fail_at(error, PB_ERR_FORMAT, file->path, 0,
                          "this is a photograph, and a raster of values is needed");
    if (compression == COMPRESSION_JBIG || !TIFFIsCODECConfigured(compression))
        return pb_fail_at(error, PB_ERR_FORMAT, file->path, 0,
                          "compression %u can't be read here; write it with DEFLATE, LZW or ZSTD",
                          compression);
    return PB_OK;
}

/* Samples of other widths are packed from the highest bit. */
static double packed_sample(const pb_tiff_image *image, const uint8_t *row, size_t index) {
    uint64_t first = (uint64_t)index * image->bits, value = 0;
    for (uint64_t bit = first; bit < first + image->bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    bool negative = image->format == SAMPLEFORMAT_INT && value >> (image->bits - 1);
    return (double)value - (negative ? ldexp(1, image->bits) : 0);
}

#define CONVERT(type, to_double)                                                                   \
    for (size_t x = 0; x < count; x++)                                                             \
    out[x] = to_double(((const type *)row)[first + x * step])

static void convert_row(const pb_tiff_image *image, const void *row, size_t first, size_t step,
                        size_t count, double *out) {
    enum { SIGNED = 128, REAL = 256 };
    switch (image->bits + (image->format == SAMPLEFORMAT_INT      ? SIGNED
                           : image->format == SAMPLEFORMAT_IEEEFP ? REAL
                                                                  : 0)) {
    /* clang-format off */
    case 8: CONVERT(uint8_t, (double)); break;
    case 16: CONVERT(uint16_t, (double)); break;
    case 32: CONVERT(uint32_t, (double)); break;
    case 64: CONVERT(uint64_t, (double)); break;
    case SIGNED + 8: CONVERT(int8_t, (double)); break;
    case SIGNED + 16: CONVERT(int16_t, (double)); break;
    case SIGNED + 32: CONVERT(int32_t, (double)); break;
    case SIGNED + 64: CONVERT(int64_t, (double)); break;
    case REAL + 16: CONVERT(uint16_t, pb_from_half); break;
    case REAL + 32: CONVERT(float, (double)); break;
    case REAL + 64: CONVERT(double, (double)); break;
    /* clang-format on */
    default:
        for (size_t x = 0; x < count; x++)
            out[x] = packed_sample(image, row, first + x * step);
    }
}

/* A strip is a block as wide as the image. */
typedef struct band_reader {
    TIFF *tiff;
    const pb_tiff_image *image;
    pb_band_request request;
    uint32_t block_width, block_height;
    size_t step, row_bytes; /* samples in a pixel of a block, and bytes in a row of it */
    uint8_t *block;
    double *mask; /* for one such row */
} band_reader;

static bool read_block(const band_reader *reader, uint32_t left, uint32_t top) {
    const pb_tiff_image *image = reader->image;
    const pb_band_request *request = &reader->request;
    size_t columns = image->width - left, rows = image->height - top;
    columns = columns < reader->block_width ? columns : reader->block_width;
    rows = rows < reader->block_height ? rows : reader->block_height;
    bool tiled = TIFFIsTiled(reader->tiff);
    uint16_t plane = image->planar ? request->band : 0;
    uint32_t index = tiled ? TIFFComputeTile(reader->tiff, left, top, 0, plane)
                           : TIFFComputeStrip(reader->tiff, top, plane);
    int broken = 0;
    bool present = TIFFGetStrileByteCountWithErr(reader->tiff, index, &broken) > 0;
    tmsize_t size = (tmsize_t)((tiled ? reader->block_height : rows) * reader->row_bytes);
    if (broken || (present && (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                                  reader->tiff, index, reader->block, size) != size))
        return false;
    for (size_t y = 0; y < rows; y++) {
        double *values = request->values + (top + y) * image->width + left;
        double *out = request->mask ? reader->mask : values;
        if (present)
            convert_row(image, reader->block + y * reader->row_bytes, request->band - plane,
                        reader->step, columns, out);
        for (size_t x = 0; !present && x < columns; x++)
            out[x] = request->absent;
        for (size_t x = 0; request->mask && x < columns; x++)
            values[x] = out[x] == 0 ? NAN : values[x];
    }
    return true;
}

pb_status pb_read_tiff_band(const pb_tiff_file *file, const pb_tiff_image *image,
                            pb_band_request request, pb_error *error) {
    band_reader reader = {.tiff = file->tiff,
                          .image = image,
                          .request = request,
                          .block_width = image->width,
                          .step = image->planar ? 1 : image->bands};
    if (TIFFIsTiled(file->tiff)) {
        TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &reader.block_width);
        TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &reader.block_height);
    } else {
        TIFFGetFieldDefaulted(file->tiff, TIFFTAG_ROWSPERSTRIP, &reader.block_height);
        reader.block_height =
            reader.block_height < image->height ? reader.block_height : image->height;
    }
    uint64_t pixels = (uint64_t)reader.block_width * reader.block_height;
    if (!pixels || pixels > 2 * (uint64_t)image->width * image->height + SPARE_BLOCK_SAMPLES)
        return pb_fail_at(error, PB_ERR_FORMAT, file->path, 0,
                          "bad TIFF: its tiles or strips are empty, or far larger than the image");
    reader.row_bytes = (size_t)(((uint64_t)reader.block_width * reader.step * image->bits + 7) / 8);
    reader.block = calloc(reader.block_height, reader.row_bytes);
    reader.mask = calloc(request.mask ? reader.block_width : 1, sizeof *reader.mask);
    pb_status status = PB_OK;
    if (!reader.block || !reader.mask)
        status = pb_fail_memory(error);
    for (uint64_t top = 0; status == PB_OK && top < image->height; top += reader.block_height)
        for (uint64_t left = 0; status == PB_OK && left < image->width; left += reader.block_width)
            if (!read_block(&reader, (uint32_t)left, (uint32_t)top))
                status = pb_tiff_fail(file, error);
    free(reader.block);
    free(reader.mask);
    return status;
}
