/* Reads ESRI ASCII rasters as cost grids. A .prj beside one gives its coordinate system. */
#include <inttypes.h>
#include <math.h>

#include "formats/raster/crs.h"
#include "map/georeference.h"

enum { COLUMNS, ROWS, NO_DATA, CELL_SIZE, DX, DY, CORNER, CENTRE = CORNER + 2 };
static const char *const keys[] = {"ncols", "nrows",     "nodata_value", "cellsize",  "dx",
                                   "dy",    "xllcorner", "yllcorner",    "xllcenter", "yllcenter"};
enum { KEY_COUNT = sizeof keys / sizeof *keys };

typedef struct raster_header {
    bool given[KEY_COUNT];
    int64_t size[2];          /* by COLUMNS and ROWS */
    double no_data, sides[2]; /* dx and dy */
    double origin[2];
} raster_header;

/* Words, whatever lines they are on. */
typedef struct word_stream {
    pb_text *text;
    pb_span rest;
    pb_span word; /* empty at the end */
} word_stream;

static pb_status advance(word_stream *stream, pb_error *error) {
    if (!stream->rest.size) {
        stream->word = (pb_span){0};
        pb_status status = pb_text_filled_line(stream->text, &stream->rest, error);
        if (status != PB_OK || !stream->rest.bytes)
            return status;
    }
    stream->word = pb_next_word(&stream->rest);
    return PB_OK;
}

/* Reads the key that is the current word, and its value. */
static pb_status read_entry(word_stream *stream, raster_header *header, pb_error *error) {
    pb_text *text = stream->text;
    size_t key = 0;
    while (key < KEY_COUNT && !pb_span_is(stream->word, keys[key]))
        key++;
    if (key == KEY_COUNT)
        return pb_text_fail(text, error,
                            "%s is neither a number nor one of ncols, nrows, xllcorner, "
                            "yllcorner, xllcenter, yllcenter, cellsize, dx, dy and NODATA_value",
                            pb_quoted(stream->word).text);
    if (header->given[key])
        return pb_text_fail(text, error, "%s is given twice", keys[key]);
    header->given[key] = true;
    pb_span value = pb_next_word(&stream->rest);
    if (key == COLUMNS || key == ROWS)
        return pb_text_integer(text, value, keys[key], &header->size[key], error);
    /* These are not held to the cells' decimal mark: tools write the two differently. */
    pb_number number;
    if (!pb_parse_number(value, &number))
        return pb_text_fail(text, error, "%s is %s; expected a number", keys[key],
                            pb_quoted(value).text);
    if (key == NO_DATA)
        header->no_data = number.value;
    if (key >= CORNER)
        header->origin[(key - CORNER) % 2] = number.value;
    if ((key == DX || key == DY) && !isnormal(number.value))
        return pb_text_fail(text, error, "%s is %s; expected the length of a cell's side",
                            keys[key], pb_quoted(value).text);
    for (size_t side = 0; side < 2; side++)
        if (key == DX + side || (key == CELL_SIZE && !header->given[DX + side]))
            header->sides[side] = fabs(number.value);
    return PB_OK;
}

static pb_status find_aspect(const pb_text *text, const raster_header *header,
                             pb_map_source *source, pb_error *error) {
    if (!header->given[DX] && !header->given[DY])
        return PB_OK;
    double aspect = header->sides[1] / header->sides[0];
    if (!isnormal(aspect))
        return pb_text_fail(text, error, "the header must give both dx and dy, or cellsize");
    pb_note_number(source->reading, "dx", header->sides[0]);
    pb_note_number(source->reading, "dy", header->sides[1]);
    source->aspect =
        pb_transform_aspect((double[6]){[0] = header->sides[0], [4] = header->sides[1]});
    return PB_OK;
}

static pb_status locate(const pb_text *text, const raster_header *header,
                        const pb_read_options *options, pb_map_source *source, pb_error *error) {
    const double *sides = header->sides;
    double corner[2];
    for (size_t axis = 0; axis < 2; axis++)
        corner[axis] =
            header->given[CORNER + axis] == header->given[CENTRE + axis]
                ? NAN
                : header->origin[axis] - (header->given[CENTRE + axis] ? sides[axis] / 2 : 0);
    const double transform[] = {sides[0], 0,         corner[0],
                                0,        -sides[1], corner[1] + source->layout.height * sides[1]};
    pb_status status = pb_read_prj(text->path, source, error);
    return status == PB_OK ? pb_locate_raster(text->path, transform, options, source, error)
                           : status;
}

/* Leaves the stream at the first cell. */
static pb_status read_header(word_stream *stream, raster_header *header, pb_error *error) {
    pb_number number;
    pb_status status = advance(stream, error);
    while (status == PB_OK && stream->word.size && pb_is_letter(stream->word.bytes[0]) &&
           !pb_parse_number(stream->word, &number)) {
        status = read_entry(stream, header, error);
        if (status == PB_OK)
            status = advance(stream, error);
    }
    if (status == PB_OK && !(header->given[COLUMNS] && header->given[ROWS]))
        return pb_text_fail(stream->text, error, "expected the header line '%s N' of an ESRI grid",
                            keys[header->given[COLUMNS] ? ROWS : COLUMNS]);
    return status;
}

pb_status pb_read_esri_grid(pb_text *text, const pb_read_options *options, pb_map_source *source,
                            pb_error *error) {
    word_stream stream = {.text = text};
    raster_header header = {.no_data = -9999};
    const pb_layout *layout = &source->layout;
    pb_status status = read_header(&stream, &header, error);
    if (status == PB_OK)
        status = pb_set_grid_size(text, header.size[COLUMNS], header.size[ROWS], source, error);
    if (status == PB_OK)
        status = find_aspect(text, &header, source, error);
    if (status == PB_OK)
        status = locate(text, &header, options, source, error);
    while (status == PB_OK && stream.word.size) {
        if (source->costs.count == layout->sites)
            return pb_text_fail(text, error,
                                "there are more values than ncols x nrows, %" PRIu32 " x %" PRIu32,
                                layout->width, layout->height);
        status = pb_add_cost_cell(text, stream.word, header.no_data, source, error);
        if (status == PB_OK)
            status = advance(&stream, error);
    }
    if (status == PB_OK && source->costs.count < layout->sites)
        return pb_text_fail(text, error,
                            "the file ends after %zu values, but ncols x nrows is %" PRIu32
                            " x %" PRIu32,
                            source->costs.count, layout->width, layout->height);
    return status == PB_OK ? pb_text_settle_mark(text, error) : status;
}
