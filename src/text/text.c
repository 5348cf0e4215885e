/* Streams a text file as UTF-8 lines, from any of the encodings and line ends that editors save. */
#include "text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/input_file.h"

enum {
    CHUNK = 1 << 16,
    /* UTF-16 is moved to the last third of the room, and grows by half at most as it is decoded. */
    CHUNK_ROOM = 3 * CHUNK,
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

static char *put_utf8(char *out, uint32_t code) {
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[more] | code >> (6 * more));
    while (more--)
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3F));
    return out;
}

/* Decodes a chunk in place, and returns its new size. A broken character becomes U+FFFD, which no
 * number or keyword holds. */
static size_t decode_utf16(pb_text *text, char *chunk, size_t size) {
    enum { REPLACEMENT = 0xFFFD };
    const unsigned char *in = memcpy(chunk + CHUNK_ROOM - CHUNK, chunk, size);
    size_t high_byte = text->encoding == PB_UTF16_LITTLE;
    char *out = chunk;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t unit = (uint32_t)in[i + high_byte] << 8 | in[i + 1 - high_byte];
        bool is_high = (unit & 0xFC00) == 0xD800, is_low = (unit & 0xFC00) == 0xDC00;
        uint32_t high = text->high_surrogate;
        text->high_surrogate = is_high ? unit : 0;
        if (high && is_low)
            out = put_utf8(out, 0x10000 + ((high & 0x3FF) << 10 | (unit & 0x3FF)));
        else if (high || is_low)
            out = put_utf8(out, REPLACEMENT);
        if (!is_high && !is_low)
            out = put_utf8(out, unit);
    }
    if (text->ended && (size % 2 || text->high_surrogate))
        out = put_utf8(out, REPLACEMENT);
    return (size_t)(out - chunk);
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
    char *buffer = realloc(text->buffer, capacity);
    if (!buffer)
        return pb_fail_memory(error);
    text->buffer = buffer;
    text->capacity = capacity;
    return PB_OK;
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
    if (text->encoding != PB_UTF8)
        size = decode_utf16(text, chunk, size);
    if (!text->refusal && memchr(chunk, '\0', size))
        text->refusal = "not text in UTF-8 or UTF-16: it holds a NUL byte";
    if (text->ended && size && chunk[size - 1] == '\x1A') /* the end-of-file mark of DOS */
        size--;
    text->end += unify_line_ends(text, chunk, size);
    return PB_OK;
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
