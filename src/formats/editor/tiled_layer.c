/* Decodes a Tiled layer's cells: whole or in chunks, as a list, as elements or as base64. */
#include <inttypes.h>

#include "base/bytes.h"
#include "formats/editor/tiled.h"
#include "text/unpack.h"

typedef struct layer_coding {
    const pb_tree *tree;
    const char *name;
    bool base64;
    const char *compression; /* or NULL */
} layer_coding;

/* What holds the encoding and the chunks: in XML the <data> element, and in JSON the layer. */
static const pb_node *data_of(const pb_tree *tree, const pb_node *layer) {
    return tree->is_xml ? pb_child(layer, "data") : layer;
}

static const pb_node *first_chunk(const pb_tree *tree, const pb_node *layer) {
    return pb_tiled_first(tree, data_of(tree, layer), "chunk", "chunks");
}

static pb_status read_chunk_area(const pb_tree *tree, const pb_node *chunk, pb_tile_area *area,
                                 pb_error *error) {
    pb_status status = pb_child_integer(tree, chunk, "x", INT32_MIN, INT32_MAX, &area->x, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, chunk, "y", INT32_MIN, INT32_MAX, &area->y, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, chunk, "width", 1, INT32_MAX, &area->width, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, chunk, "height", 1, INT32_MAX, &area->height, error);
    return status;
}

static void widen(int64_t *start, int64_t *size, int64_t other_start, int64_t other_size) {
    int64_t end = *start + *size, other_end = other_start + other_size;
    if (!*size || other_start < *start)
        *start = other_start;
    *size = (!*size || other_end > end ? other_end : end) - *start;
}

pb_status pb_tiled_add_chunks(const pb_tree *tree, const pb_node *layer, pb_tile_area *area,
                              pb_error *error) {
    for (const pb_node *chunk = first_chunk(tree, layer); chunk; chunk = pb_namesake(chunk)) {
        pb_tile_area part;
        pb_status status = read_chunk_area(tree, chunk, &part, error);
        if (status != PB_OK)
            return status;
        widen(&area->x, &area->width, part.x, part.width);
        widen(&area->y, &area->height, part.y, part.height);
    }
    return PB_OK;
}

static int base64_digit(char c) {
    if (pb_is_letter(c))
        return c >= 'a' ? c - 'a' + 26 : c - 'A';
    return pb_is_digit(c) ? c - '0' + 52 : c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* `bytes` has as much room as the text takes. */
static pb_status decode_base64(const char *text, uint8_t *bytes, size_t *size, pb_error *error) {
    uint32_t bits = 0, held = 0;
    *size = 0;
    for (text = pb_skip_space(text); base64_digit(*text) >= 0; text = pb_skip_space(text + 1)) {
        bits = bits << 6 | (uint32_t)base64_digit(*text);
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> held);
        }
    }
    while (*text == '=')
        text = pb_skip_space(text + 1);
    if (*text)
        return pb_fail(error, PB_ERR_FORMAT, "its base64 has a stray %s",
                       pb_quoted((pb_span){text, 1}).text);
    return PB_OK;
}

static pb_status read_base64(const layer_coding *coding, const char *text, uint32_t *cells,
                             size_t count, pb_error *error) {
    size_t size, wanted = count * sizeof *cells;
    uint8_t *bytes = malloc(strlen(text) + 1);
    if (!bytes)
        return pb_fail_memory(error);
    pb_status status = decode_base64(text, bytes, &size, error);
    if (status == PB_OK && coding->compression)
        status = pb_unpack(coding->compression, bytes, size, cells, wanted, error);
    else if (status == PB_OK && size != wanted)
        status = pb_fail(error, PB_ERR_FORMAT, "it has %zu bytes, but its size calls for %zu", size,
                         wanted);
    else if (status == PB_OK)
        memcpy(cells, bytes, size);
    for (size_t i = 0; status == PB_OK && i < count; i++)
        cells[i] = pb_get32((const uint8_t *)&cells[i]);
    free(bytes);
    return status;
}

static pb_status read_elements(const pb_node *tile, uint32_t *cells, size_t count,
                               pb_error *error) {
    size_t found = 0;
    for (; tile; tile = pb_namesake(tile), found++) {
        const char *text = pb_child_text(tile, "gid");
        int64_t gid = 0;
        if (text && (!pb_parse_integer(pb_span_of(text), &gid) || gid < 0 || gid > UINT32_MAX))
            return pb_fail(error, PB_ERR_FORMAT, "the tile on line %" PRIu32 " has the bad gid %s",
                           tile->line, pb_quoted(pb_span_of(text)).text);
        if (found < count)
            cells[found] = (uint32_t)gid;
    }
    if (found != count)
        return pb_fail(error, PB_ERR_FORMAT, "it has %zu tiles, but its size calls for %zu", found,
                       count);
    return PB_OK;
}

/* A block is a chunk, or a layer that has none. */
static const pb_node *content_of(const pb_tree *tree, const pb_node *block) {
    return tree->is_xml ? block : pb_child(block, "data");
}

static uint64_t most_cells_in(const layer_coding *coding, const pb_node *block) {
    const pb_node *content = content_of(coding->tree, block);
    uint64_t most = content && content->text ? strlen(content->text) : 0;
    if (coding->compression)
        return most *
               (strcmp(coding->compression, "zstd") ? PB_DEFLATE_BEST_RATIO : PB_ZSTD_BEST_RATIO) /
               sizeof(uint32_t);
    for (const pb_node *tile = pb_child(block, "tile"); tile; tile = pb_namesake(tile))
        most++;
    return most;
}

