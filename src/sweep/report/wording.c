/* Amounts in readable units, and text that stays text in each markup. */
#include <stdio.h>

#include "base/number.h"
#include "sweep/report/report.h"

pb_amount pb_format_amount(double amount, pb_unit unit) {
    static const char *const names[][4] = {{" ns", " µs", " ms", " s"},
                                           {" B", " kB", " MB", " GB"},
                                           {"", " k", " M", " G"},
                                           {""},
                                           {"×"},
                                           {"%"}};
    amount *= unit == PB_UNIT_SECONDS ? 1e9 : unit == PB_UNIT_SPREAD ? 100 : 1;
    int step = 0;
    for (; step < 3 && names[unit][step + 1] && amount >= 999.5; step++)
        amount /= 1000;
    int decimals = amount > 0 && isfinite(amount) ? 2 - (int)floor(log10(amount)) : 0;
    if (unit == PB_UNIT_SPREAD)
        decimals = amount < 10;
    double parts = pb_power_of_ten(decimals < 4 ? decimals : 4);
    char number[PB_COST_TEXT_SIZE];
    pb_format_cost(decimals > 0 ? round(amount * parts) / parts
                                : round(round(amount * parts) / parts),
                   number);
    pb_amount result;
    snprintf(result.text, sizeof result.text, "%s%s%s", unit == PB_UNIT_SPREAD ? "±" : "", number,
             names[unit][step]);
    return result;
}

void pb_print_amount(pb_printer *printer, const char *before, double amount, pb_unit unit) {
    pb_print(printer, before);
    pb_print(printer, pb_format_amount(amount, unit).text);
}

/* NULL for a character that stands for itself. */
static const char *latex_of(const char *at, size_t size) {
    static const char *const pairs[][2] = {{"\\", "\\textbackslash{}"},
                                           {"~", "\\textasciitilde{}"},
                                           {"^", "\\textasciicircum{}"},
                                           {"<", "\\textless{}"},
                                           {">", "\\textgreater{}"},
                                           {"|", "\\textbar{}"},
                                           {"\"", "\\texttt{\\char34}"},
                                           {"`", "\\texttt{\\char18}"},
                                           {"#", "\\#"},
                                           {"$", "\\$"},
                                           {"%", "\\%"},
                                           {"&", "\\&"},
                                           {"_", "\\_"},
                                           {"{", "\\{"},
                                           {"}", "\\}"},
                                           {"[", "{[}"},
                                           {"]", "{]}"},
                                           {"*", "{*}"},
                                           {"µ", "$\\mu$"},
                                           {"×", "$\\times$"},
                                           {"±", "$\\pm$"},
                                           {"–", "--"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (strncmp(at, pairs[i][0], size) == 0)
            return pairs[i][1];
    return NULL;
}

void pb_print_text(pb_printer *printer, const char *text, pb_markup markup) {
    if (markup == PB_MARKUP_HTML) {
        pb_print_markup_text(printer, text);
        return;
    }
    const bool is_latex = markup == PB_MARKUP_LATEX;
    for (size_t size; *text; text += size ? size : 1) {
        size = pb_character_size(text);
        if (!size || (unsigned char)*text < ' ' || *text == 0x7f) {
            pb_print(printer, is_latex ? "?" : PB_REPLACEMENT);
        } else if (is_latex && latex_of(text, size)) {
            pb_print(printer, latex_of(text, size));
        } else {
            pb_print(printer, !is_latex && strchr("\\`*_[]<>|&~#$!", *text) ? "\\" : "");
            pb_print_bytes(printer, text, size);
            if (is_latex && strchr("-',", *text) && text[1] == *text) /* or the two would join */
                pb_print(printer, "{}");
        }
    }
}
