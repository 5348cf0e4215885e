#include <criterion/criterion.h>
#include <math.h>

#include "text/writer.h"

static char written[1 << 16];

static const char *write_rows(pb_syntax syntax, const char *text, int count) {
    FILE *file = fmemopen(written, sizeof written, "w");
    pb_json json = {.file = file, .syntax = syntax};
    while (count--) {
        pb_json_begin_object(&json, NULL);
        pb_json_text(&json, "text", text);
        pb_json_begin_array(&json, "path");
        for (int i = 0; i < 2; i++) {
            pb_json_begin_array(&json, NULL);
            pb_json_integer(&json, NULL, -i);
            pb_json_exact(&json, NULL, 0.1);
            pb_json_end_array(&json);
        }
        pb_json_end_array(&json);
        pb_json_word(&json, "status", "ok");
        pb_json_number(&json, "cost", INFINITY);
        pb_json_end_object(&json);
    }
    pb_json_flush(&json);
    fclose(file);
    return written;
}

Test(writer, one_record_in_every_syntax) {
    const char *text = "=\"\\\n\xFF\xC3\xA9";
    cr_expect_str_eq(write_rows(PB_CSV_HEADER, text, 1), "text,path,status,cost\n");
    cr_expect_str_eq(write_rows(PB_CSV_ROWS, text, 1),
                     "\"'=\"\"\\\n\xEF\xBF\xBD\xC3\xA9\",\"[[0,0.1],[-1,0.1]]\",ok,\n");
    cr_expect_str_eq(write_rows(PB_JSON_COMPACT, text, 1),
                     "{\"text\":\"=\\\"\\\\\\u000a\\ufffd\xC3\xA9\",\"path\":[[0,0.1],[-1,0.1]],"
                     "\"status\":\"ok\",\"cost\":null}\n");
    cr_expect_str_eq(write_rows(PB_JSON_SPACED, NULL, 1),
                     "{\"text\": null, \"path\": [[0, 0.1], [-1, 0.1]], \"status\": \"ok\", "
                     "\"cost\": null}\n");
}

Test(writer, text_and_rows_may_outgrow_the_buffer) {
    static char text[3001];
    memset(text, '\1', sizeof text - 1);
    size_t bare = strlen(write_rows(PB_JSON_COMPACT, "", 1));
    size_t row = bare + 3000 * strlen("\\u0001");
    cr_assert_eq(strlen(write_rows(PB_JSON_COMPACT, text, 3)), 3 * row);
    cr_expect_arr_eq(written, written + row, 2 * row);
}