/* Comes before the cells get their memory. Small blocks pass, for reading's closer message. */
static pb_status check_length(const layer_coding *coding, const pb_node *block, pb_tile_area area,
                              pb_error *error) {
    enum { SMALL = 1 << 16 };
    if ((uint64_t)(area.width * area.height) <= SMALL + most_cells_in(coding, block))
        return PB_OK;
    return pb_node_fail(coding->tree, block, error,
                        "layer %s: its data is too short for %" PRId64 " x %" PRId64 " tiles",
                        pb_quoted(pb_span_of(coding->name)).text, area.width, area.height);
}

static pb_status check_chunk_lengths(const layer_coding *coding, const pb_node *chunk,
                                     pb_error *error) {
    pb_status status = PB_OK;
    for (; chunk && status == PB_OK; chunk = pb_namesake(chunk)) {
        pb_tile_area part;
        status = read_chunk_area(coding->tree, chunk, &part, error);
        if (status == PB_OK)
            status = check_length(coding, chunk, part, error);
    }
    return status;
}

static pb_status read_block(const layer_coding *coding, const pb_node *block, uint32_t *cells,
                            size_t count, pb_error *error) {
    const pb_tree *tree = coding->tree;
    const pb_node *content = content_of(tree, block);
    const char *text = (tree->is_xml || content) && content->text ? content->text : "";
    pb_status status;
    if (!tree->is_xml && pb_namesake(content))
        status = pb_fail(error, PB_ERR_FORMAT, "its data must be whole numbers");
    else if (coding->base64)
        status = read_base64(coding, text, cells, count, error);
    else if (pb_child(block, "tile"))
        status = read_elements(pb_child(block, "tile"), cells, count, error);
    else
        status = pb_parse_cells(text, cells, count, error);
    if (status != PB_OK) {
        pb_prefix_error(error, "layer %s", pb_quoted(pb_span_of(coding->name)).text);
        pb_locate_error(error, tree->path, block->line);
    }
    return status;
}

/* `room` counts down the cells that chunks may yet cover, which bounds the work. */
static pb_status read_chunk(const layer_coding *coding, const pb_node *chunk, pb_tile_area area,
                            uint32_t *gids, int64_t *room, pb_error *error) {
    pb_tile_area part;
    pb_status status = read_chunk_area(coding->tree, chunk, &part, error);
    if (status != PB_OK)
        return status;
    *room -= part.width * part.height;
    size_t count = (size_t)(part.width * part.height);
    uint32_t *cells = calloc(count, sizeof *cells);
    if (!cells)
        return pb_fail_memory(error);
    status = read_block(coding, chunk, cells, count, error);
    bool overlaps = *room < 0;
    for (int64_t y = 0; status == PB_OK && y < part.height; y++) {
        uint32_t *row = gids + (part.y - area.y + y) * area.width + (part.x - area.x);
        for (int64_t x = 0; x < part.width; x++) {
            overlaps |= row[x] != 0;
            row[x] = cells[y * part.width + x];
        }
    }
    free(cells);
    if (status == PB_OK && overlaps)
        return pb_node_fail(coding->tree, chunk, error,
                            "the chunk at %" PRId64 ",%" PRId64 " overlaps another", part.x,
                            part.y);
    return status;
}

pb_status pb_tiled_read_layer(const pb_tree *tree, const pb_node *layer, pb_tile_area area,
                              bool infinite, pb_reading *reading, uint32_t **gids,
                              pb_error *error) {
    const pb_node *data = data_of(tree, layer);
    if (!data)
        return pb_fail_at(error, PB_ERR_FORMAT, tree->path, 0, "the layer has no <data>");
    const char *encoding = pb_child_text(data, "encoding"), *name = pb_child_text(layer, "name");
    const char *compression = pb_child_text(data, "compression");
    layer_coding coding = {tree, name ? name : "", pb_child_is(data, "encoding", "base64"), NULL};
    if (coding.base64 && compression && *compression)
        coding.compression = compression;
    if (encoding && !coding.base64 && strcmp(encoding, "csv") != 0)
        return pb_node_fail(tree, data, error, "unknown encoding %s; expected csv or base64",
                            pb_quoted(pb_span_of(encoding)).text);
    if (!encoding)
        encoding = tree->is_xml ? "elements" : "csv";
    pb_note(reading, "encoding", "%s%s%s", encoding, coding.compression ? ", " : "",
            coding.compression ? coding.compression : "");

    const pb_node *chunk = first_chunk(tree, layer);
    pb_status status = infinite ? check_chunk_lengths(&coding, chunk, error)
                                : check_length(&coding, data, area, error);
    if (status != PB_OK)
        return status;
    int64_t room = area.width * area.height;
    *gids = calloc((size_t)room, sizeof **gids);
    if (!*gids)
        return pb_fail_memory(error);
    if (!infinite)
        return read_block(&coding, data, *gids, (size_t)room, error);
    const char *loose = tree->is_xml ? data->text : pb_child_text(data, "data");
    if (!chunk && ((loose && *pb_skip_space(loose)) || pb_child(data, "tile")))
        return pb_node_fail(tree, data, error, "the map is in chunks, but this layer is not");
    for (; chunk && status == PB_OK; chunk = pb_namesake(chunk))
        status = read_chunk(&coding, chunk, area, *gids, &room, error);
    return status;
}
