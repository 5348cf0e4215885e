/* The writer of JSON and CSV, whose output is valid whatever the text and numbers given.
 *
 * Give a `key` inside an object, and NULL elsewhere. A row of CSV is an object without its keys,
 * and the header is one without its values, so one function prints a record in any syntax. In CSV,
 * null is an empty field, and an array is quoted JSON, which must hold only numbers
 * and pb_json_id's names. */
#ifndef PB_TEXT_WRITER_H
#define PB_TEXT_WRITER_H

#include <stdio.h>

#include "text/printer.h"

typedef enum pb_syntax { PB_JSON_SPACED, PB_JSON_COMPACT, PB_CSV_ROWS, PB_CSV_HEADER } pb_syntax;

enum { PB_JSON_ROOM = 256 };

/* Starts as all zero but for `syntax`, which may change between rows, and `printer` or `file`.
 * Write errors stay in those. */
typedef struct pb_json {
    pb_printer *printer;
    FILE *file;
    pb_syntax syntax;
    unsigned depth;
    bool needs_comma;
    const char *line_break;
    size_t used;
    char buffer[16 * PB_JSON_ROOM];
} pb_json;

/* Passes on what has been written. Call it before using or closing the printer. */
void pb_json_flush(pb_json *json);

/* One object on a line of a stream: these open it, and close and flush it. */
pb_json pb_json_begin(FILE *file);
void pb_json_end(pb_json *json);

/* An outermost object is a row, and its end is that of its line. */
void pb_json_begin_object(pb_json *json, const char *key);
void pb_json_end_object(pb_json *json);
void pb_json_begin_array(pb_json *json, const char *key);
void pb_json_end_array(pb_json *json);

/* Puts `line_break`, such as "\n  ", before the next value or closing bracket. */
static inline void pb_json_break(pb_json *json, const char *line_break) {
    json->line_break = line_break;
}

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. In CSV, text is quoted, and follows an
 * apostrophe if a spreadsheet would take it for a formula. */
void pb_json_text(pb_json *json, const char *key, const char *text);
/* The same, but CSV keeps every byte, so that the name still joins with the user's own tables. */
void pb_json_name(pb_json *json, const char *key, const char *name);
/* A node's name: as pb_json_text, but CSV keeps bytes that are not UTF-8, and takes it in arrays.
 */
void pb_json_id(pb_json *json, const char *key, const char *name);
/* For a word of our own, which CSV leaves unquoted. */
void pb_json_word(pb_json *json, const char *key, const char *word);

void pb_json_count(pb_json *json, const char *key, uint64_t count);
void pb_json_integer(pb_json *json, const char *key, int64_t integer);
void pb_json_number(pb_json *json, const char *key, double number); /* null unless finite */
void pb_json_exact(pb_json *json, const char *key, double number);  /* to read back the same */
void pb_json_bool(pb_json *json, const char *key, bool truth);
void pb_json_null(pb_json *json, const char *key);

/* For a value that the caller formats: put up to PB_JSON_ROOM bytes where the first says, and give
 * their end to the second. */
char *pb_json_begin_value(pb_json *json, const char *key);
static inline void pb_json_end_value(pb_json *json, const char *end) {
    if (json->syntax != PB_CSV_HEADER)
        json->used = (size_t)(end - json->buffer);
}

#endif
