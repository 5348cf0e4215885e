/* Reads a bare CSV of costs as a grid. A row or column too many would shift every coordinate, so
 * whatever might be either labels or cells is refused, unless `header` says which. */
#include <inttypes.h>
#include <math.h>

#include "formats/map_source.h"
#include "text/csv_rows.h"

#define DROP_LABELS "to drop labels, set `header` to row, column or both"

static size_t count_numbers(const pb_csv *csv, size_t *others) {
    size_t numbers = 0;
    *others = 0;
    for (size_t i = 0; i < csv->count; i++) {
        pb_number number;
        if (pb_parse_number(csv->fields[i], &number))
            numbers++;
        else
            *others += csv->fields[i].size > 0;
    }
    return numbers;
}

/* How well a delimiter fits the top of the file. */
typedef struct fit {
    char delimiter;
    size_t clean_rows; /* that it splits into several fields, all of them cells */
    size_t numbers;
    size_t width; /* of the first clean row that has a number */
} fit;

/* Errors end the sample; they come up again when the rows are read. Only a failure that might not
 * recur is returned. */
static pb_status measure_fit(pb_csv *csv, char delimiter, fit *result, pb_error *error) {
    enum { SAMPLE_LINES = 100, SAMPLE_BYTES = 1 << 18 };
    *result = (fit){.delimiter = delimiter};
    pb_csv_use_delimiter(csv, delimiter);
    pb_text_bookmark(csv->text);
    pb_status status = PB_OK;
    pb_error cause;
    while (csv->text->line < SAMPLE_LINES && pb_text_looked_ahead(csv->text) < SAMPLE_BYTES) {
        status = pb_csv_next(csv, &cause);
        if (status != PB_OK || !csv->count)
            break;
        size_t others, numbers = count_numbers(csv, &others);
        result->numbers += numbers;
        result->clean_rows += !others && csv->count > 1;
        if (!others && numbers && !result->width)
            result->width = csv->count;
    }
    pb_text_rewind(csv->text);
    if (status == PB_OK || status == PB_ERR_FORMAT)
        return PB_OK;
    return pb_fail(error, status, "%s", cause.message);
}

static pb_status choose_delimiter(pb_csv *csv, fit *best, pb_error *error) {
    *best = (fit){.delimiter = csv->candidates[0]};
    for (const char *at = csv->candidates; *at; at++) {
        fit next;
        pb_status status = measure_fit(csv, *at, &next, error);
        if (status != PB_OK)
            return status;
        if (next.clean_rows > best->clean_rows ||
            (next.clean_rows == best->clean_rows && next.numbers > best->numbers))
            *best = next;
    }
    pb_csv_use_delimiter(csv, best->delimiter);
    return PB_OK;
}

/* Follows a row or column, to see whether it numbers the others. */
typedef struct label_run {
    size_t length;
    int64_t first;
    bool broken;
} label_run;

static void extend_run(label_run *run, pb_span field) {
    int64_t value = 0;
    run->broken |= !pb_parse_integer(field, &value) || value < 0 || value > PB_MAX_SITES;
    if (!run->length)
        run->first = value;
    run->broken = run->broken || value != run->first + (int64_t)run->length;
    run->length++;
}

typedef struct grid_reader {
    pb_csv csv;
    pb_map_source *source;
    size_t likely_width;
    bool labels_known; /* from the options */
    bool skip_row;     /* a row of labels is yet to come */
    bool skip_column;
    uint64_t first_line; /* of the cells */
    uint64_t title_line; /* the last title's, or 0 */
    uint64_t blank_line; /* the first since the cells began, or 0 */
    uint64_t empty_line; /* the first row of empty fields only, or 0 */
    bool empty_above;    /* a row with a number comes after that one */
    size_t filled;       /* fields up to the last number, in the latest row that has one */
    size_t filled_rows;  /* rows up to that one */
    bool empty_is_wall;  /* some empty field lies among numbers, so it is no padding */
    bool written_wall;   /* some wall is written as 0, inf or nan */
    bool corner_empty, corner_zero;
    bool has_fractions;  /* some row but the first ends in a number such as 1.0 */
    label_run top, left; /* without the corner */
} grid_reader;

static bool has_word(pb_span field) {
    size_t letters = 0;
    for (size_t i = 0; i < field.size && letters < 3; i++) {
        char c = field.bytes[i];
        letters = pb_is_letter(c) || (unsigned char)c >= 0x80 ? letters + 1 : 0;
    }
    return letters == 3;
}

