/* Reads CSV files of influence sources. */
#include "formats/query/lists.h"
#include "influence/field/source_rules.h"
#include "text/csv_table.h"

enum { FALLOFF_COLUMN = PB_SOURCE_NUMBERS, COLUMNS };

const char *pb_falloff_name(pb_falloff falloff) {
    static const char *const names[] = {"gaussian", "constant", "linear"};
    return (size_t)falloff < sizeof names / sizeof *names ? names[falloff] : NULL;
}

static pb_status read_number(pb_csv_table *table, unsigned column, double *value, pb_error *error) {
    pb_text *text = table->csv.text;
    pb_span word = pb_csv_table_field(table, column);
    const char *name = pb_source_number_name(column);
    pb_number number;
    pb_status status = pb_text_number(text, word, name, &number, error);
    if (status != PB_OK)
        return status;
    const char *expected = pb_source_number_fault(column, number.value);
    if (expected)
        return pb_text_fail(text, error, "%s is %s; expected %s", name, pb_quoted(word).text,
                            expected);
    *value = number.value;
    return PB_OK;
}

static pb_status read_falloff(pb_csv_table *table, pb_falloff *falloff, pb_error *error) {
    pb_span word = pb_csv_table_field(table, FALLOFF_COLUMN);
    for (*falloff = PB_FALLOFF_GAUSSIAN; pb_falloff_name(*falloff); ++*falloff)
        if (!word.size || pb_span_is(word, pb_falloff_name(*falloff)))
            return PB_OK;
    return pb_text_fail(table->csv.text, error,
                        "falloff is %s; expected gaussian, constant or linear",
                        pb_quoted(word).text);
}

static pb_status add_source(pb_csv_table *table, pb_list *sources, pb_error *error) {
    pb_source *source = pb_list_extend(sources, 1, sizeof *source);
    if (!source)
        return pb_fail_memory(error);
    *source = (pb_source){0};
    double *numbers[] = {&source->x, &source->y, &source->amplitude, &source->sigma};
    pb_status status = PB_OK;
    for (unsigned column = 0; status == PB_OK && column < PB_SOURCE_NUMBERS; column++)
        status = read_number(table, column, numbers[column], error);
    return status == PB_OK ? read_falloff(table, &source->falloff, error) : status;
}

pb_status pb_sources_read(const char *path, pb_source **sources, size_t *count, pb_error *error) {
    pb_column columns[COLUMNS] = {[FALLOFF_COLUMN] = {.name = "falloff", .optional = true}};
    for (unsigned column = 0; column < PB_SOURCE_NUMBERS; column++)
        columns[column].name = pb_source_number_name(column);
    pb_list list = {0};
    pb_text text;
    pb_csv_table table = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_csv_table_open(&table, &text, columns, COLUMNS, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&table, &found, error);
        if (found)
            status = add_source(&table, &list, error);
    }
    pb_csv_close(&table.csv);
    pb_text_close(&text);
    if (status != PB_OK) {
        free(list.items);
        list = (pb_list){0};
    }
    *sources = list.items;
    *count = list.count;
    return status;
}
