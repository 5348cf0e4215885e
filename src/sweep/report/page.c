/* Writes a sweep as one HTML page, which has no scripts and fetches nothing. */
#include <inttypes.h>

#include "sweep/report/report.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>pathbake bench</title>\n<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#22262e;background:#fff;"
    "max-width:1020px;margin:32px auto;padding:0 16px}\n"
    "h1{margin:0}h2{margin:0 0 6px;font-size:19px;overflow-wrap:anywhere}\n"
    "p{margin:4px 0 10px;color:#555d6d}small{font-weight:400;color:#555d6d}\n"
    "section{margin:30px 0;overflow-x:auto}.family{break-inside:avoid}\n"
    "details{margin:6px 0}summary{cursor:pointer;font-weight:600}\n"
    ".wrong,.failed{color:#c2212e}.skipped{color:#6b7384}\n"
    ".key span{margin-right:18px;color:#22262e}\n"
    "i{display:inline-block;width:10px;height:10px;margin-right:6px;border-radius:5px;"
    "background:currentColor}\n"
    "svg{display:block;min-width:720px;margin:14px 0;font-size:12px;fill:#22262e}\n"
    ".name{text-anchor:end}.tick{text-anchor:middle;fill:#555d6d}\n"
    ".major{stroke:#c9ced8}.minor{stroke:#eef0f4}.band{opacity:.04}\n"
    ".dot path{stroke:currentColor;stroke-width:2;opacity:.55}\n"
    ".dot circle{fill:currentColor;stroke:#fff}\n"
    "table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums;"
    "border-top:2px solid;border-bottom:2px solid}thead{border-bottom:1px solid}\n"
    "td,th{padding:3px 8px;text-align:right;white-space:nowrap}\n"
    "td:first-child,th:first-child,td[colspan]{text-align:left}\n"
    "[colspan],td:first-child{white-space:normal;overflow-wrap:anywhere}\n"
    "tbody th{background:#f4f5f7;padding:6px 8px}li{overflow-wrap:anywhere}\n"
    "</style></head><body>\n<h1>pathbake bench</h1>\n";

static void print_count(pb_printer *printer, uint64_t count, const char *what, bool is_trouble) {
    pb_printf(printer, "<b%s>%" PRIu64 "</b> %s", is_trouble && count ? " class=\"wrong\"" : "",
              count, what);
}

static void print_totals(pb_printer *printer, const pb_sweep *sweep) {
    uint64_t verdicts[PB_VERDICT_FAILED + 1] = {0}, answers = 0, wrong = 0;
    for (size_t i = 0; i < sweep->records.count; i++) {
        const pb_sweep_record *record = pb_sweep_record_at(sweep, i);
        verdicts[record->verdict]++;
        answers += pb_record_checked(record);
        wrong += record->wrong;
    }
    pb_print(printer, "<p>");
    pb_print_method(printer, sweep, PB_MARKUP_HTML);
    pb_print(printer, "</p>\n<p>Answers: ");
    print_count(printer, answers, "checked, ", false);
    print_count(printer, wrong, "wrong. Runs: ", true);
    print_count(printer, verdicts[PB_VERDICT_OK] + verdicts[PB_VERDICT_WRONG], "timed, ", false);
    print_count(printer, verdicts[PB_VERDICT_FAILED], "failed, ", true);
    print_count(printer, verdicts[PB_VERDICT_SKIPPED], "skipped.</p>\n", false);
}

static void print_family(pb_printer *printer, const pb_sweep *sweep, size_t family) {
    pb_print(printer, "<section class=\"family\">");
    pb_print_summary(printer, sweep, family, PB_MARKUP_HTML);
    pb_print_figure(printer, sweep, family);
    if (family == 0)
        pb_print(printer,
                 "<p>The plots are of paths, at the first thread count. The grey steps are the "
                 "Pareto front: "
                 "nothing is both faster and to the left. A hollow mark stays off it, since its "
                 "paths are not all shortest or it lacks some of the maps.</p>");
    pb_print(printer, "</section>\n");
}