/* A title starts with words, and either has another width than the grid or is mostly padding. */
static bool is_title(const grid_reader *reader) {
    const pb_csv *csv = &reader->csv;
    pb_number number;
    if (reader->filled || !reader->likely_width || !has_word(csv->fields[0]) ||
        pb_span_starts(csv->fields[0], "#") || pb_parse_number(csv->fields[0], &number))
        return false;
    size_t others, numbers = count_numbers(csv, &others);
    if (csv->count != reader->likely_width)
        return numbers < reader->likely_width || numbers + 1 < csv->count;
    return !numbers && 2 * pb_csv_filled(csv) <= csv->count;
}

/* Several numbers in one field, as numpy.savetxt writes them by default. */
static bool is_parted_by_spaces(const pb_csv *csv) {
    pb_span rest = csv->fields[0];
    size_t numbers = 0;
    for (pb_number number; csv->count == 1 && rest.size; numbers++)
        if (!pb_parse_number(pb_next_word(&rest), &number))
            return false;
    return numbers > 1;
}

static pb_status start_grid(grid_reader *reader, pb_error *error) {
    const pb_csv *csv = &reader->csv;
    size_t others, numbers = count_numbers(csv, &others);
    if (reader->title_line && !pb_csv_filled(csv))
        return pb_text_fail(csv->text, error,
                            "this empty row may be blocked cells or a gap below the title on line "
                            "%" PRIu64 "; remove it, or write its cells as 0",
                            reader->title_line);
    if (is_parted_by_spaces(csv))
        return pb_text_fail(csv->text, error,
                            "the row has spaces between its digits; part cells with commas (in "
                            "numpy: delimiter=\",\"), and write no thousands separators; for an "
                            "edge list, set `header` to its columns, such as from,to,cost");
    if (!numbers && others > 1)
        return pb_text_fail(csv->text, error,
                            "the row holds text, such as %s, not costs; " DROP_LABELS
                            "; an edge list has a header such as from,to,cost, or is given one as "
                            "`header`",
                            pb_quoted(csv->fields[pb_csv_filled(csv) - 1]).text);
    reader->first_line = csv->line;
    reader->corner_empty = !csv->fields[0].size;
    reader->corner_zero = pb_span_is(csv->fields[0], "0");
    for (size_t x = 1, filled = pb_csv_filled(csv); x < filled; x++)
        extend_run(&reader->top, csv->fields[x]);
    return PB_OK;
}

static pb_status continue_grid(grid_reader *reader, pb_error *error) {
    const pb_csv *csv = &reader->csv;
    uint32_t width = reader->source->layout.width;
    if (csv->count != width)
        return pb_text_fail(csv->text, error,
                            "the row has %zu cells, but the first row (line %" PRIu64
                            ") has %" PRIu32 "; give every row the same number",
                            csv->count, reader->first_line, width);
    if (width == 1 && reader->blank_line)
        return pb_fail_at(error, PB_ERR_FORMAT, csv->text->path, reader->blank_line,
                          "in a grid of one column, a blank line may be a blocked cell; "
                          "remove it, or write 0");
    if (pb_csv_filled(csv))
        extend_run(&reader->left, csv->fields[0]);
    pb_span last = csv->fields[width - 1];
    reader->has_fractions |= last.size && memchr(last.bytes, '.', last.size);
    return PB_OK;
}

static void note_walls(grid_reader *reader) {
    const pb_csv *csv = &reader->csv;
    size_t filled = pb_csv_filled(csv);
    if (!filled) {
        if (!reader->empty_line)
            reader->empty_line = csv->line;
        return;
    }
    reader->empty_above = reader->empty_line != 0;
    const pb_list *costs = &reader->source->costs;
    const double *row = (const double *)costs->items + costs->count - csv->count;
    for (size_t x = 0; x < filled; x++) {
        reader->empty_is_wall |= !csv->fields[x].size;
        reader->written_wall |= csv->fields[x].size && (row[x] == 0 || !isfinite(row[x]));
    }
    if (reader->filled && filled != reader->filled)
        reader->empty_is_wall = true;
    reader->filled = filled;
    reader->filled_rows = reader->source->layout.height;
}

static pb_status add_cells(grid_reader *reader, pb_error *error) {
    const pb_csv *csv = &reader->csv;
    pb_map_source *source = reader->source;
    int64_t rows = source->layout.height;
    pb_status status = rows ? continue_grid(reader, error) : start_grid(reader, error);
    if (status == PB_OK)
        status = pb_set_grid_size(csv->text, (int64_t)csv->count, rows + 1, source, error);
    for (size_t x = 0; status == PB_OK && x < csv->count; x++)
        status = pb_add_cost_cell(csv->text, csv->fields[x], NAN, source, error);
    if (status == PB_OK)
        note_walls(reader);
    return status;
}

