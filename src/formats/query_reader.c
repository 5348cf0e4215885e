/* Streams queries from a scenario or a CSV, and judges answers by the lengths written there. */
#include "formats/query_reader.h"

#include <math.h>

#include "base/file_size.h"
#include "formats/places.h"
#include "formats/scenario.h"

struct pb_query_reader {
    pb_layout layout;
    pb_text text;
    size_t scenario_columns; /* 0 for a CSV */
    pb_csv_table table;
    size_t cost_column, status_column;
    int decimals; /* the most that any length has had */
    bool failed;
};

/* A length's own text understates its precision, because writers drop trailing zeros: "3" beside
 * "3.41421" means 3.00000. So a length is taken to have as many decimals as any in its file, unless
 * that would give it more significant digits than both its own and the six that %g writes. */
double pb_length_tolerance(const pb_number *length, int file_decimals, bool exact) {
    enum { LEAST_DIGITS = 6 };
    const double promised_accuracy = 1e-6; /* of an answer, relative */
    int dropped = length->digits < LEAST_DIGITS ? LEAST_DIGITS - length->digits : 0;
    int decimals = length->decimals + dropped;
    if (file_decimals > 0 && file_decimals < decimals)
        decimals = file_decimals;
    return 0.5 * pb_power_of_ten(-decimals) + (exact ? 0 : promised_accuracy * length->value);
}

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

pb_status pb_read_length(pb_text *text, pb_span word, const char *what, pb_number *length,
                         int *file_decimals, pb_error *error) {
    pb_status status = pb_text_number(text, word, what, length, error);
    if (status != PB_OK)
        return status;
    if (length->value < 0)
        return pb_text_fail(text, error, "%s %s is negative; write inf where there is no path",
                            what, pb_quoted(word).text);
    if (isfinite(length->value) && length->decimals > *file_decimals)
        *file_decimals = length->decimals;
    return PB_OK;
}

static pb_status expect_length(pb_query_reader *reader, pb_span word, pb_query_row *row,
                               pb_error *error) {
    const char *what = reader->scenario_columns ? "the length" : "the expected cost";
    pb_number length;
    pb_status status = pb_read_length(&reader->text, word, what, &length, &reader->decimals, error);
    if (status != PB_OK || isnan(length.value))
        return status;
    if (isinf(length.value)) {
        row->expectation = PB_EXPECT_NO_PATH;
        return PB_OK;
    }
    if (reader->scenario_columns && length.value == 0 && !is_same_place(row))
        return PB_OK;
    row->expectation = PB_EXPECT_COST;
    row->expected = length.value;
    bool exact = pb_place_axes(&reader->layout) == 1 && reader->decimals == 0;
    row->tolerance = pb_length_tolerance(&length, reader->decimals, exact);
    return PB_OK;
}

/* Any other word in a `status` column is the user's own business. */
bool pb_says_no_path(pb_span status) {
    for (pb_outcome outcome = PB_OUT_OF_BOUNDS; status.size && outcome <= PB_NO_PATH; outcome++)
        if (pb_span_is(status, pb_outcome_name(outcome)))
            return true;
    return pb_span_is(status, pb_outcome_name(PB_NEAREST)); /* its cost is to another place */
}

/* As pb_scenario_next. */
static pb_status next_csv_row(pb_query_reader *reader, pb_query_row *row, pb_span *length,
                              pb_error *error) {
    pb_csv_table *table = &reader->table;
    bool found;
    *length = (pb_span){0};
    pb_status status = pb_csv_table_next(table, &found, error);
    if (!found)
        return status;
    row->line = table->csv.line;
    *length = pb_csv_table_field(table, reader->cost_column);
    if (pb_says_no_path(pb_csv_table_field(table, reader->status_column))) {
        row->expectation = PB_EXPECT_NO_PATH;
        length->size = 0;
    }
    return pb_read_places(table, &reader->layout, &row->from, &row->to, error);
}

