/* Streams a text file as UTF-8 lines, from any of the encodings and line ends that editors save. */
#include "text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/input_file.h"
#include "text/utf16.h"

enum {
    CHUNK = 1 << 16,
    CHUNK_ROOM = 2 * CHUNK, /* UTF-16 grows by half at most as it is decoded */
};

void pb_locate_error(pb_error *error, const char *path, uint64_t line) {
    if (line)
        pb_prefix_error(error, "%s:%" PRIu64, path, line);
    else
        pb_prefix_error(error, "%s", path);
}

pb_status pb_text_open(pb_text *text, const char *path, bool *missing, pb_error *error) {
    *text = (pb_text){.decimal.usual = '.'};
    size_t size = strlen(path) + 1;
    text->path = malloc(size);
    if (!text->path)
        return pb_fail_memory(error);
    memcpy(text->path, path, size);
    text->file = pb_open_input(path);
    if (missing)
        *missing = !text->file && errno == ENOENT;
    if (!text->file && !(missing && *missing))
        return pb_fail_errno(error, errno, path, "open");
    return PB_OK;
}

void pb_text_close(pb_text *text) {
    if (text->file)
        fclose(text->file);
    free(text->buffer);
    free(text->path);
    *text = (pb_text){0};
}

/* Without a byte-order mark, UTF-16 shows in the zero halves of its first two characters. */
static pb_encoding detect_encoding(const unsigned char *bytes, size_t size) {
    if (size >= 2 && bytes[0] == 0xFF && bytes[1] == 0xFE)
        return PB_UTF16_LITTLE;
    if (size >= 2 && bytes[0] == 0xFE && bytes[1] == 0xFF)
        return PB_UTF16_BIG;
    if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
        return PB_UTF16_LITTLE;
    if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
        return PB_UTF16_BIG;
    return PB_UTF8;
}

/* Replaces a chunk of UTF-16 with its UTF-8, first reading on to the end of a character. */
static pb_status decode_chunk(pb_text *text, char *chunk, size_t *size, pb_error *error) {
    uint16_t *units = malloc(CHUNK + sizeof *units);
    if (!units)
        return pb_fail_memory(error);
    size_t high = text->encoding == PB_UTF16_LITTLE;
    if (!text->ended && (chunk[CHUNK - 2 + high] & 0xFC) == 0xD8)
        *size += fread(chunk + CHUNK, 1, 2, text->file);
    size_t count = *size / 2;
    for (size_t i = 0; i < count; i++)
        units[i] = (uint16_t)((uint8_t)chunk[2 * i + high] << 8 | (uint8_t)chunk[2 * i + 1 - high]);
    pb_status status = *size % 2 ? PB_ERR_FORMAT : pb_utf16_to_utf8(units, count, chunk, size);
    free(units);
    if (status == PB_ERR_FORMAT)
        text->refusal = "damaged UTF-16: it holds half a character";
    else if (status != PB_OK)
        return pb_fail_at(error, status, text->path, 0, "cannot start to convert from UTF-16");
    return PB_OK;
}

/* Turns CRLF and CR into LF in place, and returns the chunk's new size. */
static size_t unify_line_ends(pb_text *text, char *chunk, size_t size) {
    char *out = chunk;
    const char *in = chunk, *end = chunk + size;
    while (in < end) {
        if (text->after_return && *in == '\n')
            in++;
        const char *found = memchr(in, '\r', (size_t)(end - in));
        size_t run = (size_t)((found ? found : end) - in);
        if (out != in)
            memmove(out, in, run);
        out += run;
        in += run;
        text->after_return = found != NULL;
        if (found) {
            *out++ = '\n';
            in++;
        }
    }
    return (size_t)(out - chunk);
}

