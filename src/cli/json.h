/* Prints one JSON value on a line. Give a `key` inside an object, and NULL elsewhere. */
#ifndef PB_CLI_JSON_H
#define PB_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct pb_json {
    FILE *file;
    bool needs_comma;
} pb_json;

/* Opens the outermost object, and closes it and its line. Write errors stay in the FILE. */
pb_json pb_json_begin(FILE *file);
void pb_json_end(pb_json *json);

void pb_json_begin_object(pb_json *json, const char *key);
void pb_json_end_object(pb_json *json);
void pb_json_begin_array(pb_json *json, const char *key);
void pb_json_end_array(pb_json *json);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void pb_json_text(pb_json *json, const char *key, const char *text);
void pb_json_count(pb_json *json, const char *key, uint64_t count);
void pb_json_integer(pb_json *json, const char *key, int64_t integer);
void pb_json_number(pb_json *json, const char *key, double number); /* null unless finite */
void pb_json_bool(pb_json *json, const char *key, bool truth);
void pb_json_null(pb_json *json, const char *key);

#endif