static void print_problems(pb_printer *printer, const pb_sweep *sweep) {
    bool any = false;
    for (size_t i = 0; i < sweep->records.count; i++) {
        const pb_sweep_record *record = pb_sweep_record_at(sweep, i);
        if (record->verdict != PB_VERDICT_WRONG && record->verdict != PB_VERDICT_FAILED)
            continue;
        pb_print(printer, any ? ""
                              : "<section><details open><summary>Problems</summary><p>The "
                                "summaries and plots leave these out.</p><ul>\n");
        any = true;
        const char *verdict = pb_verdict_name(record->verdict);
        pb_printf(printer, "<li><b class=\"%s\">%s</b> ", verdict, verdict);
        if (*record->algorithm) {
            pb_print_markup_text(printer, pb_record_label(record));
            pb_print(printer, ", ");
            pb_print_markup_text(printer, record->algorithm);
            pb_print(printer, ": ");
        }
        pb_print_markup_text(printer, record->message);
        pb_print(printer, "</li>\n");
    }
    pb_print(printer, any ? "</ul></details></section>\n" : "");
}

static void print_job_heading(pb_printer *printer, const pb_lineup *lineup,
                              const pb_sweep_record *records, size_t count) {
    uint64_t queries = records->queries;
    for (size_t i = 0; i < count; i++)
        if (!pb_contender_floods(lineup->runs[i].contender))
            queries = records[i].queries;
    pb_print(printer, "<tr><th colspan=\"11\">");
    pb_print_markup_text(printer, records->map);
    pb_print(printer, " <small>");
    if (*records->algorithm)
        pb_printf(printer, "%" PRIu32 " nodes, %" PRIu64 " %s", records->nodes, queries,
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
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        pb_print_amount(printer, "</td><td>", times[i], PB_UNIT_SECONDS);
        if (i == 1 && record->repeats > 1)
            pb_printf(printer, " <small>%s</small>",
                      pb_format_amount(pb_record_spread(record), PB_UNIT_SPREAD).text);
    }
    pb_printf(printer, "</td><td>%s",
              record->speed_up > 0 ? pb_format_amount(record->speed_up, PB_UNIT_TIMES).text : "");
    pb_print_amount(printer, "</td><td>", (double)record->expansions / (double)record->queries,
                    PB_UNIT_COUNT);
    pb_print_amount(printer, "</td><td>", (double)record->memory_bytes, PB_UNIT_BYTES);
    pb_printf(printer, "</td><td>%" PRIu64, record->wrong);
}

static void print_record(pb_printer *printer, const pb_sweep_record *record) {
    pb_printf(printer, "<tr class=\"%s\"><td>", pb_verdict_name(record->verdict));
    pb_print_markup_text(printer, record->algorithm);
    if (*record->chosen && strcmp(record->chosen, record->algorithm) != 0) {
        pb_print(printer, " (");
        pb_print_markup_text(printer, record->chosen);
        pb_print(printer, ")");
    }
    pb_print(printer, "</td><td>");
    if (record->threads)
        pb_printf(printer, "%u", record->threads);
    if (pb_record_was_timed(record)) {
        print_measurements(printer, record);
    } else {
        pb_printf(printer, "</td><td colspan=\"9\">%s: ", pb_verdict_name(record->verdict));
        pb_print_markup_text(printer, record->message);
    }
    pb_print(printer, "</td></tr>\n");
}

static void print_table(pb_printer *printer, const pb_sweep *sweep) {
    pb_print(
        printer,
        "<details><summary>All runs</summary><table>\n<thead><tr><th>Algorithm</th><th>Threads</th>"
        "<th>Preparation</th><th>Batch</th><th>Mean</th><th>Median</th><th>99th</th>"
        "<th>Speed-up</th><th>Expansions</th><th>Memory</th><th>Wrong</th></tr></"
        "thead>\n<tbody>\n");
    for (size_t j = 0; j < sweep->jobs.count; j++) {
        const pb_sweep_job *job = (const pb_sweep_job *)sweep->jobs.items + j;
        const pb_sweep_record *records = pb_sweep_record_at(sweep, job->first_record);
        print_job_heading(printer, &sweep->lineup, records, job->record_count);
        for (size_t i = 0; i < job->record_count; i++)
            print_record(printer, &records[i]);
    }
    pb_print(printer, "</tbody></table></details>\n");
}

void pb_print_sweep_html(pb_printer *printer, const pb_sweep *sweep) {
    pb_print(printer, HEAD);
    print_totals(printer, sweep);
    print_family(printer, sweep, 0);
    print_problems(printer, sweep);
    for (size_t family = 1; family < pb_sweep_families(sweep); family++)
        print_family(printer, sweep, family);
    pb_print(printer, "<section><h2>Each map</h2>\n");
    pb_print_map_plots(printer, sweep);
    print_table(printer, sweep);
    pb_print(printer, "</section></body></html>\n");
}
