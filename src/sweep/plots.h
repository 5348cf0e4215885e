/* The plots of a sweep's HTML report, and the pieces that its table shares with them. */
#ifndef PB_SWEEP_PLOTS_H
#define PB_SWEEP_PLOTS_H

#include "sweep/sweep.h"

typedef enum pb_unit { PB_UNIT_SECONDS, PB_UNIT_BYTES, PB_UNIT_COUNT } pb_unit;

/* Prints `before`, then the amount to three digits, as "1.25 ms" or "310 kB". */
void pb_print_amount(pb_printer *printer, const char *before, double amount, pb_unit unit);

/* The file name that a record's queries go by: its scenario's, or else its map's. */
const char *pb_record_label(const pb_sweep_record *record);

/* Algorithm `index` is drawn in the colour of the style sheet's class "a0" to "a7". */
static inline unsigned pb_algorithm_class(size_t index) {
    return (unsigned)(index % 8);
}

/* Prints a section for each plot that has something to show. */
void pb_print_sweep_plots(pb_printer *printer, const pb_sweep *sweep);

#endif