static pb_status next_row(pb_query_reader *reader, pb_query_row *row, bool *found,
                          pb_error *error) {
    const pb_layout *layout = &reader->layout;
    *row = (pb_query_row){0};
    pb_span length;
    pb_status status =
        reader->scenario_columns
            ? pb_scenario_next(&reader->text, layout, reader->scenario_columns, row, &length, error)
            : next_csv_row(reader, row, &length, error);
    if (status == PB_OK && length.size && pb_query_reader_has_costs(reader))
        status = expect_length(reader, length, row, error);
    row->query = (pb_query){pb_place_site(layout, row->from), pb_place_site(layout, row->to)};
    *found = status == PB_OK && length.bytes;
    return status;
}

/* Learns the file's decimals from its first rows. A bad row is reported when its turn comes. */
static pb_status sample_lengths(pb_query_reader *reader, pb_error *error) {
    enum { SAMPLE_BYTES = 1 << 16 };
    pb_text *text = &reader->text;
    pb_text_bookmark(text);
    pb_status status = PB_OK;
    pb_error cause;
    for (bool found = true; found && pb_text_looked_ahead(text) < SAMPLE_BYTES;) {
        pb_query_row row;
        status = next_row(reader, &row, &found, &cause);
    }
    pb_text_rewind(text);
    if (status == PB_OK || status == PB_ERR_FORMAT)
        return PB_OK;
    return pb_fail(error, status, "%s", cause.message);
}

static pb_status open_csv(pb_query_reader *reader, pb_error *error) {
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_place_columns(&reader->layout, columns);
    reader->cost_column = count;
    columns[count++] = (pb_column){"cost", "length", true};
    reader->status_column = count;
    columns[count++] = (pb_column){"status", NULL, true};
    return pb_csv_table_open(&reader->table, &reader->text, columns, count, error);
}

pb_status pb_open_queries(pb_text *text, const char *path, bool *is_scenario, pb_error *error) {
    *is_scenario = pb_has_extension(path, ".scen");
    pb_status status = pb_text_open(text, path, NULL, error);
    if (status == PB_OK && !*is_scenario && !pb_has_extension(path, ".csv"))
        status = pb_scenario_detect(text, is_scenario, error);
    return status;
}

static pb_status start_reading(pb_query_reader *reader, const char *path, pb_error *error) {
    pb_text *text = &reader->text;
    bool is_scenario;
    pb_status status = pb_open_queries(text, path, &is_scenario, error);
    if (status != PB_OK)
        return status;
    status = is_scenario ? pb_scenario_open(text, &reader->layout, &reader->scenario_columns, error)
                         : open_csv(reader, error);
    return status == PB_OK ? sample_lengths(reader, error) : status;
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
    pb_status status = start_reading(opened, path, error);
    if (status == PB_OK)
        *reader = opened;
    else
        pb_query_reader_close(opened);
    return status;
}

pb_status pb_query_reader_read(pb_query_reader *reader, pb_query_row *rows, size_t capacity,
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

uint64_t pb_query_reader_guess_rest(const pb_query_reader *reader, uint64_t rows_read) {
    const pb_text *text = &reader->text;
    double unread = (double)(text->end - text->next);
    double used = (double)ftello(text->file) - unread;
    double size = (double)pb_file_size(text->file);
    return used > 0 && size > used ? (uint64_t)((size - used) / used * (double)rows_read) : 0;
}

bool pb_query_reader_has_costs(const pb_query_reader *reader) {
    if (reader->scenario_columns) /* a mesh's has any-angle lengths, which are not its graph's */
        return !reader->layout.mesh;
    return pb_csv_table_has(&reader->table, reader->cost_column);
}

void pb_query_reader_close(pb_query_reader *reader) {
    if (!reader)
        return;
    pb_csv_close(&reader->table.csv);
    pb_text_close(&reader->text);
    free(reader);
}
