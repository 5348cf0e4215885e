/* Reads Moving AI scenarios. A row is bucket, map, width, height, start x and y, goal x and y, and
 * length; the old form lacks the header, the width and the height. */
#include "formats/query/scenario.h"

#include <inttypes.h>

#include "formats/query/places.h"

enum { OLD_COLUMNS = 7, COLUMNS = 9, MOST_WORDS = 32 };

static bool is_header(pb_span line) {
    return line.size && pb_lower(line.bytes[0]) == 'v' &&
           pb_span_is(pb_next_word(&line), "version");
}

/* Skips comments, and the headers that joined files repeat. */
static pb_status next_row(pb_text *text, pb_span *line, pb_error *error) {
    for (;;) {
        pb_status status = pb_text_filled_line(text, line, error);
        if (status != PB_OK || !line->bytes)
            return status;
        if (line->bytes[0] == '#')
            continue;
        if (!is_header(*line))
            return PB_OK;
        pb_span version = pb_span_trim(pb_span_after(*line, strlen("version")));
        pb_number number;
        if (pb_span_is(version, "2"))
            return pb_text_fail(text, error,
                                "this is a dynamic scenario, with its own map; replay it instead");
        if (!pb_parse_number(version, &number) || (number.value != 1 && number.value != 0))
            return pb_text_fail(text, error, "unknown scenario version %s; expected 1",
                                pb_quoted(version).text);
    }
}

pb_status pb_scenario_detect(pb_text *text, bool *is_scenario, pb_error *error) {
    pb_span line, words[1];
    int64_t bucket;
    pb_text_bookmark(text);
    pb_status status = pb_text_filled_line(text, &line, error);
    *is_scenario = status == PB_OK && line.bytes &&
                   (is_header(line) || (pb_split_words(line, words, 1) >= OLD_COLUMNS &&
                                        pb_parse_integer(words[0], &bucket)));
    pb_text_rewind(text);
    return status;
}

pb_status pb_scenario_open(pb_text *text, size_t *columns, pb_error *error) {
    pb_span line;
    pb_text_bookmark(text);
    pb_status status = pb_text_filled_line(text, &line, error);
    if (status == PB_OK && !line.bytes)
        status = pb_fail_at(error, PB_ERR_FORMAT, text->path, 0, "the file is empty");
    pb_text_rewind(text);
    if (status != PB_OK)
        return status;
    pb_text_bookmark(text);
    status = next_row(text, &line, error);
    bool old = status == PB_OK && line.bytes && pb_split_words(line, NULL, 0) == OLD_COLUMNS;
    *columns = old ? OLD_COLUMNS : COLUMNS;
    pb_text_rewind(text);
    return status;
}

/* *count is 0 after the last row. Counting from the right lets the map's name hold spaces. */
static pb_status split_row(pb_text *text, size_t columns, pb_span words[MOST_WORDS], size_t *count,
                           pb_error *error) {
    pb_span line;
    *count = 0;
    pb_status status = next_row(text, &line, error);
    if (status != PB_OK)
        return status;
    if (!line.bytes)
        return pb_text_settle_mark(text, error);
    *count = pb_split_words(line, words, MOST_WORDS);
    bool sized = columns == COLUMNS;
    if (*count < columns || *count > (sized ? MOST_WORDS : columns))
        return pb_text_fail(text, error,
                            "the row has %zu columns; expected %zu: bucket, map, %sstart x, "
                            "start y, goal x, goal y, length",
                            *count, columns, sized ? "width, height, " : "");
    return PB_OK;
}

pb_status pb_scenario_next(pb_text *text, const pb_layout *layout, size_t columns,
                           pb_query_row *row, pb_span *length, pb_error *error) {
    static const char *const names[] = {"the width", "the height", "start x",
                                        "start y",   "goal x",     "goal y"};
    enum { NAME_COUNT = sizeof names / sizeof *names };
    *length = (pb_span){0};
    pb_span words[MOST_WORDS];
    size_t count;
    pb_status status = split_row(text, columns, words, &count, error);
    if (status != PB_OK || count == 0)
        return status;
    bool sized = columns == COLUMNS && !pb_has_points(layout);
    int64_t values[NAME_COUNT] = {layout->width, pb_layer_height(layout)};
    for (size_t i = sized ? 0 : 2; status == PB_OK && i < NAME_COUNT; i++)
        status = pb_read_coordinate(text, layout, words[count + i - NAME_COUNT - 1], names[i],
                                    &values[i], error);
    if (status != PB_OK)
        return status;
    if (!layout->mesh && (values[0] != layout->width || values[1] != pb_layer_height(layout)))
        return pb_text_fail(text, error,
                            "the row is for %s, a map of %" PRId64 " x %" PRId64
                            ", but this map is %" PRIu32 " x %" PRIu32,
                            pb_quoted(words[1]).text, values[0], values[1], layout->width,
                            pb_layer_height(layout));
    row->line = text->line;
    int64_t layer = layout->compass ? PB_ANY_HEADING : 0;
    row->from = (pb_place){values[2], values[3], layer};
    row->to = (pb_place){values[4], values[5], layer};
    *length = words[count - 1];
    return PB_OK;
}

pb_status pb_scenario_map_name(const char *path, char *name, size_t size, pb_error *error) {
    pb_text text;
    pb_span line = {0}, words[MOST_WORDS];
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = next_row(&text, &line, error);
    size_t count = status == PB_OK && line.bytes ? pb_split_words(line, words, MOST_WORDS) : 0;
    name[0] = '\0';
    if (count >= OLD_COLUMNS && count <= MOST_WORDS) {
        pb_span last = words[count < COLUMNS ? 1 : count - COLUMNS + 1];
        const char *end = last.bytes + last.size, *start = end;
        while (start > words[1].bytes && start[-1] != '/' && start[-1] != '\\')
            start--;
        snprintf(name, size, "%.*s", (int)(end - start), start);
    }
    pb_text_close(&text);
    return status;
}
