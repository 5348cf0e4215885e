/* Writes a sweep's records as CSV and as JSON, with the same fields. */
#include <inttypes.h>
#include <math.h>

#include "sweep/sweep.h"

typedef enum row_style { CSV_HEADER, CSV_ROW, JSON_OBJECT } row_style;

typedef struct row_writer {
    pb_printer *printer;
    row_style style;
    bool started;
    bool blank; /* the fields from here on were not measured */
} row_writer;

/* Returns whether the field's value is still to be printed. */
static bool begin_field(row_writer *row, const char *name) {
    pb_print(row->printer, row->started ? "," : "");
    row->started = true;
    if (row->style == CSV_HEADER)
        pb_print(row->printer, name);
    if (row->style == JSON_OBJECT)
        pb_printf(row->printer, "\"%s\":%s", name, row->blank ? "null" : "");
    return row->style != CSV_HEADER && !row->blank;
}

static void text_field(row_writer *row, const char *name, const char *text) {
    if (begin_field(row, name))
        (row->style == CSV_ROW ? pb_print_csv_text : pb_print_json_string)(row->printer, text);
}

static void count_field(row_writer *row, const char *name, uint64_t count) {
    if (begin_field(row, name))
        pb_printf(row->printer, "%" PRIu64, count);
}

/* To the nanosecond, as the clock gives no more. */
static void time_field(row_writer *row, const char *name, double seconds) {
    if (begin_field(row, name))
        pb_print_real(row->printer, "", round(seconds * 1e9) / 1e9);
}

static void ratio_field(row_writer *row, const char *name, double part, double whole) {
    if (begin_field(row, name))
        pb_print_real(row->printer, "",
                      whole > 0 && isfinite(whole) ? round(part / whole * 1e6) / 1e6 : 1);
}

static void print_row(pb_printer *printer, row_style style, const pb_sweep_record *record) {
    row_writer row = {printer, style, false, false};
    text_field(&row, "map", record->map);
    text_field(&row, "scenario", record->scenario);
    text_field(&row, "algorithm", record->algorithm);
    text_field(&row, "chosen", record->chosen);
    text_field(&row, "verdict", pb_verdict_name(record->verdict));
    text_field(&row, "message", record->message);
    row.blank = !*record->algorithm;
    count_field(&row, "threads", record->threads);
    count_field(&row, "nodes", record->nodes);
    count_field(&row, "queries", record->queries);
    row.blank = !pb_record_was_timed(record);
    count_field(&row, "found", record->found);
    count_field(&row, "wrong", record->wrong);
    count_field(&row, "bad_rows", record->bad_rows);
    time_field(&row, "prepare_seconds", record->prepare_seconds);
    time_field(&row, "seconds", record->seconds);
    time_field(&row, "mean_seconds", record->mean_seconds);
    time_field(&row, "median_seconds", record->median_seconds);
    time_field(&row, "p99_seconds", record->p99_seconds);
    count_field(&row, "expansions", record->expansions);
    count_field(&row, "memory_bytes", record->memory_bytes);
    ratio_field(&row, "stretch", record->cost, record->optimal_cost);
    row.blank |= record->held == 0;
    count_field(&row, "held", record->held);
}

void pb_print_sweep_csv(pb_printer *printer, const pb_sweep *sweep) {
    print_row(printer, CSV_HEADER, pb_sweep_record_at(sweep, 0));
    for (size_t i = 0; i < sweep->records.count; i++) {
        pb_print(printer, "\n");
        print_row(printer, CSV_ROW, pb_sweep_record_at(sweep, i));
    }
    pb_print(printer, "\n");
}

void pb_print_sweep_json(pb_printer *printer, const pb_sweep *sweep) {
    pb_printf(printer,
              "{\"version\":\"%s\",\"isa\":\"%s\",\"seed\":%" PRIu64 ",\"limit\":%" PRIu64
              ",\"records\":[",
              pb_version(), pb_isa_name(sweep->isa), sweep->seed, sweep->limit);
    for (size_t i = 0; i < sweep->records.count; i++) {
        pb_print(printer, i ? ",\n{" : "\n{");
        print_row(printer, JSON_OBJECT, pb_sweep_record_at(sweep, i));
        pb_print(printer, "}");
    }
    pb_print(printer, "\n]}\n");
}
