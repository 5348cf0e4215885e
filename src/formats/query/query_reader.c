/* Streams queries from a scenario or a CSV, and judges answers by the lengths written there. */
#include "formats/query/query_reader.h"

#include <math.h>

#include "base/file_size.h"
#include "formats/query/places.h"
#include "formats/query/scenario.h"
#include "text/excerpts.h"

enum { COST, STATUS, PATH }; /* the columns after the places */

struct pb_query_reader {
    pb_layout layout;
    size_t axes;
    pb_text text;
    size_t scenario_columns; /* 0 for a CSV */
    pb_csv_table table;
    int decimals; /* the most that any length has had */
    bool failed;
    pb_path_judge *judge; /* or NULL */
    const void *judge_context;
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

/* A length's own text understates its precision, because writers drop trailing zeros: "3" beside
 * "3.41421" means 3.00000. So a length is taken to have as many decimals as any in its file, unless
 * that would give it more significant digits than both its own and the six that %g writes. */
static double tolerance_of(const pb_number *length, int file_decimals, bool on_graph) {
    enum { LEAST_DIGITS = 6 };
    const double promised_accuracy = 1e-6; /* of an answer, relative */
    int dropped = length->digits < LEAST_DIGITS ? LEAST_DIGITS - length->digits : 0;
    int decimals = length->decimals + dropped;
    if (file_decimals > 0 && file_decimals < decimals)
        decimals = file_decimals;
    bool exact = on_graph && file_decimals == 0;
    return 0.5 * pb_power_of_ten(-decimals) + (exact ? 0 : promised_accuracy * length->value);
}

static pb_status read_length(pb_text *text, pb_span word, bool in_csv, bool on_graph, int *decimals,
                             pb_query_row *row, pb_error *error) {
    const char *what = in_csv ? "the expected cost" : "the length";
    pb_number length;
    pb_status status = pb_text_number(text, word, what, &length, error);
    if (status != PB_OK || isnan(length.value))
        return status;
    if (length.value < 0)
        return pb_text_fail(text, error, "%s %s is negative; write inf where there is no path",
                            what, pb_quoted(word).text);
    if (isinf(length.value)) {
        row->expectation = PB_EXPECT_NO_PATH;
        return PB_OK;
    }
    if (length.decimals > *decimals)
        *decimals = length.decimals;
    if (in_csv || length.value > 0 || is_same_place(row)) {
        row->expectation = PB_EXPECT_COST;
        row->expected = length.value;
        row->tolerance = tolerance_of(&length, *decimals, on_graph);
    }
    return PB_OK;
}

pb_status pb_read_scenario_length(pb_text *text, pb_span word, int *decimals, pb_query_row *row,
                                  pb_error *error) {
    return read_length(text, word, false, false, decimals, row, error);
}

/* Any other word in a `status` column is the user's own business. */
static bool says_no_path(pb_span status) {
    for (pb_outcome outcome = PB_OUT_OF_BOUNDS; status.size && outcome <= PB_NO_PATH; outcome++)
        if (pb_span_is(status, pb_outcome_name(outcome)))
            return true;
    return pb_span_is(status, pb_outcome_name(PB_NEAREST)); /* its cost is to another place */
}

/* Sets what the row says of its answer. `scenario_length` is a scenario's word for it. */
static pb_status read_expectation(pb_query_reader *reader, pb_span scenario_length,
                                  pb_query_row *row, pb_error *error) {
    const bool in_csv = !reader->scenario_columns;
    const size_t after = 2 * reader->axes;
    if (in_csv && says_no_path(pb_csv_table_field(&reader->table, after + STATUS))) {
        row->expectation = PB_EXPECT_NO_PATH;
        return PB_OK;
    }
    pb_span word = in_csv ? pb_csv_table_field(&reader->table, after + COST) : scenario_length;
    return word.size ? read_length(&reader->text, word, in_csv, reader->axes == 1,
                                   &reader->decimals, row, error)
                     : PB_OK;
}

static pb_status next_row(pb_query_reader *reader, pb_query_row *row, bool *found,
                          pb_error *error) {
    const pb_layout *layout = &reader->layout;
    *row = (pb_query_row){0};
    pb_span length = {0};
    pb_status status;
    if (reader->scenario_columns) {
        status =
            pb_scenario_next(&reader->text, layout, reader->scenario_columns, row, &length, error);
        *found = status == PB_OK && length.bytes;
    } else {
        status = pb_csv_table_next(&reader->table, found, error);
        row->line = reader->table.csv.line;
        if (*found)
            status = pb_read_places(&reader->table, layout, &row->from, &row->to, error);
    }
    if (!*found)
        return status;
    if (status == PB_OK && (!reader->scenario_columns || pb_query_reader_has_costs(reader)))
        status = read_expectation(reader, length, row, error);
    row->query = (pb_query){pb_place_site(layout, row->from), pb_place_site(layout, row->to)};
    if (status == PB_OK && reader->judge)
        status =
            reader->judge(reader->judge_context, &reader->text,
                          pb_csv_table_field(&reader->table, 2 * reader->axes + PATH), row, error);
    *found = status == PB_OK;
    return status;
}

static pb_status open_csv(pb_query_reader *reader, pb_error *error) {
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_query_columns(&reader->layout, columns);
    columns[count++] = (pb_column){"cost", "length", true};
    columns[count++] = (pb_column){"status", NULL, true};
    columns[count++] = (pb_column){"path", NULL, true};
    return pb_csv_table_open(&reader->table, &reader->text, columns, count, error);
}

static pb_status open_scenario(pb_query_reader *reader, pb_error *error) {
    const char *path = reader->text.path;
    if (reader->layout.layers && !reader->layout.compass)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "a scenario's places are x,y, but the map has floors; use a CSV with "
                          "from_x,from_y,from_floor,to_x,to_y,to_floor");
    if (reader->axes == 3 && !reader->layout.layers)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "a scenario's places are x,y, but the mesh is 3D; use a CSV with "
                          "from_x,from_y,from_z,to_x,to_y,to_z");
    if (reader->axes == 1)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "a scenario names cells, but the map is a graph; use a CSV with from,to");
    if (reader->layout.in_metres)
        return pb_fail_at(
            error, PB_ERR_FORMAT, path, 0,
            "a scenario is in cells, and this map is in metres (`in_metres`); give the "
            "queries as a CSV");
    return pb_scenario_open(&reader->text, &reader->scenario_columns, error);
}

