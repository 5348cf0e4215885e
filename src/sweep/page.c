/* Writes a sweep as one HTML page, which has no scripts and fetches nothing. */
#include <inttypes.h>

#include "sweep/plots.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>pathbake bench</title>\n<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#2b3140;background:#f4f5f7;"
    "max-width:1060px;margin:32px auto;padding:0 16px}\n"
    "h1{margin:0}h2{margin:0;font-size:18px}p{margin:4px 0 10px;color:#626b7d}\n"
    "section,.tiles div{background:#fff;border:1px solid #e1e4ea;border-radius:8px;"
    "padding:16px 20px}\n"
    "section{margin:16px 0;overflow-x:auto}\n"
    ".tiles{display:flex;flex-wrap:wrap;gap:12px}.tiles div{flex:1;color:#626b7d}\n"
    ".tiles b{display:block;font-size:26px;color:#2b3140}\n"
    ".tiles .bad b,.wrong,.failed{color:#c2212e}.skipped{color:#7b8394}\n"
    ".key span{margin-right:18px;color:#2b3140}\n"
    "i{display:inline-block;width:10px;height:10px;margin-right:6px;border-radius:5px;"
    "background:currentColor}\n"
    ".a0{color:#1f6fd6}.a1{color:#f2600c}.a2{color:#12a05c}.a3{color:#c5319b}\n"
    ".a4{color:#d9a400}.a5{color:#6a4bd6}.a6{color:#19b5cf}.a7{color:#7a4a2a}\n"
    "svg{display:block;min-width:720px;font-size:12px;fill:#2b3140}\n"
    ".name{text-anchor:end}.tick{text-anchor:middle;fill:#626b7d}\n"
    ".major{stroke:#c9ced8}.minor{stroke:#eef0f4}.band{opacity:.04}.bar{fill:currentColor}\n"
    ".dot path{stroke:currentColor;stroke-width:2;opacity:.55}\n"
    ".dot circle{fill:currentColor;stroke:#fff}\n"
    "table{width:100%;border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:3px 8px;text-align:right;white-space:nowrap}\n"
    "td:first-child,th:first-child,td[colspan]{text-align:left}\n"
    "[colspan]{white-space:normal;overflow-wrap:anywhere}\n"
    "tbody th{background:#f4f5f7;padding:6px 8px}small{font-weight:400;color:#626b7d}\n"
    "li{overflow-wrap:anywhere}\n"
    "</style></head><body>\n<h1>pathbake bench</h1>\n";

static void print_tile(pb_printer *printer, uint64_t count, const char *what, bool is_trouble) {
    pb_printf(printer, "<div%s><b>%" PRIu64 "</b>%s</div>\n",
              is_trouble && count ? " class=\"bad\"" : "", count, what);
}

static void print_totals(pb_printer *printer, const pb_sweep *sweep) {
    uint64_t verdicts[PB_VERDICT_FAILED + 1] = {0}, answers = 0, wrong = 0;
    for (size_t i = 0; i < sweep->records.count; i++) {
        const pb_sweep_record *record = pb_sweep_record_at(sweep, i);
        verdicts[record->verdict]++;
        answers += pb_record_was_timed(record) ? record->queries : 0;
        wrong += record->wrong;
    }
    pb_printf(printer,
              "<p>Release %s, %s instructions, seed %" PRIu64 ". Times include building "
              "whole paths, and leave out checking them.</p>\n<div class=\"tiles\">\n",
              pb_version(), pb_isa_name(sweep->isa), sweep->seed);
    print_tile(printer, verdicts[PB_VERDICT_OK] + verdicts[PB_VERDICT_WRONG], "runs", false);
    print_tile(printer, answers, "answers checked", false);
    print_tile(printer, wrong, "wrong", true);
    print_tile(printer, verdicts[PB_VERDICT_FAILED], "failed", true);
    print_tile(printer, verdicts[PB_VERDICT_SKIPPED], "skipped", false);
    pb_print(printer, "</div>\n");
}

