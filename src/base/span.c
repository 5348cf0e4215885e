/* Trimming, splitting, comparing and quoting pieces of text. */
#include "base/span.h"

#include <stdio.h>

/* Spaces that come along when text is pasted from a web page or a spreadsheet, in UTF-8. */
static const char *const wide_spaces[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B"};

/* The size of the space at one end of a span that is not empty, or 0. */
static inline size_t space_size(pb_span span, bool at_end) {
    char edge = span.bytes[at_end ? span.size - 1 : 0];
    if ((unsigned char)edge < 0x80)
        return pb_is_blank(edge);
    for (size_t i = 0; i < sizeof wide_spaces / sizeof *wide_spaces; i++) {
        size_t size = strlen(wide_spaces[i]);
        if (size <= span.size &&
            memcmp(span.bytes + (at_end ? span.size - size : 0), wide_spaces[i], size) == 0)
            return size;
    }
    return 0;
}

pb_span pb_span_trim(pb_span span) {
    size_t size;
    while (span.size && (size = space_size(span, false)))
        span = pb_span_after(span, size);
    while (span.size && (size = space_size(span, true)))
        span.size -= size;
    return span;
}

pb_span pb_next_word(pb_span *rest) {
    size_t start = 0;
    while (start < rest->size && pb_is_blank(rest->bytes[start]))
        start++;
    size_t end = start;
    while (end < rest->size && !pb_is_blank(rest->bytes[end]))
        end++;
    pb_span word = {rest->bytes + start, end - start};
    *rest = pb_span_after(*rest, end);
    return word;
}

size_t pb_split_words(pb_span line, pb_span *words, size_t capacity) {
    size_t count = 0;
    for (pb_span word = pb_next_word(&line); word.size; word = pb_next_word(&line)) {
        if (count < capacity)
            words[count] = word;
        count++;
    }
    return count;
}

bool pb_span_is(pb_span span, const char *word) {
    for (size_t i = 0; i < span.size; i++)
        if (!word[i] || pb_lower(span.bytes[i]) != word[i])
            return false;
    return !word[span.size];
}

bool pb_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && pb_span_is(pb_span_of(dot), extension);
}

pb_quote pb_quoted(pb_span span) {
    enum { SHOWN = 40 };
    pb_quote quote = {"'"};
    size_t used = 1, taken = 0;
    for (; taken < span.size && used <= SHOWN; taken++) {
        unsigned char byte = (unsigned char)span.bytes[taken];
        if (byte >= ' ' && byte <= '~')
            quote.text[used++] = (char)byte;
        else
            used += (size_t)snprintf(quote.text + used, sizeof quote.text - used, "\\x%02X", byte);
    }
    snprintf(quote.text + used, sizeof quote.text - used, "%s'", taken < span.size ? "..." : "");
    return quote;
}
