/* Finds a CSV file's header below any titles, and gives its rows by column name. */
#include "text/csv_table.h"

#include <inttypes.h>

enum { MOST_TITLE_ROWS = 1000 };

static bool is_name_byte(char c) {
    return pb_is_letter(c) || pb_is_digit(c) || (unsigned char)c >= 0x80;
}

static const char *skip_punctuation(const char *name) {
    while (*name && !is_name_byte(*name))
        name++;
    return name;
}

bool pb_csv_is_named(pb_span field, const char *name) {
    for (size_t i = 0; i < field.size; i++) {
        if (!is_name_byte(field.bytes[i]))
            continue;
        name = skip_punctuation(name);
        if (pb_lower(field.bytes[i]) != pb_lower(*name++))
            return false;
    }
    return !*skip_punctuation(name);
}

size_t pb_csv_find_field(const pb_csv *csv, const char *name, size_t start) {
    for (size_t i = start; name && i < csv->count; i++)
        if (pb_csv_is_named(csv->fields[i], name))
            return i;
    return SIZE_MAX;
}

static size_t find_column(const pb_csv *csv, const pb_column *column) {
    size_t position = pb_csv_find_field(csv, column->name, 0);
    return position != SIZE_MAX ? position : pb_csv_find_field(csv, column->alias, 0);
}

/* The row that came nearest to being the header. */
typedef struct nearest_row {
    size_t matched;
    uint64_t line;
    const char *lacks; /* NULL if it is the header */
    char delimiter;
} nearest_row;

static nearest_row judge_row(const pb_csv_table *table, char delimiter) {
    nearest_row row = {.line = table->csv.line, .delimiter = delimiter};
    for (size_t i = 0; i < table->column_count; i++) {
        const pb_column *column = &table->columns[i];
        if (column->optional)
            continue;
        if (find_column(&table->csv, column) != SIZE_MAX)
            row.matched++;
        else if (!row.lacks)
            row.lacks = column->name;
    }
    return row;
}

/* Looks ahead for the header with one delimiter. Bad quoting may only mean a wrong delimiter. */
static pb_status try_delimiter(pb_csv_table *table, char delimiter, nearest_row *nearest,
                               pb_error *error) {
    pb_csv *csv = &table->csv;
    pb_csv_use_delimiter(csv, delimiter);
    pb_text_bookmark(csv->text);
    pb_error cause;
    pb_status status = PB_OK;
    for (size_t i = 0; i <= MOST_TITLE_ROWS && nearest->lacks; i++) {
        status = pb_csv_next(csv, &cause);
        if (status != PB_OK || !csv->count)
            break;
        nearest_row row = judge_row(table, delimiter);
        if (row.matched > nearest->matched)
            *nearest = row;
    }
    pb_text_rewind(csv->text);
    if (status == PB_OK || (status == PB_ERR_FORMAT && !csv->text->refusal))
        return PB_OK;
    return pb_fail(error, status, "%s", cause.message);
}

static pb_status fail_header(const pb_csv_table *table, const nearest_row *nearest,
                             pb_error *error) {
    char wanted[PB_MAX_COLUMNS * 32] = "";
    for (size_t i = 0; i < table->column_count; i++) {
        size_t used = strlen(wanted);
        if (!table->columns[i].optional)
            snprintf(wanted + used, sizeof wanted - used, "%s%s", used ? "," : "",
                     table->columns[i].name);
    }
    const char *path = table->csv.text->path;
    if (nearest->matched)
        return pb_fail_at(error, PB_ERR_FORMAT, path, nearest->line,
                          "the header has no column %s; this map needs %s", nearest->lacks, wanted);
    return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                      "found no header; for this map, start the file with the line %s", wanted);
}

static bool is_all_numbers(const pb_csv *csv) {
    size_t filled = pb_csv_filled(csv);
    pb_number number;
    for (size_t i = 0; i < filled; i++)
        if (!pb_parse_number(csv->fields[i], &number))
            return false;
    return filled > 1;
}

static pb_status skip_titles(pb_csv *csv, uint64_t header_line, pb_error *error) {
    for (;;) {
        pb_status status = pb_csv_next(csv, error);
        if (status != PB_OK || csv->line >= header_line)
            return status;
        if (is_all_numbers(csv))
            return pb_text_fail(csv->text, error,
                                "this row of numbers is above the header on line %" PRIu64
                                "; move the header to the top",
                                header_line);
    }
}

static pb_status place_columns(pb_csv_table *table, pb_error *error) {
    const pb_csv *csv = &table->csv;
    table->width = csv->count;
    for (size_t i = 0; i < table->column_count; i++) {
        const pb_column *column = &table->columns[i];
        size_t position = table->position[i] = find_column(csv, column);
        if (position == SIZE_MAX)
            continue;
        const char *name =
            pb_csv_is_named(csv->fields[position], column->name) ? column->name : column->alias;
        if (pb_csv_find_field(csv, name, position + 1) != SIZE_MAX)
            return pb_text_fail(csv->text, error, "two columns are named %s; rename one", name);
    }
    return PB_OK;
}