static void print_problems(pb_printer *printer, const pb_sweep *sweep) {
    bool any = false;
    for (size_t i = 0; i < sweep->records.count; i++) {
        const pb_sweep_record *record = pb_sweep_record_at(sweep, i);
        if (record->verdict != PB_VERDICT_WRONG && record->verdict != PB_VERDICT_FAILED)
            continue;
        pb_print(printer,
                 any ? "" : "<section><h2>Problems</h2><p>The plots leave these out.</p><ul>\n");
        any = true;
        const char *verdict = pb_verdict_name(record->verdict);
        pb_printf(printer, "<li><b class=\"%s\">%s</b> ", verdict, verdict);
        if (*record->algorithm) {
            pb_print_markup_text(printer, pb_record_label(record));
            pb_printf(printer, ", %s: ", record->algorithm);
        }
        pb_print_markup_text(printer, record->message);
        pb_print(printer, "</li>\n");
    }
    pb_print(printer, any ? "</ul></section>\n" : "");
}

static void print_job_heading(pb_printer *printer, const pb_sweep_record *records, size_t count) {
    pb_print(printer, "<tr><th colspan=\"10\">");
    pb_print_markup_text(printer, records->map);
    pb_print(printer, " <small>");
    if (*records->algorithm)
        pb_printf(printer, "%" PRIu32 " nodes, %" PRIu64 " %s", records->nodes, records->queries,
                  *records->scenario ? "queries from " : "random queries");
    pb_print_markup_text(printer, records->scenario);
    const pb_sweep_record *worst = records;
    for (size_t i = 1; i < count; i++)
        worst = records[i].bad_rows > worst->bad_rows ? &records[i] : worst;
    if (worst->bad_rows)
        pb_printf(printer,
                  "; the scenario's own length is wrong in %" PRIu64
                  " of them, first on line %" PRIu64,
                  worst->bad_rows, worst->first_bad_line);
    pb_print(printer, "</small></th></tr>\n");
}

static void print_measurements(pb_printer *printer, const pb_sweep_record *record) {
    const double times[] = {record->prepare_seconds, record->seconds, record->mean_seconds,
                            record->median_seconds, record->p99_seconds};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        pb_print_amount(printer, "</td><td>", times[i], PB_UNIT_SECONDS);
    pb_print_amount(printer, "</td><td>", (double)record->expansions / (double)record->queries,
                    PB_UNIT_COUNT);
    pb_print_amount(printer, "</td><td>", (double)record->memory_bytes, PB_UNIT_BYTES);
    pb_printf(printer, "</td><td>%" PRIu64, record->wrong);
}

static void print_record(pb_printer *printer, const pb_sweep_record *record, size_t algorithm) {
    pb_printf(printer, "<tr class=\"%s\"><td>", pb_verdict_name(record->verdict));
    if (*record->algorithm)
        pb_printf(printer, "<i class=\"a%u\"></i>%s", pb_algorithm_class(algorithm),
                  record->algorithm);
    if (*record->chosen && strcmp(record->chosen, record->algorithm) != 0)
        pb_printf(printer, " (%s)", record->chosen);
    pb_print(printer, "</td><td>");
    if (record->threads)
        pb_printf(printer, "%u", record->threads);
    if (pb_record_was_timed(record)) {
        print_measurements(printer, record);
    } else {
        pb_printf(printer, "</td><td colspan=\"8\">%s: ", pb_verdict_name(record->verdict));
        pb_print_markup_text(printer, record->message);
    }
    pb_print(printer, "</td></tr>\n");
}

static void print_table(pb_printer *printer, const pb_sweep *sweep) {
    pb_print(printer,
             "<section><h2>All runs</h2><table>\n<thead><tr><th>Algorithm</th><th>Threads</th>"
             "<th>Preparation</th><th>Batch</th><th>Mean</th><th>Median</th><th>99th</th>"
             "<th>Expansions</th><th>Memory</th><th>Wrong</th></tr></thead>\n<tbody>\n");
    for (size_t j = 0; j < sweep->jobs.count; j++) {
        const pb_sweep_job *job = (const pb_sweep_job *)sweep->jobs.items + j;
        const pb_sweep_record *records = pb_sweep_record_at(sweep, job->first_record);
        print_job_heading(printer, records, job->record_count);
        for (size_t i = 0; i < job->record_count; i++)
            print_record(printer, &records[i], i / sweep->thread_count);
    }
    pb_print(printer, "</tbody></table></section>\n");
}

void pb_print_sweep_html(pb_printer *printer, const pb_sweep *sweep) {
    pb_print(printer, HEAD);
    print_totals(printer, sweep);
    print_problems(printer, sweep);
    pb_print_sweep_plots(printer, sweep);
    print_table(printer, sweep);
    pb_print(printer, "</body></html>\n");
}
