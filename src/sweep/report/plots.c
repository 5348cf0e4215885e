/* Plots a sweep's records as inline SVG: a row for each map, and a dot for each algorithm. */
#include <math.h>

#include "base/number.h"
#include "base/path.h"
#include "sweep/report/report.h"

enum { WIDTH = 1000, LEFT = 270, RIGHT = 960, TOP = 26, LANE = 6, LABEL_BYTES = 38 };

const char *pb_record_label(const pb_sweep_record *record) {
    const char *path = *record->scenario ? record->scenario : record->map;
    const char *name = pb_last_name(path);
    return *name ? name : path;
}

/* A dot, and a line through it from `low` to `high`. Nothing is drawn for a value of 0. */
typedef struct reading {
    double value, low, high;
} reading;

typedef struct measure {
    const char *title, *caption;
    pb_unit unit;
    reading (*read)(const pb_sweep_record *record);
} measure;

static bool is_drawn(reading dot) {
    return dot.value > 0 && dot.low > 0 && isfinite(dot.value + dot.low + dot.high);
}

static reading exactly(double value) {
    return (reading){value, value, value};
}

static reading read_query_time(const pb_sweep_record *record) {
    double low = record->median_seconds > 0 ? record->median_seconds : record->mean_seconds;
    return (reading){record->mean_seconds, low, fmax(low, record->p99_seconds)};
}

static reading read_preparation(const pb_sweep_record *record) {
    return exactly(record->prepare_seconds);
}

static reading read_expansions(const pb_sweep_record *record) {
    return exactly((double)record->expansions / (double)record->queries);
}

static reading read_memory(const pb_sweep_record *record) {
    return exactly((double)record->memory_bytes);
}

static const measure MEASURES[] = {
    {"Query time", "The dot is the mean; its line runs from the median to the 99th percentile",
     PB_UNIT_SECONDS, read_query_time},
    {"Preparation", "Work done once for each map, before its queries", PB_UNIT_SECONDS,
     read_preparation},
    {"Expansions", "Nodes expanded by the mean query; a table expands none", PB_UNIT_COUNT,
     read_expansions},
    {"Memory", "Held to answer queries, without their paths; for a table, its own size",
     PB_UNIT_BYTES, read_memory},
};

/* The job's record of a contender's first thread count, if it was timed and right. */
static const pb_sweep_record *run_of(const pb_sweep *sweep, size_t job, size_t contender) {
    size_t run = 0;
    while (sweep->lineup.runs[run].contender != &sweep->lineup.contenders[contender])
        run++;
    return pb_sweep_right_record(sweep, job, run);
}

static reading reading_of(const measure *what, const pb_sweep_record *record) {
    return record ? what->read(record) : exactly(0);
}

/* Any run of the job that gives a dot, or NULL. */
static const pb_sweep_record *first_dot(const pb_sweep *sweep, const measure *what, size_t job) {
    for (size_t a = 0; a < sweep->lineup.contender_count; a++)
        if (is_drawn(reading_of(what, run_of(sweep, job, a))))
            return run_of(sweep, job, a);
    return NULL;
}

static void print_key(pb_printer *printer, const pb_sweep *sweep) {
    pb_print(printer, "<p class=\"key\">");
    for (size_t a = 0; a < sweep->lineup.contender_count; a++) {
        const pb_sweep_record *record = NULL;
        for (size_t job = 0; !record && job < sweep->jobs.count; job++)
            record = run_of(sweep, job, a);
        if (!record)
            continue;
        pb_printf(printer, "<span><i style=\"color:%s\"></i>", pb_contender_colour(a));
        pb_print_markup_text(printer, record->algorithm);
        pb_print(printer, "</span>");
    }
    pb_print(printer, "</p>\n");
}

/* A logarithmic axis over whole powers of ten. */
typedef struct axis {
    int least, most;
} axis;

static double axis_x(axis range, double value) {
    return LEFT + (RIGHT - LEFT) * (log10(value) - range.least) / (range.most - range.least);
}

static axis fit_axis(const pb_sweep *sweep, const measure *what) {
    double least = INFINITY, most = 0;
    for (size_t job = 0; job < sweep->jobs.count; job++) {
        for (size_t a = 0; a < sweep->lineup.contender_count; a++) {
            reading dot = reading_of(what, run_of(sweep, job, a));
            if (is_drawn(dot)) {
                least = fmin(least, fmin(dot.value, dot.low));
                most = fmax(most, fmax(dot.value, dot.high));
            }
        }
    }
    return (axis){(int)floor(log10(least)), (int)floor(log10(most)) + 1};
}

