/* Opens a file of queries, streams its rows, and reads the lengths that answers are judged by. */
#include "formats/query/query_source.h"

#include <math.h>

#include "formats/query/places.h"
#include "formats/query/scenario.h"

enum { COST, STATUS }; /* the columns after the places */

static pb_status open_csv(pb_query_source *source, pb_error *error) {
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_place_columns(source->axes, columns);
    columns[count++] = (pb_column){"cost", "length", true};
    columns[count++] = (pb_column){"status", NULL, true};
    return pb_csv_table_open(&source->table, &source->text, columns, count, error);
}

static pb_status open_scenario(pb_query_source *source, const pb_layout *layout, pb_error *error) {
    const char *path = source->text.path;
    if (source->axes == 3)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "a scenario's places are x,y, but the mesh is 3D; use a CSV with "
                          "from_x,from_y,from_z,to_x,to_y,to_z");
    if (source->axes == 1)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "a scenario names cells, but the map is a graph; use a CSV with from,to");
    if (layout && layout->in_metres)
        return pb_fail_at(
            error, PB_ERR_FORMAT, path, 0,
            "a scenario is in cells, and this map is in metres (`in_metres`); give the "
            "queries as a CSV");
    return pb_scenario_open(&source->text, &source->scenario_columns, error);
}

/* Learns the file's decimals from its first rows. A bad row is reported when its turn comes. */
static pb_status sample_lengths(pb_query_source *source, void *spare, pb_error *error) {
    enum { SAMPLE_BYTES = 1 << 16 };
    pb_text *text = &source->text;
    pb_text_bookmark(text);
    pb_status status = PB_OK;
    pb_error cause;
    for (bool found = true; found && pb_text_looked_ahead(text) < SAMPLE_BYTES;)
        status = source->next(source->reader, spare, &found, &cause);
    pb_text_rewind(text);
    if (status == PB_OK || status == PB_ERR_FORMAT)
        return PB_OK;
    return pb_fail(error, status, "%s", cause.message);
}

pb_status pb_query_source_open(pb_query_source *source, const char *path, const pb_layout *layout,
                               void *spare, pb_error *error) {
    bool is_scenario = pb_has_extension(path, ".scen");
    pb_status status = pb_text_open(&source->text, path, NULL, error);
    if (status == PB_OK && !is_scenario && !pb_has_extension(path, ".csv"))
        status = pb_scenario_detect(&source->text, &is_scenario, error);
    if (status == PB_OK)
        status = is_scenario ? open_scenario(source, layout, error) : open_csv(source, error);
    return status == PB_OK ? sample_lengths(source, spare, error) : status;
}

void pb_query_source_close(pb_query_source *source) {
    pb_csv_close(&source->table.csv);
    pb_text_close(&source->text);
}

pb_status pb_query_source_read(pb_query_source *source, void *rows, size_t row_size,
                               size_t capacity, size_t *count, pb_error *error) {
    *count = 0;
    if (source->failed)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: an earlier read failed", source->text.path);
    pb_status status = PB_OK;
    for (bool found = true; found && *count < capacity; *count += found)
        status = source->next(source->reader, (char *)rows + *count * row_size, &found, error);
    source->failed = status != PB_OK;
    return status;
}

bool pb_query_source_has_lengths(const pb_query_source *source) {
    return source->scenario_columns || pb_csv_table_has(&source->table, 2 * source->axes + COST);
}

/* A length's own text understates its precision, because writers drop trailing zeros: "3" beside
 * "3.41421" means 3.00000. So a length is taken to have as many decimals as any in its file, unless
 * that would give it more significant digits than both its own and the six that %g writes. */
static double tolerance_of(const pb_query_source *source, const pb_number *length) {
    enum { LEAST_DIGITS = 6 };
    const double promised_accuracy = 1e-6; /* of an answer, relative */
    int dropped = length->digits < LEAST_DIGITS ? LEAST_DIGITS - length->digits : 0;
    int decimals = length->decimals + dropped;
    if (source->decimals > 0 && source->decimals < decimals)
        decimals = source->decimals;
    bool exact = source->axes == 1 && source->decimals == 0;
    return 0.5 * pb_power_of_ten(-decimals) + (exact ? 0 : promised_accuracy * length->value);
}

/* Any other word in a `status` column is the user's own business. */
static bool says_no_path(pb_span status) {
    for (pb_outcome outcome = PB_OUT_OF_BOUNDS; status.size && outcome <= PB_NO_PATH; outcome++)
        if (pb_span_is(status, pb_outcome_name(outcome)))
            return true;
    return pb_span_is(status, pb_outcome_name(PB_NEAREST)); /* its cost is to another place */
}

pb_status pb_query_source_expect(pb_query_source *source, pb_span scenario_length, bool apart,
                                 pb_expected *expected, pb_error *error) {
    const bool in_csv = !source->scenario_columns;
    const size_t after = 2 * source->axes;
    *expected = (pb_expected){0};
    if (in_csv && says_no_path(pb_csv_table_field(&source->table, after + STATUS))) {
        expected->kind = PB_EXPECT_NO_PATH;
        return PB_OK;
    }
    pb_span word = in_csv ? pb_csv_table_field(&source->table, after + COST) : scenario_length;
    if (!word.size)
        return PB_OK;
    const char *what = in_csv ? "the expected cost" : "the length";
    pb_number length;
    pb_status status = pb_text_number(&source->text, word, what, &length, error);
    if (status != PB_OK || isnan(length.value))
        return status;
    if (length.value < 0)
        return pb_text_fail(&source->text, error,
                            "%s %s is negative; write inf where there is no path", what,
                            pb_quoted(word).text);
    if (isinf(length.value)) {
        expected->kind = PB_EXPECT_NO_PATH;
        return PB_OK;
    }
    if (length.decimals > source->decimals)
        source->decimals = length.decimals;
    if (in_csv || length.value > 0 || !apart)
        *expected = (pb_expected){PB_EXPECT_COST, length.value, tolerance_of(source, &length)};
    return PB_OK;
}
