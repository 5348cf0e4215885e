/* Writes JSON and CSV: the punctuation between values, and the escapes within them. */
#include "text/writer.h"

#include <math.h>
#include <pathbake/query_file.h>

#include "base/number.h"

void pb_json_flush(pb_json *json) {
    if (json->file)
        fwrite(json->buffer, 1, json->used, json->file);
    else
        pb_print_bytes(json->printer, json->buffer, json->used);
    json->used = 0;
}

static inline bool is_full(const pb_json *json) {
    return json->used > sizeof json->buffer - 2 * (size_t)PB_JSON_ROOM;
}

/* There is then room for a value, and for the punctuation before it. */
static inline char *make_room(pb_json *json) {
    if (is_full(json))
        pb_json_flush(json);
    return json->buffer + json->used;
}

static inline char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

/* For short pieces of our own. */
static inline void add(pb_json *json, const char *text) {
    json->used = (size_t)(put_text(make_room(json), text) - json->buffer);
}

static inline bool is_csv(const pb_json *json) {
    return json->syntax >= PB_CSV_ROWS;
}

static char *put_ascii(char *out, char c, bool csv) {
    if (!csv && (c < ' ' || c == 0x7F))
        return out + snprintf(out, sizeof "\\u0000", "\\u%04x", (unsigned char)c);
    if (c == '"' || (c == '\\' && !csv))
        *out++ = csv ? '"' : '\\';
    *out++ = c;
    return out;
}

static void add_quoted(pb_json *json, const char *opening, const char *text, bool any_bytes) {
    bool nested = is_csv(json) && json->depth > 1; /* JSON, within CSV's quotes */
    add(json, opening);
    while (*text) {
        char *out = make_room(json);
        for (char *full = out + PB_JSON_ROOM; *text && out < full;) {
            if ((unsigned char)*text < 0x80) {
                out = put_ascii(out, *text, is_csv(json) && !nested);
                if (*text++ == '"' && nested)
                    *out++ = '"';
                continue;
            }
            size_t size = any_bytes ? 1 : pb_character_size(text);
            if (size)
                out = (char *)memcpy(out, text, size) + size;
            else
                out = put_text(out, is_csv(json) ? PB_REPLACEMENT : "\\ufffd");
            text += size ? size : 1;
        }
        json->used = (size_t)(out - json->buffer);
    }
    add(json, nested ? "\"\"" : "\"");
}

static void add_line_break(pb_json *json) {
    add(json, json->line_break);
    json->line_break = NULL;
}

__attribute__((noinline)) static char *begin_any_value(pb_json *json, const char *key) {
    if (json->syntax == PB_CSV_HEADER && json->depth > 1)
        return make_room(json);
    bool spaced = json->syntax == PB_JSON_SPACED;
    char *out = make_room(json);
    if (json->needs_comma) {
        *out++ = ',';
        if (spaced && !json->line_break)
            *out++ = ' ';
        json->used = (size_t)(out - json->buffer);
    }
    json->needs_comma = true;
    if (json->line_break)
        add_line_break(json);
    if (key && json->syntax == PB_CSV_HEADER) {
        add(json, key);
    } else if (key && !is_csv(json)) {
        add_quoted(json, "\"", key, false);
        add(json, spaced ? ": " : ":");
    }
    return json->buffer + json->used;
}

/* Rows of CSV and the steps of paths come by the million, and need no more than a comma. */
static inline char *begin_value(pb_json *json, const char *key) {
    bool plain = json->syntax == PB_CSV_ROWS || (json->syntax == PB_JSON_COMPACT && !key);
    if (!plain || json->line_break || is_full(json))
        return begin_any_value(json, key);
    json->buffer[json->used] = ',';
    json->used += json->needs_comma;
    json->needs_comma = true;
    return json->buffer + json->used;
}

char *pb_json_begin_value(pb_json *json, const char *key) {
    return begin_value(json, key);
}

static inline void add_value(pb_json *json, const char *key, const char *text) {
    pb_json_end_value(json, put_text(begin_value(json, key), text));
}

static inline void open_bracket(pb_json *json, const char *key, const char *bracket) {
    add_value(json, key, bracket);
    json->depth++;
    json->needs_comma = false;
}

static inline void close_bracket(pb_json *json, const char *bracket) {
    if (json->line_break)
        add_line_break(json);
    pb_json_end_value(json, put_text(make_room(json), bracket));
    json->needs_comma = --json->depth > 0;
    if (!json->depth)
        add(json, "\n");
}

pb_json pb_json_begin(FILE *file) {
    pb_json json = {.file = file};
    pb_json_begin_object(&json, NULL);
    return json;
}

void pb_json_end(pb_json *json) {
    pb_json_end_object(json);
    pb_json_flush(json);
}

void pb_json_begin_object(pb_json *json, const char *key) {
    open_bracket(json, key, is_csv(json) ? "" : "{");
}

void pb_json_end_object(pb_json *json) {
    close_bracket(json, is_csv(json) ? "" : "}");
}

void pb_json_begin_array(pb_json *json, const char *key) {
    open_bracket(json, key, is_csv(json) && json->depth == 1 ? "\"[" : "[");
}

void pb_json_end_array(pb_json *json) {
    close_bracket(json, is_csv(json) && json->depth == 2 ? "]\"" : "]");
}

static void add_text(pb_json *json, const char *key, const char *text, bool guard,
                     bool keep_bytes) {
    if (!text || json->syntax == PB_CSV_HEADER || (is_csv(json) && !*text)) {
        pb_json_null(json, key);
        return;
    }
    char first = text[strspn(text, " \t\r\n")];
    bool formula = is_csv(json) && guard && first && strchr("=+-@", first);
    begin_value(json, key);
    add_quoted(json,
               is_csv(json) && json->depth > 1 ? "\"\""
               : formula                       ? "\"'"
                                               : "\"",
               text, keep_bytes);
}

void pb_json_text(pb_json *json, const char *key, const char *text) {
    add_text(json, key, text, true, false);
}

void pb_json_name(pb_json *json, const char *key, const char *name) {
    add_text(json, key, name, false, is_csv(json));
}

void pb_json_id(pb_json *json, const char *key, const char *name) {
    add_text(json, key, name, true, is_csv(json));
}

void pb_json_word(pb_json *json, const char *key, const char *word) {
    const char *quote = is_csv(json) ? "" : "\"";
    char *out = put_text(begin_value(json, key), quote);
    pb_json_end_value(json, put_text(put_text(out, word), quote));
}

void pb_json_count(pb_json *json, const char *key, uint64_t count) {
    pb_json_end_value(json, pb_put_unsigned(begin_value(json, key), count));
}

void pb_json_integer(pb_json *json, const char *key, int64_t integer) {
    pb_json_end_value(json, pb_put_integer(begin_value(json, key), integer));
}

void pb_json_number(pb_json *json, const char *key, double number) {
    if (!isfinite(number)) {
        pb_json_null(json, key);
        return;
    }
    char *out = begin_value(json, key);
    pb_json_end_value(json, out + pb_format_cost(number, out));
}

void pb_json_exact(pb_json *json, const char *key, double number) {
    if (isfinite(number))
        pb_json_end_value(json, pb_put_exact(begin_value(json, key), number));
    else
        pb_json_null(json, key);
}

void pb_json_bool(pb_json *json, const char *key, bool truth) {
    add_value(json, key, truth ? "true" : "false");
}

void pb_json_null(pb_json *json, const char *key) {
    add_value(json, key, is_csv(json) ? "" : "null");
}