/* Names a binary file by its first bytes, or returns NULL. */
static const char *binary_kind(pb_span start) {
    static const struct {
        const char *magic, *kind;
    } kinds[] = {
        {"\x89PBT", "a baked table"},
        {"PK\x03\x04", "a ZIP archive or a workbook; unpack it, or save it as CSV"},
        {"\xD0\xCF\x11\xE0", "a workbook; save it as CSV"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (pb_span_starts(start, kinds[i].magic))
            return kinds[i].kind;
    return NULL;
}

/* Drops what has been read, and makes room for a chunk. */
static pb_status make_room(pb_text *text, pb_error *error) {
    size_t dropped = text->has_bookmark ? text->bookmark : text->next;
    if (dropped)
        memmove(text->buffer, text->buffer + dropped, text->end - dropped);
    text->bookmark = 0;
    text->next -= dropped;
    text->end -= dropped;
    if (text->end > PB_TEXT_LIMIT)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line + 1,
                          "the line is longer than the limit of %zu MiB", PB_TEXT_LIMIT >> 20);
    if (text->capacity - text->end >= CHUNK_ROOM)
        return PB_OK;
    size_t capacity = text->end + text->end / 2 + CHUNK_ROOM + CHUNK;
    return PB_RESERVE_EXACT(text->buffer, text->capacity, capacity) ? PB_OK : pb_fail_memory(error);
}

static pb_status read_chunk(pb_text *text, pb_error *error) {
    pb_status status = make_room(text, error);
    if (status != PB_OK)
        return status;
    char *chunk = text->buffer + text->end;
    size_t size = fread(chunk, 1, CHUNK, text->file);
    if (ferror(text->file))
        return pb_fail_errno(error, errno, text->path, "read");
    text->ended = size < CHUNK;
    if (!text->started) {
        text->started = true;
        text->encoding = detect_encoding((const unsigned char *)chunk, size);
        text->refusal = binary_kind((pb_span){chunk, size});
    }
    if (text->encoding != PB_UTF8 && (status = decode_chunk(text, chunk, &size, error)) != PB_OK)
        return status;
    if (!text->refusal && memchr(chunk, '\0', size))
        text->refusal = "not text in UTF-8 or UTF-16: it holds a NUL byte";
    if (text->ended && size && chunk[size - 1] == '\x1A') /* the end-of-file mark of DOS */
        size--;
    text->end += unify_line_ends(text, chunk, size);
    return PB_OK;
}

pb_status pb_text_hold(pb_text *text, size_t size, pb_error *error) {
    pb_status status = PB_OK;
    while (status == PB_OK && text->end - text->next < size && !text->ended && !text->refusal)
        status = read_chunk(text, error);
    return status;
}

pb_status pb_text_line(pb_text *text, pb_span *line, pb_error *error) {
    *line = (pb_span){0};
    const char *found = NULL;
    for (size_t searched = 0;;) {
        if (text->refusal)
            return pb_fail_at(error, PB_ERR_FORMAT, text->path, 0, "the file is %s", text->refusal);
        size_t held = text->end - text->next;
        if (held > searched)
            found = memchr(text->buffer + text->next + searched, '\n', held - searched);
        if (found || text->ended)
            break;
        searched = held;
        pb_status status = read_chunk(text, error);
        if (status != PB_OK)
            return status;
    }
    if (text->next == text->end)
        return PB_OK;
    line->bytes = text->buffer + text->next;
    line->size = found ? (size_t)(found - line->bytes) : text->end - text->next;
    text->next += line->size + (found != NULL);
    text->line++;
    /* On any line, since files get joined. */
    while (pb_span_starts(*line, "\xEF\xBB\xBF"))
        *line = pb_span_after(*line, 3);
    return PB_OK;
}

pb_status pb_text_filled_line(pb_text *text, pb_span *line, pb_error *error) {
    for (;;) {
        pb_status status = pb_text_line(text, line, error);
        if (status != PB_OK || !line->bytes)
            return status;
        *line = pb_span_trim(*line);
        if (line->size)
            return PB_OK;
    }
}

void pb_text_bookmark(pb_text *text) {
    text->has_bookmark = true;
    text->bookmark = text->next;
    text->bookmark_line = text->line;
}

void pb_text_rewind(pb_text *text) {
    text->has_bookmark = false;
    text->next = text->bookmark;
    text->line = text->bookmark_line;
}
