/* Chooses the colours and the labels for a layer of values. */
#include <math.h>

#include "base/number.h"
#include "draw/scene.h"

/* The stops are even steps of lightness in the Oklab space, so equal differences look equal. */
static const pb_colour SEQUENTIAL[PB_RAMP_STOPS] = {
    0xfaec6a, 0xb5e76e, 0x68db90, 0x33c5ac, 0x20acb6, 0x2592b9, 0x3775ba, 0x5053b4, 0x633096};
static const pb_colour DIVERGING[PB_RAMP_STOPS] = {0x2859b1, 0x4280d5, 0x71a8e8, 0xb0ceee, 0xf2f2f2,
                                                   0xebc0ae, 0xe08c71, 0xc85a46, 0xa1302d};

enum { SIDE_MARGIN = 40, WIDEST_BAR = 560, FIGURE_WIDTH = 9, LABEL_GAP = 24 };

/* From 0 to 1. Halving first keeps the widest range finite. */
static double place_of(const pb_legend *legend, double value) {
    double range = legend->most / 2 - legend->least / 2;
    return range > 0 ? pb_clamp((value / 2 - legend->least / 2) / range, 0, 1) : 0.5;
}

pb_colour pb_legend_colour(const pb_legend *legend, double value) {
    return pb_ramp_colour(legend->ramp, place_of(legend, value));
}

/* Returns the label's width. */
static double add_tick(pb_legend *legend, double value) {
    unsigned tick = legend->tick_count++;
    legend->ticks[tick].x =
        legend->left + floor(place_of(legend, value) * (legend->width - 1)) + 0.5;
    return FIGURE_WIDTH * (double)pb_format_cost(value, legend->ticks[tick].text);
}

/* Labels every multiple of `step`, and tells whether the labels have room. */
static bool try_ticks(pb_legend *legend, double step) {
    double first = ceil(legend->least / step), count = floor(legend->most / step) - first + 1;
    if (isinf(step) || count < 1 || count > PB_MOST_TICKS)
        return false;
    double widest = 0;
    legend->tick_count = 0;
    for (int i = 0; i < (int)count; i++)
        widest = fmax(widest, add_tick(legend, (first + i) * step));
    return count == 1 || legend->ticks[1].x - legend->ticks[0].x >= widest + LABEL_GAP;
}

static void choose_ticks(pb_legend *legend) {
    static const double multiples[] = {1, 2, 5, 10, 20, 50};
    double least_step = legend->most / PB_MOST_TICKS - legend->least / PB_MOST_TICKS;
    if (least_step > 1e-300 && least_step > 1e-9 * legend->most) {
        int exponent = -300;
        while (pb_power_of_ten(exponent + 1) <= least_step)
            exponent++;
        for (size_t i = 0; i < sizeof multiples / sizeof *multiples; i++)
            if (try_ticks(legend, multiples[i] * pb_power_of_ten(exponent)))
                return;
    }
    legend->tick_count = 0;
    add_tick(legend, legend->least / 2 + legend->most / 2);
}

void pb_legend_fit(pb_legend *legend, const pb_frame *frame, const double *values) {
    *legend = (pb_legend){.least = INFINITY, .most = -INFINITY};
    for (pb_site site = 0; site < frame->map->layout.sites; site++) {
        if (isfinite(values[site]) && pb_site_is_open(frame->map, site)) {
            legend->least = fmin(legend->least, values[site]);
            legend->most = fmax(legend->most, values[site]);
        }
    }
    if (legend->least > legend->most)
        return;
    legend->ramp = legend->least < 0 ? DIVERGING : SEQUENTIAL;
    if (legend->least < 0) {
        legend->most = fmax(legend->most, -legend->least);
        legend->least = -legend->most;
    }
    uint32_t room = frame->width > PB_LEGEND_LEAST_WIDTH ? frame->width : PB_LEGEND_LEAST_WIDTH;
    legend->width = room - 2 * SIDE_MARGIN < WIDEST_BAR ? room - 2 * SIDE_MARGIN : WIDEST_BAR;
    legend->left = (room - legend->width) / 2;
    legend->top = frame->height + 12;
    legend->height = 12;
    legend->text_base = legend->top + legend->height + 20;
    choose_ticks(legend);
}
