/* Gathers a raster's rows into strips, and writes them through libtiff or as text. */
#include "formats/raster/raster_writer.h"

#include <inttypes.h>
#include <math.h>
#include <pathbake/raster.h>

#include "formats/raster/crs.h"
#include "formats/raster/tiff_file.h"
#include "map/georeference.h"
#include "map/map.h"
#include "text/printer.h"

enum { STRIP_CELLS = 1 << 15, TEXT_NO_DATA = -9999 };

struct pb_raster_writer {
    pb_output *output;
    pb_tiff_file file; /* not open for text */
    pb_dtype type;
    uint32_t width, height, strip_rows;
    uint32_t row, strip; /* the next to be written: in its band, and in the file */
    size_t held;
    void *cells; /* a strip of doubles, or of int32_t */
    char path[];
};

static bool is_north_up(const double t[6]) {
    return t[1] == 0 && t[3] == 0 && t[0] > 0 && t[4] < 0;
}

static void print_exact(pb_printer *printer, const char *before, double value) {
    char text[PB_EXACT_TEXT_SIZE];
    pb_print(printer, before);
    pb_print_bytes(printer, text, (size_t)(pb_put_exact(text, value) - text));
}

static pb_status start_text(pb_raster_writer *writer, const double t[6], pb_error *error) {
    pb_printer printer = {.output = writer->output, .error = error};
    pb_printf(&printer, "ncols %" PRIu32 "\nnrows %" PRIu32, writer->width, writer->height);
    print_exact(&printer, "\nxllcorner ", t[2]);
    print_exact(&printer, "\nyllcorner ", t[5] + writer->height * t[4]);
    bool square = fabs(t[0] + t[4]) <= 1e-12 * t[0];
    print_exact(&printer, square ? "\ncellsize " : "\ndx ", t[0]);
    if (!square)
        print_exact(&printer, "\ndy ", -t[4]);
    pb_printf(&printer, "\nNODATA_value %d\n", writer->type == PB_DTYPE_F64 ? TEXT_NO_DATA : -1);
    return printer.status;
}

static pb_status write_text(pb_raster_writer *writer, pb_error *error) {
    pb_printer printer = {.output = writer->output, .error = error};
    char text[4096], *out = text;
    for (size_t i = 0, column = 0; i < writer->held; i++) {
        double value = writer->type == PB_DTYPE_F64 ? ((const double *)writer->cells)[i]
                                                    : ((const int32_t *)writer->cells)[i];
        out += pb_format_cost(isnan(value) ? TEXT_NO_DATA : value, out);
        column = column + 1 == writer->width ? 0 : column + 1;
        *out++ = column ? ' ' : '\n';
        if (out > text + sizeof text - PB_COST_TEXT_SIZE - 1 || i + 1 == writer->held) {
            pb_print_bytes(&printer, text, (size_t)(out - text));
            out = text;
        }
    }
    return printer.status;
}

static bool set_georeference(TIFF *tiff, const pb_georeference *at, const pb_shared_bytes *crs) {
    const double *t = at->transform;
    const double scale[] = {t[0], -t[4], 0}, tie[] = {0, 0, 0, t[2], t[5], 0};
    const double matrix[16] = {t[0], t[1], 0, t[2], t[3], t[4], 0, t[5], [15] = 1};
    uint16_t room[PB_GEOKEY_ROOM];
    pb_geokeys keys = crs ? pb_unpack_geokeys(crs) : pb_geokeys_of(at, room);
    return (is_north_up(t) ? TIFFSetField(tiff, PB_TAG_PIXEL_SCALE, 3, scale) &&
                                 TIFFSetField(tiff, PB_TAG_TIE_POINTS, 6, tie)
                           : TIFFSetField(tiff, PB_TAG_TRANSFORMATION, 16, matrix)) &&
           (!keys.directory_count ||
            TIFFSetField(tiff, PB_TAG_KEY_DIRECTORY, keys.directory_count, keys.directory)) &&
           (!keys.double_count ||
            TIFFSetField(tiff, PB_TAG_KEY_DOUBLES, keys.double_count, keys.doubles)) &&
           (!keys.text_size || TIFFSetField(tiff, PB_TAG_KEY_TEXT, keys.text));
}

/* Without compression, whose bytes would depend on the library's release. */
static pb_status start_tiff(pb_raster_writer *writer, const pb_map *map, uint16_t bands,
                            pb_error *error) {
    const bool real = writer->type == PB_DTYPE_F64;
    const double bytes = (real ? 8.0 : 4.0) * writer->width * writer->height * bands;
    writer->file = (pb_tiff_file){.path = writer->path, .output = writer->output};
    pb_status status = pb_tiff_open(&writer->file, bytes > 4e9 ? "wl8" : "wl", error);
    if (status != PB_OK)
        return status;
    uint16_t *extras = calloc(bands, sizeof *extras);
    if (!extras)
        return pb_fail_memory(error);
    TIFF *tiff = writer->file.tiff;
    const pb_georeference at = pb_georeference_of(&map->layout);
    bool set =
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, writer->width) &&
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, writer->height) &&
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, writer->strip_rows) &&
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, bands) &&
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, real ? 64 : 32) &&
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, real ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT) &&
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) &&
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                     bands > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG) &&
        (bands == 1 || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, bands - 1, extras)) &&
        TIFFSetField(tiff, PB_TAG_NO_DATA, real ? "nan" : "-1") &&
        (!pb_is_transform(at.transform) || set_georeference(tiff, &at, map->crs));
    free(extras);
    return set ? PB_OK : pb_tiff_fail(&writer->file, error);
}

