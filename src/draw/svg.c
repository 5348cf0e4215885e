/* Writes a scene as SVG. Cells are shapes while that stays small, and otherwise an image inside. */
#include <inttypes.h>
#include <math.h>

#include "draw/picture.h"

/* Runs of squares, or hexes. Each takes some 20 bytes. */
enum { MOST_SHAPES = 20000 };

void pb_print_base64(pb_printer *printer, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        size_t count = size - at < 3 ? size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        pb_print_bytes(printer, group, sizeof group);
    }
}

static void print_image(pb_printer *printer, const pb_frame *frame, const pb_colour *pixels,
                        uint32_t width, uint32_t height) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (printer->status == PB_OK)
        printer->status = pb_encode_png(pixels, width, height, &bytes, &size, printer->error);
    if (printer->status != PB_OK)
        return;
    pb_printf(printer,
              "<image width=\"%" PRIu32 "\" height=\"%" PRIu32 "\" preserveAspectRatio=\"none\"%s"
              " xlink:href=\"data:image/png;base64,",
              frame->width, frame->height,
              frame->tiling == PB_SQUARES
                  ? " image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\""
                  : "");
    pb_print_base64(printer, bytes, size);
    pb_print(printer, "\"/>\n");
    free(bytes);
}

static void print_cells_as_image(pb_printer *printer, const pb_scene *scene) {
    const pb_frame *frame = scene->frame;
    const pb_layout *layout = &frame->map->layout;
    if (frame->tiling == PB_SQUARES && frame->scale >= 1) {
        print_image(printer, frame, scene->colours, layout->width, layout->height);
        return;
    }
    pb_colour *pixels = calloc((size_t)frame->width * frame->height, sizeof *pixels);
    if (!pixels) {
        printer->status = pb_fail_memory(printer->error);
        return;
    }
    pb_paint_cells(frame, scene->colours, pixels, frame->width);
    print_image(printer, frame, pixels, frame->width, frame->height);
    free(pixels);
}

/* Whether the cell needs a shape of its own, or only lengthens that of the cell to its left. */
static bool starts_shape(const pb_scene *scene, pb_site site) {
    return scene->frame->tiling == PB_HEXES || pb_site_x(&scene->frame->map->layout, site) == 0 ||
           scene->colours[site] != scene->colours[site - 1];
}

static void print_run(pb_printer *printer, const pb_scene *scene, pb_site site) {
    const pb_layout *layout = &scene->frame->map->layout;
    uint32_t length = 1;
    while (site + length < layout->sites && !starts_shape(scene, site + length))
        length++;
    pb_printf(printer, "M%" PRIu32 " %" PRIu32 "h%" PRIu32 "v1h-%" PRIu32 "z",
              pb_site_x(layout, site), pb_site_y(layout, site), length, length);
}

/* Hexes have whole corners in units of half a step along their line, and half a radius across. */
static void print_hex(pb_printer *printer, const pb_frame *frame, pb_site site) {
    uint32_t x = pb_site_x(&frame->map->layout, site), y = pb_site_y(&frame->map->layout, site);
    uint32_t line = frame->in_columns ? x : y, place = frame->in_columns ? y : x;
    pb_printf(printer, "M%" PRIu32 " %" PRIu32 "l1-1 1 1v2l-1 1-1-1z",
              2 * place + (line % 2 == frame->shifted_parity), 3 * line + 1);
}

static void open_hex_group(pb_printer *printer, const pb_frame *frame) {
    pb_print_real(printer, "<g transform=\"translate(", frame->margin);
    pb_print_real(printer, " ", frame->margin);
    pb_print(printer, frame->in_columns ? ") matrix(0 1 1 0 0 0)" : ")");
    pb_print_real(printer, " scale(", frame->scale / 2);
    pb_print_real(printer, " ", frame->scale * PB_HEX_RADIUS / 2);
    pb_print_real(printer, ")\" stroke-linejoin=\"round\" stroke-width=\"", 2.5 / frame->scale);
    pb_print(printer, "\">\n");
}

static void open_colour(pb_printer *printer, const pb_frame *frame, pb_colour colour) {
    pb_printf(printer, "<path fill=\"#%06" PRIx32, colour);
    /* Without an outline, the paper would show between neighbouring hexes. */
    if (frame->tiling == PB_HEXES)
        pb_printf(printer, "\" stroke=\"#%06" PRIx32,
                  pb_mix(colour, PB_INK, pb_frame_has_seams(frame) ? 2 * PB_SEAM_OPACITY : 0));
    pb_print(printer, "\" d=\"");
}

