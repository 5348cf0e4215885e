/* Connects libtiff to bytes in memory, or to one of our outputs. */
#include "formats/raster/tiff_file.h"

#include "text/text.h"

enum { LARGEST_ALLOCATION = 1 << 30 };

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size) {
    pb_tiff_file *file = handle;
    uint64_t left = file->position < file->content.size ? file->content.size - file->position : 0;
    size_t count = (size_t)((uint64_t)size < left ? (uint64_t)size : left);
    if (count)
        memcpy(bytes, file->content.bytes + file->position, count);
    file->position += count;
    return (tmsize_t)count;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size) {
    pb_tiff_file *file = handle;
    if (!file->output || file->failure.status != PB_OK ||
        pb_output_write_at(file->output, file->position, bytes, (size_t)size, &file->failure) !=
            PB_OK)
        return -1;
    file->position += (uint64_t)size;
    file->written = file->position > file->written ? file->position : file->written;
    return size;
}

static toff_t size_of(thandle_t handle) {
    const pb_tiff_file *file = handle;
    return file->content.size + file->written;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    pb_tiff_file *file = handle;
    file->position = offset + (whence == SEEK_CUR   ? file->position
                               : whence == SEEK_END ? size_of(file)
                                                    : 0);
    return file->position;
}

static int leave_open(thandle_t handle) {
    (void)handle;
    return 0;
}

static int map_content(thandle_t handle, void **bytes, toff_t *size) {
    const pb_tiff_file *file = handle;
    *bytes = (void *)file->content.bytes;
    *size = file->content.size;
    return !file->output;
}

static void unmap_content(thandle_t handle, void *bytes, toff_t size) {
    (void)handle, (void)bytes, (void)size;
}

/* A warning comes without a file. */
static int on_message(TIFF *tiff, void *context, const char *module, const char *format,
                      va_list arguments) {
    (void)tiff, (void)module;
    pb_tiff_file *file = context;
    if (!file || file->failure.status != PB_OK)
        return 1;
    char text[200];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *at = text; *at; at++)
        *at = (char)(*at >= ' ' && *at <= '~' ? *at : ' ');
    (void)pb_fail_at(&file->failure, file->output ? PB_ERR_SYSTEM : PB_ERR_FORMAT, file->path, 0,
                     "%s TIFF: %s", file->output ? "can't write the" : "bad", text);
    return 1;
}

/* As GDAL defines them, since in a program that has loaded it, its definitions come first. */
static bool define_tags(TIFF *tiff) {
    static const TIFFFieldInfo tags[] = {
        {PB_TAG_PIXEL_SCALE, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoPixelScale"},
        {PB_TAG_TIE_POINTS, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoTiePoints"},
        {PB_TAG_TRANSFORMATION, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoTransformationMatrix"},
        {PB_TAG_KEY_DIRECTORY, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "GeoKeyDirectory"},
        {PB_TAG_KEY_DOUBLES, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoDoubleParams"},
        {PB_TAG_KEY_TEXT, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GeoASCIIParams"},
        {PB_TAG_NO_DATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALNoDataValue"}};
    return TIFFMergeFieldInfo(tiff, tags, sizeof tags / sizeof *tags) == 0;
}

pb_status pb_tiff_open(pb_tiff_file *file, const char *mode, pb_error *error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return pb_fail_memory(error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_ALLOCATION);
    file->tiff = TIFFClientOpenExt("the file", mode, file, read_bytes, write_bytes, seek,
                                   leave_open, size_of, map_content, unmap_content, options);
    TIFFOpenOptionsFree(options);
    if (!file->tiff || (file->output && !define_tags(file->tiff)))
        return pb_tiff_fail(file, error);
    file->failure = (pb_error){0}; /* one that libtiff got over */
    return PB_OK;
}

void pb_tiff_close(pb_tiff_file *file) {
    file->output = NULL; /* so that a file that is given up is not finished */
    if (file->tiff)
        TIFFClose(file->tiff);
    file->tiff = NULL;
}

pb_status pb_tiff_fail(const pb_tiff_file *file, pb_error *error) {
    if (file->failure.status != PB_OK)
        return pb_fail(error, file->failure.status, "%s", file->failure.message);
    return pb_fail_at(error, PB_ERR_FORMAT, file->path, 0, "bad TIFF: its data is cut short");
}

/* A tag's definition, which libtiff makes up unless it has one, says how its count comes. */
const void *pb_tiff_values(const pb_tiff_file *file, uint32_t tag, TIFFDataType type,
                           uint32_t *count) {
    const TIFFField *field = TIFFFindField(file->tiff, tag, type);
    void *values = NULL;
    uint16_t short_count = 0;
    *count = 0;
    if (!field)
        return NULL;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(file->tiff, tag, &values) && values)
            *count = (uint32_t)strlen(values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(file->tiff, tag, count, &values);
    } else if (TIFFGetField(file->tiff, tag, &short_count, &values)) {
        *count = short_count;
    }
    *count = values ? *count : 0;
    return *count ? values : NULL;
}
