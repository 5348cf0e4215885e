/* Writes dense arrays as .npy or as bare CSV. */
#include <pathbake/array_file.h>

#include <inttypes.h>
#include <pathbake/query_file.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/number.h"
#include "base/output_file.h"
#include "formats/array_writer.h"
#include "formats/query/places.h"
#include "formats/raster/raster_writer.h"
#include "matrix/names.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "arrays are written as they lie in memory, which must be little-endian"
#endif

/* Room for any shape, and a multiple of 64, so that a mapped array is aligned. */
enum { HEADER_BYTES = 128, PREAMBLE_BYTES = 10, TEXT_BYTES = 1 << 13 };

static const struct {
    char name[4]; /* starts with NumPy's letter for the kind */
    uint8_t size;
} dtypes[] = {
    [PB_DTYPE_F64] = {"f64", 8}, [PB_DTYPE_F32] = {"f32", 4}, [PB_DTYPE_U32] = {"u32", 4},
    [PB_DTYPE_U16] = {"u16", 2}, [PB_DTYPE_U8] = {"u8", 1},   [PB_DTYPE_U64] = {"u64", 8},
    [PB_DTYPE_I32] = {"i32", 4}, [PB_DTYPE_I16] = {"i16", 2}, [PB_DTYPE_I8] = {"i8", 1},
    [PB_DTYPE_I64] = {"i64", 8},
};

struct pb_array_writer {
    pb_output *output;
    pb_raster_writer *raster; /* in the output's place, for a .tif or an .asc */
    pb_dtype type;
    bool csv;
    uint64_t total;   /* values in the array */
    uint64_t columns; /* values in a line of CSV */
    uint64_t appended;
    atomic_uint_least64_t placed; /* values written at an offset */
    char header[HEADER_BYTES];
    pb_array_nodes nodes; /* without a layout unless the CSV is labelled */
};

const char *pb_dtype_name(pb_dtype type) {
    return (size_t)type < sizeof dtypes / sizeof *dtypes ? dtypes[type].name : NULL;
}

size_t pb_dtype_size(pb_dtype type) {
    return pb_dtype_name(type) ? dtypes[type].size : 0;
}

static char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

static void make_header(pb_array_writer *writer, const uint64_t *shape, size_t dimensions) {
    static const char preamble[PREAMBLE_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREAMBLE_BYTES, 0};
    memset(writer->header, ' ', HEADER_BYTES);
    memcpy(writer->header, preamble, PREAMBLE_BYTES);
    size_t size = pb_dtype_size(writer->type);
    char *out = put_text(writer->header + PREAMBLE_BYTES, "{'descr': '");
    *out++ = size == 1 ? '|' : '<';
    *out++ = dtypes[writer->type].name[0];
    out = pb_put_unsigned(out, size);
    out = put_text(out, "', 'fortran_order': False, 'shape': (");
    for (size_t i = 0; i < dimensions; i++)
        out = pb_put_unsigned(put_text(out, i ? ", " : ""), shape[i]);
    put_text(out, dimensions == 1 ? ",), }" : "), }");
    writer->header[HEADER_BYTES - 1] = '\n';
}

/* False if the array is too large, or would be without its empty dimensions. */
static bool count_values(const uint64_t *shape, size_t dimensions, size_t size, uint64_t *total) {
    uint64_t room = ((UINT64_C(1) << 62) - 1) / size;
    *total = 1;
    for (size_t i = 0; i < dimensions; i++) {
        if (shape[i] > room)
            return false;
        room /= shape[i] ? shape[i] : 1;
        *total *= shape[i];
    }
    return true;
}

pb_status pb_array_writer_open(const char *path, pb_dtype type, const uint64_t *shape,
                               size_t dimensions, pb_array_writer **writer, pb_error *error) {
    *writer = NULL;
    if (!path || !shape || !pb_dtype_name(type))
        return pb_fail(error, PB_ERR_ARGUMENT, "an array needs a path, a shape and a known type");
    bool csv = pb_has_extension(path, ".csv");
    if (!csv && !pb_has_extension(path, ".npy"))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: an array's name must end in .npy or .csv",
                       path);
    size_t most = csv ? 2 : PB_MAX_DIMENSIONS;
    if (dimensions < 1 || dimensions > most)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s: the array has %zu dimensions, and a %s holds from 1 to %zu", path,
                       dimensions, csv ? ".csv" : ".npy", most);
    uint64_t total;
    if (!count_values(shape, dimensions, pb_dtype_size(type), &total))
        return pb_fail(error, PB_ERR_LIMIT, "%s: the array is too large for a file", path);
    pb_array_writer *opened = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    opened->type = type;
    opened->csv = csv;
    opened->total = total;
    opened->columns = dimensions == 2 ? shape[1] : 1;
    make_header(opened, shape, dimensions);
    pb_status status = pb_output_open(path, &opened->output, error);
    if (status == PB_OK)
        *writer = opened;
    else
        free(opened);
    return status;
}

