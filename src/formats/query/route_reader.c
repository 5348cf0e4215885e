/* Reads points, and streams any-angle queries from a scenario or a CSV. */
#include <math.h>
#include <stdlib.h>

#include "formats/query/query_source.h"
#include "formats/query/route_files.h"
#include "formats/query/scenario.h"

enum { MOST_WORDS = 6 }; /* two places in 3D, or in 2D and a scenario's length */

struct pb_route_reader {
    pb_query_source source;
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

static pb_status next_words(pb_query_source *source, pb_span words[MOST_WORDS], uint64_t *line,
                            bool *found, pb_error *error) {
    if (source->scenario_columns) {
        pb_status status =
            pb_scenario_next_words(&source->text, source->scenario_columns, words, error);
        *found = status == PB_OK && words[0].bytes;
        *line = source->text.line;
        return status;
    }
    pb_status status = pb_csv_table_next(&source->table, found, error);
    for (size_t i = 0; *found && i < 2 * source->axes; i++)
        words[i] = pb_csv_table_field(&source->table, i);
    *line = source->table.csv.line;
    return status;
}

static pb_status read_point(pb_query_source *source, const pb_span *words, unsigned end,
                            pb_point *point, pb_error *error) {
    double values[3] = {0};
    for (unsigned axis = 0; axis < source->axes; axis++) {
        const char *name = pb_route_column(end, axis);
        pb_span word = words[end * source->axes + axis];
        pb_number number;
        pb_status status = pb_text_number(&source->text, word, name, &number, error);
        if (status != PB_OK)
            return status;
        if (!isfinite(number.value))
            return pb_text_fail(&source->text, error, "%s %s is not finite", name,
                                pb_quoted(word).text);
        values[axis] = number.value;
    }
    *point = (pb_point){values[0], values[1], values[2]};
    return PB_OK;
}

static pb_status next_row(void *source, void *out, bool *found, pb_error *error) {
    pb_span words[MOST_WORDS] = {{0}};
    pb_route_row *row = out;
    pb_route_query *query = &row->query;
    *row = (pb_route_row){0};
    pb_status status = next_words(source, words, &row->line, found, error);
    if (!*found)
        return status;
    status = read_point(source, words, 0, &query->from, error);
    if (status == PB_OK)
        status = read_point(source, words, 1, &query->to, error);
    bool apart = query->from.x != query->to.x || query->from.y != query->to.y;
    pb_expected expected = {0};
    if (status == PB_OK)
        status = pb_query_source_expect(source, words[PB_QUERY_WORDS - 1], apart, &expected, error);
    row->expectation = expected.kind;
    row->expected = expected.cost;
    row->tolerance = expected.tolerance;
    *found = status == PB_OK;
    return status;
}

pb_status pb_route_reader_open(const char *path, pb_up up, pb_route_reader **reader,
                               pb_error *error) {
    pb_route_reader *opened = calloc(1, sizeof *opened);
    *reader = NULL;
    if (!opened)
        return pb_fail_memory(error);
    pb_query_source *source = &opened->source;
    *source = (pb_query_source){.next = next_row, .reader = source, .axes = pb_point_axes(up)};
    pb_route_row spare;
    pb_status status = pb_query_source_open(source, path, NULL, &spare, error);
    if (status == PB_OK)
        *reader = opened;
    else
        pb_route_reader_close(opened);
    return status;
}

pb_status pb_route_reader_read(pb_route_reader *reader, pb_route_row *rows, size_t capacity,
                               size_t *count, pb_error *error) {
    return pb_query_source_read(&reader->source, rows, sizeof *rows, capacity, count, error);
}

bool pb_route_reader_has_lengths(const pb_route_reader *reader) {
    return pb_query_source_has_lengths(&reader->source);
}

void pb_route_reader_close(pb_route_reader *reader) {
    if (!reader)
        return;
    pb_query_source_close(&reader->source);
    free(reader);
}
