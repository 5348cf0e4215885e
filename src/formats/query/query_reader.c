/* Streams queries from a scenario or a CSV, and judges answers by the lengths written there. */
#include "formats/query/query_reader.h"

#include <math.h>

#include "base/file_size.h"
#include "formats/query/places.h"
#include "formats/query/query_source.h"
#include "formats/query/scenario.h"

struct pb_query_reader {
    pb_layout layout;
    pb_query_source source;
};

static bool is_same_place(const pb_query_row *row) {
    return row->from.x == row->to.x && row->from.y == row->to.y && row->from.z == row->to.z;
}

bool pb_answer_matches(const pb_query_row *row, const pb_answer *answer) {
    if (answer->outcome == PB_BAD_TABLE)
        return false;
    if (row->expectation == PB_EXPECT_NOTHING)
        return true;
    if (row->expectation == PB_EXPECT_NO_PATH)
        return answer->outcome != PB_FOUND;
    if (answer->outcome == PB_FOUND)
        return fabs(answer->cost - row->expected) <= row->tolerance;
    return answer->outcome == PB_START_BLOCKED && row->expected == 0 && is_same_place(row);
}

static pb_status next_row(void *context, void *out, bool *found, pb_error *error) {
    pb_query_reader *reader = context;
    pb_query_source *source = &reader->source;
    const pb_layout *layout = &reader->layout;
    pb_query_row *row = out;
    *row = (pb_query_row){0};
    pb_span length = {0};
    pb_status status;
    if (source->scenario_columns) {
        status =
            pb_scenario_next(&source->text, layout, source->scenario_columns, row, &length, error);
        *found = status == PB_OK && length.bytes;
    } else {
        status = pb_csv_table_next(&source->table, found, error);
        row->line = source->table.csv.line;
        if (*found)
            status = pb_read_places(&source->table, layout, &row->from, &row->to, error);
    }
    if (!*found)
        return status;
    pb_expected expected = {0};
    if (status == PB_OK && (!source->scenario_columns || pb_query_reader_has_costs(reader)))
        status = pb_query_source_expect(source, length, !is_same_place(row), &expected, error);
    row->query = (pb_query){pb_place_site(layout, row->from), pb_place_site(layout, row->to)};
    row->expectation = expected.kind;
    row->expected = expected.cost;
    row->tolerance = expected.tolerance;
    *found = status == PB_OK;
    return status;
}

pb_status pb_query_reader_open(const char *path, const pb_layout *layout, pb_query_reader **reader,
                               pb_error *error) {
    if (reader)
        *reader = NULL;
    if (!path || !layout || !reader)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path, layout and reader must not be NULL");
    pb_query_reader *opened = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    opened->layout = *layout;
    opened->source =
        (pb_query_source){.next = next_row, .reader = opened, .axes = pb_place_axes(layout)};
    pb_query_row spare;
    pb_status status = pb_query_source_open(&opened->source, path, layout, &spare, error);
    if (status == PB_OK)
        *reader = opened;
    else
        pb_query_reader_close(opened);
    return status;
}

pb_status pb_query_reader_read(pb_query_reader *reader, pb_query_row *rows, size_t capacity,
                               size_t *count, pb_error *error) {
    return pb_query_source_read(&reader->source, rows, sizeof *rows, capacity, count, error);
}

uint64_t pb_query_reader_guess_rest(const pb_query_reader *reader, uint64_t rows_read) {
    const pb_text *text = &reader->source.text;
    double unread = (double)(text->end - text->next);
    double used = (double)ftello(text->file) - unread;
    double size = (double)pb_file_size(text->file);
    return used > 0 && size > used ? (uint64_t)((size - used) / used * (double)rows_read) : 0;
}

bool pb_query_reader_has_costs(const pb_query_reader *reader) {
    /* A mesh's scenario has any-angle lengths, which are not its graph's. */
    return pb_query_source_has_lengths(&reader->source) &&
           !(reader->source.scenario_columns && reader->layout.mesh);
}

void pb_query_reader_close(pb_query_reader *reader) {
    if (!reader)
        return;
    pb_query_source_close(&reader->source);
    free(reader);
}