static void print_axis(pb_printer *printer, axis range, pb_unit unit, size_t height) {
    for (int power = range.least; power <= range.most; power++) {
        for (int digit = 1; digit < (power < range.most ? 10 : 2); digit++) {
            double value = digit * pb_power_of_ten(power);
            pb_printf(printer, "<path class=\"%s\" d=\"", digit == 1 ? "major" : "minor");
            pb_print_pixels(printer, "M", axis_x(range, value));
            pb_printf(printer, " %dV%zu\"/>", TOP - 4, height);
            if (digit == 1) {
                pb_print_pixels(printer, "<text class=\"tick\" y=\"14\" x=\"",
                                axis_x(range, value));
                pb_print_amount(printer, "\">", value, unit);
                pb_print(printer, "</text>\n");
            }
        }
    }
}

/* A long name keeps its end, where the names in one folder tend to differ. */
static void print_row_label(pb_printer *printer, const pb_sweep_record *record, size_t y) {
    const char *label = pb_record_label(record);
    pb_printf(printer, "<text class=\"name\" x=\"%d\" y=\"%zu\">", LEFT - 12, y + 4);
    if (strlen(label) > LABEL_BYTES) {
        label += strlen(label) - LABEL_BYTES + 2;
        while ((*label & 0xc0) == 0x80)
            label++;
        pb_print(printer, "&#8230;");
    }
    pb_print_markup_text(printer, label);
    pb_print(printer, "<title>");
    pb_print_markup_text(printer, record->map);
    pb_print(printer, "</title></text>\n");
}

static void print_dot(pb_printer *printer, axis range, const measure *what,
                      const pb_sweep_record *record, size_t algorithm, size_t y) {
    reading dot = reading_of(what, record);
    if (!record || !is_drawn(dot))
        return;
    pb_printf(printer, "<g class=\"dot\" color=\"%s\"><title>", pb_contender_colour(algorithm));
    pb_print_markup_text(printer, record->algorithm);
    pb_print_amount(printer, ": ", dot.value, what->unit);
    pb_print(printer, "</title>");
    if (dot.low < dot.high) {
        pb_print_pixels(printer, "<path d=\"M", axis_x(range, dot.low));
        pb_printf(printer, " %zu", y);
        pb_print_pixels(printer, "H", axis_x(range, dot.high));
        pb_print(printer, "\"/>");
    }
    pb_print_pixels(printer, "<circle r=\"4.5\" cx=\"", axis_x(range, dot.value));
    pb_printf(printer, "\" cy=\"%zu\"/></g>\n", y);
}

static void print_dot_plot(pb_printer *printer, const pb_sweep *sweep, const measure *what) {
    size_t rows = 0, row_height = LANE * sweep->lineup.contender_count + 16;
    for (size_t job = 0; job < sweep->jobs.count; job++)
        rows += first_dot(sweep, what, job) != NULL;
    if (rows == 0)
        return;
    pb_printf(printer, "<details><summary>%s</summary><p>%s. At the first thread count.</p>\n",
              what->title, what->caption);
    print_key(printer, sweep);
    axis range = fit_axis(sweep, what);
    size_t height = TOP + rows * row_height;
    pb_printf(printer, "<svg viewBox=\"0 0 %d %zu\" role=\"img\" aria-label=\"%s\">\n", WIDTH,
              height, what->title);
    print_axis(printer, range, what->unit, height);
    for (size_t job = 0, row = 0; job < sweep->jobs.count; job++) {
        const pb_sweep_record *record = first_dot(sweep, what, job);
        if (!record)
            continue;
        size_t top = TOP + row * row_height;
        if (row++ % 2 == 0)
            pb_printf(printer, "<rect class=\"band\" y=\"%zu\" width=\"%d\" height=\"%zu\"/>", top,
                      WIDTH, row_height);
        print_row_label(printer, record, top + row_height / 2);
        for (size_t a = 0; a < sweep->lineup.contender_count; a++)
            print_dot(printer, range, what, run_of(sweep, job, a), a, top + 11 + LANE * a);
    }
    pb_print(printer, "</svg></details>\n");
}

void pb_print_map_plots(pb_printer *printer, const pb_sweep *sweep) {
    for (size_t i = 0; i < sizeof MEASURES / sizeof *MEASURES; i++)
        print_dot_plot(printer, sweep, &MEASURES[i]);
}
