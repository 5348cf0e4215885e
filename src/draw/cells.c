/* Paints a grid's squares or hexes as pixels. */
#include <math.h>

#include "draw/picture.h"

/* The cells from `first` to before `end` fall in one column or row of pixels. */
typedef struct cell_span {
    uint32_t first, end;
    bool on_seam;
} cell_span;

static cell_span cells_under(uint32_t pixel, double scale, uint32_t cells) {
    double first = fmin(floor((pixel + (scale < 1 ? 0 : 0.5)) / scale), cells - 1);
    double end = scale < 1 ? pb_clamp(floor((pixel + 1) / scale), first + 1, cells) : first + 1;
    return (cell_span){(uint32_t)first, (uint32_t)end, first > 0 && pixel - 0.5 < first * scale};
}

static pb_colour mean_colour(const pb_colour *colours, size_t stride, cell_span columns,
                             cell_span rows) {
    uint64_t red = 0, green = 0, blue = 0, count = 0;
    for (size_t y = rows.first; y < rows.end; y++) {
        for (size_t x = columns.first; x < columns.end; x++) {
            pb_colour colour = colours[y * stride + x];
            red += colour >> 16;
            green += colour >> 8 & 0xff;
            blue += colour & 0xff;
            count++;
        }
    }
    if (count > 1)
        return (pb_colour)(red / count << 16 | green / count << 8 | blue / count);
    return (pb_colour)(red << 16 | green << 8 | blue);
}

static pb_colour square_pixel(const pb_frame *frame, const pb_colour *colours, uint32_t x,
                              uint32_t y) {
    const pb_layout *layout = &frame->map->layout;
    cell_span columns = cells_under(x, frame->scale, layout->width);
    cell_span rows = cells_under(y, frame->scale, layout->height);
    pb_colour colour = mean_colour(colours, layout->width, columns, rows);
    if (pb_frame_has_seams(frame) && (columns.on_seam || rows.on_seam))
        return pb_mix(colour, PB_INK, PB_SEAM_OPACITY);
    return colour;
}

typedef struct near_hex {
    double squared_distance;
    pb_site site; /* PB_NO_SITE beyond the map */
} near_hex;

static pb_colour hex_colour(const pb_colour *colours, near_hex hex) {
    return hex.site == PB_NO_SITE ? PB_PAPER : colours[hex.site];
}

/* A point lies in the hex of the nearest centre, and the next nearest gives its distance to the
 * edge. Both are among the two nearest centres of the two nearest lines. */
static pb_colour hex_pixel(const pb_frame *frame, const pb_colour *colours, uint32_t x,
                           uint32_t y) {
    double along = ((frame->in_columns ? y : x) + 0.5 - frame->margin) / frame->scale - 0.5;
    double across =
        ((frame->in_columns ? x : y) + 0.5 - frame->margin) / frame->scale - PB_HEX_RADIUS;
    if (fmax(fabs(along), fabs(across)) > 2.0 * PB_MAX_SITES)
        return PB_PAPER;
    near_hex nearest = {INFINITY, PB_NO_SITE}, second = nearest;
    int64_t first_line = (int64_t)floor(across / PB_HEX_PITCH);
    for (int64_t line = first_line; line < first_line + 2; line++) {
        double in_line = along - (((uint64_t)line & 1) == frame->shifted_parity ? 0.5 : 0);
        double aside = across - (double)line * PB_HEX_PITCH;
        int64_t first = (int64_t)floor(in_line);
        for (int64_t place = first; place < first + 2; place++) {
            double ahead = in_line - (double)place;
            near_hex hex = {ahead * ahead + aside * aside,
                            frame->in_columns ? pb_cell_site(&frame->map->layout, line, place)
                                              : pb_cell_site(&frame->map->layout, place, line)};
            if (hex.squared_distance < nearest.squared_distance) {
                second = nearest;
                nearest = hex;
            } else if (hex.squared_distance < second.squared_distance) {
                second = hex;
            }
        }
    }
    double to_edge = (second.squared_distance - nearest.squared_distance) / 2 * frame->scale;
    pb_colour colour =
        pb_mix(hex_colour(colours, nearest), hex_colour(colours, second), fmax(0, 0.5 - to_edge));
    if (pb_frame_has_seams(frame) && (nearest.site != PB_NO_SITE || second.site != PB_NO_SITE))
        return pb_mix(colour, PB_INK, 2 * PB_SEAM_OPACITY * fmax(0, 1 - to_edge));
    return colour;
}

void pb_paint_cells(const pb_frame *frame, const pb_colour *colours, pb_colour *pixels,
                    size_t stride) {
    for (uint32_t y = 0; y < frame->height; y++)
        for (uint32_t x = 0; x < frame->width; x++)
            pixels[y * stride + x] = frame->tiling == PB_HEXES ? hex_pixel(frame, colours, x, y)
                                                               : square_pixel(frame, colours, x, y);
}
