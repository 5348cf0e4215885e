/* Reads one band of a GeoTIFF as a cost grid, with its no-data, its mask and its georeference. What
 * the standard leaves open is taken as GDAL takes it. */
#include <inttypes.h>
#include <math.h>

#include "formats/raster/crs.h"
#include "formats/raster/tiff_band.h"
#include "text/whole_file.h"

enum { FREE_CELLS = 1 << 22, MOST_CELLS_PER_BYTE = 1 << 14, MOST_IMAGES = 64 };

typedef struct geotiff {
    pb_tiff_file file;
    pb_tiff_image image;
    uint16_t band, alpha; /* from 0; `alpha` is 0 if there is none */
    double no_data, scale, offset;
    pb_map_source *source;
} geotiff;

static pb_span text_of(const geotiff *raster, uint32_t tag) {
    uint32_t count;
    const char *text = pb_tiff_values(&raster->file, tag, TIFF_ASCII, &count);
    return text ? (pb_span){text, strnlen(text, count)} : pb_span_of("");
}

static pb_status choose_band(geotiff *raster, const pb_read_options *options, pb_error *error) {
    const char *layer =
        options->layers && options->layer_count ? options->layers[0] : options->layer;
    uint16_t extras = 0, *kinds = NULL, bands = raster->image.bands;
    TIFFGetField(raster->file.tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    if (bands > 1 && extras && kinds && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED)
        raster->alpha = --bands;
    int64_t number = 1;
    if (bands > 1 && raster->source->heights && !options->elevation_path) /* not the map's file */
        return pb_fail_at(error, PB_ERR_FORMAT, raster->file.path, 0,
                          "the raster has %u bands, but an `elevation` must have one", bands);
    if (!layer && bands > 1)
        return pb_fail_at(error, PB_ERR_ARGUMENT, raster->file.path, 0,
                          "the raster has %u bands; choose one by its number, as `layer`", bands);
    if ((layer && !pb_parse_integer(pb_span_of(layer + (*layer == '#')), &number)) || number < 1 ||
        number > bands)
        return pb_fail_at(error, PB_ERR_ARGUMENT, raster->file.path, 0,
                          "`layer` must be a band's number, from 1 to %u", bands);
    raster->band = (uint16_t)(number - 1);
    if (bands > 1)
        pb_note(raster->source->reading, "band", "%u of %u", raster->band + 1, bands);
    return PB_OK;
}

/* GDAL's metadata has items such as <Item name="SCALE" sample="0" role="scale">0.1</Item>. */
static double band_item(const geotiff *raster, const char *role, double absent) {
    char wanted[48];
    snprintf(wanted, sizeof wanted, "sample=\"%u\" role=\"%s\">", raster->band, role);
    pb_span rest = text_of(raster, PB_TAG_METADATA);
    while (rest.size && !pb_span_starts(rest, wanted))
        rest = pb_span_after(rest, 1);
    const char *end = rest.size ? memchr(rest.bytes, '<', rest.size) : NULL;
    pb_number number;
    if (!end || !pb_parse_number(pb_span_after((pb_span){rest.bytes, (size_t)(end - rest.bytes)},
                                               strlen(wanted)),
                                 &number))
        return absent;
    if (number.value != absent)
        pb_note_number(raster->source->reading, role, number.value);
    return number.value;
}

static pb_status read_meanings(geotiff *raster, pb_error *error) {
    const pb_tiff_image *image = &raster->image;
    pb_note(raster->source->reading, "dtype", "%s%u",
            image->format == SAMPLEFORMAT_IEEEFP ? "float"
            : image->format == SAMPLEFORMAT_INT  ? "int"
                                                 : "uint",
            image->bits);
    raster->scale = band_item(raster, "scale", 1);
    raster->offset = band_item(raster, "offset", 0);
    pb_span word = pb_span_trim(text_of(raster, PB_TAG_NO_DATA));
    pb_number number = {.value = NAN};
    if (word.size && !pb_span_is(word, "-nan") && !pb_parse_number(word, &number))
        return pb_fail_at(error, PB_ERR_FORMAT, raster->file.path, 0,
                          "the no-data value is %s; expected a number", pb_quoted(word).text);
    raster->no_data = number.value;
    if (isfinite(number.value))
        pb_note_number(raster->source->reading, "no_data", number.value);
    return PB_OK;
}

static void read_transform(const geotiff *raster, double t[6]) {
    uint32_t scales, ties, cells;
    const double *scale = pb_tiff_values(&raster->file, PB_TAG_PIXEL_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = pb_tiff_values(&raster->file, PB_TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    const double *matrix =
        pb_tiff_values(&raster->file, PB_TAG_TRANSFORMATION, TIFF_DOUBLE, &cells);
    if (scales >= 2 && ties >= 6 && scale[0] != 0 && scale[1] != 0) {
        if (scale[1] < 0)
            pb_note_warning(raster->source->reading,
                            "the pixels' height is negative; as in GDAL, north is still up");
        t[0] = scale[0];
        t[4] = -fabs(scale[1]);
        t[2] = tie[3] - tie[0] * t[0];
        t[5] = tie[4] - tie[1] * t[4];
    } else if (cells == 16) {
        const double rows[] = {matrix[0], matrix[1], matrix[3], matrix[4], matrix[5], matrix[7]};
        memcpy(t, rows, sizeof rows);
    }
}

static pb_status read_georeference(const geotiff *raster, const pb_read_options *options,
                                   pb_error *error) {
    const pb_tiff_file *file = &raster->file;
    pb_span text = text_of(raster, PB_TAG_KEY_TEXT);
    pb_geokeys keys = {.text = text.bytes, .text_size = (uint32_t)text.size};
    keys.directory = pb_tiff_values(file, PB_TAG_KEY_DIRECTORY, TIFF_SHORT, &keys.directory_count);
    keys.doubles = pb_tiff_values(file, PB_TAG_KEY_DOUBLES, TIFF_DOUBLE, &keys.double_count);
    if (keys.directory && !(raster->source->crs = pb_pack_geokeys(&keys)))
        return pb_fail_memory(error);
    double t[6] = {0};
    read_transform(raster, t);
    if (pb_pixel_is_point(&keys)) {
        t[2] -= t[0] * 0.5 + t[1] * 0.5;
        t[5] -= t[3] * 0.5 + t[4] * 0.5;
    }
    return pb_locate_raster(file->path, t, options, raster->source, error);
}

/* A mask is a later image of the same size, among the overviews. */
static pb_status apply_mask(geotiff *raster, double *values, pb_error *error) {
    TIFF *tiff = raster->file.tiff;
    for (unsigned i = 0; i < MOST_IMAGES && !TIFFLastDirectory(tiff); i++) {
        uint32_t kind = 0;
        pb_tiff_image mask;
        if (!TIFFReadDirectory(tiff))
            return pb_tiff_fail(&raster->file, error);
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (kind == FILETYPE_MASK && pb_describe_tiff(&raster->file, &mask, NULL) == PB_OK &&
            mask.width == raster->image.width && mask.height == raster->image.height)
            return pb_read_tiff_band(&raster->file, &mask,
                                     (pb_band_request){.mask = true, .values = values}, error);
    }
    return PB_OK;
}

static pb_status settle_values(const geotiff *raster, double *values, pb_error *error) {
    const pb_layout *layout = &raster->source->layout;
    const bool real = raster->image.format == SAMPLEFORMAT_IEEEFP;
    const double no_data = raster->no_data, scale = raster->scale, offset = raster->offset;
    for (size_t i = 0, sites = layout->sites; i < sites; i++) {
        bool missing = real ? pb_is_no_data(values[i], no_data) : values[i] == no_data;
        values[i] = missing ? NAN : values[i] * scale + offset;
        if (values[i] < 0 && !raster->source->heights)
            return pb_fail_at(error, PB_ERR_FORMAT, raster->file.path, 0,
                              "cell %zu,%zu is %g, which is negative; if it stands for no data, "
                              "make it the raster's no-data value",
                              i % layout->width, i / layout->width, values[i]);
    }
    return PB_OK;
}

static pb_status read_cells(geotiff *raster, pb_error *error) {
    uint64_t bytes = raster->file.content.size, cells = raster->source->layout.sites;
    if (cells > FREE_CELLS + bytes * MOST_CELLS_PER_BYTE)
        return pb_fail_at(error, PB_ERR_LIMIT, raster->file.path, 0,
                          "%" PRIu64 " cells in %" PRIu64 " bytes are past the limit of %d a byte",
                          cells, bytes, MOST_CELLS_PER_BYTE);
    pb_band_request request = {.band = raster->band,
                               .absent = isnan(raster->no_data) ? 0 : raster->no_data,
                               .values = pb_make_cost_cells(raster->source)};
    if (!request.values)
        return pb_fail_memory(error);
    if (isnan(raster->no_data) && text_of(raster, PB_TAG_NO_DATA).size)
        request.absent = NAN;
    pb_status status = pb_read_tiff_band(&raster->file, &raster->image, request, error);
    if (status == PB_OK && raster->alpha)
        status =
            pb_read_tiff_band(&raster->file, &raster->image,
                              (pb_band_request){raster->alpha, true, 0, request.values}, error);
    if (status == PB_OK)
        status = apply_mask(raster, request.values, error);
    return status == PB_OK ? settle_values(raster, request.values, error) : status;
}

pb_status pb_read_geotiff(pb_text *text, const pb_read_options *options, pb_map_source *source,
                          pb_error *error) {
    pb_list bytes = {0};
    pb_status status = pb_read_bytes(text, UINT64_C(1) << 40, &bytes, error);
    geotiff raster = {.file = {.path = text->path, .content = {bytes.items, bytes.count}},
                      .source = source};
    if (status == PB_OK)
        status = pb_tiff_open(&raster.file, "r", error);
    if (status == PB_OK)
        status = pb_describe_tiff(&raster.file, &raster.image, error);
    if (status == PB_OK)
        status = pb_set_grid_size(text, raster.image.width, raster.image.height, source, error);
    if (status == PB_OK)
        status = choose_band(&raster, options, error);
    if (status == PB_OK)
        status = read_meanings(&raster, error);
    if (status == PB_OK)
        status = read_georeference(&raster, options, error);
    if (status == PB_OK)
        status = read_cells(&raster, error);
    pb_tiff_close(&raster.file);
    free(bytes.items);
    return status;
}
