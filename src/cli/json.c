/* Prints JSON that is valid whatever the text and numbers given. */
#include "cli/json.h"

#include <inttypes.h>
#include <math.h>

#include <pathbake/query_file.h>

/* The length of the well-formed UTF-8 sequence of two or more bytes at `text`, or 0. */
static size_t sequence_length(const unsigned char *text) {
    if (text[0] < 0xC2 || text[0] > 0xF4)
        return 0;
    size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t code = text[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3Fu);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

static void print_string(FILE *file, const char *text) {
    fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            fputs("\\ufffd", file);
        else if (*at == '"' || *at == '\\')
            fprintf(file, "\\%c", *at);
        else if (*at < ' ' || *at == 0x7F)
            fprintf(file, "\\u%04x", *at);
        else
            fwrite(at, 1, length, file);
        at += length ? length : 1;
    }
    fputc('"', file);
}

static void begin_value(pb_json *json, const char *key) {
    if (json->needs_comma)
        fputs(", ", json->file);
    json->needs_comma = true;
    if (key) {
        print_string(json->file, key);
        fputs(": ", json->file);
    }
}

static void print_word(pb_json *json, const char *key, const char *word) {
    begin_value(json, key);
    fputs(word, json->file);
}

pb_json pb_json_begin(FILE *file) {
    pb_json json = {.file = file};
    pb_json_begin_object(&json, NULL);
    return json;
}

void pb_json_end(pb_json *json) {
    fputs("}\n", json->file);
}

void pb_json_begin_object(pb_json *json, const char *key) {
    print_word(json, key, "{");
    json->needs_comma = false;
}

void pb_json_end_object(pb_json *json) {
    fputc('}', json->file);
    json->needs_comma = true;
}

void pb_json_begin_array(pb_json *json, const char *key) {
    print_word(json, key, "[");
    json->needs_comma = false;
}

void pb_json_end_array(pb_json *json) {
    fputc(']', json->file);
    json->needs_comma = true;
}

void pb_json_text(pb_json *json, const char *key, const char *text) {
    if (!text) {
        pb_json_null(json, key);
        return;
    }
    begin_value(json, key);
    print_string(json->file, text);
}

void pb_json_count(pb_json *json, const char *key, uint64_t count) {
    begin_value(json, key);
    fprintf(json->file, "%" PRIu64, count);
}

void pb_json_integer(pb_json *json, const char *key, int64_t integer) {
    begin_value(json, key);
    fprintf(json->file, "%" PRId64, integer);
}

void pb_json_number(pb_json *json, const char *key, double number) {
    char text[PB_COST_TEXT_SIZE] = "null";
    if (isfinite(number))
        pb_format_cost(number, text);
    print_word(json, key, text);
}

void pb_json_bool(pb_json *json, const char *key, bool truth) {
    print_word(json, key, truth ? "true" : "false");
}

void pb_json_null(pb_json *json, const char *key) {
    print_word(json, key, "null");
}
