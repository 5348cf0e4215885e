/* Writes a sweep's records as CSV and as JSON, with the same fields. */
#include <math.h>

#include "sweep/sweep.h"
#include "text/writer.h"

/* To the nanosecond, as the clock gives no more. */
static void put_time(pb_json *row, const char *key, bool known, double seconds) {
    pb_json_number(row, key, known ? round(seconds * 1e9) / 1e9 : NAN);
}

static void put_count(pb_json *row, const char *key, bool known, uint64_t count) {
    if (known)
        pb_json_count(row, key, count);
    else
        pb_json_null(row, key);
}

static void put_record(pb_json *row, const pb_sweep_record *record) {
    bool ran = *record->algorithm, timed = pb_record_was_timed(record);
    double optimal = record->optimal_cost;
    double ratio = optimal > 0 && isfinite(optimal) ? round(record->cost / optimal * 1e6) / 1e6 : 1;
    pb_json_begin_object(row, NULL);
    pb_json_text(row, "map", record->map);
    pb_json_text(row, "scenario", record->scenario);
    pb_json_text(row, "algorithm", record->algorithm);
    pb_json_text(row, "chosen", record->chosen);
    pb_json_text(row, "verdict", pb_verdict_name(record->verdict));
    pb_json_text(row, "message", record->message);
    put_count(row, "threads", ran, record->threads);
    put_count(row, "nodes", ran, record->nodes);
    put_count(row, "queries", ran, record->queries);
    put_count(row, "found", timed, record->found);
    put_count(row, "wrong", timed, record->wrong);
    put_count(row, "bad_rows", timed, record->bad_rows);
    put_time(row, "prepare_seconds", timed, record->prepare_seconds);
    put_time(row, "seconds", timed, record->seconds);
    put_time(row, "mean_seconds", timed, record->mean_seconds);
    put_time(row, "median_seconds", timed, record->median_seconds);
    put_time(row, "p99_seconds", timed, record->p99_seconds);
    put_count(row, "expansions", timed, record->expansions);
    put_count(row, "memory_bytes", timed, record->memory_bytes);
    pb_json_number(row, "stretch", timed ? ratio : NAN);
    put_count(row, "held", timed && record->held, record->held);
    pb_json_end_object(row);
}

void pb_print_sweep_csv(pb_printer *printer, const pb_sweep *sweep) {
    pb_json rows = {.printer = printer, .syntax = PB_CSV_HEADER};
    put_record(&rows, pb_sweep_record_at(sweep, 0));
    rows.syntax = PB_CSV_ROWS;
    for (size_t i = 0; i < sweep->records.count; i++)
        put_record(&rows, pb_sweep_record_at(sweep, i));
    pb_json_flush(&rows);
}

void pb_print_sweep_json(pb_printer *printer, const pb_sweep *sweep) {
    pb_json json = {.printer = printer, .syntax = PB_JSON_COMPACT};
    pb_json_begin_object(&json, NULL);
    pb_json_word(&json, "version", pb_version());
    pb_json_word(&json, "isa", pb_isa_name(sweep->isa));
    pb_json_count(&json, "seed", sweep->seed);
    pb_json_count(&json, "limit", sweep->limit);
    pb_json_begin_array(&json, "records");
    for (size_t i = 0; i < sweep->records.count; i++) {
        pb_json_break(&json, "\n");
        put_record(&json, pb_sweep_record_at(sweep, i));
    }
    pb_json_break(&json, "\n");
    pb_json_end_array(&json);
    pb_json_end(&json);
}