static void print_cells_as_shapes(pb_printer *printer, const pb_scene *scene) {
    const pb_frame *frame = scene->frame;
    uint64_t *keys = pb_sites_by_colour(scene);
    if (!keys) {
        printer->status = pb_fail_memory(printer->error);
        return;
    }
    if (frame->tiling == PB_HEXES) {
        open_hex_group(printer, frame);
    } else {
        pb_print_real(printer, "<g shape-rendering=\"crispEdges\" transform=\"scale(",
                      frame->scale);
        pb_print(printer, ")\">\n");
    }
    for (uint32_t i = 0; i < frame->map->layout.sites; i++) {
        pb_site site = (pb_site)keys[i];
        if (i == 0 || keys[i] >> 32 != keys[i - 1] >> 32) {
            pb_print(printer, i ? "\"/>\n" : "");
            open_colour(printer, frame, scene->colours[site]);
        }
        if (frame->tiling == PB_HEXES)
            print_hex(printer, frame, site);
        else if (starts_shape(scene, site))
            print_run(printer, scene, site);
    }
    pb_print(printer, "\"/>\n</g>\n");
    free(keys);
}

static void print_square_seams(pb_printer *printer, const pb_frame *frame) {
    pb_printf(printer, "<path stroke=\"#%06x", (unsigned)PB_INK);
    pb_print_real(printer, "\" opacity=\"", PB_SEAM_OPACITY);
    pb_print(printer, "\" d=\"");
    for (uint32_t x = 1; x < frame->map->layout.width; x++) {
        pb_print_pixels(printer, "M", x * frame->scale + 0.5);
        pb_print_pixels(printer, " 0V", frame->height);
    }
    for (uint32_t y = 1; y < frame->map->layout.height; y++) {
        pb_print_pixels(printer, "M0 ", y * frame->scale + 0.5);
        pb_print_pixels(printer, "H", frame->width);
    }
    pb_print(printer, "\"/>\n");
}

static void print_cells(pb_printer *printer, const pb_scene *scene) {
    size_t shapes = 0;
    for (pb_site site = 0; site < scene->frame->map->layout.sites && shapes <= MOST_SHAPES; site++)
        shapes += starts_shape(scene, site);
    if (shapes <= MOST_SHAPES)
        print_cells_as_shapes(printer, scene);
    else
        print_cells_as_image(printer, scene);
    if (scene->frame->tiling == PB_SQUARES && pb_frame_has_seams(scene->frame))
        print_square_seams(printer, scene->frame);
}

static void print_stroke(pb_printer *printer, const pb_stroke *stroke, const pb_vertex *vertices) {
    pb_printf(printer, "<path %s=\"#%06" PRIx32, stroke->width > 0 ? "stroke" : "fill",
              stroke->colour);
    if (stroke->width > 0)
        pb_print_pixels(printer, "\" stroke-width=\"", stroke->width);
    if (stroke->opacity < 1)
        pb_print_real(printer, "\" stroke-opacity=\"", stroke->opacity);
    pb_print(printer, "\" d=\"");
    for (size_t i = stroke->first; i < stroke->first + stroke->count; i++) {
        pb_print_pixels(printer, vertices[i].joined ? " " : "M", vertices[i].x);
        pb_print_pixels(printer, " ", vertices[i].y);
    }
    pb_print(printer, "\"/>\n");
}

static void print_legend(pb_printer *printer, const pb_legend *legend) {
    pb_print(printer, "<linearGradient id=\"ramp\">");
    for (int i = 0; i < PB_RAMP_STOPS; i++) {
        pb_print_real(printer, "<stop offset=\"", (double)i / (PB_RAMP_STOPS - 1));
        pb_printf(printer, "\" stop-color=\"#%06" PRIx32 "\"/>", legend->ramp[i]);
    }
    pb_printf(printer,
              "</linearGradient>\n<rect x=\"%" PRIu32 "\" y=\"%" PRIu32 "\" width=\"%" PRIu32
              "\" height=\"%" PRIu32 "\" fill=\"url(#ramp)\"/>\n"
              "<g font-family=\"sans-serif\" font-size=\"13\" text-anchor=\"middle\" "
              "fill=\"#%06x\">\n",
              legend->left, legend->top, legend->width, legend->height, (unsigned)PB_INK);
    for (unsigned i = 0; i < legend->tick_count; i++) {
        pb_print_pixels(printer, "<text x=\"", legend->ticks[i].x);
        pb_print_pixels(printer, "\" y=\"", legend->text_base);
        pb_printf(printer, "\">%s</text>\n", legend->ticks[i].text);
    }
    pb_print(printer, "</g>\n");
}

void pb_print_svg(pb_printer *printer, const pb_scene *scene) {
    pb_printf(printer,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" "
              "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%" PRIu32 "\" height=\"%" PRIu32
              "\" viewBox=\"0 0 %" PRIu32 " %" PRIu32 "\">\n"
              "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n",
              scene->width, scene->height, scene->width, scene->height, (unsigned)PB_PAPER);
    if (scene->frame->tiling != PB_NODES)
        print_cells(printer, scene);
    pb_print(printer, "<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
    const pb_stroke *strokes = scene->pen.strokes.items;
    for (size_t i = 0; i < scene->pen.strokes.count; i++)
        if (strokes[i].count)
            print_stroke(printer, &strokes[i], scene->pen.vertices.items);
    pb_print(printer, "</g>\n");
    if (scene->legend->ramp)
        print_legend(printer, scene->legend);
    pb_print(printer, "</svg>\n");
}
