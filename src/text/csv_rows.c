/* Feeds lines to libcsv, which pushes fields, and hands them out a row at a time. */
#include "text/csv_rows.h"

static void on_field(void *bytes, size_t size, void *context) {
    pb_csv *csv = context;
    char *copy = pb_list_extend(&csv->bytes, size, 1);
    pb_span *span = pb_list_extend(&csv->spans, 1, sizeof *span);
    csv->out_of_memory |= !copy || !span;
    if (copy && size)
        memcpy(copy, bytes, size);
    if (span)
        span->size = size; /* the bytes may yet move */
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((pb_csv *)context)->row_ended = true;
}

static bool feed(pb_csv *csv, pb_span text) {
    return csv_parse(&csv->parser, text.bytes, text.size, on_field, on_row_end, csv) == text.size;
}

static pb_status split_line(pb_csv *csv, pb_span line) {
    bool continued = csv->text->line > csv->line;
    csv_set_opts(&csv->parser, continued ? CSV_REPALL_NL | CSV_STRICT : CSV_REPALL_NL);
    bool parsed = feed(csv, line) && feed(csv, pb_span_of("\n"));
    if (csv->out_of_memory || csv_error(&csv->parser) == CSV_ENOMEM)
        return PB_ERR_MEMORY;
    return parsed ? PB_OK : PB_ERR_FORMAT;
}

/* Excel's way to name the delimiter: a first line such as sep=; which may be in quotes. */
static char declared_delimiter(pb_span line) {
    if (pb_span_starts(line, "\""))
        line = pb_span_after(line, 1);
    size_t size = strlen("sep=");
    if (line.size <= size || !pb_span_is((pb_span){line.bytes, size}, "sep="))
        return '\0';
    return line.bytes[size];
}

pb_status pb_csv_open(pb_csv *csv, pb_text *text, pb_error *error) {
    *csv = (pb_csv){.text = text, .candidates = ",;\t|"};
    csv_init(&csv->parser, 0);
    csv_set_blk_size(&csv->parser, 1 << 16); /* its buffer grows by this much, not by doubling */
    pb_span line;
    pb_text_bookmark(text);
    pb_status status = pb_text_line(text, &line, error);
    char declared = declared_delimiter(line);
    if (declared) {
        csv->candidates[0] = declared;
        csv->candidates[1] = '\0';
        pb_text_bookmark(text);
    }
    pb_text_rewind(text);
    return status;
}

pb_csv pb_csv_for_excerpt(pb_csv *csv, pb_text *excerpt) {
    pb_csv twin = {.text = excerpt};
    csv_init(&twin.parser, 0);
    csv_set_delim(&twin.parser, csv_get_delim(&csv->parser));
    return twin;
}

void pb_csv_close(pb_csv *csv) {
    csv_free(&csv->parser);
    free(csv->bytes.items);
    free(csv->spans.items);
    *csv = (pb_csv){0};
}

void pb_csv_use_delimiter(pb_csv *csv, char delimiter) {
    csv_set_delim(&csv->parser, (unsigned char)delimiter);
    /* Spreadsheets write semicolons where the comma is taken by decimals. */
    csv->text->decimal.usual = delimiter == ';' ? ',' : '.';
}

/* A stray quote within a line stays in its field. Once a field spans lines the rules are strict,
 * or a quote left open would swallow rows up to the next one. */
static pb_status parse_line(pb_csv *csv, pb_span line, pb_error *error) {
    pb_status status = line.bytes ? split_line(csv, line) : PB_ERR_FORMAT;
    if (status == PB_ERR_MEMORY)
        return pb_fail_memory(error);
    if (status != PB_OK)
        return pb_fail_at(error, PB_ERR_FORMAT, csv->text->path, csv->line,
                          "a quote in this row is not closed; close it or remove it");
    return PB_OK;
}

static pb_status parse_row(pb_csv *csv, pb_error *error) {
    for (size_t size = 0; !csv->row_ended;) {
        pb_span line;
        pb_status status = pb_text_line(csv->text, &line, error);
        if (status != PB_OK || (!line.bytes && !size))
            return status;
        size += line.size + 1;
        if (size > PB_TEXT_LIMIT)
            return pb_fail_at(error, PB_ERR_LIMIT, csv->text->path, csv->line,
                              "the row is longer than the limit of %zu MiB; is a quote left open?",
                              PB_TEXT_LIMIT >> 20);
        status = parse_line(csv, line, error);
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

pb_status pb_csv_next(pb_csv *csv, pb_error *error) {
    csv->count = csv->bytes.count = csv->spans.count = 0;
    csv->row_ended = csv->out_of_memory = false;
    csv->line = csv->text->line + 1;
    pb_status status = parse_row(csv, error);
    if (status != PB_OK) {
        /* Reset the parser, since the failure may only have been a wrong guess at the delimiter. */
        csv_set_opts(&csv->parser, 0);
        csv_fini(&csv->parser, NULL, NULL, NULL);
        return status;
    }
    if (csv->row_ended && !csv->spans.count) {
        static const pb_span blank_line = {"", 0};
        csv->fields = &blank_line;
        csv->count = 1;
        return PB_OK;
    }
    pb_span *fields = csv->spans.items;
    const char *bytes = csv->bytes.items;
    for (size_t i = 0; i < csv->spans.count; i++) {
        size_t size = fields[i].size;
        fields[i] = pb_span_trim((pb_span){bytes, size});
        bytes += size;
    }
    csv->fields = fields;
    csv->count = csv->spans.count;
    return PB_OK;
}

size_t pb_csv_filled(const pb_csv *csv) {
    size_t count = csv->count;
    while (count && !csv->fields[count - 1].size)
        count--;
    return count;
}

bool pb_csv_is_comment(const pb_csv *csv) {
    static const char *const errors[] = {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!"};
    if (!csv->count || !pb_span_starts(csv->fields[0], "#"))
        return false;
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (pb_span_starts(csv->fields[0], errors[i]))
            return false;
    /* Nor is a row of numbers whose first cell is a wall drawn as '#', or an id such as #7. */
    pb_number number;
    bool has_words = memchr(csv->fields[0].bytes, ' ', csv->fields[0].size) != NULL;
    if (has_words || pb_csv_filled(csv) == 1)
        return true;
    return !pb_parse_number(csv->fields[1], &number) && !pb_span_starts(csv->fields[1], "#");
}