/* Learns the file's decimals from its first rows. A bad row is reported when its turn comes. */
static pb_status sample_lengths(pb_query_reader *reader, pb_error *error) {
    enum { SAMPLE_BYTES = 1 << 16 };
    pb_text *text = &reader->text;
    pb_text_bookmark(text);
    pb_status status = PB_OK;
    pb_error cause;
    for (bool found = true; found && pb_text_looked_ahead(text) < SAMPLE_BYTES;)
        status = next_row(reader, &(pb_query_row){0}, &found, &cause);
    pb_text_rewind(text);
    if (status == PB_OK || status == PB_ERR_FORMAT)
        return PB_OK;
    return pb_fail(error, status, "%s", cause.message);
}

/* The name tells a scenario from a CSV, or else the content does. */
static pb_status open_file(pb_query_reader *reader, const char *path, pb_error *error) {
    bool is_scenario = pb_has_extension(path, ".scen");
    pb_status status = pb_text_open(&reader->text, path, NULL, error);
    if (status == PB_OK && !is_scenario && !pb_has_extension(path, ".csv"))
        status = pb_scenario_detect(&reader->text, &is_scenario, error);
    if (status == PB_OK)
        status = is_scenario ? open_scenario(reader, error) : open_csv(reader, error);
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
    opened->axes = pb_place_axes(layout);
    pb_status status = open_file(opened, path, error);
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

/* Each excerpt is read as if those before it had taught the reader nothing about the file's
 * numbers, and had ended outside quotes. What was read is kept only as far as that proves true. */
enum { MOST_EXCERPTS = 256 };

typedef struct excerpt_rows {
    pb_status status;
    size_t count;
    pb_decimal_style decimal;
    int decimals;
} excerpt_rows;

typedef struct shared_read {
    pb_query_reader *reader;
    pb_query_row *rows; /* with room for one for each line */
    pb_excerpt excerpts[MOST_EXCERPTS];
    excerpt_rows read[MOST_EXCERPTS];
} shared_read;

static pb_status read_excerpt(pb_worker *worker, size_t index, size_t end, void *context) {
    (void)worker;
    (void)end;
    shared_read *job = context;
    pb_excerpt excerpt = job->excerpts[index];
    pb_query_reader twin = *job->reader;
    twin.text = pb_excerpt_text(&job->reader->text, excerpt);
    twin.table.csv = pb_csv_for_excerpt(&job->reader->table.csv, &twin.text);
    size_t count;
    pb_status status =
        pb_query_reader_read(&twin, job->rows + excerpt.lines_before, excerpt.lines, &count, NULL);
    job->read[index] = (excerpt_rows){status, count, twin.text.decimal, twin.decimals};
    pb_csv_close(&twin.table.csv);
    return PB_OK;
}

/* Moves the reader past the excerpts that stand, and returns false if the next one failed. */
static bool keep_excerpts(shared_read *job, size_t excerpts, size_t *count) {
    pb_query_reader *reader = job->reader;
    size_t kept = 0, rows = 0;
    bool learned = false;
    for (; kept < excerpts && !learned && job->read[kept].status == PB_OK; kept++) {
        const excerpt_rows *read = &job->read[kept];
        if (rows < job->excerpts[kept].lines_before)
            memmove(job->rows + rows, job->rows + job->excerpts[kept].lines_before,
                    read->count * sizeof *job->rows);
        rows += read->count;
        learned = read->decimals != reader->decimals ||
                  read->decimal.seen != reader->text.decimal.seen ||
                  read->decimal.proven != reader->text.decimal.proven;
        reader->decimals = read->decimals;
        reader->text.decimal = read->decimal;
    }
    if (kept)
        pb_skip_excerpt(&reader->text, job->excerpts[kept - 1]);
    *count += rows;
    return learned || kept == excerpts;
}

pb_status pb_query_reader_read_shared(pb_worker *worker, pb_query_reader *reader,
                                      pb_query_row *rows, size_t capacity, size_t *count) {
    shared_read *job = pb_scratch(worker, 1, sizeof *job);
    if (!job)
        return PB_ERR_MEMORY;
    job->reader = reader;
    pb_error error;
    pb_status status;
    size_t excerpts, rest = 0;
    *count = 0;
    do {
        job->rows = rows + *count;
        status = pb_cut_excerpts(&reader->text, capacity - *count, job->excerpts, MOST_EXCERPTS,
                                 &excerpts, &error);
        if (status != PB_OK)
            return pb_worker_fail(worker, status, error.message);
        if ((status = pb_for(worker, excerpts, 1, read_excerpt, job)) != PB_OK)
            return status;
    } while (excerpts && keep_excerpts(job, excerpts, count));
    status = pb_query_reader_read(reader, rows + *count, capacity - *count, &rest, &error);
    *count += rest;
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

uint64_t pb_query_reader_guess_rest(const pb_query_reader *reader, uint64_t rows_read) {
    const pb_text *text = &reader->text;
    double unread = (double)(text->end - text->next);
    double used = (double)ftello(text->file) - unread;
    double size = (double)pb_file_size(text->file);
    return used > 0 && size > used ? (uint64_t)((size - used) / used * (double)rows_read) : 0;
}

bool pb_query_reader_has_costs(const pb_query_reader *reader) {
    /* A mesh's scenario has any-angle lengths, which are not its graph's. */
    return reader->scenario_columns ? !reader->layout.mesh
                                    : pb_csv_table_has(&reader->table, 2 * reader->axes + COST);
}

bool pb_query_reader_has_paths(const pb_query_reader *reader) {
    return !reader->scenario_columns && pb_csv_table_has(&reader->table, 2 * reader->axes + PATH);
}

void pb_query_reader_judge_paths(pb_query_reader *reader, pb_path_judge *judge,
                                 const void *context) {
    reader->judge = judge;
    reader->judge_context = context;
}

void pb_query_reader_close(pb_query_reader *reader) {
    if (!reader)
        return;
    pb_csv_close(&reader->table.csv);
    pb_text_close(&reader->text);
    free(reader);
}
