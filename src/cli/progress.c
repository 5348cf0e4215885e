/* The progress bar, which stderr shows after a second of work if it is a terminal. */
#include "cli/progress.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define QUIET_SECONDS 1.0
#define REDRAW_SECONDS 0.1
#define ESTIMATE_SECONDS 0.25 /* of a stage, before its pace says anything */

enum { BAR_COLUMNS = 24, LINE_COLUMNS = 79 };

/* There is one terminal, and a signal handler must be able to wipe it. */
static atomic_int columns_shown;
static struct {
    bool enabled;
    double next_draw;
    char stage[32];
    double stage_start, stage_first_fraction;
    bool spanned;
    double from, to;
} bar;

static int usable_columns(void) {
    int columns = pb_terminal_columns();
    return columns > 0 && columns <= LINE_COLUMNS ? columns - 1 : LINE_COLUMNS;
}

static void describe_time_left(double fraction, double now, char *text, size_t size) {
    double elapsed = now - bar.stage_start;
    double gained = fraction - bar.stage_first_fraction;
    text[0] = '\0';
    if (elapsed < ESTIMATE_SECONDS || gained <= 0)
        return;
    long left = lround(fmin(ceil(elapsed * (1 - fraction) / gained), 1e8));
    if (left < 60)
        snprintf(text, size, "%ld s left", left);
    else if (left < 3600)
        snprintf(text, size, "%ld min %02ld s left", left / 60, left % 60);
    else
        snprintf(text, size, "%ld h %02ld min left", left / 3600, left / 60 % 60);
}

static void draw(double fraction) {
    double now = pb_cli_now();
    if (now < bar.next_draw)
        return;
    bar.next_draw = now + REDRAW_SECONDS;
    char line[160];
    if (fraction < 0) {
        snprintf(line, sizeof line, "%s, %.0f s so far", bar.stage, now - bar.stage_start);
    } else {
        char cells[BAR_COLUMNS + 1] = "", left[64];
        for (int i = 0; i < BAR_COLUMNS; i++)
            cells[i] = i + 1 <= fraction * BAR_COLUMNS ? '#' : '.';
        describe_time_left(fraction, now, left, sizeof left);
        snprintf(line, sizeof line, "%s [%s] %3d%%  %s", bar.stage, cells, (int)(fraction * 100),
                 left);
    }
    int columns = usable_columns();
    atomic_store(&columns_shown, columns);
    fprintf(stderr, "\r%-*.*s", columns, columns, line);
}

static void enter_stage(const char *stage, double fraction) {
    if (strncmp(stage, bar.stage, sizeof bar.stage - 1) == 0)
        return;
    snprintf(bar.stage, sizeof bar.stage, "%s", stage);
    bar.stage_start = pb_cli_now();
    bar.stage_first_fraction = fraction;
}

static bool on_progress(const pb_progress *progress, void *context) {
    (void)context;
    double fraction = progress->total ? (double)progress->done / (double)progress->total : 0;
    if (bar.spanned)
        fraction = bar.from + (bar.to - bar.from) * fraction;
    else
        enter_stage(progress->stage, fraction);
    draw(fraction);
    return true;
}

pb_progress_fn pb_bar_start(void) {
    bar.enabled = pb_stderr_is_terminal();
    bar.next_draw = pb_cli_now() + QUIET_SECONDS;
    return bar.enabled ? on_progress : NULL;
}

bool pb_bar_enabled(void) {
    return bar.enabled;
}

void pb_bar_span(const char *stage, double from, double to) {
    if (!bar.enabled)
        return;
    enter_stage(stage, from);
    bar.spanned = true;
    bar.from = fmin(from, 1);
    bar.to = fmin(to, 1);
    draw(bar.from);
}

void pb_bar_clear(void) {
    int columns = atomic_exchange(&columns_shown, 0);
    if (columns == 0)
        return;
    char blank[LINE_COLUMNS + 2];
    for (int i = 0; i < columns + 2; i++)
        blank[i] = i == 0 || i == columns + 1 ? '\r' : ' ';
    (void)!write(STDERR_FILENO, blank, (unsigned)columns + 2);
}
