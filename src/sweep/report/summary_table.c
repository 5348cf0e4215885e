/* A family's summary as a table in HTML, Markdown or LaTeX; and the reports that are just those. */
#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"
#include "sweep/report/report.h"

enum {
    ALGORITHM,
    THREADS,
    MAPS,
    QUERY,
    SPREAD,
    SPEED_UP,
    RANGE,
    PREPARATION,
    MEMORY,
    TABLE,
    STRETCH,
    COLUMNS
};

static const char *const HEADINGS[COLUMNS] = {"Algorithm", "Threads",  "Maps",   "Query",
                                              "Spread",    "Speed-up", "Range",  "Preparation",
                                              "Memory",    "Table",    "Stretch"};

static const struct {
    const char *head[3], *row[3]; /* before a row, between its cells, and after it */
    const char *end;
} SYNTAX[] = {
    [PB_MARKUP_HTML] = {{"<table><thead><tr><th>", "</th><th>", "</th></tr></thead><tbody>\n"},
                        {"<tr><td>", "</td><td>", "</td></tr>\n"},
                        "</tbody></table>\n"},
    [PB_MARKUP_MARKDOWN] = {{"| ", " | ", " |\n"}, {"| ", " | ", " |\n"}, ""},
    [PB_MARKUP_LATEX] = {{"\\toprule\n", " & ", " \\\\\n\\midrule\n"},
                         {"", " & ", " \\\\\n"},
                         "\\bottomrule\n\\end{tabular}\n\\end{table}\n"},
};

typedef struct cell {
    char text[2 * sizeof(pb_amount) + 8];
} cell;

static cell amount_cell(double amount, pb_unit unit) {
    cell made = {""};
    if (amount > 0)
        snprintf(made.text, sizeof made.text, "%s", pb_format_amount(amount, unit).text);
    return made;
}

/* Any column but the first. It is empty if it has nothing to tell. */
static cell cell_of(const pb_sweep *sweep, const pb_sweep_summary *row, unsigned column) {
    cell made = {""};
    switch (column) {
    case THREADS:
        snprintf(made.text, sizeof made.text, "%u", row->threads);
        return made;
    case MAPS:
        snprintf(made.text, sizeof made.text, "%zu", row->maps);
        return made;
    case QUERY:
        return amount_cell(row->query_seconds, PB_UNIT_SECONDS);
    case SPREAD:
        return amount_cell(sweep->repeats > 1 ? row->spread : 0, PB_UNIT_SPREAD);
    case SPEED_UP:
        return amount_cell(row->speed_up, PB_UNIT_TIMES);
    case RANGE:
        if (row->least_speed_up < row->most_speed_up)
            snprintf(made.text, sizeof made.text, "%s–%s",
                     pb_format_amount(row->least_speed_up, PB_UNIT_PLAIN).text,
                     pb_format_amount(row->most_speed_up, PB_UNIT_PLAIN).text);
        return made;
    case PREPARATION:
        return amount_cell(row->prepare_seconds, PB_UNIT_SECONDS);
    case MEMORY:
        return amount_cell(row->memory_bytes, PB_UNIT_BYTES);
    case TABLE:
        return amount_cell(row->table_bytes, PB_UNIT_BYTES);
    default:
        if (row->longer) /* it must never read as exact */
            pb_format_cost(fmax(1001, round(row->stretch * 1e3)) / 1e3, made.text);
        return made;
    }
}

/* Leaves out a column that is empty, or that the caption or another column makes needless. */
static bool is_shown(const pb_sweep *sweep, const pb_sweep_summary *rows, unsigned column) {
    for (size_t run = 0; run < sweep->lineup.run_count; run++) {
        const pb_sweep_summary *row = &rows[run];
        if (!row->maps && *row->family && column != ALGORITHM)
            continue;
        if (column == THREADS ? row->threads != rows->threads
            : column == MAPS  ? row->maps != row->family_maps
            : column == TABLE ? row->table_bytes > 0 && row->table_bytes != row->memory_bytes
                              : column == ALGORITHM || *cell_of(sweep, row, column).text)
            return true;
    }
    return false;
}

static void print_baselines(pb_printer *printer, const pb_lineup *lineup, pb_markup markup) {
    const pb_contender *baselines[2] = {0}; /* of paths, and of floods */
    for (size_t run = 0; run < lineup->run_count; run++)
        baselines[pb_contender_floods(lineup->runs[run].contender)] =
            lineup->runs[lineup->runs[run].baseline].contender;
    pb_print(printer, " Speed-ups are over ");
    for (size_t i = 0; i < 2; i++) {
        if (!baselines[i])
            continue;
        pb_print(printer, i && baselines[0] ? ", and for floods and matrices over " : "");
        pb_print_text(printer, baselines[i]->name, markup);
    }
    pb_print(printer, baselines[1] ? "; a query of a flood or a matrix is one source." : ".");
}

