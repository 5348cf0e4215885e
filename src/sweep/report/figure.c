/* A family's figure: speed-up against path length, and query time against memory and against
 * preparation. Every axis is logarithmic. Shapes as well as colours tell the contenders apart, so
 * that it can be printed in grey. */
#include "base/number.h"
#include "sweep/report/report.h"

enum {
    PANEL_WIDTH = 340,
    PLOT_WIDTH = 264,
    LEFT = 64,
    TOP = 10,
    PLOT_HEIGHT = 240,
    KEY_TOP = 310,
    KEY_LINE = 20
};
enum { WIDTH = 3 * PANEL_WIDTH + 14 };

const char *pb_contender_colour(size_t index) {
    /* Okabe and Ito's, which the colour-blind can tell apart, with a violet for their yellow. */
    static const char *const colours[] = {"#333333", "#0072b2", "#d55e00", "#009e73",
                                          "#cc79a7", "#e69f00", "#56b4e9", "#6a4bd6"};
    return colours[index % (sizeof colours / sizeof *colours)];
}

/* In powers of ten. */
typedef struct scale {
    double least, most;
    pb_unit unit;
    const char *title;
} scale;

typedef struct panel {
    pb_printer *printer;
    const pb_sweep *sweep;
    const pb_sweep_summary *rows;
    double left;
    scale x, y;
} panel;

static scale empty_scale(pb_unit unit, const char *title) {
    return (scale){INFINITY, -INFINITY, unit, title};
}

static void take_in(scale *axis, double value) {
    axis->least = fmin(axis->least, log10(value));
    axis->most = fmax(axis->most, log10(value));
}

static void add_margins(scale *axis) {
    if (axis->least > axis->most)
        axis->least = axis->most = axis->unit == PB_UNIT_SECONDS ? -3 : 1;
    double span = axis->most - axis->least, margin = fmax(0.07 * span, (0.8 - span) / 2);
    axis->least -= margin;
    axis->most += margin;
}

static double share_of(const scale *axis, double value) {
    return (log10(value) - axis->least) / (axis->most - axis->least);
}

static double x_of(const panel *plot, double value) {
    return plot->left + PLOT_WIDTH * share_of(&plot->x, value);
}

static double y_of(const panel *plot, double value) {
    return TOP + PLOT_HEIGHT * (1 - share_of(&plot->y, value));
}

static void print_point(pb_printer *printer, const char *before, double x, double y) {
    pb_print_pixels(printer, before, x);
    pb_print_pixels(printer, " ", y);
}

static void open_text(pb_printer *printer, double x, double y, const char *attributes) {
    pb_print_pixels(printer, "<text x=\"", x);
    pb_print_pixels(printer, "\" y=\"", y);
    pb_printf(printer, "\" %s>", attributes);
}

static void print_ticks(const panel *plot, bool is_x) {
    const scale *axis = is_x ? &plot->x : &plot->y;
    const double span = axis->most - axis->least;
    const int stride = (int)ceil(span / (is_x ? 5.5 : 9));
    for (int power = (int)floor(axis->least); power <= axis->most; power++) {
        for (int digit = 1; digit < 10; digit++) {
            double value = digit * pb_power_of_ten(power), share = share_of(axis, value);
            bool is_named =
                digit == 1 ? power % stride == 0 : span < 1.7 && (digit == 2 || digit == 5);
            if (share < 0 || share > 1 || (digit > 1 && span > 7))
                continue;
            double x = is_x ? x_of(plot, value) : plot->left,
                   y = is_x ? TOP + PLOT_HEIGHT : y_of(plot, value);
            pb_printf(plot->printer, "<path stroke=\"%s\" d=\"", is_named ? "#ddd" : "#888");
            print_point(plot->printer, "M", x, y);
            pb_printf(plot->printer, "%s%d\"/>", is_x ? "v-" : "h",
                      !is_named ? 3
                      : is_x    ? PLOT_HEIGHT
                                : PLOT_WIDTH);
            if (!is_named)
                continue;
            open_text(plot->printer, is_x ? x : x - 5, y + (is_x ? 16 : 4),
                      is_x ? "text-anchor=\"middle\"" : "text-anchor=\"end\"");
            pb_print_amount(plot->printer, "", value, axis->unit);
            pb_print(plot->printer, "</text>\n");
        }
    }
}

