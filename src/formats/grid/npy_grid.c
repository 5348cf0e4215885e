/* Reads a two-dimensional NumPy array, of any real type, byte order and layout, as a cost grid. */
#include <inttypes.h>
#include <math.h>

#include "base/bytes.h"
#include "base/file_size.h"
#include "formats/grid/half.h"
#include "formats/map_source.h"
#include "text/whole_file.h"

enum { MAGIC_BYTES = 6, MOST_HEADER_BYTES = 1 << 16, WIDEST_VALUE = 16 };

typedef struct npy_header {
    char kind; /* NumPy's letter: b, i, u or f */
    unsigned size;
    bool big_endian, by_columns;
    int64_t height, width;
} npy_header;

/* Leaves the header, a Python dict, in `text` with a NUL after it. */
static pb_status read_header_text(pb_text *file, pb_list *text, pb_error *error) {
    pb_status status = pb_read_bytes(file, MAGIC_BYTES + 2, text, error);
    if (status != PB_OK)
        return status;
    pb_span start = {text->items, text->count};
    if (start.size < MAGIC_BYTES + 2 || !pb_span_starts(start, "\x93NUMPY"))
        return pb_text_fail(file, error, "this is %s; write one array with numpy.save",
                            pb_span_starts(start, "PK") ? "an .npz archive" : "not a NumPy array");
    unsigned version = (unsigned char)start.bytes[MAGIC_BYTES], width = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return pb_text_fail(file, error, "unknown .npy version %u; expected 1, 2 or 3", version);
    uint8_t length[4] = {0};
    bool whole = fread(length, 1, width, file->file) == width;
    if (pb_get32(length) > MOST_HEADER_BYTES)
        return pb_fail_at(error, PB_ERR_LIMIT, file->path, 0,
                          "the header is past the limit of %d bytes", MOST_HEADER_BYTES);
    text->count = 0;
    status = pb_read_bytes(file, pb_get32(length), text, error);
    if (status == PB_OK && (!whole || text->count < pb_get32(length)))
        return pb_text_fail(file, error, "the file ends within its header");
    char *end = pb_list_extend(text, 1, 1);
    if (!end)
        return pb_fail_memory(error);
    *end = '\0';
    return status;
}

/* The text from a key's value on, which is empty if there is no such key. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key), *colon = found ? strchr(found, ':') : NULL;
    return colon ? pb_skip_space(colon + 1) : "";
}

static pb_status parse_type(const pb_text *file, const char *text, npy_header *header,
                            pb_error *error) {
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "f16"};
    if (*text != '\'' && *text != '"')
        return pb_text_fail(file, error, "the array holds records, or its header has no type");
    pb_span type = {text + 1, strcspn(text + 1, "'\"")};
    header->big_endian = pb_span_starts(type, ">");
    pb_span code = pb_span_after(type, type.size && strchr("<>|=", type.bytes[0]));
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (pb_span_is(code, known[i]) && code.bytes[0] == known[i][0]) {
            header->kind = known[i][0];
            header->size = known[i][2] ? WIDEST_VALUE : (unsigned)(known[i][1] - '0');
            return PB_OK;
        }
    }
    return pb_text_fail(file, error,
                        "the array's type is %s; costs must be booleans, integers or real numbers",
                        pb_quoted(type).text);
}

static pb_status parse_shape(const pb_text *file, const char *text, npy_header *header,
                             pb_error *error) {
    pb_span shape = {text, strcspn(text, ")")};
    int64_t sides[2];
    size_t count = 0;
    const char *at = pb_skip_space(text + (*text == '('));
    for (; count < 2 && *text == '('; count++) {
        pb_span digits = {at, strspn(at, "0123456789")};
        if (!pb_parse_integer(digits, &sides[count]))
            break;
        at += digits.size + strspn(at + digits.size, "L, "); /* Python 2 wrote 3L */
    }
    shape.size += text[shape.size] == ')';
    if (count < 2 || *at != ')')
        return pb_text_fail(file, error,
                            "the array's shape is %s; a grid has two dimensions, (height, width)",
                            pb_quoted(shape).text);
    header->height = sides[0];
    header->width = sides[1];
    return PB_OK;
}

static pb_status parse_header(const pb_text *file, const char *text, npy_header *header,
                              pb_error *error) {
    pb_span order = pb_span_of(value_of(text, "fortran_order"));
    header->by_columns = pb_span_starts(order, "True");
    if (!header->by_columns && !pb_span_starts(order, "False"))
        return pb_text_fail(file, error, "the header does not give the array's order");
    pb_status status = parse_type(file, value_of(text, "descr"), header, error);
    return status == PB_OK ? parse_shape(file, value_of(text, "shape"), header, error) : status;
}

/* NumPy's longdouble is x86's 80 bits with padding, or elsewhere IEEE's 128, and the file does not
 * say which. */
