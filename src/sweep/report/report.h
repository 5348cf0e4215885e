/* The reports of a finished sweep, and the pieces that they share. */
#ifndef PB_SWEEP_REPORT_REPORT_H
#define PB_SWEEP_REPORT_REPORT_H

#include "sweep/sweep.h"

void pb_print_sweep_csv(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_json(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_html(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_markdown(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_latex(pb_printer *printer, const pb_sweep *sweep);
void pb_print_sweep_svg(pb_printer *printer, const pb_sweep *sweep);

/* wording.c */

typedef enum pb_unit {
    PB_UNIT_SECONDS, /* "1.25 ms" */
    PB_UNIT_BYTES,   /* "310 kB" */
    PB_UNIT_COUNT,   /* "12.5 k" */
    PB_UNIT_PLAIN,   /* "1730" */
    PB_UNIT_TIMES,   /* the same with a times sign */
    PB_UNIT_SPREAD,  /* a share as a percentage, after a plus-minus sign */
} pb_unit;

typedef struct pb_amount {
    char text[64];
} pb_amount;

/* To three digits, in UTF-8. */
pb_amount pb_format_amount(double amount, pb_unit unit);

/* Prints `before`, and then that. */
void pb_print_amount(pb_printer *printer, const char *before, double amount, pb_unit unit);

typedef enum pb_markup { PB_MARKUP_HTML, PB_MARKUP_MARKDOWN, PB_MARKUP_LATEX } pb_markup;

/* Any bytes, so that they read as they are. */
void pb_print_text(pb_printer *printer, const char *text, pb_markup markup);

/* summary_table.c: what was measured and how, in a few sentences; and one family's table. */
void pb_print_method(pb_printer *printer, const pb_sweep *sweep, pb_markup markup);
void pb_print_summary(pb_printer *printer, const pb_sweep *sweep, size_t family, pb_markup markup);

/* figure.c: one family's three plots, as an SVG that needs no style sheet. */
void pb_print_figure(pb_printer *printer, const pb_sweep *sweep, size_t family);
const char *pb_contender_colour(size_t index);

/* plots.c: a plot of every map for each measure that has something to show. */
void pb_print_map_plots(pb_printer *printer, const pb_sweep *sweep);

/* The file name that a record's queries go by: its scenario's, or else its map's. */
const char *pb_record_label(const pb_sweep_record *record);

#endif