pb_status pb_csv_table_open(pb_csv_table *table, pb_text *text, const pb_column *columns,
                            size_t column_count, pb_error *error) {
    *table = (pb_csv_table){.column_count = column_count};
    memcpy(table->columns, columns, column_count * sizeof *columns);
    pb_status status = pb_csv_open(&table->csv, text, error);
    nearest_row nearest = {.lacks = columns[0].name};
    for (const char *at = table->csv.candidates; status == PB_OK && *at && nearest.lacks; at++)
        status = try_delimiter(table, *at, &nearest, error);
    if (status != PB_OK)
        return status;
    if (nearest.lacks)
        return fail_header(table, &nearest, error);
    pb_csv_use_delimiter(&table->csv, nearest.delimiter);
    status = skip_titles(&table->csv, nearest.line, error);
    return status == PB_OK ? place_columns(table, error) : status;
}

/* Leaves in use the first delimiter that gives the first row of data so many fields. Tools that
 * write no header often part their fields with spaces. */
static pb_status fit_delimiter(pb_csv *csv, size_t width, pb_error *error) {
    char delimiters[sizeof csv->candidates + 1];
    snprintf(delimiters, sizeof delimiters, "%s ", csv->candidates);
    for (const char *at = delimiters; *at; at++) {
        pb_csv_use_delimiter(csv, *at);
        pb_text_bookmark(csv->text);
        pb_status status;
        do
            status = pb_csv_next(csv, error);
        while (status == PB_OK && csv->count && (!pb_csv_filled(csv) || pb_csv_is_comment(csv)));
        pb_text_rewind(csv->text);
        if (status != PB_OK && (status != PB_ERR_FORMAT || csv->text->refusal))
            return status;
        if (status == PB_OK && pb_csv_filled(csv) <= width && width <= csv->count)
            return PB_OK;
    }
    return pb_fail_at(error, PB_ERR_FORMAT, csv->text->path, csv->line,
                      "the first row does not have the %zu fields that `header` names", width);
}

pb_status pb_csv_table_open_headless(pb_csv_table *table, pb_text *text, const char *header,
                                     const pb_column *columns, size_t column_count,
                                     pb_error *error) {
    *table = (pb_csv_table){.column_count = column_count};
    memcpy(table->columns, columns, column_count * sizeof *columns);
    pb_csv *csv = &table->csv;
    size_t width = 1;
    for (const char *at = header; *at; at++)
        width += *at == ',';
    pb_status status = pb_csv_open(csv, text, error);
    if (status == PB_OK)
        status = fit_delimiter(csv, width, error);
    if (status != PB_OK)
        return status;
    pb_span *names = csv->spans.items; /* which has just held a row as wide */
    for (size_t i = 0; i < width; header += strcspn(header, ",") + 1)
        names[i++] = pb_span_trim((pb_span){header, strcspn(header, ",")});
    csv->count = width;
    return place_columns(table, error);
}

static bool repeats_header(const pb_csv_table *table) {
    pb_span first = pb_csv_table_field(table, 0);
    if (!first.size || pb_is_digit(first.bytes[0]))
        return false;
    for (size_t i = 0; i < table->column_count; i++)
        if (find_column(&table->csv, &table->columns[i]) != table->position[i])
            return false;
    return true;
}

/* A full row whose first column is a label, such as "# of robot" or "#7", is data. */
static bool is_comment(const pb_csv_table *table) {
    const pb_csv *csv = &table->csv;
    if (!pb_span_starts(csv->fields[0], "#"))
        return false;
    pb_number number;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->position[i] == 0) /* such as #1,2,3,4, a row that is commented out */
            return pb_csv_is_comment(csv) ||
                   pb_parse_number(pb_span_after(csv->fields[0], 1), &number);
    return !pb_parse_number(pb_csv_table_field(table, 0), &number) && pb_csv_is_comment(csv);
}

pb_status pb_csv_table_next(pb_csv_table *table, bool *found, pb_error *error) {
    pb_csv *csv = &table->csv;
    *found = false;
    for (;;) {
        pb_status status = pb_csv_next(csv, error);
        if (status != PB_OK)
            return status;
        if (!csv->count)
            return pb_text_settle_mark(csv->text, error);
        size_t filled = pb_csv_filled(csv);
        if (!filled || is_comment(table) || repeats_header(table))
            continue;
        if (filled > table->width)
            return pb_text_fail(csv->text, error,
                                "the row has %zu fields, but the header has %zu; put quotes round "
                                "a value that holds the delimiter",
                                filled, table->width);
        *found = true;
        return PB_OK;
    }
}