static pb_status take_row(grid_reader *reader, pb_error *error) {
    pb_csv *csv = &reader->csv;
    pb_map_source *source = reader->source;
    if (csv->count == 1 && !csv->fields[0].size) {
        if (source->layout.height && !reader->blank_line)
            reader->blank_line = csv->line;
        return PB_OK;
    }
    /* A '#' alone in a full row is more likely a wall than a comment. */
    bool drawn_wall = pb_span_is(csv->fields[0], "#") && csv->count == reader->likely_width;
    if (pb_csv_is_comment(csv) && !drawn_wall)
        return PB_OK;
    /* Labels may be words, so above them only a row of one field is a title. */
    if (reader->skip_row) {
        reader->skip_row = pb_csv_filled(csv) < 2 && reader->likely_width != 1;
        return PB_OK;
    }
    if (reader->skip_column && csv->count > 1) {
        csv->fields++;
        csv->count--;
        return add_cells(reader, error);
    }
    if (!is_title(reader))
        return add_cells(reader, error);
    /* Empty rows above a title were no cells after all. */
    *reader = (grid_reader){.csv = *csv,
                            .source = source,
                            .likely_width = reader->likely_width,
                            .labels_known = reader->labels_known,
                            .skip_column = reader->skip_column,
                            .title_line = csv->line};
    source->costs.count = 0;
    source->layout = (pb_layout){0};
    return PB_OK;
}

static bool counts_up(const label_run *run, size_t least_length) {
    return !run->broken && run->length >= least_length && run->first <= 1;
}

/* Refuses the labels that data frames write by default. A run of two, 0 and 1, is taken for costs
 * unless it stands beside numbers such as 1.0. */
static pb_status check_labels(const grid_reader *reader, pb_error *error) {
    size_t least = reader->has_fractions ? 1 : 2;
    bool both =
        reader->corner_empty && counts_up(&reader->top, least) && counts_up(&reader->left, least);
    bool top = reader->corner_zero && counts_up(&reader->top, least) && reader->top.first == 1;
    bool left = reader->corner_zero && counts_up(&reader->left, least) && reader->left.first == 1;
    if (!both && !top && !left)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_FORMAT, reader->csv.text->path, reader->first_line,
                      "the first %s up like labels; set `header` to %s to drop them, or to none "
                      "if they are costs",
                      both  ? "row and column count"
                      : top ? "row counts"
                            : "column counts",
                      both  ? "both"
                      : top ? "row"
                            : "column");
}

/* Spreadsheets write a blank row as delimiters, and reading that as a wall would move the cells
 * below it. Empty fields after the last row or column move nothing, so they are always walls. */
static pb_status check_padding(const grid_reader *reader, pb_error *error) {
    bool looks_blank = reader->empty_line == reader->first_line || reader->written_wall;
    if (!reader->empty_above || reader->empty_is_wall || !looks_blank)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_FORMAT, reader->csv.text->path, reader->empty_line,
                      "this empty row may be blocked cells or a blank row; remove it, or write "
                      "its cells as 0");
}

/* A delimiter at the end of every row, or rows of delimiters at the bottom, would change the grid's
 * size. They are padding in a file that writes its walls in another way. */