static const char *why_unfit(const char *path, const pb_layout *layout, size_t bands,
                             const double t[6]) {
    if (layout->kind != PB_MAP_GRID)
        return "a raster holds a grid, and this map is a graph";
    if (pb_is_geotiff_path(path))
        return bands > UINT16_MAX ? "a TIFF holds at most 65,535 bands" : NULL;
    if (bands > 1)
        return "an .asc holds one grid; a .tif has a band for each";
    return is_north_up(t) ? NULL
                          : "an .asc must have north up, and this map does not; write a .tif";
}

pb_status pb_raster_writer_open(const char *path, pb_dtype type, const pb_map *map, size_t bands,
                                pb_raster_writer **writer, pb_error *error) {
    const pb_layout *layout = &map->layout;
    pb_georeference at = pb_georeference_of(layout);
    if (!pb_is_transform(at.transform)) {
        double aspect = pb_cells_are_square(&map->rules) ? 1 : map->rules.aspect;
        at =
            (pb_georeference){.transform = {1, 0, 0, 0, -aspect, pb_layer_height(layout) * aspect}};
    }
    const char *cause = why_unfit(path, layout, bands, at.transform);
    pb_raster_writer *made = *writer = cause ? NULL : calloc(1, sizeof *made + strlen(path) + 1);
    if (!made)
        return cause ? pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "%s", cause)
                     : pb_fail_memory(error);
    memcpy(made->path, path, strlen(path) + 1);
    made->type = type;
    made->width = layout->width;
    made->height = pb_layer_height(layout);
    made->strip_rows = STRIP_CELLS / made->width + 1;
    made->cells = malloc((size_t)made->strip_rows * made->width * sizeof(double));
    if (!made->cells)
        return pb_fail_memory(error);
    pb_status status = pb_output_open(path, &made->output, error);
    if (status != PB_OK)
        return status;
    return pb_is_geotiff_path(path) ? start_tiff(made, map, (uint16_t)bands, error)
                                    : start_text(made, at.transform, error);
}

static void hold(pb_raster_writer *writer, const void *values, size_t first, size_t count) {
    double *reals = (double *)writer->cells + writer->held;
    int32_t *integers = (int32_t *)writer->cells + writer->held;
    for (size_t i = 0; writer->type == PB_DTYPE_F64 && i < count; i++) {
        double value = ((const double *)values)[first + i];
        reals[i] = isfinite(value) ? value : NAN;
    }
    for (size_t i = 0; writer->type != PB_DTYPE_F64 && i < count; i++)
        integers[i] = writer->type == PB_DTYPE_I8 ? (int32_t)((const int8_t *)values)[first + i]
                      : writer->type == PB_DTYPE_I32
                          ? ((const int32_t *)values)[first + i]
                          : (int32_t)((const int64_t *)values)[first + i];
    writer->held += count;
}

static pb_status write_strip(pb_raster_writer *writer, pb_error *error) {
    if (!writer->file.tiff)
        return write_text(writer, error);
    size_t size = writer->held * (writer->type == PB_DTYPE_F64 ? sizeof(double) : sizeof(int32_t));
    return TIFFWriteRawStrip(writer->file.tiff, writer->strip++, writer->cells, (tmsize_t)size) < 0
               ? pb_tiff_fail(&writer->file, error)
               : PB_OK;
}

pb_status pb_raster_writer_append(pb_raster_writer *writer, const void *values, size_t count,
                                  pb_error *error) {
    pb_status status = PB_OK;
    for (size_t done = 0; status == PB_OK && done < count;) {
        uint32_t rows = writer->height - writer->row;
        rows = rows < writer->strip_rows ? rows : writer->strip_rows;
        size_t room = (size_t)rows * writer->width - writer->held;
        size_t taken = count - done < room ? count - done : room;
        hold(writer, values, done, taken);
        done += taken;
        if (taken < room)
            break;
        status = write_strip(writer, error);
        writer->row = (writer->row + rows) % writer->height;
        writer->held = 0;
    }
    return status;
}

pb_status pb_raster_writer_commit(pb_raster_writer *writer, pb_error *error) {
    pb_status status = PB_OK;
    if (writer->file.tiff && !TIFFFlush(writer->file.tiff))
        status = pb_tiff_fail(&writer->file, error);
    pb_tiff_close(&writer->file);
    if (status == PB_OK) {
        status = pb_output_commit(writer->output, error);
        writer->output = NULL;
    }
    pb_raster_writer_discard(writer);
    return status;
}

void pb_raster_writer_discard(pb_raster_writer *writer) {
    if (!writer)
        return;
    pb_tiff_close(&writer->file);
    pb_output_discard(writer->output);
    free(writer->cells);
    free(writer);
}

pb_status pb_raster_write(const pb_map *map, const char *path, const double *values, size_t bands,
                          pb_error *error) {
    if (!map || !path || !values || !bands)
        return pb_fail(error, PB_ERR_ARGUMENT, "a raster needs a map, a path and a band of values");
    if (!pb_is_raster_path(path))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "a raster is written as .tif or .asc");
    pb_raster_writer *writer;
    pb_status status = pb_raster_writer_open(path, PB_DTYPE_F64, map, bands, &writer, error);
    if (status == PB_OK)
        status =
            pb_raster_writer_append(writer, values, bands * writer->width * writer->height, error);
    if (status == PB_OK)
        return pb_raster_writer_commit(writer, error);
    pb_raster_writer_discard(writer);
    return status;
}
