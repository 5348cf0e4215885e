/* Collects strokes, and writes numbers with them, since a PNG has no fonts to rely on. */
#include <math.h>
#include <string.h>

#include "draw/scene.h"

void pb_pen_begin(pb_pen *pen, pb_colour colour, double width, double opacity) {
    pb_stroke *stroke = pb_list_extend(&pen->strokes, 1, sizeof *stroke);
    if (stroke)
        *stroke = (pb_stroke){colour, width, opacity, pen->vertices.count, 0};
    else
        pen->failed = true;
}

static void add_vertex(pb_pen *pen, pb_pixel at, bool joined) {
    pb_vertex *vertex = pen->failed ? NULL : pb_list_extend(&pen->vertices, 1, sizeof *vertex);
    if (!vertex) {
        pen->failed = true;
        return;
    }
    *vertex = (pb_vertex){(float)at.x, (float)at.y, joined};
    ((pb_stroke *)pen->strokes.items)[pen->strokes.count - 1].count++;
}

void pb_pen_move(pb_pen *pen, pb_pixel to) {
    add_vertex(pen, to, false);
}

static bool goes_straight_on(const pb_vertex *last, pb_pixel to) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): a move always comes first
    if (!last->joined)
        return false;
    pb_pixel before = {last->x - last[-1].x, last->y - last[-1].y};
    pb_pixel after = {to.x - last->x, to.y - last->y};
    double forward = before.x * after.x + before.y * after.y;
    return fabs(before.x * after.y - before.y * after.x) < 1e-4 * forward;
}

void pb_pen_line(pb_pen *pen, pb_pixel to) {
    if (pen->failed)
        return;
    pb_vertex *last = (pb_vertex *)pen->vertices.items + pen->vertices.count - 1;
    if (goes_straight_on(last, to))
        *last = (pb_vertex){(float)to.x, (float)to.y, true};
    else
        add_vertex(pen, to, true);
}

void pb_pen_curve(pb_pen *pen, pb_pixel from, pb_pixel control, pb_pixel to) {
    double bulge = fabs(from.x + to.x - 2 * control.x) + fabs(from.y + to.y - 2 * control.y);
    int pieces = 3 + (int)(1.5 * sqrt(bulge));
    for (int i = 1; i <= pieces; i++) {
        double t = (double)i / pieces, u = 1 - t;
        pb_pen_line(pen, (pb_pixel){u * u * from.x + 2 * u * t * control.x + t * t * to.x,
                                    u * u * from.y + 2 * u * t * control.y + t * t * to.y});
    }
}

void pb_pen_dot(pb_pen *pen, pb_pixel at) {
    add_vertex(pen, at, false);
    add_vertex(pen, at, true);
}

void pb_pen_free(pb_pen *pen) {
    free(pen->strokes.items);
    free(pen->vertices.items);
}

/* A glyph is SVG's M, L and Q, on a grid 6 wide and 10 tall, where ':' is the digit after 9. */
enum { GLYPH_HEIGHT = 10, ADVANCE = 9, POINT_ADVANCE = 4 };
static const char GLYPH_NAMES[] = "0123456789.-+e";
static const char *const GLYPHS[] = {
    "M30Q6065Q6:3:Q0:05Q0030",
    "M12L40L4:",
    "M02Q1030Q6063Q6446L0:L6:",
    "M01Q1030Q6062Q6525Q6567Q6:3:Q1:09",
    "M5:L50L07L77",
    "M60L10L05Q1434Q6467Q6:3:Q1:09",
    "M50Q0006Q0:3:Q6:67Q6434Q1406",
    "M00L60L2:",
    "M35Q0402Q0030Q6062Q6435Q0608Q0:3:Q6:68Q6635",
    "M1:Q6:64Q6030Q0003Q0636Q5664",
    "M1:L19",
    "M16L66",
    "M06L66M33L39",
    "M06L66Q6333Q0306Q0:3:Q5:69",
};

static pb_pixel glyph_point(const char *digits, pb_pixel origin, double unit) {
    return (pb_pixel){origin.x + (digits[0] - '0') * unit, origin.y + (digits[1] - '0') * unit};
}

static void draw_glyph(pb_pen *pen, const char *glyph, pb_pixel origin, double unit) {
    for (; *glyph; glyph += *glyph == 'Q' ? 5 : 3) {
        pb_pixel first = glyph_point(glyph + 1, origin, unit);
        if (*glyph == 'M')
            pb_pen_move(pen, first);
        else if (*glyph == 'L')
            pb_pen_line(pen, first);
        else
            pb_pen_curve(pen, glyph_point(glyph - 2, origin, unit), first,
                         glyph_point(glyph + 3, origin, unit));
    }
}

static int advance(char c) {
    return c == '.' ? POINT_ADVANCE : ADVANCE;
}

void pb_pen_figures(pb_pen *pen, const char *text, pb_pixel base, double height) {
    double unit = height / GLYPH_HEIGHT;
    int width = -3; /* no gap follows the last glyph */
    for (const char *c = text; *c; c++)
        width += advance(*c);
    /* Stems are sharpest through the middle of a pixel. */
    pb_pixel origin = {floor(base.x - width * unit / 2) + 0.5, base.y - height - 0.5};
    for (; *text; text++) {
        const char *name = strchr(GLYPH_NAMES, *text);
        if (name)
            draw_glyph(pen, GLYPHS[name - GLYPH_NAMES], origin, unit);
        origin.x += advance(*text) * unit;
    }
}
