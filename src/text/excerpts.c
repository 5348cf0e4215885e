#include "text/excerpts.h"

enum { EXCERPT_BYTES = 1 << 13 };

static size_t count_lines(const char *bytes, size_t size) {
    uint16_t lines = 0; /* narrow, so that a vector holds many */
    for (size_t i = 0; i < size; i++)
        lines = (uint16_t)(lines + (bytes[i] == '\n'));
    return lines;
}

pb_status pb_cut_excerpts(pb_text *text, size_t most_lines, pb_excerpt *excerpts, size_t capacity,
                          size_t *count, pb_error *error) {
    pb_excerpt next = {0};
    for (*count = 0; *count < capacity; excerpts[(*count)++] = next) {
        next.offset += next.size;
        next.lines_before += next.lines;
        pb_status status = pb_text_hold(text, next.offset + EXCERPT_BYTES, error);
        if (status != PB_OK || text->refusal)
            return status;
        const char *bytes = text->buffer + text->next + next.offset;
        size_t held = text->end - text->next - next.offset;
        next.size = held < EXCERPT_BYTES ? held : EXCERPT_BYTES;
        while (next.size && bytes[next.size - 1] != '\n')
            next.size--;
        next.lines = count_lines(bytes, next.size);
        if (!next.size || next.lines_before + next.lines > most_lines)
            break;
    }
    return PB_OK;
}

pb_text pb_excerpt_text(const pb_text *text, pb_excerpt excerpt) {
    return (pb_text){.path = text->path,
                     .line = text->line + excerpt.lines_before,
                     .decimal = text->decimal,
                     .ended = true,
                     .buffer = text->buffer + text->next + excerpt.offset,
                     .end = excerpt.size};
}

void pb_skip_excerpt(pb_text *text, pb_excerpt excerpt) {
    text->next += excerpt.offset + excerpt.size;
    text->line += excerpt.lines_before + excerpt.lines;
}
