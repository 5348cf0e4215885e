/* The lines and numbers of a text file, however it was saved. Every reader is built on this. */
#ifndef PB_TEXT_TEXT_H
#define PB_TEXT_TEXT_H

#include <stdio.h>

#include "base/error.h"
#include "base/number.h"

/* The most text held at once: a line, a CSV row, or what lies between a bookmark and its rewind. */
#define PB_TEXT_LIMIT ((size_t)64 << 20)

typedef enum pb_encoding { PB_UTF8, PB_UTF16_LITTLE, PB_UTF16_BIG } pb_encoding;

/* What a file's numbers have shown of its decimal mark. */
typedef struct pb_decimal_style {
    char usual;          /* trusted without proof */
    char seen;           /* 0 before the first */
    bool proven;         /* it stood where it could not part thousands */
    uint64_t first_line; /* where it was first seen... */
    pb_quote first;      /* ...and in which number */
} pb_decimal_style;

typedef struct pb_text {
    char *path;
    uint64_t line; /* of the last line given out, from 1 */
    pb_decimal_style decimal;

    FILE *file;
    pb_encoding encoding;
    bool started, ended, after_return;
    const char *refusal; /* what the file turned out to be, if not text */
    char *buffer;        /* UTF-8, with LF for every line end */
    size_t capacity, next, end;
    bool has_bookmark;
    size_t bookmark;
    uint64_t bookmark_line;
} pb_text;

/* `text` may be closed whether or not this succeeds. With `missing`, a file that does not exist
 * sets it and is no error. */
pb_status pb_text_open(pb_text *text, const char *path, bool *missing, pb_error *error);
void pb_text_close(pb_text *text);

/* The next line without its end, valid until the next call. Its `bytes` are NULL after the last. */
pb_status pb_text_line(pb_text *text, pb_span *line, pb_error *error);

/* The same, but trimmed, and skipping blank lines. */
pb_status pb_text_filled_line(pb_text *text, pb_span *line, pb_error *error);

/* Reads on until the buffer holds so many bytes past `next`, unless the file ends or is refused. */
pb_status pb_text_hold(pb_text *text, size_t size, pb_error *error);

/* Looking ahead, in pipes too: a rewind returns to the one bookmark, and removes it. */
void pb_text_bookmark(pb_text *text);
void pb_text_rewind(pb_text *text);

static inline size_t pb_text_looked_ahead(const pb_text *text) {
    return text->next - text->bookmark;
}

/* These read `word` from the current line, and call it `what` if it is bad. A file may use decimal
 * points or commas, but not both. A whole number may be written as 3.0 or 3e2. */
pb_status pb_text_number(pb_text *text, pb_span word, const char *what, pb_number *number,
                         pb_error *error);
pb_status pb_text_integer(pb_text *text, pb_span word, const char *what, int64_t *value,
                          pb_error *error);

/* For a number that the caller has parsed from `word`: holds it to the file's decimal mark. */
pb_status pb_text_note_mark(pb_text *text, pb_span word, const pb_number *number, pb_error *error);

/* Call after the last number. Fails if the file never showed whether its 1,234 is over 1000. */
pb_status pb_text_settle_mark(const pb_text *text, pb_error *error);

/* Puts "PATH:LINE: " before the message, or "PATH: " for line 0. */
void pb_locate_error(pb_error *error, const char *path, uint64_t line);

#define pb_fail_at(error, status, path, line, ...)                                                 \
    (pb_set_error(error, status, __VA_ARGS__), pb_locate_error(error, path, line), (status))

/* Fails with PB_ERR_FORMAT at the current line. */
#define pb_text_fail(text, error, ...)                                                             \
    pb_fail_at(error, PB_ERR_FORMAT, (text)->path, (text)->line, __VA_ARGS__)

#endif