void pb_print_method(pb_printer *printer, const pb_sweep *sweep, pb_markup markup) {
    pb_printf(printer, "pathbake %s on ", pb_version());
    pb_print_text(printer, sweep->cpus, markup);
    pb_printf(printer, ", with %s instructions; seed %" PRIu64, pb_isa_name(sweep->isa),
              sweep->seed);
    if (sweep->limit)
        pb_printf(printer, "; at most %" PRIu64 " queries of a scenario", sweep->limit);
    pb_print(printer, ". A query's time is its share of a batch that builds whole paths");
    if (sweep->repeats > 1)
        pb_printf(
            printer,
            ", in the median of %u passes, whose spread is half their range on the median map",
            sweep->repeats);
    pb_printf(printer, "; there %s %u warm-up%s.", sweep->warm_ups == 1 ? "is" : "are",
              sweep->warm_ups, sweep->warm_ups == 1 ? "" : "s");
    size_t cold = 0;
    for (size_t i = 0; sweep->warm_ups && i < sweep->records.count; i++)
        cold += pb_sweep_record_at(sweep, i)->repeats && !pb_sweep_record_at(sweep, i)->warm_ups;
    if (cold)
        pb_printf(printer, " Runs from an earlier release's checkpoint (%zu) had none.", cold);
    pb_print(printer, " Figures are geometric means over the maps.");
    print_baselines(printer, &sweep->lineup, markup);
}

static void print_caption(pb_printer *printer, const pb_sweep *sweep, const pb_sweep_summary *rows,
                          pb_markup markup) {
    static const char *const openings[] = {
        "<h2>", "\n## ", "\n\\begin{table}[htbp]\n\\centering\\footnotesize\n\\caption{"};
    static const char *const closings[] = {"</h2>\n", "\n\n", "}\n"};
    pb_print(printer, openings[markup]);
    pb_print_text(printer, *rows->family ? rows->family : "All maps", markup);
    pb_printf(printer, " (%zu map%s", rows->family_maps, rows->family_maps == 1 ? "" : "s");
    if (!is_shown(sweep, rows, THREADS))
        pb_printf(printer, ", %u thread%s", rows->threads, rows->threads == 1 ? "" : "s");
    pb_print(printer, ")");
    if (markup == PB_MARKUP_LATEX && !*rows->family) {
        pb_print(printer, ". ");
        pb_print_method(printer, sweep, markup);
    }
    pb_print(printer, closings[markup]);
}

/* With NULL, the headings. */
static void print_row(pb_printer *printer, const pb_sweep *sweep, const pb_sweep_summary *row,
                      const bool *shown, pb_markup markup) {
    const char *const *marks = row ? SYNTAX[markup].row : SYNTAX[markup].head;
    for (unsigned column = 0; column < COLUMNS; column++) {
        if (!shown[column])
            continue;
        pb_print(printer, marks[column != ALGORITHM]);
        if (!row || column == ALGORITHM)
            pb_print_text(printer, row ? row->algorithm : HEADINGS[column], markup);
        else
            pb_print_text(printer, cell_of(sweep, row, column).text, markup);
    }
    pb_print(printer, marks[2]);
}

/* The first column is to the left, and the others to the right. */
static void print_alignment(pb_printer *printer, const bool *shown, const char *first,
                            const char *other, const char *end) {
    for (unsigned column = 0; column < COLUMNS; column++)
        pb_print(printer, column == ALGORITHM ? first : shown[column] ? other : "");
    pb_print(printer, end);
}

void pb_print_summary(pb_printer *printer, const pb_sweep *sweep, size_t family, pb_markup markup) {
    const pb_sweep_summary *rows = pb_sweep_summary_at(sweep, family * sweep->lineup.run_count);
    bool shown[COLUMNS];
    for (unsigned column = 0; column < COLUMNS; column++)
        shown[column] = is_shown(sweep, rows, column);
    print_caption(printer, sweep, rows, markup);
    if (markup == PB_MARKUP_LATEX)
        print_alignment(printer, shown, "\\setlength{\\tabcolsep}{3pt}\n\\begin{tabular}{l", "r",
                        "}\n");
    print_row(printer, sweep, NULL, shown, markup);
    if (markup == PB_MARKUP_MARKDOWN)
        print_alignment(printer, shown, "| --- |", " ---: |", "\n");
    for (size_t run = 0; run < sweep->lineup.run_count; run++)
        if (rows[run].maps || family == 0)
            print_row(printer, sweep, &rows[run], shown, markup);
    pb_print(printer, SYNTAX[markup].end);
}

/* A summary must not look whole when it is not. */
static void print_troubles(pb_printer *printer, const pb_sweep *sweep, const char *before) {
    size_t verdicts[PB_VERDICT_FAILED + 1] = {0};
    for (size_t i = 0; i < sweep->records.count; i++)
        verdicts[pb_sweep_record_at(sweep, i)->verdict]++;
    if (verdicts[PB_VERDICT_WRONG] || verdicts[PB_VERDICT_FAILED])
        pb_printf(
            printer,
            "%sLeft out: runs with wrong answers (%zu), and runs or files that failed (%zu).\n",
            before, verdicts[PB_VERDICT_WRONG], verdicts[PB_VERDICT_FAILED]);
}

void pb_print_sweep_markdown(pb_printer *printer, const pb_sweep *sweep) {
    pb_print_method(printer, sweep, PB_MARKUP_MARKDOWN);
    pb_print(printer, "\n");
    print_troubles(printer, sweep, "\n");
    for (size_t family = 0; family < pb_sweep_families(sweep); family++)
        pb_print_summary(printer, sweep, family, PB_MARKUP_MARKDOWN);
}

void pb_print_sweep_latex(pb_printer *printer, const pb_sweep *sweep) {
    pb_print(printer, "% Tables to \\input, in a document with \\usepackage{booktabs}.\n");
    print_troubles(printer, sweep, "% ");
    for (size_t family = 0; family < pb_sweep_families(sweep); family++)
        pb_print_summary(printer, sweep, family, PB_MARKUP_LATEX);
}