static void print_frame(panel *plot) {
    add_margins(&plot->x);
    add_margins(&plot->y);
    print_ticks(plot, true);
    print_ticks(plot, false);
    print_point(plot->printer, "<path fill=\"none\" stroke=\"#555\" d=\"M", plot->left, TOP);
    pb_printf(plot->printer, "h%dv%dh-%dz\"/>", PLOT_WIDTH, PLOT_HEIGHT, PLOT_WIDTH);
    open_text(plot->printer, plot->left + PLOT_WIDTH / 2.0, TOP + PLOT_HEIGHT + 36,
              "text-anchor=\"middle\" font-size=\"13\"");
    pb_printf(plot->printer, "%s</text>", plot->x.title);
    open_text(plot->printer, -(TOP + PLOT_HEIGHT / 2.0), plot->left - 51,
              "text-anchor=\"middle\" font-size=\"13\" transform=\"rotate(-90)\"");
    pb_printf(plot->printer, "%s</text>\n", plot->y.title);
}

static size_t contender_of(const panel *plot, size_t run) {
    return (size_t)(plot->sweep->lineup.runs[run].contender - plot->sweep->lineup.contenders);
}

static bool is_plotted(const panel *plot, size_t run) {
    const pb_lineup_run *own = &plot->sweep->lineup.runs[run];
    return own->is_first && !pb_contender_floods(own->contender) &&
           plot->rows[run].query_seconds > 0;
}

/* Whether its means may be set against the others'. */
static bool is_comparable(const panel *plot, size_t run) {
    for (size_t other = 0; other < plot->sweep->lineup.run_count; other++)
        if (is_plotted(plot, other) && plot->rows[other].maps > plot->rows[run].maps)
            return false;
    return !plot->rows[run].longer;
}

/* The caller closes the element. */
static void open_mark(const panel *plot, size_t run, double x, double y, double size) {
    static const char *const shapes[] = {"M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
                                         "M-.9-.9h1.8v1.8h-1.8z",
                                         "M0-1.2L1.1.8h-2.2z",
                                         "M0-1.25L1.25 0L0 1.25L-1.25 0z",
                                         "M0 1.2L1.1-.8h-2.2z",
                                         "M-1.2 0L.8 1.1v-2.2z",
                                         "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z"};
    size_t index = contender_of(plot, run);
    const char *colour = pb_contender_colour(index);
    pb_printf(plot->printer, "<path d=\"%s\" stroke=\"%s\" stroke-width=\".35\" fill=\"%s\"",
              shapes[index % (sizeof shapes / sizeof *shapes)], colour,
              is_comparable(plot, run) ? colour : "#fff");
    print_point(plot->printer, " transform=\"translate(", x, y);
    pb_print_pixels(plot->printer, ") scale(", size);
    pb_print(plot->printer, ")\">");
}

static void print_datum(const panel *plot, size_t run, double x, double y, double size) {
    open_mark(plot, run, x_of(plot, x), y_of(plot, y), size);
    pb_print(plot->printer, "<title>");
    pb_print_markup_text(plot->printer, plot->rows[run].algorithm);
    pb_print_amount(plot->printer, ": ", y, plot->y.unit);
    pb_print_amount(plot->printer, " at ", x, plot->x.unit);
    pb_print(plot->printer, "</title></path>\n");
}

static double middle_of(unsigned class) {
    return ldexp(M_SQRT2, (int)class);
}

static void print_curve(const panel *plot, size_t run) {
    const double *speed_ups = plot->rows[run].class_speed_ups;
    pb_printf(plot->printer, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\" points=\"",
              pb_contender_colour(contender_of(plot, run)));
    for (unsigned class = 0; class < PB_SWEEP_CLASSES; class ++)
        if (speed_ups[class] > 0)
            print_point(plot->printer, " ", x_of(plot, middle_of(class)),
                        y_of(plot, speed_ups[class]));
    pb_print(plot->printer, "\"/>\n");
    for (unsigned class = 0; class < PB_SWEEP_CLASSES; class ++)
        if (speed_ups[class] > 0)
            print_datum(plot, run, middle_of(class), speed_ups[class], 3);
}

static void print_speed_ups(panel plot) {
    const size_t runs = plot.sweep->lineup.run_count;
    plot.x = empty_scale(PB_UNIT_COUNT, "Path length");
    plot.y = empty_scale(PB_UNIT_TIMES, "Speed-up of a single query");
    for (size_t run = 0; run < runs; run++) {
        for (unsigned class = 0; is_plotted(&plot, run) && class < PB_SWEEP_CLASSES; class ++) {
            if (plot.rows[run].class_speed_ups[class] > 0) {
                take_in(&plot.x, middle_of(class));
                take_in(&plot.y, plot.rows[run].class_speed_ups[class]);
            }
        }
    }
    print_frame(&plot);
    for (size_t run = 0; run < runs; run++)
        if (is_plotted(&plot, run))
            print_curve(&plot, run);
}

