/* Pieces of text that are not NUL-terminated: trimming, splitting, comparing and quoting them. */
#ifndef PB_BASE_SPAN_H
#define PB_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct pb_span {
    const char *bytes;
    size_t size;
} pb_span;

static inline pb_span pb_span_of(const char *text) {
    return (pb_span){text, strlen(text)};
}

static inline pb_span pb_span_after(pb_span span, size_t skipped) {
    return (pb_span){span.bytes + skipped, span.size - skipped};
}

static inline bool pb_span_starts(pb_span span, const char *prefix) {
    return span.size >= strlen(prefix) && memcmp(span.bytes, prefix, strlen(prefix)) == 0;
}

/* These stand in for <ctype.h>, which follows the locale. */
static inline bool pb_is_blank(char c) {
    return c == ' ' || c == '\t';
}
static inline bool pb_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline bool pb_is_digit(char c) {
    return c >= '0' && c <= '9';
}
static inline char pb_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}
static inline bool pb_is_letter(char c) {
    return pb_lower(c) >= 'a' && pb_lower(c) <= 'z';
}

static inline const char *pb_skip_space(const char *text) {
    while (pb_is_space(*text))
        text++;
    return text;
}

/* Drops blanks, no-break spaces and zero-width spaces from both ends. */
pb_span pb_span_trim(pb_span span);

/* Takes the next run of bytes between blanks off `rest`. It is empty at the end. */
pb_span pb_next_word(pb_span *rest);

/* Stores up to `capacity` of a line's words, and returns how many it has. */
size_t pb_split_words(pb_span line, pb_span *words, size_t capacity);

/* Whether `span` is `word`, which is in lower case, in any case. */
bool pb_span_is(pb_span span, const char *word);

/* Whether `path` ends in `extension`, such as ".csv", in any case. */
bool pb_has_extension(const char *path, const char *extension);

typedef struct pb_quote {
    char text[64];
} pb_quote;

/* The user's text for a message: in quotes, cut short, with all but printable ASCII escaped. Pass
 * pb_quoted(span).text straight to the call that formats it. */
pb_quote pb_quoted(pb_span span);

#endif