pb_status pb_array_writer_open_raster(const char *path, pb_dtype type, const pb_map *map,
                                      size_t bands, pb_array_writer **writer, pb_error *error) {
    const pb_layout *layout = pb_map_layout(map);
    pb_array_writer *opened = *writer = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    opened->total = (uint64_t)bands * layout->width * pb_layer_height(layout);
    pb_status status = pb_raster_writer_open(path, type, map, bands, &opened->raster, error);
    if (status != PB_OK) {
        pb_array_writer_discard(opened);
        *writer = NULL;
    }
    return status;
}

static char *put_value(char *out, pb_dtype type, const void *values, size_t i) {
    switch (type) {
    case PB_DTYPE_F64:
        return out + pb_format_cost(((const double *)values)[i], out);
    case PB_DTYPE_F32:
        return out + pb_format_cost((double)((const float *)values)[i], out);
    case PB_DTYPE_U32:
        return pb_put_unsigned(out, ((const uint32_t *)values)[i]);
    case PB_DTYPE_U16:
        return pb_put_unsigned(out, ((const uint16_t *)values)[i]);
    case PB_DTYPE_U8:
        return pb_put_unsigned(out, ((const uint8_t *)values)[i]);
    case PB_DTYPE_U64:
        return pb_put_unsigned(out, ((const uint64_t *)values)[i]);
    case PB_DTYPE_I32:
        return pb_put_integer(out, ((const int32_t *)values)[i]);
    case PB_DTYPE_I16:
        return pb_put_integer(out, ((const int16_t *)values)[i]);
    case PB_DTYPE_I8:
        return pb_put_integer(out, ((const int8_t *)values)[i]);
    case PB_DTYPE_I64:
        return pb_put_integer(out, ((const int64_t *)values)[i]);
    }
    return out;
}

static pb_status append_text(pb_array_writer *writer, const void *values, size_t count,
                             pb_error *error) {
    char text[TEXT_BYTES + PB_COST_TEXT_SIZE];
    uint64_t column = writer->appended % writer->columns;
    pb_status status = PB_OK;
    for (size_t i = 0; i < count && status == PB_OK;) {
        char *out = text;
        for (; i < count && out < text + TEXT_BYTES; i++) {
            out = put_value(out, writer->type, values, i);
            column = column + 1 == writer->columns ? 0 : column + 1;
            *out++ = column ? ',' : '\n';
        }
        status = pb_output_write(writer->output, text, (size_t)(out - text), error);
    }
    return status;
}

static void put_node(pb_json *row, const pb_array_nodes *nodes, const pb_site *sites,
                     uint64_t index) {
    pb_site site = sites ? sites[index] : (pb_site)index;
    if (site < nodes->layout->sites)
        pb_json_node(row, NULL, nodes->layout, pb_site_place(nodes->layout, site));
    else
        pb_json_null(row, NULL);
}

pb_status pb_array_writer_label(pb_array_writer *writer, pb_array_nodes nodes, pb_error *error) {
    if (!writer->csv || !nodes.layout->ids)
        return PB_OK;
    writer->nodes = nodes;
    pb_printer printer = {.output = writer->output, .error = error};
    pb_json row = {.printer = &printer, .syntax = PB_CSV_ROWS};
    pb_json_begin_object(&row, NULL);
    if (!nodes.unnamed_rows)
        pb_json_word(&row, NULL, "node");
    if (nodes.heading)
        pb_json_word(&row, NULL, nodes.heading);
    for (uint64_t column = 0; !nodes.heading && column < writer->columns; column++)
        put_node(&row, &nodes, nodes.columns, column);
    pb_json_end(&row);
    return printer.status;
}

