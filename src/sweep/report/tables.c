/* Writes a sweep's records as CSV and as JSON, with the same fields; and its summary as JSON. */
#include <math.h>

#include "sweep/report/report.h"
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

/* 0 is unknown. */
static void put_ratio(pb_json *row, const char *key, double ratio) {
    pb_json_number(row, key, ratio > 0 ? round(ratio * 1e6) / 1e6 : NAN);
}

static void put_record(pb_json *row, const pb_sweep_record *record) {
    bool ran = *record->algorithm, timed = pb_record_was_timed(record);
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
    put_ratio(row, "stretch", timed ? pb_record_stretch(record) : 0);
    put_count(row, "held", timed && record->held, record->held);
    put_count(row, "longer", timed, record->longer);
    put_count(row, "table_bytes", timed && record->table_bytes, record->table_bytes);
    put_ratio(row, "speed_up", record->speed_up);
    put_count(row, "repeats", timed, record->repeats);
    put_count(row, "warm_ups", timed, record->warm_ups);
    put_time(row, "least_seconds", timed, record->least_seconds);
    put_time(row, "most_seconds", timed, record->most_seconds);
    put_time(row, "edit_seconds", timed && record->edit_seconds > 0, record->edit_seconds);
    pb_json_text(row, "cpu", record->cpu);
    pb_json_end_object(row);
}

static void put_summary(pb_json *json, const pb_sweep_summary *summary) {
    bool ran = summary->maps;
    pb_json_begin_object(json, NULL);
    pb_json_text(json, "family", summary->family);
    pb_json_text(json, "algorithm", summary->algorithm);
    pb_json_text(json, "baseline", summary->baseline);
    pb_json_count(json, "threads", summary->threads);
    pb_json_count(json, "maps", summary->maps);
    pb_json_count(json, "family_maps", summary->family_maps);
    pb_json_number(json, "query_seconds", ran ? summary->query_seconds : NAN);
    pb_json_number(json, "spread", ran ? round(summary->spread * 1e6) / 1e6 : NAN);
    put_ratio(json, "speed_up", summary->speed_up);
    put_ratio(json, "least_speed_up", summary->least_speed_up);
    put_ratio(json, "most_speed_up", summary->most_speed_up);
    put_time(json, "prepare_seconds", ran, summary->prepare_seconds);
    put_count(json, "memory_bytes", ran, (uint64_t)round(summary->memory_bytes));
    put_count(json, "table_bytes", summary->table_bytes > 0, (uint64_t)round(summary->table_bytes));
    put_ratio(json, "stretch", summary->stretch);
    put_count(json, "longer", ran, summary->longer);
    pb_json_begin_array(json, "speed_up_by_length");
    for (unsigned class = 0; class < PB_SWEEP_CLASSES; class ++) {
        if (summary->class_speed_ups[class] <= 0)
            continue;
        pb_json_begin_array(json, NULL);
        pb_json_count(json, NULL, UINT64_C(1) << class);
        put_ratio(json, NULL, summary->class_speed_ups[class]);
        pb_json_end_array(json);
    }
    pb_json_end_array(json);
    pb_json_end_object(json);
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
    pb_json_text(&json, "cpu", sweep->cpus);
    pb_json_begin_array(&json, "summary");
    for (size_t i = 0; i < sweep->summaries.count; i++) {
        pb_json_break(&json, "\n");
        put_summary(&json, pb_sweep_summary_at(sweep, i));
    }
    pb_json_break(&json, "\n");
    pb_json_end_array(&json);
    pb_json_begin_array(&json, "records");
    for (size_t i = 0; i < sweep->records.count; i++) {
        pb_json_break(&json, "\n");
        put_record(&json, pb_sweep_record_at(sweep, i));
    }
    pb_json_break(&json, "\n");
    pb_json_end_array(&json);
    pb_json_end(&json);
}