static pb_status trim_edges(const grid_reader *reader, pb_error *error) {
    pb_map_source *source = reader->source;
    size_t width = source->layout.width, height = source->layout.height;
    size_t rows = reader->filled_rows, columns = reader->filled;
    if (reader->empty_is_wall || !columns || (columns == width && rows == height))
        return PB_OK;
    if (!reader->written_wall && reader->labels_known)
        return PB_OK;
    if (!reader->written_wall)
        return pb_fail_at(error, PB_ERR_FORMAT, reader->csv.text->path,
                          columns < width ? reader->first_line : reader->empty_line,
                          "%s, which may be blocked cells or padding; remove them, or set `header` "
                          "to none if they are cells",
                          columns < width ? "every row ends in empty fields"
                                          : "the file ends in rows of empty fields");
    pb_note(source->reading, "padding", "empty fields beyond %zu x %zu", columns, rows);
    double *costs = source->costs.items;
    for (size_t y = 1; y < rows; y++)
        memmove(costs + y * columns, costs + y * width, columns * sizeof *costs);
    source->costs.count = rows * columns;
    return pb_set_grid_size(reader->csv.text, (int64_t)columns, (int64_t)rows, source, error);
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static size_t count_distinct(uint64_t *keys, size_t count) {
    qsort(keys, count, sizeof *keys, compare_keys);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        distinct += keys[i] != keys[i - 1];
    return distinct;
}

/* An edge list without its header is a legal grid. But few grids have short rows that start with
 * two unequal whole numbers, in pairs that seldom repeat and yet share their numbers. The fewer
 * the rows, the more is asked of them. */
static bool looks_like_arcs(const pb_map_source *source) {
    enum { SAMPLE = 512 };
    size_t width = source->layout.width;
    size_t rows = source->layout.height < SAMPLE ? source->layout.height : SAMPLE;
    if (width < 2 || width > 5 || rows < 2 || (width > 3 && rows < 4 * width))
        return false;
    uint64_t pairs[SAMPLE], nodes[2 * SAMPLE] = {0};
    size_t unequal = 0;
    for (size_t i = 0; i < 2 * rows; i++) {
        double node = ((const double *)source->costs.items)[i / 2 * width + i % 2];
        if (!(node >= 0 && node < 0x1p63) || node != floor(node))
            return false;
        nodes[i] = (uint64_t)node;
        if (i % 2) {
            pairs[i / 2] = nodes[i - 1] << 32 ^ nodes[i];
            unequal += nodes[i - 1] != nodes[i];
        }
    }
    bool chained = nodes[1] == nodes[2];
    size_t pair_count = count_distinct(pairs, rows), node_count = count_distinct(nodes, 2 * rows);
    if (unequal < rows - rows / 10 || node_count < (width > 3 ? 10 : 3)) /* some may be loops */
        return false;
    if (rows >= 4)
        return 2 * pair_count > rows && (node_count < 2 * rows || rows >= 16);
    return pair_count == rows && node_count <= rows + 1 && (rows == 3 || (chained && width == 3));
}

static pb_status check_for_arcs(const grid_reader *reader, pb_error *error) {
    const pb_layout *layout = &reader->source->layout;
    if (reader->corner_empty || !looks_like_arcs(reader->source))
        return PB_OK;
    const char *labels = "";
    if (reader->corner_zero && counts_up(&reader->top, 1) && reader->top.first == 1)
        labels = "; also, the first row counts up like labels, and must go if it is";
    else if (reader->corner_zero && counts_up(&reader->left, 2) && reader->left.first == 1)
        labels = ", or to column, as the first column counts up like labels";
    return pb_fail_at(error, PB_ERR_FORMAT, reader->csv.text->path, 0,
                      "this may be an edge list without a header, or a cost grid of %" PRIu32
                      " x %" PRIu32 "; set `header` to its columns, such as from,to%s, or to none "
                      "for a grid%s",
                      layout->width, layout->height, layout->width > 2 ? ",cost" : "", labels);
}

static pb_status read_rows(grid_reader *reader, pb_error *error) {
    pb_csv *csv = &reader->csv;
    fit best;
    pb_status status = choose_delimiter(csv, &best, error);
    reader->likely_width = best.width;
    while (status == PB_OK) {
        status = pb_csv_next(csv, error);
        if (status != PB_OK || !csv->count)
            break;
        status = take_row(reader, error);
    }
    if (status != PB_OK)
        return status;
    if (!reader->source->layout.height)
        return pb_fail_at(error, PB_ERR_FORMAT, csv->text->path, 0, "the file has no row of costs");
    status = check_padding(reader, error);
    if (status == PB_OK)
        status = trim_edges(reader, error);
    if (status == PB_OK && !reader->labels_known)
        status = check_for_arcs(reader, error);
    if (status == PB_OK && !reader->labels_known)
        status = check_labels(reader, error);
    return status == PB_OK ? pb_text_settle_mark(csv->text, error) : status;
}

pb_status pb_read_csv_grid(pb_text *text, const pb_read_options *options, pb_map_source *source,
                           pb_error *error) {
    pb_span labels = pb_span_of(options->header ? options->header : "");
    grid_reader reader = {.source = source,
                          .labels_known = labels.size,
                          .skip_row = pb_is_among(labels, "row both "),
                          .skip_column = pb_is_among(labels, "column both ")};
    pb_status status = pb_csv_open(&reader.csv, text, error);
    if (status == PB_OK)
        status = read_rows(&reader, error);
    pb_csv_close(&reader.csv);
    return status;
}