/* A row may go on from the last call. */
static pb_status append_labelled(pb_array_writer *writer, const void *values, size_t count,
                                 pb_error *error) {
    const pb_array_nodes *nodes = &writer->nodes;
    uint64_t column = writer->appended % writer->columns;
    pb_printer printer = {.output = writer->output, .error = error};
    pb_json row = {
        .printer = &printer, .syntax = PB_CSV_ROWS, .depth = column > 0, .needs_comma = column > 0};
    for (size_t i = 0; i < count; i++) {
        if (!column)
            pb_json_begin_object(&row, NULL);
        if (!column && !nodes->unnamed_rows)
            put_node(&row, nodes, nodes->rows, (writer->appended + i) / writer->columns);
        if (nodes->holds_sites)
            put_node(&row, nodes, NULL, (uint64_t)((const int64_t *)values)[i]);
        else
            pb_json_end_value(&row,
                              put_value(pb_json_begin_value(&row, NULL), writer->type, values, i));
        column = column + 1 == writer->columns ? 0 : column + 1;
        if (!column)
            pb_json_end_object(&row);
    }
    pb_json_flush(&row);
    return printer.status;
}

static pb_status append_bytes(pb_array_writer *writer, const void *values, size_t count,
                              pb_error *error) {
    if (writer->raster)
        return pb_raster_writer_append(writer->raster, values, count, error);
    pb_status status = PB_OK;
    if (writer->appended == 0)
        status = pb_output_write(writer->output, writer->header, HEADER_BYTES, error);
    if (status != PB_OK)
        return status;
    return pb_output_write(writer->output, values, count * pb_dtype_size(writer->type), error);
}

static pb_status check_range(const pb_array_writer *writer, uint64_t first, size_t count,
                             pb_error *error) {
    if (first <= writer->total && count <= writer->total - first)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT,
                   "%zu values from number %" PRIu64 " on pass the end of an array of %" PRIu64,
                   count, first, writer->total);
}

pb_status pb_array_writer_append(pb_array_writer *writer, const void *values, size_t count,
                                 pb_error *error) {
    if (atomic_load(&writer->placed))
        return pb_fail(error, PB_ERR_ARGUMENT, "an array written at offsets can't be appended to");
    pb_status status = check_range(writer, writer->appended, count, error);
    if (status != PB_OK || count == 0)
        return status;
    status = (writer->nodes.layout ? append_labelled
              : writer->csv        ? append_text
                                   : append_bytes)(writer, values, count, error);
    writer->appended += count;
    return status;
}

bool pb_array_writer_can_seek(const pb_array_writer *writer) {
    return !writer->csv && !writer->raster && pb_output_can_seek(writer->output);
}

pb_status pb_array_writer_write_at(pb_array_writer *writer, uint64_t first, const void *values,
                                   size_t count, pb_error *error) {
    if (writer->appended || !pb_array_writer_can_seek(writer))
        return pb_fail(error, PB_ERR_ARGUMENT, "this array can only be appended to");
    pb_status status = check_range(writer, first, count, error);
    if (status != PB_OK)
        return status;
    size_t size = pb_dtype_size(writer->type);
    atomic_fetch_add(&writer->placed, count);
    return pb_output_write_at(writer->output, HEADER_BYTES + first * size, values, count * size,
                              error);
}

/* Checks that the array is whole, and writes the header unless appending has. */
static pb_status finish(pb_array_writer *writer, pb_error *error) {
    uint64_t written = writer->appended + atomic_load(&writer->placed);
    if (written != writer->total)
        return pb_fail(error, PB_ERR_ARGUMENT, "an array of %" PRIu64 " values was given %" PRIu64,
                       writer->total, written);
    if (writer->csv || writer->appended)
        return PB_OK;
    if (written == 0)
        return pb_output_write(writer->output, writer->header, HEADER_BYTES, error);
    return pb_output_write_at(writer->output, 0, writer->header, HEADER_BYTES, error);
}

pb_status pb_array_writer_commit(pb_array_writer *writer, pb_error *error) {
    pb_status status = finish(writer, error);
    if (status == PB_OK) {
        status = writer->raster ? pb_raster_writer_commit(writer->raster, error)
                                : pb_output_commit(writer->output, error);
        writer->output = NULL;
        writer->raster = NULL;
    }
    pb_array_writer_discard(writer);
    return status;
}

void pb_array_writer_discard(pb_array_writer *writer) {
    if (!writer)
        return;
    pb_output_discard(writer->output);
    pb_raster_writer_discard(writer->raster);
    free(writer);
}
