/* Reads points, and streams any-angle queries from a scenario or a CSV. */
#include <math.h>
#include <stdlib.h>

#include "formats/csv_table.h"
#include "formats/query_reader.h"
#include "formats/route_files.h"
#include "formats/scenario.h"

/* A row's words: the start's coordinates, the goal's, and then these. */
enum { LENGTH_WORD, STATUS_WORD, MOST_WORDS = 8 };

struct pb_route_reader {
    unsigned axes;
    pb_text text;
    size_t scenario_columns; /* 0 for a CSV */
    pb_csv_table table;
    int decimals; /* the most that any length has had */
    bool failed;
};

pb_status pb_parse_point(const char *text, pb_up up, pb_point *point, pb_error *error) {
    double values[3] = {0};
    const char *rest = text;
    for (unsigned axis = 0, axes = pb_point_axes(up); axis < axes; axis++) {
        size_t size = strcspn(rest, ",");
        pb_number number;
        if ((rest[size] == ',') != (axis + 1 < axes) ||
            !pb_parse_number(pb_span_trim((pb_span){rest, size}), &number) ||
            !isfinite(number.value))
            return pb_fail(error, PB_ERR_ARGUMENT, "%s is not a place; write %s",
                           pb_quoted(pb_span_of(text)).text,
                           axes == 2 ? "x,y, such as 3.5,7"
                                     : "x,y,z on a 3D mesh, such as 3.5,0,7");
        values[axis] = number.value;
        rest += size + 1;
    }
    *point = (pb_point){values[0], values[1], values[2]};
    return PB_OK;
}

static pb_status open_csv(pb_route_reader *reader, pb_error *error) {
    pb_column columns[MOST_WORDS];
    size_t count = 0;
    for (unsigned end = 0; end < 2; end++)
        for (unsigned axis = 0; axis < reader->axes; axis++)
            columns[count++] = (pb_column){.name = pb_route_column(end, axis)};
    columns[count++] = (pb_column){.name = "cost", .alias = "length", .optional = true};
    columns[count++] = (pb_column){.name = "status", .optional = true};
    return pb_csv_table_open(&reader->table, &reader->text, columns, count, error);
}

static pb_status start_reading(pb_route_reader *reader, const char *path, pb_error *error) {
    bool is_scenario;
    pb_status status = pb_open_queries(&reader->text, path, &is_scenario, error);
    if (status != PB_OK)
        return status;
    if (is_scenario && reader->axes == 3)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "a scenario's places are flat, but the mesh is 3D; use a CSV with "
                          "from_x,from_y,from_z,to_x,to_y,to_z");
    return is_scenario ? pb_scenario_open(&reader->text, NULL, &reader->scenario_columns, error)
                       : open_csv(reader, error);
}

pb_status pb_route_reader_open(const char *path, pb_up up, pb_route_reader **reader,
                               pb_error *error) {
    pb_route_reader *opened = calloc(1, sizeof *opened);
    *reader = NULL;
    if (!opened)
        return pb_fail_memory(error);
    opened->axes = pb_point_axes(up);
    pb_status status = start_reading(opened, path, error);
    if (status == PB_OK)
        *reader = opened;
    else
        pb_route_reader_close(opened);
    return status;
}

static pb_status next_words(pb_route_reader *reader, pb_span words[MOST_WORDS], uint64_t *line,
                            bool *found, pb_error *error) {
    if (reader->scenario_columns) {
        pb_status status =
            pb_scenario_next_words(&reader->text, reader->scenario_columns, words, error);
        *found = status == PB_OK && words[0].bytes;
        *line = reader->text.line;
        return status;
    }
    pb_status status = pb_csv_table_next(&reader->table, found, error);
    for (size_t i = 0; *found && i < reader->table.column_count; i++)
        words[i] = pb_csv_table_field(&reader->table, i);
    *line = reader->table.csv.line;
    return status;
}

static pb_status read_point(pb_route_reader *reader, const pb_span *words, unsigned end,
                            pb_point *point, pb_error *error) {
    double values[3] = {0};
    for (unsigned axis = 0; axis < reader->axes; axis++) {
        const char *name = pb_route_column(end, axis);
        pb_span word = words[end * reader->axes + axis];
        pb_number number;
        pb_status status = pb_text_number(&reader->text, word, name, &number, error);
        if (status != PB_OK)
            return status;
        if (!isfinite(number.value))
            return pb_text_fail(&reader->text, error, "%s %s is not finite", name,
                                pb_quoted(word).text);
        values[axis] = number.value;
    }
    *point = (pb_point){values[0], values[1], values[2]};
    return PB_OK;
}

static pb_status read_length(pb_route_reader *reader, pb_span word, pb_route_row *row,
                             pb_error *error) {
    pb_number length;
    pb_status status =
        pb_read_length(&reader->text, word, "the length", &length, &reader->decimals, error);
    if (status != PB_OK || isnan(length.value))
        return status;
    bool apart = row->query.from.x != row->query.to.x || row->query.from.y != row->query.to.y;
    if (isinf(length.value)) {
        row->expectation = PB_EXPECT_NO_PATH;
    } else if (length.value > 0 || !apart || !reader->scenario_columns) {
        row->expectation = PB_EXPECT_COST;
        row->expected = length.value;
        row->tolerance = pb_length_tolerance(&length, reader->decimals, false);
    }
    return PB_OK;
}

static pb_status next_row(pb_route_reader *reader, pb_route_row *row, bool *found,
                          pb_error *error) {
    pb_span words[MOST_WORDS] = {{0}}, *rest = words + (size_t)2 * reader->axes;
    *row = (pb_route_row){0};
    pb_status status = next_words(reader, words, &row->line, found, error);
    if (!*found)
        return status;
    status = read_point(reader, words, 0, &row->query.from, error);
    if (status == PB_OK)
        status = read_point(reader, words, 1, &row->query.to, error);
    if (pb_says_no_path(rest[STATUS_WORD]))
        row->expectation = PB_EXPECT_NO_PATH;
    else if (status == PB_OK && rest[LENGTH_WORD].size)
        status = read_length(reader, rest[LENGTH_WORD], row, error);
    *found = status == PB_OK;
    return status;
}

pb_status pb_route_reader_read(pb_route_reader *reader, pb_route_row *rows, size_t capacity,
                               size_t *count, pb_error *error) {
    *count = 0;
    if (reader->failed)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: an earlier read failed", reader->text.path);
    pb_status status = PB_OK;
    for (bool found = true; found && *count < capacity; *count += found)
        status = next_row(reader, &rows[*count], &found, error);
    reader->failed = status != PB_OK;
    return status;
}

bool pb_route_reader_has_lengths(const pb_route_reader *reader) {
    return reader->scenario_columns ||
           pb_csv_table_has(&reader->table, (size_t)2 * reader->axes + LENGTH_WORD);
}

void pb_route_reader_close(pb_route_reader *reader) {
    if (!reader)
        return;
    pb_csv_close(&reader->table.csv);
    pb_text_close(&reader->text);
    free(reader);
}