static double from_long(const uint8_t *bytes, bool x86) {
    enum { BIAS = 16383, NOT_FINITE = 0x7FFF };
    uint32_t top = (uint32_t)pb_get_sized(bytes + (x86 ? 8 : 14), 2), exponent = top & NOT_FINITE;
    uint64_t digits = x86 ? pb_get64(bytes) : pb_get64(bytes + 6) >> 1 | UINT64_C(1) << 63;
    double size = exponent == NOT_FINITE ? (digits << 1 ? NAN : INFINITY)
                  : exponent             ? ldexp((double)digits, (int)exponent - BIAS - 63)
                                         : 0;
    return top >> 15 ? -size : size;
}

/* In x86's form the leading bit is written out, so it is set wherever the exponent is not 0. */
static bool is_x86_long(const uint8_t *values, size_t count) {
    bool any = false;
    for (const uint8_t *at = values; count--; at += WIDEST_VALUE) {
        bool has_exponent = (pb_get_sized(at + 8, 2) & 0x7FFF) != 0;
        if (has_exponent != at[7] >> 7 || (has_exponent && from_long(at, true) == 0))
            return false;
        any |= has_exponent;
    }
    return any;
}

static double value_at(const npy_header *header, const uint8_t *bytes, bool x86) {
    if (header->size == WIDEST_VALUE)
        return from_long(bytes, x86);
    uint64_t bits = pb_get_sized(bytes, header->size), sign = UINT64_C(1) << (8 * header->size - 1);
    if (header->kind == 'i' && bits & sign)
        return -(double)((~bits & (sign - 1)) + 1);
    if (header->kind != 'f')
        return (double)bits;
    if (header->size == 2)
        return pb_from_half((uint32_t)bits);
    if (header->size == 8)
        return pb_get_double(bytes);
    uint32_t narrow = (uint32_t)bits;
    float value;
    memcpy(&value, &narrow, sizeof value);
    return (double)value;
}

static void swap_bytes(uint8_t *values, size_t count, unsigned size) {
    for (uint8_t *at = values; count--; at += size) {
        for (unsigned low = 0, high = size - 1; low < high; low++, high--) {
            uint8_t byte = at[low];
            at[low] = at[high];
            at[high] = byte;
        }
    }
}

static pb_status convert(const pb_text *file, const npy_header *header, uint8_t *values,
                         pb_map_source *source, pb_error *error) {
    size_t width = source->layout.width, height = source->layout.height;
    double *costs = pb_make_cost_cells(source);
    if (!costs)
        return pb_fail_memory(error);
    if (header->big_endian)
        swap_bytes(values, width * height, header->size);
    bool x86 = header->size == WIDEST_VALUE && is_x86_long(values, width * height);
    size_t across = header->by_columns ? height : 1, down = header->by_columns ? 1 : width;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            double cost = value_at(header, values + (y * down + x * across) * header->size, x86);
            if (cost < 0 && !source->heights)
                return pb_text_fail(file, error,
                                    "cell %zu,%zu is %g, which is negative; write a positive cost, "
                                    "and 0 for a blocked cell",
                                    x, y, cost);
            *costs++ = cost;
        }
    }
    return PB_OK;
}

static pb_status read_values(pb_text *file, const npy_header *header, pb_list *values,
                             pb_map_source *source, pb_error *error) {
    uint64_t size = (uint64_t)source->layout.sites * header->size, held = pb_file_size(file->file);
    values->count = 0;
    pb_status status = held && held < size ? PB_OK : pb_read_bytes(file, size + 1, values, error);
    if (status == PB_OK && values->count != size)
        return pb_text_fail(file, error,
                            "the file has %s than the %" PRIu64 " bytes of values that its shape "
                            "(%" PRId64 ", %" PRId64 ") calls for",
                            values->count < size ? "fewer" : "more", size, header->height,
                            header->width);
    return status == PB_OK ? convert(file, header, values->items, source, error) : status;
}

static void note_type(const npy_header *header, pb_reading *reading) {
    const char *kind = header->kind == 'f' ? "float" : header->kind == 'i' ? "int" : "uint";
    if (header->kind == 'b')
        pb_note(reading, "dtype", "bool");
    else
        pb_note(reading, "dtype", "%s%u%s", kind, 8 * header->size,
                header->big_endian ? ", big-endian" : "");
    pb_note(reading, "order", header->by_columns ? "Fortran" : "C");
}

pb_status pb_read_npy_grid(pb_text *text, const pb_read_options *options, pb_map_source *source,
                           pb_error *error) {
    (void)options;
    pb_list bytes = {0};
    npy_header header = {0};
    pb_status status = read_header_text(text, &bytes, error);
    if (status == PB_OK)
        status = parse_header(text, bytes.items, &header, error);
    if (status == PB_OK)
        status = pb_set_grid_size(text, header.width, header.height, source, error);
    if (status == PB_OK)
        status = read_values(text, &header, &bytes, source, error);
    note_type(&header, source->reading);
    free(bytes.items);
    return status;
}