/* What a run pays for its speed; 0 if it is not plotted. */
static double price_of(const panel *plot, size_t run) {
    const pb_sweep_summary *row = &plot->rows[run];
    return !is_plotted(plot, run)          ? 0
           : plot->x.unit == PB_UNIT_BYTES ? row->memory_bytes
                                           : row->prepare_seconds;
}

/* Each step is to the cheapest of those that are faster than the last. */
static void print_front(const panel *plot) {
    const pb_sweep_summary *rows = plot->rows;
    for (double time = INFINITY;;) {
        size_t next = SIZE_MAX;
        for (size_t run = 0; run < plot->sweep->lineup.run_count; run++)
            if (price_of(plot, run) > 0 && is_comparable(plot, run) &&
                rows[run].query_seconds < time &&
                (next == SIZE_MAX || price_of(plot, run) < price_of(plot, next)))
                next = run;
        if (next == SIZE_MAX) {
            if (isfinite(time)) {
                pb_print_pixels(plot->printer, "H", plot->left + PLOT_WIDTH);
                pb_print(plot->printer, "\"/>\n");
            }
            return;
        }
        if (isfinite(time))
            pb_print_pixels(plot->printer, "H", x_of(plot, price_of(plot, next)));
        else
            print_point(plot->printer,
                        "<path fill=\"none\" stroke=\"#999\" stroke-width=\"1.5\" d=\"M",
                        x_of(plot, price_of(plot, next)), TOP);
        time = rows[next].query_seconds;
        pb_print_pixels(plot->printer, "V", y_of(plot, time));
    }
}

static void print_trade_off(panel plot, pb_unit unit, const char *title) {
    const size_t runs = plot.sweep->lineup.run_count;
    plot.x = empty_scale(unit, title);
    plot.y = empty_scale(PB_UNIT_SECONDS, "Query time");
    for (size_t run = 0; run < runs; run++) {
        if (price_of(&plot, run) > 0) {
            take_in(&plot.x, price_of(&plot, run));
            take_in(&plot.y, plot.rows[run].query_seconds);
        }
    }
    print_frame(&plot);
    print_front(&plot);
    for (size_t run = 0; run < runs; run++)
        if (price_of(&plot, run) > 0)
            print_datum(&plot, run, price_of(&plot, run), plot.rows[run].query_seconds, 4.5);
}

/* Returns its lines. Without a printer it only counts them. */
static size_t print_key(const panel *plot) {
    size_t lines = 0;
    double x = WIDTH;
    for (size_t run = 0; run < plot->sweep->lineup.run_count; run++) {
        if (!is_plotted(plot, run))
            continue;
        const char *name = plot->rows[run].algorithm;
        double width = 36 + 6.8 * (double)strlen(name);
        if (x + width > WIDTH) {
            x = LEFT;
            lines++;
        }
        double y = KEY_TOP + KEY_LINE * (double)(lines - 1);
        if (plot->printer) {
            open_mark(plot, run, x + 5, y, 4.5);
            pb_print(plot->printer, "</path>");
            open_text(plot->printer, x + 16, y + 4, "font-size=\"13\"");
            pb_print_markup_text(plot->printer, name);
            pb_print(plot->printer, "</text>\n");
        }
        x += width;
    }
    return lines;
}

static void print_panels(pb_printer *printer, const pb_sweep *sweep, size_t family,
                         bool even_if_empty) {
    panel plot = {.sweep = sweep,
                  .rows = pb_sweep_summary_at(sweep, family * sweep->lineup.run_count),
                  .left = LEFT};
    size_t key_lines = print_key(&plot);
    if (!key_lines && !even_if_empty)
        return;
    plot.printer = printer;
    pb_printf(printer,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\" role=\"img\" "
              "aria-label=\"Speed-up, memory and preparation\" "
              "font-family=\"Helvetica,Arial,sans-serif\" font-size=\"12\">\n"
              "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
              WIDTH, KEY_TOP - KEY_LINE / 2 + KEY_LINE * key_lines);
    print_speed_ups(plot);
    plot.left += PANEL_WIDTH;
    print_trade_off(plot, PB_UNIT_BYTES, "Memory");
    plot.left += PANEL_WIDTH;
    print_trade_off(plot, PB_UNIT_SECONDS, "Preparation");
    print_key(&plot);
    pb_print(printer, "</svg>\n");
}

void pb_print_figure(pb_printer *printer, const pb_sweep *sweep, size_t family) {
    print_panels(printer, sweep, family, false);
}

void pb_print_sweep_svg(pb_printer *printer, const pb_sweep *sweep) {
    print_panels(printer, sweep, 0, true);
}
